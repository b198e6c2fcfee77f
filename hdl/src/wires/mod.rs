//! The types that signals carry. Widths are the largest that any configuration needs, and synthesis
//! drops the bits that stay zero.

mod atom;
mod bundle;
mod long_id;
mod node_kind;
mod numbers;
mod row;

use reduceron_formats::{Atom, Layout, MAX_FIELDS, MAX_REGISTERS, Source};
use rust_hdl::prelude::*;

pub use atom::{AtomBits, Kind};
pub(crate) use bundle::{bundle, port_group};
pub use long_id::{IdOf, WithId};
pub use node_kind::{NodeKind, NodeKindOf};
pub use numbers::*;
pub use row::{Offset, Row, offset};

pub use reduceron_formats::{Activity, Mode};

pub use crate::primitives::Setting;

pub const ATOM_BITS: usize = Atom::BITS;
pub const CLOCKS_BITS: usize = 7;

/// The length of a step.
pub type Clocks = Bits<CLOCKS_BITS>;
/// One bit for each register, or for each field of a node and then the value.
pub type Slots = Bits<MAX_REGISTERS>;
const _: () = assert!(MAX_FIELDS < MAX_REGISTERS);

/// The clock enable and the synchronous reset of every register that changes once in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct StepControl {
    /// This clock ends a step. It is also high throughout reset.
    pub enable: Bit,
    pub reset: Bit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Header {
    pub kind: NodeKind,
    pub id: Id,
}

/// The control registers, which the model has in its `State`.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct ControlState {
    pub mode: Mode,
    /// The template that this step tries to run.
    pub template: TemplateId,
    /// The template that ran last.
    pub last_template: TemplateId,
    /// The value is a returned constructor with no address: only the node holds its fields.
    pub unboxed: Bit,
    /// The last step read a node from the heap.
    pub just_read: Bit,
    /// These three are the current [`Return`].
    pub table: TemplateId,
    pub any: Bit,
    pub updates: Bit,
    /// How many registers belong to the frame of that return.
    pub saved: Bits<4>,
    /// The unit that `Mode::Waiting` waits for.
    pub unit: Bits<4>,
    /// The node that the value was just taken from, so that a stale hint there can be repaired.
    pub origin: HeapAddress,
    /// Which of its fields, if any.
    pub origin_field: Slots,
}

/// A continuation: where a value will go.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Return {
    /// Every value takes the table's default alternative.
    pub any: Bit,
    /// The top update frame waits for the same value.
    pub updates: Bit,
    /// The case table that waits for it.
    pub table: TemplateId,
    /// How many registers its frame has. Only a stack that spills keeps this, and others give 0.
    pub saved: Bits<4>,
}

/// A shared thunk under evaluation.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct UpdateFrame {
    /// The frame below waits for the same value.
    pub more: Bit,
    pub redex: HeapAddress,
}

/// The code of a source of operands that every machine has.
pub fn code_of(layout: &Layout, source: Source) -> usize {
    let code = layout.source_code(source);
    code.expect("a geometry has one of each kind of source")
}

/// `count` signals or blocks.
pub fn several<T: Default>(count: usize) -> Vec<T> {
    (0..count).map(|_| T::default()).collect()
}

pub fn number<const N: usize>(value: usize) -> Setting<Bits<N>> {
    Setting::new(value.to_bits())
}

/// Ones in the lowest `width` bits.
pub fn mask<const N: usize>(width: usize) -> Setting<Bits<N>> {
    number((1 << width) - 1)
}

#[cfg(test)]
mod tests {
    use reduceron_formats::AtomKind;

    use super::*;

    #[test]
    fn codes_are_those_of_the_formats() {
        use {Kind::*, NodeKind::*};
        let nodes = [Value, Thunk, Indirection, Hole].map(|kind| kind as u8);
        let formats = reduceron_formats::NodeKind::ALL.map(|kind| kind as u8);
        assert_eq!(nodes, formats);
        for (kind, format) in [
            (Int, AtomKind::Int),
            (Float, AtomKind::Float),
            (Constructor, AtomKind::Constructor),
            (Pointer, AtomKind::Pointer),
        ] {
            assert_eq!(kind as u8, format as u8);
        }
    }
}
