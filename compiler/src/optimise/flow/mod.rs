//! Whole-program flow analysis: what each variable may hold, whether that may still be a thunk, and
//! whether evaluating it may have an effect.
//!
//! It is 0CFA (Shivers, "Control-flow analysis of higher-order languages", 1991), and tells
//! constructors apart by where they are built. If that takes too long, it starts again and tells
//! them apart only by name.

mod solver;
mod survey;

pub use survey::{Application, Certainty, Survey};

use super::edit::{is_value, renumber};
use super::prune::remove_unreachable;
use crate::components::components;
use crate::ir::{Atom, Binding, Case, ConstructorId, Expr, FunctionId, Primitive, Program, Var};
use reduceron_formats::{Sort, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{
    ARRAY, EFFECT, EVERYTHING, FLOAT, Flags, INTEGER, Node, Object, Solver, THUNK, VALUE,
};
use std::collections::BTreeMap;

/// An allocation site: a place that builds a constructor, or several that are not told apart.
pub type Origin = usize;

/// An application, named by the node that holds its function.
type CallId = Node;

const WORK_FOR_EACH_VARIABLE: usize = 150;

/// Variables must be numbered as [`prepare`] leaves them.
pub struct Flow<'p> {
    program: &'p Program,
    solver: Solver,
    rules: Vec<Rule<'p>>,
    results: Node,
    labels: FxHashMap<Var, &'p [Var]>,
    /// For each case, by its binder, the node that collects the effects of its scrutinee.
    scrutinees: FxHashMap<Var, Node>,
    /// The fields of each alternative, by its case's binder and its constructor.
    patterns: FxHashMap<(Var, ConstructorId), &'p [Var]>,
    /// Objects by constructor, and by the place that builds them if places are told apart.
    objects: FxHashMap<(ConstructorId, Option<Node>), Node>,
    /// For each variable that a `Let` binds to a constructor, the place that it counts as being
    /// built at.
    built: FxHashMap<Var, (ConstructorId, Node)>,
    /// For a call that has this many arguments left over, a node for the function that takes them.
    later_calls: FxHashMap<(CallId, usize), Node>,
    origins: Vec<Origin>,
    speculated: FxHashSet<Var>,
    tells_places_apart: bool,
}

/// What to do with each object that reaches a scrutinee or an applied function.
#[derive(Clone, Copy)]
enum Rule<'p> {
    /// The case with this binder.
    Match(Var),
    Apply(CallId, &'p [Atom], Target),
}

/// Where an expression's value goes, and which node is told of its effects.
#[derive(Clone, Copy)]
struct Target {
    value: Node,
    effect: Node,
}

/// Numbers the variables densely, so that each can be a node of the analysis.
pub fn prepare(program: &mut Program) {
    remove_unreachable(program);
    renumber(program);
}

fn effects(op: Primitive) -> Flags {
    match op {
        _ if !op.has_effect() => 0,
        Primitive::Spark => solver::SPARKS,
        Primitive::Unit(op) if op.unit() == Unit::Arrays => solver::BUILDS,
        _ => solver::OBSERVED,
    }
}

fn node(var: Var) -> Node {
    var.0 as usize
}

impl<'p> Flow<'p> {
    /// Analyses the program on the assumption that the bindings in `speculated` will not be thunks.
    pub fn new(program: &'p Program, speculated: &FxHashSet<Var>) -> Self {
        let mut flow = Self::unsolved(program, speculated, true);
        if !flow.solve(WORK_FOR_EACH_VARIABLE * (1000 + program.next_var as usize)) {
            flow = Self::unsolved(program, speculated, false);
            flow.solve(usize::MAX);
        }
        flow
    }

    /// Updates the analysis for bindings that were assumed not to be thunks, and are.
    pub fn make_thunks(&mut self, vars: &[Var]) {
        for var in vars {
            self.solver.add_flags(node(*var), THUNK);
        }
        self.solve(usize::MAX);
    }

    fn flags(&self, atom: Atom) -> Flags {
        match atom {
            Atom::Var(var) => self.solver.sets[node(var)].flags,
            Atom::Int(_) => INTEGER,
            Atom::Float(_) => FLOAT,
            Atom::Array(_) => ARRAY,
            Atom::Function(id) if self.program.function(id).params.is_empty() => {
                self.solver.sets[self.result(id)].flags | THUNK
            }
            _ => solver::OBJECT,
        }
    }

    pub fn may_be_thunk(&self, atom: Atom) -> bool {
        self.flags(atom) & THUNK != 0
    }

    pub fn may_have_effect(&self, atom: Atom) -> bool {
        self.flags(atom) & EFFECT != 0
    }

    pub fn scrutinee_may_have_effect(&self, case: &Case) -> bool {
        let effects = self.scrutinees.get(&case.binder);
        effects.is_none_or(|node| self.solver.sets[*node].flags & EFFECT != 0)
    }

    /// Whether evaluating it may load or store.
    pub fn may_be_observed(&self, atom: Atom) -> bool {
        self.flags(atom) & solver::OBSERVED != 0
    }

    /// A spark counts too, since work that is moved ahead of it no longer runs beside it. One inside
    /// a variable's thunk does not, or a function that is ever passed such a thunk would seem lazy.
    pub fn scrutinee_may_be_observed(&self, case: &Case) -> bool {
        let observed = match case.scrutinee {
            Expr::Atom(_) => solver::OBSERVED,
            _ => solver::OBSERVED | solver::SPARKS,
        };
        let effects = self.scrutinees.get(&case.binder);
        effects.is_none_or(|node| self.solver.sets[*node].flags & observed != 0)
    }

    pub fn is_number(&self, atom: Atom, is_float: bool) -> bool {
        self.flags(atom) & VALUE & !(if is_float { FLOAT } else { INTEGER }) == 0
    }

    /// Whether its value is always one that needs no node: a number, an array, or a constructor
    /// without fields. A large number counts too, since it is rare and holds nothing lazy.
    pub fn is_scalar(&self, var: Var) -> bool {
        self.holds_only_scalars(node(var))
    }

    fn holds_only_scalars(&self, node: Node) -> bool {
        self.solver.sets[node].objects.iter().all(|object| {
            matches!(object, Object::Data(id, _) if self.program.constructor(*id).is_scalar())
        })
    }

    pub fn returns_integer(&self, id: FunctionId) -> bool {
        self.solver.sets[self.result(id)].flags & VALUE == INTEGER
    }

    /// Whether the function's result may be an array, a closure or a constructor with fields.
    pub fn may_return_storage(&self, id: FunctionId) -> bool {
        let result = self.result(id);
        self.solver.sets[result].flags & ARRAY != 0 || !self.holds_only_scalars(result)
    }

    /// For each function, whether its result may hold a recursive structure, such as a list.
    pub fn may_grow_without_bound(&self) -> Vec<bool> {
        let is_recursive =
            |group: &[Node], parts: &[Node]| group.len() > 1 || parts.contains(&group[0]);
        self.may_hold(is_recursive)[self.results..][..self.program.functions.len()].to_vec()
    }

    /// For each variable, whether it may be or hold a thunk of data, or a closure, which can make
    /// data too.
    pub fn may_hold_lazy_data(&self) -> Vec<bool> {
        let is_lazy = |&node: &Node| {
            let set = &self.solver.sets[node];
            set.flags & THUNK != 0 && !self.holds_only_scalars(node)
                || (set.objects.iter()).any(|object| matches!(object, Object::Closure(..)))
        };
        self.may_hold(|group, _| group.iter().any(is_lazy))
    }

    /// For each node, whether `is_wanted` holds of it or of some part of it. That is given a group of
    /// nodes that hold each other, and the parts of the first.
    fn may_hold(&self, is_wanted: impl Fn(&[Node], &[Node]) -> bool) -> Vec<bool> {
        let nodes = 0..self.solver.sets.len();
        let parts: Vec<Vec<Node>> = nodes.map(|node| self.parts(node).collect()).collect();
        let mut holds = vec![false; parts.len()];
        for group in components(&parts) {
            let mut held = group.iter().flat_map(|node| &parts[*node]);
            let any = is_wanted(&group, &parts[group[0]]) || held.any(|part| holds[*part]);
            group.into_iter().for_each(|node| holds[node] = any);
        }
        holds
    }

    /// The fields of the constructors that a node may hold, and the arguments of its closures.
    fn parts(&self, whole: Node) -> impl Iterator<Item = Node> {
        self.solver.sets[whole].objects.iter().flat_map(|object| {
            let (fields, held) = match *object {
                Object::Data(id, first) => {
                    let first = first as Node;
                    (first..first + self.program.constructor(id).arity, &[][..])
                }
                Object::Closure(id, held) => {
                    (0..0, &self.program.function(id).params[..held as usize])
                }
            };
            fields.chain(held.iter().copied().map(node))
        })
    }

    /// The constructors that the case has no alternative for. `None` if other values may come too.
    pub fn unmatched(&self, case: &Case) -> Option<Vec<ConstructorId>> {
        let set = &self.solver.sets[node(case.binder)];
        let has_closures = set
            .objects
            .iter()
            .any(|object| matches!(object, Object::Closure(..)));
        let mut met = self.origins_met(case.binder);
        for alternative in &case.alternatives {
            met.remove(&alternative.constructor);
        }
        (set.flags & VALUE & !solver::OBJECT == 0 && !has_closures)
            .then(|| met.into_keys().collect())
    }

    /// The constructors that a case's binder may hold, each with its origins.
    pub fn origins_met(&self, binder: Var) -> BTreeMap<ConstructorId, Vec<Origin>> {
        let mut met = BTreeMap::<_, Vec<_>>::new();
        for object in &self.solver.sets[node(binder)].objects {
            if let Object::Data(id, first) = *object {
                met.entry(id).or_default().push(first as Origin);
            }
        }
        met
    }

    /// The origin of each `Construct`, function by function, in the order of [`Expr::walk`].
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    fn unsolved(program: &'p Program, speculated: &FxHashSet<Var>, by_place: bool) -> Self {
        let mut solver = Solver::default();
        solver.add_nodes(program.next_var as usize);
        let mut flow = Self {
            program,
            results: solver.add_nodes(program.functions.len()),
            solver,
            rules: Vec::new(),
            labels: FxHashMap::default(),
            scrutinees: FxHashMap::default(),
            patterns: FxHashMap::default(),
            objects: FxHashMap::default(),
            built: FxHashMap::default(),
            later_calls: FxHashMap::default(),
            origins: Vec::new(),
            speculated: speculated.clone(),
            tells_places_apart: by_place,
        };
        for (value, function) in (flow.results..).zip(&program.functions) {
            flow.expr(
                &function.body,
                Target {
                    value,
                    effect: value,
                },
            );
        }
        flow
    }

    fn solve(&mut self, most_work: usize) -> bool {
        while self.solver.work <= most_work {
            match self.solver.arrivals.pop() {
                Some((rule, object)) => self.arrive(self.rules[rule], object),
                None if self.solver.propagate() => {}
                None => return true,
            }
        }
        false
    }

    fn result(&self, id: FunctionId) -> Node {
        self.results + id.0 as usize
    }

    fn copy(&mut self, atom: Atom, to: Node, mask: Flags) {
        match atom {
            Atom::Var(var) => return self.solver.add_edge(node(var), to, mask),
            Atom::Function(id) if self.program.function(id).params.is_empty() => {
                self.solver.add_edge(self.result(id), to, mask);
            }
            _ if mask & VALUE == 0 => {}
            Atom::Function(id) => self.solver.add_object(to, Object::Closure(id, 0)),
            Atom::Constructor(id) => self.solver.add_object(to, Object::Data(id, 0)),
            Atom::Int(_) | Atom::Float(_) | Atom::Array(_) => {}
        }
        self.solver.add_flags(to, self.flags(atom) & mask);
    }

    fn evaluate(&mut self, atom: Atom, target: Target) {
        self.copy(atom, target.value, VALUE);
        self.copy(atom, target.effect, EFFECT);
    }

    fn watch(&mut self, watched: Node, rule: Rule<'p>) {
        self.solver.watch(watched, self.rules.len());
        self.rules.push(rule);
    }

    fn binding(&mut self, Binding { var, value, .. }: &'p Binding) {
        let own = node(*var);
        if !is_value(self.program, value) && !self.speculated.contains(var) {
            self.solver.add_flags(own, THUNK);
        }
        match value {
            Expr::Construct {
                constructor,
                fields,
            } => {
                let place = self.construct(*constructor, fields, own);
                self.built.insert(*var, (*constructor, place));
            }
            _ => self.expr(
                value,
                Target {
                    value: own,
                    effect: own,
                },
            ),
        }
    }

    fn construct(&mut self, constructor: ConstructorId, fields: &[Atom], to: Node) -> Node {
        // The cells of a list that is written out count as one place.
        let rest = fields.last().and_then(|last| self.built.get(&last.var()?));
        let place = rest
            .filter(|rest| rest.0 == constructor)
            .map_or(to, |rest| rest.1);
        let key = (constructor, self.tells_places_apart.then_some(place));
        let first = self.objects.entry(key);
        let first = *first.or_insert_with(|| self.solver.add_nodes(fields.len()));
        self.origins.push(first);
        for (node, field) in (first..).zip(fields) {
            self.copy(*field, node, EVERYTHING);
        }
        self.solver
            .add_object(to, Object::Data(constructor, first as u32));
        place
    }

    fn expr(&mut self, expr: &'p Expr, target: Target) {
        match expr {
            Expr::Atom(atom) => self.evaluate(*atom, target),
            Expr::Apply { function, args, .. } => self.apply(*function, args, target),
            Expr::Construct {
                constructor,
                fields,
            } => {
                self.construct(*constructor, fields, target.value);
            }
            Expr::Primitive { op, args, .. } => self.primitive(*op, args, target),
            Expr::Let { binding, body } => {
                self.binding(binding);
                self.expr(body, target);
            }
            Expr::LetRec { bindings, body } => {
                bindings.iter().for_each(|binding| self.binding(binding));
                self.expr(body, target);
            }
            Expr::Case(case) => {
                let (value, effect) = (node(case.binder), self.solver.add_nodes(1));
                self.scrutinees.insert(case.binder, effect);
                self.solver.add_edge(effect, target.effect, EFFECT);
                self.expr(&case.scrutinee, Target { value, effect });
                for each in &case.alternatives {
                    let key = (case.binder, each.constructor);
                    self.patterns.entry(key).or_insert(&each.fields);
                }
                self.watch(value, Rule::Match(case.binder));
                case.branches().for_each(|branch| self.expr(branch, target));
            }
            Expr::Join { point, body } => {
                self.labels.insert(point.label, &point.params);
                self.expr(&point.body, target);
                self.expr(body, target);
            }
            Expr::Jump { label, args } => self.pass(args, self.labels[label]),
            Expr::Fail(_) | Expr::Lambda { .. } => {}
        }
    }

    fn apply(&mut self, function: Atom, args: &'p [Atom], target: Target) {
        let value = self.solver.add_nodes(1);
        self.evaluate(function, Target { value, ..target });
        self.watch(value, Rule::Apply(value, args, target));
    }

    fn primitive(&mut self, op: Primitive, args: &'p [Atom], target: Target) {
        if let (Primitive::Whole(_), [operands @ .., general]) = (op, args) {
            let value = match op.is_comparison() {
                true => self.solver.add_nodes(1),
                false => target.value,
            };
            self.apply(*general, operands, Target { value, ..target });
        }
        if op.is_comparison() {
            for truth in [ConstructorId::FALSE, ConstructorId::TRUE] {
                self.evaluate(Atom::Constructor(truth), target);
            }
            return;
        }
        let kind = match op.gives() {
            Sort::Integer => INTEGER,
            Sort::Float => FLOAT,
            Sort::Number => INTEGER | FLOAT,
            Sort::Array => ARRAY,
            Sort::Anything => VALUE,
        };
        self.solver.add_flags(target.value, kind);
        self.solver.add_flags(target.effect, effects(op));
    }

    fn pass(&mut self, args: &[Atom], params: &[Var]) {
        for (arg, param) in args.iter().zip(params) {
            self.copy(*arg, node(*param), EVERYTHING);
        }
    }

    fn arrive(&mut self, rule: Rule<'p>, object: Object) {
        match (rule, object) {
            (Rule::Match(binder), Object::Data(constructor, first)) => {
                let fields = self.patterns.get(&(binder, constructor)).copied();
                for (from, var) in (first as usize..).zip(fields.unwrap_or_default()) {
                    self.solver.add_edge(from, node(*var), EVERYTHING);
                }
            }
            (Rule::Apply(call, args, target), Object::Closure(id, held)) => {
                let params = &self.program.function(id).params[held as usize..];
                self.pass(args, params);
                let Some(later) = args.get(params.len()..) else {
                    let closure = Object::Closure(id, held + args.len() as u32);
                    return self.solver.add_object(target.value, closure);
                };
                let value = match later.is_empty() {
                    true => target.value,
                    false => self.later_call(call, later, target),
                };
                self.solver.add_edge(self.result(id), value, VALUE);
                self.solver.add_edge(self.result(id), target.effect, EFFECT);
            }
            _ => {}
        }
    }

    fn later_call(&mut self, call: CallId, args: &'p [Atom], target: Target) -> Node {
        if let Some(function) = self.later_calls.get(&(call, args.len())) {
            return *function;
        }
        let function = self.solver.add_nodes(1);
        self.later_calls.insert((call, args.len()), function);
        self.watch(function, Rule::Apply(call, args, target));
        function
    }
}
