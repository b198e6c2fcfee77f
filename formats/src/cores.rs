//! How several cores divide far memory, and what marks an image as theirs.
//!
//! Each core evicts into a *block* of the far heap that is its own. During a major collection, the
//! lines just below the bitmap hold the roots of every core.

use crate::{Config, Id, Image, Node, NodeKind};

pub const MAX_CORES: usize = 24;
/// The roots that the cores have in common. Each has a line of its own too.
const HUB_ROOT_LINES: usize = 2;
/// A core empties its cache a line at a time, at the start and after each major collection.
const MOST_CORE_CACHE_LINES: usize = 2048;
/// What a core writes between two looks at its block, beside the nodes and frames that it evicts.
const BOOKKEEPING_LINES: usize = 16;

impl Config {
    pub fn has_several_cores(&self) -> bool {
        self.cores > 1
    }

    /// Each core has a cache of the far values that it has read.
    pub fn core_cache_lines(&self) -> usize {
        (self.memories.heap_nodes / 2).min(MOST_CORE_CACHE_LINES)
    }

    /// The room that a core keeps in its block: for each node and a spark of it, for each update
    /// frame, and for each frame and its link.
    pub fn core_eviction_lines(&self) -> usize {
        let memories = &self.memories;
        2 * memories.heap_nodes
            + memories.update_frames
            + memories.stack_frames * (self.geometry.frame_lines() + 1)
            + BOOKKEEPING_LINES
    }

    pub fn block_lines(&self) -> usize {
        self.core_eviction_lines() * 3 / 2
    }

    /// While only the needed thread runs, its blocks are larger, so that little is wasted.
    pub fn solo_block_lines(&self) -> usize {
        (4 * self.core_eviction_lines()).min(self.reserved_lines())
    }

    /// Sparks may fill a block for each core and half of the rest. With this many lines, what is
    /// left still has a sixteenth of them for the needed thread.
    pub fn least_shared_lines(&self) -> usize {
        (self.reserved_lines() + 2 * self.solo_block_lines()) * 7 / 4
    }

    /// A block for each core.
    pub fn reserved_lines(&self) -> usize {
        self.cores * self.block_lines()
    }

    /// The line above the last block.
    pub fn blocks_end(&self) -> usize {
        self.far_stack_base() - self.cores - HUB_ROOT_LINES
    }
}

impl Node {
    /// A program with sparks evaluates this far node before each load and store. That holds a spark
    /// up until its value is needed. No thunk has its id, which is that of the first template.
    pub const PERMIT: Self = Self {
        kind: NodeKind::Hole,
        id: Id::DEFAULT,
        fields: [crate::Atom::EMPTY; crate::MAX_FIELDS],
    };
}

impl Image {
    /// Whether it runs only on several cores.
    pub fn has_sparks(&self) -> bool {
        self.far_statics.contains(&Node::PERMIT)
    }
}
