//! Chooses the source that the one operand multiplexer picks in each clock.

use reduceron_formats::{Geometry, Layout, OperandLayout, Source};
use rust_hdl::prelude::*;

use super::schedule::{MicroOp, Task};
use crate::control::{Decision, ReadOutcome};
use crate::spine::{SpineAction, SpineWrite};
use crate::templates::DecodedTemplate;
use crate::wires::{Offset, Row, Setting, code_of, mask, number, offset};

/// The sources that no template can name: a unit's result, the constructor that is returned, and a
/// value that is delivered again. Their codes follow the others, in that order.
pub const OWN_SOURCES: usize = 3;

pub type Code = Bits<5>;

/// Finds the template's operand for one field or register.
#[derive(Default, LogicBlock)]
struct Operands {
    pub row: Signal<In, Row>,
    pub part: Signal<In, Bits<3>>,
    pub code: Signal<Out, Code>,
    pub shares: Signal<Out, Bit>,
    code_at: Vec<Offset>,
    share_at: Vec<Offset>,
    code_mask: Setting<Code>,
}

impl Operands {
    fn new(operands: &[OperandLayout]) -> Self {
        Self {
            code_at: operands.iter().map(|one| offset(one.source)).collect(),
            share_at: operands.iter().map(|one| offset(one.share)).collect(),
            code_mask: mask(operands[0].source.width),
            ..Default::default()
        }
    }
}

impl Logic for Operands {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.code.next = self.row.val().get_bits::<5>(self.code_at[0].val().index()) & self.code_mask.val();
        self.shares.next = self.row.val().get_bit(self.share_at[0].val().index());
        for i in 1..self.code_at.len() {
            if self.part.val().index() == i {
                self.code.next = self.row.val().get_bits::<5>(self.code_at[i].val().index()) & self.code_mask.val();
                self.shares.next = self.row.val().get_bit(self.share_at[i].val().index());
            }
        }
    }
}

/// A step whose template does not run copies fields to themselves.
#[derive(Default, LogicBlock)]
pub struct OperandSelect {
    pub micro_op: Signal<In, MicroOp>,
    pub row: Signal<In, Row>,
    pub template: Signal<In, DecodedTemplate>,
    pub read: Signal<In, ReadOutcome>,
    pub decision: Signal<In, Decision>,
    pub spine_action: Signal<In, SpineAction>,
    pub spine: Signal<In, SpineWrite>,
    pub exits: Signal<In, Bit>,
    pub waiting: Signal<In, Bit>,
    /// The unit that the template or the mode waits for has its result.
    pub awaited: Signal<In, Bit>,
    pub code: Signal<Out, Code>,
    pub shares: Signal<Out, Bit>,
    own_field: Signal<Local, Code>,
    lane: Operands,
    registers: Operands,
    fields: Operands,
    value: Operands,
    first_at: Offset,
    second_at: Offset,
    alu_mask: Setting<Code>,
    field_code: Vec<Setting<Code>>,
    value_code: Setting<Code>,
    result_code: Setting<Code>,
    constructor_code: Setting<Code>,
    redelivered_code: Setting<Code>,
}

impl OperandSelect {
    pub fn new(geometry: &Geometry) -> Self {
        let layout = Layout::new(geometry);
        let [first, second] = layout.alus[0].operands;
        let code = |source| number(code_of(&layout, source));
        let [result_code, constructor_code, redelivered_code]: [_; OWN_SOURCES] =
            std::array::from_fn(|own| number(layout.sources.len() + own));
        Self {
            lane: Operands::new(&layout.lanes[0].fields),
            registers: Operands::new(&layout.registers),
            fields: Operands::new(&layout.fields),
            value: Operands::new(&[layout.value]),
            first_at: offset(first),
            second_at: offset(second),
            alu_mask: mask(first.width),
            field_code: ((0..geometry.fields as u8).map(Source::Field).map(code)).collect(),
            value_code: code(Source::Value),
            result_code,
            constructor_code,
            redelivered_code,
            ..Default::default()
        }
    }
}

impl Logic for OperandSelect {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.lane.row.next = self.row.val();
        self.lane.part.next = self.micro_op.val().part;
        self.registers.row.next = self.row.val();
        self.registers.part.next = self.micro_op.val().part;
        self.fields.row.next = self.row.val();
        self.fields.part.next = self.micro_op.val().part;
        self.value.row.next = self.row.val();
        self.value.part.next = self.micro_op.val().part;
        self.own_field.next = self.field_code[0].val();
        for i in 1..self.field_code.len() {
            if self.micro_op.val().part.index() == i {
                self.own_field.next = self.field_code[i].val();
            }
        }

        self.code.next = self.value_code.val();
        self.shares.next = false;
        if self.micro_op.val().task == Task::PickFirst {
            self.code.next = self.row.val().get_bits::<5>(self.first_at.val().index()) & self.alu_mask.val();
        } else if self.micro_op.val().task == Task::PickSecond {
            self.code.next = self.row.val().get_bits::<5>(self.second_at.val().index()) & self.alu_mask.val();
        } else if self.micro_op.val().task == Task::WriteRegister {
            self.code.next = self.registers.code.val();
            self.shares.next = self.registers.shares.val();
        } else if self.micro_op.val().task == Task::WriteField {
            self.code.next = self.own_field.val();
            if self.decision.val().runs {
                self.code.next = self.fields.code.val();
                self.shares.next = self.fields.shares.val();
            }
        } else if self.read.val().redelivers {
            // This is both the next value and the field whose hint is repaired.
            self.code.next = self.redelivered_code.val();
        } else if self.micro_op.val().task == Task::WriteNode {
            // An indirection and an update frame both hold the value, which is the default above.
            if !self.spine.val().has_port {
                self.code.next = self.lane.code.val();
                self.shares.next = self.lane.shares.val();
            } else if !self.spine.val().one_atom && !self.spine_action.val().claims {
                self.code.next = self.own_field.val();
            }
        } else if self.awaited.val() && (self.waiting.val() || (self.decision.val().runs && !self.exits.val())) {
            self.code.next = self.result_code.val();
        } else if self.decision.val().runs && self.template.val().constructs && !self.exits.val() {
            self.code.next = self.constructor_code.val();
        } else if self.decision.val().runs {
            self.code.next = self.value.code.val();
            self.shares.next = self.value.shares.val();
        }
    }
}
