//! Atoms: the 34-bit values held in registers, frames and node fields.

use std::fmt;

use crate::{Field, HeapAddress, Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomKind {
    Int = 0,
    Float = 1,
    /// A constructor without fields, or a function that captures nothing.
    Constructor = 2,
    Pointer = 3,
}

impl AtomKind {
    /// In the order of their codes.
    pub const ALL: [Self; 4] = [Self::Int, Self::Float, Self::Constructor, Self::Pointer];
}

/// What a node is, repeated in every pointer to it so that dispatch need not wait for the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hint {
    pub id: Id,
    pub thunk: bool,
    /// The value's fields continue in further nodes, so its spine does not fit in a redex.
    pub wide: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Atom(u64);

impl Atom {
    pub const BITS: usize = 34;
    pub const PAYLOAD: Field = Field::new(0, 32);
    pub const KIND: Field = Field::new(32, 2);
    pub const ADDRESS: Field = Field::new(0, 16);
    pub const ID: Field = Field::new(16, 12);
    pub const THUNK: Field = Field::new(28, 1);
    pub const WIDE: Field = Field::new(29, 1);
    /// Clear only while this is the one reference to its node.
    pub const SHARED: Field = Field::new(30, 1);
    /// The id is too long for `ID`, so the top of `ADDRESS` holds the rest of it.
    pub const LONG_ID: Field = Field::new(31, 1);
    pub const ID_REST: Field = Field::new(13, Id::BITS - Self::ID.width);

    /// A pointer with both `THUNK` and `WIDE` set is far. It has these in place of an address and a hint.
    pub const LINE: Field = Field::new(0, 24);
    pub const FAR_WIDE: Field = Field::new(27, 1);
    /// `THUNK` and `WIDE` together.
    pub const FAR: Field = Field::new(Self::THUNK.offset, 2);
    const FAR_POINTER: u64 = Self::KIND.place(AtomKind::Pointer as u64) | Self::FAR.place(u64::MAX);

    /// The integer 0, which fills unused places.
    pub const EMPTY: Self = Self(0);

    pub const fn new(kind: AtomKind, payload: u32) -> Self {
        Self(Self::KIND.place(kind as u64) | payload as u64)
    }

    pub const fn int(value: i32) -> Self {
        Self::new(AtomKind::Int, value as u32)
    }

    #[inline(always)]
    pub const fn constructor(hint: Hint) -> Self {
        Self(Self::KIND.place(AtomKind::Constructor as u64) | Self::hint_bits(hint))
    }

    /// An unshared pointer.
    #[inline(always)]
    pub const fn pointer(address: HeapAddress, hint: Hint) -> Self {
        Self(Self::KIND.place(AtomKind::Pointer as u64) | Self::hint_bits(hint) | address.0 as u64)
    }

    /// An unshared pointer to a line of far memory.
    pub const fn far(line: usize, wide: bool) -> Self {
        Self(Self::FAR_POINTER | Self::FAR_WIDE.place(wide as u64) | Self::LINE.place(line as u64))
    }

    #[inline(always)]
    const fn hint_bits(hint: Hint) -> u64 {
        let rest = hint.id.0 as u64 >> Self::ID.width;
        Self::ID.place(hint.id.0 as u64)
            | Self::ID_REST.place(rest)
            | Self::LONG_ID.place((rest != 0) as u64)
            | Self::THUNK.place(hint.thunk as u64)
            | Self::WIDE.place(hint.wide as u64)
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self(Field::new(0, Self::BITS).extract(bits))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn kind(self) -> AtomKind {
        match Self::KIND.extract(self.0) {
            0 => AtomKind::Int,
            1 => AtomKind::Float,
            2 => AtomKind::Constructor,
            _ => AtomKind::Pointer,
        }
    }

    pub const fn payload(self) -> u32 {
        self.0 as u32
    }

    pub const fn is_int(self) -> bool {
        matches!(self.kind(), AtomKind::Int)
    }

    pub const fn is_pointer(self) -> bool {
        matches!(self.kind(), AtomKind::Pointer)
    }

    pub const fn is_far(self) -> bool {
        self.0 & Self::FAR_POINTER == Self::FAR_POINTER
    }

    /// A pointer into the chip's own heap.
    pub const fn is_near(self) -> bool {
        self.is_pointer() && !self.is_far()
    }

    /// A far pointer counts as one, since it too must be evaluated before anything is known of it.
    #[inline(always)]
    pub const fn is_thunk(self) -> bool {
        self.is_pointer() && self.hint().thunk
    }

    pub const fn is_shared(self) -> bool {
        self.is_pointer() && Self::SHARED.extract(self.0) != 0
    }

    pub const fn address(self) -> HeapAddress {
        HeapAddress(Self::ADDRESS.extract(self.0 & !Self::id_rest_mask(self.0)) as u16)
    }

    /// Of a far pointer.
    pub const fn line(self) -> usize {
        Self::LINE.extract(self.0) as usize
    }

    const fn id_rest_mask(bits: u64) -> u64 {
        Self::ID_REST.place(Self::LONG_ID.extract(bits).wrapping_neg())
    }

    /// All zero for a number.
    #[inline(always)]
    pub const fn hint(self) -> Hint {
        let bits = match self.kind() {
            AtomKind::Int | AtomKind::Float => 0,
            AtomKind::Constructor | AtomKind::Pointer => self.0,
        };
        let rest = Self::ID_REST.extract(bits & Self::id_rest_mask(bits));
        Hint {
            id: Id((Self::ID.extract(bits) | rest << Self::ID.width) as u16),
            thunk: Self::THUNK.extract(bits) != 0,
            wide: Self::WIDE.extract(bits) != 0,
        }
    }

    /// Marks a pointer as shared, and leaves any other atom alone.
    pub const fn shared(self) -> Self {
        self.shared_if(true)
    }

    pub const fn shared_if(self, share: bool) -> Self {
        Self(self.0 | Self::SHARED.place((share & self.is_pointer()) as u64))
    }

    /// Turns the atom into an integer with the same payload, which the collector then ignores.
    pub const fn without_kind(self) -> Self {
        Self::new(AtomKind::Int, self.payload())
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, shared) = (self.hint().id, if self.is_shared() { "*" } else { "" });
        match self.kind() {
            AtomKind::Int => write!(f, "{}", self.payload() as i32),
            AtomKind::Float => write!(f, "{:?}", f32::from_bits(self.payload())),
            AtomKind::Constructor => write!(f, "c{id}"),
            AtomKind::Pointer if self.is_far() => write!(f, "far@{}{shared}", self.line()),
            AtomKind::Pointer => {
                let class = if self.is_thunk() { 't' } else { 'c' };
                write!(f, "{class}{id}@{}{shared}", self.address())
            }
        }
    }
}
