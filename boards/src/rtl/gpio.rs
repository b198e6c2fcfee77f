//! The general-purpose pins: their registers, and the pad of each.

use reduceron_hdl::{Setting, mask};
use rust_hdl::prelude::*;

use super::pll::simulated_or;
use super::ports::PinDriver;
use crate::part::Family;

/// The bits of pins that the board lacks are always 0.
#[derive(Default, LogicBlock)]
pub struct Gpio {
    pub clock: Signal<In, Clock>,
    /// Every pin is an input while this is low.
    pub run: Signal<In, Bit>,
    pub sets_outputs: Signal<In, Bit>,
    pub sets_directions: Signal<In, Bit>,
    pub data: Signal<In, Bits<8>>,
    /// Two clocks old, which is less than the time from one access to the next.
    pub levels: Signal<Out, Bits<8>>,
    pub pins: PinDriver,
    outputs: DFF<Bits<8>>,
    directions: DFF<Bits<8>>,
    /// These two synchronise the pins.
    early_levels: DFF<Bits<8>>,
    steady_levels: DFF<Bits<8>>,
    present: Setting<Bits<8>>,
}

impl Gpio {
    pub fn new(pins: usize) -> Self {
        Self {
            present: mask(pins),
            ..Default::default()
        }
    }
}

impl Logic for Gpio {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            outputs,
            directions,
            early_levels,
            steady_levels
        );
        self.early_levels.d.next = self.pins.levels.val() & self.present.val();
        self.steady_levels.d.next = self.early_levels.q.val();
        self.levels.next = self.steady_levels.q.val();
        self.pins.outputs.next = self.outputs.q.val();
        self.pins.directions.next = self.directions.q.val();
        if self.sets_outputs.val() {
            self.outputs.d.next = self.data.val() & self.present.val();
        }
        if self.sets_directions.val() {
            self.directions.d.next = self.data.val() & self.present.val();
        }
        if !self.run.val() {
            self.outputs.d.next = 0.into();
            self.directions.d.next = 0.into();
        }
    }
}

/// Only the Verilog does anything. A simulation must supply the pull-up resistor.
#[derive(Default, LogicBlock)]
pub struct Pad {
    pub pin: Signal<InOut, Bit>,
    pub drives: Signal<In, Bit>,
    pub driven: Signal<In, Bit>,
    pub level: Signal<Out, Bit>,
    _cell: &'static str,
}

const BEHAVIOUR: &str = "assign pin = drives ? driven : 1'bz;\nassign level = pin;";
/// Its pull-up is in the constraints.
const ECP5_CELL: &str = "BB pad_cell (.B(pin), .T(!drives), .I(driven), .O(level));";
/// The type is an output with an enable and an input, none of them registered.
const ICE40_CELL: &str = "\
SB_IO #(.PIN_TYPE(6'b1010_01), .PULLUP(1'b1)) pad_cell (
    .PACKAGE_PIN(pin), .OUTPUT_ENABLE(drives), .D_OUT_0(driven), .D_IN_0(level)
);";

impl Pad {
    pub fn new(family: Family) -> Self {
        Self {
            _cell: match family {
                Family::Ecp5 => ECP5_CELL,
                Family::Ice40 => ICE40_CELL,
            },
            ..Default::default()
        }
    }
}

impl Logic for Pad {
    fn update(&mut self) {}

    fn connect(&mut self) {
        self.pin.connect();
        self.level.connect();
    }

    fn hdl(&self) -> Verilog {
        Verilog::Wrapper(Wrapper {
            code: simulated_or(BEHAVIOUR, self._cell),
            cores: String::new(),
        })
    }
}
