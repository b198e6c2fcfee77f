//! A core's cache of the lines that its traps have read.
//!
//! It keeps only values and indirections. Those never change until a major collection, so the caches
//! need no coherence. It reads an entry in every step before a pause, compares it in the pause's first
//! clock, and answers or asks the hub in the next.

use reduceron_formats::{self as formats, Config, bits_for};
use rust_hdl::prelude::*;

use crate::memory::DualRam;
use crate::pager::{LINE_BITS, LineAddress};
use crate::ports::Line;
use crate::wires::{ADDRESS_BITS, Setting, StepControl, number};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Entry {
    word_0: Bits<32>,
    word_1: Bits<32>,
    word_2: Bits<32>,
    word_3: Bits<32>,
    is_full: Bit,
    /// Only the bits in use are stored, so it comes last.
    tag: LineAddress,
}

#[derive(Default, LogicBlock)]
pub struct Cache {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub running: Signal<In, Bit>,
    /// The line that a trap in this step would read.
    pub trap_address: Signal<In, LineAddress>,
    /// The pager's access.
    pub valid: Signal<In, Bit>,
    pub address: Signal<In, LineAddress>,
    pub ready: Signal<Out, Bit>,
    pub read_data: Signal<Out, Line>,
    /// Empties the entry for `address`.
    pub forgets: Signal<In, Bit>,
    pub wants_port: Signal<Out, Bit>,
    pub is_served: Signal<In, Bit>,
    pub far_data: Signal<In, Line>,
    asks: Signal<Local, Bit>,
    fills: Signal<Local, Bit>,
    entry: Signal<Local, Entry>,
    entries: DualRam<Entry>,
    was_running: DFF<Bit>,
    /// This is the pause's first step, whose access is the trap's.
    is_first: DFF<Bit>,
    hit: DFF<Bit>,
    index_bits: Setting<Bits<5>>,
    /// The bit of a line's kind that thunks and holes have.
    may_change_at: Setting<Bits<5>>,
}

impl Cache {
    pub fn new(config: &Config) -> Self {
        let (lines, index_bits) = (
            config.core_cache_lines(),
            bits_for(config.core_cache_lines()),
        );
        let tag_bits = bits_for(config.far.lines) - index_bits;
        Self {
            entries: DualRam::new(lines, Entry::BITS - LINE_BITS + tag_bits),
            index_bits: number(index_bits),
            may_change_at: number(formats::Line::KIND.offset),
            ..Default::default()
        }
    }
}

impl Logic for Cache {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, entries);
        dff_setup!(self, clock, was_running, is_first, hit);
        self.was_running.d.next = self.running.val();
        self.is_first.d.next = !self.running.val() || (self.is_first.q.val() && !self.step.val().enable);
        self.hit.d.next = self.valid.val() && !self.was_running.q.val() && self.entries.read_1.val().is_full
            && (self.entries.read_1.val().tag == (self.address.val() >> self.index_bits.val()));

        self.asks.next = self.valid.val() && self.was_running.q.val() && !self.hit.q.val();
        self.wants_port.next = self.asks.val();
        self.ready.next = self.hit.q.val() || (self.asks.val() && self.is_served.val());
        self.read_data.next = self.far_data.val();
        if self.hit.q.val() {
            self.read_data.next.word_0 = self.entries.read_1.val().word_0;
            self.read_data.next.word_1 = self.entries.read_1.val().word_1;
            self.read_data.next.word_2 = self.entries.read_1.val().word_2;
            self.read_data.next.word_3 = self.entries.read_1.val().word_3;
        }

        self.fills.next = self.is_first.q.val() && self.asks.val() && self.is_served.val()
            && !self.far_data.val().word_3.get_bit(self.may_change_at.val().index());
        self.entry.next.word_0 = self.far_data.val().word_0;
        self.entry.next.word_1 = self.far_data.val().word_1;
        self.entry.next.word_2 = self.far_data.val().word_2;
        self.entry.next.word_3 = self.far_data.val().word_3;
        self.entry.next.is_full = !self.forgets.val();
        self.entry.next.tag = self.address.val() >> self.index_bits.val();
        self.entries.enable.next = !self.running.val() || self.fills.val() || self.forgets.val();
        self.entries.write_0.next = self.fills.val() || self.forgets.val();
        self.entries.address_0.next = self.address.val().get_bits::<ADDRESS_BITS>(0);
        self.entries.data_0.next = self.entry.val();
        self.entries.address_1.next = self.trap_address.val().get_bits::<ADDRESS_BITS>(0);
        self.entries.write_1.next = false;
        self.entries.data_1.next = self.entry.val();
    }
}
