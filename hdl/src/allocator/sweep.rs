//! The lazy sweep: finds up to two unmarked cells in each step, as the allocator needs them.
//!
//! The idea is from Hughes, "A semi-incremental garbage collection algorithm" (1982).

use reduceron_formats::{Config, MARK_WORD};
use rust_hdl::prelude::*;

use super::marks::{MarkWord, PLACE_BITS};
use crate::optional::Optional;
use crate::wires::{
    ADDRESS_BITS, AddressMask, Count, HeapAddress, Index, Setting, StepControl, mask, number,
};

/// Takes the lowest set bit out of a word.
#[derive(Default, LogicBlock)]
struct Lowest {
    pub word: Signal<In, MarkWord>,
    pub found: Signal<Out, Bit>,
    pub place: Signal<Out, Bits<PLACE_BITS>>,
    pub rest: Signal<Out, MarkWord>,
}

impl Logic for Lowest {
    #[hdl_gen]
    fn update(&mut self) {
        self.found.next = false;
        self.place.next = 0.into();
        for i in 0..MARK_WORD {
            if self.word.val().get_bit(i) && !self.found.val() {
                self.found.next = true;
                self.place.next = i.to_bits();
            }
        }
        self.rest.next = self.word.val() & (self.word.val() - 1);
    }
}

#[derive(Default, LogicBlock)]
pub struct Sweep {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub restart: Signal<In, Bit>,
    /// From now until `restart`, each further word counts as having no free cell.
    pub collect_early: Signal<In, Bit>,
    pub is_hurried: Signal<Out, Bit>,
    /// Drops the free cells that are left in the current word.
    pub drain: Signal<In, Bit>,
    /// With `drain`, drops all the later words too. No cell may be marked.
    pub skip: Optional<Signal<In, Bit>>,
    pub static_nodes: Signal<In, Index>,
    /// The remembered cells are never free.
    pub sets_aside: Signal<In, Bit>,
    pub has_first: Signal<Out, Bit>,
    pub first: Signal<Out, HeapAddress>,
    pub has_second: Signal<Out, Bit>,
    pub second: Signal<Out, HeapAddress>,
    pub finished: Signal<Out, Bit>,
    /// The second is taken only with the first.
    pub take_first: Signal<In, Bit>,
    pub take_second: Signal<In, Bit>,
    /// The bitmap's word for the last step's `marks_address`, which is cleared as it is taken.
    pub marks: Signal<In, MarkWord>,
    pub clears_marks: Signal<Out, Bit>,
    pub marks_address: Signal<Out, HeapAddress>,
    left: Signal<Local, MarkWord>,
    upcoming: Signal<Local, Count>,
    lowest: Lowest,
    next_lowest: Lowest,
    /// The free cells that are left in the word that starts at `base`.
    unmarked: DFF<MarkWord>,
    base: DFF<Index>,
    next_base: DFF<Count>,
    /// Until the first collection, the bitmap holds whatever the last program left.
    marks_are_valid: DFF<Bit>,
    ending_early: DFF<Bit>,
    all_free: Setting<MarkWord>,
    word_cells: Setting<Count>,
    heap_nodes: Setting<Count>,
    first_remembered: Setting<Count>,
    base_mask: Setting<Count>,
    address_mask: AddressMask,
}

impl Sweep {
    pub fn new(config: &Config) -> Self {
        let nodes = config.memories.heap_nodes;
        Self {
            skip: Optional::new(config.has_several_cores(), Signal::default),
            all_free: mask(MARK_WORD),
            word_cells: number(MARK_WORD),
            heap_nodes: number(nodes),
            first_remembered: number(nodes - config.remembered_cells()),
            base_mask: number(2 * nodes - MARK_WORD),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Sweep {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.lowest.word.next = self.unmarked.q.val();
        self.next_lowest.word.next = self.lowest.rest.val();
        self.has_first.next = self.lowest.found.val();
        self.has_second.next = self.next_lowest.found.val();
        self.first.next =
            (self.base.q.val() | bit_cast::<ADDRESS_BITS, PLACE_BITS>(self.lowest.place.val())).into();
        self.second.next =
            (self.base.q.val() | bit_cast::<ADDRESS_BITS, PLACE_BITS>(self.next_lowest.place.val())).into();
        self.finished.next = !self.lowest.found.val() && (self.next_base.q.val() & self.heap_nodes.val()).any();

        self.left.next = self.unmarked.q.val();
        if self.drain.val() {
            self.left.next = 0.into();
        } else if self.take_second.val() {
            self.left.next = self.next_lowest.rest.val();
        } else if self.take_first.val() {
            self.left.next = self.lowest.rest.val();
        }
        self.clears_marks.next = !self.left.val().any() && !(self.next_base.q.val() & self.heap_nodes.val()).any();
        self.upcoming.next = self.next_base.q.val();
        if self.clears_marks.val() {
            self.upcoming.next = (self.next_base.q.val() + self.word_cells.val()) & self.base_mask.val();
        }
        for _present in 0..self.skip.count() {
            if self.skip.val() {
                self.clears_marks.next = false;
                self.upcoming.next = self.heap_nodes.val();
            }
        }
        self.marks_address.next = self.upcoming.val().get_bits::<ADDRESS_BITS>(0).into();

        dff_setup!(self, clock, unmarked, base, next_base, marks_are_valid, ending_early);
        self.is_hurried.next = self.ending_early.q.val();
        if self.step.val().reset {
            self.unmarked.d.next = 0.into();
            self.next_base.d.next = 0.into();
            self.marks_are_valid.d.next = false;
            self.ending_early.d.next = false;
        } else if self.step.val().enable && self.restart.val() {
            self.next_base.d.next = 0.into();
            self.marks_are_valid.d.next = true;
            self.ending_early.d.next = false;
        } else if self.step.val().enable {
            self.unmarked.d.next = self.left.val();
            self.next_base.d.next = self.upcoming.val();
            self.ending_early.d.next = self.ending_early.q.val() || self.collect_early.val();
            if self.clears_marks.val() {
                self.base.d.next = self.next_base.q.val().get_bits::<ADDRESS_BITS>(0) & self.address_mask.val();
                if self.ending_early.q.val() || self.collect_early.val()
                    || (self.sets_aside.val() && (self.next_base.q.val() >= self.first_remembered.val()))
                    || (self.next_base.q.val().get_bits::<ADDRESS_BITS>(0) < self.static_nodes.val()) {
                    self.unmarked.d.next = 0.into();
                } else if self.marks_are_valid.q.val() {
                    self.unmarked.d.next = !self.marks.val();
                } else {
                    self.unmarked.d.next = self.all_free.val();
                }
            }
        }
    }
}
