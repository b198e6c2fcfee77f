//! Says whether the pager's instruction jumps.

use reduceron_formats::{Geometry, LINE_FIELDS};
use reduceron_microcode::{Condition, Instruction};
use rust_hdl::prelude::*;

use super::LineHeader;
use crate::wires::{AtomBits, Kind, NodeKind, Setting, number};

#[derive(Default, LogicBlock)]
pub struct Branch {
    pub instruction: Signal<In, Instruction>,
    pub last: Signal<In, AtomBits>,
    pub header: Signal<In, LineHeader>,
    /// The line's first two fields.
    pub first_field: Signal<In, AtomBits>,
    pub second_field: Signal<In, AtomBits>,
    /// These four are the conditions of the same names.
    pub no_cells: Signal<In, Bit>,
    pub swept: Signal<In, Bit>,
    pub evicted: Signal<In, Bit>,
    pub arrays_asked: Signal<In, Bit>,
    pub jumps: Signal<Out, Bit>,
    is_pointer: Signal<Local, Bit>,
    is_selector: Signal<Local, Bit>,
    has_more_parts: Signal<Local, Bit>,
    holds: Signal<Local, Bit>,
    /// For each part of a frame, how many registers it and those before it hold.
    registers_through: Vec<Setting<Bits<4>>>,
}

impl Branch {
    pub fn new(geometry: &Geometry) -> Self {
        let parts = 1..=geometry.frame_lines();
        Self {
            registers_through: parts.map(|parts| number(parts * LINE_FIELDS)).collect(),
            ..Default::default()
        }
    }
}

impl Logic for Branch {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.is_pointer.next = self.last.val().get_value_kind() == Kind::Pointer;
        self.is_selector.next = (self.header.val().kind == NodeKind::Thunk)
            && (self.first_field.val().get_value_kind() == Kind::Pointer) && self.first_field.val().get_value_shared()
            && (self.second_field.val().get_value_kind() == Kind::Constructor) && self.second_field.val().get_value_thunk();
        self.has_more_parts.next = false;
        for i in 0..self.registers_through.len() {
            if self.instruction.val().part.index() == i {
                self.has_more_parts.next = self.header.val().saved > self.registers_through[i].val();
            }
        }
        self.holds.next = false;
        match self.instruction.val().condition {
            Condition::Never => self.holds.next = false,
            Condition::Zero => self.holds.next = !self.last.val().get_value_payload().any(),
            Condition::Negative => self.holds.next = self.last.val().get_value_payload().get_bit(31),
            Condition::Pointer => self.holds.next = self.is_pointer.val(),
            Condition::Far => self.holds.next = self.is_pointer.val() && self.last.val().get_value_far().all(),
            Condition::Indirection => self.holds.next = self.header.val().kind == NodeKind::Indirection,
            Condition::Selector => self.holds.next = self.is_selector.val(),
            Condition::MoreParts => self.holds.next = self.has_more_parts.val(),
            Condition::NoCells => self.holds.next = self.no_cells.val(),
            Condition::Swept => self.holds.next = self.swept.val(),
            Condition::Evicted => self.holds.next = self.evicted.val(),
            Condition::ArraysAsked => self.holds.next = self.arrays_asked.val(),
        }
        self.jumps.next = self.holds.val() != self.instruction.val().negated;
    }
}
