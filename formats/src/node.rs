//! Heap nodes: a header and a fixed number of fields.

use crate::{Atom, HeapAddress, Hint, Id, MAX_FIELDS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// A constructor or a closure. It never changes its meaning.
    #[default]
    Value = 0,
    /// A suspended template, with its environment in the fields.
    Thunk = 1,
    /// An evaluated thunk whose result is the atom in field 0. The other fields mean nothing.
    Indirection = 2,
    /// A thunk under evaluation. Its fields mean nothing.
    Hole = 3,
}

impl NodeKind {
    pub const ALL: [Self; 4] = [Self::Value, Self::Thunk, Self::Indirection, Self::Hole];
}

/// The header is `kind` and `id`. Values that are `wide` say so only in their pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: NodeKind,
    pub id: Id,
    pub fields: [Atom; MAX_FIELDS],
}

impl Node {
    pub fn new(hint: Hint, fields: [Atom; MAX_FIELDS]) -> Self {
        let kind = match hint.thunk {
            true => NodeKind::Thunk,
            false => NodeKind::Value,
        };
        let id = hint.id;
        Self { kind, id, fields }
    }

    /// What an indirection stands for, unless that is a near thunk. An eviction puts it in the place
    /// of each pointer to the indirection.
    pub fn result(&self) -> Option<Atom> {
        let atom = self.fields[0];
        (self.kind == NodeKind::Indirection && !(atom.is_near() && atom.is_thunk())).then_some(atom)
    }

    /// What a pointer to the thunk that was at `address` should become, now that this node is there.
    #[inline(always)]
    pub fn replacement(&self, address: HeapAddress) -> Option<Atom> {
        let hint = Hint {
            id: self.id,
            ..Hint::default()
        };
        match self.kind {
            NodeKind::Value => Some(Atom::pointer(address, hint).shared()),
            NodeKind::Indirection => Some(self.fields[0]),
            NodeKind::Thunk | NodeKind::Hole => None,
        }
    }

    /// The [replacement](Self::replacement), if it may be written into the field that held the pointer.
    ///
    /// Another thunk may not. A static node is no root, so it must not be left as the only holder of a
    /// thunk that the collector's shortcut has bypassed.
    #[inline(always)]
    pub fn repair(&self, address: HeapAddress) -> Option<Atom> {
        self.replacement(address).filter(|atom| !atom.is_thunk())
    }

    /// The fields that mean something.
    pub fn live_fields(&self) -> &[Atom] {
        match self.kind {
            NodeKind::Value | NodeKind::Thunk => &self.fields,
            NodeKind::Indirection => &self.fields[..1],
            NodeKind::Hole => &[],
        }
    }
}
