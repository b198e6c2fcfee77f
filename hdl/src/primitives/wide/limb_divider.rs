//! `WideOp::LimbDivide`, by restoring division: one bit of the quotient in each step.

use reduceron_formats::WideOp;
use rust_hdl::prelude::*;

use super::{Answer, Task, wide_ops};
use crate::primitives::setting::{OpCode, OpSet, Setting};
use crate::wires::number;

#[derive(Default, LogicBlock)]
pub struct LimbDivider {
    pub clock: Signal<In, Clock>,
    pub task: Signal<In, Task>,
    pub answer: Signal<Out, Answer>,
    op: Signal<Local, OpCode>,
    shifted: Signal<Local, Bits<32>>,
    difference: Signal<Local, Bits<33>>,
    fits: Signal<Local, Bit>,
    is_active: DFF<Bit>,
    steps_left: DFF<Bits<5>>,
    remainder: DFF<Bits<32>>,
    /// The dividend's low limb leaves at the top as the quotient enters at the bottom.
    quotient: DFF<Bits<30>>,
    divisor: DFF<Bits<32>>,
    own_ops: OpSet,
    steps: Setting<Bits<5>>,
}

impl LimbDivider {
    pub fn new() -> Self {
        Self {
            own_ops: wide_ops(&[WideOp::LimbDivide]),
            steps: number(WideOp::LIMB_BITS as usize),
            ..Default::default()
        }
    }
}

impl Logic for LimbDivider {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, is_active, steps_left, remainder, quotient, divisor);
        self.op.next = self.task.val().op;
        self.answer.next.is_ready = self.is_active.q.val() & !self.steps_left.q.val().any();
        self.answer.next.high = bit_cast::<32, 30>(self.quotient.q.val());
        self.answer.next.low = self.remainder.q.val();

        self.shifted.next = (self.remainder.q.val() << 1) | bit_cast::<32, 30>(self.quotient.q.val() >> 29);
        self.difference.next = bit_cast::<33, 32>(self.shifted.val()) - bit_cast::<33, 32>(self.divisor.q.val());
        self.fits.next = self.remainder.q.val().get_bit(31) | !self.difference.val().get_bit(32);

        if self.task.val().enable & self.task.val().first {
            self.is_active.d.next = self.own_ops.val().get_bit(self.op.val().index());
            self.steps_left.d.next = self.steps.val();
            self.remainder.d.next = self.task.val().a;
            self.quotient.d.next = bit_cast::<30, 32>(self.task.val().b);
            // Zero fits every time, which gives the greatest limb.
            self.divisor.d.next = 0.into();
            if self.task.val().a < self.task.val().c {
                self.divisor.d.next = self.task.val().c;
            }
        } else if self.task.val().enable & self.is_active.q.val() {
            self.is_active.d.next = self.steps_left.q.val().any();
            self.steps_left.d.next = self.steps_left.q.val() - 1;
            self.quotient.d.next = (self.quotient.q.val() << 1) | bit_cast::<30, 1>(self.fits.val().into());
            self.remainder.d.next = self.shifted.val();
            if self.fits.val() {
                self.remainder.d.next = self.difference.val().get_bits::<32>(0);
            }
        }
    }
}
