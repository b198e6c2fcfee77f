//! A plain lazy interpreter: the meaning of the intermediate language, for testing the compiler.

mod arrays;
mod value;

use super::{Atom, Binding, Case, Expr, Primitive, Program, SiteId, Var};
use arrays::Arrays;
use reduceron_formats::address::InputState;
use reduceron_formats::{MAX_PINS, Pins, Process, StopCode, Unit, UnitOp, address};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use value::{Environment, Node, State, Value};

const MOST_FRAMES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The bytes stored to `address::SERIAL`.
    pub serial: Vec<u8>,
    /// The bytes stored to `address::RESULT`.
    pub result: Vec<u8>,
    /// The bytes stored to `address::STANDARD_ERROR`.
    pub standard_error: Vec<u8>,
    /// It has no arguments.
    pub process: Process,
    /// Why the run ended before the entry returned, if it did.
    pub stop: Option<Stop>,
    /// Expressions visited. Each takes one unit of fuel.
    pub steps: u64,
    /// Bindings that needed a node.
    pub allocations: u64,
    pub deepest_stack: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfFuel,
    EndOfInput,
    StackExhausted,
    /// A `Fail`, or a `Case` with no branch to take.
    Failed(SiteId),
    DependsOnItself(SiteId),
    NotAFunction(SiteId),
    /// An operand of the wrong kind.
    WrongOperand(SiteId),
    DivisionByZero(SiteId),
    IndexOutOfRange(SiteId),
    UnmappedAddress(SiteId),
    /// A compiler fault: a variable out of scope, or a primitive applied to a thunk.
    Malformed,
}

/// Runs the program's entry for at most `fuel` steps, with `input` on the serial port.
pub fn interpret(program: &Program, input: &[u8], fuel: u64) -> Outcome {
    let mut program = program.clone();
    super::expand_whole_arithmetic(&mut program, &|_| false);
    let globals = program.functions.iter().map(|function| {
        Value::node(match function.params.is_empty() {
            true => State::Thunk(&function.body, Vec::new(), function.site),
            false => State::Closure(&function.params, &function.body, Vec::new()),
        })
    });
    let mut machine = Machine {
        globals: globals.collect(),
        stack: Vec::new(),
        free_vars: FxHashMap::default(),
        input: input.iter(),
        leds: 0,
        pins: Pins::new(MAX_PINS),
        timer: 0,
        arrays: None,
        tables: &program.arrays,
        outcome: Outcome::default(),
    };
    let start = Step::Run(&program.function(program.entry).body, Vec::new());
    machine.outcome.stop = machine.run(start, fuel).err();
    machine.outcome
}

enum Step<'p> {
    Run(&'p Expr, Environment<'p>),
    Force(Value<'p>),
    Return(Value<'p>),
}

enum Frame<'p> {
    Case(&'p Case, Environment<'p>),
    Update(Rc<Node<'p>>),
    Apply(Vec<Value<'p>>, SiteId),
}

struct Machine<'p> {
    globals: Vec<Value<'p>>,
    stack: Vec<Frame<'p>>,
    free_vars: FxHashMap<*const Expr, Vec<Var>>,
    input: std::slice::Iter<'p, u8>,
    leds: u8,
    pins: Pins,
    /// There is no clock here, so a microsecond passes at each look.
    timer: i32,
    /// Made when it is first needed.
    arrays: Option<Arrays>,
    tables: &'p [Vec<reduceron_formats::Atom>],
    outcome: Outcome,
}

fn look_up<'p>(var: Var, scope: &Environment<'p>) -> Result<Value<'p>, Stop> {
    let found = scope.iter().rev().find(|(name, _)| *name == var);
    found.map(|(_, value)| value.clone()).ok_or(Stop::Malformed)
}

impl<'p> Machine<'p> {
    fn run(&mut self, mut step: Step<'p>, fuel: u64) -> Result<(), Stop> {
        loop {
            self.outcome.deepest_stack = self.outcome.deepest_stack.max(self.stack.len());
            step = match step {
                _ if self.stack.len() > MOST_FRAMES => return Err(Stop::StackExhausted),
                Step::Run(..) if self.outcome.steps == fuel => return Err(Stop::OutOfFuel),
                Step::Run(expr, scope) => {
                    self.outcome.steps += 1;
                    self.step(expr, scope)?
                }
                Step::Force(value) => self.force(value)?,
                Step::Return(value) => match self.stack.pop() {
                    Some(frame) => self.resume(frame, value)?,
                    None => return Ok(()),
                },
            };
        }
    }

    fn atom(&self, atom: Atom, scope: &Environment<'p>) -> Result<Value<'p>, Stop> {
        match atom {
            Atom::Var(var) => look_up(var, scope),
            Atom::Function(id) => Ok(self.globals[id.0 as usize].clone()),
            _ => Ok(Value::Literal(atom)),
        }
    }

    fn atoms(&self, atoms: &[Atom], scope: &Environment<'p>) -> Result<Vec<Value<'p>>, Stop> {
        atoms.iter().map(|atom| self.atom(*atom, scope)).collect()
    }

    fn capture(&mut self, expr: &Expr, scope: &Environment<'p>) -> Result<Environment<'p>, Stop> {
        let free = self.free_vars.entry(expr);
        let free = free.or_insert_with(|| expr.free_vars()).iter();
        free.map(|var| Ok((*var, look_up(*var, scope)?))).collect()
    }

    /// The node that stands for `expr` until it is needed.
    fn suspend(
        &mut self,
        expr: &'p Expr,
        site: SiteId,
        scope: &Environment<'p>,
    ) -> Result<State<'p>, Stop> {
        Ok(match expr {
            Expr::Construct {
                constructor,
                fields,
            } => State::Data(*constructor, self.atoms(fields, scope)?),
            Expr::Lambda { params, body } => {
                State::Closure(params, body, self.capture(expr, scope)?)
            }
            _ => State::Thunk(expr, self.capture(expr, scope)?, site),
        })
    }

    fn allocate(
        &mut self,
        bindings: &'p [Binding],
        scope: &mut Environment<'p>,
    ) -> Result<(), Stop> {
        self.outcome.allocations += bindings.len() as u64;
        let first = scope.len();
        let blank = |each: &Binding| (each.var, Value::node(State::Running(each.site)));
        scope.extend(bindings.iter().map(blank));
        for (binding, (_, value)) in bindings.iter().zip(&scope[first..]) {
            if let Value::Node(node) = value {
                let state = self.suspend(&binding.value, binding.site, scope)?;
                node.0.replace(state);
            }
        }
        Ok(())
    }

    fn step(&mut self, expr: &'p Expr, mut scope: Environment<'p>) -> Result<Step<'p>, Stop> {
        Ok(match expr {
            Expr::Atom(atom) => Step::Force(self.atom(*atom, &scope)?),
            Expr::Apply {
                function,
                args,
                site,
            } => {
                let args = self.atoms(args, &scope)?;
                self.stack.push(Frame::Apply(args, *site));
                Step::Force(self.atom(*function, &scope)?)
            }
            Expr::Construct { .. } | Expr::Lambda { .. } => {
                Step::Return(Value::node(self.suspend(expr, SiteId(0), &scope)?))
            }
            Expr::Primitive {
                op: Primitive::Unit(op),
                args,
                site,
            } if op.unit() == Unit::Arrays => {
                let args = self.atoms(args, &scope)?;
                let arrays = self.arrays.get_or_insert_with(|| Arrays::new(self.tables));
                Step::Return(arrays.perform(*op, &args, *site)?)
            }
            Expr::Primitive { .. } if expr.spark().is_some() => {
                Step::Return(Value::Literal(Atom::Int(0)))
            }
            Expr::Primitive { op, args, site } => {
                let args = self.atoms(args, &scope)?;
                Step::Return(Value::Literal(self.primitive(*op, &args, *site)?))
            }
            Expr::Let { binding, body } => {
                match binding.value {
                    Expr::Atom(atom) => scope.push((binding.var, self.atom(atom, &scope)?)),
                    _ => self.allocate(std::slice::from_ref(binding), &mut scope)?,
                }
                Step::Run(body, scope)
            }
            Expr::LetRec { bindings, body } => {
                self.allocate(bindings, &mut scope)?;
                Step::Run(body, scope)
            }
            Expr::Case(case) => {
                let needed = self.capture(&case.scrutinee, &scope)?;
                self.stack.push(Frame::Case(case, scope));
                Step::Run(&case.scrutinee, needed)
            }
            Expr::Join { point, body } => {
                scope.push((point.label, Value::Label(point)));
                Step::Run(body, scope)
            }
            Expr::Jump { label, args } => {
                let Value::Label(point) = look_up(*label, &scope)? else {
                    return Err(Stop::Malformed);
                };
                let args = self.atoms(args, &scope)?;
                scope.extend(point.params.iter().copied().zip(args));
                Step::Run(&point.body, scope)
            }
            Expr::Fail(site) => return Err(Stop::Failed(*site)),
        })
    }

    fn force(&mut self, value: Value<'p>) -> Result<Step<'p>, Stop> {
        let Value::Node(node) = &value else {
            return Ok(Step::Return(value));
        };
        let mut state = node.0.borrow_mut();
        match &mut *state {
            State::Thunk(expr, captured, site) => {
                let step = Step::Run(expr, std::mem::take(captured));
                *state = State::Running(*site);
                self.stack.push(Frame::Update(node.clone()));
                Ok(step)
            }
            State::Running(site) => Err(Stop::DependsOnItself(*site)),
            State::Evaluated(result) => Ok(Step::Return(result.clone())),
            State::Data(..) | State::Closure(..) => Ok(Step::Return(value.clone())),
        }
    }

    fn resume(&mut self, frame: Frame<'p>, value: Value<'p>) -> Result<Step<'p>, Stop> {
        let state = match (&frame, &value) {
            (Frame::Update(_), _) => None,
            (_, Value::Node(node)) => Some(node.0.borrow().clone()),
            (_, Value::Literal(Atom::Constructor(id))) => Some(State::Data(*id, Vec::new())),
            _ => None,
        };
        match (frame, state) {
            (Frame::Update(node), _) => {
                node.0.replace(State::Evaluated(value.clone()));
                Ok(Step::Return(value))
            }
            (Frame::Case(case, mut scope), state) => {
                scope.push((case.binder, value));
                if let Some(State::Data(id, fields)) = state
                    && let Some(taken) = case.alternatives.iter().find(|a| a.constructor == id)
                {
                    scope.extend(taken.fields.iter().copied().zip(fields));
                    return Ok(Step::Run(&taken.body, scope));
                }
                let default = case.default.as_ref().ok_or(Stop::Failed(case.site))?;
                Ok(Step::Run(default, scope))
            }
            (Frame::Apply(mut args, site), Some(State::Closure(params, body, mut scope))) => {
                if args.len() > params.len() {
                    let rest = args.split_off(params.len());
                    self.stack.push(Frame::Apply(rest, site));
                }
                let awaited = &params[args.len()..];
                scope.extend(params.iter().copied().zip(args));
                Ok(match awaited {
                    [] => Step::Run(body, scope),
                    _ => Step::Return(Value::node(State::Closure(awaited, body, scope))),
                })
            }
            (Frame::Apply(_, site), _) => Err(Stop::NotAFunction(site)),
        }
    }

    fn primitive(&mut self, op: Primitive, args: &[Value], site: SiteId) -> Result<Atom, Stop> {
        let literal = |arg: &Value| match arg {
            Value::Literal(atom) => Ok(*atom),
            Value::Array(_) => Ok(Atom::Constructor(super::ConstructorId::NIL)),
            Value::Node(node)
                if matches!(*node.0.borrow(), State::Data(..) | State::Closure(..)) =>
            {
                // Primitives treat all values that are not numbers alike.
                Ok(Atom::Constructor(super::ConstructorId::NIL))
            }
            _ => Err(Stop::Malformed),
        };
        let args = args.iter().map(literal).collect::<Result<Vec<_>, _>>()?;
        match (op, &args[..]) {
            (Primitive::Unit(UnitOp::Load), [Atom::Int(at)]) => self.load(*at as u32, site),
            (Primitive::Unit(UnitOp::Store), [Atom::Int(at), Atom::Int(value)]) => {
                self.store(*at as u32, *value as u8, site)
            }
            (_, [Atom::Int(_), Atom::Int(0)]) if !op.takes_floats() => {
                op.compute(&args).ok_or(Stop::DivisionByZero(site))
            }
            _ => op.compute(&args).ok_or(Stop::WrongOperand(site)),
        }
    }

    fn load(&mut self, at: u32, site: SiteId) -> Result<Atom, Stop> {
        let byte = match at {
            address::SERIAL => *self.input.next().ok_or(Stop::EndOfInput)?,
            address::LEDS => self.leds,
            address::BUTTONS | address::RESULT => 0,
            address::INPUT_ENDED => self.input.as_slice().is_empty().into(),
            address::INPUT_WAITING if self.input.as_slice().is_empty() => InputState::Ended as u8,
            address::INPUT_WAITING => InputState::Byte as u8,
            address::TIMER => {
                self.timer = self.timer.wrapping_add(1);
                return Ok(Atom::Int(self.timer));
            }
            _ => {
                let loaded = (self.pins.load(at)).or_else(|_| self.outcome.process.load(at));
                let word = loaded.map_err(|_| Stop::UnmappedAddress(site))?;
                return Ok(Atom::Int(word as i32));
            }
        };
        Ok(Atom::Int(byte.into()))
    }

    fn store(&mut self, at: u32, byte: u8, site: SiteId) -> Result<Atom, Stop> {
        match at {
            address::SERIAL => self.outcome.serial.push(byte),
            address::RESULT => self.outcome.result.push(byte),
            address::LEDS => self.leds = byte,
            address::BUTTONS => {}
            address::STANDARD_ERROR => self.outcome.standard_error.push(byte),
            _ if self.pins.store(at, byte).is_ok() => {}
            _ => (self.outcome.process.store(at, byte)).map_err(|code| match code {
                StopCode::EndOfInput => Stop::EndOfInput,
                _ => Stop::UnmappedAddress(site),
            })?,
        }
        Ok(Atom::Int(0))
    }
}
