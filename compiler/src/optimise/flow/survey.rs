//! What the code generator takes from the flow analysis.

use super::solver::{INTEGER, OBJECT, Object, THUNK, VALUE};
use super::{Flow, Rule, node};
use crate::ir::{ConstructorId, FunctionId, Program, Var};
use crate::optimise::edit::renumber;
use rustc_hash::FxHashSet;

/// A closure that some call may apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Application {
    pub function: FunctionId,
    /// How many arguments the closure already holds.
    pub held: usize,
    /// How many the call gives it.
    pub given: usize,
    /// The closure is the result of a function that the call gave too many arguments.
    pub is_result: bool,
}

/// What a variable is sure to hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Certainty<C = ConstructorId> {
    Integer,
    /// One of these constructors, already evaluated.
    OneOf(Vec<C>),
}

pub struct Survey {
    /// A copy of the program, with no variable's number used twice.
    pub program: Program,
    /// The apply tables list only these closures.
    pub applications: FxHashSet<Application>,
    /// By variable number.
    pub certainties: Vec<Option<Certainty>>,
}

impl Survey {
    pub fn of(program: &Program) -> Self {
        let mut program = program.clone();
        renumber(&mut program);
        let flow = Flow::new(&program, &FxHashSet::default());
        let vars = (0..program.next_var).map(Var);
        Self {
            applications: applications(&flow),
            certainties: vars.map(|var| certainty(&flow, var)).collect(),
            program,
        }
    }
}

fn certainty(flow: &Flow, var: Var) -> Option<Certainty> {
    let set = &flow.solver.sets[node(var)];
    let is_data = |object: &Object| matches!(object, Object::Data(..));
    match set.flags & (VALUE | THUNK) {
        INTEGER => Some(Certainty::Integer),
        OBJECT if set.objects.iter().all(is_data) => Some(Certainty::OneOf(
            flow.origins_met(var).into_keys().collect(),
        )),
        _ => None,
    }
}

fn applications(flow: &Flow) -> FxHashSet<Application> {
    let mut found = FxHashSet::default();
    for (node, set) in flow.solver.sets.iter().enumerate() {
        for &rule in &set.watchers {
            let Rule::Apply(call, args, _) = flow.rules[rule] else {
                continue;
            };
            found.extend(set.objects.iter().filter_map(|object| match *object {
                Object::Closure(function, held) => Some(Application {
                    function,
                    held: held as usize,
                    given: args.len(),
                    is_result: node != call,
                }),
                Object::Data(..) => None,
            }));
        }
    }
    found
}
