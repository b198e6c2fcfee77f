//! Finds the sums that cannot wrap, from the comparisons that lead up to them.
//!
//! It is a forward data-flow analysis. Only constants and comparisons with them give bounds,
//! and sums have none, so the bounds cannot grow for ever.

use std::ops::RangeInclusive;

use reduceron_formats::AluOp;

use super::facts::target;
use super::graph::*;

/// Only this many of the latest bounds are remembered.
const MOST_BOUNDS: usize = 4;

type Bound = (Var, RangeInclusive<i32>);

/// For each point, whether it adds a constant to a variable, or subtracts one, and cannot wrap.
pub fn sums_within_bounds(graph: &Graph) -> Vec<bool> {
    let mut bounds: Vec<Option<Vec<Bound>>> = vec![None; graph.points.len()];
    let constants = graph.statics.iter().map(|node| Op::Alloc(node.0));
    let roots = constants.filter_map(target).chain([0]);
    let mut work: Vec<_> = roots
        .map(|block| (graph.blocks[block].entry, Vec::new()))
        .collect();
    while let Some((at, arriving)) = work.pop() {
        let known = match &bounds[at] {
            Some(earlier) => Some(either(earlier, &arriving)).filter(|both| both != earlier),
            None => Some(arriving),
        };
        let Some(known) = known else { continue };
        let point = &graph.points[at];
        if let Some(block) = target(point.op).map(|block| &graph.blocks[block]) {
            let passed = block.params.iter().zip(&point.operands);
            let passed = passed.filter_map(|(param, arg)| Some((*param, range_of(&known, *arg)?)));
            work.push((block.entry, passed.collect()));
        }
        for (arm, edge) in point.edges.iter().enumerate() {
            let mut after = known.clone();
            after.retain(|(var, _)| graph.points[edge.to].needs(*var) && !edge.binds.contains(var));
            if let Some((var, range)) = bound_on(point, arm) {
                let old = range_of(&known, Operand::Var(var)).unwrap_or(range.clone());
                after.retain(|bound| bound.0 != var);
                after.push((
                    var,
                    *range.start().max(old.start())..=*range.end().min(old.end()),
                ));
            }
            work.push((
                edge.to,
                after.split_off(after.len().saturating_sub(MOST_BOUNDS)),
            ));
        }
        bounds[at] = Some(known);
    }
    let is_within = |(point, known): (&Point, &Option<Vec<Bound>>)| {
        let (var, step) = step(point)?;
        let range = range_of(known.as_ref()?, Operand::Var(var))?;
        range
            .start()
            .checked_add(step)
            .and(range.end().checked_add(step))
    };
    let sums = graph.points.iter().zip(&bounds).map(is_within);
    sums.map(|end| end.is_some()).collect()
}

fn range_of(known: &[Bound], operand: Operand) -> Option<RangeInclusive<i32>> {
    match operand {
        Operand::Var(var) => Some(known.iter().find(|bound| bound.0 == var)?.1.clone()),
        Operand::Literal(Literal::Int(k)) => Some(k..=k),
        Operand::Literal(_) => None,
    }
}

/// What holds where two ways meet.
fn either(first: &[Bound], second: &[Bound]) -> Vec<Bound> {
    let widened = |(var, a): &Bound| {
        let b = range_of(second, Operand::Var(*var))?;
        Some((*var, *a.start().min(b.start())..=*a.end().max(b.end())))
    };
    first.iter().filter_map(widened).collect()
}

/// The variable and the constant that the point adds.
fn step(point: &Point) -> Option<(Var, i32)> {
    use Operand::{Literal as Constant, Var as Variable};
    match (point.op, &point.operands[..]) {
        (Op::Alu(AluOp::Add), &[Variable(var), Constant(Literal::Int(k))])
        | (Op::Alu(AluOp::Add), &[Constant(Literal::Int(k)), Variable(var)]) => Some((var, k)),
        (Op::Alu(AluOp::Subtract), &[Variable(var), Constant(Literal::Int(k))]) => {
            Some((var, k.checked_neg()?))
        }
        _ => None,
    }
}

/// What one arm of a comparison with a constant shows of its variable.
fn bound_on(point: &Point, arm: usize) -> Option<Bound> {
    use Operand::{Literal as Constant, Var as Variable};
    let is_less = match point.op {
        Op::Branch(AluOp::ExitIfLess) => arm == 0,
        Op::Branch(AluOp::ExitIfNotLess) => arm == 1,
        _ => return None,
    };
    Some(match (&point.operands[..], is_less) {
        (&[Variable(var), Constant(Literal::Int(k))], true) => (var, i32::MIN..=k.checked_sub(1)?),
        (&[Variable(var), Constant(Literal::Int(k))], false) => (var, k..=i32::MAX),
        (&[Constant(Literal::Int(k)), Variable(var)], true) => (var, k.checked_add(1)?..=i32::MAX),
        (&[Constant(Literal::Int(k)), Variable(var)], false) => (var, i32::MIN..=k),
        _ => return None,
    })
}
