//! What a pointer to a thunk becomes, once that thunk has been evaluated.

use reduceron_formats::Geometry;
use rust_hdl::prelude::*;

use crate::wires::{AtomBits, Header, HeapAddress, Kind, NodeKind, WithId};

#[derive(Default, LogicBlock)]
pub struct Replacement {
    /// The node that is now where the thunk was.
    pub address: Signal<In, HeapAddress>,
    pub header: Signal<In, Header>,
    pub first_field: Signal<In, AtomBits>,
    /// It means nothing unless the node is a value or an indirection.
    pub atom: Signal<Out, AtomBits>,
    /// `atom` may be written over a stale pointer: the node is a value, or an indirection to anything
    /// but another thunk. A far pointer counts as a thunk.
    pub may_repair: Signal<Out, Bit>,
    pointer: WithId,
}

impl Replacement {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            pointer: WithId::new(geometry),
            ..Default::default()
        }
    }
}

impl Logic for Replacement {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.pointer.id.next = self.header.val().id;
        self.pointer.address.next = self.address.val();
        if self.header.val().kind == NodeKind::Indirection {
            self.atom.next = self.first_field.val();
            self.may_repair.next =
                !((self.first_field.val().get_value_kind() == Kind::Pointer) && self.first_field.val().get_value_thunk());
        } else {
            self.atom.next = self.pointer.atom.val();
            self.atom.next.set_value_kind(Kind::Pointer);
            self.atom.next.set_value_shared(true);
            self.may_repair.next = self.header.val().kind == NodeKind::Value;
        }
    }
}
