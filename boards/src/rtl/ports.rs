//! The far ends of the core's ports, and the ports between the shell's units.

use rust_hdl::prelude::*;

/// Drives the core's `load`, `run` and `spine`.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct LoadDriver {
    pub write: Signal<Out, Bit>,
    pub target: Signal<Out, Bits<2>>,
    pub address: Signal<Out, Bits<16>>,
    pub column: Signal<Out, Bits<6>>,
    pub data: Signal<Out, Bits<32>>,
    pub run: Signal<Out, Bit>,
    pub spine: Signal<Out, Bits<2>>,
}

/// Answers the core's `bus`. No device takes more than the low byte of a store.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct BusDevice {
    pub valid: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub write_data: Signal<In, Bits<8>>,
    pub ready: Signal<Out, Bit>,
    pub read_data: Signal<Out, Bits<32>>,
    pub unmapped: Signal<Out, Bit>,
    pub end_of_input: Signal<Out, Bit>,
}

/// One bit for each general-purpose pin. A pin is driven while its direction is set.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct PinDriver {
    pub outputs: Signal<Out, Bits<8>>,
    pub directions: Signal<Out, Bits<8>>,
    /// From the pins, in no clock's time.
    pub levels: Signal<In, Bits<8>>,
}

/// Reads the core's `status` and `counters`.
#[derive(Clone, Debug, Default, LogicInterface)]
pub struct StatusReader {
    pub stopped: Signal<In, Bit>,
    pub code: Signal<In, Bits<4>>,
    pub template: Signal<In, Bits<16>>,
    pub select: Signal<Out, Bits<5>>,
    pub counter: Signal<In, Bits<32>>,
}

/// Offers a frame, which leaves in a clock in which `valid` and `ready` are both high.
#[derive(Clone, Debug, Default, LogicInterface)]
#[join = "FrameSink"]
pub struct FrameSource {
    pub valid: Signal<Out, Bit>,
    pub kind: Signal<Out, Bits<4>>,
    pub payload: Signal<Out, Bits<8>>,
    pub ready: Signal<In, Bit>,
}

#[derive(Clone, Debug, Default, LogicInterface)]
#[join = "FrameSource"]
pub struct FrameSink {
    pub valid: Signal<In, Bit>,
    pub kind: Signal<In, Bits<4>>,
    pub payload: Signal<In, Bits<8>>,
    pub ready: Signal<Out, Bit>,
}
