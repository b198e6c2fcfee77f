//! The results that follow from the operands' classes and order: comparisons, NaNs, infinities and
//! zeros. Also every result's sign.

use rust_hdl::prelude::*;

use super::operand::Class;
use crate::primitives::setting::Setting;

/// Which operation it is. A subtraction is a sum, with the sign of its second operand changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Job {
    pub is_sum: Bit,
    pub is_product: Bit,
    pub is_quotient: Bit,
    pub is_root: Bit,
    pub is_comparison: Bit,
    /// How the first operand's size compares with the second's.
    pub is_less: Bit,
    pub is_equal: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Special {
    pub job: Signal<In, Job>,
    pub x: Signal<In, Class>,
    pub y: Signal<In, Class>,
    pub result: Signal<Out, Class>,
    /// -1, 0, 1 or 2.
    pub order: Signal<Out, Bits<32>>,
    signs_differ: Signal<Local, Bit>,
    either_is_nan: Signal<Local, Bit>,
    either_is_infinite: Signal<Local, Bit>,
    either_is_zero: Signal<Local, Bit>,
    both_are_infinite: Signal<Local, Bit>,
    both_are_zero: Signal<Local, Bit>,
    cancels: Signal<Local, Bit>,
    minus_one: Setting<Bits<32>>,
}

impl Special {
    pub fn new() -> Self {
        Self {
            minus_one: Setting::new(Bits::mask()),
            ..Default::default()
        }
    }
}

impl Logic for Special {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.signs_differ.next = self.x.val().negative ^ self.y.val().negative;
        self.either_is_nan.next = self.x.val().nan | self.y.val().nan;
        self.either_is_infinite.next = self.x.val().infinite | self.y.val().infinite;
        self.either_is_zero.next = self.x.val().zero | self.y.val().zero;
        self.both_are_infinite.next = self.x.val().infinite & self.y.val().infinite;
        self.both_are_zero.next = self.x.val().zero & self.y.val().zero;
        self.cancels.next = self.job.val().is_equal & self.signs_differ.val();

        self.result.next = self.x.val();
        if self.job.val().is_sum {
            self.result.next.negative = !self.cancels.val()
                & (self.x.val().negative ^ (self.job.val().is_less & self.signs_differ.val()));
            self.result.next.nan = self.either_is_nan.val() | (self.both_are_infinite.val() & self.signs_differ.val());
            self.result.next.infinite = self.either_is_infinite.val();
            self.result.next.zero = self.cancels.val();
        } else if self.job.val().is_product {
            self.result.next.negative = self.signs_differ.val();
            self.result.next.nan = self.either_is_nan.val() | (self.either_is_infinite.val() & self.either_is_zero.val());
            self.result.next.infinite = self.either_is_infinite.val();
            self.result.next.zero = self.either_is_zero.val();
        } else if self.job.val().is_quotient {
            self.result.next.negative = self.signs_differ.val();
            self.result.next.nan = self.either_is_nan.val() | self.both_are_infinite.val() | self.both_are_zero.val();
            self.result.next.infinite = self.x.val().infinite | self.y.val().zero;
            self.result.next.zero = self.x.val().zero | self.y.val().infinite;
        } else {
            self.result.next.nan = self.x.val().nan | (self.x.val().negative & !self.x.val().zero);
        }

        self.order.next = 1.into();
        if self.either_is_nan.val() {
            self.order.next = 2.into();
        } else if self.both_are_zero.val() | (self.job.val().is_equal & !self.signs_differ.val()) {
            self.order.next = 0.into();
        } else if self.x.val().negative ^ (self.job.val().is_less & !self.signs_differ.val()) {
            self.order.next = self.minus_one.val();
        }
    }
}
