//! The buttons and the LEDs of a simulated board.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::{SimulatedBoard, Tag};

/// They work from any thread, whoever has the board's serial line.
pub struct Controls {
    requests: File,
    leds: Arc<AtomicU8>,
}

impl Controls {
    pub fn of(board: &SimulatedBoard) -> io::Result<Self> {
        Ok(Self {
            requests: rustix::io::dup(&board.requests)?.into(),
            leds: board.leds.clone(),
        })
    }

    /// One bit for each LED, set if it was lit a moment ago.
    pub fn leds(&self) -> u8 {
        self.leds.load(Ordering::Relaxed)
    }

    /// Holds the buttons whose bits are set, and releases the others.
    pub fn hold_buttons(&mut self, buttons: u8) -> io::Result<()> {
        self.requests.write_all(&[Tag::Buttons as u8, buttons])
    }

    pub fn press_reset(&mut self) -> io::Result<()> {
        self.requests.write_all(&crate::PRESS_RESET)
    }
}
