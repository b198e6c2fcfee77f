//! Shifts the lesser addend right. The lowest bit remembers whether any 1 was lost.

use rust_hdl::prelude::*;

#[derive(Default, LogicBlock)]
pub struct Align {
    pub significand: Signal<In, Bits<53>>,
    pub distance: Signal<In, Bits<6>>,
    /// At a distance of 0, the significand is at its top.
    pub aligned: Signal<Out, Bits<57>>,
    word: Signal<Local, Bits<57>>,
    lost: Signal<Local, Bit>,
}

impl Logic for Align {
    #[hdl_gen]
    fn update(&mut self) {
        self.word.next = bit_cast::<57, 53>(self.significand.val()) << 4;
        self.lost.next = false;
        if self.distance.val().get_bit(5) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<32>(0).any();
            self.word.next = self.word.val() >> 32;
        }
        if self.distance.val().get_bit(4) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<16>(0).any();
            self.word.next = self.word.val() >> 16;
        }
        if self.distance.val().get_bit(3) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<8>(0).any();
            self.word.next = self.word.val() >> 8;
        }
        if self.distance.val().get_bit(2) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<4>(0).any();
            self.word.next = self.word.val() >> 4;
        }
        if self.distance.val().get_bit(1) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<2>(0).any();
            self.word.next = self.word.val() >> 2;
        }
        if self.distance.val().get_bit(0) {
            self.lost.next = self.lost.val() | self.word.val().get_bits::<1>(0).any();
            self.word.next = self.word.val() >> 1;
        }
        self.aligned.next = self.word.val() | bit_cast::<57, 1>(self.lost.val().into());
    }
}
