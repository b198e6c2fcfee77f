//! Several cores over one far memory.
//!
//! The first core has the machine's ports, and its *crew* holds the hub and the other cores. Each
//! core reaches the hub through its sharing unit. A machine with one core has none of these.

mod hub;
mod sharing;
mod turns;

use reduceron_formats::Config;
use rust_hdl::prelude::*;

use crate::Core;
use crate::control::StopReport;
use crate::ports::{BusPort, LoadPort, MemoryPort};
use crate::wires::{Activity, AtomBits, ID_BITS, Setting, several};
use hub::Hub;
pub use hub::{CoreToHub, HubToCore};
pub use sharing::{PagerToSharing, Sharing};

#[derive(Default, LogicBlock)]
pub struct Crew {
    pub clock: Signal<In, Clock>,
    pub run: Signal<In, Bit>,
    pub spine: Signal<In, Bits<2>>,
    /// Every core takes the same image.
    pub load: LoadPort,
    pub first: HubToCore,
    /// The first core has stopped, so the others must.
    pub halt: Signal<In, Bit>,
    /// Another core has, so the first must.
    pub stop: Signal<Out, StopReport>,
    pub memory: MemoryPort,
    /// For the other cores. Only the needed thread uses the bus, so there is nothing to arbitrate.
    pub bus: BusPort,
    pub activities: Vec<Signal<Out, Activity>>,
    pub values: Vec<Signal<Out, AtomBits>>,
    hub: Hub,
    others: Vec<Core>,
    no_stop: Setting<StopReport>,
}

impl Crew {
    pub fn new(config: &Config, others: Vec<Core>) -> Self {
        Self {
            activities: several(others.len()),
            values: several(others.len()),
            hub: Hub::new(config),
            others,
            ..Default::default()
        }
    }
}

impl Logic for Crew {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, hub);
        self.hub.reset.next = !self.run.val();
        MemoryPort::link(&mut self.memory, &mut self.hub.memory);
        self.hub.requests[0].next = self.first.request.val();
        self.hub.results[0].next = self.first.result.val();
        self.hub.lines[0].next = self.first.line.val();
        self.first.reply.next = self.hub.replies[0].val();
        self.first.shared.next = self.hub.shared.val();
        self.first.read_data.next = self.memory.read_data.val();

        self.stop.next = self.no_stop.val();
        self.bus.valid.next = false;
        self.bus.write.next = false;
        self.bus.address.next = 0.into();
        self.bus.write_data.next = 0.into();
        for i in 0..self.others.len() {
            self.others[i].clock.next = self.clock.val();
            self.others[i].run.next = self.run.val();
            self.others[i].halt.next = self.halt.val();
            self.others[i].spine.next = self.spine.val();
            self.others[i].load.write.next = self.load.write.val();
            self.others[i].load.target.next = self.load.target.val();
            self.others[i].load.address.next = self.load.address.val();
            self.others[i].load.column.next = self.load.column.val();
            self.others[i].load.data.next = self.load.data.val();
            self.others[i].counters.select.next = 0.into();

            self.hub.requests[i + 1].next = self.others[i].hub.request.val();
            self.hub.results[i + 1].next = self.others[i].hub.result.val();
            self.hub.lines[i + 1].next = self.others[i].hub.line.val();
            self.others[i].hub.reply.next = self.hub.replies[i + 1].val();
            self.others[i].hub.shared.next = self.hub.shared.val();
            self.others[i].hub.read_data.next = self.memory.read_data.val();

            self.others[i].bus.ready.next = self.bus.ready.val();
            self.others[i].bus.read_data.next = self.bus.read_data.val();
            self.others[i].bus.unmapped.next = self.bus.unmapped.val();
            self.others[i].bus.end_of_input.next = self.bus.end_of_input.val();
            if self.others[i].bus.valid.val() {
                self.bus.valid.next = !self.halt.val();
                self.bus.write.next = self.others[i].bus.write.val();
                self.bus.address.next = self.others[i].bus.address.val();
                self.bus.write_data.next = self.others[i].bus.write_data.val();
            }

            if self.others[i].status.stopped.val() {
                self.stop.next.is_due = true;
                self.stop.next.code = self.others[i].status.code.val();
                self.stop.next.template = self.others[i].status.template.val().get_bits::<ID_BITS>(0).into();
            }
            self.activities[i].next = self.others[i].trace.last_activity.val();
            self.values[i].next = self.others[i].trace_value.val();
        }
    }
}
