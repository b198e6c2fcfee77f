//! What each function does with its parameters. Inlining and specialisation are guided by it.

use super::append::{self, ListEnd, ListType};
use super::call_graph::CallGraph;
use super::edit::{Call, for_each_result};
use crate::ir::{Atom, Expr, FunctionId, Program, Var};
use rustc_hash::FxHashMap;

/// Ways to use a parameter. Passing it to a known function uses it as that function does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage(u8);

impl Usage {
    pub const APPLIED: Self = Self(1);
    /// Matched against constructors.
    pub const INSPECTED: Self = Self(2);
    /// Evaluated as the function's result.
    pub const RETURNED: Self = Self(4);
    /// Put in a constructor, or given to code that is not known.
    pub const STORED: Self = Self(8);
    /// A free variable of a thunk.
    pub const CAPTURED: Self = Self(16);
    /// One of its fields is inspected in turn.
    pub const TRAVERSED: Self = Self(32);
    /// Used more than once on some path.
    pub const SHARED: Self = Self(64);
    /// Held by a closure.
    pub const ENCLOSED: Self = Self(128);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn add(&mut self, other: Self) -> bool {
        let before = self.0;
        self.0 |= other.0;
        self.0 != before
    }
}

#[derive(Clone, Default)]
pub struct Summary {
    pub usage: Vec<Usage>,
    /// The parameter that is evaluated before anything else happens.
    pub first_forced: Option<usize>,
    /// It can return a constructor with a field that it has just allocated, as a function that
    /// builds a list does.
    pub is_producer: bool,
    /// The type of its lists, if it is like `++`.
    pub appends: Option<ListType>,
    pub list_end: ListEnd,
}

pub fn summarise(program: &Program, graph: &CallGraph) -> Vec<Summary> {
    let mut summaries = vec![Summary::default(); program.functions.len()];
    let list_ends = append::find_list_ends(program, graph);
    let mut passes = Vec::new();
    let mut tail_calls = Vec::new();
    for &id in &graph.order {
        let function = program.function(id);
        let places = function.params.iter().zip(0..);
        let mut scan = Scan {
            program,
            id,
            places: places.map(|(var, at)| (*var, Place::Param(at))).collect(),
            usage: vec![Usage::default(); function.params.len()],
            bindings: FxHashMap::default(),
            labels: FxHashMap::default(),
            passes: &mut passes,
        };
        scan.expr(&function.body, Position::Tail);
        let mut is_producer = false;
        for_each_result(&function.body, &mut |result| match result {
            Expr::Construct { fields, .. } => {
                let mut vars = fields.iter().filter_map(|field| field.var());
                is_producer |= vars.any(|var| scan.bindings.contains_key(&var));
            }
            _ => tail_calls.extend(Call::exact(program, result).map(|call| (id, call.function))),
        });
        summaries[id] = Summary {
            first_forced: scan.first_forced(&function.body, &summaries),
            usage: scan.usage,
            is_producer,
            appends: append::appended_type(program, id),
            list_end: list_ends[id],
        };
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for pass in &passes {
            let mut usage = summaries[pass.callee].usage[pass.index];
            if pass.position != Position::Tail && usage.has(Usage::RETURNED) {
                usage.0 &= !Usage::RETURNED.0;
                usage.add(pass.position.of_result());
            }
            let (index, usage) = pass.place.record(usage);
            changed |= summaries[pass.caller].usage[index].add(usage);
        }
        for &(caller, callee) in &tail_calls {
            if summaries[callee].is_producer && !summaries[caller].is_producer {
                (summaries[caller].is_producer, changed) = (true, true);
            }
        }
    }
    summaries
}

/// Whether `expr` evaluates `var` before it evaluates anything else.
pub fn evaluates_first(
    program: &Program,
    summaries: &[Summary],
    mut expr: &Expr,
    var: Var,
) -> bool {
    // The limit keeps a long run of bindings from taking quadratic time.
    const LOOKAHEAD: usize = 64;
    for _ in 0..LOOKAHEAD {
        expr = match expr {
            Expr::Let { body, .. } | Expr::LetRec { body, .. } | Expr::Join { body, .. } => body,
            Expr::Case(case) => &case.scrutinee,
            Expr::Atom(first)
            | Expr::Apply {
                function: first @ Atom::Var(_),
                ..
            } => {
                return *first == Atom::Var(var);
            }
            _ => {
                let first = |call: Call| Some(call.args[summaries[call.function].first_forced?]);
                return Call::exact(program, expr).and_then(first) == Some(Atom::Var(var));
            }
        };
    }
    false
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Tail,
    Matched,
    /// A thunk's result, or a strict `let`'s.
    Other,
}

impl Position {
    fn of_result(self) -> Usage {
        match self {
            Self::Tail => Usage::RETURNED,
            Self::Matched => Usage::INSPECTED,
            Self::Other => Usage::default(),
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    Param(usize),
    FieldOf(usize),
}

impl Place {
    fn record(self, usage: Usage) -> (usize, Usage) {
        match self {
            Self::Param(index) => (index, usage),
            Self::FieldOf(index) if usage.has(Usage::INSPECTED) => (index, Usage::TRAVERSED),
            Self::FieldOf(index) => (index, Usage::default()),
        }
    }
}

/// A parameter, or a field of one, is passed to a known function.
struct Passed {
    caller: FunctionId,
    place: Place,
    callee: FunctionId,
    index: usize,
    position: Position,
}

struct Scan<'a> {
    program: &'a Program,
    id: FunctionId,
    places: FxHashMap<Var, Place>,
    usage: Vec<Usage>,
    bindings: FxHashMap<Var, &'a Expr>,
    labels: FxHashMap<Var, Used>,
    passes: &'a mut Vec<Passed>,
}

/// A bit for each parameter that some path uses. Parameters past the 63rd share the last bit.
type Used = u64;

fn bit(index: usize) -> Used {
    1 << index.min(Used::BITS as usize - 1)
}

impl<'a> Scan<'a> {
    fn place(&self, atom: Atom) -> Option<Place> {
        self.places.get(&atom.var()?).copied()
    }

    fn touch(&mut self, atom: Atom, usage: Usage) {
        if let Some(place) = self.place(atom) {
            let (index, usage) = place.record(usage);
            self.usage[index].add(usage);
        }
    }

    fn mark(&mut self, params: Used, usage: Usage) {
        for (index, each) in self.usage.iter_mut().enumerate() {
            if params & bit(index) != 0 {
                each.add(usage);
            }
        }
    }

    fn both(&mut self, first: Used, second: Used) -> Used {
        self.mark(first & second, Usage::SHARED);
        first | second
    }

    fn expr(&mut self, expr: &'a Expr, position: Position) -> Used {
        let mut used = 0;
        expr.for_each_atom(|atom| {
            if let Some(Place::Param(index)) = self.place(*atom) {
                used = self.both(used, bit(index));
            }
        });
        let inner = match expr {
            Expr::Let { binding, body } => self.lets(std::slice::from_ref(binding), body, position),
            Expr::LetRec { bindings, body } => self.lets(bindings, body, position),
            Expr::Case(case) => {
                let first = match case.alternatives.is_empty() {
                    true => self.expr(&case.scrutinee, Position::Other),
                    false => self.expr(&case.scrutinee, Position::Matched),
                };
                if let Expr::Atom(atom) = case.scrutinee
                    && let Some(place) = self.place(atom)
                {
                    self.places.insert(case.binder, place);
                    let (Place::Param(index) | Place::FieldOf(index)) = place;
                    let fields = case.alternatives.iter().flat_map(|each| &each.fields);
                    let place = Place::FieldOf(index);
                    self.places.extend(fields.map(|var| (*var, place)));
                }
                let rest = case.branches().fold(0, |u, b| u | self.expr(b, position));
                self.both(first, rest)
            }
            Expr::Join { point, body } => {
                let after = self.expr(&point.body, position);
                self.labels.insert(point.label, after);
                self.expr(body, position)
            }
            Expr::Jump { label, args } => {
                args.iter().for_each(|arg| self.touch(*arg, Usage::STORED));
                self.labels.get(label).copied().unwrap_or(0)
            }
            _ => {
                self.leaf(expr, position);
                0
            }
        };
        self.both(used, inner)
    }

    fn lets(
        &mut self,
        group: &'a [crate::ir::Binding],
        body: &'a Expr,
        position: Position,
    ) -> Used {
        let mut used = 0;
        for binding in group {
            self.bindings.insert(binding.var, &binding.value);
            let captured = self.expr(&binding.value, Position::Other);
            self.mark(captured, Usage::CAPTURED);
            used = self.both(used, captured);
        }
        let rest = self.expr(body, position);
        self.both(used, rest)
    }

    fn leaf(&mut self, expr: &Expr, position: Position) {
        let call = Call::of(self.program, expr);
        let (args, known): (&[Atom], _) = match expr {
            Expr::Atom(atom) => return self.touch(*atom, position.of_result()),
            Expr::Apply { function, args, .. } => {
                self.touch(*function, Usage::APPLIED);
                (args, call)
            }
            Expr::Construct { fields, .. } => (fields, None),
            _ => return,
        };
        for (index, arg) in args.iter().enumerate() {
            if known.is_some_and(|call| call.is_partial()) {
                self.touch(*arg, Usage::ENCLOSED);
            }
            match (known.filter(|call| index < call.arity), self.place(*arg)) {
                (Some(call), Some(place)) => self.passes.push(Passed {
                    caller: self.id,
                    place,
                    callee: call.function,
                    index,
                    position,
                }),
                _ => self.touch(*arg, Usage::STORED),
            }
        }
    }

    fn first_forced(&self, mut expr: &'a Expr, summaries: &[Summary]) -> Option<usize> {
        loop {
            let forced = match expr {
                Expr::Let { body, .. } | Expr::Join { body, .. } => {
                    expr = body;
                    continue;
                }
                Expr::Case(case) => {
                    expr = &case.scrutinee;
                    continue;
                }
                Expr::Atom(atom) => *atom,
                _ => {
                    let call = Call::exact(self.program, expr)?;
                    call.args[summaries[call.function].first_forced?]
                }
            };
            match self.place(forced) {
                Some(Place::Param(index)) => return Some(index),
                _ => expr = self.bindings.get(&forced.var()?)?,
            }
        }
    }
}
