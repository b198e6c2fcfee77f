//! The allocator: a short queue of free cells, fed by a lazy sweep of the mark bitmap and by cells
//! that died when they were read.

use reduceron_formats::{
    FREE_QUEUE, HeapAddress, MARK_WORD, MAX_LANES, RECYCLE_LIMIT, SWEEP_LIMIT,
};

#[derive(Clone, Debug)]
pub struct Allocator {
    /// A set bit is a cell that the last collection found alive. The sweep clears each word that it
    /// takes, so all are clear when the next collection starts.
    marks: Vec<u16>,
    static_words: usize,
    /// The word after the last that has ordinary cells.
    end_word: usize,
    /// The free cells that are left in word `next_word - 1`.
    free: u16,
    next_word: usize,
    queue: [HeapAddress; FREE_QUEUE],
    head: usize,
    tail: usize,
    /// The queue's length when this step began.
    length_before: usize,
    /// Recycled in the last step, and in this one.
    freed: [Option<HeapAddress>; 2],
    unused_since_collection: bool,
    /// A collection has been asked for, so the sweep finds nothing more.
    hurried: bool,
    /// The pager has asked for one of these in this step.
    drains: bool,
    clears: bool,
}

impl Allocator {
    pub fn new(heap_nodes: usize, statics: usize) -> Self {
        Self {
            marks: vec![0; heap_nodes / MARK_WORD],
            static_words: statics.div_ceil(MARK_WORD),
            end_word: heap_nodes / MARK_WORD,
            free: 0,
            next_word: 0,
            queue: [HeapAddress(0); FREE_QUEUE],
            head: 0,
            tail: 0,
            length_before: 0,
            freed: [None; 2],
            unused_since_collection: false,
            hurried: false,
            drains: false,
            clears: false,
        }
    }

    #[inline(always)]
    pub fn ready(&self) -> usize {
        self.tail - self.head
    }

    pub fn is_exhausted(&self) -> bool {
        self.free == 0 && self.next_word == self.marks.len() && self.freed[0].is_none()
    }

    pub fn unused_since_collection(&self) -> bool {
        self.unused_since_collection
    }

    #[inline(always)]
    pub fn take(&mut self) -> HeapAddress {
        self.unused_since_collection = false;
        self.head += 1;
        self.queue[(self.head - 1) % FREE_QUEUE]
    }

    #[inline(always)]
    pub fn free(&mut self, cell: HeapAddress) {
        self.freed[1] = Some(cell);
    }

    #[inline(always)]
    pub fn begin_step(&mut self) {
        self.length_before = self.ready();
    }

    /// Adds at most one cell for each lane. It depends on nothing that happened in this step.
    #[inline(always)]
    pub fn end_step(&mut self) {
        let mut room = MAX_LANES;
        if let Some(cell) = self.freed[0].filter(|_| self.length_before <= RECYCLE_LIMIT) {
            self.add(cell);
            room -= 1;
        }
        self.freed = [self.freed[1], None];
        while self.length_before <= SWEEP_LIMIT && room > 0 && self.free != 0 {
            let bit = self.free.trailing_zeros() as usize;
            self.add(self.swept_cell(bit));
            self.free &= self.free - 1;
            room -= 1;
        }
        if self.drains | self.clears {
            self.drains = false;
            self.free = 0;
            if std::mem::take(&mut self.clears) {
                self.marks.fill(0);
                self.restart();
                self.unused_since_collection = false;
                return;
            }
        }
        if self.free == 0 && self.next_word < self.marks.len() {
            let marks = std::mem::take(&mut self.marks[self.next_word]);
            if (self.static_words..self.end_word).contains(&self.next_word) && !self.hurried {
                self.free = !marks;
            }
            self.next_word += 1;
        }
    }

    /// The cell that this bit of `free` stands for.
    #[inline(always)]
    fn swept_cell(&self, bit: usize) -> HeapAddress {
        HeapAddress::from_index((self.next_word - 1) * MARK_WORD + bit)
    }

    #[inline(always)]
    fn add(&mut self, cell: HeapAddress) {
        self.queue[self.tail % FREE_QUEUE] = cell;
        self.tail += 1;
    }

    /// Sets a cell's mark, and returns what it was.
    pub fn mark(&mut self, cell: HeapAddress) -> bool {
        let was_marked = self.is_marked(cell);
        let word = cell.index() / MARK_WORD % self.marks.len();
        self.marks[word] |= 1 << (cell.index() % MARK_WORD);
        was_marked
    }

    pub fn is_marked(&self, cell: HeapAddress) -> bool {
        let word = self.marks[cell.index() / MARK_WORD % self.marks.len()];
        word >> (cell.index() % MARK_WORD) & 1 != 0
    }

    /// Starts a new sweep. The cells in the queue are unmarked, so it finds them again.
    pub fn restart(&mut self) {
        (self.head, self.tail, self.next_word) = (0, 0, 0);
        self.freed = [None; 2];
        (self.unused_since_collection, self.hurried) = (true, false);
    }

    pub fn hurry(&mut self) {
        self.hurried = true;
    }

    pub fn is_hurried(&self) -> bool {
        self.hurried
    }

    /// This step drops what is left of the sweep's word.
    pub fn drain(&mut self) {
        self.drains = true;
    }

    /// Ends the sweep, while no cell is marked.
    pub fn skip_sweep(&mut self) {
        (self.free, self.next_word) = (0, self.marks.len());
    }

    /// This step frees every cell.
    pub fn clear(&mut self) {
        self.clears = true;
    }

    /// The sweep passes over this many cells at the top of the heap.
    pub fn set_aside(&mut self, cells: usize) {
        self.end_word = self.marks.len() - cells / MARK_WORD;
    }

    /// Neither static nor set aside.
    pub fn is_ordinary(&self, cell: HeapAddress, statics: usize) -> bool {
        (statics..self.end_word * MARK_WORD).contains(&cell.index())
    }

    /// Ends the sweep as if every free cell had been used.
    pub fn exhaust(&mut self) {
        self.marks.fill(0);
        (self.head, self.free, self.next_word) = (self.tail, 0, self.marks.len());
        self.freed = [None; 2];
    }

    /// The cells that will be handed out before the next collection.
    pub fn free_cells(&self) -> impl Iterator<Item = HeapAddress> {
        let queued = (self.head..self.tail).map(|index| self.queue[index % FREE_QUEUE]);
        let in_word = (0..MARK_WORD).filter(|bit| self.free >> bit & 1 != 0);
        let unswept = self.next_word.max(self.static_words) * MARK_WORD..self.end_word * MARK_WORD;
        let unswept = unswept.map(HeapAddress::from_index);
        queued
            .chain(self.freed[0])
            .chain(in_word.map(|bit| self.swept_cell(bit)))
            .chain(unswept.filter(|&cell| !self.is_marked(cell)))
    }
}
