//! Control: when a step ends, what it is spent on, and which template comes next.
//!
//! In each step, `read_check` checks the node that has arrived, the spine unit deals with the value,
//! `decide` says whether the template runs, and `sequencer` works out the next state.

mod decide;
mod dispatch;
mod neighbours;
mod read_check;
mod replacement;
mod sequencer;
mod state;
mod stops;

use reduceron_formats::Config;
use rust_hdl::prelude::*;

use crate::allocator::FreeCells;
use crate::optional::Optional;
use crate::pager::{LineHeader, PagerControl};
use crate::ports::StatusPort;
use crate::spine::SpineAction;
use crate::templates::DecodedTemplate;
use crate::timing_cells::Broadcast;
use crate::wires::{AtomBits, ControlState, IdOf, Mode, Setting, StepControl, several};
use decide::Decide;
pub use decide::Decision;
pub use neighbours::*;
use read_check::ReadCheck;
pub use read_check::ReadOutcome;
pub use replacement::Replacement;
use sequencer::Sequencer;
use state::StateRegisters;
use stops::Stops;
pub use stops::{SharingToStops, StopReport, StopsToSharing, UnitFaults};

#[derive(Default, LogicBlock)]
pub struct Control {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// Stops the core as the end of input does.
    pub halt: Signal<In, Bit>,
    pub template: Signal<In, DecodedTemplate>,
    pub registers: Vec<Signal<In, AtomBits>>,
    pub fields: Vec<Signal<In, AtomBits>>,
    pub spine_action: Signal<In, SpineAction>,
    pub free_cells: Signal<In, FreeCells>,
    /// The collector is marking.
    pub collecting: Signal<In, Bit>,
    pub pager: Signal<In, PagerControl>,
    /// The value with which a pause ends.
    pub resumed: Signal<In, AtomBits>,
    /// No access to far memory holds the step up.
    pub memory_ready: Signal<In, Bit>,
    pub step: Signal<Out, StepControl>,
    pub stopped: Signal<Out, Bit>,
    pub decision: Signal<Out, Decision>,
    pub status: StatusPort,
    pub templates: ControlToTemplates,
    pub spine: ControlToSpine,
    pub datapath: ControlToDatapath,
    pub primitives: ControlToPrimitives,
    pub counters: ControlToCounters,
    /// These three are for the sharing unit, which describes the last two.
    pub sharing: Optional<StopsToSharing>,
    pub continues: Optional<Signal<In, Bit>>,
    pub continuation: Optional<Signal<In, LineHeader>>,

    /// The state as the spine unit and `decide` see it. To them a pause is one more wait.
    active_state: Signal<Local, ControlState>,
    value_id: IdOf,
    /// A full stack is for the pager to deal with, and no fault.
    spills: Setting<Bit>,
    held: StateRegisters,
    read_check: ReadCheck,
    decide: Decide,
    runs: Broadcast,
    sequencer: Sequencer,
    stops: Stops,
}

impl Control {
    pub fn new(config: &Config) -> Self {
        let several_cores = config.has_several_cores();
        Self {
            sharing: Optional::new(several_cores, Default::default),
            continues: Optional::new(several_cores, Signal::default),
            continuation: Optional::new(several_cores, Signal::default),
            registers: several(config.geometry.registers),
            fields: several(config.geometry.fields),
            value_id: IdOf::new(&config.geometry),
            spills: Setting::new(config.has_far_memory()),
            read_check: ReadCheck::new(&config.geometry),
            decide: Decide::new(&config.geometry, config.recycle_nodes),
            sequencer: Sequencer::new(config),
            stops: Stops::new(several_cores),
            ..Default::default()
        }
    }
}

impl Logic for Control {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, held, stops);

        // A step ends when the datapath, far memory and the bus are all ready, however many clocks that takes.
        // The two conditions share no signal of this block: if they did, Verilator would see a loop
        // from the bus's `valid` through its `ready`.
        self.primitives.may_use_bus.next = self.datapath.ready.val() && !self.stops.stopped.val();
        self.step.next.reset = self.reset.val();
        self.step.next.enable = self.reset.val()
            || (self.datapath.ready.val() && !self.stops.stopped.val() && self.primitives.ready.val() && self.memory_ready.val());
        self.stopped.next = self.stops.stopped.val();

        self.held.step.next = self.step.val();
        self.held.next_state.next = self.sequencer.next_state.val();
        for _present in 0..self.sharing.count() {
            self.sharing.caught.next = self.stops.sharing.caught.val();
            self.stops.sharing.catches.next = self.sharing.catches.val();
            self.stops.sharing.raised.next = self.sharing.raised.val();
            if self.continues.val() {
                self.held.next_state.next.mode = Mode::Delivered;
                self.held.next_state.next.table = self.continuation.val().id.into();
                self.held.next_state.next.any = self.continuation.val().any;
                self.held.next_state.next.updates = self.continuation.val().updates;
                self.held.next_state.next.saved = self.continuation.val().saved;
                self.held.next_state.next.unboxed = self.continuation.val().spare;
            }
        }
        self.held.template.next = self.template.val();
        self.held.runs.next = self.decide.decision.val().runs;
        self.held.exits.next = self.datapath.exits.val();

        self.active_state.next = self.held.state.val();
        if self.pager.val().paused {
            self.active_state.next.mode = Mode::Waiting;
        }
        self.value_id.atom.next = self.datapath.value.val();

        self.read_check.pager.next = self.pager.val();
        self.read_check.resumed.next = self.resumed.val();
        self.read_check.just_read.next = self.held.state.val().just_read;
        self.read_check.value.next = self.datapath.value.val();
        self.read_check.collided.next = self.datapath.collided.val();
        self.read_check.header.next = self.datapath.header.val();
        self.read_check.first_field.next = self.fields[0].val();

        self.spine.state.next = self.active_state.val();
        self.spine.updates_spilled.next = self.pager.val().updates_spilled;
        self.spine.value_id.next = self.value_id.id.val();
        self.spine.read.next = self.read_check.outcome.val();
        self.spine.redelivered.next = self.read_check.redelivered.val();
        self.spine.uses_value.next = self.template.val().uses_value;

        self.decide.reset.next = self.reset.val();
        self.decide.state.next = self.active_state.val();
        self.decide.pager.next = self.pager.val();
        self.decide.value_id.next = self.value_id.id.val();
        self.decide.template.next = self.template.val();
        self.decide.read.next = self.read_check.outcome.val();
        self.decide.spine.next = self.spine_action.val();
        self.decide.free_cells.next = self.free_cells.val();
        self.decide.value.next = self.datapath.value.val();
        self.decide.atoms_are_lent.next = self.datapath.atoms_are_lent.val();
        for i in 0..self.registers.len() {
            self.decide.registers[i].next = self.registers[i].val();
        }
        for i in 0..self.fields.len() {
            self.decide.fields[i].next = self.fields[i].val();
        }
        self.decision.next = self.decide.decision.val();
        self.runs.source.next = self.decide.decision.val().runs;

        self.sequencer.state.next = self.held.state.val();
        self.sequencer.pager.next = self.pager.val();
        self.sequencer.template.next = self.template.val();
        self.sequencer.read.next = self.read_check.outcome.val();
        self.sequencer.redelivered.next = self.read_check.redelivered.val();
        self.sequencer.spine.next = self.spine_action.val();
        self.sequencer.value.next = self.spine.updated_value.val();
        self.sequencer.decision.next = self.decide.decision.val();
        self.sequencer.evaluated.next = self.datapath.evaluated.val();
        self.sequencer.top_return.next = self.datapath.top_return.val();
        self.sequencer.unit_done.next = self.primitives.done.val();

        self.templates.current.next = self.held.state.val().template;
        self.templates.fetch.next = self.sequencer.next_state.val().template;
        self.templates.takes_exit.next = self.decide.decision.val().runs && self.datapath.exits.val();
        self.templates.exited.next = self.held.exited.val();

        self.datapath.state.next = self.held.state.val();
        self.datapath.exited.next = self.held.exited.val();
        self.datapath.read.next = self.read_check.outcome.val();
        self.datapath.redelivered.next = self.read_check.redelivered.val();
        self.datapath.decision.next = self.decide.decision.val();
        self.datapath.runs.next = self.runs.everywhere.val();
        self.datapath.current_return.next = self.sequencer.current_return.val();
        self.datapath.awaited.next = self.sequencer.awaited.val();

        self.primitives.state.next = self.held.state.val();
        self.primitives.runs.next = self.runs.everywhere.val();

        StatusPort::link(&mut self.status, &mut self.stops.status);
        self.stops.step.next = self.step.val();
        self.stops.datapath_ready.next = self.datapath.ready.val();
        self.stops.collecting.next = self.collecting.val();
        self.stops.state.next = self.held.state.val();
        self.stops.thunk.next = self.value_id.id.val().into();
        self.stops.faults.next = self.primitives.faults.val();
        self.stops.halt.next = self.halt.val();
        self.stops.stack_full.next = (self.datapath.stack_full.val() && !self.spills.val()) || self.pager.val().stack_exhausted;
        self.stops.far_heap_exhausted.next = self.pager.val().heap_exhausted;
        self.stops.read.next = self.read_check.outcome.val();
        self.stops.decision.next = self.decide.decision.val();

        self.counters.decision.next = self.decide.decision.val();
        self.counters.waits.next = !self.memory_ready.val() && !self.stops.stopped.val();
        self.counters.pager_collects.next = self.pager.val().collects;
        self.counters.cancelled.next = self.stops.late.val();
        self.counters.stopping.next = self.stops.stopping.val();
        self.counters.just_read.next = self.held.state.val().just_read;
        self.counters.last_activity.next = self.stops.last_activity.val();
    }
}
