//! The file of `run --pin-log`: a line for each change of the LEDs, the buttons or the pins.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use reduceron::PanelState;
use reduceron_files::Output;
use reduceron_formats::{MAX_PINS, Wiring};

pub struct PinLog<'a> {
    output: Output,
    wiring: &'a Wiring,
    /// Without its time. A change to an LED that the board lacks, say, would only repeat it.
    last_line: String,
}

impl<'a> PinLog<'a> {
    pub fn create(path: &Path, wiring: &'a Wiring) -> io::Result<Self> {
        let mut log = Self {
            output: Output::create(path)?,
            wiring,
            last_line: String::new(),
        };
        log.output.write_all(b"seconds leds buttons pins\n")?;
        log.add(&[Default::default()])?;
        Ok(log)
    }

    pub fn add(&mut self, changes: &[(Duration, PanelState)]) -> io::Result<()> {
        let mut text = String::new();
        for (time, state) in changes {
            let line = self.line(state);
            if line != self.last_line {
                text += &format!("{}.{:09} {line}\n", time.as_secs(), time.subsec_nanos());
                self.last_line = line;
            }
        }
        self.output.write_all(text.as_bytes())
    }

    fn line(&self, state: &PanelState) -> String {
        let (wiring, pins) = (self.wiring, state.pins);
        let pin = |bit| match is_set(pins.directions, bit) {
            true => digit(pins.outputs, bit),
            false if is_set(pins.pulled_low, bit) => 'L',
            false => 'H',
        };
        let leds = row(wiring.leds.len(), |bit| digit(state.leds, bit));
        let buttons = row(wiring.buttons.len(), |bit| digit(state.buttons, bit));
        format!("{leds} {buttons} {}", row(wiring.gpio.len(), pin))
    }

    pub fn commit(self) -> io::Result<()> {
        self.output.commit()
    }
}

/// A symbol for each of `count` bits, with bit 0 at the right, or a dash if there are none.
pub fn row(count: usize, symbol: impl Fn(usize) -> char) -> String {
    match count {
        0 => "-".into(),
        _ => (0..count.min(MAX_PINS)).rev().map(symbol).collect(),
    }
}

pub fn is_set(bits: u8, bit: usize) -> bool {
    bits >> bit & 1 == 1
}

fn digit(bits: u8, bit: usize) -> char {
    if is_set(bits, bit) { '1' } else { '0' }
}
