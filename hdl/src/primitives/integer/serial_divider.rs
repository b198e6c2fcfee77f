//! Non-restoring division with one adder, a bit in each step. `correction` explains the method.

use reduceron_formats::{Arithmetic, Unit};
use rust_hdl::prelude::*;

use super::correction::Correction;
use crate::primitives::timer::{Command, Timer};

/// The first 32 steps divide. The next 32 shift the answer, whether quotient or remainder, into the
/// remainder's register, and the last of them adds the correction. So the adder's first operand is
/// always that register shifted left, and needs no multiplexer.
#[derive(Default, LogicBlock)]
pub struct SerialDivider {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    /// In the step after `start` only.
    pub by_zero: Signal<Out, Bit>,
    timer: Timer,
    correction: Correction,
    dividing: Signal<Local, Bit>,
    same_signs: Signal<Local, Bit>,
    fits: Signal<Local, Bit>,
    incoming: Signal<Local, Bit>,
    uses_divisor: Signal<Local, Bit>,
    inverts: Signal<Local, Bit>,
    carry: Signal<Local, Bit>,
    masked: Signal<Local, Bits<32>>,
    addend: Signal<Local, Bits<32>>,
    shifted: Signal<Local, Bits<32>>,
    /// The dividend leaves at the top as the quotient enters at the bottom.
    quotient: DFF<Bits<32>>,
    divisor: DFF<Bits<32>>,
    remainder: DFF<Bits<32>>,
    negative: DFF<Bit>,
    stayed_exact: DFF<Bit>,
    was_dividing: DFF<Bit>,
    corrects: DFF<Bit>,
    subtracts: DFF<Bit>,
}

impl SerialDivider {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::Divider),
            correction: Correction::new(),
            ..Default::default()
        }
    }
}

impl Logic for SerialDivider {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, quotient, divisor, remainder, negative);
        dff_setup!(self, clock, stayed_exact, was_dividing, corrects, subtracts);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.remainder.q.val();
        self.by_zero.next = self.timer.first.val() & !self.divisor.q.val().any();

        self.dividing.next = self.timer.left.val().get_bit(5);
        self.same_signs.next =
            self.remainder.q.val().get_bit(31) == self.divisor.q.val().get_bit(31);
        self.fits.next = self.remainder.q.val().get_bit(31) == self.negative.q.val();
        self.correction.op.next = self.timer.op.val();
        self.correction.dividend_negative.next = self.negative.q.val();
        self.correction.divisor_negative.next = self.divisor.q.val().get_bit(31);
        self.correction.remainder.next = self.remainder.q.val();
        self.correction.stayed_exact.next = self.stayed_exact.q.val();

        self.incoming.next = false;
        self.uses_divisor.next = false;
        self.inverts.next = false;
        self.carry.next = false;
        if self.timer.first.val() {
            // Adding all ones extends a negative dividend's sign.
            self.inverts.next = self.quotient.q.val().get_bit(31);
        } else if self.dividing.val() {
            self.incoming.next = self.quotient.q.val().get_bit(31);
            self.uses_divisor.next = true;
            self.inverts.next = self.same_signs.val();
            self.carry.next = self.same_signs.val();
        } else if self.correction.wants_quotient.val() {
            // Each quotient bit is recorded a step late, so the highest is still one place down.
            self.incoming.next = self.quotient.q.val().get_bit(30) ^ self.correction.inverts.val();
            self.carry.next = self.corrects.q.val() & !self.timer.left.val().any();
        } else {
            self.incoming.next = self.remainder.q.val().get_bit(31);
            if self.corrects.q.val() & !self.timer.left.val().any() {
                self.uses_divisor.next = true;
                self.inverts.next = self.subtracts.q.val();
                self.carry.next = self.subtracts.q.val();
            }
        }
        self.masked.next = 0.into();
        if self.uses_divisor.val() {
            self.masked.next = self.divisor.q.val();
        }
        self.addend.next = self.masked.val();
        if self.inverts.val() {
            self.addend.next = !self.masked.val();
        }
        self.shifted.next =
            (self.remainder.q.val() << 1) | bit_cast::<32, 1>(self.incoming.val().into());

        if self.command.val().enable {
            if self.timer.first.val() {
                self.negative.d.next = self.quotient.q.val().get_bit(31);
            }
            self.stayed_exact.d.next = self.correction.exact.val() & !self.incoming.val();
            self.was_dividing.d.next = self.dividing.val();
            if self.was_dividing.q.val() {
                self.corrects.d.next = self.correction.corrects.val();
                self.subtracts.d.next = self.same_signs.val();
            }

            if self.timer.accepts.val() {
                self.quotient.d.next = self.a.val();
                self.divisor.d.next = self.b.val();
                self.remainder.d.next = 0.into();
            } else {
                if !self.timer.first.val() {
                    self.quotient.d.next =
                        (self.quotient.q.val() << 1) | bit_cast::<32, 1>(self.fits.val().into());
                }
                if !self.timer.done.val() {
                    self.remainder.d.next = self.shifted.val()
                        + self.addend.val()
                        + bit_cast::<32, 1>(self.carry.val().into());
                }
            }
        }
    }
}
