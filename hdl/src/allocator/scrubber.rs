//! Clears the mark bitmap of an emptied chip, a word in each step, for one of several cores.
//!
//! Such a core often evicts again soon, and need not then wait for the sweep to clear it.

use reduceron_formats::{Config, MARK_WORD};
use rust_hdl::prelude::*;

use crate::wires::{ADDRESS_BITS, Count, HeapAddress, Setting, StepControl, number};

#[derive(Default, LogicBlock)]
pub struct Scrubber {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub collecting: Signal<In, Bit>,
    /// It has the bitmap, since the sweep ignores that until the first collection.
    pub is_active: Signal<Out, Bit>,
    /// The word that the next step clears.
    pub address: Signal<Out, HeapAddress>,
    pub is_done: Signal<Out, Bit>,
    upcoming: Signal<Local, Count>,
    is_fresh: DFF<Bit>,
    cleared: DFF<Count>,
    word_cells: Setting<Count>,
    heap_nodes: Setting<Count>,
}

impl Scrubber {
    pub fn new(config: &Config) -> Self {
        Self {
            word_cells: number(MARK_WORD),
            heap_nodes: number(config.memories.heap_nodes),
            ..Default::default()
        }
    }
}

impl Logic for Scrubber {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, is_fresh, cleared);
        self.upcoming.next = self.cleared.q.val() + self.word_cells.val();
        self.address.next = self.upcoming.val().get_bits::<ADDRESS_BITS>(0).into();
        self.is_active.next = self.is_fresh.q.val() && !self.collecting.val() && !self.step.val().reset;
        self.is_done.next = self.is_fresh.q.val() && (self.cleared.q.val() & self.heap_nodes.val()).any();
        if self.step.val().reset {
            self.is_fresh.d.next = true;
            self.cleared.d.next = 0.into();
        } else if self.step.val().enable {
            self.is_fresh.d.next = self.is_fresh.q.val() && !self.collecting.val();
            if !(self.cleared.q.val() & self.heap_nodes.val()).any() {
                self.cleared.d.next = self.upcoming.val();
            }
        }
    }
}
