//! Gives something to one core at a time, round and round.

use rust_hdl::prelude::*;

use crate::wires::several;

pub const NUMBER_BITS: usize = 5;
/// Which core.
pub type Number = Bits<NUMBER_BITS>;

#[derive(Default, LogicBlock)]
pub struct Turns {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub asking: Vec<Signal<In, Bit>>,
    /// The turn passes to the next core that asks, or stays if none does.
    pub passes: Signal<In, Bit>,
    pub turn: Signal<Out, Number>,
    pub is_asked_for: Signal<Out, Bit>,
    found_any: Signal<Local, Bit>,
    found_later: Signal<Local, Bit>,
    chosen: Signal<Local, Number>,
    current: DFF<Number>,
}

impl Turns {
    pub fn new(cores: usize) -> Self {
        Self {
            asking: several(cores),
            ..Default::default()
        }
    }
}

impl Logic for Turns {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, current);
        self.turn.next = self.current.q.val();
        self.chosen.next = self.current.q.val();
        self.found_any.next = false;
        self.found_later.next = false;
        for i in 0..self.asking.len() {
            if self.asking[i].val() && !self.found_any.val() {
                self.found_any.next = true;
                self.chosen.next = i.to_bits();
            }
        }
        for i in 1..self.asking.len() {
            if self.asking[i].val() && !self.found_later.val() && (self.current.q.val().index() < i)
            {
                self.found_later.next = true;
                self.chosen.next = i.to_bits();
            }
        }
        self.is_asked_for.next = self.found_any.val();
        if self.reset.val() {
            self.current.d.next = 0.into();
        } else if self.passes.val() {
            self.current.d.next = self.chosen.val();
        }
    }
}
