//! Far memory: the lines beyond the chip that back the heap, the stacks and the templates.
//!
//! From line 0 up it holds the code store, the constant data and the far heap. The spilled stack
//! grows down towards them, from below the major collection's bitmap at the very top.

use serde::{Deserialize, Serialize};

use crate::{Atom, Config, Field, Geometry, Id, MAX_FIELDS, Node, NodeKind};

/// The atoms in a line.
pub const LINE_FIELDS: usize = 3;
/// The lines that one line of the major collection's bitmap covers.
pub const BITMAP_SPAN: usize = 32;
/// The lines from one template to the next in the code store.
pub const TEMPLATE_STRIDE: usize = 4;
/// The bits of a template that one line holds.
pub const TEMPLATE_PART_BITS: usize = 126;
pub const MAX_FAR_LINES: usize = 1 << 23;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Far {
    /// Of 16 bytes each, or 0 for a machine without far memory.
    pub lines: usize,
    /// The board's cache between the core and its SDRAM.
    pub cache_lines: usize,
}

/// A line as the memory port carries it: the fields' payloads, and then the header and their kinds.
pub type LineWords = [u32; LINE_FIELDS + 1];

/// A node, or up to three registers of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub header: u32,
    pub fields: [Atom; LINE_FIELDS],
}

impl Line {
    /// Of the last word.
    pub const HEADER: Field = Field::new(0, 24);
    /// Of the header. A frame has its case table here, and an update frame 1 if another waits below.
    pub const ID: Field = Field::new(0, Id::BITS);
    pub const KIND: Field = Field::new(15, 2);
    /// The rest of a frame's continuation.
    pub const ANY: Field = Field::new(17, 1);
    pub const UPDATES: Field = Field::new(18, 1);
    pub const SAVED: Field = Field::new(19, 4);

    /// Where the last word has a field's kind.
    pub const fn kind_of_field(index: usize) -> Field {
        let width = Atom::KIND.width;
        Field::new(Self::HEADER.width + index * width, width)
    }

    /// A line with the first three of `atoms`. Any that are missing are empty.
    pub fn new(header: u64, atoms: &[Atom]) -> Self {
        Self {
            header: header as u32,
            fields: std::array::from_fn(|index| atoms.get(index).copied().unwrap_or_default()),
        }
    }

    /// What means nothing in the node is left empty.
    pub fn of_node(node: &Node) -> Self {
        let id = match node.kind {
            NodeKind::Indirection => Id::DEFAULT,
            _ => node.id,
        };
        let header = Self::KIND.place(node.kind as u64) | Self::ID.place(id.into());
        Self::new(header, node.live_fields())
    }

    pub fn get(&self, field: Field) -> usize {
        field.extract(self.header.into()) as usize
    }

    pub fn kind(&self) -> NodeKind {
        NodeKind::ALL[self.get(Self::KIND)]
    }

    pub fn id(&self) -> Id {
        Id::from_index(self.get(Self::ID))
    }

    pub fn node(&self) -> Node {
        let mut fields = [Atom::EMPTY; MAX_FIELDS];
        fields[..LINE_FIELDS].copy_from_slice(&self.fields);
        let (kind, id) = (self.kind(), self.id());
        Node { kind, id, fields }
    }

    pub fn to_words(self) -> LineWords {
        let mut words = [0, 0, 0, self.header];
        for (index, atom) in self.fields.into_iter().enumerate() {
            words[index] = atom.payload();
            words[LINE_FIELDS] |= Self::kind_of_field(index).place(atom.kind() as u64) as u32;
        }
        words
    }

    pub fn from_words(words: LineWords) -> Self {
        let last = words[LINE_FIELDS].into();
        let field = |index: usize| {
            let kind = Atom::KIND.place(Self::kind_of_field(index).extract(last));
            Atom::from_bits(kind | u64::from(words[index]))
        };
        Self {
            header: Self::HEADER.extract(last) as u32,
            fields: std::array::from_fn(field),
        }
    }
}

impl Geometry {
    /// The lines that a frame with every register takes.
    pub fn frame_lines(&self) -> usize {
        self.registers.div_ceil(LINE_FIELDS)
    }
}

impl Config {
    pub fn has_far_memory(&self) -> bool {
        self.far.lines != 0
    }

    /// One core of the same machine, with only its memories on the chip, at the sizes that they have now.
    pub fn without_far_memory(mut self) -> Self {
        (self.far, self.geometry.far_templates) = (Far::default(), 0);
        self.cores = 1;
        self
    }

    /// The cells at the top of the heap that hold far thunks under evaluation. They are ordinary
    /// cells until the first eviction.
    pub fn remembered_cells(&self) -> usize {
        self.memories.heap_nodes / 8
    }

    /// The most static nodes that the chip holds.
    pub fn static_room(&self) -> usize {
        match self.has_far_memory() {
            true => self.memories.heap_nodes / 2,
            false => self.memories.heap_nodes - crate::MARK_WORD,
        }
    }

    /// The line above the spilled stack, where the bitmap starts.
    pub fn far_stack_base(&self) -> usize {
        self.far.lines - self.far.lines / BITMAP_SPAN
    }

    /// The lines that an image's code and constant data may take.
    pub fn far_image_room(&self) -> usize {
        match self.has_several_cores() {
            true => self.blocks_end() - self.reserved_lines() - self.least_free_lines(),
            false => self.far_stack_base().saturating_sub(self.eviction_lines()),
        }
    }

    /// What a major collection must leave free beyond [`eviction_lines`](Self::eviction_lines),
    /// or the machine would do little else.
    pub fn least_free_lines(&self) -> usize {
        self.far.lines / 8
    }

    /// The free lines that an eviction may need: one for each node and update frame, those of each
    /// frame and one more for the chunk that it might end, and those of the core's own operands.
    pub fn eviction_lines(&self) -> usize {
        let (memories, frame) = (&self.memories, self.geometry.frame_lines());
        memories.heap_nodes + memories.update_frames + (memories.stack_frames + 2) * (frame + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_every_bit_that_the_code_store_uses() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let mut words: LineWords = std::array::from_fn(|_| rng.u32(..));
            words[LINE_FIELDS] >>= 128 - TEMPLATE_PART_BITS;
            assert_eq!(Line::from_words(words).to_words(), words);
        }
    }
}
