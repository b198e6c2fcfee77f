//! Works out the next cycle's control registers, as if no side exit were taken.

use reduceron_formats::{Config, Layout, MAX_REGISTERS, Source, UnitOp};
use rust_hdl::prelude::*;

use super::dispatch::Dispatch;
use super::{Decision, ReadOutcome};
use crate::instantiate::code_of;
use crate::spine::SpineStep;
use crate::templates::Orders;
use crate::wires::{Address, AtomBits, Id, Kind, Mode, Now, Return, Setting, Slots, mask, number};

/// The continuation that the template's step works for.
#[derive(Default, LogicBlock)]
struct Continuation {
    pub current: Signal<In, Return>,
    pub top: Signal<In, Return>,
    pub orders: Signal<In, Orders>,
    pub called: Signal<In, Bit>,
    pub chosen: Signal<Out, Return>,
}

impl Logic for Continuation {
    #[hdl_gen]
    fn update(&mut self) {
        self.chosen.next = self.current.val();
        if self.orders.val().new_frame {
            self.chosen.next.table = self.orders.val().table;
            self.chosen.next.any = self.orders.val().any;
            self.chosen.next.updates = false;
        } else if self.orders.val().callers_frame && !self.called.val() {
            self.chosen.next = self.top.val();
        }
    }
}

#[derive(Default, LogicBlock)]
pub struct Sequencer {
    pub now: Signal<In, Now>,
    pub orders: Signal<In, Orders>,
    pub read: Signal<In, ReadOutcome>,
    pub spine: Signal<In, SpineStep>,
    pub decision: Signal<In, Decision>,
    /// After the spine unit.
    pub value: Signal<In, AtomBits>,
    pub evaluated: Signal<In, AtomBits>,
    pub redelivered: Signal<In, AtomBits>,
    pub top_return: Signal<In, Return>,
    /// Of the unit that the mode or else the template waits for.
    pub unit_done: Signal<In, Bit>,

    pub following: Signal<Out, Now>,
    /// What a frame that is pushed now returns to.
    pub current_return: Signal<Out, Return>,
    pub awaited: Signal<Out, Bit>,

    delivered: Signal<Local, AtomBits>,
    restarts_unit: Signal<Local, Bit>,
    repairable: Signal<Local, Bit>,
    continuation: Continuation,
    first_delivery: Dispatch,
    second_delivery: Dispatch,
    id_mask: Setting<Id>,
    address_mask: Setting<Address>,
    all_saved: Setting<Bits<4>>,
    /// One bit for each source code.
    alu_codes: Setting<Bits<32>>,
    unit_of_op: Vec<Setting<Bits<3>>>,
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
            all_saved: number(MAX_REGISTERS),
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
    reason = "each term rules out one kind of step"
)]
impl Logic for Sequencer {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.current_return.next.table = self.now.val().table;
        self.current_return.next.any = self.now.val().any;
        self.current_return.next.updates = self.spine.val().updates;
        self.continuation.current.next = self.current_return.val();
        self.continuation.top.next = self.top_return.val();
        self.continuation.orders.next = self.orders.val();
        self.continuation.called.next = self.decision.val().called;

        // Every step goes through the dispatch, so that no choice is left to make after it.
        self.delivered.next = self.evaluated.val();
        self.first_delivery.key.next = 0.into();
        if !self.orders.val().evaluates || self.alu_codes.val().get_bit(self.orders.val().value_source.index()) {
            self.delivered.next.set_value_kind(Kind::Int);
        }
        if !self.orders.val().evaluates && !(self.orders.val().constructs && self.continuation.chosen.val().any) {
            self.first_delivery.key.next = self.orders.val().target;
        }
        self.first_delivery.atom.next = self.delivered.val();
        self.first_delivery.base.next = 0.into();
        if self.orders.val().evaluates || self.orders.val().constructs {
            self.first_delivery.base.next = self.continuation.chosen.val().table;
        }
        self.first_delivery.any.next = self.continuation.chosen.val().any;
        self.second_delivery.key.next = 0.into();
        self.second_delivery.atom.next = self.redelivered.val();
        self.second_delivery.base.next = self.now.val().table;
        self.second_delivery.any.next = self.now.val().any;

        self.restarts_unit.next = false;
        for op in 0..self.unit_of_op.len() {
            if self.orders.val().unit_op.index() == op {
                self.restarts_unit.next =
                    self.orders.val().start && (self.orders.val().unit == self.unit_of_op[op].val());
            }
        }
        self.awaited.next = self.unit_done.val() && ((self.now.val().mode == Mode::Waiting)
            || (self.orders.val().awaits && !self.restarts_unit.val()));

        self.following.next = self.now.val();
        self.following.next.just_read = false;
        self.following.next.origin = self.value.val().get_value_address() & self.address_mask.val();
        self.following.next.origin_field = 0.into();
        self.repairable.next = self.decision.val().matched
            && (self.value.val().get_value_kind() == Kind::Pointer) && self.value.val().get_value_shared();
        if self.decision.val().runs {
            self.following.next.last_template = self.now.val().template;
            self.following.next.template = self.first_delivery.target.val();
            self.following.next.just_read = self.first_delivery.reads.val();
            self.following.next.unboxed = self.orders.val().constructs;
            self.following.next.unit = self.orders.val().unit;
            self.following.next.table = self.continuation.chosen.val().table;
            self.following.next.any = self.continuation.chosen.val().any;
            self.following.next.updates = self.continuation.chosen.val().updates;
            if self.orders.val().new_frame {
                self.following.next.saved = self.orders.val().saved;
            } else if self.orders.val().callers_frame && !self.decision.val().called {
                self.following.next.saved = self.all_saved.val();
            }

            if self.orders.val().evaluates {
                self.following.next.mode = Mode::Delivered;
                for i in 0..self.field_code.len() {
                    if self.repairable.val() && (self.orders.val().value_source == self.field_code[i].val()) {
                        self.following.next.origin_field = self.field_slot[i].val();
                    }
                }
            } else if self.orders.val().constructs {
                self.following.next.mode = Mode::Delivered;
            } else if self.orders.val().jumps && (self.orders.val().new_frame || self.orders.val().callers_frame) {
                self.following.next.mode = Mode::Called;
            } else if self.orders.val().jumps || self.awaited.val() {
                self.following.next.mode = Mode::Plain;
            } else if self.orders.val().awaits {
                self.following.next.mode = Mode::Waiting;
            } else if self.orders.val().finishes {
                self.following.next.mode = Mode::Finishing;
            } else {
                self.following.next.mode = Mode::Failing;
            }
        } else {
            self.following.next.unboxed = self.spine.val().unboxed && !self.decision.val().boxes;
            self.following.next.updates = self.spine.val().updates;
            if self.read.val().redelivers {
                self.following.next.template = self.second_delivery.target.val();
                self.following.next.just_read = self.second_delivery.reads.val();
            } else if self.decision.val().wants_default {
                self.following.next.template = self.now.val().table;
                self.following.next.any = true;
            } else if self.decision.val().wants_slow_path {
                self.following.next.template = self.orders.val().slow_path;
            }

            if self.decision.val().admitted && self.decision.val().called {
                self.following.next.mode = Mode::Called;
            } else if self.decision.val().admitted && self.decision.val().matched {
                self.following.next.mode = Mode::Matched;
            } else if (self.now.val().mode == Mode::Waiting) && self.unit_done.val() {
                self.following.next.mode = Mode::Plain;
            }
        }
        self.following.next.template = self.following.val().template & self.id_mask.val();
    }
}
