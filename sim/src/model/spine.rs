//! The spine-overwrite unit: what happens to a redex when it is entered, and when its result comes.
//!
//! It writes through heap port 0. Its methods say whether they did.

use reduceron_formats::{Atom, HeapAddress, Hint, Node, NodeKind, SpinePolicy};
use reduceron_microcode::flag;

use super::{Activity, Machine, UpdateFrame};

impl Machine {
    #[inline(always)]
    pub(super) fn enter_thunk(&mut self) -> Result<bool, Activity> {
        let thunk = self.state.value;
        if !thunk.is_shared() {
            // One from far memory has no cell.
            if thunk.is_pointer() {
                self.recycle(thunk);
            }
            return Ok(false);
        }
        // A chain of thunks that each end in the next must not fill the update stack.
        let is_deep = self.updates.len() >= self.config.memories.update_frames / 2
            || self.pager.has(flag::UPDATES_SPILLED);
        let links = self.state.to.updates && (self.config.spine == SpinePolicy::Append || is_deep);
        // One of several cores may have left the waiting redex in far memory.
        if links && !self.updates.is_empty() {
            self.counters.indirections_made += 1;
            self.leave_indirection(thunk);
            return Err(Activity::Update);
        }
        let redex = thunk.address();
        self.heap.write(0, redex).kind = NodeKind::Hole;
        let more = std::mem::replace(&mut self.state.to.updates, true);
        self.updates.push(UpdateFrame { redex, more });
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn update_redex(&mut self) -> Result<bool, Activity> {
        let state = &mut self.state;
        let has_spine = state.unboxed || state.value.is_pointer();
        if state.value.is_shared() || (has_spine && state.to.updates) {
            // Whoever else reaches this node reaches its fields too.
            for field in &mut state.node.fields {
                *field = field.shared();
            }
        }
        if !state.to.updates {
            return Ok(false);
        }
        let hint = state.value.hint();
        if !has_spine {
            self.leave_indirection(self.state.value);
        } else if self.config.spine == SpinePolicy::Overwrite && !hint.wide {
            self.counters.spine_overwrites += 1;
            let redex = self.pop_redex();
            self.store_spine(redex, hint);
        } else if state.unboxed {
            self.reserve(1)?;
            self.box_value();
            return Err(Activity::Update);
        } else {
            self.counters.spine_appends += 1;
            self.counters.spine_misfits += u64::from(hint.wide);
            self.counters.indirections_made += 1;
            self.leave_indirection(self.state.value.shared());
        }
        self.state.value = self.state.value.shared();
        match self.state.to.updates {
            true => Err(Activity::Update),
            false => Ok(true),
        }
    }

    /// Gives a returned constructor a fresh cell.
    pub(super) fn box_value(&mut self) {
        self.counters.allocations += 1;
        let cell = self.allocator.take();
        self.store_spine(cell, self.state.value.hint());
    }

    #[inline(always)]
    fn store_spine(&mut self, address: HeapAddress, hint: Hint) {
        *self.heap.write(0, address) = Node::new(hint, self.state.node.fields);
        self.state.value = Atom::pointer(address, hint);
        self.state.unboxed = false;
    }

    #[inline(always)]
    fn leave_indirection(&mut self, to: Atom) {
        let redex = self.pop_redex();
        self.write_indirection(redex, to);
    }

    #[inline(always)]
    pub(super) fn write_indirection(&mut self, address: HeapAddress, to: Atom) {
        let node = self.heap.write(0, address);
        (node.kind, node.fields[0]) = (NodeKind::Indirection, to);
    }

    #[inline(always)]
    fn pop_redex(&mut self) -> HeapAddress {
        let frame = self.updates.pop();
        self.state.to.updates = frame.is_some_and(|frame| frame.more);
        frame.map_or(HeapAddress(0), |frame| frame.redex)
    }

    /// The only reference to this node has been used up.
    #[inline(always)]
    pub(super) fn recycle(&mut self, pointer: Atom) {
        if self.config.recycle_nodes {
            self.allocator.free(pointer.address());
        }
    }
}
