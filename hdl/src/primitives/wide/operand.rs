//! Takes a binary64 number apart.

use rust_hdl::prelude::*;

/// What a number is, apart from its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Class {
    pub negative: Bit,
    pub zero: Bit,
    pub infinite: Bit,
    pub nan: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Operand {
    pub high: Signal<In, Bits<32>>,
    pub low: Signal<In, Bits<32>>,
    pub kind: Signal<Out, Class>,
    /// All but the sign. Sizes compare as these do.
    pub magnitude: Signal<Out, Bits<63>>,
    /// A subnormal number's is 1.
    pub exponent: Signal<Out, Bits<13>>,
    pub significand: Signal<Out, Bits<53>>,
    field: Signal<Local, Bits<11>>,
    has_fraction: Signal<Local, Bit>,
    bits: Signal<Local, Bits<63>>,
}

impl Logic for Operand {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.field.next = self.high.val().get_bits::<11>(20);
        self.has_fraction.next = self.high.val().get_bits::<20>(0).any() | self.low.val().any();
        self.kind.next.negative = self.high.val().get_bit(31);
        self.kind.next.zero = !self.field.val().any() & !self.has_fraction.val();
        self.kind.next.infinite = self.field.val().all() & !self.has_fraction.val();
        self.kind.next.nan = self.field.val().all() & self.has_fraction.val();

        self.bits.next = (bit_cast::<63, 32>(self.high.val()) << 32) | bit_cast::<63, 32>(self.low.val());
        self.magnitude.next = self.bits.val();
        self.exponent.next = bit_cast::<13, 11>(self.field.val()) | bit_cast::<13, 1>((!self.field.val().any()).into());
        self.significand.next = bit_cast::<53, 63>(self.bits.val()).replace_bit(52, self.field.val().any());
    }
}
