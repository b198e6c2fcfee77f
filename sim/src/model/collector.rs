//! The collector: marks in place, depth first, and visits one pointer in each step.
//!
//! A visit reads a node and its mark together, and both arrive in the next step. Work is kept as
//! sets of addresses: the pointers of one node or one frame. When the stack of sets overflows, a set
//! is dropped, and a later pass over every marked node finds its members again (Knuth, "The Art of
//! Computer Programming", 2.3.5, algorithm C).

use std::collections::VecDeque;

use reduceron_formats::{Atom, HeapAddress, NodeKind};
use reduceron_microcode::Trap;

use super::shortcut::{Next, Shortcut};
use super::{Activity, Machine, Root};

/// The visits that are left, in the order of their fields.
type Set = VecDeque<Visit>;

/// `parent` is the node that holds these atoms, if its stale hints are to be repaired.
fn pointers(atoms: &[Atom], parent: Option<HeapAddress>) -> Set {
    let pointers = (0..).zip(atoms).filter(|(_, atom)| atom.is_near());
    let visit = |(field, atom): (u8, &Atom)| Visit {
        origin: parent.zip(atom.is_thunk().then_some(field)),
        ..Visit::to(atom.address())
    };
    pointers.map(visit).collect()
}

/// Where more work comes from when the sets run out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    /// Each kind of root ends with a step that finds no more of it.
    Roots(Root),
    /// The pass over the heap after an overflow has reached this node.
    Rescan(usize),
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    address: HeapAddress,
    /// Scan the node if it is marked, and not if it is unmarked.
    rescan: bool,
    /// The node and the field that led here, if that pointer may be stale.
    origin: Option<(HeapAddress, u8)>,
}

impl Visit {
    fn to(address: HeapAddress) -> Self {
        Self {
            address,
            rescan: false,
            origin: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Collector {
    phase: Phase,
    visit: Option<Visit>,
    shortcut: Option<Shortcut>,
    /// Empty only when the stack is too.
    pending: Set,
    stack: Vec<Set>,
    overflowed: bool,
    marked: usize,
    pub finished: u64,
    pub survivors: usize,
}

impl Collector {
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.phase != Phase::Idle
    }

    fn revisit(&mut self, address: HeapAddress) {
        self.visit = Some(Visit {
            rescan: true,
            ..Visit::to(address)
        });
    }

    /// Visits the first of a node's pointers, or else the next that waits. Says whether it did.
    fn advance(&mut self, mut found: Set, stack_size: usize) -> bool {
        if let Some(child) = found.pop_front() {
            self.visit = Some(child);
            if !found.is_empty() {
                self.postpone(found, stack_size);
            }
        } else if let Some(sibling) = self.pending.pop_front() {
            self.visit = Some(sibling);
            if self.pending.is_empty() {
                self.pending = self.stack.pop().unwrap_or_default();
            }
        }
        self.visit.is_some()
    }

    fn postpone(&mut self, set: Set, stack_size: usize) {
        let older = std::mem::replace(&mut self.pending, set);
        if !older.is_empty() {
            match self.stack.len() < stack_size {
                true => self.stack.push(older),
                false => self.overflowed = true,
            }
        }
    }
}

impl Machine {
    pub(super) fn start_collection(&mut self) {
        (self.collector.phase, self.collector.marked) = (Phase::Roots(Root::FIRST), 0);
        self.pager.homes.restart();
    }

    pub(super) fn collect(&mut self) -> Activity {
        if let Some(shortcut) = self.collector.shortcut.take() {
            self.continue_shortcut(shortcut);
        } else if let Some(found) = self.finish_visit()
            && !(self.collector).advance(found, self.config.memories.mark_stack)
        {
            self.collector.phase = self.find_work();
        }
        // A read that meets a repair finds a marked node, so only its own repair would need the data.
        if let Some(visit) = &mut self.collector.visit {
            visit.origin.take_if(|_| self.heap.collides(visit.address));
        }
        Activity::Collection
    }

    /// The pointers that the last step's visit found, or `None` if a shortcut starts at its node.
    fn finish_visit(&mut self) -> Option<Set> {
        let Some(visit) = self.collector.visit.take() else {
            return Some(Set::new());
        };
        self.repair(visit);
        let (address, rescan) = (visit.address, visit.rescan);
        let node = self.heap.read(address);
        let scans = match rescan {
            true => self.allocator.is_marked(address),
            false => {
                self.units.arrays.mark(address.0);
                !self.allocator.mark(address)
            }
        };
        if scans && !rescan {
            self.collector.marked += 1;
            if self.config.has_far_memory() && self.allocator.is_ordinary(address, self.statics) {
                self.pager.homes.marked(address, node.result().is_none());
            }
            self.collector.shortcut = Shortcut::start(address, node, &self.config);
        }
        let fields = if scans { node.live_fields() } else { &[] };
        let repairs = node.kind == NodeKind::Value && self.config.collector_repairs_hints();
        (self.collector.shortcut.is_none()).then(|| pointers(fields, repairs.then_some(address)))
    }

    /// Corrects the field that led to a visit, if its thunk has a result by now. A rescan needs the
    /// fields of marked nodes, so no write may meet its reads.
    fn repair(&mut self, visit: Visit) {
        if let Some((parent, field)) = visit.origin
            && !matches!(self.collector.phase, Phase::Rescan(_))
            && let Some(result) = self.heap.peek(visit.address).repair(visit.address)
        {
            self.heap.write(0, parent).fields[usize::from(field)] = result;
        }
    }

    fn continue_shortcut(&mut self, mut shortcut: Shortcut) {
        match shortcut.next {
            Next::Read(address) => shortcut.read(self.heap.read(address), &self.config),
            Next::Write(end) => {
                self.write_indirection(shortcut.first, end);
                shortcut.next = Next::Revisit;
            }
            Next::Revisit => return self.collector.revisit(shortcut.first),
        }
        self.collector.shortcut = Some(shortcut);
    }

    /// Starts on the next root, or on the next node of a rescan.
    fn find_work(&mut self) -> Phase {
        let next = match self.collector.phase {
            Phase::Roots(root) => {
                let atoms = self.root_atoms(root);
                match (root, &atoms) {
                    (_, None) => {}
                    // A lone address need not wait a step in a set.
                    (Root::Update(_) | Root::Constant(_) | Root::Remembered(_), Some(atoms)) => {
                        self.collector.visit = Some(Visit::to(atoms[0].address()));
                    }
                    (_, Some(atoms)) => self.collector.pending = pointers(atoms, None),
                }
                self.next_root(root, atoms.is_some()).map(Phase::Roots)
            }
            Phase::Rescan(index) if index < self.heap.len() => {
                self.collector.revisit(HeapAddress::from_index(index));
                Some(Phase::Rescan(index + 1))
            }
            Phase::Rescan(_) | Phase::Idle => None,
        };
        next.unwrap_or_else(|| self.end_pass())
    }

    fn end_pass(&mut self) -> Phase {
        if std::mem::take(&mut self.collector.overflowed) {
            return Phase::Rescan(0);
        }
        self.collector.finished += 1;
        self.collector.survivors = self.collector.marked;
        self.pager.arrays_asked = self.allocator.is_hurried();
        if self.config.has_far_memory() && !self.pager.is_running() {
            self.pager.raised = Some(Trap::Collected);
        }
        self.allocator.restart();
        Phase::Idle
    }
}
