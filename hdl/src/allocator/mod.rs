//! The allocator: a short queue of free cells, fed by a lazy sweep of the mark bitmap and by cells
//! that died when they were read. What joins the queue depends on nothing that happens in this cycle.

mod marks;
mod queue;
mod sweep;

use reduceron_formats::{Config, RECYCLE_LIMIT, SWEEP_LIMIT};
use rust_hdl::prelude::*;

use crate::control::Decision;
use crate::wires::{Address, Setting, mask, number};
use marks::Marks;
use queue::{FreeQueue, Length};
use sweep::Sweep;

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Supply {
    pub has_one: Bit,
    pub has_two: Bit,
    /// No more will join the queue before a collection.
    pub exhausted: Bit,
    /// None has been taken since the last collection.
    pub unused: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Allocator {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub reset: Signal<In, Bit>,
    pub static_nodes: Signal<In, Address>,
    pub supply: Signal<Out, Supply>,
    pub first_cell: Signal<Out, Address>,
    pub second_cell: Signal<Out, Address>,
    pub decision: Signal<In, Decision>,
    pub dead_cell: Signal<In, Address>,
    /// Asks for a collection, which comes when the cells already found have been taken.
    pub hurry: Signal<In, Bit>,

    /// The collector has the bitmap, and the rest waits.
    pub collecting: Signal<In, Bit>,
    pub visit_address: Signal<In, Address>,
    /// Of the last cycle's `visit_address`.
    pub marked: Signal<Out, Bit>,
    pub set_mark: Signal<In, Bit>,
    /// In the last cycle of a collection, which must visit address 0.
    pub restart: Signal<In, Bit>,

    adds_recycled: Signal<Local, Bit>,
    sweeps: Signal<Local, Bit>,
    sweeps_twice: Signal<Local, Bit>,
    marks: Marks,
    sweep: Sweep,
    free_queue: FreeQueue,
    has_recycled: DFF<Bit>,
    recycled: DFF<Address>,
    untouched: DFF<Bit>,
    sweep_limit: Setting<Length>,
    recycle_limit: Setting<Length>,
    address_mask: Setting<Address>,
}

impl Allocator {
    pub fn new(config: &Config) -> Self {
        Self {
            marks: Marks::new(config),
            sweep: Sweep::new(config),
            free_queue: FreeQueue::new(),
            sweep_limit: number(SWEEP_LIMIT),
            recycle_limit: number(RECYCLE_LIMIT),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Allocator {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, marks, sweep, free_queue);
        self.supply.next.has_one = self.free_queue.length.val().any();
        self.supply.next.has_two = (self.free_queue.length.val() >> 1).any();
        self.supply.next.exhausted = self.sweep.finished.val() && !self.has_recycled.q.val();
        self.supply.next.unused = self.untouched.q.val();
        self.first_cell.next = self.free_queue.first.val();
        self.second_cell.next = self.free_queue.second.val();

        self.adds_recycled.next = self.has_recycled.q.val() && !self.collecting.val()
            && (self.free_queue.length.val() <= self.recycle_limit.val());
        self.sweeps.next = self.sweep.has_first.val() && (self.free_queue.length.val() <= self.sweep_limit.val());
        self.sweeps_twice.next = self.sweeps.val() && self.sweep.has_second.val() && !self.adds_recycled.val();
        self.free_queue.enable.next = self.enable.val();
        self.free_queue.clear.next = self.reset.val() || self.restart.val();
        self.free_queue.take_one.next = self.decision.val().takes_first;
        self.free_queue.take_another.next = self.decision.val().takes_second;
        if self.adds_recycled.val() {
            self.free_queue.add_first.next = true;
            self.free_queue.first_added.next = self.recycled.q.val();
            self.free_queue.add_second.next = self.sweeps.val();
            self.free_queue.second_added.next = self.sweep.first.val();
        } else {
            self.free_queue.add_first.next = self.sweeps.val();
            self.free_queue.first_added.next = self.sweep.first.val();
            self.free_queue.add_second.next = self.sweeps_twice.val();
            self.free_queue.second_added.next = self.sweep.second.val();
        }

        self.sweep.enable.next = self.enable.val();
        self.sweep.reset.next = self.reset.val();
        self.sweep.restart.next = self.restart.val();
        self.sweep.hurry.next = self.hurry.val();
        self.sweep.static_nodes.next = self.static_nodes.val();
        self.sweep.take_first.next = self.sweeps.val();
        self.sweep.take_second.next = self.sweeps_twice.val();
        self.sweep.marks.next = self.marks.word.val();

        self.marked.next = self.marks.marked.val();
        self.marks.enable.next = self.enable.val();
        self.marks.collecting.next = self.collecting.val();
        self.marks.write.next = self.set_mark.val() || self.sweep.clears_marks.val();
        if self.reset.val() {
            self.marks.address.next = 0.into();
        } else if self.collecting.val() {
            self.marks.address.next = self.visit_address.val();
        } else {
            self.marks.address.next = self.sweep.marks_address.val();
        }

        dff_setup!(self, clock, has_recycled, recycled, untouched);
        if self.reset.val() {
            self.has_recycled.d.next = false;
            self.untouched.d.next = false;
        } else if self.enable.val() {
            self.has_recycled.d.next = self.decision.val().recycles;
            self.recycled.d.next = self.dead_cell.val() & self.address_mask.val();
            self.untouched.d.next = self.restart.val()
                || (self.untouched.q.val() && !self.decision.val().takes_first && !self.decision.val().takes_second);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testbench::tick;

    fn allocator(static_nodes: u64) -> Allocator {
        let config = Config::from_toml("memories.heap-nodes = 64", "ulx3s-85f").unwrap();
        let mut allocator = Allocator::new(&config);
        allocator.static_nodes.next = static_nodes.into();
        (allocator.enable.next, allocator.reset.next) = (true, true);
        tick!(allocator);
        allocator.reset.next = false;
        allocator
    }

    /// Takes cells as fast as they come, until there are no more.
    fn drain(allocator: &mut Allocator) -> Vec<usize> {
        let mut cells = Vec::new();
        for _ in 0..100 {
            let Supply {
                has_one, has_two, ..
            } = allocator.supply.val();
            cells.extend(has_one.then(|| allocator.first_cell.val().index()));
            cells.extend(has_two.then(|| allocator.second_cell.val().index()));
            allocator.decision.next.takes_first = has_one;
            allocator.decision.next.takes_second = has_two;
            tick!(*allocator);
        }
        assert!(allocator.supply.val().exhausted);
        cells
    }

    #[test]
    fn it_hands_out_each_cell_above_the_static_words_once() {
        assert_eq!(drain(&mut allocator(17)), Vec::from_iter(32..64));
    }

    #[test]
    fn a_recycled_cell_comes_back() {
        let mut allocator = allocator(0);
        drain(&mut allocator);
        (allocator.decision.next.recycles, allocator.dead_cell.next) = (true, 40.into());
        tick!(allocator);
        allocator.decision.next.recycles = false;
        assert_eq!(drain(&mut allocator), [40]);
    }

    #[test]
    fn marked_cells_are_skipped_even_when_their_marks_were_set_back_to_back() {
        let (mut allocator, live) = (allocator(0), [20, 21, 63, 2, 1]);
        drain(&mut allocator);
        allocator.collecting.next = true;
        for address in live {
            allocator.visit_address.next = address.to_bits();
            tick!(allocator);
            assert!(!allocator.marked.val());
            allocator.set_mark.next = true;
        }
        (allocator.visit_address.next, allocator.restart.next) = (0.into(), true);
        tick!(allocator);
        (allocator.collecting.next, allocator.restart.next) = (false, false);
        allocator.set_mark.next = false;
        let dead = (0..64_usize).filter(|cell| !live.contains(cell));
        assert_eq!(drain(&mut allocator), Vec::from_iter(dead));
    }
}
