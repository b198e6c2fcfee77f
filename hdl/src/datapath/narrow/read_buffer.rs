//! Holds what a step reads from the store, for the control and the operand multiplexer.

use reduceron_formats::{Config, MAX_REGISTERS};
use rust_hdl::prelude::*;

use super::Label;
use super::schedule::{MicroOp, Task};
use crate::wires::{
    AddressMask, AtomBits, Header, NodeKind, Return, Setting, Slots, UpdateFrame, mask, several,
};

#[derive(Default, LogicBlock)]
pub struct ReadBuffer {
    pub clock: Signal<In, Clock>,
    /// The micro-operation that read `atom` and `label`.
    pub micro_op: Signal<In, MicroOp>,
    pub atom: Signal<In, AtomBits>,
    pub label: Signal<In, Label>,
    /// The others are emptied.
    pub kept_registers: Signal<In, Slots>,
    pub kept_fields: Signal<In, Slots>,
    pub registers: Vec<Signal<Out, AtomBits>>,
    pub fields: Vec<Signal<Out, AtomBits>>,
    pub header: Signal<Out, Header>,
    pub top_return: Signal<Out, Return>,
    /// The registers that have a word in that frame.
    pub in_top_frame: Signal<Out, Slots>,
    pub top_update: Signal<Out, UpdateFrame>,
    register: Vec<DFF<AtomBits>>,
    field: Vec<DFF<AtomBits>>,
    held_header: DFF<Header>,
    held_return: DFF<Return>,
    held_update: DFF<UpdateFrame>,
    held_slots: DFF<Slots>,
    all_registers: Setting<Slots>,
    address_mask: AddressMask,
}

impl ReadBuffer {
    pub fn new(config: &Config) -> Self {
        let (registers, fields) = (config.geometry.registers, config.geometry.fields);
        Self {
            registers: several(registers),
            fields: several(fields),
            register: several(registers),
            field: several(fields),
            all_registers: mask(registers),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for ReadBuffer {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, held_header, held_return, held_update, held_slots);
        self.header.next = self.held_header.q.val();
        self.top_return.next = self.held_return.q.val();
        self.top_update.next = self.held_update.q.val();
        self.in_top_frame.next = self.held_slots.q.val();

        for i in 0..self.register.len() {
            self.registers[i].next = self.register[i].q.val();
            self.register[i].clock.next = self.clock.val();
            self.register[i].d.next = self.register[i].q.val();
            if !self.kept_registers.val().get_bit(i) {
                self.register[i].d.next = 0.into();
            } else if (self.micro_op.val().task == Task::ReadRegister) && (self.micro_op.val().part.index() == i) {
                self.register[i].d.next = self.atom.val();
            }
        }
        for i in 0..self.field.len() {
            self.fields[i].next = self.field[i].q.val();
            self.field[i].clock.next = self.clock.val();
            self.field[i].d.next = self.field[i].q.val();
            if !self.kept_fields.val().get_bit(i) {
                self.field[i].d.next = 0.into();
            } else if (self.micro_op.val().task == Task::ReadField) && (self.micro_op.val().part.index() == i) {
                self.field[i].d.next = self.atom.val();
            }
        }

        if (self.micro_op.val().task == Task::ReadField) && (self.micro_op.val().part == 0) {
            self.held_header.d.next.id = self.label.val().id;
            if self.label.val().first && self.label.val().second {
                self.held_header.d.next.kind = NodeKind::Hole;
            } else if self.label.val().second {
                self.held_header.d.next.kind = NodeKind::Indirection;
            } else if self.label.val().first {
                self.held_header.d.next.kind = NodeKind::Thunk;
            } else {
                self.held_header.d.next.kind = NodeKind::Value;
            }
        }
        if self.micro_op.val().task == Task::ReadReturn {
            self.held_return.d.next.any = self.label.val().first;
            self.held_return.d.next.updates = self.label.val().second;
            self.held_return.d.next.table = self.label.val().id.into();
            self.held_slots.d.next = self.atom.val().get_value_payload().get_bits::<MAX_REGISTERS>(0) & self.all_registers.val();
        }
        if self.micro_op.val().task == Task::ReadUpdate {
            self.held_update.d.next.more = self.label.val().first;
            self.held_update.d.next.redex = self.atom.val().get_value_address() & self.address_mask.val();
        }
    }
}
