//! The collector: marks in place, depth first, and visits one pointer in each step.
//!
//! A visit reads a node and its mark together, and both arrive in the next step. If the node was not
//! marked, its first pointer is visited next, and its other pointers wait as a set. When the stack of
//! sets overflows, a set is dropped, and a later pass over every marked node finds its members again
//! (Knuth, The Art of Computer Programming, volume 1, section 2.3.5, algorithm C).
//!
//! No signal stops reduction meanwhile. The step that asked for the collection just goes on waiting for
//! a free cell.

mod repair;
mod roots;
mod set;
mod shortcut;

use reduceron_formats::{Config, MAX_REGISTERS};
use rust_hdl::prelude::*;

use crate::optional::Optional;
use crate::stack::Stack;
use crate::wires::{
    AtomBits, Count, Header, HeapAddress, Index, NodeKind, Slots, StepControl, bundle, several,
};
use repair::Repair;
use roots::Roots;
pub use roots::{Root, root_set_size};
use set::{First, Pointers};
use shortcut::Shortcut;

/// Asks for one atom to be written into a node. The atom travels beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Redirect {
    /// The rest means nothing unless this is set. It comes early, and `writes_fields` may come late.
    pub has_port: Bit,
    pub address: HeapAddress,
    /// The node becomes an indirection.
    pub writes_header: Bit,
    pub writes_fields: Slots,
}

/// The slots of a set whose addresses are still to be visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
struct SetTag {
    members: Slots,
    /// Those that [`Repair`] may correct. Slot 0 then holds the address of their node.
    suspects: Slots,
}

bundle! {
    CollectorToDatapath drives {
        collecting: Bit,
        /// The kind of root that the collector will take next.
        root: Root,
        /// The frame or update frame that it wants to see in the next step.
        next_index: Index,
        /// The node that it wants to see in the next step.
        visit_address: HeapAddress,
    }
    DatapathToCollector drives {
        /// The depths of the two stacks.
        frames: Count,
        updates: Count,
        /// Of the update frame that the collector asked for.
        redex: HeapAddress,
        /// The node that it asked for.
        visited: HeapAddress,
        visited_header: Header,
        /// It was written as it was read.
        collided: Bit,
    }
}

bundle! {
    CollectorToAllocator drives {
        /// The collector has the mark bitmap, and the sweep waits.
        collecting: Bit,
        /// The node whose mark it wants to see in the next step.
        visit_address: HeapAddress,
        /// Marks the node that the last step visited.
        set_mark: Bit,
        /// The last step of a collection, which starts the sweep again. It must visit address 0, so
        /// that the bitmap's first word is ready for the sweep.
        finishes: Bit,
    }
    AllocatorToCollector drives {
        /// The mark of the node that the last step visited.
        marked: Bit,
    }
}

#[derive(Default, LogicBlock)]
pub struct Collector {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub start: Signal<In, Bit>,
    /// How many top-level constants are roots.
    pub constants: Signal<In, Index>,
    /// How many remembered cells are.
    pub remembered: Signal<In, Index>,
    pub root_atoms: Vec<Signal<In, AtomBits>>,
    /// Of the node that the last step visited.
    pub node_fields: Vec<Signal<In, AtomBits>>,
    pub datapath: CollectorToDatapath,
    pub allocator: CollectorToAllocator,
    /// The node that the last step visited is marked for the first time.
    pub newly_marked: Signal<Out, Bit>,
    /// For the spine unit, which has the heap's write port.
    pub redirect: Signal<Out, Redirect>,
    pub redirect_atom: Signal<Out, AtomBits>,

    is_new: Signal<Local, Bit>,
    /// The node that has arrived needs scanning and has a pointer, which is visited next.
    descends: Signal<Local, Bit>,
    /// It has further pointers, which become the pending set.
    branches: Signal<Local, Bit>,
    /// There is nowhere to descend, so a member of the pending set is visited next.
    resumes: Signal<Local, Bit>,
    /// That is its last member, so the next set is popped from the work stack.
    refills: Signal<Local, Bit>,
    /// There is no work left but the next root.
    takes_root: Signal<Local, Bit>,
    visit_address: Signal<Local, HeapAddress>,
    suspects: Signal<Local, Slots>,
    roots: Roots,
    shortcut: Shortcut,
    repair: Optional<Repair>,
    root_set: Pointers,
    node_set: Pointers,
    child: First,
    sibling: First,
    /// The last step visited a node.
    visiting: DFF<Bit>,
    /// That visit was a rescan, which scans marked nodes. Any other scans unmarked ones.
    rescanning: DFF<Bit>,
    /// The set on top of the work stack, kept in registers. It is empty only when `work` is too.
    pending: DFF<SetTag>,
    pending_addresses: Vec<DFF<HeapAddress>>,
    work: Stack<SetTag, HeapAddress>,
}

impl Collector {
    pub fn new(config: &Config) -> Self {
        let fields = config.geometry.fields;
        let (size, address_bits) = (root_set_size(&config.geometry), config.address_bits());
        let sets = config.memories.mark_stack;
        let repairs = config.collector_repairs_hints();
        let tag_bits = match repairs {
            true => MAX_REGISTERS + fields,
            false => size,
        };
        Self {
            repair: Optional::new(repairs, || Repair::new(config)),
            root_atoms: several(size),
            node_fields: several(fields),
            roots: Roots::new(config),
            shortcut: Shortcut::new(config),
            root_set: Pointers::new(size, config),
            node_set: Pointers::new(fields, config),
            child: First::new(fields),
            sibling: First::new(size),
            pending_addresses: several(size),
            work: match config.is_narrow() {
                true => Stack::serial(config.board.part, sets, tag_bits, size, address_bits),
                false => Stack::new(sets, tag_bits, size, address_bits),
            },
            ..Default::default()
        }
    }
}

impl Logic for Collector {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, roots, shortcut, work);
        self.datapath.collecting.next = self.roots.root.val() != Root::Idle;
        self.datapath.root.next = self.roots.root.val();
        self.datapath.next_index.next = self.roots.next_index.val();
        self.allocator.collecting.next = self.roots.root.val() != Root::Idle;
        self.allocator.set_mark.next = self.visiting.q.val() && !self.rescanning.q.val();
        self.allocator.finishes.next = self.roots.finishes.val();

        for i in 0..self.root_atoms.len() {
            self.root_set.atoms[i].next = self.root_atoms[i].val();
        }
        for i in 0..self.node_fields.len() {
            self.node_set.atoms[i].next = self.node_fields[i].val();
            self.shortcut.fields[i].next = self.node_fields[i].val();
            self.child.addresses[i].next = self.node_set.addresses[i].val();
        }
        match self.datapath.visited_header.val().kind {
            NodeKind::Indirection => self.child.members.next = self.node_set.members.val() & 1,
            NodeKind::Hole => self.child.members.next = 0.into(),
            _ => self.child.members.next = self.node_set.members.val(),
        }
        self.sibling.members.next = self.pending.q.val().members;

        self.shortcut.step.next = self.step.val();
        self.shortcut.visited.next = self.datapath.visited.val();
        self.shortcut.header.next = self.datapath.visited_header.val();
        self.is_new.next = self.visiting.q.val() && !self.rescanning.q.val() && !self.allocator.marked.val();
        self.newly_marked.next = self.is_new.val();
        self.shortcut.newly_marked.next = self.is_new.val();
        self.redirect.next = self.shortcut.redirect.val();
        self.redirect_atom.next = self.shortcut.redirect_atom.val();

        self.descends.next =
            self.visiting.q.val() && (self.allocator.marked.val() == self.rescanning.q.val()) && self.child.found.val();
        self.branches.next = self.descends.val() && self.child.rest.val().any() && !self.shortcut.starts.val();
        self.resumes.next = !self.descends.val() && !self.shortcut.busy.val() && self.sibling.found.val();
        self.refills.next = self.resumes.val() && !self.sibling.rest.val().any() && self.work.depth.val().any();
        self.takes_root.next = !self.descends.val() && !self.shortcut.busy.val() && !self.sibling.found.val();
        if self.descends.val() {
            self.visit_address.next = self.child.address.val();
        } else if self.shortcut.busy.val() {
            self.visit_address.next = self.shortcut.address.val();
        } else if self.sibling.found.val() {
            self.visit_address.next = self.sibling.address.val();
        } else {
            self.visit_address.next = self.roots.address.val();
        }
        self.datapath.visit_address.next = self.visit_address.val();
        self.allocator.visit_address.next = self.visit_address.val();

        self.roots.step.next = self.step.val();
        self.roots.start.next = self.start.val();
        self.roots.take.next = self.takes_root.val();
        self.roots.overflows.next = self.branches.val() && self.sibling.found.val() && self.work.full.val();
        self.roots.frames.next = self.datapath.frames.val();
        self.roots.updates.next = self.datapath.updates.val();
        self.roots.redex.next = self.datapath.redex.val();
        self.roots.remembered.next = self.remembered.val();
        self.roots.constants.next = self.constants.val();

        self.work.step.next = self.step.val();
        self.work.push.next = self.branches.val() && self.sibling.found.val() && !self.work.full.val();
        self.work.confirm.next = true;
        self.work.pop.next = self.refills.val();
        self.work.tag_in.next = self.pending.q.val();
        self.work.peek.next = false;
        self.work.peek_at.next = 0.into();

        for i in 0..self.pending_addresses.len() {
            self.sibling.addresses[i].next = self.pending_addresses[i].q.val();
            self.work.items_in[i].next = self.pending_addresses[i].q.val();
            self.pending_addresses[i].clock.next = self.clock.val();
            self.pending_addresses[i].d.next = self.pending_addresses[i].q.val();
            if self.step.val().enable && self.refills.val() {
                self.pending_addresses[i].d.next = self.work.items[i].val();
            } else if self.step.val().enable && self.takes_root.val() {
                self.pending_addresses[i].d.next = self.root_set.addresses[i].val();
            }
        }
        // Field 0 is never pending: if it is a pointer, it is the one that is visited next.
        for i in 1..self.node_fields.len() {
            if self.step.val().enable && self.branches.val() {
                self.pending_addresses[i].d.next = self.node_set.addresses[i].val();
            }
        }

        self.suspects.next = 0.into();
        for _present in 0..self.repair.count() {
            clock!(self, clock, repair);
            self.repair.step.next = self.step.val();
            self.repair.visited.next = self.datapath.visited.val();
            self.repair.header.next = self.datapath.visited_header.val();
            self.repair.first_field.next = self.node_fields[0].val();
            self.repair.thunks.next = self.node_set.thunks.val();
            self.repair.collided.next = self.datapath.collided.val();
            self.repair.rescans.next = self.roots.root.val() == Root::Rescan;
            self.suspects.next = self.repair.suspects.val();
            if self.step.val().enable && self.branches.val() {
                self.pending_addresses[0].d.next = self.datapath.visited.val();
            }
            self.repair.parent.next = self.pending_addresses[0].q.val();
            self.repair.parent_field.next = 0.into();
            if self.descends.val() {
                self.repair.parent.next = self.datapath.visited.val();
                self.repair.parent_field.next = self.child.slot.val() & self.suspects.val();
            } else if self.resumes.val() {
                self.repair.parent_field.next = self.sibling.slot.val() & self.pending.q.val().suspects;
            }
            if self.repair.redirect.val().has_port {
                self.redirect.next = self.repair.redirect.val();
                self.redirect_atom.next = self.repair.redirect_atom.val();
            }
        }

        dff_setup!(self, clock, visiting, rescanning, pending);
        if self.step.val().reset {
            self.visiting.d.next = false;
            self.pending.d.next.members = 0.into();
        } else if self.step.val().enable {
            self.visiting.d.next = !self.takes_root.val() || self.roots.has_node.val();
            self.rescanning.d.next = self.takes_root.val() && (self.roots.root.val() == Root::Rescan);
            if self.shortcut.starts.val() || self.shortcut.busy.val() {
                self.visiting.d.next = self.shortcut.revisits.val();
                self.rescanning.d.next = true;
            }
            if self.branches.val() {
                self.pending.d.next.members = self.child.rest.val();
                self.pending.d.next.suspects = self.suspects.val();
            } else if self.refills.val() {
                self.pending.d.next = self.work.tag.val();
            } else if self.resumes.val() {
                self.pending.d.next.members = self.sibling.rest.val();
            } else if self.takes_root.val() && self.roots.has_atoms.val() {
                self.pending.d.next.members = self.root_set.members.val();
                self.pending.d.next.suspects = 0.into();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use reduceron_formats::{Atom, Hint};

    use super::*;
    use crate::testbench::tick;

    const NODES: usize = 64;

    fn pointer(to: usize) -> AtomBits {
        AtomBits(Atom::pointer(
            reduceron_formats::HeapAddress::from_index(to),
            Hint::default(),
        ))
    }

    /// Plays the heap and the bitmap for one collection from node 1. Gives the marks and the steps.
    fn collect(heap: &[[Option<usize>; 3]], mark_stack: usize) -> (BTreeSet<usize>, usize) {
        let text = format!("memories = {{ heap-nodes = {NODES}, mark-stack = {mark_stack} }}");
        let mut collector = Collector::new(&Config::from_toml(&text, "ulx3s-85f").unwrap());
        (collector.step.next.enable, collector.start.next) = (true, true);
        let (mut marks, mut steps) = (BTreeSet::new(), 0);
        while !collector.allocator.finishes.val() {
            let visit = collector.datapath.visit_address.val().to_bits().index();
            tick!(collector);
            for (field, to) in collector.node_fields.iter_mut().zip(heap[visit]) {
                field.next = to.map(pointer).unwrap_or_default();
            }
            collector.root_atoms[2].next = match collector.datapath.root.val() {
                Root::Registers => pointer(1),
                _ => AtomBits::default(),
            };
            collector.allocator.marked.next = marks.contains(&visit);
            marks.extend(collector.allocator.set_mark.val().then_some(visit));
            crate::testbench::settle(&mut collector);
            steps += 1;
            assert!(steps < 10_000, "the collection does not end");
        }
        (marks, steps)
    }

    #[test]
    fn it_marks_just_what_can_be_reached_even_when_its_stack_overflows() {
        let mut overflows = 0;
        for seed in 0..8 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut node = |_| [(); 3].map(|()| (rng.u8(..4) > 0).then(|| rng.usize(..NODES)));
            let heap: Vec<_> = (0..NODES).map(&mut node).collect();
            let (mut reachable, mut work) = (BTreeSet::new(), vec![1]);
            while let Some(node) = work.pop() {
                if reachable.insert(node) {
                    work.extend(heap[node].into_iter().flatten());
                }
            }
            let (roomy, cramped) = (collect(&heap, 64), collect(&heap, 2));
            assert_eq!((&roomy.0, &cramped.0), (&reachable, &reachable));
            overflows += usize::from(cramped.1 > roomy.1 + NODES / 2);
        }
        assert!(overflows > 0);
    }
}
