//! Runs a thunk at once if that is cheaper than building it, and can neither fail nor loop (Faxén,
//! "Cheap eagerness: speculative evaluation in a lazy functional language", 2000).
//!
//! Whether `n + 1` is safe depends on `n` being an integer already, which may depend on that very
//! thunk being run. So the pass first assumes that every candidate is run, and then withdraws those
//! that turn out unsafe until the rest are safe.

use super::Options;
use super::division::Division;
use super::edit::{edit_body, for_each_result, for_each_result_mut, function_ids, is_value};
use super::flow::{self, Flow};
use crate::ir::{Atom, Binding, Builder, Case, Expr, Primitive, Program, Var};
use reduceron_formats::{Unit, UnitOp};
use rustc_hash::FxHashSet;

/// In half cycles. A thunk that is needed costs about half of this, and its users save as much again
/// when they can count on a value.
const HIGHEST_COST: usize = 16;
/// If the candidates have not settled after this many rounds, none is run early.
const MOST_ROUNDS: usize = 30;

pub fn speculate(program: &mut Program, _: &Options) {
    flow::prepare(program);
    let chosen = choose(program);
    for id in function_ids(program) {
        edit_body(program, id, |program, body| {
            run_early(body, &chosen, &mut program.next_var);
        });
    }
}

fn choose(program: &Program) -> FxHashSet<Var> {
    let mut candidates: Vec<&Binding> = Vec::new();
    for function in &program.functions {
        function.body.walk(&mut |expr| {
            if let Expr::Let { binding, .. } = expr
                && !is_value(program, &binding.value)
                && cost(program, &binding.value, HIGHEST_COST).is_some()
            {
                candidates.push(binding);
            }
        });
    }
    let names = |bindings: &[&Binding]| bindings.iter().map(|each| each.var).collect();
    let mut flow = Flow::new(program, &names(&candidates));
    for _ in 0..MOST_ROUNDS {
        let mut thunks = Vec::new();
        candidates.retain(|Binding { var, value, .. }| {
            let is_safe = is_safe(&flow, value);
            let mut passes_on_thunk = false;
            for_each_result(value, &mut |result| {
                passes_on_thunk |= matches!(result, Expr::Atom(atom) if flow.may_be_thunk(*atom));
            });
            if (passes_on_thunk || !is_safe) && !flow.may_be_thunk(Atom::Var(*var)) {
                thunks.push(*var);
            }
            is_safe
        });
        if thunks.is_empty() {
            return names(&candidates);
        }
        flow.make_thunks(&thunks);
    }
    FxHashSet::default()
}

/// The cost of the most expensive path through `expr`, if it is within `limit`.
fn cost(program: &Program, expr: &Expr, limit: usize) -> Option<usize> {
    let then = |own: usize, rest: &Expr| Some(own + cost(program, rest, limit.checked_sub(own)?)?);
    let total = match expr {
        Expr::Atom(_) | Expr::Jump { .. } | Expr::Fail(_) => 0,
        Expr::Primitive { op, args, .. } => primitive_cost(*op, args)?,
        Expr::Let { body, .. } => then(1, body)?,
        Expr::Join { point, body } => then(cost(program, &point.body, limit)?.max(1), body)?,
        Expr::Case(case) => {
            let reads = case.alternatives.iter().any(|each| !each.fields.is_empty());
            let own = cost(program, &case.scrutinee, limit)? + case.branches().count().min(2) - 1;
            let own = own + 2 * usize::from(reads);
            let mut costs = case.branches().map(|branch| then(own, branch));
            costs.try_fold(0, |most, each| Some(most.max(each?)))?
        }
        _ => is_value(program, expr).then_some(1)?,
    };
    (total <= limit).then_some(total)
}

fn primitive_cost(op: Primitive, args: &[Atom]) -> Option<usize> {
    match op {
        Primitive::Spark => None,
        // Squaring an `Integer` that is never needed, turn after turn, would fill any memory.
        Primitive::Whole(Primitive::Unit(UnitOp::Multiply))
            if !args.iter().any(|arg| matches!(arg, Atom::Int(_))) =>
        {
            None
        }
        _ if Division::of(op, args).is_some_and(|each| each.power_of_two().is_some()) => Some(2),
        // Nothing bounds the time that a long number takes to divide.
        Primitive::Whole(_) if Division::of(op, args).is_some() => None,
        Primitive::Whole(op) => primitive_cost(*op, args),
        Primitive::Wide(..) => None,
        Primitive::Unit(op) => match op.unit() {
            Unit::Divider if matches!(args[1], Atom::Int(2..)) => Some(6),
            Unit::FloatDivider => Some(10),
            Unit::Bus | Unit::Divider | Unit::Arrays => None,
            _ => Some(2),
        },
        _ => Some(1),
    }
}

/// Whether running `expr` early can neither fail nor enter a thunk. A result that is an atom is
/// always safe, since the binding just becomes another name for it.
fn is_safe(flow: &Flow, expr: &Expr) -> bool {
    match expr {
        Expr::Primitive { op, args, .. } => args.iter().all(|arg| match op {
            Primitive::Whole(_) => !flow.may_be_thunk(*arg),
            _ => flow.is_number(*arg, op.takes_floats()),
        }),
        Expr::Let { body, .. } => is_safe(flow, body),
        Expr::Join { point, body } => is_safe(flow, &point.body) && is_safe(flow, body),
        Expr::Case(case) => {
            let always_matches = flow.unmatched(case).is_some_and(|others| others.is_empty());
            let mut branches = case.alternatives.iter().map(|each| &each.body);
            is_ready(flow, case)
                && branches.all(|branch| is_safe(flow, branch))
                && (always_matches || case.default.as_ref().is_some_and(|d| is_safe(flow, d)))
                && (!case.alternatives.is_empty() || case.branches().all(|d| is_safe(flow, d)))
        }
        Expr::Fail(_) => false,
        _ => true,
    }
}

fn is_ready(flow: &Flow, case: &Case) -> bool {
    match &case.scrutinee {
        Expr::Atom(atom) => !flow.may_be_thunk(*atom),
        primitive @ Expr::Primitive { .. } => is_safe(flow, primitive),
        _ => false,
    }
}

/// Turns `let x = value in body` into `join j x = body in value`, with each result jumping to `j`.
fn run_early(expr: &mut Expr, chosen: &FxHashSet<Var>, next_var: &mut u32) {
    expr.for_each_child_mut(|child| run_early(child, chosen, next_var));
    if let Expr::Let { binding, body } = expr
        && chosen.contains(&binding.var)
    {
        let (site, mut early) = (binding.site, binding.value.take());
        let mut build = Builder { next_var, site };
        let label = build.fresh();
        for_each_result_mut(&mut early, &mut |result| {
            *result = match result.take() {
                value @ (Expr::Atom(_) | Expr::Primitive { .. }) => build.jump_with(label, value),
                value => {
                    let var = build.fresh();
                    Expr::lazy_let(var, value, site, Expr::jump(label, vec![Atom::Var(var)]))
                }
            };
        });
        *expr = Expr::join(label, vec![binding.var], body.take(), early);
    }
}
