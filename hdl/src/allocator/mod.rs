//! The allocator: a short queue of free cells.
//!
//! It is fed by a lazy sweep of the mark bitmap, and by cells that died when they were read. What joins
//! the queue depends only on registers, which keeps it off the critical path.

mod marks;
mod queue;
mod scrubber;
mod sweep;

use reduceron_formats::{Config, RECYCLE_LIMIT, SWEEP_LIMIT};
use rust_hdl::prelude::*;

use crate::collector::AllocatorToCollector;
use crate::control::Decision;
use crate::optional::Optional;
use crate::pager::PagerControl;
use crate::wires::{AddressMask, HeapAddress, Index, Setting, StepControl, mask, number};
use marks::Marks;
use queue::{FreeQueue, Length};
use scrubber::Scrubber;
use sweep::Sweep;

/// The front of the queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct FreeCells {
    pub first: HeapAddress,
    pub second: HeapAddress,
    pub has_one: Bit,
    pub has_two: Bit,
    /// No more will join the queue before a collection.
    pub exhausted: Bit,
    /// None has been taken since the last collection, so another would free nothing more.
    pub untouched: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Allocator {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    /// How many nodes at the start of the heap belong to the image, and are never free.
    pub static_nodes: Signal<In, Index>,
    pub free_cells: Signal<Out, FreeCells>,
    pub decision: Signal<In, Decision>,
    /// The cell that is free again if the decision recycles.
    pub dead_cell: Signal<In, HeapAddress>,
    /// Asks for a collection, which comes when the cells already found have been taken.
    pub collect_early: Signal<In, Bit>,
    pub is_hurried: Signal<Out, Bit>,
    pub collector: AllocatorToCollector,
    pub pager: Signal<In, PagerControl>,

    /// After an eviction the allocator starts as it does after reset.
    own_step: Signal<Local, StepControl>,
    adds_recycled: Signal<Local, Bit>,
    sweeps: Signal<Local, Bit>,
    sweeps_twice: Signal<Local, Bit>,
    marks: Marks,
    sweep: Sweep,
    scrubber: Optional<Scrubber>,
    free_queue: FreeQueue,
    has_recycled: DFF<Bit>,
    recycled: DFF<HeapAddress>,
    untouched: DFF<Bit>,
    sweep_limit: Setting<Length>,
    recycle_limit: Setting<Length>,
    address_mask: AddressMask,
}

impl Allocator {
    pub fn new(config: &Config) -> Self {
        Self {
            marks: Marks::new(config),
            sweep: Sweep::new(config),
            scrubber: Optional::new(config.has_several_cores(), || Scrubber::new(config)),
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
        self.own_step.next = self.step.val();
        self.own_step.next.reset = self.step.val().reset || self.pager.val().clears;
        self.free_cells.next.has_one = self.free_queue.length.val().any();
        self.free_cells.next.has_two = (self.free_queue.length.val() >> 1).any();
        self.free_cells.next.exhausted = self.sweep.finished.val() && !self.has_recycled.q.val();
        self.free_cells.next.untouched = self.untouched.q.val();
        self.free_cells.next.first = self.free_queue.first.val();
        self.free_cells.next.second = self.free_queue.second.val();

        self.adds_recycled.next = self.has_recycled.q.val() && !self.collector.collecting.val()
            && (self.free_queue.length.val() <= self.recycle_limit.val());
        self.sweeps.next = self.sweep.has_first.val() && (self.free_queue.length.val() <= self.sweep_limit.val());
        self.sweeps_twice.next = self.sweeps.val() && self.sweep.has_second.val() && !self.adds_recycled.val();
        self.free_queue.enable.next = self.own_step.val().enable;
        self.free_queue.clear.next = self.own_step.val().reset || self.collector.finishes.val();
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

        self.sweep.step.next = self.own_step.val();
        self.sweep.restart.next = self.collector.finishes.val();
        self.sweep.collect_early.next = self.collect_early.val();
        self.is_hurried.next = self.sweep.is_hurried.val();
        self.sweep.drain.next = self.pager.val().drains;
        self.sweep.sets_aside.next = self.pager.val().evicted;
        self.sweep.static_nodes.next = self.static_nodes.val();
        self.sweep.take_first.next = self.sweeps.val();
        self.sweep.take_second.next = self.sweeps_twice.val();
        self.sweep.marks.next = self.marks.word.val();

        self.collector.marked.next = self.marks.marked.val();
        self.marks.enable.next = self.own_step.val().enable;
        self.marks.collecting.next = self.collector.collecting.val();
        self.marks.write.next = self.collector.set_mark.val() || self.sweep.clears_marks.val();
        if self.own_step.val().reset {
            self.marks.address.next = 0.into();
        } else if self.collector.collecting.val() {
            self.marks.address.next = self.collector.visit_address.val();
        } else {
            self.marks.address.next = self.sweep.marks_address.val();
        }
        for _present in 0..self.scrubber.count() {
            clock!(self, clock, scrubber);
            self.scrubber.step.next = self.own_step.val();
            self.scrubber.collecting.next = self.collector.collecting.val();
            self.sweep.skip.next = self.scrubber.is_done.val() && self.pager.val().drains;
            if self.scrubber.is_active.val() {
                self.marks.write.next = true;
                self.marks.address.next = self.scrubber.address.val();
            }
        }

        dff_setup!(self, clock, has_recycled, recycled, untouched);
        if self.own_step.val().reset {
            self.has_recycled.d.next = false;
            self.untouched.d.next = false;
        } else if self.own_step.val().enable {
            self.has_recycled.d.next = self.decision.val().recycles;
            self.recycled.d.next = self.dead_cell.val() & self.address_mask.val();
            self.untouched.d.next = self.collector.finishes.val()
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
        (allocator.step.next.enable, allocator.step.next.reset) = (true, true);
        tick!(allocator);
        allocator.step.next.reset = false;
        allocator
    }

    /// Takes cells as fast as they come, until there are no more.
    fn drain(allocator: &mut Allocator) -> Vec<usize> {
        let mut cells = Vec::new();
        for _ in 0..100 {
            let free = allocator.free_cells.val();
            cells.extend(free.has_one.then(|| free.first.to_bits().index()));
            cells.extend(free.has_two.then(|| free.second.to_bits().index()));
            allocator.decision.next.takes_first = free.has_one;
            allocator.decision.next.takes_second = free.has_two;
            tick!(*allocator);
        }
        assert!(allocator.free_cells.val().exhausted);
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
        allocator.collector.collecting.next = true;
        for address in live {
            allocator.collector.visit_address.next = (address as u64).into();
            tick!(allocator);
            assert!(!allocator.collector.marked.val());
            allocator.collector.set_mark.next = true;
        }
        (
            allocator.collector.visit_address.next,
            allocator.collector.finishes.next,
        ) = (0.into(), true);
        tick!(allocator);
        (
            allocator.collector.collecting.next,
            allocator.collector.finishes.next,
        ) = (false, false);
        allocator.collector.set_mark.next = false;
        let dead = (0..64_usize).filter(|cell| !live.contains(cell));
        assert_eq!(drain(&mut allocator), Vec::from_iter(dead));
    }
}
