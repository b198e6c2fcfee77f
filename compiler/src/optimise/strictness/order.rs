//! Decides where a needed binding is evaluated, so that doing it early leaks no space.
//!
//! In `f (length xs) (head xs)`, where `f` needs its second argument first, evaluating `length xs`
//! at its binding would keep the whole list for `head xs`. So a binding that may walk data stays a
//! thunk until it is passed on, and the arguments are then evaluated in the callee's order. The
//! simplifier removes the thunk if that is its only use.

use crate::ir::{Atom, Expr, FunctionId, Program, SiteId, Var};
use crate::optimise::call_graph::CallGraph;
use crate::optimise::edit::Call;
use crate::optimise::flow::Flow;
use crate::optimise::summary::{Summary, evaluates_first};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a variable may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// A value that needs no node, such as a number.
    Scalar,
    /// That, or a thunk of one, which may keep data alive.
    LazyScalar,
    /// Data with no more of it still to be built. It may be kept for a while longer, but not at every
    /// level of a recursion.
    FinishedData,
    Data,
}

impl Contents {
    fn is_data(self) -> bool {
        matches!(self, Self::Data | Self::FinishedData)
    }

    /// By variable number.
    pub fn of_all(flow: &Flow, program: &Program) -> Vec<Self> {
        let is_lazy = flow.may_hold_lazy_data();
        let of = |var: Var| match (flow.is_scalar(var), flow.may_be_thunk(Atom::Var(var))) {
            (true, false) => Self::Scalar,
            (true, true) => Self::LazyScalar,
            (false, _) if is_lazy[var.0 as usize] => Self::Data,
            (false, _) => Self::FinishedData,
        };
        (0..program.next_var).map(Var).map(of).collect()
    }
}

/// The results of the analysis.
#[derive(Default)]
pub struct Findings {
    /// The bindings that are sure to be needed, and are worth evaluating early.
    pub needed: FxHashSet<Var>,
    /// Those of them that are data, and the next value of a loop's parameter.
    pub accumulators: FxHashSet<Var>,
    /// For each function, the positions of the parameters that it is sure to evaluate, in the order
    /// that it does so. `None` if it never returns.
    pub strict_params: Vec<Option<Vec<usize>>>,
    /// The same for each join point.
    pub strict_jumps: FxHashMap<Var, Vec<usize>>,
    /// The functions whose order of evaluation depends on the branch that they take.
    pub unordered: FxHashSet<FunctionId>,
    /// By variable number.
    pub contents: Vec<Contents>,
}

impl Findings {
    pub fn rewrite(
        &self,
        program: &mut Program,
        graph: &CallGraph,
        summaries: &[Summary],
        id: FunctionId,
        body: &mut Expr,
    ) {
        let mut rewriter = Rewriter {
            findings: self,
            program,
            graph,
            summaries,
            id,
            deferred: FxHashMap::default(),
        };
        rewriter.visit(body);
    }
}

struct Rewriter<'a> {
    findings: &'a Findings,
    program: &'a mut Program,
    graph: &'a CallGraph,
    summaries: &'a [Summary],
    id: FunctionId,
    /// The needed bindings that wait until they are passed on.
    deferred: FxHashMap<Var, Deferred>,
}

struct Deferred {
    site: SiteId,
    /// It may refer to a thunk of its own value from the last turn of a loop.
    may_accumulate: bool,
    may_recur: bool,
}

impl<'a> Rewriter<'a> {
    fn visit(&mut self, expr: &mut Expr) {
        if let Expr::Let { binding, body } = expr
            && self.findings.needed.contains(&binding.var)
        {
            let (var, site) = (binding.var, binding.site);
            let is_scalar = !self.contents(Atom::Var(var)).is_data();
            let may_recur = self.may_recur(&binding.value);
            let is_data = |var: &Var| self.contents(Atom::Var(*var)).is_data();
            let holds_data = may_recur && body.free_vars().iter().any(is_data);
            if (!is_scalar || holds_data || self.may_walk_data(&binding.value))
                && !evaluates_first(self.program, self.summaries, body, var)
            {
                let is_lazy = |var: &Var| self.contents(Atom::Var(*var)) == Contents::LazyScalar;
                let may_accumulate = match is_scalar {
                    true => binding.value.free_vars().iter().any(is_lazy),
                    false => self.findings.accumulators.contains(&var),
                };
                self.deferred.insert(
                    var,
                    Deferred {
                        site,
                        may_accumulate,
                        may_recur,
                    },
                );
            } else {
                *expr = Expr::strict_let(var, binding.value.take(), site, body.take());
            }
        }
        expr.for_each_child_mut(|child| self.visit(child));
        self.evaluate_arguments(expr);
    }

    fn contents(&self, atom: Atom) -> Contents {
        match atom {
            Atom::Var(var) => self.findings.contents[var.0 as usize],
            Atom::Function(id) if self.program.function(id).params.is_empty() => Contents::Data,
            _ => Contents::Scalar,
        }
    }

    fn may_recur(&self, value: &Expr) -> bool {
        let component = |id: FunctionId| self.graph.nodes[id].component;
        let mut recurs = false;
        value.walk_functions(|callee| recurs |= component(callee) == component(self.id));
        recurs
    }

    fn may_walk_data(&self, value: &Expr) -> bool {
        let (mut calls, mut has_data) = (false, false);
        value.walk(&mut |expr| calls |= matches!(expr, Expr::Apply { .. }));
        value.walk_functions(|id| has_data |= self.contents(Atom::Function(id)) == Contents::Data);
        let free = value.free_vars();
        has_data |= free
            .iter()
            .any(|var| self.contents(Atom::Var(*var)) == Contents::Data);
        calls && has_data || free.iter().any(|var| self.deferred.contains_key(var))
    }

    /// Before a call or a jump, evaluates the deferred arguments and the scalars that precede them.
    fn evaluate_arguments(&mut self, expr: &mut Expr) {
        let (args, strict) = match (&*expr, Call::of(self.program, expr)) {
            (Expr::Jump { label, args }, _) if self.has_accumulator(args) => {
                (&args[..], &self.findings.strict_jumps[label][..])
            }
            (_, Some(call)) if !call.is_partial() => (call.args, self.safe_to_evaluate(call)),
            _ => return,
        };
        let (mut site, mut evaluations) = (None, Vec::new());
        for var in strict.iter().rev().filter_map(|at| args[*at].var()) {
            site = self.deferred.get(&var).map(|each| each.site).or(site);
            if self.contents(Atom::Var(var)) == Contents::LazyScalar
                || self.deferred.contains_key(&var)
            {
                evaluations.extend(site.map(|site| (var, site)));
            }
        }
        // The simplifier gives the call the evaluated names.
        for (var, site) in evaluations {
            *expr = Expr::strict_let(self.program.fresh_var(), Expr::var(var), site, expr.take());
        }
    }

    fn has_accumulator(&self, args: &[Atom]) -> bool {
        let mut deferred = args.iter().filter_map(|arg| self.deferred.get(&arg.var()?));
        deferred.any(|each| each.may_accumulate)
    }

    /// The strict parameters that the caller may evaluate, in order.
    ///
    /// The list ends with the first argument that the callee might let go of, since the caller would
    /// hold that argument while it evaluates the later ones. It does not stop if a recursion is
    /// passed an accumulator, which would otherwise grow into a chain of thunks.
    fn safe_to_evaluate(&self, call: Call) -> &'a [usize] {
        let strict = self.findings.strict_params[call.function]
            .as_deref()
            .unwrap_or_default();
        let component = |id: FunctionId| self.graph.nodes[id].component;
        if component(call.function) == component(self.id) && self.has_accumulator(call.args) {
            return strict;
        }
        let mut deferred = (call.args.iter()).filter_map(|arg| self.deferred.get(&arg.var()?));
        let may_recur = deferred.any(|each| each.may_recur);
        let contents = |at: usize| match self.contents(call.args[at]) {
            Contents::FinishedData if may_recur => Contents::Data,
            contents => contents,
        };
        let may_be_dropped = |at: usize| {
            !strict.contains(&at) && matches!(contents(at), Contents::LazyScalar | Contents::Data)
        };
        if self.findings.unordered.contains(&call.function) || (0..call.arity).any(may_be_dropped) {
            return &[];
        }
        let mut runs = strict.split_inclusive(|at| contents(*at) == Contents::Data);
        runs.next().unwrap_or_default()
    }
}
