//! IEEE binary32 arithmetic, rounded to nearest even, with subnormals.
//!
//! Rounding uses a guard bit and a sticky bit, as in Goldberg, "What every computer scientist should
//! know about floating-point arithmetic" (1991).

mod adder;
mod align;
mod divider;
mod multiplier;
mod pack;
mod reciprocal;
mod recurrence;
mod rounder;
mod signs;
mod spare;
mod sticky_shift;
mod unpack;

use reduceron_formats::{Arithmetic, Unit};
use rust_hdl::prelude::*;

use self::adder::FloatAdder;
use self::divider::FloatDivider;
use self::multiplier::FloatMultiplier;
use self::spare::FloatSpare;
use self::unpack::{Normalise, Unpack};
use super::setting::{OpCode, Setting, unit_code};
use super::timer::Command;

/// The float units. Only one starts in a step, so they share the unpacking of operands.
#[derive(Default, LogicBlock)]
pub struct FloatUnits {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// In the step after `start`.
    pub op: Signal<In, OpCode>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    pub select: Signal<In, Bits<4>>,
    /// `select` names one of these units.
    pub selected: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    pub is_float: Signal<Out, Bit>,
    unpack_a: Unpack,
    unpack_b: Unpack,
    normalise_a: Normalise,
    normalise_b: Normalise,
    adder: FloatAdder,
    multiplier: FloatMultiplier,
    divider: FloatDivider,
    spare: FloatSpare,
    spare_code: Setting<Bits<4>>,
    adder_code: Setting<Bits<4>>,
    multiplier_code: Setting<Bits<4>>,
    divider_code: Setting<Bits<4>>,
}

impl FloatUnits {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            adder: FloatAdder::new(arithmetic),
            multiplier: FloatMultiplier::new(arithmetic),
            divider: FloatDivider::new(arithmetic),
            spare: FloatSpare::new(arithmetic),
            spare_code: unit_code(Unit::FloatSpare),
            adder_code: unit_code(Unit::FloatAdder),
            multiplier_code: unit_code(Unit::FloatMultiplier),
            divider_code: unit_code(Unit::FloatDivider),
            ..Default::default()
        }
    }
}

impl Logic for FloatUnits {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, adder, multiplier, divider, spare);
        self.unpack_a.word.next = self.a.val();
        self.unpack_b.word.next = self.b.val();
        self.normalise_a.raw.next = self.unpack_a.number.val();
        self.normalise_b.raw.next = self.unpack_b.number.val();

        self.adder.command.next = self.command.val();
        self.adder.op.next = self.op.val();
        self.adder.a_word.next = self.a.val();
        self.adder.b_word.next = self.b.val();
        self.adder.a.next = self.unpack_a.number.val();
        self.adder.b.next = self.unpack_b.number.val();
        self.multiplier.command.next = self.command.val();
        self.multiplier.a.next = self.normalise_a.normal.val();
        self.multiplier.b.next = self.normalise_b.normal.val();
        self.divider.command.next = self.command.val();
        self.divider.a.next = self.normalise_a.normal.val();
        self.divider.b.next = self.normalise_b.normal.val();
        self.spare.command.next = self.command.val();
        self.spare.sum.next = self.adder.word.val();
        self.spare.product.next = self.multiplier.word.val();

        self.selected.next = true;
        self.done.next = self.adder.done.val();
        self.result.next = self.adder.result.val();
        self.is_float.next = true;
        if self.select.val() == self.multiplier_code.val() {
            self.done.next = self.multiplier.done.val();
            self.result.next = self.multiplier.result.val();
        } else if self.select.val() == self.divider_code.val() {
            self.done.next = self.divider.done.val();
            self.result.next = self.divider.result.val();
        } else if self.select.val() == self.spare_code.val() {
            self.done.next = self.spare.done.val();
            self.result.next = self.spare.result.val();
        } else {
            self.selected.next = self.select.val() == self.adder_code.val();
            self.is_float.next = self.adder.is_float.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Arithmetic, Floats, Multiplier, Unit, UnitOp};

    use crate::primitives::testbench::check_unit;

    fn with(floats: Floats) -> Arithmetic {
        let multiplier = Multiplier::Dsp;
        Arithmetic {
            multiplier,
            floats,
            wide: false,
        }
    }

    #[test]
    fn adder() {
        check_unit(with(Floats::SerialDivider), Unit::FloatAdder, 400);
    }

    #[test]
    fn multiplier() {
        check_unit(with(Floats::SerialDivider), Unit::FloatMultiplier, 1000);
    }

    #[test]
    fn spare() {
        check_unit(with(Floats::SerialDivider), Unit::FloatSpare, 200);
    }

    #[test]
    fn serial_divider() {
        check_unit(with(Floats::SerialDivider), Unit::FloatDivider, 200);
    }

    #[test]
    fn reciprocal_divider() {
        check_unit(with(Floats::ReciprocalDivider), Unit::FloatDivider, 200);
    }

    #[test]
    fn the_reciprocal_divider_takes_at_most_half_the_steps() {
        let steps = |floats| with(floats).latency(UnitOp::FloatDivide);
        assert!(2 * steps(Floats::ReciprocalDivider) <= steps(Floats::SerialDivider));
    }
}
