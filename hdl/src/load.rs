//! The load port: what its words mean, and the words for an image.

use reduceron_formats::{Atom, BITMAP_SPAN, Config, Field, Image, Layout, Template, bits_for};
use rust_hdl::prelude::*;

use crate::pager::{LINE_BITS, LineAddress};
use crate::ports::{LoadPort, LoadTarget, LoadWord};
use crate::templates::template_columns;
use crate::wires::{
    ADDRESS_BITS, AddressMask, AtomBits, HeapAddress, ID_BITS, Id, Index, Kind, NodeKind,
    NodeKindOf, Setting, Slots, TemplateId, mask, number,
};

// A node's word has an atom's payload or the header's id as its data. The column has the rest.
/// 0 for the header, and one more than its index for a field.
const PART: Field = Field::new(0, PART_BITS);
const PART_BITS: usize = 3;
/// Of the atom or of the node.
const KIND: Field = Field::new(PART_BITS, KIND_BITS);
const KIND_BITS: usize = Atom::KIND.width;
/// The word is for the array memory, and not for the heap.
const ARRAY: Field = Field::new(PART_BITS + KIND_BITS, 1);

/// Everything that an image needs, in any order.
pub fn load_words(image: &Image) -> Vec<LoadWord> {
    let mut words = template_words(image);
    words.extend(heap_words(image));
    words
}

/// The words that last from one run to the next. They cover all of template memory, because a case
/// table can reach any template, and an earlier program's guard might match there.
pub fn template_words(image: &Image) -> Vec<LoadWord> {
    let columns = template_columns(&image.geometry);
    let (tag, mut words) = (Layout::new(&image.geometry).tag, Vec::new());
    for (address, row) in template_rows(image).iter().enumerate() {
        // What the image leaves out needs only its guard, which is in the first column, and its tag.
        let is_needed = |(index, column): &(usize, &Field)| {
            address < image.templates.len()
                || *index == 0
                || column.offset + column.width > tag.offset
        };
        let columns = columns.iter().enumerate().filter(is_needed);
        words.extend(columns.map(|(column, bits)| LoadWord {
            target: LoadTarget::Template,
            address: address as u16,
            column: column as u8,
            data: bits.read(row) as u32,
        }));
    }
    words
}

/// The static nodes, the arrays and the two parameters, which a core with built-in templates still needs.
pub fn heap_words(image: &Image) -> Vec<LoadWord> {
    let parameter = |target, count: usize| LoadWord {
        target,
        address: 0,
        column: 0,
        data: count as u32,
    };
    let far_spans = image.far_heap_base() / BITMAP_SPAN;
    let mut words = vec![
        parameter(
            LoadTarget::StaticNodes,
            image.statics.len() | far_spans << ADDRESS_BITS,
        ),
        parameter(LoadTarget::RootConstants, image.constants),
    ];
    for (address, node) in image.statics.iter().enumerate() {
        let fields = node.fields[..image.geometry.fields].iter();
        let fields = fields.map(|atom| (Atom::KIND.extract(atom.bits()), atom.payload()));
        let parts = [(node.kind as u64, node.id.0.into())]
            .into_iter()
            .chain(fields);
        words.extend(parts.enumerate().map(|(part, (kind, data))| LoadWord {
            target: LoadTarget::Node,
            address: address as u16,
            column: (PART.place(part as u64) | KIND.place(kind)) as u8,
            data,
        }));
    }
    let array_writes = image.arrays.iter().flat_map(|arrays| arrays.writes());
    words.extend(array_writes.map(|(address, atom)| LoadWord {
        target: LoadTarget::Node,
        address,
        column: (ARRAY.place(1) | KIND.place(atom.kind() as u64)) as u8,
        data: atom.payload(),
    }));
    words
}

/// The whole of template memory, least significant bit first. What the image leaves out fails.
pub fn template_rows(image: &Image) -> Vec<Vec<bool>> {
    let (geometry, templates) = (&image.geometry, &image.templates);
    let layout = Layout::new(geometry);
    let mut rows: Vec<_> = templates
        .iter()
        .take(geometry.templates)
        .map(|one| layout.encode(one))
        .collect();
    let unused = layout.encode(&Template::empty(geometry));
    rows.resize(geometry.templates, unused);
    rows
}

/// A word for one column of a template.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct TemplateLoad {
    pub write: Bit,
    pub address: TemplateId,
    pub column: Bits<6>,
    pub data: Bits<32>,
}

/// A word for the array memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct ArrayLoad {
    pub write: Bit,
    pub address: Index,
    pub data: Bits<32>,
    pub is_float: Bit,
}

/// The header or one field of a node. A field's atom travels beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct NodeLoad {
    pub address: HeapAddress,
    pub kind: NodeKind,
    pub id: Id,
    pub writes_header: Bit,
    pub writes_fields: Slots,
}

/// Steers the load port's words, and keeps the two parameters.
#[derive(Default, LogicBlock)]
pub struct LoadDecoder {
    pub clock: Signal<In, Clock>,
    /// The core is in reset. The port is ignored at any other time.
    pub loading: Signal<In, Bit>,
    pub load: LoadPort,
    pub template: Signal<Out, TemplateLoad>,
    pub array: Signal<Out, ArrayLoad>,
    pub node: Signal<Out, NodeLoad>,
    pub node_atom: Signal<Out, AtomBits>,
    pub static_nodes: Signal<Out, Index>,
    pub root_constants: Signal<Out, Index>,
    pub far_heap_base: Signal<Out, LineAddress>,
    write: Signal<Local, Bit>,
    part: Signal<Local, Bits<PART_BITS>>,
    kind: Signal<Local, Bits<KIND_BITS>>,
    /// One bit for the header, and then one for each field.
    parts: Signal<Local, Slots>,
    count: Signal<Local, Index>,
    node_kind: NodeKindOf,
    statics: DFF<Index>,
    constants: DFF<Index>,
    far_spans: DFF<Index>,
    span_bits: Setting<Bits<3>>,
    first_part: Setting<Slots>,
    kind_offset: Setting<Bits<3>>,
    array_offset: Setting<Bits<3>>,
    address_mask: AddressMask,
    template_code: Setting<Bits<2>>,
    node_code: Setting<Bits<2>>,
    statics_code: Setting<Bits<2>>,
    constants_code: Setting<Bits<2>>,
}

impl LoadDecoder {
    pub fn new(config: &Config) -> Self {
        Self {
            span_bits: number(bits_for(BITMAP_SPAN)),
            first_part: number(1),
            kind_offset: number(KIND.offset),
            array_offset: number(ARRAY.offset),
            address_mask: mask(config.address_bits()),
            template_code: number(LoadTarget::Template as usize),
            node_code: number(LoadTarget::Node as usize),
            statics_code: number(LoadTarget::StaticNodes as usize),
            constants_code: number(LoadTarget::RootConstants as usize),
            ..Default::default()
        }
    }
}

impl Logic for LoadDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, statics, constants, far_spans);
        self.far_heap_base.next =
            bit_cast::<LINE_BITS, ADDRESS_BITS>(self.far_spans.q.val()) << self.span_bits.val();
        self.static_nodes.next = self.statics.q.val();
        self.root_constants.next = self.constants.q.val();
        self.write.next = self.load.write.val() && self.loading.val();
        self.template.next.address = self.load.address.val().get_bits::<ID_BITS>(0).into();
        self.template.next.column = self.load.column.val();
        self.template.next.data = self.load.data.val();
        self.template.next.write =
            self.write.val() && (self.load.target.val() == self.template_code.val());
        self.count.next =
            self.load.data.val().get_bits::<ADDRESS_BITS>(0) & self.address_mask.val();
        if self.write.val() && (self.load.target.val() == self.statics_code.val()) {
            self.statics.d.next = self.count.val();
            self.far_spans.d.next = self.load.data.val().get_bits::<ADDRESS_BITS>(16);
        }
        if self.write.val() && (self.load.target.val() == self.constants_code.val()) {
            self.constants.d.next = self.count.val();
        }

        self.part.next = self.load.column.val().get_bits::<PART_BITS>(0);
        self.kind.next = self
            .load
            .column
            .val()
            .get_bits::<KIND_BITS>(self.kind_offset.val().index());
        self.parts.next = 0.into();
        self.array.next.write = false;
        if self.write.val() && (self.load.target.val() == self.node_code.val()) {
            if self
                .load
                .column
                .val()
                .get_bit(self.array_offset.val().index())
            {
                self.array.next.write = true;
            } else {
                self.parts.next = self.first_part.val() << self.part.val();
            }
        }
        self.node.next.address = self.load.address.val().into();
        self.node_kind.code.next = self.kind.val();
        self.node.next.kind = self.node_kind.kind.val();
        self.node.next.id = self.load.data.val().get_bits::<ID_BITS>(0);
        self.node.next.writes_header = self.parts.val().get_bit(0);
        self.node.next.writes_fields = self.parts.val() >> 1;
        self.node_atom.next = 0.into();
        self.node_atom.next.set_value_payload(self.load.data.val());
        self.node_atom.next.set_value_code(self.kind.val());
        self.array.next.address = self.load.address.val();
        self.array.next.data = self.load.data.val();
        self.array.next.is_float = self.node_atom.val().get_value_kind() == Kind::Float;
    }
}
