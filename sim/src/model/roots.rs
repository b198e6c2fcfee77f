//! The roots: everything outside the heap that points into it.

use std::ops::Range;

use reduceron_formats::{Atom, HeapAddress, Hint, Node};

use super::Machine;

/// In the order in which the collector takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Registers,
    /// The node's fields, and then the value.
    Node,
    /// A frame of the stack, counted from the bottom.
    Frame(usize),
    /// An update frame, counted from the bottom.
    Update(usize),
    /// A top-level constant.
    Constant(usize),
    /// A cell that a far node points at, counted from the top of the heap.
    Remembered(usize),
}

impl Root {
    pub(super) const FIRST: Self = Self::Registers;
}

impl Machine {
    /// The root to try after this one, given whether this one was there.
    pub(super) fn next_root(&self, root: Root, was_there: bool) -> Option<Root> {
        Some(match root {
            Root::Registers => Root::Node,
            Root::Node => Root::Frame(0),
            Root::Frame(index) if was_there => Root::Frame(index + 1),
            Root::Frame(_) => Root::Update(0),
            Root::Update(index) if was_there => Root::Update(index + 1),
            Root::Update(_) => Root::Constant(0),
            Root::Constant(index) if was_there => Root::Constant(index + 1),
            Root::Constant(_) if self.config.has_far_memory() => Root::Remembered(0),
            Root::Remembered(index) if was_there => Root::Remembered(index + 1),
            Root::Constant(_) | Root::Remembered(_) => return None,
        })
    }

    /// Each root, with its atoms. An update frame or a constant gives one pointer, with no hint.
    pub fn roots(&self) -> impl Iterator<Item = (Root, Vec<Atom>)> {
        let with_atoms = |root| (root, self.root_atoms(root));
        std::iter::successors(Some(with_atoms(Root::FIRST)), move |(root, atoms)| {
            self.next_root(*root, atoms.is_some()).map(with_atoms)
        })
        .filter_map(|(root, atoms)| Some((root, atoms?)))
    }

    /// `None` past the last root of its kind.
    pub(super) fn root_atoms(&self, root: Root) -> Option<Vec<Atom>> {
        let state = &self.state;
        let cell = |address| vec![Atom::pointer(address, Hint::default()).shared()];
        match root {
            Root::Registers => Some(state.registers.to_vec()),
            Root::Node => Some([&state.node.fields[..], &[state.value]].concat()),
            Root::Frame(index) => Some(self.stack.get(index)?.registers.to_vec()),
            Root::Update(index) => Some(cell(self.updates.get(index)?.redex)),
            Root::Constant(index) => {
                (index < self.constants).then(|| cell(HeapAddress::from_index(index)))
            }
            Root::Remembered(index) => (index < self.pager.remembered)
                .then(|| cell(HeapAddress::from_index(self.heap.len() - 1 - index))),
        }
    }

    /// Several cores keep their spilled frames in the far heap, where only the pager finds them.
    fn spilled(&self) -> Option<(usize, Atom)> {
        (self.pager.spilled()).filter(|_| !self.config.has_several_cores())
    }

    /// The lines of far memory that the spilled frames take.
    pub fn spilled_lines(&self) -> Range<usize> {
        let base = self.config.far_stack_base();
        self.spilled().map_or(base, |(top, _)| top)..base
    }

    /// The atoms of the spilled frames, and the redexes of the spilled update frames.
    pub(super) fn spilled_roots(&self) -> impl Iterator<Item = Atom> {
        let memory = &self.pager.memory;
        let line_of = |link: Atom| link.is_far().then(|| memory.peek(link.line()).fields);
        let top_update = self.spilled().and_then(|(_, link)| line_of(link));
        let updates = std::iter::successors(top_update, move |[_, link, _]| line_of(*link));
        let frames = self
            .spilled_lines()
            .flat_map(|line| memory.peek(line).fields);
        frames.chain(updates.map(|[redex, ..]| redex))
    }

    /// What a pointer points at, near or far.
    pub fn node_of(&self, atom: Atom) -> Option<Node> {
        match atom.is_far() {
            true => Some(self.pager.memory.peek(atom.line()).node()),
            false => atom.is_pointer().then(|| *self.node_at(atom.address())),
        }
    }

    /// Shows `visit` each live node, near or far, and a pointer to it. The pager must not be running.
    pub fn for_each_live_node(&self, visit: impl FnMut(Atom, &Node)) {
        self.walk(self.spilled_roots().collect(), Atom::is_pointer, visit);
    }

    /// The cells of the chip's heap that its roots lead to, each once.
    pub fn live_nodes(&self) -> Vec<HeapAddress> {
        let mut found = Vec::new();
        self.walk(Vec::new(), Atom::is_near, |atom, _| {
            found.push(atom.address());
        });
        found
    }

    /// Visits once each node that the chip's roots and `work` lead to, by pointers that it `follows`.
    fn walk(
        &self,
        mut work: Vec<Atom>,
        follows: fn(Atom) -> bool,
        mut visit: impl FnMut(Atom, &Node),
    ) {
        let cells = self.heap.len();
        let mut seen = vec![false; cells + self.pager.homes.heap_top];
        work.extend(self.roots().flat_map(|(_, atoms)| atoms));
        while let Some(atom) = work.pop() {
            let place = match atom.is_far() {
                true => cells + atom.line(),
                false => self.heap.index(atom.address()),
            };
            if follows(atom)
                && (seen.get_mut(place)).is_some_and(|seen| !std::mem::replace(seen, true))
                && let Some(node) = self.node_of(atom)
            {
                visit(atom, &node);
                work.extend(node.live_fields());
            }
        }
    }
}
