//! Stops the machine, keeps the reason, and drives the status port.

use reduceron_formats::StopCode;
use rust_hdl::prelude::*;

use super::{Decision, ReadOutcome};
use crate::optional::Optional;
use crate::ports::{RUNNING_CODE, StatusPort};
use crate::wires::{
    Activity, ControlState, ID_BITS, Mode, Setting, StepControl, TemplateId, bundle, number,
};

/// Faults of the operation that the last step started.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct UnitFaults {
    pub wrong_operand: Bit,
    pub division_by_zero: Bit,
    pub out_of_range: Bit,
    pub unmapped: Bit,
    pub end_of_input: Bit,
}

/// A [`reduceron_formats::Stop`], or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct StopReport {
    pub is_due: Bit,
    pub code: Bits<4>,
    pub template: TemplateId,
}

bundle! {
    StopsToSharing drives {
        /// What would have stopped the machine in this step, had it not been caught.
        caught: StopReport,
    }
    SharingToStops drives {
        /// The thread is a spark, so only the bus and `halt` can stop the machine.
        catches: Bit,
        /// The pager or another core stops it.
        raised: StopReport,
    }
}

/// To keep them off the critical path, the units' faults, a full stack, `Finish` and `Fail` stop the
/// machine one step late. That step's template may still run, but nothing can observe its effects.
#[derive(Default, LogicBlock)]
pub struct Stops {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub datapath_ready: Signal<In, Bit>,
    /// The collector is marking. Nothing stops the machine until it has finished.
    pub collecting: Signal<In, Bit>,
    pub state: Signal<In, ControlState>,
    /// The value's template, if it is a thunk.
    pub thunk: Signal<In, TemplateId>,
    pub faults: Signal<In, UnitFaults>,
    pub halt: Signal<In, Bit>,
    pub stack_full: Signal<In, Bit>,
    /// A major collection has freed too little.
    pub far_heap_exhausted: Signal<In, Bit>,
    pub read: Signal<In, ReadOutcome>,
    pub decision: Signal<In, Decision>,
    /// This step is such a late stop.
    pub late: Signal<Out, Bit>,
    /// It is a stop of any kind.
    pub stopping: Signal<Out, Bit>,
    pub last_activity: Signal<Out, Activity>,
    pub stopped: Signal<Out, Bit>,
    pub status: StatusPort,
    pub sharing: Optional<StopsToSharing>,
    is_catching: Optional<Signal<Local, Bit>>,
    reason: Signal<Local, Bits<4>>,
    /// The template or the case table that the report names.
    place: Signal<Local, TemplateId>,
    has_stopped: DFF<Bit>,
    held_reason: DFF<Bits<4>>,
    held_place: DFF<TemplateId>,
    held_activity: DFF<Activity>,
    running: Setting<Bits<4>>,
    finished: Setting<Bits<4>>,
    end_of_input: Setting<Bits<4>>,
    failed: Setting<Bits<4>>,
    no_alternative: Setting<Bits<4>>,
    not_an_integer: Setting<Bits<4>>,
    wrong_operand: Setting<Bits<4>>,
    division_by_zero: Setting<Bits<4>>,
    out_of_range: Setting<Bits<4>>,
    unmapped_address: Setting<Bits<4>>,
    self_dependent: Setting<Bits<4>>,
    heap_exhausted: Setting<Bits<4>>,
    stack_exhausted: Setting<Bits<4>>,
}

impl Stops {
    pub fn new(several_cores: bool) -> Self {
        let code = |code: StopCode| number(code as usize);
        Self {
            sharing: Optional::new(several_cores, Default::default),
            is_catching: Optional::new(several_cores, Signal::default),
            running: number(RUNNING_CODE),
            finished: code(StopCode::Finished),
            end_of_input: code(StopCode::EndOfInput),
            failed: code(StopCode::Failed),
            no_alternative: code(StopCode::NoAlternative),
            not_an_integer: code(StopCode::NotAnInteger),
            wrong_operand: code(StopCode::WrongOperand),
            division_by_zero: code(StopCode::DivisionByZero),
            out_of_range: code(StopCode::IndexOutOfRange),
            unmapped_address: code(StopCode::UnmappedAddress),
            self_dependent: code(StopCode::SelfDependent),
            heap_exhausted: code(StopCode::HeapExhausted),
            stack_exhausted: code(StopCode::StackExhausted),
            ..Default::default()
        }
    }
}

impl Logic for Stops {
    #[hdl_gen]
    fn update(&mut self) {
        self.late.next = !self.collecting.val();
        self.stopping.next = !self.collecting.val();
        self.reason.next = self.heap_exhausted.val();
        self.place.next = self.state.val().last_template;
        if self.faults.val().wrong_operand {
            self.reason.next = self.wrong_operand.val();
        } else if self.faults.val().division_by_zero {
            self.reason.next = self.division_by_zero.val();
        } else if self.faults.val().out_of_range {
            self.reason.next = self.out_of_range.val();
        } else if self.faults.val().unmapped {
            self.reason.next = self.unmapped_address.val();
        } else if self.faults.val().end_of_input || self.halt.val() {
            self.reason.next = self.end_of_input.val();
        } else if self.state.val().mode == Mode::Finishing {
            self.reason.next = self.finished.val();
        } else if self.state.val().mode == Mode::Failing {
            self.reason.next = self.failed.val();
        } else if self.stack_full.val() {
            self.reason.next = self.stack_exhausted.val();
        } else if !self.far_heap_exhausted.val() {
            self.late.next = false;
            if self.read.val().self_dependent {
                self.reason.next = self.self_dependent.val();
                self.place.next = self.thunk.val();
            } else if self.decision.val().no_alternative {
                self.reason.next = self.no_alternative.val();
                self.place.next = self.state.val().table;
            } else if self.decision.val().not_an_integer {
                self.reason.next = self.not_an_integer.val();
                self.place.next = self.state.val().template;
            } else if !self.decision.val().heap_exhausted {
                self.stopping.next = false;
            }
        }
        for _present in 0..self.sharing.count() {
            self.is_catching.next = self.sharing.catches.val()
                && !self.sharing.raised.val().is_due
                && !self.faults.val().unmapped
                && !self.faults.val().end_of_input
                && !self.halt.val();
            self.sharing.caught.next.is_due = self.is_catching.val() && self.stopping.val();
            self.sharing.caught.next.code = self.reason.val();
            self.sharing.caught.next.template = self.place.val();
            if self.sharing.raised.val().is_due {
                self.late.next = !self.collecting.val();
                self.stopping.next = !self.collecting.val();
                self.reason.next = self.sharing.raised.val().code;
                self.place.next = self.sharing.raised.val().template;
            } else if self.is_catching.val() && self.late.val() {
                // The step is already the first of a pause.
                self.late.next = false;
                self.stopping.next = false;
            }
        }

        dff_setup!(self, clock, has_stopped, held_reason, held_place);
        dff_setup!(self, clock, held_activity);
        self.stopped.next = self.has_stopped.q.val();
        self.last_activity.next = self.held_activity.q.val();
        if self.step.val().enable && self.stopping.val() {
            self.held_activity.d.next = Activity::Stop;
        } else if self.step.val().enable {
            self.held_activity.d.next = self.decision.val().activity;
        }
        if self.step.val().reset {
            self.has_stopped.d.next = false;
        } else if self.step.val().enable {
            self.has_stopped.d.next = self.stopping.val();
            for _present in 0..self.sharing.count() {
                self.has_stopped.d.next = self.stopping.val() && !self.is_catching.val();
            }
            self.held_reason.d.next = self.reason.val();
            self.held_place.d.next = self.place.val();
        }

        // Serial counters need one more step's clocks, so the stop shows only when those are over.
        self.status.stopped.next = self.has_stopped.q.val() && self.datapath_ready.val();
        self.status.code.next = self.running.val();
        if self.has_stopped.q.val() && self.datapath_ready.val() {
            self.status.code.next = self.held_reason.q.val();
        }
        self.status.template.next = bit_cast::<16, ID_BITS>(self.state.val().template.to_bits());
        if self.has_stopped.q.val() {
            self.status.template.next = bit_cast::<16, ID_BITS>(self.held_place.q.val().to_bits());
        }
        self.status.collecting.next = self.held_activity.q.val() == Activity::Collection;
    }
}
