//! What the pager can do in one step.
//!
//! It has sixteen registers, the *result* of its last instruction, and one *line*. The result is also
//! its address: in each step it reads that cell of the heap and that entry of each stack, and the next
//! instruction can take what arrives.

use rust_hdl::prelude::*;

pub const REGISTERS: usize = 16;

/// Why the core pauses. If there are several reasons, the first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// A collection has just ended.
    Collected,
    /// One of the stacks is full.
    StackFull,
    /// The chip has no frames left, but far memory has.
    NoFrames,
    /// The same for update frames. One of several cores waits until a result needs the top one.
    NoUpdates,
    /// The template is not on the chip. The trap starts to read its first line.
    TemplateMiss,
    /// The value being delivered is a far pointer. The trap starts to read its line.
    FarValue,
}

impl Trap {
    pub const ALL: [Self; 6] = [
        Self::Collected,
        Self::StackFull,
        Self::NoFrames,
        Self::NoUpdates,
        Self::TemplateMiss,
        Self::FarValue,
    ];
}

/// The bits of [`Target::Flags`].
pub mod flag {
    /// There has been an eviction, so the remembered cells are set aside.
    pub const EVICTED: usize = 1;
    pub const FRAMES_SPILLED: usize = 2;
    pub const UPDATES_SPILLED: usize = 4;
    /// Each of these two stops the machine.
    pub const HEAP_EXHAUSTED: usize = 8;
    pub const STACK_EXHAUSTED: usize = 16;
}

/// The ALU's first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Source {
    /// The result of the last instruction.
    Last,
    Register,
    Empty,
    Field0,
    Field1,
    Field2,
    Header,
    /// The core's value.
    Value,
    /// Takes the next of the cells that the last collection gave a line.
    NextCell,
    /// The line of the cell that the last step read.
    Home,
    /// The first line that the far heap does not use.
    HeapTop,
    /// The count of static nodes.
    Statics,
    /// The count of cells that the last collection marked, other than static and remembered ones.
    Survivors,
    /// The depths of the chip's two stacks.
    Frames,
    Updates,
    /// A shared pointer to a thunk in cell `Last`, with the line's id.
    Thunk,
    /// A shared pointer to line `Last`.
    FarPointer,
    /// The count of set bits in `Last`.
    Ones,
}

/// `Add` and `Readdress` keep the first operand's kind. The others give an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Op {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// The line that has line `a`'s bit, in the bitmap that starts at `b`.
    BitmapLine,
    /// That bit.
    BitmapBit,
    /// The far pointer `a`, moved to line `b`.
    Readdress,
}

/// Where the result goes, besides any register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Target {
    Nowhere,
    Field0,
    Field1,
    Field2,
    Header,
    /// The line becomes an indirection to the result.
    Indirection,
    /// The line of cell `Last`. It takes the first operand, since the result would come too late.
    Home,
    HeapTop,
    /// The count of remembered cells that are in use.
    Remembered,
    Flags,
}

/// Takes place in the next step, with this one's result as its address. A line that is read shows
/// in the step after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Access {
    Idle,
    Read,
    Write,
    /// Writes the line to a cell of the heap.
    Store,
}

/// What an instruction does beside its ALU operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Action {
    Nothing,
    /// Each of these five fills the line. A node's unused fields come as empty.
    TakeNode,
    TakeRegisters,
    TakeFields,
    TakeFrame,
    TakeUpdate,
    /// Holds the rest of the instruction up until the line's fields point at no cell but static
    /// ones. Each other pointer becomes what its indirection stands for, or a pointer to its line.
    Translate,
    /// Part 0 also empties the later parts.
    PutRegisters,
    PutFields,
    /// Writes the line to one part of the current template's row.
    PutTemplate,
    /// Pushes the core's registers, with the line's header as their continuation.
    PushFrame,
    /// Pushes cell `Last`, with the line's header as its `more`.
    PushUpdate,
    /// Drops the free cells of one word of the mark bitmap.
    Drain,
    /// Starts a collection, and waits for it. The sweep must be over.
    Collect,
    /// Empties both stacks, and frees every cell.
    Clear,
    /// Tells the array unit that the cell which the last step read is alive.
    MarkHandle,
    /// Ends the pause, with `Last` as the core's value.
    Resume,
    /// If the line is a value, or a thunk that the core's value alone points at, ends the pause with
    /// that unboxed in the core's fields.
    Enter,
}

/// About the state before the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Condition {
    Never,
    /// These four are about `Last`.
    Zero,
    Negative,
    Pointer,
    Far,
    /// These two are what the line is.
    Indirection,
    Selector,
    /// The line is part of a frame that has further parts.
    MoreParts,
    /// `NextCell` has none left.
    NoCells,
    Swept,
    Evicted,
    /// The array unit asked for the last collection.
    ArraysAsked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Instruction {
    pub source: Source,
    pub a_register: Bits<4>,
    pub op: Op,
    /// `second` is the number of a register, and not a constant.
    pub takes_register: Bit,
    pub second: Bits<24>,
    pub sets_register: Bit,
    pub result_register: Bits<4>,
    pub target: Target,
    pub access: Access,
    pub action: Action,
    /// Which line of the registers, a frame or a template the action or the condition means.
    pub part: Bits<2>,
    pub condition: Condition,
    /// It jumps unless the condition holds.
    pub negated: Bit,
    pub jump: Bits<9>,
    /// The step counts as collection.
    pub collects: Bit,
}
