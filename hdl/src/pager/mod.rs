//! The pager: a small microprogrammed machine that moves nodes, frames and templates between the chip
//! and far memory while the core is paused. `reduceron-microcode` has its instructions and its program.

mod alu;
mod branch;
mod homes;
mod line;
mod traps;

use reduceron_formats::{Config, LINE_FIELDS};
use reduceron_microcode::{Access, Action, Instruction, Program, Target, flag};
use rust_hdl::prelude::*;

use crate::collector::root_set_size;
use crate::cores::PagerToSharing;
use crate::memory::Rom;
use crate::optional::Optional;
use crate::ports::{Line, MemoryPort};
use crate::wires::{
    ADDRESS_BITS, AtomBits, ControlState, Count, Header, HeapAddress, Index, Kind, Mode, NodeKind,
    Return, Setting, StepControl, UpdateFrame, WithId, number, several,
};
use alu::Alu;
use branch::Branch;
use homes::Homes;
use line::LineRegister;
pub use line::{HEADER_BITS, LineHeader, Unpack};
use traps::Traps;

pub const LINE_BITS: usize = 24;
/// The address of a line of far memory.
pub type LineAddress = Bits<LINE_BITS>;
pub const JUMP_BITS: usize = 9;

/// Those of [`flag`].
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct Flags {
    evicted: Bit,
    frames_spilled: Bit,
    updates_spilled: Bit,
    heap_exhausted: Bit,
    stack_exhausted: Bit,
}

/// What the pager makes the rest of the core do. It is all clear on a machine without far memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct PagerControl {
    /// No template runs, and the spine unit does nothing.
    pub paused: Bit,
    /// The step counts as collection.
    pub collects: Bit,
    /// The pause ends, and the core's value becomes `resumed`.
    pub resumes: Bit,
    /// That is a constructor whose fields are the pager's.
    pub unboxes: Bit,
    /// The cell to read or store, and the entry that each stack shows in the next step.
    pub address: HeapAddress,
    pub stores: Bit,
    /// The datapath's root is the registers, or the fields, and not a frame.
    pub takes_registers: Bit,
    pub takes_fields: Bit,
    /// These two have a bit for each part.
    pub puts_registers: Bits<4>,
    pub puts_template: Bits<4>,
    pub puts_fields: Bit,
    pub pushes_frame: Bit,
    pub pushes_update: Bit,
    pub drains: Bit,
    pub starts_collection: Bit,
    pub clears: Bit,
    pub marks_handle: Bit,
    /// These four are flags.
    pub evicted: Bit,
    pub updates_spilled: Bit,
    pub heap_exhausted: Bit,
    pub stack_exhausted: Bit,
    /// How many remembered cells are in use.
    pub remembered: Index,
}

/// What the pager needs to hear of the collector and the allocator.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Collection {
    pub is_active: Bit,
    pub finishes: Bit,
    /// The cell that the last step read is marked for the first time.
    pub marks: Bit,
    pub is_swept: Bit,
    /// The array unit has asked for a collection.
    pub is_hurried: Bit,
}

#[derive(Default, LogicBlock)]
pub struct Pager {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub stopped: Signal<In, Bit>,
    pub memory: MemoryPort,
    /// No access to far memory holds the step up.
    pub ready: Signal<Out, Bit>,
    pub static_nodes: Signal<In, Index>,
    pub far_heap_base: Signal<In, LineAddress>,

    pub state: Signal<In, ControlState>,
    pub value: Signal<In, AtomBits>,
    pub misses_template: Signal<In, Bit>,
    pub collection: Signal<In, Collection>,
    pub frames: Signal<In, Count>,
    pub updates: Signal<In, Count>,
    pub stack_full: Signal<In, Bit>,
    /// What the last step read of the heap and the stacks.
    pub cell: Signal<In, HeapAddress>,
    pub node_header: Signal<In, Header>,
    pub node_fields: Vec<Signal<In, AtomBits>>,
    pub frame_return: Signal<In, Return>,
    pub root_atoms: Vec<Signal<In, AtomBits>>,
    pub update_frame: Signal<In, UpdateFrame>,

    pub control: Signal<Out, PagerControl>,
    pub resumed: Signal<Out, AtomBits>,
    /// The pager's line, whole and in parts.
    pub words: Signal<Out, Line>,
    pub header: Signal<Out, LineHeader>,
    pub fields: Vec<Signal<Out, AtomBits>>,
    pub sharing: Optional<PagerToSharing>,

    instruction: Signal<Local, Instruction>,
    /// The pager has this step, and the collector has not.
    has_step: Signal<Local, Bit>,
    /// The instruction takes effect in this step.
    executes: Signal<Local, Bit>,
    /// `Nothing` unless the pager has this step.
    action: Signal<Local, Action>,
    target: Signal<Local, Target>,
    part: Signal<Local, Bits<4>>,
    enters: Signal<Local, Bit>,
    resumes: Signal<Local, Bit>,
    next_access: Signal<Local, Access>,
    address: Signal<Local, HeapAddress>,
    next_place: Signal<Local, Bits<JUMP_BITS>>,
    field: Signal<Local, AtomBits>,
    traps: Traps,
    program: Rom<Instruction>,
    alu: Alu,
    branch: Branch,
    line: LineRegister,
    homes: Homes,
    unboxed: WithId,
    running: DFF<Bit>,
    place: DFF<Bits<JUMP_BITS>>,
    /// The last instruction's result.
    last: DFF<AtomBits>,
    /// Its access, taken apart so that the memory port comes straight from registers.
    requests: DFF<Bit>,
    writes: DFF<Bit>,
    stores: DFF<Bit>,
    flags: DFF<Flags>,
    remembered: DFF<Index>,
    arrays_asked: DFF<Bit>,
    first_part: Setting<Bits<4>>,
    line_mask: Setting<LineAddress>,
    no_flags: Setting<Flags>,
    evicted: Setting<Bits<32>>,
    frames_spilled: Setting<Bits<32>>,
    updates_spilled: Setting<Bits<32>>,
    heap_exhausted: Setting<Bits<32>>,
    stack_exhausted: Setting<Bits<32>>,
}

impl Pager {
    pub fn new(config: &Config) -> Self {
        let (geometry, program) = (&config.geometry, Program::new(config));
        Self {
            node_fields: several(LINE_FIELDS),
            root_atoms: several(root_set_size(geometry)),
            fields: several(LINE_FIELDS),
            sharing: Optional::new(config.has_several_cores(), Default::default),
            traps: Traps::new(&program, config.has_several_cores()),
            program: Rom::new(program.instructions),
            alu: Alu::new(config),
            branch: Branch::new(geometry),
            line: LineRegister::new(config),
            homes: Homes::new(config),
            unboxed: WithId::new(geometry),
            first_part: number(1),
            line_mask: number(config.far.lines - 1),
            evicted: number(flag::EVICTED),
            frames_spilled: number(flag::FRAMES_SPILLED),
            updates_spilled: number(flag::UPDATES_SPILLED),
            heap_exhausted: number(flag::HEAP_EXHAUSTED),
            stack_exhausted: number(flag::STACK_EXHAUSTED),
            ..Default::default()
        }
    }
}

impl Logic for Pager {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, traps, program, alu, line, homes);
        dff_setup!(self, clock, running, place, last, requests, writes, stores, flags, remembered, arrays_asked);

        self.memory.valid.next = self.requests.q.val();
        self.memory.write.next = self.writes.q.val();
        self.memory.address.next = self.last.q.val().get_value_line() & self.line_mask.val();
        self.memory.write_data.next = self.line.words.val();
        self.ready.next = self.memory.ready.val() || !self.requests.q.val();

        self.traps.step.next = self.step.val();
        self.traps.state.next = self.state.val();
        self.traps.value.next = self.value.val();
        self.traps.is_busy.next = self.running.q.val() || self.collection.val().is_active;
        self.traps.collected.next = self.collection.val().finishes && !self.running.q.val();
        self.traps.misses_template.next = self.misses_template.val();
        self.traps.stack_full.next = self.stack_full.val();
        self.traps.needs_frames.next = !self.frames.val().any() && self.flags.q.val().frames_spilled;
        self.traps.needs_updates.next = !self.updates.val().any() && self.flags.q.val().updates_spilled;

        self.instruction.next = self.program.data.val();
        self.has_step.next = self.running.q.val() && !self.collection.val().is_active;
        self.action.next = Action::Nothing;
        if self.has_step.val() {
            self.action.next = self.instruction.val().action;
        }
        self.executes.next = self.has_step.val() && !self.line.translates.val();
        for _present in 0..self.sharing.count() {
            self.executes.next = self.executes.val() && !self.sharing.holds_up.val();
        }
        self.target.next = Target::Nowhere;
        if self.executes.val() {
            self.target.next = self.instruction.val().target;
        }
        self.part.next = self.first_part.val() << self.instruction.val().part;
        self.address.next = self.last.q.val().get_value_address();
        if self.line.translates.val() {
            self.address.next = self.line.asked_cell.val();
        }

        self.alu.instruction.next = self.instruction.val();
        self.alu.executes.next = self.executes.val() && self.step.val().enable;
        self.alu.last.next = self.last.q.val();
        self.alu.header.next = self.line.header.val();
        self.alu.value.next = self.value.val();
        self.alu.homes.next = self.homes.status.val();
        self.alu.static_nodes.next = self.static_nodes.val();
        self.alu.frames.next = self.frames.val();
        self.alu.updates.next = self.updates.val();

        self.line.step.next = self.step.val();
        self.line.action.next = self.action.val();
        self.line.part.next = self.instruction.val().part;
        self.line.target.next = self.target.val();
        self.line.result.next = self.alu.result.val();
        self.line.reads.next = self.requests.q.val() && !self.writes.q.val();
        self.line.read_data.next = self.memory.read_data.val();
        self.line.node_header.next = self.node_header.val();
        self.line.node_is_result.next = self.homes.node_is_result.val();
        self.line.home.next = self.homes.status.val().home;
        self.line.frame_return.next = self.frame_return.val();
        self.line.update_frame.next = self.update_frame.val();
        self.line.static_nodes.next = self.static_nodes.val();
        for i in 0..self.root_atoms.len() {
            self.line.root_atoms[i].next = self.root_atoms[i].val();
        }

        self.homes.step.next = self.step.val();
        self.homes.collection.next = self.collection.val();
        self.homes.static_nodes.next = self.static_nodes.val();
        self.homes.far_heap_base.next = self.far_heap_base.val();
        self.homes.evicted.next = self.flags.q.val().evicted;
        self.homes.cell.next = self.cell.val();
        self.homes.node_header.next = self.node_header.val();
        self.homes.first_field.next = self.node_fields[0].val();
        self.homes.address.next = self.address.val();
        self.homes.takes_cell.next = self.executes.val() && self.alu.takes_cell.val();
        self.homes.target.next = self.target.val();
        self.homes.operand.next = self.alu.first_operand.val().get_value_line();
        self.homes.result.next = self.alu.result.val().get_value_line();

        // Whatever else points at a value that is entered can reach its fields too.
        self.enters.next = (self.action.val() == Action::Enter) && ((self.line.header.val().kind == NodeKind::Value)
            || ((self.line.header.val().kind == NodeKind::Thunk) && !self.value.val().get_value_shared()));
        self.resumes.next = self.enters.val() || (self.action.val() == Action::Resume);
        for i in 0..self.fields.len() {
            self.line.node_fields[i].next = self.node_fields[i].val();
            self.alu.fields[i].next = self.line.fields[i].val();
            self.field.next = self.line.fields[i].val();
            if self.enters.val() && self.value.val().get_value_shared() && (self.field.val().get_value_kind() == Kind::Pointer) {
                self.field.next.set_value_shared(true);
            }
            self.fields[i].next = self.field.val();
        }
        self.header.next = self.line.header.val();
        self.words.next = self.line.words.val();
        self.unboxed.id.next = self.line.header.val().id;
        self.unboxed.address.next = 0.into();
        self.resumed.next = self.last.q.val();
        if self.instruction.val().action == Action::Enter {
            self.resumed.next = self.unboxed.atom.val();
            self.resumed.next.set_value_kind(Kind::Constructor);
            self.resumed.next.set_value_thunk(self.line.header.val().kind == NodeKind::Thunk);
            self.resumed.next.set_value_wide(self.value.val().get_value_far_wide());
        }

        self.control.next.paused = self.running.q.val() || self.traps.pauses.val();
        self.control.next.collects =
            self.running.q.val() && (self.collection.val().is_active || self.instruction.val().collects);
        self.control.next.resumes = self.resumes.val();
        self.control.next.unboxes = self.enters.val() && (self.line.header.val().kind == NodeKind::Value);
        self.control.next.address = self.address.val();
        self.control.next.stores = self.stores.q.val();
        self.control.next.takes_registers = self.action.val() == Action::TakeRegisters;
        self.control.next.takes_fields = self.action.val() == Action::TakeFields;
        self.control.next.puts_registers = 0.into();
        self.control.next.puts_template = 0.into();
        if self.action.val() == Action::PutRegisters {
            self.control.next.puts_registers = self.part.val();
        }
        if self.action.val() == Action::PutTemplate {
            self.control.next.puts_template = self.part.val();
        }
        self.control.next.puts_fields = self.enters.val() || (self.action.val() == Action::PutFields);
        self.control.next.pushes_frame = self.action.val() == Action::PushFrame;
        self.control.next.pushes_update = self.action.val() == Action::PushUpdate;
        self.control.next.drains = self.action.val() == Action::Drain;
        self.control.next.starts_collection = self.action.val() == Action::Collect;
        self.control.next.clears = (self.action.val() == Action::Clear) && self.step.val().enable;
        self.control.next.marks_handle = self.action.val() == Action::MarkHandle;
        self.control.next.evicted = self.flags.q.val().evicted;
        self.control.next.updates_spilled = self.flags.q.val().updates_spilled;
        self.control.next.heap_exhausted = self.flags.q.val().heap_exhausted;
        self.control.next.stack_exhausted = self.flags.q.val().stack_exhausted;
        self.control.next.remembered = self.remembered.q.val();

        self.branch.instruction.next = self.instruction.val();
        self.branch.last.next = self.last.q.val();
        self.branch.header.next = self.line.header.val();
        self.branch.first_field.next = self.line.fields[0].val();
        self.branch.second_field.next = self.line.fields[1].val();
        self.branch.no_cells.next = self.homes.status.val().is_done;
        self.branch.swept.next = self.collection.val().is_swept;
        self.branch.evicted.next = self.flags.q.val().evicted;
        self.branch.arrays_asked.next = self.arrays_asked.q.val();
        self.next_place.next = self.place.q.val() + 1;
        if !self.running.q.val() {
            self.next_place.next = self.traps.entry.val();
        } else if self.branch.jumps.val() {
            self.next_place.next = self.instruction.val().jump;
        }
        self.program.enable.next = self.step.val().enable && (self.executes.val() || !self.running.q.val());
        self.program.address.next = bit_cast::<ADDRESS_BITS, JUMP_BITS>(self.next_place.val());

        for _present in 0..self.sharing.count() {
            // A spilled update frame stays far until a result needs it.
            self.traps.needs_updates.next = !self.updates.val().any() && self.state.val().updates
                && (self.state.val().mode == Mode::Delivered)
                && !(self.value.val().get_value_hinted() && self.value.val().get_value_thunk());
            self.traps.interrupts.next = self.sharing.interrupts.val();
            self.alu.port.next = self.sharing.operand.val();
            self.control.next.resumes = self.resumes.val() || self.sharing.replaces_value.val();
            self.program.address.next = self.sharing.next_place.val();
            self.sharing.running.next = self.running.q.val();
            self.sharing.paused.next = self.running.q.val() || self.traps.pauses.val();
            self.sharing.has_step.next = self.has_step.val();
            self.sharing.executes.next = self.executes.val();
            self.sharing.advances.next = self.step.val().enable && (self.executes.val() || !self.running.q.val());
            self.sharing.trap_entry.next = self.traps.entry.val();
            self.sharing.jumps.next = self.branch.jumps.val();
            self.sharing.jump.next = self.instruction.val().jump;
            self.sharing.last.next = self.last.q.val();
            self.sharing.trap_address.next = self.traps.first_result.val().get_value_line();
            self.sharing.address.next = self.address.val();
            self.sharing.cell.next = self.cell.val();
            self.sharing.node_kind.next = self.node_header.val().kind;
            self.sharing.collection.next = self.collection.val();
        }

        self.next_access.next = Access::Idle;
        if !self.running.q.val() && !self.step.val().reset && !self.stopped.val() {
            self.next_access.next = self.traps.first_access.val();
        } else if self.executes.val() && !self.step.val().reset && !self.stopped.val() {
            self.next_access.next = self.instruction.val().access;
        }
        // The step that stops the core may leave an access, which still takes place.
        if self.step.val().enable || (self.stopped.val() && self.memory.ready.val()) {
            self.requests.d.next = (self.next_access.val() == Access::Read) || (self.next_access.val() == Access::Write);
            self.writes.d.next = self.next_access.val() == Access::Write;
            self.stores.d.next = self.next_access.val() == Access::Store;
        }

        if self.step.val().reset {
            self.running.d.next = false;
            self.flags.d.next = self.no_flags.val();
            self.remembered.d.next = 0.into();
        } else if self.step.val().enable {
            self.running.d.next = self.traps.pauses.val() || (self.running.q.val() && !self.resumes.val());
            if !self.running.q.val() {
                self.place.d.next = self.next_place.val();
                self.last.d.next = self.traps.first_result.val();
            } else if self.executes.val() {
                self.place.d.next = self.next_place.val();
                self.last.d.next = self.alu.result.val();
            }
            if self.target.val() == Target::Flags {
                self.flags.d.next.evicted = (self.alu.result.val().get_value_payload() & self.evicted.val()).any();
                self.flags.d.next.frames_spilled = (self.alu.result.val().get_value_payload() & self.frames_spilled.val()).any();
                self.flags.d.next.updates_spilled = (self.alu.result.val().get_value_payload() & self.updates_spilled.val()).any();
                self.flags.d.next.heap_exhausted = (self.alu.result.val().get_value_payload() & self.heap_exhausted.val()).any();
                self.flags.d.next.stack_exhausted = (self.alu.result.val().get_value_payload() & self.stack_exhausted.val()).any();
            }
            if self.target.val() == Target::Remembered {
                self.remembered.d.next = self.alu.result.val().get_value_address().to_bits();
            }
            if self.collection.val().finishes {
                self.arrays_asked.d.next = self.collection.val().is_hurried;
            }
        }
    }
}
