//! Finds the atoms that a step has to move, so that the schedule can skip the others.
//!
//! An empty register or field has no word in the store. The read buffer keeps its atoms from step to
//! step, so it reads only the words that have changed.

use reduceron_formats::{Geometry, Layout, OperandLayout, Source};
use rust_hdl::prelude::*;

use super::operand_select::Code;
use crate::control::Decision;
use crate::spine::{SpineAction, SpineWrite};
use crate::templates::DecodedTemplate;
use crate::wires::{
    ControlState, Mode, Offset, Row, Setting, Slots, StepControl, code_of, mask, number, offset,
};

/// The fields or registers for which each task of the same name is needed.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Plan {
    pub read_fields: Slots,
    pub read_registers: Slots,
    pub read_update: Slots,
    /// These three are right from the clock after `PickFirst`.
    pub write_node: Slots,
    pub write_registers: Slots,
    pub write_fields: Slots,
}

/// Sorts the template's operands for the registers, or for the fields.
#[derive(Default, LogicBlock)]
struct Survey {
    pub row: Signal<In, Row>,
    /// Those that are not empty.
    pub filled: Signal<Out, Slots>,
    /// Those that name the register of their own number, and do not share it.
    pub kept: Signal<Out, Slots>,
    code: Signal<Local, Code>,
    code_at: Vec<Offset>,
    share_at: Vec<Offset>,
    slot: Vec<Setting<Slots>>,
    own_code: Vec<Setting<Code>>,
    code_mask: Setting<Code>,
    empty_code: Setting<Code>,
}

impl Survey {
    fn new(layout: &Layout, operands: &[OperandLayout]) -> Self {
        let register_code = |register| number(code_of(layout, Source::Register(register)));
        Self {
            code_at: operands.iter().map(|one| offset(one.source)).collect(),
            share_at: operands.iter().map(|one| offset(one.share)).collect(),
            slot: (0..operands.len()).map(|slot| number(1 << slot)).collect(),
            own_code: (0..operands.len() as u8).map(register_code).collect(),
            code_mask: mask(operands[0].source.width),
            empty_code: number(code_of(layout, Source::Empty)),
            ..Default::default()
        }
    }
}

impl Logic for Survey {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.filled.next = 0.into();
        self.kept.next = 0.into();
        for i in 0..self.slot.len() {
            self.code.next = self.row.val().get_bits::<5>(self.code_at[i].val().index()) & self.code_mask.val();
            if self.code.val() != self.empty_code.val() {
                self.filled.next = self.filled.val() | self.slot[i].val();
            }
            if (self.code.val() == self.own_code[i].val()) && !self.row.val().get_bit(self.share_at[i].val().index()) {
                self.kept.next = self.kept.val() | self.slot[i].val();
            }
        }
    }
}

#[derive(Default, LogicBlock)]
pub struct Planner {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub row: Signal<In, Row>,
    pub template: Signal<In, DecodedTemplate>,
    pub state: Signal<In, ControlState>,
    pub decision: Signal<In, Decision>,
    pub spine_action: Signal<In, SpineAction>,
    pub spine: Signal<In, SpineWrite>,
    pub collecting: Signal<In, Bit>,
    /// The registers of the top frame.
    pub in_top_frame: Signal<In, Slots>,
    pub plan: Signal<Out, Plan>,
    /// Those that have a word in the store.
    pub filled_registers: Signal<Out, Slots>,
    pub filled_fields: Signal<Out, Slots>,
    /// The registers of a frame that is pushed in this step.
    pub in_new_frame: Signal<Out, Slots>,

    /// The registers that the template fills with something new.
    changed: Signal<Local, Slots>,
    /// The fields may have come from the heap, and no template takes them, so the store must.
    saves_fields: Signal<Local, Bit>,
    registers: Survey,
    fields: Survey,
    stored_registers: DFF<Slots>,
    stored_fields: DFF<Slots>,
    /// Those of which the read buffer has no copy.
    unread_registers: DFF<Slots>,
    unread_fields: DFF<Slots>,
    node_writes: DFF<Slots>,
    register_writes: DFF<Slots>,
    field_writes: DFF<Slots>,
    all_registers: Setting<Slots>,
    all_fields: Setting<Slots>,
}

impl Planner {
    pub fn new(geometry: &Geometry) -> Self {
        let layout = Layout::new(geometry);
        Self {
            registers: Survey::new(&layout, &layout.registers),
            fields: Survey::new(&layout, &layout.fields),
            all_registers: mask(geometry.registers),
            all_fields: mask(geometry.fields),
            ..Default::default()
        }
    }
}

impl Logic for Planner {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, stored_registers, stored_fields, unread_registers, unread_fields);
        dff_setup!(self, clock, node_writes, register_writes, field_writes);
        self.registers.row.next = self.row.val();
        self.fields.row.next = self.row.val();
        self.filled_registers.next = self.stored_registers.q.val();
        self.filled_fields.next = self.stored_fields.q.val();
        self.in_new_frame.next = self.stored_registers.q.val() & !(self.all_registers.val() << self.state.val().saved);

        self.plan.next.read_registers = self.unread_registers.q.val() & self.stored_registers.q.val();
        self.plan.next.read_fields = self.unread_fields.q.val() & self.stored_fields.q.val();
        self.plan.next.read_update = 0.into();
        if self.collecting.val() {
            self.plan.next.read_registers = self.all_registers.val();
        }
        if self.collecting.val() || self.state.val().just_read {
            self.plan.next.read_fields = self.all_fields.val();
        }
        if self.collecting.val() || (self.state.val().updates && (self.state.val().mode == Mode::Delivered)) {
            self.plan.next.read_update = 1.into();
        }
        self.plan.next.write_node = self.node_writes.q.val();
        self.plan.next.write_registers = self.register_writes.q.val();
        self.plan.next.write_fields = self.field_writes.q.val();

        self.node_writes.d.next = self.spine.val().writes_fields & self.all_fields.val();
        if self.decision.val().takes_first {
            self.node_writes.d.next = self.all_fields.val();
        } else if self.spine_action.val().claims {
            self.node_writes.d.next = 3.into();
        }
        self.changed.next = self.registers.filled.val() & !(self.registers.kept.val() & self.stored_registers.q.val());
        self.register_writes.d.next = 0.into();
        if self.decision.val().pushes_frame {
            self.register_writes.d.next = self.registers.filled.val();
        } else if self.decision.val().runs && !self.template.val().callers_frame {
            self.register_writes.d.next = self.changed.val();
        }
        self.saves_fields.next = (self.state.val().mode == Mode::Delivered) && !self.collecting.val();
        self.field_writes.d.next = 0.into();
        if self.decision.val().runs && (self.template.val().constructs || self.template.val().awaits) {
            // The next value depends on the side exit, which needs a clock after `PickSecond`.
            self.field_writes.d.next = self.fields.filled.val() | 1;
        } else if self.decision.val().runs {
            self.field_writes.d.next = self.fields.filled.val();
        } else if self.saves_fields.val() {
            self.field_writes.d.next = self.all_fields.val();
        }

        if self.step.val().reset {
            self.stored_registers.d.next = 0.into();
            self.stored_fields.d.next = 0.into();
        } else if self.step.val().enable {
            self.unread_registers.d.next = self.register_writes.q.val() & self.changed.val();
            self.unread_fields.d.next = self.field_writes.q.val();
            if self.collecting.val() {
                self.unread_registers.d.next = self.all_registers.val();
                self.unread_fields.d.next = self.all_fields.val();
            }
            if self.decision.val().pops_frame {
                self.stored_registers.d.next = self.in_top_frame.val();
                self.unread_registers.d.next = self.all_registers.val();
            } else if self.decision.val().runs && self.template.val().callers_frame {
                self.stored_registers.d.next = self.in_new_frame.val();
            } else if self.decision.val().runs {
                self.stored_registers.d.next = self.registers.filled.val();
            }
            if self.decision.val().runs || self.saves_fields.val() {
                self.stored_fields.d.next = self.field_writes.q.val();
            }
        }
    }
}
