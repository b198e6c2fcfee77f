//! Takes a float apart.

use rust_hdl::prelude::*;

use crate::primitives::leading_zeros::LeadingZeros;

/// If finite, its magnitude is `significand` × 2^(`exponent` - 150).
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Number {
    pub significand: Bits<24>,
    /// Biased, in two's complement.
    pub exponent: Bits<10>,
    pub negative: Bit,
    pub zero: Bit,
    pub infinite: Bit,
    pub nan: Bit,
}

/// A subnormal gets the exponent 1, and no leading one.
#[derive(Default, LogicBlock)]
pub struct Unpack {
    pub word: Signal<In, Bits<32>>,
    pub number: Signal<Out, Number>,
    field: Signal<Local, Bits<8>>,
    fraction: Signal<Local, Bits<24>>,
}

impl Logic for Unpack {
    #[hdl_gen]
    fn update(&mut self) {
        self.field.next = self.word.val().get_bits::<8>(23);
        self.fraction.next = bit_cast::<24, 23>(self.word.val().get_bits::<23>(0));
        self.number.next.significand = self.fraction.val() | 0x80_0000;
        self.number.next.exponent = bit_cast::<10, 8>(self.field.val());
        if !self.field.val().any() {
            self.number.next.significand = self.fraction.val();
            self.number.next.exponent = bit_cast::<10, 8>(self.field.val()) | 1;
        }
        self.number.next.negative = self.word.val().get_bit(31);
        self.number.next.zero = !self.field.val().any() & !self.fraction.val().any();
        self.number.next.infinite = self.field.val().all() & !self.fraction.val().any();
        self.number.next.nan = self.field.val().all() & self.fraction.val().any();
    }
}

/// Gives a subnormal a leading one, and an exponent of 0 or less.
#[derive(Default, LogicBlock)]
pub struct Normalise {
    pub raw: Signal<In, Number>,
    pub normal: Signal<Out, Number>,
    zeros: LeadingZeros,
}

impl Logic for Normalise {
    #[hdl_gen]
    fn update(&mut self) {
        self.zeros.word.next = bit_cast::<32, 24>(self.raw.val().significand) << 8;
        self.normal.next = self.raw.val();
        self.normal.next.significand = self.raw.val().significand << self.zeros.count.val();
        self.normal.next.exponent =
            self.raw.val().exponent - bit_cast::<10, 5>(self.zeros.count.val());
    }
}
