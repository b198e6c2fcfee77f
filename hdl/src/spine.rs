//! The spine-overwrite unit: what happens to a redex when it is entered, and when its result comes.
//!
//! It has first call on heap port 0, which it also uses to repair hints and to box constructors.

use reduceron_formats::{Config, SpinePolicy};
use rust_hdl::prelude::*;

use crate::control::ReadOutcome;
use crate::wires::{
    Address, AtomBits, Id, Kind, Mode, NodeIs, Now, Setting, Slots, UpdateFrame, mask, number,
    several,
};

/// What the unit does in this cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct SpineStep {
    /// The value being delivered is a thunk.
    pub enters: Bit,
    /// The value being delivered is a result.
    pub returns: Bit,
    /// Lane 0 cannot have the port.
    pub busy: Bit,
    /// The unit needs the whole cycle.
    pub holds_up: Bit,
    /// The result needs a cell before its redex can point at it.
    pub wants_cell: Bit,
    /// A shared thunk becomes a hole, and gets an update frame.
    pub claims: Bit,
    /// The waiting redex is pointed at the next one.
    pub links: Bit,
    pub overwrites: Bit,
    pub appends: Bit,
    pub misfits: Bit,
    /// The top update frame is done with.
    pub pops: Bit,
    /// An unshared thunk dies.
    pub recycles: Bit,
    /// These two replace their namesakes in `Now`.
    pub unboxed: Bit,
    pub updates: Bit,
}

/// Steers heap port 0. With no write enabled, it describes the box for the value or lane 0's cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct SpineWrite {
    pub address: Address,
    /// The data is the unit's, and not lane 0's.
    pub has_port: Bit,
    /// The data is one atom, and not the node's fields.
    pub one_atom: Bit,
    pub kind: NodeIs,
    pub id: Id,
    pub writes_header: Bit,
    pub writes_fields: Slots,
}

#[derive(Default, LogicBlock)]
pub struct Spine {
    pub policy: Signal<In, Bits<2>>,
    pub now: Signal<In, Now>,
    pub read: Signal<In, ReadOutcome>,
    pub actual: Signal<In, AtomBits>,
    pub value: Signal<In, AtomBits>,
    pub fields: Vec<Signal<In, AtomBits>>,
    pub top_update: Signal<In, UpdateFrame>,
    pub first_cell: Signal<In, Address>,
    pub uses_value: Signal<In, Bit>,

    pub step: Signal<Out, SpineStep>,
    pub write: Signal<Out, SpineWrite>,
    pub write_atom: Signal<Out, AtomBits>,
    pub new_update: Signal<Out, UpdateFrame>,
    /// The value and the fields once the redex is updated.
    pub updated_value: Signal<Out, AtomBits>,
    pub updated_fields: Vec<Signal<Out, AtomBits>>,
    /// The value as a template sees it: a pointer to `first_cell`, if it is still unboxed.
    pub boxed_value: Signal<Out, AtomBits>,

    chosen_policy: Signal<Local, Bits<2>>,
    is_pointer: Signal<Local, Bit>,
    is_shared: Signal<Local, Bit>,
    has_spine: Signal<Local, Bit>,
    would_link: Signal<Local, Bit>,
    would_claim: Signal<Local, Bit>,
    would_update: Signal<Local, Bit>,
    would_overwrite: Signal<Local, Bit>,
    would_point: Signal<Local, Bit>,
    points: Signal<Local, Bit>,
    shares_fields: Signal<Local, Bit>,
    field: Signal<Local, AtomBits>,
    shared_value: Signal<Local, AtomBits>,
    pointer: Signal<Local, AtomBits>,
    selectable: Setting<Bit>,
    fixed_policy: Setting<Bits<2>>,
    append_code: Setting<Bits<2>>,
    overwrite_code: Setting<Bits<2>>,
    all_fields: Setting<Slots>,
}

impl Spine {
    pub fn new(config: &Config) -> Self {
        Self {
            fields: several(config.geometry.fields),
            updated_fields: several(config.geometry.fields),
            selectable: Setting::new(config.selectable_spine),
            fixed_policy: number(match config.selectable_spine {
                true => 0,
                false => config.spine as usize,
            }),
            append_code: number(SpinePolicy::Append as usize),
            overwrite_code: number(SpinePolicy::Overwrite as usize),
            all_fields: mask(config.geometry.fields),
            ..Default::default()
        }
    }
}

impl Logic for Spine {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.chosen_policy.next = self.fixed_policy.val();
        if self.selectable.val() {
            self.chosen_policy.next = self.policy.val();
        }
        self.is_pointer.next = self.value.val().get_value_kind() == Kind::Pointer;
        self.is_shared.next = self.is_pointer.val() && self.value.val().get_value_shared();
        self.has_spine.next = self.is_pointer.val() || self.now.val().unboxed;
        self.step.next.enters = (self.now.val().mode == Mode::Delivered)
            && self.is_pointer.val() && self.value.val().get_value_thunk();
        self.step.next.returns = (self.now.val().mode == Mode::Delivered) && !self.step.val().enters;

        // Entering a thunk. The "would" forms do not wait for the heap to confirm that it is one.
        self.would_link.next = self.step.val().enters && self.is_shared.val()
            && self.now.val().updates && (self.chosen_policy.val() == self.append_code.val());
        self.would_claim.next = self.step.val().enters && self.is_shared.val() && !self.would_link.val();
        self.step.next.links = self.would_link.val() && self.read.val().passes;
        self.step.next.claims = self.would_claim.val() && self.read.val().passes;
        self.step.next.recycles = self.step.val().enters && !self.is_shared.val() && self.read.val().passes;
        self.new_update.next.redex = self.value.val().get_value_address();
        self.new_update.next.more = self.now.val().updates;

        // Updating a redex with its result. Here they do not wait to hear of a replay.
        self.would_update.next = self.step.val().returns && self.now.val().updates;
        self.would_overwrite.next = self.would_update.val() && self.has_spine.val()
            && (self.chosen_policy.val() == self.overwrite_code.val())
            && !self.value.val().get_value_wide();
        self.would_point.next = self.would_update.val() && !self.would_overwrite.val() && !self.now.val().unboxed;
        self.step.next.wants_cell = self.would_update.val() && !self.would_overwrite.val() && self.now.val().unboxed;
        self.step.next.overwrites = self.would_overwrite.val() && !self.read.val().replays;
        self.points.next = self.would_point.val() && !self.read.val().replays;
        self.step.next.appends = self.points.val() && self.has_spine.val();
        self.step.next.misfits = self.step.val().appends && self.value.val().get_value_wide();

        self.step.next.pops = self.step.val().links || self.step.val().overwrites || self.points.val();
        self.step.next.busy = (self.step.val().enters && self.is_shared.val())
            || (self.would_update.val() && !self.step.val().wants_cell);
        self.step.next.holds_up = (self.would_link.val() || self.step.val().wants_cell)
            || (self.would_update.val() && self.top_update.val().more);
        self.step.next.unboxed = self.now.val().unboxed && !self.would_overwrite.val();
        self.step.next.updates = self.now.val().updates || self.step.val().claims;
        if self.step.val().pops {
            self.step.next.updates = self.top_update.val().more;
        }

        // Whoever else reaches this node reaches its fields too.
        self.shares_fields.next = self.step.val().returns
            && (self.is_shared.val() || (self.has_spine.val() && self.now.val().updates));
        for i in 0..self.fields.len() {
            self.field.next = self.fields[i].val();
            if self.shares_fields.val() && (self.field.val().get_value_kind() == Kind::Pointer) {
                self.field.next.set_value_shared(true);
            }
            self.updated_fields[i].next = self.field.val();
        }

        self.shared_value.next = self.value.val();
        if self.is_pointer.val() {
            self.shared_value.next.set_value_shared(true);
        }
        self.pointer.next = 0.into();
        self.pointer.next.set_value_kind(Kind::Pointer);
        self.pointer.next.set_value_id(self.value.val().get_value_id());
        self.pointer.next.set_value_wide(self.value.val().get_value_wide());
        self.pointer.next.set_value_address(self.first_cell.val());
        self.updated_value.next = self.value.val();
        if self.would_point.val() {
            self.updated_value.next = self.shared_value.val();
        }
        self.boxed_value.next = self.updated_value.val();
        if self.now.val().unboxed {
            self.boxed_value.next = self.pointer.val();
        }
        // The redex comes from block RAM, so it is chosen last.
        if self.would_overwrite.val() {
            self.pointer.next.set_value_address(self.top_update.val().redex);
            self.pointer.next.set_value_shared(true);
            self.updated_value.next = self.pointer.val();
            self.boxed_value.next = self.pointer.val();
        }

        self.write.next.address = self.first_cell.val();
        self.write.next.has_port = self.step.val().busy || self.step.val().wants_cell
            || (self.now.val().unboxed && self.uses_value.val());
        self.write.next.one_atom = self.read.val().stale || self.would_link.val() || self.would_point.val();
        self.write.next.kind = NodeIs::Value;
        self.write.next.id = self.value.val().get_value_id();
        self.write.next.writes_header = self.step.val().claims || self.step.val().pops;
        self.write.next.writes_fields = 0.into();
        if self.would_claim.val() {
            self.write.next.address = self.value.val().get_value_address();
            self.write.next.kind = NodeIs::Hole;
        } else if self.would_overwrite.val() {
            self.write.next.address = self.top_update.val().redex;
        } else if self.step.val().busy {
            self.write.next.address = self.top_update.val().redex;
            self.write.next.kind = NodeIs::Indirection;
        }
        if self.step.val().overwrites {
            self.write.next.writes_fields = self.all_fields.val();
        } else if self.step.val().pops {
            self.write.next.writes_fields = 1.into();
        }
        self.write_atom.next = self.shared_value.val();
        if self.read.val().stale {
            self.write.next.address = self.now.val().origin;
            self.write.next.writes_fields = self.now.val().origin_field;
            self.write_atom.next = self.actual.val();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Atom, Hint};

    use super::*;
    use crate::testbench::settle;

    const REDEX: u16 = 9;

    /// A shared pointer to node 5 is delivered while a redex waits.
    fn delivering(policy: SpinePolicy, thunk: bool, wide: bool) -> Spine {
        let mut spine = Spine::new(&Config::default());
        spine.policy.next = (policy as usize).to_bits();
        (spine.now.next.mode, spine.now.next.updates) = (Mode::Delivered, true);
        spine.read.next.passes = true;
        spine.top_update.next.redex = REDEX.to_bits();
        spine.value.next = AtomBits(Atom::pointer(5, Hint { id: 3, thunk, wide }).shared());
        settle(&mut spine);
        spine
    }

    #[test]
    fn each_policy_writes_what_it_should() {
        use {NodeIs::*, SpinePolicy::*};
        for (policy, thunk, wide, address, kind) in [
            (Append, true, false, REDEX, Indirection),
            (ChainAvoid, true, false, 5, Hole),
            (Overwrite, true, false, 5, Hole),
            (Append, false, false, REDEX, Indirection),
            (ChainAvoid, false, false, REDEX, Indirection),
            (Overwrite, false, false, REDEX, Value),
            (Overwrite, false, true, REDEX, Indirection),
        ] {
            let write = delivering(policy, thunk, wide).write.val();
            let written = (write.writes_header, write.address.to_u16(), write.kind);
            assert_eq!(written, (true, address, kind), "{policy:?} {thunk} {wide}");
        }
    }

    #[test]
    fn an_overwritten_redex_becomes_the_value() {
        let spine = delivering(SpinePolicy::Overwrite, false, false);
        let value = spine.updated_value.val().0;
        assert_eq!((value.address(), value.is_shared()), (REDEX, true));
    }
}
