//! A core's cache of the lines that its traps have read.
//!
//! It keeps only values and indirections. Those never change until a major collection, so the caches
//! need no coherence.

use reduceron_formats::{Line, NodeKind};

#[derive(Clone, Debug, Default)]
pub struct Cache {
    entries: Vec<Option<(u32, Line)>>,
    pub lookup: Lookup,
}

/// How far the read that a trap started has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lookup {
    /// There is no such read.
    #[default]
    Idle,
    Looking,
    Hit(Line),
    Missed,
}

impl Cache {
    pub fn new(lines: usize) -> Self {
        Self {
            entries: vec![None; lines],
            lookup: Lookup::Idle,
        }
    }

    fn entry(&mut self, address: u32) -> &mut Option<(u32, Line)> {
        let index = address as usize & (self.entries.len() - 1);
        &mut self.entries[index]
    }

    pub fn look(&mut self, address: u32) {
        self.lookup = match *self.entry(address) {
            Some((held, line)) if held == address => Lookup::Hit(line),
            _ => Lookup::Missed,
        };
    }

    /// The access is over, with this line.
    pub fn finish(&mut self, address: u32, line: Line) {
        let is_final = matches!(line.kind(), NodeKind::Value | NodeKind::Indirection);
        if std::mem::take(&mut self.lookup) == Lookup::Missed && is_final {
            *self.entry(address) = Some((address, line));
        }
    }

    pub fn forget(&mut self, address: u32) {
        *self.entry(address) = None;
    }
}
