//! The sharing unit: all that one of several cores has and a lone core lacks.
//!
//! It holds the rest of each of the pager's instructions, and takes over the pager's sequencing,
//! since the program is twice as long.

mod cache;
mod interrupts;
mod ports;
mod sparks;

use reduceron_formats::Config;
use reduceron_microcode::{Extension, MAX_INSTRUCTIONS, Output, Program};
use rust_hdl::prelude::*;

use super::CoreToHub;
use crate::allocator::FreeCells;
use crate::control::{SharingToStops, StopReport, UnitFaults};
use crate::memory::Rom;
use crate::pager::{Collection, JUMP_BITS, LineAddress, LineHeader, Unpack};
use crate::ports::Line;
use crate::templates::DecodedTemplate;
use crate::wires::{
    ADDRESS_BITS, AtomBits, ControlState, HeapAddress, Index, NodeKind, Setting, StepControl,
    bundle, number,
};
use cache::Cache;
use interrupts::Interrupts;
use ports::Ports;
use sparks::Sparks;

const PLACE_BITS: usize = JUMP_BITS + 1;
type Place = Bits<PLACE_BITS>;

bundle! {
    PagerToSharing drives {
        running: Bit,
        paused: Bit,
        has_step: Bit,
        executes: Bit,
        /// The ROM moves on in this clock: to a trap's entry, by a jump, or to the next instruction.
        advances: Bit,
        trap_entry: Bits<JUMP_BITS>,
        jumps: Bit,
        jump: Bits<JUMP_BITS>,
        last: AtomBits,
        /// The line that a trap in this step would read.
        trap_address: LineAddress,
        /// The cell that this step reads, and the node that the last one did.
        address: HeapAddress,
        cell: HeapAddress,
        node_kind: NodeKind,
        collection: Collection,
    }
    SharingToPager drives {
        interrupts: Bit,
        next_place: Index,
        /// The instruction's input, and whether that holds it up.
        operand: AtomBits,
        holds_up: Bit,
        /// The core's value becomes the last result.
        replaces_value: Bit,
    }
}

#[derive(Default, LogicBlock)]
pub struct Sharing {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub stopped: Signal<In, Bit>,
    pub pager: SharingToPager,
    /// The other end of the pager's memory port.
    pub valid: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Signal<In, LineAddress>,
    pub write_data: Signal<In, Line>,
    pub ready: Signal<Out, Bit>,
    pub read_data: Signal<Out, Line>,
    pub stops: SharingToStops,
    pub hub: CoreToHub,
    /// That of another core, for the first one.
    pub others_stop: Signal<In, StopReport>,
    pub state: Signal<In, ControlState>,
    pub value: Signal<In, AtomBits>,
    pub template: Signal<In, DecodedTemplate>,
    pub runs: Signal<In, Bit>,
    /// The operands of a unit.
    pub a: Signal<In, AtomBits>,
    pub b: Signal<In, AtomBits>,
    pub faults: Signal<In, UnitFaults>,
    pub free_cells: Signal<In, FreeCells>,
    pub static_nodes: Signal<In, Index>,
    /// Any load that is pending is a spark, and must not reach the bus.
    pub takes_load: Signal<Out, Bit>,
    /// The control's next step is a delivery to this continuation. Its `spare` bit means unboxed.
    pub continues: Signal<Out, Bit>,
    pub continuation: Signal<Out, LineHeader>,

    next_place: Signal<Local, Place>,
    /// The output, if this clock ends the step.
    hub_output: Signal<Local, Output>,
    extensions: Rom<Extension>,
    ports: Ports,
    interrupts: Interrupts,
    sparks: Sparks,
    cache: Cache,
    unpack: Unpack,
    place: DFF<Place>,
    second_half: Setting<Place>,
}

impl Sharing {
    pub fn new(config: &Config) -> Self {
        let program = Program::new(config);
        Self {
            ports: Ports::new(&config.geometry),
            interrupts: Interrupts::new(&program),
            extensions: Rom::new(program.extensions),
            sparks: Sparks::new(config),
            cache: Cache::new(config),
            unpack: Unpack::new(),
            second_half: number(MAX_INSTRUCTIONS),
            ..Default::default()
        }
    }
}

impl Logic for Sharing {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, extensions, ports, interrupts, sparks, cache);
        dff_setup!(self, clock, place);

        if self.interrupts.pauses.val() {
            self.next_place.next = self.interrupts.entry.val();
        } else if !self.pager.running.val() {
            self.next_place.next = bit_cast::<PLACE_BITS, JUMP_BITS>(self.pager.trap_entry.val());
        } else if !self.pager.jumps.val() {
            self.next_place.next = self.place.q.val() + 1;
        } else if self.extensions.data.val().jumps_high {
            self.next_place.next = bit_cast::<PLACE_BITS, JUMP_BITS>(self.pager.jump.val()) | self.second_half.val();
        } else {
            self.next_place.next = bit_cast::<PLACE_BITS, JUMP_BITS>(self.pager.jump.val());
        }
        if self.pager.advances.val() {
            self.place.d.next = self.next_place.val();
        }
        self.extensions.enable.next = self.pager.advances.val();
        self.extensions.address.next = bit_cast::<ADDRESS_BITS, PLACE_BITS>(self.next_place.val());
        self.pager.next_place.next = bit_cast::<ADDRESS_BITS, PLACE_BITS>(self.next_place.val());

        self.ports.step.next = self.step.val();
        self.ports.extension.next = self.extensions.data.val();
        self.ports.executes.next = self.pager.executes.val();
        self.ports.last.next = self.pager.last.val();
        self.ports.state.next = self.state.val();
        self.ports.value.next = self.value.val();
        self.ports.hub.next = self.hub.reply.val();
        self.ports.shared.next = self.hub.shared.val();
        self.ports.caught.next = self.stops.caught.val();
        self.ports.caught.next.is_due = self.stops.caught.val().is_due && !self.pager.running.val();
        self.ports.spark.next = self.sparks.spark.val();
        self.ports.is_sparked.next = self.sparks.is_sparked.val();
        self.ports.has_sparks.next = self.sparks.has_sparks.val();
        self.pager.operand.next = self.ports.operand.val();
        self.pager.holds_up.next = self.ports.lacks_lock.val() || self.ports.sleeps.val();

        // The outputs that stay in the core.
        self.pager.replaces_value.next = self.ports.due_output.val() == Output::Value;
        self.continues.next = self.ports.due_output.val() == Output::Continuation;
        self.unpack.bits.next = self.pager.last.val().get_value_line();
        self.continuation.next = self.unpack.header.val();
        self.stops.catches.next = self.ports.catches.val();
        self.stops.raised.next = self.others_stop.val();
        if self.ports.raised.val().is_due {
            self.stops.raised.next = self.ports.raised.val();
        }

        // The lock is not given up before the step's access is over, nor asked for.
        self.hub_output.next = Output::Nowhere;
        if self.step.val().enable {
            self.hub_output.next = self.ports.due_output.val();
        }
        self.hub.request.next.wants_port = self.cache.wants_port.val() && !self.stopped.val();
        self.hub.request.next.writes = self.write.val();
        self.hub.request.next.wants_lock = self.ports.lacks_lock.val() && self.pager.has_step.val() && !self.valid.val();
        self.hub.request.next.unlocks = self.hub_output.val() == Output::Unlock;
        self.hub.request.next.sets_signals = self.hub_output.val() == Output::Signals;
        self.hub.request.next.sets_register = self.hub_output.val() == Output::Shared;
        self.hub.request.next.register = self.ports.written.val();
        self.hub.request.next.rings = self.hub_output.val() == Output::Bell;
        self.hub.request.next.answers = self.hub_output.val() == Output::Evicted;
        self.hub.result.next = self.pager.last.val();
        self.hub.line.next = self.write_data.val();

        self.cache.step.next = self.step.val();
        self.cache.running.next = self.pager.running.val();
        self.cache.trap_address.next = self.pager.trap_address.val();
        self.cache.valid.next = self.valid.val();
        self.cache.address.next = self.address.val();
        self.cache.forgets.next = self.ports.due_output.val() == Output::Forget;
        self.cache.is_served.next = self.hub.reply.val().is_served;
        self.cache.far_data.next = self.hub.read_data.val();
        self.ready.next = self.cache.ready.val();
        self.read_data.next = self.cache.read_data.val();

        self.sparks.step.next = self.step.val();
        self.sparks.template.next = self.template.val();
        self.sparks.runs.next = self.runs.val();
        self.sparks.a.next = self.a.val();
        self.sparks.b.next = self.b.val();
        self.sparks.free_cells.next = self.free_cells.val();
        self.sparks.static_nodes.next = self.static_nodes.val();
        self.sparks.collection.next = self.pager.collection.val();
        self.sparks.cell.next = self.pager.cell.val();
        self.sparks.node_kind.next = self.pager.node_kind.val();
        self.sparks.pager_address.next = self.pager.address.val();
        self.sparks.paused.next = self.pager.paused.val();
        self.sparks.evicted.next = self.ports.due_output.val() == Output::Evicted;
        self.takes_load.next = self.sparks.takes_load.val();

        self.interrupts.step.next = self.step.val();
        self.interrupts.mode.next = self.state.val().mode;
        self.interrupts.runs.next = self.runs.val();
        self.interrupts.running.next = self.pager.running.val();
        self.interrupts.paused.next = self.pager.paused.val();
        self.interrupts.collection.next = self.pager.collection.val();
        self.interrupts.hub.next = self.hub.reply.val();
        self.interrupts.catches.next = self.ports.catches.val();
        self.interrupts.faults.next = self.faults.val();
        self.interrupts.caught.next = self.stops.caught.val().is_due;
        self.interrupts.has_far_spark.next = self.sparks.has_far_spark.val();
        self.interrupts.has_sparks.next = self.sparks.has_sparks.val();
        self.interrupts.is_quiet.next = self.ports.is_quiet.val();
        self.interrupts.evicted.next = self.ports.due_output.val() == Output::Evicted;
        self.pager.interrupts.next = self.interrupts.pauses.val();
    }
}
