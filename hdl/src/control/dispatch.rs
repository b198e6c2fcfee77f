//! Finds the template for an atom that is handed to a continuation.

use rust_hdl::prelude::*;

use crate::wires::{AtomBits, Id, Kind};

#[derive(Default, LogicBlock)]
pub struct Dispatch {
    pub atom: Signal<In, AtomBits>,
    pub base: Signal<In, Id>,
    pub any: Signal<In, Bit>,
    /// Stands for the id of an atom that has none.
    pub key: Signal<In, Id>,
    /// A thunk's own template, or else the alternative in the table at `base`.
    pub target: Signal<Out, Id>,
    pub reads: Signal<Out, Bit>,
    enters: Signal<Local, Bit>,
    used_base: Signal<Local, Id>,
    used_id: Signal<Local, Id>,
}

impl Logic for Dispatch {
    #[hdl_gen]
    fn update(&mut self) {
        self.reads.next = self.atom.val().get_value_kind() == Kind::Pointer;
        self.enters.next = self.reads.val() && self.atom.val().get_value_thunk();
        self.used_base.next = self.base.val();
        if self.enters.val() {
            self.used_base.next = 0.into();
        }
        self.used_id.next = 0.into();
        if self.enters.val() || (self.atom.val().get_value_hinted() && !self.any.val()) {
            self.used_id.next = self.atom.val().get_value_id();
        }
        self.target.next = self.used_base.val() ^ (self.used_id.val() | self.key.val());
    }
}
