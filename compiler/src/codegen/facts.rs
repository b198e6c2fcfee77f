//! What the scheduler knows about each point of the flow graph.

use reduceron_formats::{Sort, UnitOp};

use super::bounds::sums_within_bounds;
use super::graph::*;
use crate::components::components;
use crate::optimise::Certainty;

pub struct Facts {
    /// The variables that are certainly integers on arrival.
    pub integers: Vec<Vec<Var>>,
    /// The code from here can lead back to its own block, so it is probably the common path.
    pub loops: Vec<bool>,
    /// It adds a constant to a variable, or subtracts one, and an earlier comparison shows that the
    /// result cannot wrap.
    pub cannot_wrap: Vec<bool>,
    /// The block that each point is in.
    pub owners: Vec<BlockId>,
    /// For each block, a number that it shares with the blocks of its recursion.
    pub cycle_of: Vec<usize>,
    /// For each block, whether it can run more than once.
    pub repeats: Vec<bool>,
    /// For each block, about how many templates a copy of it would take, with all that it jumps to.
    /// A copy can leave other functions out, so this is at most twice its own function's share.
    /// Counting stops past the largest inline limit.
    pub inlined_size: Vec<usize>,
}

/// The block that the operands are passed to.
pub fn target(op: Op) -> Option<BlockId> {
    match op {
        Op::Goto(block) | Op::Call(block) | Op::Alloc(Head::Thunk(block)) => Some(block),
        _ => None,
    }
}

impl Facts {
    pub fn new(graph: &Graph) -> Self {
        let owners: Vec<BlockId> = graph
            .owners()
            .into_iter()
            .map(|id| id.unwrap_or(0))
            .collect();
        let mut calls = vec![Vec::new(); graph.blocks.len()];
        let (mut jumps, mut sizes) = (calls.clone(), vec![1; calls.len()]);
        for (id, block) in graph.blocks.iter().enumerate() {
            // A version that only leads into a pipelined loop still counts as part of that loop.
            calls[id].extend(block.version_of);
            let mut work = vec![block.entry];
            while let Some(at) = work.pop() {
                work.extend(graph.points[at].edges.iter().map(|edge| edge.to));
                calls[id].extend(target(graph.points[at].op));
                match graph.points[at].op {
                    Op::Goto(target) => jumps[id].push(target),
                    Op::Eval | Op::Call(_) => sizes[id] += graph.points[at].edges.len(),
                    Op::Branch(_) | Op::Collect(_) => sizes[id] += 1,
                    _ => {}
                }
            }
        }
        let mut cycle_of = vec![0; calls.len()];
        let mut repeats = vec![false; calls.len()];
        for (cycle, members) in components(&calls).into_iter().enumerate().rev() {
            let is_cycle = members.len() > 1 || calls[members[0]].contains(&members[0]);
            for &member in &members {
                cycle_of[member] = cycle;
                for &callee in &calls[member] {
                    repeats[callee] |= is_cycle || repeats[member];
                }
            }
        }
        let loops = graph.leads_to(|at, point| {
            target(point.op).is_some_and(|block| cycle_of[block] == cycle_of[owners[at]])
        });
        Self {
            integers: known_integers(graph),
            loops,
            cannot_wrap: sums_within_bounds(graph),
            owners,
            cycle_of,
            repeats,
            inlined_size: (0..sizes.len())
                .map(|block| match graph.blocks[block].is_out_of_line {
                    true => usize::MAX,
                    false => {
                        let name = |block: BlockId| &graph.blocks[block].name;
                        let size = |counts: &dyn Fn(BlockId) -> bool| {
                            inlined_size(block, &jumps, &sizes, counts)
                        };
                        let is_own = |to| name(to) == name(block);
                        size(&|_| true).min(2 * size(&is_own))
                    }
                })
                .collect(),
        }
    }
}

fn inlined_size(
    from: BlockId,
    jumps: &[Vec<BlockId>],
    sizes: &[usize],
    counts: impl Fn(BlockId) -> bool,
) -> usize {
    let (mut found, mut next, mut total) = (vec![from], 0, 0);
    while next < found.len() {
        total += sizes[found[next]];
        if total > super::INLINE_LIMITS[0][0] {
            break;
        }
        for target in &jumps[found[next]] {
            found.extend((counts(*target) && !found.contains(target)).then_some(target));
        }
        next += 1;
    }
    total
}

/// A forward data-flow analysis. It assumes that every variable is an integer, and strikes out
/// those that some path disproves.
fn known_integers(graph: &Graph) -> Vec<Vec<Var>> {
    let mut known: Vec<Vec<Var>> = graph
        .points
        .iter()
        .map(|point| point.live.clone())
        .collect();
    let mut work: Vec<PointId> = (0..graph.points.len()).collect();
    while let Some(at) = work.pop() {
        let (point, before) = (&graph.points[at], known[at].clone());
        let is_integer = |operand: &Operand| match operand {
            Operand::Var(var) => before.contains(var),
            Operand::Literal(literal) => matches!(literal, Literal::Int(_)),
        };
        let mut narrow = |to: PointId, holds: &dyn Fn(Var) -> bool| {
            let count = known[to].len();
            known[to].retain(|var| {
                holds(*var) || graph.certainties.get(var) == Some(&Certainty::Integer)
            });
            work.extend((known[to].len() < count).then_some(to));
        };
        if let Some(block) = target(point.op).map(|block| &graph.blocks[block]) {
            let passed = block.params.iter().zip(&point.operands);
            let passed: Vec<_> = passed.filter(|(_, arg)| is_integer(arg)).collect();
            narrow(block.entry, &|var| {
                passed.iter().any(|(param, _)| **param == var)
            });
        }
        let gives_integer = match point.op {
            Op::Alu(op) => !op.is_exact(),
            Op::Payload => true,
            Op::Move | Op::Eval => is_integer(&point.operands[0]),
            Op::Collect(unit) => {
                !(UnitOp::ALL.iter()).any(|op| op.unit() == unit && op.gives() != Sort::Integer)
            }
            _ => false,
        };
        for (arm, edge) in point.edges.iter().enumerate() {
            let checks_operands = matches!(
                (point.op, arm),
                (Op::Alu(_) | Op::Branch(_), _) | (Op::IfIntegers, 0)
            );
            narrow(
                edge.to,
                &|var| match edge.binds.iter().position(|&bound| bound == var) {
                    Some(position) => position == 0 && gives_integer,
                    None => {
                        before.contains(&var)
                            || (checks_operands && point.operands.contains(&Operand::Var(var)))
                    }
                },
            );
        }
    }
    known
}

/// Whether the code soon after `at` does integer arithmetic on `var`.
pub fn is_used_as_integer(graph: &Graph, at: PointId, var: Var) -> bool {
    const LOOKAHEAD: usize = 32;
    let mut queue = std::collections::VecDeque::from([(at, var)]);
    for _ in 0..LOOKAHEAD {
        let Some((at, var)) = queue.pop_front() else {
            break;
        };
        let point = &graph.points[at];
        if let Some(position) = point.operands.iter().position(|&o| o == Operand::Var(var)) {
            match point.op {
                Op::Alu(_) | Op::Branch(_) | Op::IfIntegers => return true,
                Op::Start(op) if op != UnitOp::KindOf => {
                    return op.takes()[position] == Sort::Integer;
                }
                Op::Eval => queue.extend(
                    point
                        .edges
                        .iter()
                        .take(LOOKAHEAD)
                        .map(|edge| (edge.to, edge.binds[0])),
                ),
                op => {
                    let block = target(op).map(|block| &graph.blocks[block]);
                    queue.extend(block.map(|block| (block.entry, block.params[position])));
                }
            }
        }
        let edges = point
            .edges
            .iter()
            .filter(|edge| graph.points[edge.to].live.contains(&var));
        queue.extend(edges.take(LOOKAHEAD).map(|edge| (edge.to, var)));
    }
    false
}
