//! The pager's line: where each node, frame and template stops on its way to or from far memory.

use reduceron_formats::{self as formats, Config, LINE_FIELDS};
use reduceron_microcode::{Action, Target};
use rust_hdl::prelude::*;

use super::LineAddress;
use crate::collector::root_set_size;
use crate::ports::Line;
use crate::wires::{
    AddressMask, AtomBits, Header, HeapAddress, ID_BITS, Id, Index, Kind, NodeKind, NodeKindOf,
    Return, Setting, StepControl, UpdateFrame, mask, number, several,
};

pub const HEADER_BITS: usize = formats::Line::HEADER.width;
type Place = Setting<Bits<5>>;

/// The fields of [`formats::Line::HEADER`].
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct LineHeader {
    pub id: Id,
    pub kind: NodeKind,
    pub any: Bit,
    pub updates: Bit,
    pub saved: Bits<4>,
    /// Only a template uses this, and a suspended thread whose value is unboxed.
    pub spare: Bit,
}

/// Takes a header's bits apart.
#[derive(Default, LogicBlock)]
pub struct Unpack {
    pub bits: Signal<In, Bits<HEADER_BITS>>,
    pub header: Signal<Out, LineHeader>,
    kind: NodeKindOf,
    kind_at: Place,
    any_at: Place,
    updates_at: Place,
    saved_at: Place,
    spare_at: Place,
}

impl Unpack {
    pub fn new() -> Self {
        Self {
            kind_at: number(formats::Line::KIND.offset),
            any_at: number(formats::Line::ANY.offset),
            updates_at: number(formats::Line::UPDATES.offset),
            saved_at: number(formats::Line::SAVED.offset),
            spare_at: number(HEADER_BITS - 1),
            ..Default::default()
        }
    }
}

impl Logic for Unpack {
    #[hdl_gen]
    fn update(&mut self) {
        self.header.next.id = self.bits.val().get_bits::<ID_BITS>(0);
        self.kind.code.next = self.bits.val().get_bits::<2>(self.kind_at.val().index());
        self.header.next.kind = self.kind.kind.val();
        self.header.next.any = self.bits.val().get_bit(self.any_at.val().index());
        self.header.next.updates = self.bits.val().get_bit(self.updates_at.val().index());
        self.header.next.saved = self.bits.val().get_bits::<4>(self.saved_at.val().index());
        self.header.next.spare = self.bits.val().get_bit(self.spare_at.val().index());
    }
}

#[derive(Default, LogicBlock)]
pub struct LineRegister {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub action: Signal<In, Action>,
    pub part: Signal<In, Bits<2>>,
    pub target: Signal<In, Target>,
    pub result: Signal<In, AtomBits>,
    /// A line arrives from far memory.
    pub reads: Signal<In, Bit>,
    pub read_data: Signal<In, Line>,
    /// What the last step read of the heap and the stacks.
    pub node_header: Signal<In, Header>,
    pub node_fields: Vec<Signal<In, AtomBits>>,
    pub node_is_result: Signal<In, Bit>,
    pub home: Signal<In, LineAddress>,
    pub frame_return: Signal<In, Return>,
    pub root_atoms: Vec<Signal<In, AtomBits>>,
    pub update_frame: Signal<In, UpdateFrame>,
    pub static_nodes: Signal<In, Index>,

    pub header: Signal<Out, LineHeader>,
    pub fields: Vec<Signal<Out, AtomBits>>,
    pub words: Signal<Out, Line>,
    /// The step is spent on `Translate`, which reads this cell.
    pub translates: Signal<Out, Bit>,
    pub asked_cell: Signal<Out, HeapAddress>,

    header_bits: Signal<Local, Bits<HEADER_BITS>>,
    last_word: Signal<Local, Bits<32>>,
    /// The field that `Translate` asks about in this step, if any.
    asking: Signal<Local, Bits<LINE_FIELDS>>,
    cell: Signal<Local, HeapAddress>,
    field: Signal<Local, AtomBits>,
    old_field: Signal<Local, AtomBits>,
    next_field: Signal<Local, AtomBits>,
    next_header: Signal<Local, LineHeader>,
    read_payloads: Vec<Signal<Local, Bits<32>>>,
    takes_root: Signal<Local, Bit>,
    unpack: Unpack,
    held_header: DFF<LineHeader>,
    held_fields: Vec<DFF<AtomBits>>,
    asked: DFF<Bits<LINE_FIELDS>>,
    no_header: Setting<LineHeader>,
    field_bit: Vec<Setting<Bits<LINE_FIELDS>>>,
    field_target: Vec<Setting<Target>>,
    kind_at: Vec<Place>,
    /// For each of the root's atoms, the part that has it and the field there.
    root_part: Vec<Setting<Bits<2>>>,
    root_field: Vec<Setting<Bits<LINE_FIELDS>>>,
    address_mask: AddressMask,
    far: Setting<Bits<2>>,
}

impl LineRegister {
    pub fn new(config: &Config) -> Self {
        let (fields, roots) = (0..LINE_FIELDS, 0..root_set_size(&config.geometry));
        let kind_at = |field| number(formats::Line::kind_of_field(field).offset);
        Self {
            node_fields: several(LINE_FIELDS),
            root_atoms: several(roots.len()),
            fields: several(LINE_FIELDS),
            read_payloads: several(LINE_FIELDS),
            unpack: Unpack::new(),
            held_fields: several(LINE_FIELDS),
            field_bit: fields.clone().map(|field| number(1 << field)).collect(),
            field_target: [Target::Field0, Target::Field1, Target::Field2]
                .map(Setting::new)
                .into(),
            kind_at: fields.map(kind_at).collect(),
            root_part: roots
                .clone()
                .map(|atom| number(atom / LINE_FIELDS))
                .collect(),
            root_field: roots
                .map(|atom| number(1 << (atom % LINE_FIELDS)))
                .collect(),
            address_mask: mask(config.address_bits()),
            far: mask(2),
            ..Default::default()
        }
    }
}

impl Logic for LineRegister {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, held_header, asked);
        self.header.next = self.held_header.q.val();
        self.header_bits.next = self.held_header.q.val().into();
        self.last_word.next = bit_cast::<32, HEADER_BITS>(self.header_bits.val());
        self.asking.next = 0.into();
        self.asked_cell.next = 0.into();
        for i in 0..self.fields.len() {
            self.field.next = self.held_fields[i].q.val();
            self.fields[i].next = self.field.val();
            self.last_word.next =
                self.last_word.val() | (bit_cast::<32, 2>(self.field.val().get_value_code()) << self.kind_at[i].val());
            self.cell.next = self.field.val().get_value_address() & self.address_mask.val();
            if (self.field.val().get_value_kind() == Kind::Pointer) && !self.field.val().get_value_far().all()
                && (self.cell.val().to_bits() >= self.static_nodes.val())
                && !self.asked.q.val().get_bit(i) && !self.asking.val().any()
            {
                self.asking.next = self.field_bit[i].val();
                self.asked_cell.next = self.cell.val();
            }
        }
        self.words.next.word_0 = self.held_fields[0].q.val().get_value_payload();
        self.words.next.word_1 = self.held_fields[1].q.val().get_value_payload();
        self.words.next.word_2 = self.held_fields[2].q.val().get_value_payload();
        self.words.next.word_3 = self.last_word.val();
        self.translates.next = (self.action.val() == Action::Translate) && (self.asking.val() | self.asked.q.val()).any();
        if self.step.val().enable {
            self.asked.d.next = 0.into();
            if self.action.val() == Action::Translate {
                self.asked.d.next = self.asking.val();
            }
        }

        self.takes_root.next = (self.action.val() == Action::TakeRegisters)
            || (self.action.val() == Action::TakeFields) || (self.action.val() == Action::TakeFrame);
        self.unpack.bits.next = self.result.val().get_value_line();
        if self.reads.val() {
            self.unpack.bits.next = self.read_data.val().word_3.get_bits::<HEADER_BITS>(0);
        }
        self.next_header.next = self.no_header.val();
        if self.reads.val() || (self.target.val() == Target::Header) {
            self.next_header.next = self.unpack.header.val();
        } else if self.target.val() == Target::Indirection {
            self.next_header.next.kind = NodeKind::Indirection;
        } else if self.action.val() == Action::TakeNode {
            self.next_header.next.kind = self.node_header.val().kind;
            if self.node_header.val().kind != NodeKind::Indirection {
                self.next_header.next.id = self.node_header.val().id;
            }
        } else if self.action.val() == Action::TakeFrame {
            self.next_header.next.id = self.frame_return.val().table.to_bits();
            self.next_header.next.any = self.frame_return.val().any;
            self.next_header.next.updates = self.frame_return.val().updates;
            self.next_header.next.saved = self.frame_return.val().saved;
        } else if self.action.val() == Action::TakeUpdate {
            if self.update_frame.val().more {
                self.next_header.next.id = 1.into();
            }
        } else if !self.takes_root.val() {
            self.next_header.next = self.held_header.q.val();
        }
        if self.step.val().enable {
            self.held_header.d.next = self.next_header.val();
        }

        self.read_payloads[0].next = self.read_data.val().word_0;
        self.read_payloads[1].next = self.read_data.val().word_1;
        self.read_payloads[2].next = self.read_data.val().word_2;
        for i in 0..self.fields.len() {
            self.old_field.next = self.held_fields[i].q.val();
            self.next_field.next = 0.into();
            if self.reads.val() {
                self.next_field.next.set_value_payload(self.read_payloads[i].val());
                self.next_field.next.set_value_code(self.read_data.val().word_3.get_bits::<2>(self.kind_at[i].val().index()));
            } else if (self.target.val() == self.field_target[i].val())
                || ((self.target.val() == Target::Indirection) && self.field_bit[i].val().get_bit(0))
            {
                self.next_field.next = self.result.val();
            } else if self.asked.q.val().get_bit(i) && self.node_is_result.val() {
                self.next_field.next = self.node_fields[0].val();
            } else if self.asked.q.val().get_bit(i) {
                self.next_field.next.set_value_kind(Kind::Pointer);
                self.next_field.next.set_value_far(self.far.val());
                self.next_field.next.set_value_line(self.home.val());
                self.next_field.next.set_value_far_wide(self.old_field.val().get_value_wide());
                self.next_field.next.set_value_shared(self.old_field.val().get_value_shared());
            } else if self.action.val() == Action::TakeNode {
                if (self.node_header.val().kind != NodeKind::Hole)
                    && ((self.node_header.val().kind != NodeKind::Indirection) || self.field_bit[i].val().get_bit(0))
                {
                    self.next_field.next = self.node_fields[i].val();
                }
            } else if self.takes_root.val() {
                for atom in 0..self.root_atoms.len() {
                    if self.root_field[atom].val().get_bit(i) && (self.part.val() == self.root_part[atom].val()) {
                        self.next_field.next = self.root_atoms[atom].val();
                    }
                }
            } else if self.action.val() == Action::TakeUpdate {
                if self.field_bit[i].val().get_bit(0) {
                    self.next_field.next.set_value_kind(Kind::Pointer);
                    self.next_field.next.set_value_address(self.update_frame.val().redex);
                    self.next_field.next.set_value_thunk(true);
                    self.next_field.next.set_value_shared(true);
                }
            } else if self.target.val() != Target::Indirection {
                self.next_field.next = self.old_field.val();
            }
            self.held_fields[i].clock.next = self.clock.val();
            self.held_fields[i].d.next = self.old_field.val();
            if self.step.val().enable {
                self.held_fields[i].d.next = self.next_field.val();
            }
        }
    }
}
