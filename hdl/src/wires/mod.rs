//! The types that signals carry. Widths are the largest that any configuration needs, and synthesis
//! drops the bits that stay zero.

mod atom;
mod row;

use reduceron_formats::{Atom, MAX_FIELDS, MAX_REGISTERS};
use rust_hdl::prelude::*;

pub use atom::{AtomBits, Kind};
pub use row::{Offset, Row, offset};

pub use crate::primitives::Setting;

pub const ATOM_BITS: usize = Atom::BITS;
pub const ID_BITS: usize = Atom::ID.width;
pub const ADDRESS_BITS: usize = Atom::ADDRESS.width;
pub const PHASE_BITS: usize = 6;

/// Which clock of a step.
pub type Phase = Bits<PHASE_BITS>;
/// A template's address, or the number of a constructor.
pub type Id = Bits<ID_BITS>;
pub type Address = Bits<ADDRESS_BITS>;
/// From none to all of a memory's entries.
pub type Count = Bits<{ ADDRESS_BITS + 1 }>;
/// One bit for each register, or for each field of a node and then the value.
pub type Slots = Bits<MAX_REGISTERS>;
const _: () = assert!(MAX_FIELDS < MAX_REGISTERS);
/// One bit for the value, then for each register, then for each field.
pub type Takers = Bits<{ 1 + MAX_REGISTERS + MAX_FIELDS }>;

/// [`reduceron_formats::NodeKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum NodeIs {
    Value,
    Thunk,
    Indirection,
    Hole,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Header {
    pub kind: NodeIs,
    pub id: Id,
}

/// What the registers, the node and the value mean in this cycle. The model's `Mode` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Mode {
    Plain,
    Called,
    Delivered,
    Matched,
    Waiting,
    Finishing,
    Failing,
}

/// Why a cycle was spent. The model's `Activity` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Activity {
    Work,
    StaleHint,
    Indirection,
    Update,
    DefaultAlternative,
    SlowPath,
    Replay,
    UnitWait,
    Collection,
    Stop,
}

/// The core's control registers. The model's `State` explains each.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Now {
    pub mode: Mode,
    pub template: Id,
    pub last_template: Id,
    pub unboxed: Bit,
    pub just_read: Bit,
    pub table: Id,
    pub any: Bit,
    pub updates: Bit,
    pub saved: Bits<4>,
    /// The unit that `Mode::Waiting` waits for.
    pub unit: Bits<3>,
    pub origin: Address,
    /// The field of `origin` that the value came from, if any.
    pub origin_field: Slots,
}

/// Where a frame's value will go.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Return {
    pub any: Bit,
    pub updates: Bit,
    pub table: Id,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct UpdateFrame {
    pub more: Bit,
    pub redex: Address,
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
    use reduceron_formats::{AtomKind, NodeKind};

    use super::*;

    #[test]
    fn codes_are_those_of_the_formats() {
        use {Kind::*, NodeIs::*};
        let nodes = [Value, Thunk, Indirection, Hole].map(|kind| kind as u8);
        assert_eq!(nodes, NodeKind::ALL.map(|kind| kind as u8));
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
