//! Multiplies two significands on sixteen of the FPGA's multipliers.

use rust_hdl::prelude::*;

/// A significand times 16 bits of the other. `product` follows a step with `takes`.
#[derive(Default, LogicBlock)]
struct Row {
    pub clock: Signal<In, Clock>,
    pub takes: Signal<In, Bit>,
    pub x: Signal<In, Bits<53>>,
    pub digit: Signal<In, Bits<16>>,
    pub product: Signal<Out, Bits<69>>,
    /// The products of the even and of the odd pieces of `x`. Those of each kind do not overlap.
    even: DFF<Bits<64>>,
    odd: DFF<Bits<53>>,
}

impl Logic for Row {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, even, odd);
        if self.takes.val() {
            self.even.d.next = bit_cast::<64, 32>(self.x.val().get_bits::<16>(0) * self.digit.val())
                | (bit_cast::<64, 32>(self.x.val().get_bits::<16>(32) * self.digit.val()) << 32);
            self.odd.d.next = bit_cast::<53, 32>(self.x.val().get_bits::<16>(16) * self.digit.val())
                | (bit_cast::<53, 32>(bit_cast::<16, 5>(self.x.val().get_bits::<5>(48)) * self.digit.val()) << 32);
        }
        self.product.next = bit_cast::<69, 64>(self.even.q.val()) + (bit_cast::<69, 53>(self.odd.q.val()) << 16);
    }
}

/// `word` follows a step with `takes`, and then one with `adds`.
#[derive(Default, LogicBlock)]
pub struct Product {
    pub clock: Signal<In, Clock>,
    pub takes: Signal<In, Bit>,
    pub adds: Signal<In, Bit>,
    pub x: Signal<In, Bits<53>>,
    pub y: Signal<In, Bits<53>>,
    /// The product's top 56 bits, and whether any other is set.
    pub word: Signal<Out, Bits<57>>,
    /// The product from bit 32 up.
    upper: Signal<Local, Bits<74>>,
    rows: [Row; 4],
    /// `x` times the low 32 bits of `y`, and times the rest.
    by_low: DFF<Bits<85>>,
    by_high: DFF<Bits<74>>,
}

impl Logic for Product {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, by_low, by_high);
        for i in 0..4 {
            self.rows[i].clock.next = self.clock.val();
            self.rows[i].takes.next = self.takes.val();
            self.rows[i].x.next = self.x.val();
        }
        self.rows[0].digit.next = self.y.val().get_bits::<16>(0);
        self.rows[1].digit.next = self.y.val().get_bits::<16>(16);
        self.rows[2].digit.next = self.y.val().get_bits::<16>(32);
        self.rows[3].digit.next = bit_cast::<16, 5>(self.y.val().get_bits::<5>(48));
        if self.adds.val() {
            self.by_low.d.next = bit_cast::<85, 69>(self.rows[0].product.val())
                + (bit_cast::<85, 69>(self.rows[1].product.val()) << 16);
            self.by_high.d.next = bit_cast::<74, 69>(self.rows[2].product.val())
                + (bit_cast::<74, 69>(self.rows[3].product.val()) << 16);
        }
        self.upper.next = self.by_high.q.val() + bit_cast::<74, 53>(self.by_low.q.val().get_bits::<53>(32));
        self.word.next = self.upper.val().get_bits::<57>(17).replace_bit(
            0,
            self.upper.val().get_bits::<18>(0).any() | self.by_low.q.val().get_bits::<32>(0).any(),
        );
    }
}
