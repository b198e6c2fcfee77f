//! Counters for a narrow machine, kept in block RAM and brought up to date by one adder.

use reduceron_formats::{Config, bits_for};
use rust_hdl::prelude::*;

use super::{COUNTER_WORDS, COUNTERS, CYCLE_COUNTERS};
use crate::memory::DualRam;
use crate::wires::{
    ADDRESS_BITS, CLOCKS_BITS, Clocks, Setting, StepControl, mask, number, several,
};

/// Adds each step's events during the next step, one in each clock. No step has more than five
/// events, or fewer than five clocks. The clocks that are left over read the word that is selected.
#[derive(Default, LogicBlock)]
pub struct SerialCounters {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub clocks: Signal<In, Clocks>,
    /// The step that stops the machine counts as a whole one.
    pub stopping: Signal<In, Bit>,
    /// One for each counter. It comes in a step's last clock or the one after.
    pub events: Vec<Signal<In, Bit>>,
    pub select: Signal<In, Bits<5>>,
    pub word: Signal<Out, Bits<32>>,
    /// This clock reads a word to add to.
    is_busy: Signal<Local, Bit>,
    address: Signal<Local, Bits<5>>,
    addend: Signal<Local, Clocks>,
    sum: Signal<Local, Bits<32>>,
    ram: DualRam<Bits<32>>,
    /// The events that are still to be added, and the clocks of their step.
    owed: Vec<DFF<Bit>>,
    length: DFF<Clocks>,
    /// The word that the RAM shows, whether it is there to be added to, and whether it gains `length`.
    shown: DFF<Bits<5>>,
    adding: DFF<Bit>,
    adding_length: DFF<Bit>,
    /// The last clock's sum overflowed, and belongs to this counter.
    carry: DFF<Bit>,
    summed: DFF<Bits<5>>,
    /// The first step clears the words.
    clearing: DFF<Bit>,
    low_word: Vec<Setting<Bits<5>>>,
    counts_cycles: Vec<Setting<Bit>>,
    whole_step: Setting<Clocks>,
    length_mask: Setting<Clocks>,
}

impl SerialCounters {
    pub fn new(config: &Config) -> Self {
        let clocks = config.clocks_per_step as usize;
        let counts_cycles = |counter| Setting::new(CYCLE_COUNTERS.contains(&counter));
        Self {
            events: several(COUNTERS),
            ram: DualRam::new(COUNTER_WORDS.next_power_of_two(), 32),
            owed: several(COUNTERS),
            low_word: (0..COUNTER_WORDS).step_by(2).map(number).collect(),
            counts_cycles: (0..COUNTERS).map(counts_cycles).collect(),
            whole_step: number(clocks),
            length_mask: mask(bits_for(clocks + 1)),
            ..Default::default()
        }
    }
}

impl Logic for SerialCounters {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, ram);
        dff_setup!(self, clock, length, shown, adding, adding_length, carry, summed, clearing);
        self.is_busy.next = self.carry.q.val() || self.clearing.q.val();
        self.address.next = self.select.val();
        if self.clearing.q.val() {
            self.address.next = self.clocks.val().get_bits::<5>(0);
        } else if self.carry.q.val() {
            self.address.next = self.summed.q.val() | 1;
        }
        self.adding_length.d.next = false;
        for i in 0..self.owed.len() {
            self.owed[i].clock.next = self.clock.val();
            self.owed[i].d.next = !self.step.val().reset && (self.events[i].val() || (self.owed[i].q.val() && self.is_busy.val()));
            if self.owed[i].q.val() && !self.is_busy.val() {
                self.is_busy.next = true;
                self.address.next = self.low_word[i].val();
                self.adding_length.d.next = self.counts_cycles[i].val();
            }
        }
        self.shown.d.next = self.address.val();
        // The first step's own events follow at once, and must not meet a write.
        self.adding.d.next = self.is_busy.val() && !(self.clearing.q.val() && self.step.val().enable);

        self.word.next = self.ram.read_1.val();
        self.addend.next = 1.into();
        if self.adding_length.q.val() {
            self.addend.next = self.length.q.val();
        }
        self.sum.next = self.ram.read_1.val() + bit_cast::<32, CLOCKS_BITS>(self.addend.val());
        self.carry.d.next = self.adding.q.val() && !self.clearing.q.val()
            && self.ram.read_1.val().get_bit(31) && !self.sum.val().get_bit(31);
        self.summed.d.next = self.shown.q.val();
        if self.clearing.q.val() {
            self.sum.next = 0.into();
        }

        self.ram.enable.next = true;
        self.ram.address_0.next = bit_cast::<ADDRESS_BITS, 5>(self.shown.q.val());
        self.ram.write_0.next = self.adding.q.val();
        self.ram.data_0.next = self.sum.val();
        self.ram.address_1.next = bit_cast::<ADDRESS_BITS, 5>(self.address.val());
        self.ram.write_1.next = false;
        self.ram.data_1.next = 0.into();

        if self.step.val().enable {
            self.clearing.d.next = self.step.val().reset;
            self.length.d.next = self.clocks.val() & self.length_mask.val();
            if self.stopping.val() {
                self.length.d.next = self.whole_step.val();
            }
        }
        if self.step.val().reset {
            self.shown.d.next = 0.into();
            self.adding.d.next = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tick<B: Block>(block: &mut B, clock: fn(&mut B) -> &mut Signal<In, Clock>) {
        for level in [false, true] {
            clock(block).next.clk = level;
            assert!(simulate(block, 20));
        }
    }

    /// One step, at whose end each of the first `events` counters has one.
    fn step(counters: &mut SerialCounters, length: usize, events: usize) {
        for clock in 1..=length {
            counters.clocks.next = clock.to_bits();
            counters.step.next.enable = clock == length;
            for (counter, event) in counters.events.iter_mut().enumerate() {
                event.next = clock == length && counter < events;
            }
            tick(counters, |counters| &mut counters.clock);
        }
    }

    fn words(counters: &mut SerialCounters) -> Vec<u32> {
        step(counters, 9, 0);
        let word = |index: usize| {
            counters.select.next = index.to_bits();
            tick(counters, |counters| &mut counters.clock);
            counters.word.val().to_u32()
        };
        (0..COUNTER_WORDS).map(word).collect()
    }

    #[test]
    fn a_low_word_carries_into_its_own_high_word_and_reset_clears_both() {
        let mut counters = SerialCounters::new(&Config::preset("icebreaker").unwrap());
        let ram = &mut counters.ram;
        (ram.enable.next, ram.write_0.next) = (true, true);
        (ram.address_0.next, ram.data_0.next) = (2.into(), (u32::MAX - 9).to_bits());
        tick(ram, |ram| &mut ram.clock);
        for length in [5, 7, 6, 5] {
            step(&mut counters, length, 4);
        }
        assert_eq!(words(&mut counters)[..10], [23, 0, 13, 1, 4, 0, 4, 0, 0, 0]);

        counters.step.next.reset = true;
        tick(&mut counters, |counters| &mut counters.clock);
        counters.step.next.reset = false;
        step(&mut counters, COUNTER_WORDS + 1, 0);
        assert_eq!(words(&mut counters), [0; COUNTER_WORDS]);
    }
}
