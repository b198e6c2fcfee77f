//! Divides floats, and takes square roots.

use reduceron_formats::{Arithmetic, Floats, Unit, UnitOp};
use rust_hdl::prelude::*;

use super::reciprocal::ReciprocalDivider;
use super::recurrence::Recurrence;
use super::rounder::Rounder;
use super::unpack::Number;
use crate::primitives::setting::{OpSet, op_set, ops, optional};
use crate::primitives::timer::{Command, Timer};

/// Looks after signs, exponents and special values. The significands go to the
/// recurrence or, for division, to the reciprocal divider if there is one.
#[derive(Default, LogicBlock)]
pub struct FloatDivider {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// Normalised.
    pub a: Signal<In, Number>,
    pub b: Signal<In, Number>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    timer: Timer,
    divides: Signal<Local, Bit>,
    x_exponent: Signal<Local, Bits<10>>,
    /// Doubling makes the dividend at least the divisor, or the radicand's exponent even.
    doubles: Signal<Local, Bit>,
    scaled: Signal<Local, Bits<25>>,
    rebiased: Signal<Local, Bits<10>>,
    quotient: Signal<Local, Bits<25>>,
    x: DFF<Number>,
    y: DFF<Number>,
    loading: DFF<Bit>,
    exponent: DFF<Bits<10>>,
    recurrence: Recurrence,
    by_reciprocal: Vec<ReciprocalDivider>,
    rounder: Rounder,
    answer: DFF<Bits<32>>,
    divide_ops: OpSet,
    serial_divide_ops: OpSet,
}

impl FloatDivider {
    pub fn new(arithmetic: Arithmetic) -> Self {
        let quick = arithmetic.floats == Floats::ReciprocalDivider;
        Self {
            timer: Timer::new(arithmetic, Unit::FloatDivider),
            recurrence: Recurrence::new(quick),
            by_reciprocal: optional(quick, ReciprocalDivider::new),
            rounder: Rounder::new(),
            divide_ops: ops(&[UnitOp::FloatDivide]),
            serial_divide_ops: op_set(|op| op == UnitOp::FloatDivide && !quick),
            ..Default::default()
        }
    }
}

impl Logic for FloatDivider {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer, recurrence, rounder);
        dff_setup!(self, clock, x, y, loading, exponent, answer);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        if self.command.val().enable {
            self.loading.d.next = self.timer.first.val();
            if self.timer.first.val() {
                self.x.d.next = self.a.val();
                self.y.d.next = self.b.val();
            }
        }

        self.divides.next = self.divide_ops.val().get_bit(self.timer.op.val().index());
        self.x_exponent.next = self.x.q.val().exponent;
        self.doubles.next = !self.x_exponent.val().get_bit(0);
        if self.divides.val() {
            self.doubles.next = self.x.q.val().significand < self.y.q.val().significand;
        }
        self.scaled.next = bit_cast::<25, 24>(self.x.q.val().significand);
        if self.doubles.val() {
            self.scaled.next = bit_cast::<25, 24>(self.x.q.val().significand) << 1;
        }
        self.rebiased.next = self.x_exponent.val() + 127;
        if self.command.val().enable {
            self.exponent.d.next = self.rebiased.val() >> 1;
            if self.divides.val() {
                self.exponent.d.next = self.rebiased.val()
                    - self.y.q.val().exponent
                    - bit_cast::<10, 1>(self.doubles.val().into());
            }
        }

        self.recurrence.enable.next = self.command.val().enable;
        self.recurrence.load.next = self.loading.q.val();
        self.recurrence.divides.next = self
            .serial_divide_ops
            .val()
            .get_bit(self.timer.op.val().index());
        self.recurrence.dividend.next = self.scaled.val();
        self.recurrence.divisor.next = self.y.q.val().significand;
        self.quotient.next = self.recurrence.quotient.val();
        self.rounder.sticky.next = self.recurrence.inexact.val();
        for i in 0..self.by_reciprocal.len() {
            self.by_reciprocal[i].clock.next = self.clock.val();
            self.by_reciprocal[i].enable.next = self.command.val().enable;
            self.by_reciprocal[i].load.next = self.loading.q.val();
            self.by_reciprocal[i].dividend.next = self.scaled.val();
            self.by_reciprocal[i].divisor.next = self.y.q.val().significand;
            if self.divides.val() {
                self.quotient.next = self.by_reciprocal[i].quotient.val();
                self.rounder.sticky.next = self.by_reciprocal[i].inexact.val();
            }
        }

        self.rounder.enable.next = self.command.val().enable;
        self.rounder.extra.next = bit_cast::<2, 1>(self.quotient.val().get_bits::<1>(0)) << 1;
        self.rounder.number.next = self.x.q.val();
        self.rounder.number.next.significand = self.quotient.val().get_bits::<24>(1);
        self.rounder.number.next.exponent = self.exponent.q.val();
        self.rounder.number.next.nan =
            self.x.q.val().nan | (self.x.q.val().negative & !self.x.q.val().zero);
        if self.divides.val() {
            self.rounder.number.next.negative = self.x.q.val().negative ^ self.y.q.val().negative;
            self.rounder.number.next.zero = self.x.q.val().zero | self.y.q.val().infinite;
            self.rounder.number.next.infinite = self.x.q.val().infinite | self.y.q.val().zero;
            self.rounder.number.next.nan = self.x.q.val().nan
                | self.y.q.val().nan
                | (self.x.q.val().zero & self.y.q.val().zero)
                | (self.x.q.val().infinite & self.y.q.val().infinite);
        }
        if self.command.val().enable & self.timer.running.val() {
            self.answer.d.next = self.rounder.word.val();
        }
    }
}
