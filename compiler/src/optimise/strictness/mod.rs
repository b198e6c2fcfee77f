//! Evaluates a binding at once, and builds no thunk, if its value is sure to be needed.
//!
//! This is a backward, first-order strictness analysis (after Mycroft, "The theory and practice of
//! transforming call-by-need into call-by-value", 1980), which also finds the order of evaluation.
//! A function needs no wrapper: when every caller passes it a value, the flow analysis sees that.
//! Nothing is moved across a load or a store, and nothing that has one is moved.

mod order;
mod outcomes;

use super::Options;
use super::call_graph::CallGraph;
use super::edit::{Call, edit_body, for_each_result, function_ids, is_value};
use super::flow::{self, Flow};
use super::summary::{Summary, Usage, summarise};
use crate::ir::{Atom, Binding, Case, Expr, FunctionId, Program, Var};
use order::{Contents, Findings};
use outcomes::Outcomes;
use rustc_hash::{FxHashMap, FxHashSet};

/// The variables that are sure to be evaluated, the earliest last. `None` is all of them: the code
/// never returns.
type Needed = Option<Vec<Var>>;

pub fn evaluate_needed_bindings(program: &mut Program, _: &Options) {
    flow::prepare(program);
    let graph = CallGraph::new(program);
    let summaries = summarise(program, &graph);
    let mut analysis = Analysis {
        program,
        flow: Flow::new(program, &FxHashSet::default()),
        summaries: &summaries,
        graph: &graph,
        outcomes: Outcomes::find(program, &graph),
        labels: FxHashMap::default(),
        id: program.entry,
        findings: Findings {
            strict_params: vec![None; program.functions.len()],
            ..Findings::default()
        },
    };
    for group in graph.groups() {
        while group
            .iter()
            .fold(false, |changed, id| analysis.function(*id) | changed)
        {}
    }
    let Analysis {
        flow, mut findings, ..
    } = analysis;
    findings.contents = Contents::of_all(&flow, program);
    for id in function_ids(program) {
        edit_body(program, id, |program, body| {
            findings.rewrite(program, &graph, &summaries, id, body);
        });
    }
}

struct Analysis<'p> {
    program: &'p Program,
    flow: Flow<'p>,
    graph: &'p CallGraph,
    summaries: &'p [Summary],
    outcomes: Vec<Outcomes>,
    /// Each join point's parameters, and what its body needs.
    labels: FxHashMap<Var, (&'p [Var], Needed)>,
    id: FunctionId,
    findings: Findings,
}

/// What is needed by `first` and then `second`.
fn in_turn(first: Needed, second: Needed) -> Needed {
    let (first, mut second) = (first?, second?);
    if !first.is_empty() {
        let earlier: FxHashSet<_> = first.iter().collect();
        second.retain(|var| !earlier.contains(var));
        second.extend(first);
    }
    Some(second)
}

/// The positions of the parameters that are needed, the earliest first.
fn positions(params: &[Var], needed: &[Var]) -> Vec<usize> {
    let position = |var| params.iter().position(|param| param == var);
    needed.iter().rev().filter_map(position).collect()
}

impl<'p> Analysis<'p> {
    /// Says whether the function turned out lazier, or less ordered, than was thought.
    fn function(&mut self, id: FunctionId) -> bool {
        let function = self.program.function(id);
        self.id = id;
        let unordered = self.findings.unordered.len();
        let Some(needed) = self.expr(&function.body) else {
            return false;
        };
        let found = positions(&function.params, &needed);
        // The first order found stands, since it comes from the paths that do not recur.
        match &mut self.findings.strict_params[id] {
            Some(strict) => {
                let count = strict.len();
                strict.retain(|position| found.contains(position));
                strict.len() < count || self.findings.unordered.len() > unordered
            }
            unknown => unknown.replace(found).is_none(),
        }
    }

    /// What is needed by both of two branches, in the order of the first.
    fn either(&mut self, first: Needed, second: Needed) -> Needed {
        let (Some(first), Some(second)) = (&first, &second) else {
            return first.or(second);
        };
        let common = |vars: &[Var], others: &[Var]| -> Vec<Var> {
            let others: FxHashSet<_> = others.iter().collect();
            vars.iter()
                .copied()
                .filter(|var| others.contains(var))
                .collect()
        };
        let (first, second) = (common(first, second), common(second, first));
        let is_thunk = |var: &&Var| self.flow.may_be_thunk(Atom::Var(**var));
        if !first
            .iter()
            .filter(is_thunk)
            .eq(second.iter().filter(is_thunk))
        {
            self.findings.unordered.insert(self.id);
        }
        Some(first)
    }

    /// `atoms` are evaluated in order.
    fn forces(&self, atoms: impl Iterator<Item = Atom>) -> Needed {
        let mut seen = FxHashSet::default();
        let pure = atoms.filter(|atom| !self.flow.may_be_observed(*atom));
        let mut vars: Vec<_> = pure
            .filter_map(Atom::var)
            .filter(|var| seen.insert(*var))
            .collect();
        vars.reverse();
        Some(vars)
    }

    fn expr(&mut self, expr: &'p Expr) -> Needed {
        match expr {
            Expr::Fail(_) => None,
            Expr::Atom(atom) => self.forces([*atom].into_iter()),
            Expr::Apply { function, args, .. } => {
                match Call::of(self.program, expr).filter(|call| !call.is_partial()) {
                    Some(call) => {
                        let strict = self.findings.strict_params[call.function].as_ref()?;
                        if self.findings.unordered.contains(&call.function)
                            && strict
                                .iter()
                                .filter(|at| self.flow.may_be_thunk(args[**at]))
                                .count()
                                > 1
                        {
                            self.findings.unordered.insert(self.id);
                        }
                        self.forces(strict.iter().map(|position| args[*position]))
                    }
                    None => self.forces([*function].into_iter()),
                }
            }
            Expr::Let { binding, body } => self.lazy_let(binding, body),
            Expr::LetRec { bindings, body } => {
                bindings
                    .iter()
                    .for_each(|each| drop(self.expr(&each.value)));
                self.expr(body)
            }
            Expr::Case(case) => {
                let first = self.expr(&case.scrutinee);
                let mut rest = None;
                for (index, branch) in case.branches().enumerate() {
                    let needed = in_turn(self.shown_by(case, index), self.expr(branch));
                    rest = self.either(rest, needed);
                }
                if let Some(rest) = &mut rest {
                    expr.for_each_binder(|bound| rest.retain(|var| var != bound));
                }
                match self.flow.scrutinee_may_be_observed(case) {
                    true => first,
                    false => in_turn(first, rest),
                }
            }
            Expr::Join { point, body } => {
                let after = self.expr(&point.body);
                let strict = positions(&point.params, after.as_deref().unwrap_or_default());
                self.findings.strict_jumps.insert(point.label, strict);
                self.labels.insert(point.label, (&point.params, after));
                self.expr(body)
            }
            Expr::Jump { label, args } => {
                let (params, after) = &self.labels[label];
                let passed = |var: &Var| {
                    let position = params.iter().position(|param| param == var);
                    position.map_or(Atom::Var(*var), |position| args[position])
                };
                self.forces(after.as_ref()?.iter().rev().map(passed))
            }
            _ => Some(Vec::new()),
        }
    }

    /// What a call must have evaluated, if its result takes the branch at `index`.
    fn shown_by(&self, case: &Case, index: usize) -> Needed {
        let call = Call::exact(self.program, &case.scrutinee);
        let taken = call.zip(case.alternatives.get(index));
        self.forces(taken.into_iter().flat_map(|(call, alternative)| {
            self.outcomes[call.function].evaluated(call.args, alternative.constructor)
        }))
    }

    fn lazy_let(&mut self, binding: &'p Binding, body: &'p Expr) -> Needed {
        let (inner, needed) = (self.expr(&binding.value), self.expr(body));
        let position = needed.iter().flatten().position(|var| *var == binding.var);
        match position.is_some() && self.gains_by_evaluation(binding, body) {
            true => self.findings.needed.insert(binding.var),
            false => self.findings.needed.remove(&binding.var),
        };
        if position.is_some()
            && !self.flow.is_scalar(binding.var)
            && self.is_accumulator(binding, body)
        {
            self.findings.accumulators.insert(binding.var);
        }
        let mut later = needed?;
        let Some(position) = position else {
            return Some(later);
        };
        let earlier = later.split_off(position + 1);
        later.pop();
        in_turn(Some(earlier), in_turn(inner, Some(later)))
    }

    fn gains_by_evaluation(&self, binding: &Binding, body: &Expr) -> bool {
        let var = Atom::Var(binding.var);
        // Data that is evaluated early has to be put in a node, and read again by the case that
        // wants it. So it gains only where a thunk would do worse.
        !is_value(self.program, &binding.value)
            && (self.flow.is_scalar(binding.var)
                || self.is_accumulator(binding, body)
                || self.is_shared(binding, body))
            && !(self.may_recur(&binding.value) && self.may_be_tail_call(var, body))
    }

    /// Whether the binding is the next value of a parameter, which it refers to unevaluated. Left
    /// lazy, it would grow into a chain of thunks.
    fn is_accumulator(&self, binding: &Binding, body: &Expr) -> bool {
        let (params, mut found) = (&self.program.function(self.id).params, false);
        for_each_result(body, &mut |result| {
            let call = Call::exact(self.program, result).filter(|call| call.function == self.id);
            found |= call
                .into_iter()
                .flat_map(|call| call.args.iter().zip(params))
                .any(|(arg, param)| {
                    *arg == Atom::Var(binding.var) && binding.value.free_vars().contains(param)
                });
        });
        found
    }

    /// Whether a callee both shares the binding and matches it, so that a thunk would go stale.
    fn is_shared(&self, binding: &Binding, body: &Expr) -> bool {
        let mut found = false;
        body.walk(&mut |expr| {
            if let Some(call) = Call::exact(self.program, expr) {
                let mut pairs = call.args.iter().zip(&self.summaries[call.function].usage);
                found |= pairs.any(|(arg, usage)| {
                    *arg == Atom::Var(binding.var)
                        && usage.has(Usage::SHARED)
                        && usage.has(Usage::INSPECTED)
                });
            }
        });
        found
    }

    fn may_recur(&self, value: &Expr) -> bool {
        let component = |id: FunctionId| self.graph.nodes[id].component;
        let mut recurs = false;
        value.walk_functions(|callee| recurs |= component(callee) == component(self.id));
        value.walk(&mut |expr| {
            recurs |= matches!(
                expr,
                Expr::Apply {
                    function: Atom::Var(_),
                    ..
                }
            );
        });
        recurs
    }

    /// A thunk that is entered as a tail call takes no stack. Evaluated early, it would.
    fn may_be_tail_call(&self, var: Atom, body: &Expr) -> bool {
        let mut may_be = false;
        body.walk(&mut |expr| {
            may_be |= matches!(expr, Expr::Jump { args, .. } if args.contains(&var));
            if let Expr::Let { binding, .. } = expr {
                may_be |= self.may_end_in(var, &binding.value);
            }
        });
        may_be || self.may_end_in(var, body)
    }

    fn may_end_in(&self, var: Atom, expr: &Expr) -> bool {
        let mut may_be = false;
        for_each_result(expr, &mut |result| {
            may_be |= *result == Expr::Atom(var);
            if let Some(call) = Call::of(self.program, result) {
                let mut pairs = call.args.iter().zip(&self.summaries[call.function].usage);
                may_be |= pairs.any(|(arg, usage)| *arg == var && usage.has(Usage::RETURNED));
            }
        });
        may_be
    }
}
