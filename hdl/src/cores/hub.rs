//! What the cores have in common: the memory port, a lock, some signals and a bell for each.
//!
//! The shared registers are not here. Each core has a copy, and the hub passes on every write.

use reduceron_formats::Config;
use reduceron_microcode::signal;
use rust_hdl::prelude::*;

use super::turns::{NUMBER_BITS, Number, Turns};
use crate::pager::LineAddress;
use crate::ports::{Line, MemoryPort};
use crate::wires::{AtomBits, Setting, bundle, number, several};

pub type Signals = Bits<{ signal::BITS }>;

/// What a core wants in this clock. Its `result` is the address, or the data of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Request {
    pub wants_port: Bit,
    pub writes: Bit,
    pub wants_lock: Bit,
    /// These three count only from the core that holds the lock.
    pub unlocks: Bit,
    pub sets_signals: Bit,
    pub sets_register: Bit,
    pub register: Bits<4>,
    pub rings: Bit,
    /// Silences its own bell.
    pub answers: Bit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Reply {
    pub number: Number,
    /// The core's access, if it has one, ends in this clock.
    pub is_served: Bit,
    pub has_lock: Bit,
    pub signals: Signals,
    pub bell: Bit,
    /// A shared register takes `shared`.
    pub sets_register: Bit,
    pub register: Bits<4>,
}

bundle! {
    CoreToHub drives {
        request: Request,
        /// The pager's last result, and its line.
        result: AtomBits,
        line: Line,
    }
    HubToCore drives {
        reply: Reply,
        shared: AtomBits,
        read_data: Line,
    }
}

#[derive(Default, LogicBlock)]
pub struct Hub {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub requests: Vec<Signal<In, Request>>,
    pub results: Vec<Signal<In, AtomBits>>,
    pub lines: Vec<Signal<In, Line>>,
    pub replies: Vec<Signal<Out, Reply>>,
    pub shared: Signal<Out, AtomBits>,
    pub memory: MemoryPort,
    /// One core's at a time: for the port, for the lock, and for the bells.
    request: Signal<Local, Request>,
    result: Signal<Local, AtomBits>,
    locker: Signal<Local, Request>,
    ringer: Signal<Local, Request>,
    rung: Signal<Local, AtomBits>,
    /// Of the core whose turn it is at the port.
    port_is_wanted: Signal<Local, Bit>,
    /// Of the core that holds the lock.
    holder: Signal<Local, Request>,
    holders_result: Signal<Local, AtomBits>,
    reply: Signal<Local, Reply>,
    port: Turns,
    lock: Turns,
    is_locked: DFF<Bit>,
    signals: DFF<Signals>,
    bells: Vec<DFF<Bit>>,
    no_request: Setting<Request>,
    line_mask: Setting<LineAddress>,
}

impl Hub {
    pub fn new(config: &Config) -> Self {
        let cores = config.cores;
        Self {
            requests: several(cores),
            results: several(cores),
            lines: several(cores),
            replies: several(cores),
            port: Turns::new(cores),
            lock: Turns::new(cores),
            bells: several(cores),
            line_mask: number(config.far.lines - 1),
            ..Default::default()
        }
    }
}

const SIGNAL_BITS: usize = signal::BITS;

impl Logic for Hub {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, port, lock);
        dff_setup!(self, clock, is_locked, signals);
        self.port.reset.next = self.reset.val();
        self.lock.reset.next = self.reset.val();

        // A core keeps its turn at the port until another wants one, so a run of accesses loses no clock.
        self.port_is_wanted.next = false;
        self.memory.write.next = false;
        self.memory.address.next = 0.into();
        self.memory.write_data.next = self.lines[0].val();
        for i in 0..self.requests.len() {
            self.request.next = self.requests[i].val();
            self.result.next = self.results[i].val();
            self.port.asking[i].next = self.request.val().wants_port && (self.port.turn.val().index() != i);
            if self.port.turn.val().index() == i {
                self.port_is_wanted.next = self.request.val().wants_port;
                self.memory.write.next = self.request.val().writes;
                self.memory.address.next = self.result.val().get_value_line() & self.line_mask.val();
                self.memory.write_data.next = self.lines[i].val();
            }
        }
        self.memory.valid.next = self.port_is_wanted.val();
        self.port.passes.next = self.memory.ready.val() || !self.port_is_wanted.val();

        self.holder.next = self.no_request.val();
        self.holders_result.next = 0.into();
        for i in 0..self.requests.len() {
            self.locker.next = self.requests[i].val();
            self.lock.asking[i].next = self.locker.val().wants_lock;
            if self.is_locked.q.val() && (self.lock.turn.val().index() == i) {
                self.holder.next = self.requests[i].val();
                self.holders_result.next = self.results[i].val();
            }
        }
        self.shared.next = self.holders_result.val();
        self.lock.passes.next = self.holder.val().unlocks || !self.is_locked.q.val();
        if self.holder.val().unlocks || !self.is_locked.q.val() {
            self.is_locked.d.next = self.lock.is_asked_for.val();
        }
        if self.holder.val().sets_signals {
            self.signals.d.next = self.holders_result.val().get_value_payload().get_bits::<SIGNAL_BITS>(0);
        }
        if self.reset.val() {
            self.is_locked.d.next = false;
            self.signals.d.next = 0.into();
        }

        for i in 0..self.requests.len() {
            self.bells[i].clock.next = self.clock.val();
            self.ringer.next = self.requests[i].val();
            self.bells[i].d.next = self.bells[i].q.val() && !self.ringer.val().answers;
            for j in 0..self.requests.len() {
                self.ringer.next = self.requests[j].val();
                self.rung.next = self.results[j].val();
                if self.ringer.val().rings && (self.rung.val().get_value_payload().get_bits::<NUMBER_BITS>(0).index() == i) {
                    self.bells[i].d.next = true;
                }
            }
            if self.reset.val() {
                self.bells[i].d.next = false;
            }

            self.reply.next.number = i.to_bits();
            self.reply.next.is_served = self.memory.ready.val() && (self.port.turn.val().index() == i);
            self.reply.next.has_lock = self.is_locked.q.val() && (self.lock.turn.val().index() == i);
            self.reply.next.signals = self.signals.q.val();
            self.reply.next.bell = self.bells[i].q.val();
            self.reply.next.sets_register = self.holder.val().sets_register;
            self.reply.next.register = self.holder.val().register;
            self.replies[i].next = self.reply.val();
        }
    }
}
