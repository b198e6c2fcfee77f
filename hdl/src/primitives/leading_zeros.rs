//! Counts leading zeros: whole bytes first, then the rest.

use rust_hdl::prelude::*;

#[derive(Default, LogicBlock)]
pub struct LeadingZeros {
    pub word: Signal<In, Bits<32>>,
    /// 31 for a word of zero.
    pub count: Signal<Out, Bits<5>>,
    bytes: Signal<Local, Bits<5>>,
    top_byte: Signal<Local, Bits<8>>,
    places: Signal<Local, Bits<5>>,
}

impl Logic for LeadingZeros {
    #[hdl_gen]
    fn update(&mut self) {
        self.bytes.next = 24.into();
        self.top_byte.next = self.word.val().get_bits::<8>(0);
        if self.word.val().get_bits::<8>(24).any() {
            self.bytes.next = 0.into();
            self.top_byte.next = self.word.val().get_bits::<8>(24);
        } else if self.word.val().get_bits::<8>(16).any() {
            self.bytes.next = 8.into();
            self.top_byte.next = self.word.val().get_bits::<8>(16);
        } else if self.word.val().get_bits::<8>(8).any() {
            self.bytes.next = 16.into();
            self.top_byte.next = self.word.val().get_bits::<8>(8);
        }
        self.places.next = 7.into();
        for place in 1..8 {
            if self.top_byte.val().get_bit(place) {
                self.places.next = (7 - place).to_bits();
            }
        }
        self.count.next = self.bytes.val() | self.places.val();
    }
}
