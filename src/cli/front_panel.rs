//! The LEDs of `virtual-board` on standard error, and its buttons on the keyboard.

use std::io::{IsTerminal, Read, Write, stderr, stdin};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use reduceron_board_simulator::Controls;
use reduceron_formats::Wiring;

use crate::exit::{Failure, note};
use crate::interrupt;
use crate::keys::{RawKeys, has_keyboard};
use crate::pin_log::{is_set, row};

pub struct FrontPanel<'a> {
    controls: Controls,
    wiring: &'a Wiring,
    held: u8,
    shown: String,
}

impl<'a> FrontPanel<'a> {
    pub fn new(controls: Controls, wiring: &'a Wiring) -> Self {
        Self {
            controls,
            wiring,
            held: 0,
            shown: String::new(),
        }
    }

    /// Returns after Ctrl-C, or when the thread that serves the board's serial line has failed.
    pub fn serve_beside(mut self, serial: JoinHandle<Result<()>>) -> Result<()> {
        let (interrupt, _raw) = (interrupt::catch()?, RawKeys::begin()?);
        let keys = read_keys();
        if has_keyboard() {
            note("a digit holds or releases that button, and r presses reset");
        }
        while !serial.is_finished() && !interrupt.load(Ordering::Relaxed) {
            // One key at a time, so that the program has time to see each.
            if let Ok(key) = keys.try_recv() {
                self.obey(key)?;
            }
            self.show();
            thread::sleep(interrupt::POLL);
        }
        if has_keyboard() {
            note("");
        }
        // Ctrl-C ends the simulation too, so it comes before that failure.
        match interrupt.load(Ordering::Relaxed) {
            true => Err(Failure::Interrupted("the board is switched off".into()).into()),
            false => (serial.join()).unwrap_or_else(|_| Err(anyhow!("the serial line failed"))),
        }
    }

    /// A terminal does not say when a key is let go, so each press of it changes its button.
    fn obey(&mut self, key: u8) -> Result<()> {
        let button = usize::from(key.wrapping_sub(b'0'));
        if key == b'r' {
            self.controls.press_reset()?;
        } else if button < self.wiring.buttons.len() {
            self.held ^= 1 << button;
            self.controls.hold_buttons(self.held)?;
        }
        Ok(())
    }

    /// A terminal has one line that changes, and anything else gets a line for each change.
    fn show(&mut self) {
        let dots = |count, bits| row(count, |bit| if is_set(bits, bit) { '●' } else { '○' });
        let leds = dots(self.wiring.leds.len(), self.controls.leds());
        let line = format!(
            "LEDs {leds}  buttons {}",
            dots(self.wiring.buttons.len(), self.held)
        );
        if line == self.shown {
            return;
        } else if !stderr().is_terminal() {
            note(&line);
        } else if has_keyboard() {
            // Without the keyboard, another job has this terminal.
            let _ = write!(stderr(), "\r{line}");
        }
        self.shown = line;
    }
}

/// From the keyboard, a pipe or a file. In the background there are none.
fn read_keys() -> Receiver<u8> {
    let (sender, keys) = sync_channel(0);
    if has_keyboard() || !stdin().is_terminal() {
        thread::spawn(move || {
            let mut bytes = stdin().lock().bytes().map_while(Result::ok);
            bytes.try_for_each(|key| sender.send(key))
        });
    }
    keys
}
