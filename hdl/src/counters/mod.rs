//! The performance counters. They count each step's events a clock later, off the critical path.

mod serial;

use reduceron_formats::{Config, Counters};
use rust_hdl::prelude::*;

use crate::control::CountersToControl;
use crate::optional::Optional;
use crate::ports::CounterPort;
use crate::spine::SpineAction;
use crate::wires::{Activity, Clocks, Count, Setting, StepControl, mask, several};
use serial::SerialCounters;

/// How many words the counter port has: two for each field of [`Counters`], in their order.
pub const COUNTER_WORDS: usize = 2 * COUNTERS;
const COUNTERS: usize = 10;
/// `cycles`, `gc_cycles` and `indirection_cycles`, which gain a narrow step's clocks and not just 1.
const CYCLE_COUNTERS: [usize; 3] = [0, 1, 4];
/// The bits of a high word. With the low word, they count for two months at 50 MHz.
const HIGH_BITS: usize = 16;

/// The counters from the words of the counter port.
pub fn counters_from_words(words: &[u32; COUNTER_WORDS]) -> Counters {
    let counter =
        |index: usize| u64::from(words[2 * index]) | u64::from(words[2 * index + 1]) << 32;
    Counters {
        cycles: counter(0),
        gc_cycles: counter(1),
        allocations: counter(2),
        heap_reads: counter(3),
        indirection_cycles: counter(4),
        spine_overwrites: counter(5),
        spine_appends: counter(6),
        spine_misfits: counter(7),
        indirections_made: counter(8),
        longest_chain: counter(9),
    }
}

const AMOUNT_BITS: usize = 2;
type Amount = Bits<AMOUNT_BITS>;

/// Adds `amount` a clock later, and carries into the high word a clock after that.
#[derive(Default, LogicBlock)]
struct Counter {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub amount: Signal<In, Amount>,
    pub high_half: Signal<In, Bit>,
    pub word: Signal<Out, Bits<32>>,
    addend: DFF<Amount>,
    low_word: DFF<Bits<32>>,
    top_bit_before: DFF<Bit>,
    high_word: DFF<Bits<HIGH_BITS>>,
}

impl Logic for Counter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, addend, low_word, top_bit_before, high_word);
        self.word.next = self.low_word.q.val();
        if self.high_half.val() {
            self.word.next = bit_cast::<32, HIGH_BITS>(self.high_word.q.val());
        }
        self.addend.d.next = self.amount.val();
        self.low_word.d.next =
            self.low_word.q.val() + bit_cast::<32, AMOUNT_BITS>(self.addend.q.val());
        self.top_bit_before.d.next = self.low_word.q.val().get_bit(31);
        if self.top_bit_before.q.val() && !self.low_word.q.val().get_bit(31) {
            self.high_word.d.next = self.high_word.q.val() + 1;
        }
        if self.reset.val() {
            self.addend.d.next = 0.into();
            self.low_word.d.next = 0.into();
            self.top_bit_before.d.next = false;
            self.high_word.d.next = 0.into();
        }
    }
}

#[derive(Default, LogicBlock)]
pub struct CounterBank {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    /// How long a narrow step has taken so far.
    pub clocks: Signal<In, Clocks>,
    pub spine_action: Signal<In, SpineAction>,
    pub control: CountersToControl,
    pub port: CounterPort,

    /// A step ends, and its work counts.
    works: Signal<Local, Bit>,
    // What each counter gains. For a narrow core, `serial` turns a cycle into the step's clocks.
    cycles: Signal<Local, Amount>,
    gc_cycles: Signal<Local, Amount>,
    allocations: Signal<Local, Amount>,
    heap_reads: Signal<Local, Amount>,
    indirection_cycles: Signal<Local, Amount>,
    spine_overwrites: Signal<Local, Amount>,
    spine_appends: Signal<Local, Amount>,
    spine_misfits: Signal<Local, Amount>,
    indirections_made: Signal<Local, Amount>,
    longest_chain: Signal<Local, Amount>,
    amounts: Vec<Signal<Local, Amount>>,
    /// A parallel core has these, and a narrow one has `serial`.
    counters: Vec<Counter>,
    serial: Optional<SerialCounters>,
    stepped: DFF<Bit>,
    /// Indirections followed since a template ran, and the most so far. No chain is longer than the
    /// heap is large.
    chain: DFF<Count>,
    longest: DFF<Count>,
    selected: DFF<Bits<32>>,
    chain_mask: Setting<Count>,
}

impl CounterBank {
    pub fn new(config: &Config) -> Self {
        Self {
            amounts: several(COUNTERS),
            counters: several(if config.is_narrow() { 0 } else { COUNTERS }),
            serial: Optional::new(config.is_narrow(), || SerialCounters::new(config)),
            chain_mask: mask(config.address_bits() + 1),
            ..Default::default()
        }
    }
}

impl Logic for CounterBank {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, stepped, chain, longest, selected);
        self.cycles.next = 0.into();
        self.gc_cycles.next = 0.into();
        self.allocations.next = 0.into();
        self.heap_reads.next = 0.into();
        self.indirection_cycles.next = 0.into();
        self.spine_overwrites.next = 0.into();
        self.spine_appends.next = 0.into();
        self.spine_misfits.next = 0.into();
        self.indirections_made.next = 0.into();
        self.longest_chain.next = 0.into();

        self.works.next = self.step.val().enable && !self.control.cancelled.val();
        if self.step.val().enable || self.control.waits.val() {
            self.cycles.next = 1.into();
        }
        if (self.works.val() && self.control.decision.val().starved)
            || ((self.works.val() || self.control.waits.val()) && self.control.pager_collects.val())
        {
            self.gc_cycles.next = 1.into();
        }
        if self.works.val() && self.control.decision.val().takes_first && self.control.decision.val().takes_second {
            self.allocations.next = 2.into();
        } else if self.works.val() && (self.control.decision.val().takes_first || self.control.decision.val().takes_second) {
            self.allocations.next = 1.into();
        }
        // A read is counted when its node arrives, since a side exit can cancel it until then.
        if self.step.val().enable && self.control.just_read.val() {
            self.heap_reads.next = 1.into();
        }
        if self.works.val() && self.spine_action.val().overwrites {
            self.spine_overwrites.next = 1.into();
        }
        if self.works.val() && self.spine_action.val().appends {
            self.spine_appends.next = 1.into();
        }
        if self.works.val() && self.spine_action.val().misfits {
            self.spine_misfits.next = 1.into();
        }
        if self.works.val() && (self.spine_action.val().appends || self.spine_action.val().links) {
            self.indirections_made.next = 1.into();
        }

        self.stepped.d.next = self.step.val().enable && !self.step.val().reset;
        if self.step.val().reset {
            self.chain.d.next = 0.into();
            self.longest.d.next = 0.into();
        } else if self.stepped.q.val() && (self.control.last_activity.val() == Activity::Work) {
            self.chain.d.next = 0.into();
        } else if self.stepped.q.val() && (self.control.last_activity.val() == Activity::Indirection) {
            self.indirection_cycles.next = 1.into();
            self.chain.d.next = (self.chain.q.val() + 1) & self.chain_mask.val();
            if self.chain.q.val() == self.longest.q.val() {
                self.longest.d.next = (self.chain.q.val() + 1) & self.chain_mask.val();
                self.longest_chain.next = 1.into();
            }
        }

        self.amounts[0].next = self.cycles.val();
        self.amounts[1].next = self.gc_cycles.val();
        self.amounts[2].next = self.allocations.val();
        self.amounts[3].next = self.heap_reads.val();
        self.amounts[4].next = self.indirection_cycles.val();
        self.amounts[5].next = self.spine_overwrites.val();
        self.amounts[6].next = self.spine_appends.val();
        self.amounts[7].next = self.spine_misfits.val();
        self.amounts[8].next = self.indirections_made.val();
        self.amounts[9].next = self.longest_chain.val();
        self.port.word.next = self.selected.q.val();
        for i in 0..self.counters.len() {
            self.counters[i].clock.next = self.clock.val();
            self.counters[i].reset.next = self.step.val().reset;
            self.counters[i].amount.next = self.amounts[i].val();
            self.counters[i].high_half.next = self.port.select.val().get_bit(0);
            if self.port.select.val().get_bits::<4>(1).index() == i {
                self.selected.d.next = self.counters[i].word.val();
            }
        }
        for _narrow in 0..self.serial.count() {
            clock!(self, clock, serial);
            self.serial.step.next = self.step.val();
            self.serial.clocks.next = self.clocks.val();
            self.serial.stopping.next = self.control.stopping.val();
            self.serial.select.next = self.port.select.val();
            self.port.word.next = self.serial.word.val();
            for i in 0..self.amounts.len() {
                self.serial.events[i].next = self.amounts[i].val().any();
            }
        }
    }
}
