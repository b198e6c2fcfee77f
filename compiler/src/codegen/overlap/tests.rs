use reduceron_formats::{AluOp, UnitOp};

use super::*;
use crate::ir::SiteId;
use crate::optimise::Certainty;

const EVERYTHING: Overlap = Overlap {
    copies_code: true,
    speculates: true,
    remembers_values: true,
};

/// One block, whose parameter is variable 9. Step n binds variable n, and uses one variable twice.
/// A branch leaves for a failure. The block ends by jumping to itself with the last result, and
/// steps whose results are unused stay only if they can fault.
fn block(code: &[(Op, u32)]) -> Graph {
    let (mut graph, site) = (Graph::default(), SiteId(0));
    let var = |number| Operand::Var(Var(number));
    let last = var(code.len() as u32 - 1);
    let mut to = graph.add(Op::Goto(0), vec![last], vec![], site);
    for (bound, &(op, used)) in code.iter().enumerate().rev() {
        let edge = |binds, to| Edge {
            case: None,
            binds,
            to,
        };
        let edges = match op {
            Op::Branch(_) => {
                let fail = graph.add(Op::Fail, vec![], vec![], site);
                vec![edge(vec![], fail), edge(vec![], to)]
            }
            _ => vec![edge(vec![Var(bound as u32)], to)],
        };
        to = graph.add(op, vec![var(used); 2], edges, site);
    }
    graph.next_var = 10;
    graph.blocks.push(Block {
        params: vec![Var(9)],
        entry: to,
        ..Block::default()
    });
    graph
}

/// The starts, branches and evaluations of each block, down the arms that do not fail.
fn orders(code: &[(Op, u32)], freedom: Overlap) -> Vec<String> {
    orders_in(block(code), freedom)
}

fn orders_in(graph: Graph, freedom: Overlap) -> Vec<String> {
    let graph = overlap(graph, &Config::default(), freedom, 9);
    let order = |block: &Block| {
        let next = |point: &&Point| Some(&graph.points[point.edges.last()?.to]);
        let points = std::iter::successors(Some(&graph.points[block.entry]), next);
        let names = points.filter_map(|point| match point.op {
            Op::Start(op) => Some(format!("{op:?}")),
            Op::Branch(_) => Some("if".into()),
            Op::Eval => Some("eval".into()),
            _ => None,
        });
        names.collect::<Vec<_>>().join(" ")
    };
    graph.blocks.iter().map(order).collect()
}

fn straight(code: &[(UnitOp, u32)]) -> String {
    let code: Vec<_> = code
        .iter()
        .map(|&(op, used)| (Op::Unit(op), used))
        .collect();
    orders(&code, Overlap::STRAIGHT).remove(0)
}

#[test]
fn independent_chains_interleave() {
    use UnitOp::{FloatDivide, Quot, Rem, SquareRoot};
    let code = [(Quot, 9), (Rem, 0), (SquareRoot, 9), (FloatDivide, 2)];
    assert_eq!(straight(&code), "Quot SquareRoot Rem FloatDivide");
}

#[test]
fn a_second_sum_takes_the_spare_unit() {
    use UnitOp::{FloatAdd, Quot, Rem};
    let code = [(FloatAdd, 9), (FloatAdd, 9), (Quot, 0), (Rem, 1)];
    assert_eq!(straight(&code), "FloatAdd SpareAdd Quot Rem");
}

#[test]
fn nothing_crosses_an_effect() {
    use UnitOp::{ArrayIndex, ArrayPoke, Div, SquareRoot, Store};
    assert_eq!(straight(&[(SquareRoot, 9), (Div, 9)]), "Div SquareRoot");
    let code = [(SquareRoot, 9), (Store, 9), (Div, 9)];
    assert_eq!(straight(&code), "SquareRoot Store Div");
    let code = [(ArrayPoke, 9), (ArrayIndex, 9)];
    assert_eq!(straight(&code), "ArrayPoke ArrayIndex");
}

#[test]
fn only_what_cannot_fault_starts_before_its_test() {
    use UnitOp::{Div, FloatLess, Multiply, SquareRoot};
    let first_turn = |test: UnitOp, guarded| {
        let branch = Op::Branch(AluOp::ExitIfLess);
        let code = [(Op::Unit(test), 9), (branch, 0), (Op::Unit(guarded), 9)];
        orders(&code, EVERYTHING).remove(0)
    };
    assert_eq!(first_turn(FloatLess, SquareRoot), "FloatLess SquareRoot if");
    // The operand is known to be a float, and then a divisor may be zero.
    assert_eq!(first_turn(FloatLess, Multiply), "FloatLess if");
    assert_eq!(first_turn(Multiply, Div), "Multiply if");
}

#[test]
fn a_loop_closes_with_work_left_over() {
    use UnitOp::{FloatDivide, Multiply};
    let code = [(Op::Unit(FloatDivide), 9), (Op::Unit(Multiply), 9)];
    assert_eq!(orders(&code, Overlap::STRAIGHT), ["FloatDivide Multiply"]);
    let versions = orders(&code, EVERYTHING);
    assert!(
        versions[0].is_empty() && (2..=4).contains(&versions.len()),
        "{versions:?}"
    );
}

#[test]
fn a_value_is_not_evaluated_again() {
    let code = [(Op::Eval, 9), (Op::Eval, 0), (Op::Unit(UnitOp::Div), 1)];
    let remembering = Overlap {
        remembers_values: true,
        ..Overlap::STRAIGHT
    };
    assert_eq!(orders(&code, Overlap::STRAIGHT), ["eval eval Div"]);
    assert_eq!(orders(&code, remembering), ["eval Div"]);
}

#[test]
fn only_what_cannot_be_a_thunk_is_read_while_a_unit_works() {
    let [node, divide] = [Op::Alloc(Head::Value(TUPLE)), Op::Unit(UnitOp::Div)];
    let code = [(node, 9), (divide, 9), (divide, 1), (Op::Eval, 0)];
    let mut graph = block(&code);
    assert_eq!(orders_in(graph.clone(), EVERYTHING)[0], "Div Div eval");
    (graph.certainties).insert(Var(0), Certainty::OneOf(vec![TUPLE]));
    assert!(orders_in(graph, EVERYTHING)[0].starts_with("Div eval"));
}
