//! Multiplies floats on four of the FPGA's multipliers.

use reduceron_formats::{Arithmetic, Unit};
use rust_hdl::prelude::*;

use super::rounder::Rounder;
use super::unpack::Number;
use crate::primitives::timer::{Command, Timer};

/// A pipeline of three stages: normalise the operands, multiply, and round. It works on every step's
/// operands, whether or not an operation starts.
#[derive(Default, LogicBlock)]
pub struct FloatMultiplier {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// Normalised.
    pub a: Signal<In, Number>,
    pub b: Signal<In, Number>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    /// The product of the operands of two steps ago.
    pub word: Signal<Out, Bits<32>>,
    timer: Timer,
    /// Each significand is a high part of 16 bits and a low part of 8.
    x_bits: Signal<Local, Bits<24>>,
    y_bits: Signal<Local, Bits<24>>,
    x_low: Signal<Local, Bits<16>>,
    y_low: Signal<Local, Bits<16>>,
    lows: Signal<Local, Bits<32>>,
    highs: Signal<Local, Bits<32>>,
    high_by_low: Signal<Local, Bits<32>>,
    low_by_high: Signal<Local, Bits<32>>,
    /// The product less `highs`, from bit 8 up.
    middle: Signal<Local, Bits<32>>,
    /// Bits 16 to 47 of the product.
    upper: Signal<Local, Bits<32>>,
    x: DFF<Number>,
    y: DFF<Number>,
    rounder: Rounder,
    answer: DFF<Bits<32>>,
}

impl FloatMultiplier {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::FloatMultiplier),
            rounder: Rounder::new(),
            ..Default::default()
        }
    }
}

impl Logic for FloatMultiplier {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer, rounder);
        dff_setup!(self, clock, x, y, answer);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        if self.command.val().enable {
            self.x.d.next = self.a.val();
            self.y.d.next = self.b.val();
        }

        self.x_bits.next = self.x.q.val().significand;
        self.y_bits.next = self.y.q.val().significand;
        self.x_low.next = bit_cast::<16, 8>(self.x_bits.val().get_bits::<8>(0));
        self.y_low.next = bit_cast::<16, 8>(self.y_bits.val().get_bits::<8>(0));
        self.lows.next = self.x_low.val() * self.y_low.val();
        self.highs.next = self.x_bits.val().get_bits::<16>(8) * self.y_bits.val().get_bits::<16>(8);
        self.high_by_low.next = self.x_bits.val().get_bits::<16>(8) * self.y_low.val();
        self.low_by_high.next = self.x_low.val() * self.y_bits.val().get_bits::<16>(8);
        self.middle.next = self.high_by_low.val() + self.low_by_high.val() + (self.lows.val() >> 8);
        self.upper.next = self.highs.val() + (self.middle.val() >> 8);

        self.rounder.enable.next = self.command.val().enable;
        self.rounder.number.next.significand = self.upper.val().get_bits::<24>(8);
        self.rounder.number.next.exponent = self.x.q.val().exponent + self.y.q.val().exponent - 126;
        self.rounder.number.next.negative = self.x.q.val().negative ^ self.y.q.val().negative;
        self.rounder.number.next.zero = self.x.q.val().zero | self.y.q.val().zero;
        self.rounder.number.next.infinite = self.x.q.val().infinite | self.y.q.val().infinite;
        self.rounder.number.next.nan = self.x.q.val().nan
            | self.y.q.val().nan
            | (self.x.q.val().zero & self.y.q.val().infinite)
            | (self.x.q.val().infinite & self.y.q.val().zero);
        self.rounder.extra.next = self.upper.val().get_bits::<2>(6);
        self.rounder.sticky.next = self.upper.val().get_bits::<6>(0).any()
            | self.middle.val().get_bits::<8>(0).any()
            | self.lows.val().get_bits::<8>(0).any();

        self.word.next = self.rounder.word.val();
        if self.command.val().enable & self.timer.running.val() {
            self.answer.d.next = self.rounder.word.val();
        }
    }
}
