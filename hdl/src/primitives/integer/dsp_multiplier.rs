//! Multiplies or shifts in one step. A product takes three of the FPGA's multipliers.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use crate::primitives::setting::{OpSet, Setting, ops};
use crate::primitives::timer::{Command, Timer};

#[derive(Default, LogicBlock)]
pub struct DspMultiplier {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    /// The answer to `KindOf`. Zero for any other operation.
    pub kind: Signal<In, Bits<2>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    timer: Timer,
    low_by_low: Signal<Local, Bits<32>>,
    low_by_high: Signal<Local, Bits<32>>,
    high_by_low: Signal<Local, Bits<32>>,
    upper_half: Signal<Local, Bits<16>>,
    count: Signal<Local, Bits<5>>,
    too_far: Signal<Local, Bit>,
    sign_fill: Signal<Local, Bits<32>>,
    shifted: Signal<Local, Bits<32>>,
    answer: DFF<Bits<32>>,
    ones: Setting<Bits<32>>,
    multiply_ops: OpSet,
    left_ops: OpSet,
    right_ops: OpSet,
}

impl DspMultiplier {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::Multiplier),
            ones: Setting::new(Bits::mask()),
            multiply_ops: ops(&[UnitOp::Multiply]),
            left_ops: ops(&[UnitOp::ShiftLeft]),
            right_ops: ops(&[UnitOp::ShiftRight]),
            ..Default::default()
        }
    }
}

impl Logic for DspMultiplier {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, answer);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();

        self.low_by_low.next = self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(0);
        self.low_by_high.next = self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(16);
        self.high_by_low.next = self.a.val().get_bits::<16>(16) * self.b.val().get_bits::<16>(0);
        self.upper_half.next = self.low_by_low.val().get_bits::<16>(16)
            + self.low_by_high.val().get_bits::<16>(0)
            + self.high_by_low.val().get_bits::<16>(0);

        self.count.next = self.b.val().get_bits::<5>(0);
        self.too_far.next = self.b.val().get_bits::<27>(5).any();
        self.sign_fill.next = 0.into();
        if self.a.val().get_bit(31) {
            self.sign_fill.next = self.ones.val();
        }
        self.shifted.next = bit_cast::<32, 2>(self.kind.val());
        if self.right_ops.val().get_bit(self.timer.op.val().index()) {
            self.shifted.next = self.sign_fill.val();
            if !self.too_far.val() {
                self.shifted.next = (self.a.val() >> self.count.val())
                    | (self.sign_fill.val() & !(self.ones.val() >> self.count.val()));
            }
        } else if self.left_ops.val().get_bit(self.timer.op.val().index()) & !self.too_far.val() {
            self.shifted.next = self.a.val() << self.count.val();
        }

        if self.command.val().enable & self.timer.first.val() {
            self.answer.d.next = self.shifted.val();
            if self.multiply_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next = (bit_cast::<32, 16>(self.upper_half.val()) << 16)
                    | bit_cast::<32, 16>(self.low_by_low.val().get_bits::<16>(0));
            }
        }
    }
}
