//! Skips the iterations of a division that can only give leading zeros.

use rust_hdl::prelude::*;

use crate::primitives::leading_zeros::LeadingZeros;
use crate::primitives::setting::Setting;

/// Gives the divider's registers as they would be after `skipped` groups of four iterations.
/// `Arithmetic::latency_on` counts the groups in the same way.
#[derive(Default, LogicBlock)]
pub struct HeadStart {
    pub dividend: Signal<In, Bits<32>>,
    pub divisor: Signal<In, Bits<32>>,
    pub skipped: Signal<Out, Bits<3>>,
    pub remainder: Signal<Out, Bits<32>>,
    /// The rest of the dividend, and below it the digits of iterations that did not fit.
    pub quotient: Signal<Out, Bits<32>>,
    needless_bits: Signal<Local, Bits<6>>,
    groups: Signal<Local, Bits<3>>,
    /// The dividend, with the skipped bits moved from its top to its bottom, and ones in their place.
    rotated: Signal<Local, Bits<32>>,
    moved: Signal<Local, Bits<32>>,
    dividend_signs: LeadingZeros,
    divisor_signs: LeadingZeros,
    ones: Setting<Bits<32>>,
}

impl HeadStart {
    pub fn new() -> Self {
        Self {
            ones: Setting::new(Bits::mask()),
            ..Default::default()
        }
    }
}

impl Logic for HeadStart {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.dividend_signs.word.next = self.dividend.val();
        if self.dividend.val().get_bit(31) {
            self.dividend_signs.word.next = !self.dividend.val();
        }
        self.divisor_signs.word.next = self.divisor.val();
        if self.divisor.val().get_bit(31) {
            self.divisor_signs.word.next = !self.divisor.val();
        }
        self.needless_bits.next = bit_cast::<6, 5>(self.dividend_signs.count.val()) + 30
            - bit_cast::<6, 5>(self.divisor_signs.count.val());
        self.groups.next = self.needless_bits.val().get_bits::<3>(2);
        if self.needless_bits.val().get_bit(5) {
            self.groups.next = 7.into();
        }
        self.skipped.next = self.groups.val();

        self.rotated.next = self.dividend.val();
        if self.groups.val().get_bit(0) {
            self.rotated.next = (self.rotated.val() << 4) | (self.rotated.val() >> 28);
        }
        if self.groups.val().get_bit(1) {
            self.rotated.next = (self.rotated.val() << 8) | (self.rotated.val() >> 24);
        }
        if self.groups.val().get_bit(2) {
            self.rotated.next = (self.rotated.val() << 16) | (self.rotated.val() >> 16);
        }
        self.moved.next = !(self.ones.val() << (bit_cast::<5, 3>(self.groups.val()) << 2));
        self.remainder.next = self.rotated.val() & self.moved.val();
        self.quotient.next = self.rotated.val() | self.moved.val();
        if self.dividend.val().get_bit(31) {
            self.remainder.next = self.rotated.val() | !self.moved.val();
            self.quotient.next = self.rotated.val() & !self.moved.val();
        }
    }
}
