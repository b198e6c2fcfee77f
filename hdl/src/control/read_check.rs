//! Checks that the node which arrived is what its pointer promised.

use reduceron_formats::Geometry;
use rust_hdl::prelude::*;

use super::Replacement;
use crate::pager::PagerControl;
use crate::wires::{AtomBits, Header, Kind, NodeKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct ReadOutcome {
    /// The node is what the hint promised, or nothing was read.
    pub passes: Bit,
    /// The read met a write, and must be repeated.
    pub replays: Bit,
    /// The hint promised a thunk, which has since been evaluated.
    pub stale: Bit,
    /// The hint is stale, and the node is an indirection to another node.
    pub follows: Bit,
    /// The hint is stale, and the node is or leads to a result, which may replace the pointer at its origin.
    pub repairs: Bit,
    /// `replays` or `stale`, or a pause ends: the step delivers `redelivered` in the value's place.
    pub redelivers: Bit,
    /// The thunk is already under evaluation, so its value depends on itself.
    pub self_dependent: Bit,
}

#[derive(Default, LogicBlock)]
pub struct ReadCheck {
    pub just_read: Signal<In, Bit>,
    pub collided: Signal<In, Bit>,
    pub value: Signal<In, AtomBits>,
    pub header: Signal<In, Header>,
    pub first_field: Signal<In, AtomBits>,
    pub pager: Signal<In, PagerControl>,
    pub resumed: Signal<In, AtomBits>,
    pub outcome: Signal<Out, ReadOutcome>,
    pub redelivered: Signal<Out, AtomBits>,
    expects_thunk: Signal<Local, Bit>,
    indirect: Signal<Local, Bit>,
    checks: Signal<Local, Bit>,
    replacement: Replacement,
}

impl ReadCheck {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            replacement: Replacement::new(geometry),
            ..Default::default()
        }
    }
}

impl Logic for ReadCheck {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.replacement.address.next = self.value.val().get_value_address();
        self.replacement.header.next = self.header.val();
        self.replacement.first_field.next = self.first_field.val();

        self.checks.next = self.just_read.val() && !self.pager.val().paused;
        self.expects_thunk.next =
            self.checks.val() && !self.collided.val() && self.value.val().get_value_thunk();
        self.indirect.next = self.header.val().kind == NodeKind::Indirection;
        self.outcome.next.replays = self.checks.val() && self.collided.val();
        self.outcome.next.stale = self.expects_thunk.val()
            && (self.indirect.val() || (self.header.val().kind == NodeKind::Value));
        self.outcome.next.follows = self.expects_thunk.val() && self.indirect.val()
            && (self.first_field.val().get_value_kind() == Kind::Pointer);
        self.outcome.next.repairs = self.expects_thunk.val() && self.replacement.may_repair.val();
        self.outcome.next.self_dependent =
            self.expects_thunk.val() && (self.header.val().kind == NodeKind::Hole);
        self.outcome.next.redelivers = self.outcome.val().replays || self.outcome.val().stale || self.pager.val().resumes;
        self.outcome.next.passes = !self.outcome.val().replays && !self.outcome.val().stale && !self.outcome.val().self_dependent;

        if self.pager.val().paused {
            self.redelivered.next = self.resumed.val();
        } else if self.collided.val() {
            self.redelivered.next = self.value.val();
        } else {
            self.redelivered.next = self.replacement.atom.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Atom, Hint};

    use super::*;
    use crate::testbench::settle;

    #[test]
    fn a_thunk_that_has_changed_is_replaced_by_what_it_became() {
        let hint = |id, thunk| Hint {
            id: reduceron_formats::Id(id),
            thunk,
            wide: false,
        };
        let cell = reduceron_formats::HeapAddress(5);
        let thunk = Atom::pointer(cell, hint(3, true)).shared();
        let value = Atom::pointer(cell, hint(8, false)).shared();
        for (kind, collided, again, faults) in [
            (NodeKind::Thunk, false, None, false),
            (NodeKind::Hole, false, None, true),
            (NodeKind::Hole, true, Some(thunk), false),
            (NodeKind::Value, false, Some(value), false),
            (NodeKind::Indirection, false, Some(Atom::int(7)), false),
        ] {
            let mut check = ReadCheck::default();
            (check.just_read.next, check.collided.next) = (true, collided);
            (check.value.next, check.first_field.next) = (AtomBits(thunk), AtomBits(Atom::int(7)));
            check.header.next = Header { kind, id: 8.into() };
            settle(&mut check);
            let outcome = check.outcome.val();
            assert_eq!(
                outcome.redelivers.then_some(check.redelivered.val().0),
                again
            );
            assert_eq!(outcome.self_dependent, faults);
            assert_eq!(outcome.passes, again.is_none() && !faults);
        }
    }
}
