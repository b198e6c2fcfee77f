//! Holds a result while it is shifted into range, and rounds it to the nearest, ties to even.

use rust_hdl::prelude::*;

#[derive(Default, LogicBlock)]
pub struct Rounder {
    pub clock: Signal<In, Clock>,
    /// Takes `new_exponent`: that of the word's top bit, biased, in two's complement.
    pub takes_exponent: Signal<In, Bit>,
    pub new_exponent: Signal<In, Bits<13>>,
    /// Takes `new_word`, whose lowest bit is sticky.
    pub takes_word: Signal<In, Bit>,
    pub new_word: Signal<In, Bits<57>>,
    /// Shifts `digit` in at the bottom.
    pub takes_digit: Signal<In, Bit>,
    pub digit: Signal<In, Bit>,
    /// Moves the word one step toward its place.
    pub shifts: Signal<In, Bit>,
    /// One of the word's top two bits is set, or the result is subnormal. The next three are valid.
    pub is_in_place: Signal<Out, Bit>,
    pub overflows: Signal<Out, Bit>,
    pub vanishes: Signal<Out, Bit>,
    pub magnitude: Signal<Out, Bits<63>>,
    is_negative: Signal<Local, Bit>,
    is_far_too_small: Signal<Local, Bit>,
    must_go_right: Signal<Local, Bit>,
    must_go_left: Signal<Local, Bit>,
    /// The word with its leading bit at the top, and its exponent then.
    leading: Signal<Local, Bits<57>>,
    field: Signal<Local, Bits<13>>,
    rounds_up: Signal<Local, Bit>,
    word: DFF<Bits<57>>,
    exponent: DFF<Bits<13>>,
}

impl Logic for Rounder {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, word, exponent);
        self.is_negative.next = self.exponent.q.val().get_bit(12);
        self.is_far_too_small.next = self.is_negative.val() & !self.exponent.q.val().get_bits::<6>(6).all();
        self.must_go_right.next = (self.is_negative.val() & !self.is_far_too_small.val()) | !self.exponent.q.val().any();
        self.must_go_left.next = !self.word.q.val().get_bits::<2>(55).any() & !self.is_negative.val() & (self.exponent.q.val() > 2);
        self.is_in_place.next = !self.must_go_right.val() & !self.must_go_left.val();

        if self.takes_exponent.val() {
            self.exponent.d.next = self.new_exponent.val();
        }
        if self.takes_word.val() {
            self.word.d.next = self.new_word.val();
        } else if self.takes_digit.val() {
            self.word.d.next = (self.word.q.val() << 1) | bit_cast::<57, 1>(self.digit.val().into());
        } else if self.shifts.val() {
            if self.must_go_right.val() {
                self.word.d.next = (self.word.q.val() >> 1) | (self.word.q.val() & 1);
                self.exponent.d.next = self.exponent.q.val() + 1;
            } else if !self.word.q.val().get_bits::<5>(52).any() & (self.exponent.q.val() > 5) {
                self.word.d.next = self.word.q.val() << 4;
                self.exponent.d.next = self.exponent.q.val() - 4;
            } else {
                self.word.d.next = self.word.q.val() << 1;
                self.exponent.d.next = self.exponent.q.val() - 1;
            }
        }

        self.leading.next = self.word.q.val();
        self.field.next = self.exponent.q.val();
        self.overflows.next = self.exponent.q.val().get_bit(11) | self.exponent.q.val().get_bits::<11>(0).all();
        if !self.word.q.val().get_bit(56) & (self.exponent.q.val() != 1) {
            self.leading.next = self.word.q.val() << 1;
            self.field.next = self.exponent.q.val() - 1;
            self.overflows.next = self.exponent.q.val().get_bit(11);
        }
        if !self.leading.val().get_bit(56) {
            self.field.next = 0.into();
        }
        self.vanishes.next = self.is_far_too_small.val();
        self.rounds_up.next = self.leading.val().get_bit(3)
            & (self.leading.val().get_bit(4) | self.leading.val().get_bits::<3>(0).any());
        // A carry out of the fraction raises the exponent, as it should.
        self.magnitude.next = ((bit_cast::<63, 13>(self.field.val()) << 52) | bit_cast::<63, 52>(self.leading.val().get_bits::<52>(4)))
            + bit_cast::<63, 1>(self.rounds_up.val().into());
    }
}
