//! Removes what the flow analysis shows to be needless: evaluations of variables that always hold
//! values, and branches that no value reaches.

use super::Options;
use super::call_graph::CallGraph;
use super::edit::{atoms, fresh, substitute};
use super::flow::{self, Flow};
use crate::ir::{Alternative, Case, Constructor, ConstructorId, Expr, JoinPoint, Program, Var};
use rustc_hash::{FxHashMap, FxHashSet};

/// The machine takes a cycle longer to reach a default, so a default that no more than this many
/// constructors reach is replaced by an alternative for each.
const MOST_SPELT_OUT: usize = 6;

struct Finding {
    is_needless: bool,
    unreached: FxHashSet<ConstructorId>,
    /// The constructors that reach the default, if each is to get an alternative of its own.
    others: Option<Vec<ConstructorId>>,
}

pub fn remove_needless_cases(program: &mut Program, _: &Options) {
    rewrite(program, false);
}

/// As [`remove_needless_cases`], and gives an alternative to each constructor that reaches a
/// default. That hinders other passes, so it comes last.
pub fn also_spell_out_defaults(program: &mut Program, _: &Options) {
    rewrite(program, true);
}

/// A value is of no use as a spark.
pub fn remove_needless_sparks(program: &mut Program, _: &Options) {
    flow::prepare(program);
    let flow = Flow::new(program, &FxHashSet::default());
    let mut values = FxHashSet::default();
    for function in &program.functions {
        function.body.walk(&mut |expr| {
            values.extend(expr.spark().filter(|&atom| !flow.may_be_thunk(atom)));
        });
    }
    program.remove_sparks(|atom| values.contains(&atom));
}

fn rewrite(program: &mut Program, is_last: bool) {
    flow::prepare(program);
    let findings = analyse(program, is_last);
    for function in &mut program.functions {
        function.body.walk_mut(&mut |expr| {
            let Expr::Case(case) = expr else { return };
            let Some(finding) = findings.get(&case.binder) else {
                return;
            };
            if let (true, Some(body)) = (finding.is_needless, &mut case.default) {
                *expr = Expr::lazy_let(case.binder, case.scrutinee.take(), case.site, body.take());
                return;
            }
            case.alternatives
                .retain(|each| !finding.unreached.contains(&each.constructor));
            let spell =
                |others| spell_out(case, others, &program.constructors, &mut program.next_var);
            let point = finding.others.as_deref().and_then(spell);
            if case.branches().count() == 0 {
                case.default = Some(Expr::Fail(case.site));
            }
            if let Some(point) = point {
                let (point, body) = (Box::new(point), Box::new(expr.take()));
                *expr = Expr::Join { point, body };
            }
        });
    }
}

fn analyse(program: &Program, is_last: bool) -> FxHashMap<Var, Finding> {
    let flow = Flow::new(program, &FxHashSet::default());
    let graph = CallGraph::new(program);
    let mut findings = FxHashMap::default();
    for (function, node) in program.functions.iter().zip(&graph.nodes) {
        let most = if is_last && !node.runs_once {
            MOST_SPELT_OUT
        } else {
            0
        };
        function.body.walk(&mut |expr| {
            let Expr::Case(case) = expr else { return };
            let only_evaluates = case.alternatives.is_empty();
            let met = flow.origins_met(case.binder);
            let constructors = case.alternatives.iter().map(|each| each.constructor);
            let never_met = constructors.filter(|id| !met.contains_key(id));
            let finding = Finding {
                is_needless: only_evaluates
                    && matches!(case.scrutinee, Expr::Atom(atom) if !flow.may_be_thunk(atom)),
                unreached: never_met.collect(),
                others: flow
                    .unmatched(case)
                    .filter(|others| !only_evaluates && others.len() <= most),
            };
            findings.insert(case.binder, finding);
        });
    }
    findings
}

/// Replaces the default by alternatives, which jump to the join point that is returned.
fn spell_out(
    case: &mut Case,
    others: &[ConstructorId],
    constructors: &[Constructor],
    next_var: &mut u32,
) -> Option<JoinPoint> {
    let body = case.default.take().filter(|_| !others.is_empty())?;
    let (label, param) = (fresh(next_var), fresh(next_var));
    for &constructor in others {
        let fields = 0..constructors[constructor.0 as usize].arity;
        case.alternatives.push(Alternative {
            constructor,
            fields: fields.map(|_| fresh(next_var)).collect(),
            body: Expr::Jump {
                label,
                args: atoms(&[case.binder]),
            },
        });
    }
    let mut point = JoinPoint {
        label,
        params: vec![param],
        body,
    };
    substitute(&mut point.body, case.binder, param);
    Some(point)
}
