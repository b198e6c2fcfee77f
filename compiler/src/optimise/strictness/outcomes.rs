//! What a function's result shows that it has evaluated: if `elem x ys` is `True`, then `x` has been.

use crate::ir::{Atom, ConstructorId, Expr, FunctionId, Program, Var};
use crate::optimise::call_graph::CallGraph;
use crate::optimise::edit::Call;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A bit for each of the first 64 parameters.
type Params = u64;

/// The parameters that are evaluated on every way to each constructor, and for `None`, on every way
/// to a result that is not known.
#[derive(Clone, Default, PartialEq)]
pub struct Outcomes(BTreeMap<Option<ConstructorId>, Params>);

impl Outcomes {
    /// For each function.
    pub fn find(program: &Program, graph: &CallGraph) -> Vec<Self> {
        let mut all = vec![Self::default(); program.functions.len()];
        let mut update = |id: &FunctionId| {
            let function = program.function(*id);
            let mut scan = Scan {
                program,
                all: &all,
                params: &function.params,
                labels: FxHashMap::default(),
            };
            let found = scan.expr(&function.body);
            std::mem::replace(&mut all[*id], found) != all[*id]
        };
        for group in graph.groups() {
            while group.iter().fold(false, |changed, id| update(id) | changed) {}
        }
        all
    }

    /// Those of a call's arguments that it has evaluated, if it gives this constructor.
    pub fn evaluated(&self, args: &[Atom], result: ConstructorId) -> Vec<Atom> {
        let ways = [Some(result), None].map(|key| self.0.get(&key));
        let params = ways.into_iter().flatten().fold(Params::MAX, |a, b| a & b);
        chosen(args, params).collect()
    }

    fn only(result: Option<ConstructorId>, params: Params) -> Self {
        Self([(result, params)].into())
    }
}

fn chosen(args: &[Atom], params: Params) -> impl Iterator<Item = Atom> {
    let bits = (0..Params::BITS).map(move |index| params >> index & 1 == 1);
    (args.iter().zip(bits)).filter_map(|(arg, is_set)| is_set.then_some(*arg))
}

struct Scan<'a> {
    program: &'a Program,
    all: &'a [Outcomes],
    params: &'a [Var],
    labels: FxHashMap<Var, Outcomes>,
}

impl Scan<'_> {
    fn bit(&self, atom: Atom) -> Params {
        let mut params = (0..Params::BITS).zip(self.params);
        (params.find(|(_, var)| atom == Atom::Var(**var))).map_or(0, |(index, _)| 1 << index)
    }

    fn expr(&mut self, expr: &Expr) -> Outcomes {
        match expr {
            Expr::Atom(Atom::Constructor(constructor)) | Expr::Construct { constructor, .. } => {
                Outcomes::only(Some(*constructor), 0)
            }
            Expr::Atom(atom) => Outcomes::only(None, self.bit(*atom)),
            Expr::Let { body, .. } | Expr::LetRec { body, .. } => self.expr(body),
            Expr::Case(case) => {
                let first = match case.scrutinee {
                    Expr::Atom(atom) => self.bit(atom),
                    _ => 0,
                };
                let mut merged = Outcomes::default();
                for (result, params) in case.branches().flat_map(|each| self.expr(each).0) {
                    *merged.0.entry(result).or_insert(Params::MAX) &= first | params;
                }
                merged
            }
            Expr::Join { point, body } => {
                let after = self.expr(&point.body);
                self.labels.insert(point.label, after);
                self.expr(body)
            }
            Expr::Jump { label, .. } => self.labels[label].clone(),
            Expr::Fail(_) => Outcomes::default(),
            _ => Call::exact(self.program, expr).map_or(Outcomes::only(None, 0), |call| {
                let own =
                    |params| chosen(call.args, params).fold(0, |bits, arg| bits | self.bit(arg));
                let ways = self.all[call.function].0.iter();
                Outcomes(
                    ways.map(|(result, params)| (*result, own(*params)))
                        .collect(),
                )
            }),
        }
    }
}
