//! Finds the sums that cannot wrap, from the comparisons that lead up to them in their block.

use std::ops::RangeInclusive;

use reduceron_formats::AluOp;

use super::graph::*;

/// Only this many of the latest comparisons are remembered.
const MOST_BOUNDS: usize = 4;

type Bound = (Var, RangeInclusive<i32>);

/// For each point, whether it adds a constant to a variable, or subtracts one, and cannot wrap.
pub fn sums_within_bounds(graph: &Graph) -> Vec<bool> {
    let mut bounds: Vec<Vec<Bound>> = vec![Vec::new(); graph.points.len()];
    let mut is_within = vec![false; graph.points.len()];
    for (at, point) in graph.points.iter().enumerate().rev() {
        let known = std::mem::take(&mut bounds[at]);
        is_within[at] = step(point).is_some_and(|(var, step)| {
            let fits = |end: &i32| end.checked_add(step).is_some();
            let mut ranges = known.iter().filter(|bound| bound.0 == var);
            ranges.any(|(_, range)| fits(range.start()) && fits(range.end()))
        });
        let latest = &known[known.len().saturating_sub(MOST_BOUNDS)..];
        for (arm, edge) in point.edges.iter().enumerate() {
            let after = latest.iter().cloned().chain(bound_on(point, arm));
            let is_same = |(var, _): &Bound| !edge.binds.contains(var);
            bounds[edge.to] = after.filter(is_same).collect();
        }
    }
    is_within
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
