//! Works out the next step's control registers, as if no side exit were taken.

use reduceron_formats::{Config, Layout, MAX_REGISTERS, Source, UnitOp};
use rust_hdl::prelude::*;

use super::dispatch::Dispatch;
use super::{Decision, ReadOutcome};
use crate::pager::PagerControl;
use crate::spine::SpineAction;
use crate::templates::DecodedTemplate;
use crate::wires::{
    AddressMask, AtomBits, ControlState, IdMask, Kind, Mode, Return, Setting, Slots, code_of, mask,
    number,
};

/// Chooses the continuation that the template's transfer works for: a new one, the caller's, or else
/// the current one.
#[derive(Default, LogicBlock)]
struct Continuation {
    pub current: Signal<In, Return>,
    pub top: Signal<In, Return>,
    pub template: Signal<In, DecodedTemplate>,
    pub called: Signal<In, Bit>,
    pub chosen: Signal<Out, Return>,
}

impl Logic for Continuation {
    #[hdl_gen]
    fn update(&mut self) {
        self.chosen.next = self.current.val();
        if self.template.val().new_frame {
            self.chosen.next.table = self.template.val().table;
            self.chosen.next.any = self.template.val().any;
            self.chosen.next.updates = false;
        } else if self.template.val().callers_frame && !self.called.val() {
            self.chosen.next = self.top.val();
        }
    }
}

#[derive(Default, LogicBlock)]
pub struct Sequencer {
    pub state: Signal<In, ControlState>,
    pub template: Signal<In, DecodedTemplate>,
    pub read: Signal<In, ReadOutcome>,
    pub spine: Signal<In, SpineAction>,
    pub decision: Signal<In, Decision>,
    /// The value once its redex is updated.
    pub value: Signal<In, AtomBits>,
    pub evaluated: Signal<In, AtomBits>,
    pub redelivered: Signal<In, AtomBits>,
    pub top_return: Signal<In, Return>,
    pub pager: Signal<In, PagerControl>,
    /// The unit that the mode, or else the template, waits for has its result.
    pub unit_done: Signal<In, Bit>,

    pub next_state: Signal<Out, ControlState>,
    /// Where a frame that is pushed in this step returns to.
    pub current_return: Signal<Out, Return>,
    /// The unit's result becomes the value.
    pub awaited: Signal<Out, Bit>,

    delivered: Signal<Local, AtomBits>,
    /// The template starts the very unit that it awaits, whose `done` is then out of date.
    restarts_unit: Signal<Local, Bit>,
    /// The fields are those of a shared node, in which a stale hint is worth repairing.
    repairable: Signal<Local, Bit>,
    continuation: Continuation,
    /// For the template's own transfer, and for a value that is delivered again.
    first_delivery: Dispatch,
    second_delivery: Dispatch,
    id_mask: IdMask,
    address_mask: AddressMask,
    /// Stands in for the count that a stack which does not spill leaves out.
    all_saved: Setting<Bits<4>>,
    /// One bit for each source code, set if it names an ALU.
    alu_codes: Setting<Bits<32>>,
    unit_of_op: Vec<Setting<Bits<4>>>,
    /// The source code of each field whose hint may be repaired, and the field as a slot.
    field_code: Vec<Setting<Bits<5>>>,
    field_slot: Vec<Setting<Slots>>,
}

impl Sequencer {
    pub fn new(config: &Config) -> Self {
        let layout = Layout::new(&config.geometry);
        let repaired = 0..config.geometry.fields * usize::from(config.repair_hints);
        let field_code = |field| number(code_of(&layout, Source::Field(field as u8)));
        Self {
            id_mask: mask(config.geometry.id_bits()),
            address_mask: mask(config.address_bits()),
            first_delivery: Dispatch::new(&config.geometry),
            second_delivery: Dispatch::new(&config.geometry),
            all_saved: number(if config.has_far_memory() {
                0
            } else {
                MAX_REGISTERS
            }),
            alu_codes: number((u32::MAX << code_of(&layout, Source::Alu(0))) as usize),
            unit_of_op: UnitOp::ALL.map(|op| number(op.unit() as usize)).into(),
            field_code: repaired.clone().map(field_code).collect(),
            field_slot: repaired.map(|field| number(1 << field)).collect(),
            ..Default::default()
        }
    }
}

#[allow(
    clippy::nonminimal_bool,
    reason = "each term rules out one kind of transfer"
)]
impl Logic for Sequencer {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.current_return.next.table = self.state.val().table;
        self.current_return.next.any = self.state.val().any;
        self.current_return.next.updates = self.spine.val().updates;
        self.current_return.next.saved = self.state.val().saved;
        self.continuation.current.next = self.current_return.val();
        self.continuation.top.next = self.top_return.val();
        self.continuation.template.next = self.template.val();
        self.continuation.called.next = self.decision.val().called;

        // Every kind of transfer goes through the dispatch, so that no multiplexer lies between it
        // and the template memory. A jump is an integer in table 0, with the target as its key.
        self.delivered.next = self.evaluated.val();
        self.first_delivery.key.next = 0.into();
        if !self.template.val().evaluates || self.alu_codes.val().get_bit(self.template.val().value_source.index()) {
            self.delivered.next.set_value_kind(Kind::Int);
        }
        if !self.template.val().evaluates && !(self.template.val().constructs && self.continuation.chosen.val().any) {
            self.first_delivery.key.next = self.template.val().target;
        }
        self.first_delivery.atom.next = self.delivered.val();
        self.first_delivery.base.next = 0.into();
        if self.template.val().evaluates || self.template.val().constructs {
            self.first_delivery.base.next = self.continuation.chosen.val().table;
        }
        self.first_delivery.any.next = self.continuation.chosen.val().any;
        self.second_delivery.key.next = 0.into();
        self.second_delivery.atom.next = self.redelivered.val();
        self.second_delivery.base.next = self.state.val().table;
        self.second_delivery.any.next = self.state.val().any;

        self.restarts_unit.next = false;
        for op in 0..self.unit_of_op.len() {
            if self.template.val().unit_op.index() == op {
                self.restarts_unit.next =
                    self.template.val().start && (self.template.val().unit == self.unit_of_op[op].val());
            }
        }
        // The top bits of the codes tell the wide unit's results, and the operations that replace them.
        if self.template.val().unit.get_bit(3) {
            self.restarts_unit.next = !self.template.val().start && self.template.val().unit_op.get_bit(4);
        }
        self.awaited.next = self.unit_done.val() && ((self.state.val().mode == Mode::Waiting)
            || (self.template.val().awaits && !self.restarts_unit.val()));

        self.next_state.next = self.state.val();
        self.next_state.next.just_read = false;
        self.next_state.next.origin = self.value.val().get_value_address() & self.address_mask.val();
        self.next_state.next.origin_field = 0.into();
        self.repairable.next = self.decision.val().matched
            && (self.value.val().get_value_kind() == Kind::Pointer) && self.value.val().get_value_shared();
        if self.decision.val().runs {
            self.next_state.next.last_template = self.state.val().template;
            self.next_state.next.template = self.first_delivery.target.val();
            self.next_state.next.just_read = self.first_delivery.reads.val();
            self.next_state.next.unboxed = self.template.val().constructs;
            self.next_state.next.unit = self.template.val().unit;
            self.next_state.next.table = self.continuation.chosen.val().table;
            self.next_state.next.any = self.continuation.chosen.val().any;
            self.next_state.next.updates = self.continuation.chosen.val().updates;
            if self.template.val().new_frame {
                self.next_state.next.saved = self.template.val().saved;
            } else if self.template.val().callers_frame && !self.decision.val().called {
                self.next_state.next.saved = self.top_return.val().saved | self.all_saved.val();
            }

            if self.template.val().evaluates {
                self.next_state.next.mode = Mode::Delivered;
                for i in 0..self.field_code.len() {
                    if self.repairable.val() && (self.template.val().value_source == self.field_code[i].val()) {
                        self.next_state.next.origin_field = self.field_slot[i].val();
                    }
                }
            } else if self.template.val().constructs {
                self.next_state.next.mode = Mode::Delivered;
            } else if self.template.val().jumps && (self.template.val().new_frame || self.template.val().callers_frame) {
                self.next_state.next.mode = Mode::Called;
            } else if self.template.val().jumps || self.awaited.val() {
                self.next_state.next.mode = Mode::Plain;
            } else if self.template.val().awaits {
                self.next_state.next.mode = Mode::Waiting;
            } else if self.template.val().finishes {
                self.next_state.next.mode = Mode::Finishing;
            } else {
                self.next_state.next.mode = Mode::Failing;
            }
        } else {
            self.next_state.next.unboxed = (self.spine.val().unboxed && !self.decision.val().boxes) || self.pager.val().unboxes;
            self.next_state.next.updates = self.spine.val().updates;
            if self.read.val().redelivers && (self.state.val().mode == Mode::Delivered) {
                self.next_state.next.template = self.second_delivery.target.val();
                self.next_state.next.just_read = self.second_delivery.reads.val();
            } else if self.decision.val().wants_default {
                self.next_state.next.template = self.state.val().table;
                self.next_state.next.any = true;
            } else if self.decision.val().wants_slow_path {
                self.next_state.next.template = self.template.val().slow_path;
            }

            if self.decision.val().admitted && self.decision.val().called {
                self.next_state.next.mode = Mode::Called;
            } else if self.decision.val().admitted && self.decision.val().matched {
                self.next_state.next.mode = Mode::Matched;
            } else if ((self.state.val().mode == Mode::Waiting) && self.unit_done.val())
                // The value may go far, and its cell is then not there to be recycled or repaired.
                || ((self.state.val().mode == Mode::Matched) && self.pager.val().paused)
            {
                self.next_state.next.mode = Mode::Plain;
            }
        }
        self.next_state.next.template = self.next_state.val().template & self.id_mask.val();
    }
}
