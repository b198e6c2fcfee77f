//! Case of a known constructor, case of case, and join points.

use super::scope::{Fact, Prefix};
use super::{Context, Label, Simplifier, Stack};
use crate::ir::{Alternative, Atom, Binding, Case, ConstructorId, Expr, JoinPoint, Var};
use crate::optimise::Pass;
use crate::optimise::edit::{atoms, is_within, rename, substitute};

/// A jump is replaced by a copy of its join point if the copy would simplify to at most this size.
const SMALL_JOIN: usize = 1;
/// The limit is higher if the copy would remove a thunk, a match or an unknown call.
const SMALL_JOIN_WITH_GAIN: usize = 4;
const LARGEST_JOIN_CONSIDERED: usize = 60;
const LARGEST_JOIN_SEARCHED: usize = 300;

impl Simplifier<'_> {
    pub(super) fn construct(
        &mut self,
        constructor: ConstructorId,
        fields: Vec<Atom>,
        mut stack: Stack,
    ) -> Expr {
        match stack.pop() {
            Some(Context::Case { case, .. }) => {
                self.select(*case, constructor, fields, None, stack)
            }
            context => {
                stack.extend(context);
                let fields = self.operands(fields);
                let built = Expr::Construct {
                    constructor,
                    fields,
                };
                self.finish(built, stack)
            }
        }
    }

    /// Takes the branch for a known constructor. `whole` is the value itself, if it exists.
    pub(super) fn select(
        &mut self,
        case: Case,
        constructor: ConstructorId,
        mut fields: Vec<Atom>,
        whole: Option<Atom>,
        stack: Stack,
    ) -> Expr {
        self.made_progress = true;
        let mut alternatives = case.alternatives.into_iter();
        let (names, body) = match alternatives.find(|each| each.constructor == constructor) {
            Some(taken) => (taken.fields, taken.body),
            None => (Vec::new(), case.default.unwrap_or(Expr::Fail(case.site))),
        };
        if let Some(whole) = whole {
            self.replaced.insert(case.binder, whole);
        } else if self.uses.count(case.binder) > 0 {
            for (field, name) in fields.iter_mut().zip(&names) {
                if self.uses.count(*name) > 0 {
                    *field = self.operand(*field);
                }
            }
            let fields = fields.clone();
            self.lazy_let(Binding {
                var: case.binder,
                value: Expr::Construct {
                    constructor,
                    fields,
                },
                site: case.site,
            });
        }
        for (name, field) in names.into_iter().zip(fields) {
            self.substitute(name, field);
        }
        self.expr(body, stack)
    }

    /// Emits a case whose branch is not known, and takes the stack into each branch.
    pub(super) fn branch(&mut self, scrutinee: Expr, mut case: Case, mut stack: Stack) -> Expr {
        if case.branches().count() > 1 {
            stack = self.make_copyable(stack);
        }
        if case.alternatives.is_empty() {
            self.note_evaluated(&scrutinee, case.binder);
            let (var, value, site) = (case.binder, scrutinee, case.site);
            self.scope
                .emit(Prefix::Strict(Binding { var, value, site }));
            return self.expr(case.default.unwrap_or(Expr::Fail(site)), stack);
        }
        let binder = case.binder;
        let mut left = case.branches().count();
        let mut enter =
            |this: &mut Self, pattern: Option<(ConstructorId, &[Var])>, body: &mut Expr| {
                left -= 1;
                let stack = match left {
                    0 => std::mem::take(&mut stack),
                    _ => this.copy_stack(&stack),
                };
                let mark = this.scope.mark();
                this.note_evaluated(&scrutinee, binder);
                if let Some((constructor, fields)) = pattern {
                    this.scope.learn_data(binder, constructor, atoms(fields));
                }
                let tail = this.expr(body.take(), stack);
                *body = this.scope.close(mark, tail);
            };
        for each in &mut case.alternatives {
            enter(self, Some((each.constructor, &each.fields)), &mut each.body);
        }
        if let Some(default) = &mut case.default {
            enter(self, None, default);
        }
        case.scrutinee = scrutinee;
        self.merge_default(&mut case);
        Expr::Case(Box::new(case))
    }

    /// If the default of `case` only matches the same value again, merges the two cases into one.
    fn merge_default(&mut self, case: &mut Case) {
        let binder = case.binder;
        let (mut first, mut points) = (case.default.as_ref(), Vec::new());
        while let Some(Expr::Join { point, body }) = first {
            first = Some(body);
            points.push(point);
        }
        if !matches!(first, Some(Expr::Case(inner)) if inner.scrutinee == Expr::var(binder))
            || points
                .iter()
                .any(|point| point.body.free_vars().contains(&binder))
        {
            return;
        }
        self.made_progress = true;
        let mut default = case.default.take();
        while let Some(Expr::Join { point, body }) = default {
            self.scope.emit(Prefix::Join(*point));
            default = Some(*body);
        }
        let Some(Expr::Case(mut inner)) = default else {
            return;
        };
        let old = inner.binder;
        inner
            .branches_mut()
            .for_each(|branch| substitute(branch, old, binder));
        let taken = |id| case.alternatives.iter().any(|each| each.constructor == id);
        inner.alternatives.retain(|each| !taken(each.constructor));
        case.alternatives.append(&mut inner.alternatives);
        (case.default, case.site) = (inner.default, inner.site);
    }

    fn note_evaluated(&mut self, scrutinee: &Expr, binder: Var) {
        self.scope.learn(binder, Fact::Value);
        match scrutinee {
            Expr::Atom(Atom::Var(var)) => self.scope.learn(*var, Fact::Became(binder)),
            Expr::Primitive { op, args, .. } if scrutinee.spark().is_none() => {
                if !op.has_effect() {
                    self.scope.name(scrutinee, binder);
                }
                for var in args.iter().filter_map(|arg| arg.var()) {
                    if self.scope.fact(Atom::Var(var)).is_none() {
                        self.scope.learn(var, Fact::Value);
                    }
                }
            }
            _ => {}
        }
    }

    fn copy_stack(&mut self, stack: &Stack) -> Stack {
        let copy = |context: &Context| {
            let Context::Case { case, only_jumps } = context.clone() else {
                return context.clone();
            };
            let mut copy = Expr::Case(case);
            rename(&mut [], &mut copy, &mut self.next_var);
            self.uses.add(&mut copy);
            match copy {
                Expr::Case(case) => Context::Case { case, only_jumps },
                _ => context.clone(),
            }
        };
        stack.iter().map(copy).collect()
    }

    /// Moves the code in the contexts into join points, so that the contexts are small enough to
    /// copy into several branches.
    fn make_copyable(&mut self, stack: Stack) -> Stack {
        let mut copyable = Stack::new();
        for mut context in stack {
            match &mut context {
                Context::Apply { args, .. } => *args = self.operands(std::mem::take(args)),
                Context::Consume(consumer) => {
                    consumer.args = self.operands(std::mem::take(&mut consumer.args));
                }
                Context::Case { case, only_jumps } => {
                    if !std::mem::replace(only_jumps, true) {
                        self.share_branches(case, &copyable);
                    }
                    copyable.clear();
                }
            }
            self.made_progress = true;
            copyable.push(context);
        }
        copyable
    }

    fn share_branches(&mut self, case: &mut Case, outer: &Stack) {
        if !self.options.runs(Pass::CaseOfCase) && !case.alternatives.is_empty() {
            let value = self.fresh();
            self.uses.note(value);
            let whole = Case {
                scrutinee: Expr::var(value),
                binder: std::mem::replace(&mut case.binder, value),
                alternatives: std::mem::take(&mut case.alternatives),
                default: case.default.take(),
                site: case.site,
            };
            case.default = Some(Expr::Case(Box::new(whole)));
        }
        let binder = case.binder;
        case.binder = self.fresh();
        for Alternative {
            constructor,
            fields,
            body,
        } in &mut case.alternatives
        {
            let params = std::mem::take(fields);
            fields.extend(params.iter().map(|_| self.fresh()));
            let pattern = Some((*constructor, &params[..], &fields[..]));
            *body = self.share_branch(binder, case.binder, pattern, body.take(), outer);
        }
        if let Some(body) = &mut case.default {
            *body = self.share_branch(binder, case.binder, None, body.take(), outer);
        }
    }

    /// Makes a join point of one branch, and returns the jump to it. The pattern has the fields'
    /// names in `body`, and then their names at the jump.
    fn share_branch(
        &mut self,
        binder: Var,
        binder_at_jump: Var,
        pattern: Option<(ConstructorId, &[Var], &[Var])>,
        body: Expr,
        outer: &Stack,
    ) -> Expr {
        let mark = self.scope.mark();
        let whole = self.fresh();
        let (mut params, mut args) = (vec![whole], vec![binder_at_jump]);
        self.replaced.insert(binder, Atom::Var(whole));
        self.scope.learn(whole, Fact::Value);
        if let Some((constructor, fields, at_jump)) = pattern {
            let data = Fact::Data(constructor, atoms(fields));
            self.scope.learn(whole, data);
            params.extend(fields);
            args.extend(at_jump);
        }
        let stack = self.copy_stack(outer);
        let tail = self.expr(body, stack);
        let body = self.scope.close(mark, tail);
        // The next pass finds what a long body does not use. Searching it here, at each of a chain of
        // join points, would take quadratic time.
        let free = is_within(&body, LARGEST_JOIN_SEARCHED).then(|| body.free_vars());
        let is_used = |param: &Var| free.as_ref().is_none_or(|free| free.contains(param));
        let pairs = params.into_iter().zip(args);
        let (params, args): (Vec<_>, Vec<_>) = pairs.filter(|(p, _)| is_used(p)).unzip();
        let label = self.fresh();
        self.emit_join(JoinPoint {
            label,
            params,
            body,
        });
        args.iter().for_each(|arg| self.uses.note(*arg));
        let args = atoms(&args);
        Expr::Jump { label, args }
    }

    fn emit_join(&mut self, point: JoinPoint) {
        if is_within(&point.body, LARGEST_JOIN_CONSIDERED) {
            self.labels
                .insert(point.label, Label::Copyable(point.clone()));
        }
        self.scope.emit(Prefix::Join(point));
    }

    /// Handles a join point, and returns the contexts for the body of its `Join`.
    pub(super) fn join(&mut self, mut point: JoinPoint, stack: Stack) -> Stack {
        if self.uses.count(point.label) <= 1 {
            self.labels.insert(point.label, Label::Once(point));
            return stack;
        }
        let stack = self.make_copyable(stack);
        let inner = self.copy_stack(&stack);
        point.body = self.block(point.body, inner);
        self.emit_join(point);
        stack
    }

    pub(super) fn jump(&mut self, label: Var, args: Vec<Atom>, stack: Stack) -> Expr {
        match self.labels.remove(&label) {
            Some(Label::Once(point)) => {
                self.made_progress = true;
                for (param, arg) in point.params.into_iter().zip(args) {
                    self.substitute(param, arg);
                }
                return self.expr(point.body, stack);
            }
            Some(Label::Copyable(point)) => {
                let left = self.estimate(&point.params, &point.body, &args);
                let limit = match left.gains > 0 && *self.room > 0 {
                    true => SMALL_JOIN_WITH_GAIN,
                    false => SMALL_JOIN,
                };
                let is_leaf = !matches!(point.body, Expr::Case(_)) || left.gains > 0;
                let copy = (left.size <= limit && is_leaf)
                    .then(|| self.instantiate(&point.params, &point.body, args.clone()));
                self.labels.insert(label, Label::Copyable(point));
                if let Some(body) = copy {
                    return self.expr(body, Stack::new());
                }
            }
            None => {}
        }
        let args = self.operands(args);
        Expr::Jump { label, args }
    }
}
