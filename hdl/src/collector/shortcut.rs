//! The collector's shortcut through selector thunks and indirections.
//!
//! When the collector marks such a node, this block follows the chain that starts there, at one
//! node in each step, and has the first node overwritten with an indirection to the chain's end. The
//! collector then visits that node again. See [`Selector`] for the method.

use reduceron_formats::{Config, Selector};
use rust_hdl::prelude::*;

use super::Redirect;
use crate::wires::{
    AddressMask, AtomBits, Header, HeapAddress, Id, IdOf, Index, Kind, NodeKind, Setting,
    StepControl, mask, several,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Stage {
    Idle,
    Reading,
    Writing,
    Revisiting,
}

#[derive(Default, LogicBlock)]
pub struct Shortcut {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    /// The node that the last step read.
    pub visited: Signal<In, HeapAddress>,
    pub header: Signal<In, Header>,
    pub fields: Vec<Signal<In, AtomBits>>,
    /// The collector marks that node in this step, for the first time.
    pub newly_marked: Signal<In, Bit>,

    /// A chain starts at that node. Its next link is field 0, which the collector reads anyway.
    pub starts: Signal<Out, Bit>,
    /// From the step after that, the collector waits, and reads `address`.
    pub busy: Signal<Out, Bit>,
    pub address: Signal<Out, HeapAddress>,
    /// The last busy step, in which `address` is the chain's first node.
    pub revisits: Signal<Out, Bit>,
    pub redirect: Signal<Out, Redirect>,
    pub redirect_atom: Signal<Out, AtomBits>,

    tuple: Signal<Local, AtomBits>,
    marker: Signal<Local, AtomBits>,
    is_selector: Signal<Local, Bit>,
    /// The node is the constructor that the selector wants, or one of its further nodes.
    is_wanted: Signal<Local, Bit>,
    is_link: Signal<Local, Bit>,
    /// The field that the chain goes on through.
    onward: Signal<Local, AtomBits>,
    still_selecting: Signal<Local, Bit>,
    /// `onward` means the same as the chain's first node.
    finds_end: Signal<Local, Bit>,
    goes_on: Signal<Local, Bit>,

    stage: DFF<Stage>,
    first: DFF<HeapAddress>,
    /// The furthest atom found so far that means the same as the first node.
    chain_end: DFF<AtomBits>,
    has_end: DFF<Bit>,
    /// A selector's constructor is being looked for. The next three are that selector.
    selecting: DFF<Bit>,
    constructor: DFF<Id>,
    links: DFF<Bits<{ Selector::LINKS.width }>>,
    field: DFF<Bits<{ Selector::FIELD.width }>>,
    /// The constructor has been found, and its further nodes are being read.
    matched: DFF<Bit>,
    reads: DFF<Index>,
    marker_id: IdOf,
    address_mask: AddressMask,
    has_far_pointers: Setting<Bit>,
}

impl Shortcut {
    pub fn new(config: &Config) -> Self {
        Self {
            fields: several(config.geometry.fields),
            marker_id: IdOf::new(&config.geometry),
            has_far_pointers: Setting::new(config.has_far_memory()),
            address_mask: mask(config.address_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Shortcut {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, stage, first, chain_end, has_end, selecting, constructor, links, field, matched, reads);
        self.tuple.next = self.fields[0].val();
        self.marker.next = self.fields[1].val();
        self.marker_id.atom.next = self.fields[1].val();
        self.is_selector.next = (self.header.val().kind == NodeKind::Thunk) && !self.selecting.q.val()
            && (self.marker.val().get_value_kind() == Kind::Constructor) && self.marker.val().get_value_thunk()
            && (self.tuple.val().get_value_kind() == Kind::Pointer) && self.tuple.val().get_value_shared();
        self.is_wanted.next = (self.header.val().kind == NodeKind::Value) && self.selecting.q.val()
            && (self.matched.q.val() || (self.header.val().id == self.constructor.q.val()));
        self.is_link.next =
            (self.header.val().kind == NodeKind::Indirection) || self.is_selector.val() || self.is_wanted.val();

        // The next address does not wait to hear that the node is a link. If not, that read is ignored.
        self.onward.next = self.fields[0].val();
        self.still_selecting.next = self.selecting.q.val() || self.is_selector.val();
        if self.header.val().kind == NodeKind::Value {
            self.still_selecting.next = self.links.q.val().any();
            for last in (self.fields.len() - 1)..self.fields.len() {
                self.onward.next = self.fields[last].val();
            }
            for i in 0..(self.fields.len() - 1) {
                if !self.links.q.val().any() && (self.field.q.val().index() == i) {
                    self.onward.next = self.fields[i].val();
                }
            }
        }
        self.finds_end.next = self.is_link.val() && !self.still_selecting.val();
        self.goes_on.next = self.is_link.val() && (self.onward.val().get_value_kind() == Kind::Pointer)
            && !(self.has_far_pointers.val() && self.onward.val().get_value_far().all())
            && (self.still_selecting.val() || self.onward.val().get_value_thunk());

        self.starts.next = self.newly_marked.val() && self.goes_on.val();
        self.busy.next = self.stage.q.val() != Stage::Idle;
        self.revisits.next = self.stage.q.val() == Stage::Revisiting;
        self.address.next = self.first.q.val();
        if self.stage.q.val() == Stage::Reading {
            self.address.next = self.onward.val().get_value_address() & self.address_mask.val();
        }
        self.redirect.next.has_port = self.stage.q.val() == Stage::Writing;
        self.redirect.next.writes_header = true;
        self.redirect.next.writes_fields = 1.into();
        self.redirect.next.address = self.first.q.val();
        self.redirect_atom.next = self.chain_end.q.val();
        if self.chain_end.q.val().get_value_kind() == Kind::Pointer {
            self.redirect_atom.next.set_value_shared(true);
        }

        if self.step.val().reset {
            self.stage.d.next = Stage::Idle;
            self.selecting.d.next = false;
        } else if self.step.val().enable {
            self.selecting.d.next = false;
            match self.stage.q.val() {
                Stage::Idle => {
                    self.first.d.next = self.visited.val();
                    self.reads.d.next = 0.into();
                    self.has_end.d.next = self.finds_end.val();
                    if self.starts.val() {
                        self.stage.d.next = Stage::Reading;
                        self.selecting.d.next = self.still_selecting.val();
                    }
                }
                Stage::Reading => {
                    self.reads.d.next = (self.reads.q.val() + 1) & self.address_mask.val();
                    self.has_end.d.next = self.has_end.q.val() || self.finds_end.val();
                    self.selecting.d.next = self.still_selecting.val();
                    // A chain as long as the heap is taken for a circle, and left alone.
                    if self.reads.q.val() == self.address_mask.val() {
                        self.stage.d.next = Stage::Revisiting;
                    } else if !self.goes_on.val() && (self.has_end.q.val() || self.finds_end.val()) {
                        self.stage.d.next = Stage::Writing;
                    } else if !self.goes_on.val() {
                        self.stage.d.next = Stage::Revisiting;
                    }
                }
                Stage::Writing => self.stage.d.next = Stage::Revisiting,
                Stage::Revisiting => self.stage.d.next = Stage::Idle,
            }
            if self.finds_end.val() {
                self.chain_end.d.next = self.onward.val();
            }
            if !self.selecting.q.val() {
                self.constructor.d.next = self.marker_id.id.val();
                self.links.d.next = self.marker.val().get_value_links();
                self.field.d.next = self.marker.val().get_value_field();
                self.matched.d.next = false;
            } else if self.header.val().kind == NodeKind::Value {
                self.links.d.next = self.links.q.val() - 1;
                self.matched.d.next = true;
            }
        }
    }
}
