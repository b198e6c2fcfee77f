//! What the pager of a machine with several cores can do beside its instruction.
//!
//! It has one more source and one more target, through which it reaches a few *ports*. Some are its
//! own core's. The others are in the *hub*, which all the cores share.

use reduceron_formats::Field;
use rust_hdl::prelude::*;

/// Why one of several cores pauses, other than for a [`Trap`](crate::Trap). These come before the
/// traps, and the first of them wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    PowerOn,
    /// A spark would have stopped the machine. That is also how one ends.
    Stopped,
    /// The last template sparked a far pointer, or a top-level constant.
    FarSpark,
    /// The core's bell has rung, or a major collection is waiting. A template has run since the
    /// last eviction, so no run of calls can keep a thread from its work.
    Called,
    /// A core is hungry, and this one has sparks and has been quiet for long enough.
    Export,
}

impl Interrupt {
    pub const COUNT: usize = Self::Export as usize + 1;
}

/// The hub's registers. Only the core that holds the lock may use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shared {
    /// The main thread.
    Main,
    /// The list of suspended threads that can go on.
    Ready,
    /// The two ends of the queue of sparks. The last line is blank.
    FirstSpark,
    LastSpark,
    /// The list that keeps the top-level constants alive.
    Constants,
    /// The first line that is in no core's block.
    Top,
    /// Twice the line at which the next major collection is due.
    Limit,
    /// The lines in a new block.
    Block,
    /// The cores that are waiting for a major collection.
    Arrived,
    /// Why the core that asked for it last evicted. That names the fault if memory is full.
    Cause,
    /// How long a core stays quiet after it has exported.
    Patience,
}

/// Takes the place of [`Source::Empty`](crate::Source::Empty).
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Input {
    Zero,
    Shared,
    Signals,
    /// Holds the instruction up until this core has the hub's lock, and gives 0.
    Lock,
    /// Holds it up until one of the signals in `Last` is set, and gives 0.
    Await,
    /// This core's number.
    Core,
    Standing,
    /// Where the core's value will go, as a frame's header has it, and [`UNBOXED`].
    Continuation,
    /// The id of the core's value.
    Id,
    /// The stop that [`Interrupt::Stopped`] is for.
    Fault,
    /// The pointer that [`Interrupt::FarSpark`] is for.
    Spark,
    /// 1 if the cell that the last step read is a thunk that has been sparked.
    IsSparked,
    /// 1 if the last collection found such a cell, or one has been sparked since.
    HasSparks,
    /// What is left of the time that was put there.
    Trial,
}

/// Like an access, it takes place in the next step, with this one's result. It shows in the step
/// after that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Output {
    Nowhere,
    Shared,
    /// Only the core that holds the lock may set them.
    Signals,
    /// This and the next ignore the result.
    Unlock,
    /// The chip has no sparks left, and nothing that a bell could ask for.
    Evicted,
    /// Rings the bell of the core with this number.
    Bell,
    Standing,
    /// Also makes the core's next step a delivery.
    Continuation,
    /// Replaces the core's value by a number.
    Value,
    /// These two take a [`STOP_CODE`] and a [`STOP_TEMPLATE`]. The second stops the machine.
    Fault,
    Stop,
    /// Each of these two timers counts the core's steps down to 0, from at most [`TIMER_BITS`].
    Trial,
    Quiet,
    /// Empties the entry of the core's cache that this line would have.
    Forget,
}

/// The bits of [`Input::Signals`].
pub mod signal {
    /// There may be a spark or a thread to take.
    pub const WORK: usize = 1;
    /// A core has found none, and no other has started to export.
    pub const HUNGRY: usize = 2;
    /// A major collection is waiting or running. The next is set at all other times.
    pub const COLLECT: usize = 4;
    pub const GO: usize = 8;
    /// Far memory is so full that only the needed thread may run.
    pub const SOLO: usize = 16;
    /// Only for [`Input::Await`](super::Input::Await): the core's own bell.
    pub const BELL: usize = 32;
    pub const BITS: usize = 6;
}

/// The bits of [`Input::Standing`].
pub mod standing {
    /// The core has a thread.
    pub const RUNNING: usize = 1;
    /// That is not the main thread, so a stop is an [`Interrupt::Stopped`](super::Interrupt::Stopped).
    pub const SPARK: usize = 2;
    /// It is the main thread, or the main thread waits for it.
    pub const NEEDED: usize = 4;
    pub const BITS: usize = 3;
}

pub const UNBOXED: Field = Field::new(23, 1);
pub const STOP_TEMPLATE: Field = Field::new(0, 16);
pub const STOP_CODE: Field = Field::new(16, 4);
pub const TIMER_BITS: usize = 20;

/// What the model counts for the profiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `par` ran.
    SparkMade,
    /// A spark was put where other cores can take it.
    SparkOffered,
    /// A core took a spark that was still a thunk.
    SparkRun,
    SparkFaulted,
    ThreadSuspended,
    Eviction,
    MajorCollection,
}

impl Event {
    pub const COUNT: usize = Self::MajorCollection as usize + 1;
}

/// The rest of an instruction, which a machine with one core has no ROM for.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Extension {
    pub input: Input,
    pub output: Output,
    /// Which of the [`Shared`] registers the input and the output mean.
    pub read: Bits<4>,
    pub written: Bits<4>,
    /// The jump goes to the ROM's second half.
    pub jumps_high: Bit,
}
