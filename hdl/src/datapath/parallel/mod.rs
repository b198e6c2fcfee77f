//! The parallel datapath, which does a whole step in one clock.
//!
//! Each operand has its own multiplexer, and the heap and each stack have their own block RAMs, as
//! in Naylor and Runciman, "The Reduceron reconfigured and re-evaluated" (2012).

mod crossbar;
mod environment;
mod heap;
mod instantiate;
mod multiplexers;
mod results;

use reduceron_formats::{Atom, Config};
use rust_hdl::prelude::*;

use super::{DatapathPorts, Implementation};
use crate::collector::Root;
use crate::stack::Stack;
use crate::wires::{ADDRESS_BITS, AtomBits, HeapAddress, Return, StepControl, UpdateFrame};
use environment::Environment;
use heap::Heap;
use instantiate::Instantiate;

#[derive(Default, LogicBlock)]
pub struct Parallel {
    pub ports: DatapathPorts,
    lane_1_address: Signal<Local, HeapAddress>,
    /// The pager, and not the collector, says what the heap and the stacks show.
    pages: Signal<Local, Bit>,
    peeks_for_pager: Signal<Local, Bit>,
    stack_step: Signal<Local, StepControl>,
    environment: Environment,
    instantiate: Instantiate,
    heap: Heap,
    frames: Stack<Return, AtomBits>,
    updates: Stack<UpdateFrame, AtomBits>,
}

impl Parallel {
    pub fn new(config: &Config) -> Self {
        let (geometry, memories) = (&config.geometry, &config.memories);
        // Only the bits in use are stored, and those come first.
        let return_bits = match config.has_far_memory() {
            true => Return::BITS,
            false => Return::default().get_my_offset_table() + geometry.id_bits(),
        };
        let update_bits = UpdateFrame::BITS - ADDRESS_BITS + config.address_bits();
        let (frames, registers) = (memories.stack_frames, geometry.registers);
        Self {
            ports: DatapathPorts::new(geometry),
            environment: Environment::new(geometry),
            instantiate: Instantiate::new(geometry),
            heap: Heap::new(config),
            frames: Stack::new(frames, return_bits, registers, Atom::BITS),
            updates: Stack::new(memories.update_frames, update_bits, 0, 0),
            ..Default::default()
        }
    }
}

impl Implementation for Parallel {
    fn ports(&self) -> &DatapathPorts {
        &self.ports
    }

    fn ports_mut(&mut self) -> &mut DatapathPorts {
        &mut self.ports
    }
}

impl Logic for Parallel {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        // Block RAM answers in one clock, so the core never waits.
        self.ports.control.ready.next = true;
        self.ports.clocks.next = 1.into();
        self.ports.control.atoms_are_lent.next = false;

        self.environment.clock.next = self.ports.clock.val();
        self.environment.pager.next = self.ports.pager.val();
        self.environment.step.next = self.ports.step.val();
        self.environment.state.next = self.ports.control.state.val();
        self.environment.exited.next = self.ports.control.exited.val();
        self.environment.template.next = self.ports.template.val();
        self.environment.decision.next = self.ports.control.decision.val();
        self.environment.runs.next = self.ports.control.runs.val();
        self.environment.constructor.next = self.ports.constructor.val();
        self.environment.awaited.next = self.ports.control.awaited.val();
        self.environment.unit_result.next = self.ports.primitives.result.val();
        self.environment.kept_value.next = self.ports.spine.updated_value.val();
        self.environment.boxed_value.next = self.ports.spine.boxed_value.val();
        self.environment.redelivers.next = self.ports.control.read.val().redelivers;
        self.environment.redelivered.next = self.ports.control.redelivered.val();
        self.ports.control.value.next = self.environment.value.val();
        self.ports.spine.value.next = self.environment.value.val();

        // Lane 1 takes the second free cell if a box for the value, or lane 0, takes the first.
        self.lane_1_address.next = self.ports.free_cells.val().first;
        if self.ports.spine_action.val().unboxed && self.ports.template.val().uses_value {
            self.lane_1_address.next = self.ports.free_cells.val().second;
        }
        if self.ports.template.val().lane_0 {
            self.lane_1_address.next = self.ports.free_cells.val().second;
        }
        self.instantiate.row.next = self.ports.row.val();
        self.instantiate.value.next = self.ports.spine.boxed_value.val();
        self.instantiate.lane_0_address.next = self.ports.free_cells.val().first;
        self.instantiate.lane_1_address.next = self.lane_1_address.val();
        self.ports.control.evaluated.next = self.instantiate.evaluated.val();
        self.ports.control.exits.next = self.instantiate.exits.val();
        self.ports.primitives.a.next = self.instantiate.unit_a.val();
        self.ports.primitives.b.next = self.instantiate.unit_b.val();

        self.heap.clock.next = self.ports.clock.val();
        self.heap.step.next = self.ports.step.val();
        self.heap.pager.next = self.ports.pager.val();
        self.heap.pager_header.next = self.ports.pager_header.val();
        self.heap.load.next = self.ports.load.val();
        self.heap.load_atom.next = self.ports.load_atom.val();
        self.heap.decision.next = self.ports.control.decision.val();
        self.heap.spine.next = self.ports.spine.write.val();
        self.heap.spine_atom.next = self.ports.spine.write_atom.val();
        self.heap.lane_0_header.next = self.instantiate.lane_0_header.val();
        self.heap.lane_1_header.next = self.instantiate.lane_1_header.val();
        self.heap.lane_1_address.next = self.lane_1_address.val();
        self.heap.uses_lane_1.next = self.ports.template.val().lane_1;
        self.heap.collecting.next = self.ports.collector.collecting.val();
        self.heap.visit_address.next = self.ports.collector.visit_address.val();
        self.heap.redelivers.next = self.ports.control.read.val().redelivers;
        self.heap.redelivered_address.next = self.ports.control.redelivered.val().get_value_address();
        self.heap.evaluated_address.next = self.instantiate.evaluated.val().get_value_address();
        self.ports.control.header.next = self.heap.header.val();
        self.ports.control.collided.next = self.heap.collided.val();
        self.ports.collector.collided.next = self.heap.collided.val();
        self.ports.collector.visited.next = self.heap.last_read.val();
        self.ports.collector.visited_header.next = self.heap.header.val();
        self.ports.primitives.visited.next = self.heap.last_read.val();

        self.pages.next = self.ports.pager.val().paused && !self.ports.collector.collecting.val();
        self.peeks_for_pager.next = self.pages.val() && !self.ports.pager.val().resumes;
        self.stack_step.next = self.ports.step.val();
        self.stack_step.next.reset = self.ports.step.val().reset || self.ports.pager.val().clears;

        // A stack takes a step to show an entry, so each starts to peek one kind of root early.
        self.frames.clock.next = self.ports.clock.val();
        self.frames.step.next = self.stack_step.val();
        self.frames.push.next = self.ports.control.decision.val().would_push || self.ports.pager.val().pushes_frame;
        self.frames.pop.next = self.ports.control.decision.val().would_pop && !self.ports.pager.val().paused;
        self.frames.confirm.next = self.ports.control.decision.val().runs || self.ports.pager.val().pushes_frame;
        self.frames.tag_in.next = self.ports.control.current_return.val();
        self.frames.peek.next = self.peeks_for_pager.val()
            || (self.ports.collector.root.val() == Root::Node) || (self.ports.collector.root.val() == Root::Frame);
        self.frames.peek_at.next = self.ports.collector.next_index.val();
        self.ports.control.top_return.next = self.frames.tag.val();
        self.ports.collector.frames.next = self.frames.depth.val();

        self.updates.clock.next = self.ports.clock.val();
        self.updates.step.next = self.stack_step.val();
        self.updates.push.next = self.ports.spine_action.val().claims || self.ports.pager.val().pushes_update;
        self.updates.pop.next = self.ports.spine_action.val().pops;
        self.updates.confirm.next = self.ports.spine_action.val().claims || self.ports.spine_action.val().pops
            || self.ports.pager.val().pushes_update;
        self.updates.tag_in.next = self.ports.spine.new_update.val();
        self.updates.peek.next = self.peeks_for_pager.val()
            || (self.ports.collector.root.val() == Root::Frame) || (self.ports.collector.root.val() == Root::Update);
        self.updates.peek_at.next = self.ports.collector.next_index.val();
        self.ports.spine.top_update.next = self.updates.tag.val();
        self.ports.spine.update_depth.next = self.updates.depth.val();
        self.ports.collector.redex.next = self.updates.tag.val().redex;
        self.ports.collector.updates.next = self.updates.depth.val();
        self.ports.control.stack_full.next = self.frames.full.val() || self.updates.full.val();
        if self.pages.val() {
            self.frames.peek_at.next = self.ports.pager.val().address.to_bits();
            self.frames.tag_in.next.table = self.ports.pager_header.val().id.into();
            self.frames.tag_in.next.any = self.ports.pager_header.val().any;
            self.frames.tag_in.next.updates = self.ports.pager_header.val().updates;
            self.frames.tag_in.next.saved = self.ports.pager_header.val().saved;
            self.updates.peek_at.next = self.ports.pager.val().address.to_bits();
            self.updates.tag_in.next.redex = self.ports.pager.val().address;
            self.updates.tag_in.next.more = self.ports.pager_header.val().id.get_bit(0);
        }

        for i in 0..self.ports.registers.len() {
            self.ports.registers[i].next = self.environment.registers[i].val();
            self.instantiate.registers[i].next = self.environment.registers[i].val();
            self.frames.items_in[i].next = self.environment.frame[i].val();
            self.environment.top_frame[i].next = self.frames.items[i].val();
        }
        for i in 0..self.ports.fields.len() {
            self.environment.heap_fields[i].next = self.heap.fields[i].val();
            self.ports.visited_fields[i].next = self.heap.fields[i].val();
            self.ports.fields[i].next = self.environment.fields[i].val();
            self.instantiate.fields[i].next = self.ports.updated_fields[i].val();
            self.environment.kept_fields[i].next = self.ports.updated_fields[i].val();
            self.environment.pager_fields[i].next = self.ports.pager_fields[i].val();
            self.heap.pager_fields[i].next = self.ports.pager_fields[i].val();
            self.heap.spine_fields[i].next = self.ports.updated_fields[i].val();
            self.heap.lane_0_fields[i].next = self.instantiate.lane_0_fields[i].val();
            self.heap.lane_1_fields[i].next = self.instantiate.lane_1_fields[i].val();
        }
        for i in 0..self.environment.next_atoms.len() {
            self.environment.next_atoms[i].next = self.instantiate.next_atoms[i].val();
        }
        for i in 0..self.environment.alu_results.len() {
            self.environment.alu_results[i].next = self.instantiate.alu_results[i].val();
            self.environment.alu_destinations[i].next = self.instantiate.alu_destinations[i].val();
        }

        for i in 0..self.ports.root_atoms.len() {
            self.ports.root_atoms[i].next = 0.into();
        }
        if (self.ports.collector.root.val() == Root::Registers) || self.ports.pager.val().takes_registers {
            for i in 0..self.ports.registers.len() {
                self.ports.root_atoms[i].next = self.environment.registers[i].val();
            }
        } else if (self.ports.collector.root.val() == Root::Node) || self.ports.pager.val().takes_fields {
            for i in 0..self.ports.fields.len() {
                self.ports.root_atoms[i].next = self.environment.held_fields[i].val();
            }
            for i in self.ports.fields.len()..(self.ports.fields.len() + 1) {
                self.ports.root_atoms[i].next = self.environment.value.val();
            }
        } else {
            for i in 0..self.ports.registers.len() {
                self.ports.root_atoms[i].next = self.frames.items[i].val();
            }
        }
    }
}
