//! Calls of known functions: inlining, and moving a strict function into its argument.

use super::scope::{Fact, Prefix};
use super::{Consumer, Context, Simplifier, Stack};
use crate::ir::{Atom, Binding, ConstructorId, Expr, FunctionId, Primitive, SiteId, Var};
use crate::optimise::edit::{Call, IGNORED, is_value, own_size};
use crate::optimise::{Inlining, Pass};
use reduceron_formats::UnitOp;

/// A body of this size is no bigger than the call that it replaces.
const TINY: usize = 2;
const LARGEST_PEELED: usize = 4;
const SMALL: usize = 8;
/// How much more is inlined for each thunk, match or unknown call that goes away.
const SIZE_FOR_GAIN: usize = 4;
const LARGEST_COPIED: usize = 60;
/// A function with only one call is inlined up to this size. The limit keeps a long chain of such
/// functions from taking quadratic time.
const LARGEST_MOVED: usize = 400;

/// What would be left of some code, given what is known about its arguments.
#[derive(Default)]
pub struct Estimate {
    pub size: usize,
    /// How many thunks, matches and unknown calls would go away.
    pub gains: usize,
}

/// A function that fills an array is not inlined, so that no other array is built in the middle of
/// it.
fn writes_arrays(body: &Expr) -> bool {
    let (poke, mut writes) = (Primitive::Unit(UnitOp::ArrayPoke), false);
    body.walk(&mut |expr| writes |= matches!(expr, Expr::Primitive { op, .. } if *op == poke));
    writes
}

fn move_to_site(body: &mut Expr, to: SiteId) {
    body.walk_mut(&mut |expr| match expr {
        Expr::Primitive { site, .. } => *site = to,
        Expr::Case(case) => case.site = to,
        _ => {}
    });
}

impl Simplifier<'_> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        mut args: Vec<Atom>,
        site: SiteId,
        mut stack: Stack,
    ) -> Expr {
        while let Some(Context::Apply { args: more, .. }) = stack.last_mut() {
            args.append(more);
            stack.pop();
        }
        let function = self.program.function(id);
        let arity = function.params.len();
        if arity == 0 || args.len() < arity {
            return self.keep_call(id, args, site, stack);
        }
        if args.len() > arity {
            let args = args.split_off(arity);
            stack.push(Context::Apply { args, site });
        }
        if self.should_inline(id, &args, &stack) {
            self.fuel -= 1;
            let mut body = self.instantiate(&function.params, &function.body, args);
            if self.is_operator(id) {
                move_to_site(&mut body, site);
            }
            return self.expr(body, stack);
        }
        self.absorb_appends(id, &mut args, &mut stack);
        if self.options.runs(Pass::Strictness)
            && let Some(hole) = self.summaries[id].first_forced
            && let Some(thunk) = self.take_held_back(self.resolve(args[hole]))
        {
            args[hole] = IGNORED;
            stack.push(Context::Consume(Consumer {
                function: id,
                args,
                hole,
                site,
                thunk_site: thunk.site,
            }));
            return self.expr(thunk.value, stack);
        }
        self.keep_call(id, args, site, stack)
    }

    /// Whether the function is only the library's name for a primitive, as Haskell's `+` is.
    /// Profiles and faults should name its caller.
    fn is_operator(&self, id: FunctionId) -> bool {
        let function = self.program.function(id);
        let site = &self.program.sites[function.site.0 as usize];
        if !site.in_prelude || self.graph.nodes[id].size > TINY {
            return false;
        }
        let is_symbol = !site
            .function
            .starts_with(|first: char| first == '_' || first.is_alphabetic());
        let (mut computes, mut does_more) = (false, false);
        function.body.walk(&mut |expr| match expr {
            Expr::Primitive { op, .. } => {
                computes |= is_symbol || matches!(op, Primitive::Whole(_))
            }
            Expr::Atom(_) | Expr::Case(_) => {}
            _ => does_more = true,
        });
        computes && !does_more
    }

    fn keep_call(&mut self, id: FunctionId, args: Vec<Atom>, site: SiteId, stack: Stack) -> Expr {
        let call = Expr::apply(Atom::Function(id), self.operands(args), site);
        self.finish(call, stack)
    }

    /// Turns `append (f x end) more` into `f x (append end more)`.
    fn absorb_appends(&mut self, id: FunctionId, args: &mut [Atom], stack: &mut Stack) {
        while self.options.runs(Pass::Appends)
            && let Some(end) = self.summaries[id].list_end.param
            && let Some(Context::Consume(outer)) = stack.last()
            && self.summaries[outer.function].appends == self.summaries[id].list_end.of
        {
            let both = vec![args[end], outer.args[1]];
            let value = Expr::apply(Atom::Function(outer.function), both, outer.site);
            let (var, site) = (self.fresh(), outer.thunk_site);
            self.held_back.insert(var, Binding { var, value, site });
            args[end] = Atom::Var(var);
            self.made_progress = true;
            stack.pop();
        }
    }

    /// Makes the consumer's call, with `value` as the argument that it was waiting for.
    pub(super) fn feed(&mut self, value: Expr, mut consumer: Consumer, stack: Stack) -> Expr {
        let (var, site) = (self.fresh(), consumer.thunk_site);
        consumer.args[consumer.hole] = match value {
            Expr::Atom(atom) => atom,
            Expr::Primitive { .. } => {
                self.scope
                    .emit(Prefix::Strict(Binding { var, value, site }));
                self.scope.learn(var, Fact::Value);
                Atom::Var(var)
            }
            _ => self.bind(Binding { var, value, site }),
        };
        self.keep_call(consumer.function, consumer.args, consumer.site, stack)
    }

    fn should_inline(&mut self, id: FunctionId, args: &[Atom], stack: &Stack) -> bool {
        let (function, node) = (self.program.function(id), &self.graph.nodes[id]);
        if node.is_loop_breaker || id == self.id || self.fuel == 0 || node.size > LARGEST_MOVED {
            return false;
        }
        if function.is_out_of_line || writes_arrays(&function.body) {
            return false;
        }
        let is_scrutinee = matches!(stack.last(), Some(Context::Case { .. }));
        if is_scrutinee && self.phase.fused.get(id.0 as usize) == Some(&true) {
            return false;
        }
        let left = self.estimate(&function.params, &function.body, args);
        let gains = left.gains + usize::from(!stack.is_empty());
        // Specialisation and sinking work best on a thunk that is just a call.
        let stays_a_call = self.in_thunk && gains == 0 && !self.phase.is_late;
        let limit = match self.options.inlining {
            Inlining::Off => return false,
            Inlining::Memo => LARGEST_MOVED,
            Inlining::Default if stays_a_call && !self.only_builds(&function.body) => {
                return left.size <= 1;
            }
            // Inlining a recursive function into a caller outside its recursion gains only on the
            // first turn.
            Inlining::Default
                if node.is_recursive && node.component != self.graph.nodes[self.id].component =>
            {
                LARGEST_PEELED
            }
            Inlining::Default if self.graph.nodes[self.id].runs_once => {
                // A producer that is taken apart here may then be fused with the consumer of its rest.
                let is_opened = is_scrutinee && self.summaries[id].is_producer;
                if is_opened { 2 * SMALL } else { SMALL }
            }
            Inlining::Default => LARGEST_COPIED.min(SMALL + SIZE_FOR_GAIN * gains),
        };
        if node.mentions == 1 || left.size <= TINY {
            return true;
        }
        let fits = left.size <= limit.min(*self.room);
        if fits {
            *self.room -= left.size;
        }
        fits
    }

    fn only_builds(&self, mut expr: &Expr) -> bool {
        while let Expr::Let { body, .. } = expr {
            expr = body;
        }
        is_value(self.program, expr)
    }

    fn known_constructor(&self, atom: Atom) -> Option<ConstructorId> {
        match (atom, self.scope.fact(atom), self.held_value(atom)) {
            (Atom::Constructor(id), ..)
            | (_, Some(&Fact::Data(id, _)), _)
            | (
                ..,
                Some(&Expr::Construct {
                    constructor: id, ..
                }),
            ) => Some(id),
            _ => None,
        }
    }

    fn is_known_function(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Function(_))
            || matches!(self.scope.fact(atom), Some(Fact::Closure(..)))
            || self.held_value(atom).is_some()
    }

    pub(super) fn estimate(&self, params: &[Var], body: &Expr, args: &[Atom]) -> Estimate {
        let actual = |atom: Atom| {
            let index = params.iter().position(|param| Atom::Var(*param) == atom);
            self.resolve(index.map_or(atom, |index| args[index]))
        };
        let mut estimate = Estimate::default();
        let mut pending = vec![body];
        while let Some(expr) = pending.pop() {
            if let Expr::Case(case) = expr
                && let Expr::Atom(atom) = case.scrutinee
            {
                let known = self.known_constructor(actual(atom));
                if known.is_some() || self.takes_default(case, actual(atom)) {
                    let taken = case
                        .alternatives
                        .iter()
                        .find(|a| Some(a.constructor) == known);
                    pending.extend(taken.map(|a| &a.body).or(case.default.as_ref()));
                    estimate.gains += usize::from(known.is_some());
                    continue;
                }
            }
            estimate.size += own_size(expr);
            estimate.gains += usize::from(match expr {
                Expr::Atom(atom) => self.held_value(actual(*atom)).is_some(),
                Expr::Apply { function, .. } if function.var().is_some() => {
                    self.is_known_function(actual(*function))
                }
                _ => Call::exact(self.program, expr).is_some_and(|call| {
                    let forced = self.summaries[call.function].first_forced;
                    forced.is_some_and(|at| self.held_value(actual(call.args[at])).is_some())
                }),
            });
            expr.for_each_child(|child| pending.push(child));
        }
        estimate
    }
}
