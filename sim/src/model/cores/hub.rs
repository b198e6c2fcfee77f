//! What the cores have in common: the memory port, a lock, some registers and some signals.

use reduceron_formats::{Atom, Line, Stop};
use reduceron_microcode::REGISTERS;

/// One bit for each core.
type Cores = u32;

/// Gives something to one core at a time, round and round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turns {
    pub turn: usize,
    /// Those that ask for it in this clock.
    asking: Cores,
}

impl Turns {
    #[inline(always)]
    pub fn ask(&mut self, core: usize) {
        self.asking |= 1 << core;
    }

    /// The turn passes to the next core that asks, or stays if none does.
    fn pass(&mut self) {
        let later = self.asking & (!1 << self.turn);
        if let Some(cores) = [later, self.asking].into_iter().find(|&it| it != 0) {
            self.turn = cores.trailing_zeros() as usize;
        }
    }
}

/// What every core can see without the lock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notices {
    pub signals: usize,
    pub bells: Cores,
    /// Another core has stopped, so the first must.
    pub stop: Option<Stop>,
}

#[derive(Debug, Default)]
pub struct Hub {
    pub port: Turns,
    /// Far memory ends the access of the core whose turn it is in this clock, and this is its line.
    pub answer: Option<Line>,
    pub lock: Turns,
    is_locked: bool,
    unlocks: bool,
    pub registers: [Atom; REGISTERS],
    pub notices: Notices,
    /// As the next clock will have them, but for the bells that ring in this one.
    pub next: Notices,
    rung: Cores,
}

impl Hub {
    #[inline(always)]
    pub fn is_held_by(&self, core: usize) -> bool {
        self.is_locked && self.lock.turn == core
    }

    pub fn unlock(&mut self) {
        self.unlocks = true;
    }

    pub fn ring(&mut self, core: usize) {
        self.rung |= 1 << core;
    }

    #[inline(always)]
    pub fn is_ringing(&self, core: usize) -> bool {
        self.notices.bells >> core & 1 != 0
    }

    #[inline(always)]
    pub fn end_clock(&mut self) {
        if self.port.asking >> self.port.turn & 1 == 0 {
            self.port.pass();
        }
        if std::mem::take(&mut self.unlocks) || !self.is_locked {
            self.lock.pass();
            self.is_locked = self.lock.asking != 0;
        }
        (self.port.asking, self.lock.asking) = (0, 0);
        self.next.bells |= std::mem::take(&mut self.rung);
        self.notices = self.next;
    }
}
