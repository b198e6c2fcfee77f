//! The narrow datapath, which moves one atom in each clock so that it fits a small FPGA.
//!
//! One single-port memory, the store, holds the heap, both stacks, the registers and the fields. A
//! step first reads all that the control looks at, and then writes all that the control has decided.
//! The core waits until the last of those clocks.

mod depth;
mod map;
mod operand_mux;
mod operand_select;
mod planner;
mod read_buffer;
mod schedule;
mod store;

use reduceron_formats::{Config, Layout};
use rust_hdl::prelude::*;

use super::alu::Alu;
use super::sources::Sources;
use super::{DatapathPorts, Implementation};
use crate::collector::Root;
use crate::wires::{AtomBits, Id, Kind, Mode, Slots};
use operand_mux::OperandMux;
use operand_select::{OWN_SOURCES, OperandSelect};
use planner::Planner;
use read_buffer::ReadBuffer;
use schedule::{Schedule, Task};
use store::Store;

/// What a word of the store has beside its atom.
///
/// | Word | `first` | `second` | `id` |
/// |---|---|---|---|
/// | A node's first field | Bit 0 of the header's kind | Bit 1 of it | The header's id |
/// | A frame's return | `any` | `updates` | `table` |
/// | An update frame | `more` | | |
///
/// A return's atom has a bit for each of its frame's registers that has a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Label {
    pub first: Bit,
    pub second: Bit,
    pub id: Id,
}

#[derive(Default, LogicBlock)]
pub struct Narrow {
    pub ports: DatapathPorts,
    /// Which of the buffer's registers belong to the collector's root.
    in_root: Signal<Local, Slots>,
    root_atom: Signal<Local, AtomBits>,
    /// The one atom that moves in this clock.
    moving: Signal<Local, AtomBits>,
    planner: Planner,
    schedule: Schedule,
    store: Store,
    buffer: ReadBuffer,
    sources: Sources,
    select: OperandSelect,
    mux: OperandMux,
    alu: Alu,
    value: DFF<AtomBits>,
    first_operand: DFF<AtomBits>,
    second_operand: DFF<AtomBits>,
}

impl Narrow {
    pub fn new(config: &Config) -> Self {
        let geometry = &config.geometry;
        let layout = Layout::new(geometry);
        Self {
            ports: DatapathPorts::new(geometry),
            planner: Planner::new(geometry),
            schedule: Schedule::new(geometry, config.clocks_per_step),
            store: Store::new(config),
            buffer: ReadBuffer::new(config),
            sources: Sources::new(geometry),
            select: OperandSelect::new(geometry),
            mux: OperandMux::new(layout.sources.len() + OWN_SOURCES),
            alu: Alu::new(&layout.alus[0]),
            ..Default::default()
        }
    }
}

impl Implementation for Narrow {
    fn ports(&self) -> &DatapathPorts {
        &self.ports
    }

    fn ports_mut(&mut self) -> &mut DatapathPorts {
        &mut self.ports
    }
}

impl Logic for Narrow {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.planner.clock.next = self.ports.clock.val();
        self.planner.step.next = self.ports.step.val();
        self.planner.row.next = self.ports.row.val();
        self.planner.template.next = self.ports.template.val();
        self.planner.state.next = self.ports.control.state.val();
        self.planner.decision.next = self.ports.control.decision.val();
        self.planner.spine_action.next = self.ports.spine_action.val();
        self.planner.spine.next = self.ports.spine.write.val();
        self.planner.collecting.next = self.ports.collector.collecting.val();
        self.planner.in_top_frame.next = self.buffer.in_top_frame.val();

        self.schedule.plan.next = self.planner.plan.val();
        self.schedule.clock.next = self.ports.clock.val();
        self.schedule.step.next = self.ports.step.val();
        self.ports.control.ready.next = self.schedule.last_clock.val();
        self.ports.clocks.next = self.schedule.clocks.val();
        self.moving.next = self.mux.picked.val();
        if self.ports.step.val().reset {
            self.moving.next = self.ports.load_atom.val();
        } else if self.ports.collector.collecting.val() && (self.schedule.current.val().task == Task::WriteNode) {
            self.moving.next = self.ports.spine.write_atom.val();
        }

        self.store.clock.next = self.ports.clock.val();
        self.store.step.next = self.ports.step.val();
        self.store.micro_op.next = self.schedule.current.val();
        self.store.load.next = self.ports.load.val();
        self.store.state.next = self.ports.control.state.val();
        self.store.decision.next = self.ports.control.decision.val();
        self.store.spine_action.next = self.ports.spine_action.val();
        self.store.spine.next = self.ports.spine.write.val();
        self.store.collecting.next = self.ports.collector.collecting.val();
        self.store.root.next = self.ports.collector.root.val();
        self.store.next_root_index.next = self.ports.collector.next_index.val();
        self.store.next_visit.next = self.ports.collector.visit_address.val();
        self.store.in_new_frame.next = self.planner.in_new_frame.val();
        self.store.current_return.next = self.ports.control.current_return.val();
        self.store.lane_header.next = self.sources.headers[0].val();
        self.store.value_address.next = self.value.q.val().get_value_address();
        self.store.atom_in.next = self.moving.val();
        self.ports.control.collided.next = self.store.collided.val();
        self.ports.control.stack_full.next = self.store.full.val();
        self.ports.primitives.visited.next = self.store.visited.val();
        // Only a repair could meet the collector's read, and a narrow collector makes none.
        self.ports.collector.collided.next = false;
        self.ports.collector.visited.next = self.store.visited.val();
        self.ports.spine.update_depth.next = self.store.updates.val();
        self.ports.collector.frames.next = self.store.frames.val();
        self.ports.collector.updates.next = self.store.updates.val();

        self.buffer.clock.next = self.ports.clock.val();
        self.buffer.micro_op.next = self.schedule.previous.val();
        self.buffer.atom.next = self.store.atom.val();
        self.buffer.label.next = self.store.label.val();
        self.buffer.kept_registers.next = self.planner.filled_registers.val() | self.planner.plan.val().read_registers;
        self.buffer.kept_fields.next = self.planner.filled_fields.val() | self.planner.plan.val().read_fields;
        self.ports.control.header.next = self.buffer.header.val();
        self.ports.control.top_return.next = self.buffer.top_return.val();
        self.ports.spine.top_update.next = self.buffer.top_update.val();
        for i in 0..self.ports.registers.len() {
            self.ports.registers[i].next = self.buffer.registers[i].val();
            self.sources.registers[i].next = self.buffer.registers[i].val();
        }
        for i in 0..self.ports.fields.len() {
            self.ports.fields[i].next = self.buffer.fields[i].val();
            self.sources.fields[i].next = self.ports.updated_fields[i].val();
        }

        // The collector borrows the buffer. The store reads the node that it visits into the
        // fields, and the atoms of its root into the registers.
        self.ports.control.atoms_are_lent.next = self.ports.collector.collecting.val();
        self.ports.collector.visited_header.next = self.buffer.header.val();
        self.ports.collector.redex.next = self.buffer.top_update.val().redex;
        for i in 0..self.ports.fields.len() {
            self.ports.visited_fields[i].next = self.buffer.fields[i].val();
        }
        self.in_root.next = self.planner.filled_registers.val();
        if self.ports.collector.root.val() == Root::Node {
            self.in_root.next = self.planner.filled_fields.val();
        } else if self.ports.collector.root.val() == Root::Frame {
            self.in_root.next = self.buffer.in_top_frame.val();
        }
        for i in 0..self.ports.root_atoms.len() {
            self.ports.root_atoms[i].next = 0.into();
        }
        for i in 0..self.ports.registers.len() {
            self.root_atom.next = self.buffer.registers[i].val();
            if !self.in_root.val().get_bit(i) {
                self.root_atom.next.set_value_kind(Kind::Int);
            }
            self.ports.root_atoms[i].next = self.root_atom.val();
        }
        if self.ports.collector.root.val() == Root::Node {
            for i in self.ports.fields.len()..(self.ports.fields.len() + 1) {
                self.ports.root_atoms[i].next = self.value.q.val();
            }
        }

        self.sources.row.next = self.ports.row.val();
        self.sources.value.next = self.ports.spine.boxed_value.val();
        self.sources.addresses[0].next = self.ports.free_cells.val().first;

        self.select.micro_op.next = self.schedule.upcoming.val();
        self.select.row.next = self.ports.row.val();
        self.select.template.next = self.ports.template.val();
        self.select.read.next = self.ports.control.read.val();
        self.select.decision.next = self.ports.control.decision.val();
        self.select.spine_action.next = self.ports.spine_action.val();
        self.select.spine.next = self.ports.spine.write.val();
        self.select.exits.next = self.alu.exits.val();
        self.select.waiting.next = self.ports.control.state.val().mode == Mode::Waiting;
        self.select.awaited.next = self.ports.control.awaited.val();

        self.mux.clock.next = self.ports.clock.val();
        self.mux.code.next = self.select.code.val();
        self.mux.shares.next = self.select.shares.val();
        for i in 0..self.sources.atoms.len() {
            self.mux.sources[i].next = self.sources.atoms[i].val();
        }
        for i in self.sources.atoms.len()..(self.sources.atoms.len() + 1) {
            self.mux.sources[i].next = self.alu.result.val();
            self.mux.sources[i + 1].next = self.ports.primitives.result.val();
            self.mux.sources[i + 2].next = self.ports.constructor.val();
            self.mux.sources[i + 3].next = self.ports.control.redelivered.val();
        }

        self.first_operand.clock.next = self.ports.clock.val();
        self.first_operand.d.next = self.first_operand.q.val();
        if self.schedule.current.val().task == Task::PickFirst {
            self.first_operand.d.next = self.moving.val();
        }
        self.second_operand.clock.next = self.ports.clock.val();
        self.second_operand.d.next = self.second_operand.q.val();
        if self.schedule.current.val().task == Task::PickSecond {
            self.second_operand.d.next = self.moving.val();
        }
        self.ports.primitives.a.next = self.first_operand.q.val();
        self.ports.primitives.b.next = self.second_operand.q.val();
        self.alu.row.next = self.ports.row.val();
        self.alu.a.next = self.first_operand.q.val().get_value_payload();
        self.alu.b.next = self.second_operand.q.val().get_value_payload();
        self.ports.control.exits.next = self.alu.exits.val();

        // The last clock moves the next value. To keep the value, the multiplexer picks its boxed
        // form, which is wrong for a constructor that stays unboxed. The register then just holds.
        self.ports.control.value.next = self.value.q.val();
        self.ports.spine.value.next = self.value.q.val();
        self.ports.control.evaluated.next = self.moving.val();
        self.value.clock.next = self.ports.clock.val();
        self.value.d.next = self.value.q.val();
        if self.ports.step.val().reset {
            self.value.d.next = 0.into();
        } else if self.ports.step.val().enable && (self.ports.control.decision.val().runs
            || self.ports.control.decision.val().boxes || !self.ports.spine_action.val().unboxed)
        {
            self.value.d.next = self.moving.val();
        }
    }
}
