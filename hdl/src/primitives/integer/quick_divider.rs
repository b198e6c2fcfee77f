//! Non-restoring division, two iterations in each step. `correction` explains the method.

use reduceron_formats::{Arithmetic, Unit};
use rust_hdl::prelude::*;

use super::correction::Correction;
use super::head_start::HeadStart;
use crate::primitives::timer::{Command, Timer};

/// Up to sixteen steps divide, and one corrects.
#[derive(Default, LogicBlock)]
pub struct QuickDivider {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    /// In the step after `start` only.
    pub by_zero: Signal<Out, Bit>,
    timer: Timer,
    head_start: HeadStart,
    correction: Correction,
    /// Whether each of the two iterations subtracts, what it adds, and the remainder after it.
    first_subtracts: Signal<Local, Bit>,
    first_addend: Signal<Local, Bits<32>>,
    halfway: Signal<Local, Bits<32>>,
    second_subtracts: Signal<Local, Bit>,
    second_addend: Signal<Local, Bits<32>>,
    next_remainder: Signal<Local, Bits<32>>,
    digits: Signal<Local, Bits<32>>,
    /// The answer is `rough + fix + fix_carry`.
    rough: Signal<Local, Bits<32>>,
    fix: Signal<Local, Bits<32>>,
    fix_carry: Signal<Local, Bit>,
    /// The dividend leaves at the top as the quotient enters at the bottom.
    quotient: DFF<Bits<32>>,
    divisor: DFF<Bits<32>>,
    remainder: DFF<Bits<32>>,
    negative: DFF<Bit>,
    stayed_exact: DFF<Bit>,
    answer: DFF<Bits<32>>,
}

impl QuickDivider {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::Divider),
            correction: Correction::new(),
            head_start: HeadStart::new(),
            ..Default::default()
        }
    }
}

impl Logic for QuickDivider {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, quotient, divisor, remainder);
        dff_setup!(self, clock, negative, stayed_exact, answer);
        self.timer.command.next = self.command.val();
        self.head_start.dividend.next = self.a.val();
        self.head_start.divisor.next = self.b.val();
        self.timer.steps_saved.next = bit_cast::<6, 3>(self.head_start.skipped.val()) << 1;
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        self.by_zero.next = self.timer.first.val() & !self.b.val().any();

        self.first_subtracts.next =
            self.remainder.q.val().get_bit(31) == self.divisor.q.val().get_bit(31);
        self.first_addend.next = self.divisor.q.val();
        if self.first_subtracts.val() {
            self.first_addend.next = !self.divisor.q.val();
        }
        self.halfway.next = ((self.remainder.q.val() << 1) | (self.quotient.q.val() >> 31))
            + self.first_addend.val()
            + bit_cast::<32, 1>(self.first_subtracts.val().into());
        self.second_subtracts.next =
            self.halfway.val().get_bit(31) == self.divisor.q.val().get_bit(31);
        self.second_addend.next = self.divisor.q.val();
        if self.second_subtracts.val() {
            self.second_addend.next = !self.divisor.q.val();
        }
        self.next_remainder.next = ((self.halfway.val() << 1)
            | ((self.quotient.q.val() >> 30) & 1))
            + self.second_addend.val()
            + bit_cast::<32, 1>(self.second_subtracts.val().into());
        self.digits.next = ((self.halfway.val() >> 31) << 1) | (self.next_remainder.val() >> 31);

        self.correction.op.next = self.timer.op.val();
        self.correction.dividend_negative.next = self.negative.q.val();
        self.correction.divisor_negative.next = self.divisor.q.val().get_bit(31);
        self.correction.remainder.next = self.remainder.q.val();
        self.correction.stayed_exact.next = self.stayed_exact.q.val();
        self.rough.next = self.remainder.q.val();
        self.fix.next = 0.into();
        self.fix_carry.next = self.correction.corrects.val();
        if self.correction.wants_quotient.val() {
            // The register holds the remainder's sign after each iteration. That is m if the
            // dividend is negative, and its complement otherwise.
            self.rough.next = self.quotient.q.val();
            if self.negative.q.val() == self.correction.inverts.val() {
                self.rough.next = !self.quotient.q.val();
            }
        } else if self.correction.corrects.val() {
            self.fix.next = self.first_addend.val();
            self.fix_carry.next = self.first_subtracts.val();
        }

        if self.command.val().enable {
            if self.timer.first.val() {
                self.quotient.d.next = self.head_start.quotient.val();
                self.divisor.d.next = self.b.val();
                self.negative.d.next = self.a.val().get_bit(31);
                self.remainder.d.next = self.head_start.remainder.val();
                self.stayed_exact.d.next = false;
            } else if self.timer.running.val() {
                self.quotient.d.next = (self.quotient.q.val() << 2) | self.digits.val();
                self.remainder.d.next = self.next_remainder.val();
                self.stayed_exact.d.next = !self.quotient.q.val().get_bit(30)
                    & ((self.correction.exact.val() & !self.quotient.q.val().get_bit(31))
                        | !self.halfway.val().any());
                self.answer.d.next = self.rough.val()
                    + self.fix.val()
                    + bit_cast::<32, 1>(self.fix_carry.val().into());
            }
        }
    }
}
