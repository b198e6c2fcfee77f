//! Restoring division and square root of normalised significands, one bit in each step.
//!
//! The registers have 56 bits after the point. A root's next bit, of weight w, is 1 if the remainder
//! is at least the root so far plus w / 2. So a root is a division whose divisor grows.

use reduceron_formats::WideOp;
use rust_hdl::prelude::*;

use crate::primitives::setting::Setting;
use crate::wires::number;

#[derive(Default, LogicBlock)]
pub struct Recurrence {
    pub clock: Signal<In, Clock>,
    /// Takes the next four.
    pub takes: Signal<In, Bit>,
    pub is_root: Signal<In, Bit>,
    /// The unbiased exponent is odd, so the root is that of `2 * x`.
    pub doubles_radicand: Signal<In, Bit>,
    pub x: Signal<In, Bits<53>>,
    pub y: Signal<In, Bits<53>>,
    pub steps: Signal<In, Bit>,
    /// The result's next bit, starting with the units. The last says whether anything remains.
    pub digit: Signal<Out, Bit>,
    pub is_last: Signal<Out, Bit>,
    difference: Signal<Local, Bits<59>>,
    remainder: DFF<Bits<58>>,
    divisor: DFF<Bits<58>>,
    /// A root's w / 2. Zero for a quotient.
    half_weight: DFF<Bits<58>>,
    steps_left: DFF<Bits<6>>,
    first_count: Setting<Bits<6>>,
    one_half: Setting<Bits<58>>,
}

impl Recurrence {
    pub fn new() -> Self {
        Self {
            first_count: number(WideOp::RECURRENCE_STEPS as usize - 1),
            one_half: Setting::new(bits(1 << 55)),
            ..Default::default()
        }
    }
}

impl Logic for Recurrence {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, remainder, divisor, half_weight, steps_left);
        self.difference.next = bit_cast::<59, 58>(self.remainder.q.val()) - bit_cast::<59, 58>(self.divisor.q.val());
        self.is_last.next = !self.steps_left.q.val().any();
        self.digit.next = self.remainder.q.val().any();
        if self.steps_left.q.val().any() {
            self.digit.next = !self.difference.val().get_bit(58);
        }

        if self.takes.val() {
            self.steps_left.d.next = self.first_count.val();
            self.remainder.d.next = bit_cast::<58, 53>(self.x.val()) << 4;
            self.divisor.d.next = bit_cast::<58, 53>(self.y.val()) << 4;
            self.half_weight.d.next = 0.into();
            if self.is_root.val() {
                self.divisor.d.next = self.one_half.val();
                self.half_weight.d.next = self.one_half.val();
                if !self.doubles_radicand.val() {
                    self.remainder.d.next = bit_cast::<58, 53>(self.x.val()) << 3;
                }
            }
        } else if self.steps.val() {
            self.steps_left.d.next = self.steps_left.q.val() - 1;
            self.half_weight.d.next = self.half_weight.q.val() >> 1;
            self.remainder.d.next = self.remainder.q.val() << 1;
            self.divisor.d.next = (self.divisor.q.val() & !self.half_weight.q.val()) | (self.half_weight.q.val() >> 1);
            if !self.difference.val().get_bit(58) {
                self.remainder.d.next = self.difference.val().get_bits::<58>(0) << 1;
                self.divisor.d.next = (self.divisor.q.val() & !self.half_weight.q.val())
                    | (self.half_weight.q.val() >> 1)
                    | (self.half_weight.q.val() << 1);
            }
        }
    }
}
