//! Builds the pager's program from Rust calls.
//!
//! `p.step()` starts an instruction, and the calls chained to it fill it in. They all happen at once,
//! so a jump tests the *last* instruction's result. It is written first, to read in that order.

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use rust_hdl::prelude::ToBits;

use crate::{
    Access, Action, Condition, Event, Extension, Input, Instruction, Interrupt, Op, Output, Shared,
    Source, Target, Trap,
};

/// In the ROM of a machine with one core. Several cores have twice as many.
pub const MAX_INSTRUCTIONS: usize = 512;

/// What a routine is for, which the profiler reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Fetch,
    TemplateMiss,
    Refill,
    /// Deciding whether to evict after a collection, and setting the flags after a change.
    Decision,
    Eviction,
    MajorCollection,
    /// Sharing work with other cores, and waiting for them.
    Scheduling,
}

impl Task {
    pub const ALL: [Self; 7] = [
        Self::Fetch,
        Self::TemplateMiss,
        Self::Refill,
        Self::Decision,
        Self::Eviction,
        Self::MajorCollection,
        Self::Scheduling,
    ];
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub instructions: Vec<Instruction>,
    /// One for each instruction.
    pub tasks: Vec<Task>,
    /// Where each trap starts, in the order of [`Trap::ALL`].
    pub entries: [usize; Trap::ALL.len()],
    /// The rest are for several cores. These two have an entry for each instruction.
    pub extensions: Vec<Extension>,
    pub events: Vec<Option<Event>>,
    pub interrupts: [usize; Interrupt::COUNT],
}

impl Program {
    /// Where the instruction at `place` goes if it jumps.
    #[inline]
    pub fn jump_from(&self, place: usize) -> usize {
        let half = usize::from(self.extensions[place].jumps_high);
        self.instructions[place].jump.index() + half * MAX_INSTRUCTIONS
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Register(pub u8);

#[derive(Clone, Copy, Debug)]
pub struct Label(usize);

/// The ALU's second operand.
#[derive(Clone, Copy, Debug)]
pub enum Second {
    Register(Register),
    Constant(usize),
}

impl From<Register> for Second {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<usize> for Second {
    fn from(constant: usize) -> Self {
        Self::Constant(constant)
    }
}

/// One ALU operation. A bare operand stands for itself plus 0.
#[derive(Clone, Copy, Debug)]
pub struct Expression {
    source: Source,
    input: Input,
    shared: usize,
    register: Register,
    op: Op,
    second: Second,
}

impl Expression {
    /// `first` must be a bare register or source.
    pub fn new(first: impl Into<Self>, op: Op, second: impl Into<Second>) -> Self {
        let (first, second) = (first.into(), second.into());
        assert!(first.op == Op::Add && matches!(first.second, Second::Constant(0)));
        Self {
            op,
            second,
            ..first
        }
    }
}

impl From<Source> for Expression {
    fn from(source: Source) -> Self {
        Self {
            source,
            input: Input::Zero,
            shared: 0,
            register: Register(0),
            op: Op::Add,
            second: Second::Constant(0),
        }
    }
}

impl From<Register> for Expression {
    fn from(register: Register) -> Self {
        Self {
            register,
            ..Source::Register.into()
        }
    }
}

impl From<Input> for Expression {
    fn from(input: Input) -> Self {
        Self {
            input,
            ..Source::Empty.into()
        }
    }
}

impl From<Shared> for Expression {
    fn from(register: Shared) -> Self {
        Self {
            shared: register as usize,
            ..Input::Shared.into()
        }
    }
}

impl From<usize> for Expression {
    fn from(constant: usize) -> Self {
        Source::Empty + constant
    }
}

macro_rules! operators {
    ($first:ty) => {
        operators!($first: Add add Add, Sub sub Subtract, BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);
    };
    ($first:ty: $($trait:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Second>> $trait<T> for $first {
            type Output = Expression;

            fn $method(self, second: T) -> Expression {
                Expression::new(self, Op::$op, second)
            }
        }
    )*};
}
operators!(Source);
operators!(Register);
operators!(Input);
operators!(Shared);

pub struct Assembler {
    program: Program,
    /// What the next instructions are for.
    pub task: Task,
    places: Vec<Option<usize>>,
    /// Each instruction that jumps, and where to.
    jumps: Vec<(usize, Label)>,
}

impl Assembler {
    pub fn new() -> Self {
        Self {
            program: Program::default(),
            task: Task::Fetch,
            places: Vec::new(),
            jumps: Vec::new(),
        }
    }

    pub fn labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| {
            self.places.push(None);
            Label(self.places.len() - 1)
        })
    }

    /// Gives the label to the next instruction.
    pub fn at(&mut self, label: Label) -> &mut Self {
        self.places[label.0] = Some(self.program.instructions.len());
        self
    }

    /// The trap starts at the next instruction.
    pub fn on(&mut self, trap: Trap, task: Task) -> &mut Self {
        (self.program.entries[trap as usize], self.task) = (self.program.instructions.len(), task);
        self
    }

    pub fn on_interrupt(&mut self, interrupt: Interrupt, task: Task) -> &mut Self {
        self.program.interrupts[interrupt as usize] = self.program.instructions.len();
        self.task = task;
        self
    }

    /// Starts an instruction, which so far only keeps the last result.
    pub fn step(&mut self) -> Step<'_> {
        self.program.tasks.push(self.task);
        self.program.extensions.push(Extension::default());
        self.program.events.push(None);
        self.program.instructions.push(Instruction {
            collects: matches!(
                self.task,
                Task::Decision | Task::Eviction | Task::MajorCollection
            ),
            ..Instruction::default()
        });
        Step(self)
    }

    pub fn finish(mut self) -> Program {
        for (index, label) in self.jumps {
            let place = self.places[label.0].expect("every label is placed");
            self.program.instructions[index].jump = (place % MAX_INSTRUCTIONS).to_bits();
            self.program.extensions[index].jumps_high = place >= MAX_INSTRUCTIONS;
        }
        self.program
    }
}

/// The instruction that is being written.
pub struct Step<'a>(&'a mut Assembler);

impl Step<'_> {
    fn with(self, edit: impl FnOnce(&mut Instruction)) -> Self {
        self.0.program.instructions.last_mut().map(edit);
        self
    }

    fn extended(self, edit: impl FnOnce(&mut Extension)) -> Self {
        self.0.program.extensions.last_mut().map(edit);
        self
    }

    pub fn when(self, condition: Condition, label: Label) -> Self {
        let index = self.0.program.instructions.len() - 1;
        self.0.jumps.push((index, label));
        self.with(|it| it.condition = condition)
    }

    pub fn unless(self, condition: Condition, label: Label) -> Self {
        self.when(condition, label).with(|it| it.negated = true)
    }

    pub fn jump(self, label: Label) -> Self {
        self.unless(Condition::Never, label)
    }

    pub fn eval(self, expression: impl Into<Expression>) -> Self {
        let expression = expression.into();
        let read = expression.shared.to_bits();
        let step = self.extended(|it| (it.input, it.read) = (expression.input, read));
        step.with(|it| {
            (it.source, it.op) = (expression.source, expression.op);
            it.a_register = expression.register.0.to_bits();
            (it.takes_register, it.second) = match expression.second {
                Second::Register(Register(number)) => (true, number.to_bits()),
                Second::Constant(constant) => (false, constant.to_bits()),
            };
        })
    }

    pub fn set(self, Register(register): Register, expression: impl Into<Expression>) -> Self {
        let step = self.eval(expression);
        step.with(|it| (it.sets_register, it.result_register) = (true, register.to_bits()))
    }

    pub fn to(self, target: Target) -> Self {
        self.with(|it| it.target = target)
    }

    pub fn put(self, output: Output) -> Self {
        self.extended(|it| it.output = output)
    }

    pub fn share(self, register: Shared) -> Self {
        let step = self.put(Output::Shared);
        step.extended(|it| it.written = (register as usize).to_bits())
    }

    pub fn counts(self, event: Event) -> Self {
        self.0.program.events.last_mut().map(|it| it.insert(event));
        self
    }

    pub fn act(self, action: Action) -> Self {
        self.with(|it| it.action = action)
    }

    pub fn part(self, part: usize) -> Self {
        self.with(|it| it.part = part.to_bits())
    }

    pub fn read(self) -> Self {
        self.with(|it| it.access = Access::Read)
    }

    pub fn write(self) -> Self {
        self.with(|it| it.access = Access::Write)
    }

    pub fn store(self) -> Self {
        self.with(|it| it.access = Access::Store)
    }
}
