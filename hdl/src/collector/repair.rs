//! The collector's repair of stale hints.
//!
//! Reduction repairs only a field that it evaluates straight from its node. Any other would be stale
//! on every use. So when the collector follows a value's field to a thunk, and finds a result there,
//! this block has that result written into the field. It takes no step of its own.

use reduceron_formats::Config;
use rust_hdl::prelude::*;

use super::Redirect;
use crate::control::Replacement;
use crate::wires::{AtomBits, Header, HeapAddress, NodeKind, Slots, StepControl};

#[derive(Default, LogicBlock)]
pub struct Repair {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    /// The node that the last step read.
    pub visited: Signal<In, HeapAddress>,
    pub header: Signal<In, Header>,
    pub first_field: Signal<In, AtomBits>,
    /// Its fields that promise a thunk.
    pub thunks: Signal<In, Slots>,
    /// That read met the last step's repair, so what arrived is undefined.
    pub collided: Signal<In, Bit>,
    /// A rescan needs the fields of marked nodes, so no write may meet its reads.
    pub rescans: Signal<In, Bit>,
    /// The node whose field leads to this step's visit, and that field if it is a suspect.
    pub parent: Signal<In, HeapAddress>,
    pub parent_field: Signal<In, Slots>,

    /// The fields of the node that has arrived which may be stale: a value's pointers to thunks.
    pub suspects: Signal<Out, Slots>,
    pub redirect: Signal<Out, Redirect>,
    pub redirect_atom: Signal<Out, AtomBits>,

    replacement: Replacement,
    origin: DFF<HeapAddress>,
    origin_field: DFF<Slots>,
}

impl Repair {
    pub fn new(config: &Config) -> Self {
        Self {
            replacement: Replacement::new(&config.geometry),
            ..Default::default()
        }
    }
}

impl Logic for Repair {
    #[hdl_gen]
    fn update(&mut self) {
        self.suspects.next = 0.into();
        if self.header.val().kind == NodeKind::Value {
            self.suspects.next = self.thunks.val();
        }

        self.replacement.address.next = self.visited.val();
        self.replacement.header.next = self.header.val();
        self.replacement.first_field.next = self.first_field.val();
        self.redirect_atom.next = self.replacement.atom.val();
        self.redirect.next.has_port = self.origin_field.q.val().any();
        self.redirect.next.address = self.origin.q.val();
        self.redirect.next.writes_header = false;
        self.redirect.next.writes_fields = 0.into();
        if !self.collided.val() && !self.rescans.val() && self.replacement.may_repair.val() {
            self.redirect.next.writes_fields = self.origin_field.q.val();
        }

        dff_setup!(self, clock, origin, origin_field);
        if self.step.val().reset {
            self.origin_field.d.next = 0.into();
        } else if self.step.val().enable {
            self.origin.d.next = self.parent.val();
            self.origin_field.d.next = self.parent_field.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Atom, Hint};

    use super::*;
    use crate::testbench::{settle, tick};

    #[test]
    fn only_a_result_is_written_and_only_to_the_field_that_led_to_it() {
        let cell = reduceron_formats::HeapAddress(5);
        let hint = Hint {
            thunk: true,
            ..Hint::default()
        };
        let (number, thunk) = (Atom::int(7), Atom::pointer(cell, hint));
        for (kind, first_field, collided, rescans, written) in [
            (NodeKind::Indirection, number, false, false, 0b100),
            (NodeKind::Indirection, thunk, false, false, 0),
            (NodeKind::Thunk, number, false, false, 0),
            (NodeKind::Hole, number, false, false, 0),
            (NodeKind::Indirection, number, true, false, 0),
            (NodeKind::Indirection, number, false, true, 0),
        ] {
            let mut repair = Repair::default();
            repair.step.next.enable = true;
            (repair.parent.next, repair.parent_field.next) = (9.into(), 0b100.into());
            tick!(repair);
            (repair.header.next.kind, repair.first_field.next) = (kind, AtomBits(first_field));
            (repair.collided.next, repair.rescans.next) = (collided, rescans);
            settle(&mut repair);
            let redirect = repair.redirect.val();
            assert_eq!(redirect.writes_fields.index(), written);
            assert_eq!(redirect.address.to_bits().index(), 9);
            assert!(!redirect.writes_header);
            assert!(written == 0 || repair.redirect_atom.val().0 == number);
        }
    }
}
