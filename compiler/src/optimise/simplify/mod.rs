//! The simplifier (Peyton Jones and Marlow, "Secrets of the Glasgow Haskell Compiler inliner",
//! 2002).
//!
//! It walks an expression with a stack of contexts that says what will be done with the result. A
//! binding with one use is *held back* until that use is reached: if the use evaluates it, no thunk
//! is built. There are no lambdas and no recursive join points, so that never repeats work.

mod branch;
mod call;
mod scope;

use super::call_graph::CallGraph;
use super::edit::{self, Call, edit_body, is_value};
use super::occurrences::Occurrences;
use super::summary::{Summary, evaluates_first, summarise};
use super::{Options, Pass, sink};
use crate::ir::{
    Alternative, Atom, Binding, Case, ConstructorId, Expr, FunctionId, JoinPoint, Primitive,
    Program, Selection, SiteId, Var,
};
use rustc_hash::FxHashMap;
use scope::{Fact, Prefix, Scope};

const MOST_PASSES: usize = 6;
/// A thunk that only builds a constructor is built at once, if that takes no more nodes than this.
const MOST_NODES_BUILT_EARLY: usize = 3;

/// What differs between the simplifier's runs.
#[derive(Clone, Copy, Default)]
pub struct Phase<'a> {
    /// Functions that must not be inlined yet.
    pub not_inlined: &'a [FunctionId],
    /// Marks the loops made by fusion. A call of one is not inlined as a scrutinee, so that
    /// hoisting can still move it.
    pub fused: &'a [bool],
    /// Specialisation is over. Until then a thunk is best left as a plain call, which it can
    /// recognise.
    pub is_late: bool,
}

/// Simplifies every reachable function, and says whether anything changed.
pub fn simplify(program: &mut Program, options: &Options, phase: Phase) -> bool {
    let mut graph = CallGraph::new(program);
    let summaries = summarise(program, &graph);
    let mut room = match phase.is_late {
        true => options.room(graph.total_size()),
        false => options.early_room(graph.total_size()),
    };
    let mut changed = false;
    for &id in phase.not_inlined {
        graph.nodes[id].is_loop_breaker = true;
    }
    for id in graph.order.clone() {
        edit_body(program, id, |program, body| {
            for _ in 0..MOST_PASSES {
                if options.runs(Pass::Sinking) {
                    sink::sink(program, body);
                }
                let mut simplifier = Simplifier {
                    uses: Occurrences::of(body),
                    next_var: program.next_var,
                    fuel: 100 + 4 * graph.nodes[id].size,
                    program,
                    options,
                    graph: &graph,
                    summaries: &summaries,
                    id,
                    phase,
                    room: &mut room,
                    replaced: FxHashMap::default(),
                    held_back: FxHashMap::default(),
                    labels: FxHashMap::default(),
                    scope: Scope::default(),
                    in_thunk: false,
                    made_progress: false,
                };
                *body = simplifier.block(body.take(), Vec::new());
                let made_progress = simplifier.made_progress;
                program.next_var = simplifier.next_var;
                changed |= made_progress;
                if !made_progress {
                    break;
                }
            }
            graph.nodes[id].size = edit::size(body);
        });
    }
    changed
}

/// Something that is waiting for the current expression's value. The innermost comes last.
#[derive(Clone)]
enum Context {
    /// A case, whose own scrutinee field is unused. If every branch is just a jump, it can be
    /// copied.
    Case {
        case: Box<Case>,
        only_jumps: bool,
    },
    Apply {
        args: Vec<Atom>,
        site: SiteId,
    },
    /// A call of a function that starts by evaluating the argument at `hole`.
    Consume(Consumer),
}

#[derive(Clone)]
struct Consumer {
    function: FunctionId,
    args: Vec<Atom>,
    hole: usize,
    site: SiteId,
    thunk_site: SiteId,
}

type Stack = Vec<Context>;

enum Label {
    /// Not yet simplified. Its body replaces the only jump to it.
    Once(JoinPoint),
    /// Already simplified, with the contexts around its `Join` moved into its body. It is small
    /// enough that a jump to it may be replaced by a copy.
    Copyable(JoinPoint),
}

struct Simplifier<'a> {
    program: &'a Program,
    options: &'a Options,
    graph: &'a CallGraph,
    summaries: &'a [Summary],
    id: FunctionId,
    phase: Phase<'a>,
    next_var: u32,
    /// How much the program may still grow.
    room: &'a mut usize,
    /// How many more calls this pass may inline. Without a limit, an untyped program such as `w f =
    /// f f` would unfold for ever.
    fuel: usize,
    uses: Occurrences,
    replaced: FxHashMap<Var, Atom>,
    held_back: FxHashMap<Var, Binding>,
    labels: FxHashMap<Var, Label>,
    scope: Scope,
    in_thunk: bool,
    made_progress: bool,
}

impl Simplifier<'_> {
    fn fresh(&mut self) -> Var {
        edit::fresh(&mut self.next_var)
    }

    fn block(&mut self, expr: Expr, stack: Stack) -> Expr {
        let mark = self.scope.mark();
        let tail = self.expr(expr, stack);
        self.scope.close(mark, tail)
    }

    /// Emits the code that leads up to the result, and returns the rest.
    fn expr(&mut self, mut expr: Expr, mut stack: Stack) -> Expr {
        loop {
            expr = match expr {
                Expr::Let { binding, body } => {
                    match self.must_stay_selector(&binding, &body) {
                        true => drop(self.allocate(*binding)),
                        false => self.lazy_let(*binding),
                    }
                    *body
                }
                Expr::LetRec { bindings, body } => {
                    self.recursive_let(bindings);
                    *body
                }
                Expr::Case(mut case) => {
                    let scrutinee = case.scrutinee.take();
                    let only_jumps = false;
                    stack.push(Context::Case { case, only_jumps });
                    scrutinee
                }
                Expr::Join { point, body } => {
                    stack = self.join(*point, stack);
                    *body
                }
                Expr::Apply {
                    function,
                    args,
                    site,
                } => {
                    stack.push(Context::Apply { args, site });
                    Expr::Atom(function)
                }
                Expr::Atom(atom) => return self.evaluate(atom, stack),
                Expr::Construct {
                    constructor,
                    fields,
                } => return self.construct(constructor, fields, stack),
                Expr::Primitive { op, args, site } => return self.primitive(op, args, site, stack),
                Expr::Jump { label, args } => return self.jump(label, args, stack),
                Expr::Fail(_) | Expr::Lambda { .. } => return expr,
            };
        }
    }

    /// What an atom stands for, after the substitutions so far. It may be a binding that is held
    /// back.
    fn resolve(&self, mut atom: Atom) -> Atom {
        while let Some(next) = atom.var().and_then(|var| self.replaced.get(&var)) {
            atom = *next;
        }
        match (atom, self.scope.fact(atom)) {
            (_, Some(Fact::Became(value))) => self.resolve(Atom::Var(*value)),
            (_, Some(Fact::Data(id, fields))) if fields.is_empty() => Atom::Constructor(*id),
            (Atom::Function(id), _) if id != self.id => {
                let function = self.program.function(id);
                match function.body {
                    Expr::Atom(value) if function.params.is_empty() && self.is_evaluated(value) => {
                        value
                    }
                    _ => atom,
                }
            }
            _ => atom,
        }
    }

    /// The constructor and the fields of a top-level constant that holds only numbers, as a
    /// `Double` does.
    fn constant_of_numbers(&self, atom: Atom) -> Option<(ConstructorId, Vec<Atom>)> {
        let Atom::Function(id) = atom else {
            return None;
        };
        let function = self.program.function(id);
        let is_number = |field: &Atom| matches!(field, Atom::Int(_) | Atom::Float(_));
        match &function.body {
            Expr::Construct {
                constructor,
                fields,
            } if function.params.is_empty() && fields.iter().all(is_number) => {
                Some((*constructor, fields.clone()))
            }
            _ => None,
        }
    }

    fn is_evaluated(&self, atom: Atom) -> bool {
        self.scope.fact(atom).is_some() || is_value(self.program, &Expr::Atom(atom))
    }

    /// Whether a case of `atom` has nothing to evaluate, and no alternative that could match.
    fn takes_default(&self, case: &Case, atom: Atom) -> bool {
        let is_large =
            |each: &Alternative| self.program.constructor(each.constructor).is_large_number;
        case.alternatives.is_empty() && self.is_evaluated(atom)
            || matches!(atom, Atom::Int(_)) && case.alternatives.iter().all(is_large)
    }

    fn take_held_back(&mut self, atom: Atom) -> Option<Binding> {
        self.held_back.remove(&atom.var()?)
    }

    fn held_value(&self, atom: Atom) -> Option<&Expr> {
        Some(&self.held_back.get(&atom.var()?)?.value)
    }

    /// Resolves an atom for use in the output. If it is held back, its binding is emitted here.
    fn operand(&mut self, atom: Atom) -> Atom {
        let atom = self.resolve(atom);
        match self.take_held_back(atom) {
            Some(binding) => self.allocate(binding),
            None => atom,
        }
    }

    fn operands(&mut self, atoms: Vec<Atom>) -> Vec<Atom> {
        atoms.into_iter().map(|atom| self.operand(atom)).collect()
    }

    fn substitute(&mut self, var: Var, atom: Atom) {
        let atom = match self.uses.count(var) {
            0 | 1 => atom,
            _ => self.operand(atom),
        };
        self.replaced.insert(var, atom);
    }

    /// A selector is built where it stands, since moving it to its use would keep the whole of its
    /// subject alive until then. It may move if it is needed at once, or if it is going to vanish.
    fn must_stay_selector(&self, binding: &Binding, body: &Expr) -> bool {
        Selection::of(self.program, &binding.value).is_some_and(|selection| {
            let subject = self.resolve(selection.subject);
            self.held_value(subject).is_none()
                && !matches!(self.scope.fact(subject), Some(Fact::Data(..)))
                && !evaluates_first(self.program, self.summaries, body, binding.var)
        })
    }

    fn lazy_let(&mut self, binding: Binding) {
        match (self.uses.count(binding.var), &binding.value) {
            (_, Expr::Atom(atom)) => self.substitute(binding.var, *atom),
            (1, _) => drop(self.held_back.insert(binding.var, binding)),
            _ => drop(self.allocate(binding)),
        }
    }

    fn allocate(&mut self, Binding { var, value, site }: Binding) -> Atom {
        let was_value = is_value(self.program, &value);
        let mark = self.scope.mark();
        let was_in_thunk = std::mem::replace(&mut self.in_thunk, true);
        let tail = self.expr(value, Vec::new());
        self.in_thunk = was_in_thunk;
        let is_ready = is_value(self.program, &tail) || matches!(tail, Expr::Atom(_));
        let value = match self.scope.only_lets_since(mark) {
            Some(lets) if is_ready && (was_value || lets < MOST_NODES_BUILT_EARLY) => tail,
            _ => self.scope.close(mark, tail),
        };
        self.bind(Binding { var, value, site })
    }

    /// Emits a binding that has been simplified, unless its value is already at hand.
    fn bind(&mut self, Binding { var, value, site }: Binding) -> Atom {
        let existing = match &value {
            Expr::Atom(atom) => Some(*atom),
            Expr::Construct { .. } => self.scope.name_of(&value).map(Atom::Var),
            _ => None,
        };
        if let Some(atom) = existing {
            self.made_progress = true;
            self.replaced.insert(var, atom);
            return atom;
        }
        if let Expr::Construct {
            constructor,
            fields,
        } = &value
        {
            self.scope.learn_data(var, *constructor, fields.clone());
        } else if let Some(call) = Call::of(self.program, &value).filter(Call::is_partial) {
            let closure = Fact::Closure(call.function, call.args.to_vec());
            self.scope.learn(var, closure);
        }
        self.scope.emit(Prefix::Let(Binding { var, value, site }));
        Atom::Var(var)
    }

    fn recursive_let(&mut self, bindings: Vec<Binding>) {
        let mut group = Vec::new();
        let was_in_thunk = std::mem::replace(&mut self.in_thunk, true);
        for Binding { var, value, site } in bindings {
            let was_value = is_value(self.program, &value);
            let mut value = self.block(value, Vec::new());
            // If simplifying a value has put bindings around it, they join the group. Otherwise it
            // would turn into a thunk.
            while was_value && let Expr::Let { binding, body } = value {
                group.push(*binding);
                value = *body;
            }
            group.push(Binding { var, value, site });
        }
        self.in_thunk = was_in_thunk;
        self.scope.emit(Prefix::LetRec(group));
    }

    fn evaluate(&mut self, atom: Atom, mut stack: Stack) -> Expr {
        let atom = self.resolve(atom);
        if let Some(binding) = self.take_held_back(atom) {
            self.made_progress = true;
            return self.expr(binding.value, stack);
        }
        match (stack.pop(), atom, self.scope.fact(atom).cloned()) {
            (Some(Context::Apply { args, site }), Atom::Function(id), _) => {
                self.call(id, args, site, stack)
            }
            (Some(Context::Apply { args, site }), _, Some(Fact::Closure(id, mut given))) => {
                self.made_progress = true;
                given.extend(args);
                self.call(id, given, site, stack)
            }
            (Some(Context::Case { case, .. }), Atom::Constructor(id), _) => {
                self.select(*case, id, Vec::new(), Some(atom), stack)
            }
            (Some(Context::Case { case, .. }), _, Some(Fact::Data(id, fields))) => {
                self.select(*case, id, fields, Some(atom), stack)
            }
            (Some(Context::Case { case, .. }), ..)
                if let Some((id, fields)) = self.constant_of_numbers(atom) =>
            {
                self.select(*case, id, fields, Some(atom), stack)
            }
            (Some(Context::Case { case, .. }), ..) if self.takes_default(&case, atom) => {
                self.made_progress = true;
                self.replaced.insert(case.binder, atom);
                self.expr(case.default.unwrap_or(Expr::Fail(case.site)), stack)
            }
            (context, ..) => {
                stack.extend(context);
                self.finish(Expr::Atom(atom), stack)
            }
        }
    }

    fn primitive(&mut self, op: Primitive, args: Vec<Atom>, site: SiteId, stack: Stack) -> Expr {
        let (op, args) = op.cheapened(self.operands(args));
        let folded = op.compute(&args);
        let expr = Expr::Primitive { op, args, site };
        match folded.or_else(|| self.scope.name_of(&expr).map(Atom::Var)) {
            Some(result) => {
                self.made_progress = true;
                self.evaluate(result, stack)
            }
            None => self.finish(expr, stack),
        }
    }

    /// Wraps an expression that cannot be simplified any further in the contexts that wait for it.
    fn finish(&mut self, expr: Expr, mut stack: Stack) -> Expr {
        match stack.pop() {
            None => expr,
            Some(Context::Case { case, .. }) => self.branch(expr, *case, stack),
            Some(Context::Consume(consumer)) => self.feed(expr, consumer, stack),
            Some(Context::Apply { args, site }) => {
                let (function, mut given) = match expr {
                    Expr::Atom(function) => (function, Vec::new()),
                    Expr::Apply { function, args, .. } => (function, args),
                    value => {
                        let var = self.fresh();
                        self.scope
                            .emit(Prefix::Strict(Binding { var, value, site }));
                        (Atom::Var(var), Vec::new())
                    }
                };
                given.extend(self.operands(args));
                self.finish(Expr::apply(function, given, site), stack)
            }
        }
    }

    /// Copies a body for inlining: renames its variables, counts their uses, and binds `params` to
    /// `args`.
    fn instantiate(&mut self, params: &[Var], body: &Expr, args: Vec<Atom>) -> Expr {
        self.made_progress = true;
        let (params, mut body) = edit::copy(params, body, &mut self.next_var);
        self.uses.add(&mut body);
        for (param, arg) in params.into_iter().zip(args) {
            self.substitute(param, arg);
        }
        body
    }
}
