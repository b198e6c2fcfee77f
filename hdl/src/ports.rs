//! The core's outside interface.
//!
//! `Core` has these ports, all synchronous to `clock`:
//!
//! | Port | Type | |
//! |---|---|---|
//! | `clock` | `Signal<In, Clock>` | |
//! | `run` | `Signal<In, Bit>` | Low holds the core in reset, ready to be loaded. |
//! | `halt` | `Signal<In, Bit>` | Only after `Core::haltable`. High stops the core at its next step outside a collection, as the end of input does. |
//! | `spine` | `Signal<In, Bits<2>>` | The spine policy's code. Steady while `run` is high. |
//! | `load` | [`LoadPort`] | |
//! | `bus` | [`BusPort`] | |
//! | `memory` | [`MemoryPort`] | Only on a machine with far memory, which must hold `Image::far_lines`. |
//! | `status` | [`StatusPort`] | |
//! | `counters` | [`CounterPort`] | |
//! | `trace`, `trace_atoms` | [`TracePort`] | For simulation. Leave them unconnected. |
//! | `trace_activities`, `trace_values` | | Likewise: the last activity and the value of each further core. |
//!
//! A run overwrites the static nodes that are top-level constants, so load the heap again before
//! each run. Templates and parameters last until they are overwritten. Keep `run` low for
//! [`RESET_CLOCKS`] after the last word.

use reduceron_formats::LineWords;
use rust_hdl::prelude::*;

pub use crate::wires::{Activity, AtomBits, Mode};

/// The least time for which `run` is low.
pub const RESET_CLOCKS: usize = 4;

/// How long the counters lag behind the core.
pub const SETTLE_CLOCKS: usize = 4;

/// What [`StatusPort::code`] reads until the core stops. No `StopCode` has this number.
pub const RUNNING_CODE: usize = 15;

/// What a word on the load port writes. Its code is its discriminant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadTarget {
    Template,
    Node,
    /// The count of static nodes, in the low 16 bits of `data`. The high 16 have the first line of
    /// the far heap, divided by 32.
    StaticNodes,
    /// The count of constants that are roots, in the low 16 bits of `data`.
    RootConstants,
}

/// One clock's worth of the load port. `load_words` gives those for an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadWord {
    pub target: LoadTarget,
    /// Which template or node.
    pub address: u16,
    /// Which part of it: less than 64.
    pub column: u8,
    pub data: u32,
}

/// Takes one word in each clock in which `write` is high and `run` is low.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct LoadPort {
    pub write: Signal<In, Bit>,
    pub target: Signal<In, Bits<2>>,
    pub address: Signal<In, Bits<16>>,
    pub column: Signal<In, Bits<6>>,
    pub data: Signal<In, Bits<32>>,
}

/// Carries `ld32` and `st32`.
///
/// The outputs come from registers, and hold until a clock in which `valid` and `ready` are both
/// high. The other inputs matter only in that clock. `ready` may depend on the outputs.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct BusPort {
    pub valid: Signal<Out, Bit>,
    pub write: Signal<Out, Bit>,
    pub address: Signal<Out, Bits<32>>,
    pub write_data: Signal<Out, Bits<32>>,
    pub ready: Signal<In, Bit>,
    pub read_data: Signal<In, Bits<32>>,
    /// Nothing has this address. The core stops with a fault.
    pub unmapped: Signal<In, Bit>,
    /// A load found no more input. The core stops with no result.
    pub end_of_input: Signal<In, Bit>,
}

/// A line of far memory. `reduceron_formats::Line` says what its bits mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Line {
    pub word_0: Bits<32>,
    pub word_1: Bits<32>,
    pub word_2: Bits<32>,
    pub word_3: Bits<32>,
}

impl Line {
    pub fn from_words(words: LineWords) -> Self {
        let [word_0, word_1, word_2, word_3] = words.map(ToBits::to_bits);
        Self {
            word_0,
            word_1,
            word_2,
            word_3,
        }
    }

    pub fn to_words(self) -> LineWords {
        [self.word_0, self.word_1, self.word_2, self.word_3].map(Bits::to_u32)
    }
}

/// Reads and writes far memory, a line at a time.
///
/// The outputs come from registers, and hold until a clock in which `valid` and `ready` are both
/// high. `read_data` matters only in that clock. The whole core waits meanwhile, so `ready` should
/// come early in the clock. A request is withdrawn when `run` falls.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct MemoryPort {
    pub valid: Signal<Out, Bit>,
    pub write: Signal<Out, Bit>,
    /// In lines.
    pub address: Signal<Out, Bits<24>>,
    pub write_data: Signal<Out, Line>,
    pub ready: Signal<In, Bit>,
    pub read_data: Signal<In, Line>,
}

#[derive(Clone, Debug, Default, LogicInterface)]
pub struct StatusPort {
    /// High from the end of the program until `run` falls.
    pub stopped: Signal<Out, Bit>,
    /// The number of a `StopCode` while `stopped` is high, and [`RUNNING_CODE`] otherwise.
    pub code: Signal<Out, Bits<4>>,
    /// The current template, or the one that stopped.
    pub template: Signal<Out, Bits<16>>,
    /// The last step waited for free cells, while the collector marked or the allocator swept.
    pub collecting: Signal<Out, Bit>,
}

/// Reads the counters, which settle [`SETTLE_CLOCKS`] after the core stops, and clear when `run` is low.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct CounterPort {
    /// Which of the words that `counters_from_words` takes.
    pub select: Signal<In, Bits<5>>,
    /// The selected word, one clock later.
    pub word: Signal<Out, Bits<32>>,
}

/// The state before a step, for comparison with the model. `trace_atoms` has the registers, the
/// node's fields, and then the value.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct TracePort {
    /// The datapath and far memory are ready, so this clock ends a step unless the bus holds it up.
    /// With several cores it is always high, and the rest are the first core's.
    pub step_due: Signal<Out, Bit>,
    pub last_activity: Signal<Out, Activity>,
    pub mode: Signal<Out, Mode>,
    pub unboxed: Signal<Out, Bit>,
    pub case_table: Signal<Out, Bits<16>>,
    pub updates: Signal<Out, Bit>,
    pub frames: Signal<Out, Bits<17>>,
    pub update_frames: Signal<Out, Bits<17>>,
}
