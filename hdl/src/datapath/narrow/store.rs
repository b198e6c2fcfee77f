//! The store: the heap, the frames and the update frames, behind one port that is one atom wide.

use reduceron_formats::{Atom, Config, MAX_REGISTERS};
use rust_hdl::prelude::*;

use super::Label;
use super::depth::Depth;
use super::map::Map;
use super::schedule::{MicroOp, Task};
use crate::collector::Root;
use crate::control::Decision;
use crate::load::NodeLoad;
use crate::memory::SingleRam;
use crate::spine::{SpineAction, SpineWrite};
use crate::wires::{
    AddressMask, AtomBits, ControlState, Count, Header, HeapAddress, ID_BITS, Index, NodeKind,
    Return, Setting, Slots, StepControl, mask, number,
};

/// What a step does to the stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Moves {
    pushes_frame: Bit,
    pops_frame: Bit,
    pushes_update: Bit,
    pops_update: Bit,
}

/// The registers lie just above the top frame, so a push or a pop moves no atom.
#[derive(Default, LogicBlock)]
pub struct Store {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub micro_op: Signal<In, MicroOp>,
    pub load: Signal<In, NodeLoad>,
    pub state: Signal<In, ControlState>,
    pub decision: Signal<In, Decision>,
    pub spine_action: Signal<In, SpineAction>,
    pub spine: Signal<In, SpineWrite>,
    pub collecting: Signal<In, Bit>,
    /// A frame, or the fields, are read in place of the registers if they are the collector's root.
    pub root: Signal<In, Root>,
    /// The stack entry and the node that the collector wants in the next step.
    pub next_root_index: Signal<In, Index>,
    pub next_visit: Signal<In, HeapAddress>,
    /// The registers of a frame that is pushed. They are the atom of its return's word.
    pub in_new_frame: Signal<In, Slots>,
    pub current_return: Signal<In, Return>,
    pub lane_header: Signal<In, Header>,
    pub value_address: Signal<In, HeapAddress>,
    pub atom_in: Signal<In, AtomBits>,

    /// The word that the last clock read.
    pub atom: Signal<Out, AtomBits>,
    pub label: Signal<Out, Label>,
    /// The last step wrote the node that it went on to read.
    pub collided: Signal<Out, Bit>,
    /// The node that the collector reads in this step.
    pub visited: Signal<Out, HeapAddress>,
    pub frames: Signal<Out, Count>,
    pub updates: Signal<Out, Count>,
    pub full: Signal<Out, Bit>,

    doing: Signal<Local, Task>,
    part: Signal<Local, Bits<3>>,
    written: Signal<Local, Slots>,
    pushes_update: Signal<Local, Bit>,
    in_heap: Signal<Local, Bit>,
    in_frames: Signal<Local, Bit>,
    in_returns: Signal<Local, Bit>,
    in_updates: Signal<Local, Bit>,
    node: Signal<Local, HeapAddress>,
    column: Signal<Local, Index>,
    index: Signal<Local, Index>,
    header: Signal<Local, Header>,
    new_label: Signal<Local, Label>,
    new_atom: Signal<Local, AtomBits>,
    ram: SingleRam<Label, AtomBits>,
    frame_depth: Depth,
    update_depth: Depth,
    /// As the last clock decided them, which keeps the decision off the path to the address.
    moves: DFF<Moves>,
    visit_address: DFF<HeapAddress>,
    peek_at: DFF<Index>,
    met_write: DFF<Bit>,
    node_column: Vec<Setting<Index>>,
    frame_column: Vec<Setting<Index>>,
    field_word: Vec<Setting<Index>>,
    return_column: Setting<Index>,
    update_column: Setting<Index>,
    address_mask: AddressMask,
    /// The bits of a payload above those of `in_new_frame`.
    above_slots: Setting<Bits<32>>,
}

impl Store {
    pub fn new(config: &Config) -> Self {
        let map = Map::new(config);
        let columns = |bases: &[usize]| bases.iter().copied().map(number).collect();
        let label_bits = Label::BITS - ID_BITS + config.geometry.id_bits();
        let words = map.words.next_power_of_two();
        Self {
            ram: SingleRam::new(config.board.part, words, label_bits, Atom::BITS),
            frame_depth: Depth::new(config.memories.stack_frames),
            update_depth: Depth::new(config.memories.update_frames),
            node_column: columns(&map.nodes),
            frame_column: columns(&map.frames),
            field_word: columns(&map.fields),
            return_column: number(map.returns),
            update_column: number(map.updates),
            above_slots: number((u32::MAX << config.geometry.registers) as usize),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Store {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, ram, frame_depth, update_depth);
        dff_setup!(self, clock, moves, visit_address, peek_at, met_write);
        self.moves.d.next.pushes_frame = self.decision.val().pushes_frame;
        self.moves.d.next.pops_frame = self.decision.val().pops_frame;
        self.moves.d.next.pushes_update = self.spine_action.val().claims;
        self.moves.d.next.pops_update = self.spine_action.val().pops;
        self.atom.next = self.ram.item.val();
        self.label.next = self.ram.tag.val();
        self.collided.next = self.met_write.q.val();
        self.visited.next = self.visit_address.q.val();
        self.frames.next = self.frame_depth.depth.val();
        self.updates.next = self.update_depth.depth.val();
        self.full.next = self.frame_depth.full.val() || self.update_depth.full.val();

        // During reset every clock does `WriteNode`, for the loader.
        self.doing.next = self.micro_op.val().task;
        self.part.next = self.micro_op.val().part;
        self.header.next = self.lane_header.val();
        self.node.next = self.spine.val().address;
        self.written.next = self.spine.val().writes_fields;
        if self.step.val().reset {
            self.written.next = self.load.val().writes_fields;
            self.doing.next = Task::WriteNode;
            self.part.next = 0.into();
            for i in 1..self.node_column.len() {
                if self.written.val().get_bit(i) {
                    self.part.next = i.to_bits();
                }
            }
            self.header.next.kind = self.load.val().kind;
            self.header.next.id = self.load.val().id;
            self.node.next = self.load.val().address;
        } else if self.doing.val() == Task::ReadField {
            self.node.next = self.value_address.val();
            if self.collecting.val() {
                self.node.next = self.visit_address.q.val();
            }
        } else if self.spine.val().has_port {
            self.header.next.kind = self.spine.val().kind;
            self.header.next.id = self.spine.val().id;
        }
        self.pushes_update.next = (self.micro_op.val().task == Task::WriteNode)
            && (self.micro_op.val().part == 1) && self.moves.q.val().pushes_update && !self.step.val().reset;

        self.frame_depth.step.next = self.step.val();
        self.frame_depth.up.next = self.moves.q.val().pushes_frame
            && ((self.micro_op.val().task == Task::WriteRegister) || (self.micro_op.val().task == Task::PickValue));
        self.frame_depth.down.next = (self.micro_op.val().task == Task::ReadReturn)
            || (self.moves.q.val().pops_frame && (self.micro_op.val().task == Task::PickValue));
        self.frame_depth.peek.next = self.root.val() == Root::Frame;
        self.frame_depth.peek_at.next = self.peek_at.q.val();
        self.update_depth.step.next = self.step.val();
        self.update_depth.up.next = self.moves.q.val().pushes_update && (self.micro_op.val().task == Task::PickValue);
        self.update_depth.down.next = (self.micro_op.val().task == Task::ReadUpdate)
            || (self.moves.q.val().pops_update && (self.micro_op.val().task == Task::PickValue));
        self.update_depth.peek.next = self.collecting.val();
        self.update_depth.peek_at.next = self.peek_at.q.val();

        // An address is the first word of a column of the `Map`, ORed with an index into it.
        self.in_heap.next = ((self.doing.val() == Task::WriteNode) && !self.pushes_update.val())
            || ((self.doing.val() == Task::ReadField) && (self.state.val().just_read || self.collecting.val()));
        self.in_frames.next = (self.doing.val() == Task::WriteRegister)
            || ((self.doing.val() == Task::ReadRegister) && (self.root.val() != Root::Node));
        self.in_returns.next = (self.doing.val() == Task::ReadReturn) || (self.doing.val() == Task::PickFirst);
        self.in_updates.next = (self.doing.val() == Task::ReadUpdate) || self.pushes_update.val();
        self.column.next = 0.into();
        for i in 0..self.node_column.len() {
            if (self.part.val().index() == i) && self.in_heap.val() {
                self.column.next = self.node_column[i].val();
            } else if self.part.val().index() == i {
                self.column.next = self.field_word[i].val();
            }
        }
        for i in 0..self.frame_column.len() {
            if (self.part.val().index() == i) && self.in_frames.val() {
                self.column.next = self.frame_column[i].val();
            }
        }
        self.index.next = 0.into();
        if self.in_heap.val() {
            self.index.next = self.node.val().to_bits() & self.address_mask.val();
        }
        if self.in_frames.val() || self.in_returns.val() {
            self.index.next = self.index.val() | self.frame_depth.index.val();
        }
        if self.in_updates.val() {
            self.column.next = self.update_column.val();
            self.index.next = self.index.val() | self.update_depth.index.val();
        } else if self.in_returns.val() {
            self.column.next = self.return_column.val();
        }
        self.ram.address.next = self.column.val() | self.index.val();

        self.new_label.next.first = (self.header.val().kind == NodeKind::Thunk) || (self.header.val().kind == NodeKind::Hole);
        self.new_label.next.second =
            (self.header.val().kind == NodeKind::Indirection) || (self.header.val().kind == NodeKind::Hole);
        self.new_label.next.id = self.header.val().id;
        self.new_atom.next = self.atom_in.val();
        self.ram.write_item.next = false;
        self.ram.write_tag.next = false;
        if self.step.val().reset {
            self.ram.write_item.next = self.load.val().writes_fields.any();
            self.ram.write_tag.next = self.load.val().writes_header;
        } else if self.pushes_update.val() {
            self.new_label.next.first = self.state.val().updates;
            self.ram.write_item.next = true;
            self.ram.write_tag.next = true;
        } else if self.doing.val() == Task::WriteNode {
            self.ram.write_item.next = !self.spine_action.val().claims;
            self.ram.write_tag.next = self.decision.val().takes_first || self.spine.val().writes_header;
        } else if self.doing.val() == Task::PickFirst {
            self.new_label.next.first = self.current_return.val().any;
            self.new_label.next.second = self.current_return.val().updates;
            self.new_label.next.id = self.current_return.val().table.to_bits();
            self.new_atom.next.set_value_payload(
                (self.atom_in.val().get_value_payload() & self.above_slots.val()) | bit_cast::<32, MAX_REGISTERS>(self.in_new_frame.val()),
            );
            self.ram.write_item.next = self.decision.val().pushes_frame;
            self.ram.write_tag.next = self.decision.val().pushes_frame;
        } else if (self.doing.val() == Task::WriteRegister) || (self.doing.val() == Task::WriteField) {
            self.ram.write_item.next = true;
        }
        self.ram.tag_in.next = self.new_label.val();
        self.ram.item_in.next = self.new_atom.val();

        if self.step.val().enable {
            self.visit_address.d.next = self.next_visit.val() & self.address_mask.val();
            self.peek_at.d.next = self.next_root_index.val();
            self.met_write.d.next =
                (self.decision.val().takes_first || self.spine.val().writes_header || self.spine.val().writes_fields.any())
                && !((self.spine.val().address.to_bits() ^ self.atom_in.val().get_value_address().to_bits())
                    & self.address_mask.val()).any();
        }
    }
}
