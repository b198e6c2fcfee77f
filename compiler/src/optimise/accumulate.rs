//! Gives a running total to a recursion that adds up its own results.
//!
//! `size (_ : xs) = 1 + size xs` becomes `size' (_ : xs) total = size' xs (total + 1)`, which needs
//! no stack and returns once. Addition of integers is associative, even where it wraps, and
//! everything else is still evaluated in its old order.

use super::Options;
use super::call_graph::CallGraph;
use super::edit::{Call, add_function, atoms, copy, for_each_result};
use super::flow::{self, Flow};
use super::occurrences::Occurrences;
use crate::ir::{Atom, Builder, Expr, Function, FunctionId, Primitive, Program, SiteId, Var};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn add_accumulators(program: &mut Program, _: &Options) {
    flow::prepare(program);
    let graph = CallGraph::new(program);
    let flow = Flow::new(program, &FxHashSet::default());
    let recursions = graph
        .order
        .iter()
        .filter(|id| graph.nodes[**id].is_recursive);
    let chosen = recursions.filter_map(|id| Some((*id, Plus::of(program, &flow, *id)?)));
    for (id, plus) in chosen.collect::<Vec<_>>() {
        let original = program.function(id).clone();
        let (mut params, mut body) = copy(&original.params, &original.body, &mut program.next_var);
        let total = program.fresh_var();
        params.push(total);
        let mut rewriter = Rewriter {
            uses: Occurrences::of(&mut body),
            original: id,
            arity: original.params.len(),
            copy: FunctionId(program.functions.len() as u32),
            build: Builder {
                next_var: &mut program.next_var,
                site: plus.site,
            },
            plus,
            found: false,
        };
        rewriter.visit(&mut body, Atom::Var(total));
        if rewriter.found {
            let args = [atoms(&original.params), vec![Atom::Int(0)]].concat();
            let (site, copy) = (
                original.site,
                Function {
                    params,
                    body,
                    ..original
                },
            );
            let copy = Atom::Function(add_function(program, copy));
            program.functions[id].body = Expr::apply(copy, args, site);
        }
    }
}

/// F-lite's addition, or Haskell's with its function for large numbers.
#[derive(Clone, Copy)]
struct Plus {
    op: Primitive,
    general: Option<Atom>,
    site: SiteId,
}

impl Plus {
    /// The addition that gives one of the function's results, if every result can be added to.
    fn of(program: &Program, flow: &Flow, id: FunctionId) -> Option<Self> {
        let (function, mut plus) = (program.function(id), None);
        let mut is_suitable = !function.is_out_of_line && !function.params.is_empty();
        for_each_result(&function.body, &mut |result| match result {
            Expr::Primitive { op, args, site } => {
                if matches!(op, Primitive::Add | Primitive::Whole(Primitive::AddExact)) {
                    let (op, general, site) = (*op, args.get(2).copied(), *site);
                    plus = Some(Self { op, general, site });
                }
            }
            // Adding to any other tail call would make it take stack.
            Expr::Atom(atom) => is_suitable &= !flow.may_be_thunk(*atom),
            _ => is_suitable &= Call::exact(program, result).is_some_and(|c| c.function == id),
        });
        // Haskell's types rule out a fault, which would be moved.
        if plus?.general.is_none() {
            is_suitable &= flow.returns_integer(id);
            function.body.walk(&mut |expr| {
                let mut terms = plus.and_then(|plus| plus.terms(expr)).into_iter().flatten();
                is_suitable &= terms.all(|term| flow.is_number(term, false));
            });
        }
        plus.filter(|_| is_suitable)
    }

    fn terms(self, expr: &Expr) -> Option<[Atom; 2]> {
        match expr {
            Expr::Primitive { op, args, .. }
                if (*op, args.get(2)) == (self.op, self.general.as_ref()) =>
            {
                Some([args[0], args[1]])
            }
            _ => None,
        }
    }
}

struct Rewriter<'a> {
    uses: Occurrences,
    original: FunctionId,
    arity: usize,
    copy: FunctionId,
    plus: Plus,
    build: Builder<'a>,
    /// A call of the original was a term of some sum.
    found: bool,
}

/// A strict `let`.
type Step = (Var, Expr, SiteId);

impl Rewriter<'_> {
    /// Makes `expr` give its value plus `total`.
    fn visit(&mut self, expr: &mut Expr, total: Atom) {
        let mut steps = Vec::new();
        while let Expr::Case(case) = expr
            && let ([], Some(rest)) = (&case.alternatives[..], &mut case.default)
        {
            steps.push((case.binder, case.scrutinee.take(), case.site));
            *expr = rest.take();
        }
        match expr {
            Expr::Let { body, .. } | Expr::LetRec { body, .. } => self.visit(body, total),
            Expr::Case(case) => case.branches_mut().for_each(|each| self.visit(each, total)),
            Expr::Join { .. } => expr.for_each_child_mut(|child| self.visit(child, total)),
            Expr::Jump { .. } | Expr::Fail(_) => {}
            _ => {
                let result = self.build.fresh();
                self.uses.note(result);
                steps.push((result, expr.take(), self.plus.site));
                (steps, *expr) = self.regroup(steps, result, total);
            }
        }
        let wrap = |rest, (var, value, site): Step| Expr::strict_let(var, value, site, rest);
        *expr = steps.into_iter().rfold(expr.take(), wrap);
    }

    /// Takes apart the sum that `steps` bind to `result`, and adds each term to the total as soon as
    /// it is known. A term that is a call of the original takes the total along.
    fn regroup(&mut self, steps: Vec<Step>, result: Var, mut total: Atom) -> (Vec<Step>, Expr) {
        let values: FxHashMap<_, _> = steps.iter().map(|step| (step.0, &step.1)).collect();
        let (mut pending, mut terms, mut sums) = (vec![Atom::Var(result)], Vec::new(), Vec::new());
        while let Some(atom) = pending.pop() {
            let var = atom.var().filter(|var| self.uses.count(*var) == 1);
            match var.and_then(|var| self.plus.terms(values.get(&var)?)) {
                Some(parts) => {
                    pending.extend(parts);
                    sums.extend(var);
                }
                None => terms.push(atom),
            }
        }
        let is_known = |term: &Atom| term.var().is_none_or(|var| !values.contains_key(&var));
        let (mut ready, later): (Vec<_>, Vec<_>) = terms.into_iter().partition(is_known);
        let mut regrouped = Vec::new();
        for (var, mut value, site) in steps.into_iter().filter(|step| !sums.contains(&step.0)) {
            let terms = later.iter().filter(|term| **term == Atom::Var(var));
            match &mut value {
                Expr::Apply { function, args, .. }
                    if (*function, args.len()) == (Atom::Function(self.original), self.arity)
                        && (terms.clone().count(), self.uses.count(var).max(1)) == (1, 1) =>
                {
                    args.push(self.add_up(total, std::mem::take(&mut ready), &mut regrouped));
                    (*function, total) = (Atom::Function(self.copy), Atom::Var(var));
                    self.found |= var != result;
                }
                _ => ready.extend(terms),
            }
            regrouped.push((var, value, site));
        }
        let total = self.add_up(total, ready, &mut regrouped);
        (regrouped, Expr::Atom(total))
    }

    fn add_up(&mut self, total: Atom, terms: Vec<Atom>, steps: &mut Vec<Step>) -> Atom {
        let terms = terms.into_iter().chain([total]);
        let sum = terms.reduce(|a, b| {
            let args: Vec<_> = [a, b].into_iter().chain(self.plus.general).collect();
            let sum = self.build.fresh();
            steps.push((
                sum,
                self.build.primitive(self.plus.op, &args),
                self.plus.site,
            ));
            Atom::Var(sum)
        });
        sum.unwrap_or(total)
    }
}
