//! Far memory, and the core's port to it.

use reduceron_formats::{Config, Image, Line, LineWords};

use crate::model::{FarTiming, Sdram};

/// One use of the memory port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarAccess {
    pub line: u32,
    /// `None` for a read.
    pub written: Option<LineWords>,
}

#[derive(Debug)]
pub struct FarMemory {
    size: usize,
    /// Empty until it is loaded, which it is only for the first of several cores.
    lines: Vec<LineWords>,
    pub timing: Box<dyn FarTiming>,
}

impl FarMemory {
    pub fn new(config: &Config) -> Self {
        Self {
            size: config.far.lines,
            lines: Vec::new(),
            timing: Box::new(Sdram::new(config)),
        }
    }

    pub fn load(&mut self, image: &Image) {
        self.lines = vec![LineWords::default(); self.size];
        for (address, words) in image.far_lines() {
            self.lines[address as usize] = words;
        }
    }

    /// Addresses wrap, as they do in the RTL.
    #[inline(always)]
    pub fn index(&self, line: usize) -> usize {
        line & self.size.wrapping_sub(1)
    }

    /// Looks at a line without using the port. With no far memory, every line is empty.
    #[inline(always)]
    pub fn peek(&self, line: usize) -> Line {
        let words = self.lines.get(self.index(line));
        Line::from_words(words.copied().unwrap_or_default())
    }

    /// Makes an access in clock `now`, and gives the clocks for which the core waits.
    #[inline(always)]
    pub fn access(&mut self, FarAccess { line, written }: FarAccess, now: u64) -> u64 {
        if let Some(words) = written {
            self.lines[line as usize] = words;
        }
        self.timing.wait(now, line, written.is_some())
    }
}
