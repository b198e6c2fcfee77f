//! What must be true of the heap between any two steps.

use std::collections::HashMap;

use reduceron_formats::{Atom, Node, NodeKind};

use super::{Machine, Mode, Root};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reached {
    No,
    Unshared,
    Shared,
}

impl Machine {
    /// Checks that nothing the program can still use is free, that every hint tells the truth or is
    /// merely stale, and that an unshared node has one reference. It takes time in the heap's size.
    /// With several cores it checks nothing, since the far heap is then never at rest.
    pub fn check_heap(&self) -> Result<(), String> {
        let is_moving = self.is_collecting() || self.is_paging() || self.config.has_several_cores();
        if is_moving || self.stop.is_some() {
            return Ok(());
        }
        let mut free = vec![false; self.heap.len()];
        for cell in self.allocator.free_cells() {
            if std::mem::replace(&mut free[cell.index()], true) {
                return Err(format!("cell {cell} is free twice"));
            }
        }
        let mut reached = vec![Reached::No; self.heap.len()];
        let mut reached_far = HashMap::new();
        let mut work = self.references();
        while let Some(atom) = work.pop() {
            let Some(node) = self.node_of(atom) else {
                continue;
            };
            let (cell, is_near) = (atom.address().index(), atom.is_near());
            let reached = match is_near {
                true => &mut reached[cell],
                false => {
                    self.check_line(atom, &node)?;
                    reached_far.entry(atom.line()).or_insert(Reached::No)
                }
            };
            let hint_holds = match node.kind {
                NodeKind::Value | NodeKind::Thunk if !is_near => true,
                NodeKind::Value if !atom.is_thunk() => node.id == atom.hint().id,
                NodeKind::Thunk => atom.is_thunk() && node.id == atom.hint().id,
                // The collector evaluates selectors whether or not they are shared.
                NodeKind::Indirection => atom.is_thunk(),
                _ => atom.is_thunk() && atom.is_shared(),
            };
            let now = match atom.is_shared() {
                true => Reached::Shared,
                false => Reached::Unshared,
            };
            match std::mem::replace(reached, now) {
                _ if is_near && free[cell] => {
                    return Err(format!("{atom:?} points at a free cell"));
                }
                _ if !hint_holds => return Err(format!("{atom:?} points at {node:?}")),
                _ if is_near && cell < self.statics && now == Reached::Unshared => {
                    return Err(format!("{atom:?} is static but unshared"));
                }
                Reached::Shared if now == Reached::Shared => {}
                Reached::No => {
                    // A thunk's fields are used once, however many share the thunk.
                    let share = atom.is_shared() && node.kind != NodeKind::Thunk;
                    work.extend(node.live_fields().iter().map(|atom| atom.shared_if(share)));
                }
                _ => {
                    return Err(format!(
                        "{atom:?} has a second reference, and one is unshared"
                    ));
                }
            }
        }
        match (self.updates.iter()).find(|frame| free[frame.redex.index()]) {
            Some(frame) => Err(format!("redex {} is free", frame.redex)),
            None => Ok(()),
        }
    }

    /// A far node lies in the far heap, and points at no cell that a collection might free.
    fn check_line(&self, pointer: Atom, node: &Node) -> Result<(), String> {
        let first_remembered = self.heap.len() - self.pager.remembered;
        let is_safe = |cell: usize| {
            cell < self.statics || (cell >= first_remembered && node.kind == NodeKind::Indirection)
        };
        let mut near = node.live_fields().iter().filter(|atom| atom.is_near());
        if pointer.line() >= self.pager.homes.heap_top {
            Err(format!("{pointer:?} points past the far heap"))
        } else if !near.all(|atom| is_safe(atom.address().index())) {
            Err(format!("{pointer:?} holds a near pointer: {node:?}"))
        } else {
            Ok(())
        }
    }

    /// Makes the next allocation wait for a collection, unless none has been made since the last.
    /// It is for stress tests: the RTL has no such input.
    pub fn force_collection(&mut self) {
        if !self.is_collecting() && !self.is_paging() && !self.allocator.unused_since_collection() {
            self.allocator.exhaust();
        }
    }

    /// The atoms outside the heap whose hints and sharing bits must be right.
    ///
    /// The core's own operands count only while a value is being delivered. Until then they also
    /// hold copies for a side exit that was not taken.
    fn references(&self) -> Vec<Atom> {
        let state = &self.state;
        let references = |(root, atoms): (Root, Vec<Atom>)| match root {
            Root::Frame(_) => atoms,
            Root::Update(_) | Root::Remembered(_) => Vec::new(),
            Root::Constant(_) => {
                let fields = self.node_at(atoms[0].address()).live_fields();
                fields.iter().map(|atom| atom.shared()).collect()
            }
            _ if state.mode != Mode::Delivered => Vec::new(),
            Root::Registers => atoms.into_iter().take(state.saved.into()).collect(),
            Root::Node if state.unboxed => state.node.fields.to_vec(),
            Root::Node => vec![state.value],
        };
        self.roots()
            .flat_map(references)
            .chain(self.spilled_roots())
            .collect()
    }
}
