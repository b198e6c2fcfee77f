//! The lines of far memory that the heap's cells would move to.
//!
//! Every collection gives them out as it marks, so that an eviction can follow at once.

use reduceron_formats::{Config, HeapAddress};

#[derive(Clone, Debug, Default)]
pub struct Homes {
    /// The first line that the far heap does not use.
    pub heap_top: usize,
    /// Each cell's line. A remembered cell has the one that it came from.
    pub lines: Vec<u32>,
    /// The cells that were given a line, in the order of their lines.
    order: Vec<HeapAddress>,
    taken: usize,
    pub survivors: usize,
}

impl Homes {
    pub fn new(config: &Config, heap_top: usize) -> Self {
        Self {
            heap_top,
            lines: vec![0; config.memories.heap_nodes],
            ..Self::default()
        }
    }

    pub fn restart(&mut self) {
        self.order.clear();
        (self.taken, self.survivors) = (0, 0);
    }

    /// The collector has marked an ordinary cell. An eviction drops it if it is not `kept`.
    pub fn marked(&mut self, cell: HeapAddress, kept: bool) {
        self.survivors += 1;
        if kept {
            self.lines[cell.index()] = (self.heap_top + self.order.len()) as u32;
            self.order.push(cell);
        }
    }

    /// The cell that was given a line last.
    pub fn newest(&self) -> Option<HeapAddress> {
        self.order.last().copied()
    }

    pub fn is_done(&self) -> bool {
        self.taken == self.order.len()
    }

    /// Cell 0 once there are no more.
    pub fn take(&mut self) -> HeapAddress {
        let cell = self.order.get(self.taken).copied();
        self.taken += usize::from(cell.is_some());
        cell.unwrap_or_default()
    }
}
