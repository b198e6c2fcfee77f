//! The spine unit: what happens to a redex when it is entered, and when its result comes.
//!
//! A shared thunk that is entered becomes a hole and gets an update frame, as in Peyton Jones,
//! "Implementing lazy functional languages on stock hardware: the Spineless Tagless G-machine" (1992).
//! Its result then overwrites it, or it becomes an indirection to the result, as the policy says. An
//! unshared thunk needs neither.
//!
//! The unit has first call on heap port 0, which it also uses to repair hints, to box constructors,
//! and to make the collector's writes.

use reduceron_formats::{Config, SpinePolicy};
use rust_hdl::prelude::*;

use crate::collector::Redirect;
use crate::control::SpineToControl;
use crate::wires::{
    AtomBits, ControlState, Count, HeapAddress, Id, Kind, Mode, NodeKind, Setting, Slots,
    UpdateFrame, WithId, bundle, mask, number, several,
};

/// What the unit does in this step.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct SpineAction {
    /// The value being delivered is a thunk.
    pub enters: Bit,
    /// The value being delivered is a result.
    pub returns: Bit,
    /// The unit needs heap port 0, so lane 0 cannot have it.
    pub busy: Bit,
    /// The unit needs the whole step, so no template runs.
    pub holds_up: Bit,
    /// The result is unboxed, and needs a cell before its redex can point at it.
    pub wants_cell: Bit,
    /// A shared thunk becomes a hole, and gets an update frame.
    pub claims: Bit,
    /// The waiting redex becomes an indirection to the thunk that is being entered.
    pub links: Bit,
    /// The result's node is copied over the waiting redex.
    pub overwrites: Bit,
    /// The waiting redex becomes an indirection to the result's node.
    pub appends: Bit,
    /// It appends a wide result, which could not have overwritten the redex.
    pub misfits: Bit,
    /// The top update frame is popped.
    pub pops: Bit,
    /// An unshared thunk is entered, so its cell is free again.
    pub recycles: Bit,
    /// The new values of their namesakes in `ControlState`.
    pub unboxed: Bit,
    pub updates: Bit,
}

/// Steers heap port 0. With no write enabled, it describes the first free cell, which a box for the
/// value or lane 0 may fill.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct SpineWrite {
    pub address: HeapAddress,
    /// The header and the fields come from this unit, and not from lane 0.
    pub has_port: Bit,
    /// The fields that are written take `write_atom`, and not the node's fields.
    pub one_atom: Bit,
    pub kind: NodeKind,
    pub id: Id,
    pub writes_header: Bit,
    pub writes_fields: Slots,
}

bundle! {
    SpineToDatapath drives {
        write: SpineWrite,
        /// `redelivered` if the hint was stale, the collector's atom if it has the port, and otherwise
        /// the value, marked as shared.
        write_atom: AtomBits,
        /// The update frame to push if the unit claims.
        new_update: UpdateFrame,
        /// The value once its redex is updated.
        updated_value: AtomBits,
        /// The same as a template sees it: a pointer to the first free cell, if it is still unboxed.
        boxed_value: AtomBits,
    }
    DatapathToSpine drives {
        value: AtomBits,
        top_update: UpdateFrame,
        update_depth: Count,
    }
}

#[derive(Default, LogicBlock)]
pub struct Spine {
    pub policy: Signal<In, Bits<2>>,
    pub first_cell: Signal<In, HeapAddress>,
    /// The collector asks only while reduction waits for a cell, when the port is idle.
    pub redirect: Signal<In, Redirect>,
    pub redirect_atom: Signal<In, AtomBits>,
    pub fields: Vec<Signal<In, AtomBits>>,
    /// The fields, marked as shared if the node now is.
    pub updated_fields: Vec<Signal<Out, AtomBits>>,
    pub action: Signal<Out, SpineAction>,
    pub control: SpineToControl,
    pub datapath: SpineToDatapath,

    state: Signal<Local, ControlState>,
    value: Signal<Local, AtomBits>,
    chosen_policy: Signal<Local, Bits<2>>,
    is_pointer: Signal<Local, Bit>,
    is_shared: Signal<Local, Bit>,
    /// The value has a node, in the heap or unboxed. A number or a bare constructor has none.
    has_node: Signal<Local, Bit>,
    /// The update stack is half full, or has spilled.
    is_deep: Signal<Local, Bit>,
    // Each `would_` signal ignores the check of the node just read, which comes late from block
    // RAM. These steer addresses and data. Only the write enables wait for the check.
    would_link: Signal<Local, Bit>,
    would_claim: Signal<Local, Bit>,
    would_update: Signal<Local, Bit>,
    would_overwrite: Signal<Local, Bit>,
    would_point: Signal<Local, Bit>,
    /// The redex becomes an indirection to the value.
    points: Signal<Local, Bit>,
    shares_fields: Signal<Local, Bit>,
    field: Signal<Local, AtomBits>,
    shared_value: Signal<Local, AtomBits>,
    pointer: Signal<Local, AtomBits>,
    to_first_cell: WithId,
    to_redex: WithId,
    selectable: Setting<Bit>,
    fixed_policy: Setting<Bits<2>>,
    append_code: Setting<Bits<2>>,
    overwrite_code: Setting<Bits<2>>,
    all_fields: Setting<Slots>,
    half_of_updates: Setting<Count>,
    _several_cores: bool,
}

impl Spine {
    pub fn new(config: &Config) -> Self {
        Self {
            fields: several(config.geometry.fields),
            updated_fields: several(config.geometry.fields),
            to_first_cell: WithId::new(&config.geometry),
            to_redex: WithId::new(&config.geometry),
            selectable: Setting::new(config.selectable_spine),
            fixed_policy: number(match config.selectable_spine {
                true => 0,
                false => config.spine as usize,
            }),
            append_code: number(SpinePolicy::Append as usize),
            overwrite_code: number(SpinePolicy::Overwrite as usize),
            all_fields: mask(config.geometry.fields),
            half_of_updates: number(config.memories.update_frames / 2),
            _several_cores: config.has_several_cores(),
            ..Default::default()
        }
    }
}

impl Logic for Spine {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.state.next = self.control.state.val();
        self.value.next = self.datapath.value.val();
        self.chosen_policy.next = self.fixed_policy.val();
        if self.selectable.val() {
            self.chosen_policy.next = self.policy.val();
        }
        self.is_pointer.next = self.value.val().get_value_kind() == Kind::Pointer;
        self.is_shared.next = self.is_pointer.val() && self.value.val().get_value_shared();
        self.has_node.next = self.is_pointer.val() || self.state.val().unboxed;
        self.action.next.enters = (self.state.val().mode == Mode::Delivered)
            && self.value.val().get_value_hinted() && self.value.val().get_value_thunk();
        self.action.next.returns = (self.state.val().mode == Mode::Delivered) && !self.action.val().enters;

        // Entering a thunk. A chain of thunks that each end in the next must not fill the update stack.
        self.is_deep.next = (self.datapath.update_depth.val() & self.half_of_updates.val()).any() || self.control.updates_spilled.val();
        self.would_link.next = self.action.val().enters && self.is_shared.val()
            && self.state.val().updates && ((self.chosen_policy.val() == self.append_code.val()) || self.is_deep.val());
        // One of several cores may have left the waiting redex in far memory.
        for _several in 0..(self._several_cores as usize) {
            self.would_link.next = self.would_link.val() && self.datapath.update_depth.val().any();
        }
        self.would_claim.next = self.action.val().enters && self.is_shared.val() && !self.would_link.val();
        self.action.next.links = self.would_link.val() && self.control.read.val().passes;
        self.action.next.claims = self.would_claim.val() && self.control.read.val().passes;
        // A thunk that comes straight from far memory has no cell.
        self.action.next.recycles = self.action.val().enters && self.is_pointer.val() && !self.is_shared.val() && self.control.read.val().passes;
        self.datapath.new_update.next.redex = self.value.val().get_value_address();
        self.datapath.new_update.next.more = self.state.val().updates;

        // Updating a redex with its result.
        self.would_update.next = self.action.val().returns && self.state.val().updates;
        self.would_overwrite.next = self.would_update.val() && self.has_node.val()
            && (self.chosen_policy.val() == self.overwrite_code.val())
            && !self.value.val().get_value_wide();
        self.would_point.next = self.would_update.val() && !self.would_overwrite.val() && !self.state.val().unboxed;
        self.action.next.wants_cell = self.would_update.val() && !self.would_overwrite.val() && self.state.val().unboxed;
        self.action.next.overwrites = self.would_overwrite.val() && !self.control.read.val().replays;
        self.points.next = self.would_point.val() && !self.control.read.val().replays;
        self.action.next.appends = self.points.val() && self.has_node.val();
        self.action.next.misfits = self.action.val().appends && self.value.val().get_value_wide();

        self.action.next.pops = self.action.val().links || self.action.val().overwrites || self.points.val();
        self.action.next.busy = (self.action.val().enters && self.is_shared.val())
            || (self.would_update.val() && !self.action.val().wants_cell);
        self.action.next.holds_up = (self.would_link.val() || self.action.val().wants_cell)
            || (self.would_update.val() && self.datapath.top_update.val().more);
        self.action.next.unboxed = self.state.val().unboxed && !self.would_overwrite.val();
        self.action.next.updates = self.state.val().updates || self.action.val().claims;
        if self.action.val().pops {
            self.action.next.updates = self.datapath.top_update.val().more;
        }

        // Whatever else points at this node can reach its fields too, so they are shared.
        self.shares_fields.next = self.action.val().returns
            && (self.is_shared.val() || (self.has_node.val() && self.state.val().updates));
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
        self.to_first_cell.id.next = self.control.value_id.val();
        self.to_first_cell.address.next = self.first_cell.val();
        self.to_redex.id.next = self.control.value_id.val();
        self.to_redex.address.next = self.datapath.top_update.val().redex;
        self.pointer.next = self.to_first_cell.atom.val();
        self.pointer.next.set_value_kind(Kind::Pointer);
        self.pointer.next.set_value_wide(self.value.val().get_value_wide());
        self.datapath.updated_value.next = self.value.val();
        if self.would_point.val() {
            self.datapath.updated_value.next = self.shared_value.val();
        }
        self.datapath.boxed_value.next = self.datapath.updated_value.val();
        if self.state.val().unboxed {
            self.datapath.boxed_value.next = self.pointer.val();
        }
        // The redex's address comes late from block RAM, so it passes only the last multiplexer.
        if self.would_overwrite.val() {
            self.pointer.next = self.to_redex.atom.val();
            self.pointer.next.set_value_kind(Kind::Pointer);
            self.pointer.next.set_value_shared(true);
            self.datapath.updated_value.next = self.pointer.val();
            self.datapath.boxed_value.next = self.pointer.val();
        }
        self.control.updated_value.next = self.datapath.updated_value.val();

        self.datapath.write.next.address = self.first_cell.val();
        self.datapath.write.next.has_port = self.action.val().busy || self.action.val().wants_cell
            || (self.state.val().unboxed && self.control.uses_value.val());
        self.datapath.write.next.one_atom = self.control.read.val().stale || self.would_link.val() || self.would_point.val();
        self.datapath.write.next.kind = NodeKind::Value;
        self.datapath.write.next.id = self.control.value_id.val();
        self.datapath.write.next.writes_header = self.action.val().claims || self.action.val().pops;
        self.datapath.write.next.writes_fields = 0.into();
        self.datapath.write_atom.next = self.shared_value.val();
        if self.redirect.val().has_port {
            self.datapath.write.next.address = self.redirect.val().address;
            self.datapath.write.next.has_port = true;
            self.datapath.write.next.one_atom = true;
            self.datapath.write.next.kind = NodeKind::Indirection;
            self.datapath.write.next.writes_header = self.redirect.val().writes_header;
            self.datapath.write.next.writes_fields = self.redirect.val().writes_fields;
            self.datapath.write_atom.next = self.redirect_atom.val();
        }
        if self.would_claim.val() {
            self.datapath.write.next.address = self.value.val().get_value_address();
            self.datapath.write.next.kind = NodeKind::Hole;
        } else if self.would_overwrite.val() {
            self.datapath.write.next.address = self.datapath.top_update.val().redex;
        } else if self.action.val().busy {
            self.datapath.write.next.address = self.datapath.top_update.val().redex;
            self.datapath.write.next.kind = NodeKind::Indirection;
        }
        if self.action.val().overwrites {
            self.datapath.write.next.writes_fields = self.all_fields.val();
        } else if self.action.val().pops {
            self.datapath.write.next.writes_fields = 1.into();
        }
        if self.control.read.val().stale {
            self.datapath.write.next.address = self.state.val().origin;
            self.datapath.write_atom.next = self.control.redelivered.val();
        }
        if self.control.read.val().repairs {
            self.datapath.write.next.writes_fields = self.state.val().origin_field;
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
        let state = &mut spine.control.state.next;
        (state.mode, state.updates) = (Mode::Delivered, true);
        spine.control.read.next.passes = true;
        spine.datapath.top_update.next.redex = u64::from(REDEX).into();
        let (address, id) = (reduceron_formats::HeapAddress(5), reduceron_formats::Id(3));
        spine.datapath.value.next =
            AtomBits(Atom::pointer(address, Hint { id, thunk, wide }).shared());
        settle(&mut spine);
        spine
    }

    #[test]
    fn each_policy_writes_what_it_should() {
        use {NodeKind::*, SpinePolicy::*};
        for (policy, thunk, wide, address, kind) in [
            (Append, true, false, REDEX, Indirection),
            (ChainAvoid, true, false, 5, Hole),
            (Overwrite, true, false, 5, Hole),
            (Append, false, false, REDEX, Indirection),
            (ChainAvoid, false, false, REDEX, Indirection),
            (Overwrite, false, false, REDEX, Value),
            (Overwrite, false, true, REDEX, Indirection),
        ] {
            let write = delivering(policy, thunk, wide).datapath.write.val();
            let written = (
                write.writes_header,
                write.address.to_bits().to_u16(),
                write.kind,
            );
            assert_eq!(written, (true, address, kind), "{policy:?} {thunk} {wide}");
        }
    }

    #[test]
    fn an_overwritten_redex_becomes_the_value() {
        let spine = delivering(SpinePolicy::Overwrite, false, false);
        let value = spine.datapath.updated_value.val().0;
        assert_eq!((value.address().0, value.is_shared()), (REDEX, true));
    }
}
