//! What a board has on the bench: its timer, its LEDs, its buttons and its pins.

use std::collections::VecDeque;
use std::time::Duration;

use reduceron_formats::{Pins, StopCode, address};

use super::{Devices, Machine};

/// All that can be seen at one time. Each byte has a bit for each LED or button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PanelState {
    pub leds: u8,
    pub buttons: u8,
    pub pins: Pins,
}

/// What the world outside does, to the buttons or the pins of a mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stimulus {
    Press(u8),
    Release(u8),
    PullLow(u8),
    PullHigh(u8),
}

/// Its times count from the start of the run, at the machine's clock.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    state: PanelState,
    now: Duration,
    /// The earliest comes first.
    due: VecDeque<(Duration, Stimulus)>,
    changes: Option<Vec<(Duration, PanelState)>>,
}

impl Panel {
    pub fn state(&self) -> PanelState {
        self.state
    }

    /// Stimuli of the same time act in the order in which they were given.
    pub fn schedule(&mut self, stimuli: impl IntoIterator<Item = (Duration, Stimulus)>) {
        self.due.extend(stimuli);
        self.due.make_contiguous().sort_by_key(|&(time, _)| time);
    }

    /// From now on, each new state is kept for [`take_changes`](Self::take_changes).
    pub fn record(&mut self) {
        self.changes.get_or_insert_default();
    }

    pub fn take_changes(&mut self) -> Vec<(Duration, PanelState)> {
        self.changes
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
    }

    fn change_to(&mut self, state: PanelState) {
        if let Some(changes) = self.changes.as_mut().filter(|_| state != self.state) {
            changes.push((self.now, state));
        }
        self.state = state;
    }
}

impl Devices for Panel {
    fn watch(&mut self, machine: &Machine) {
        let now = machine.elapsed();
        self.state.pins.count = machine.config().board.wiring.gpio.len();
        while let Some((time, stimulus)) = self.due.pop_front_if(|(time, _)| *time <= now) {
            let mut state = self.state;
            match stimulus {
                Stimulus::Press(mask) => state.buttons |= mask,
                Stimulus::Release(mask) => state.buttons &= !mask,
                Stimulus::PullLow(mask) => state.pins.pulled_low |= mask,
                Stimulus::PullHigh(mask) => state.pins.pulled_low &= !mask,
            }
            self.now = self.now.max(time);
            self.change_to(state);
        }
        self.now = now;
    }

    fn load(&mut self, address: u32) -> Result<u32, StopCode> {
        match address {
            address::TIMER => Ok(self.now.as_micros() as u32),
            address::LEDS => Ok(self.state.leds.into()),
            address::BUTTONS => Ok(self.state.buttons.into()),
            _ => self.state.pins.load(address),
        }
    }

    fn store(&mut self, address: u32, value: u32) -> Result<(), StopCode> {
        let mut state = self.state;
        match address {
            address::LEDS => state.leds = value as u8,
            address::BUTTONS => {}
            _ => state.pins.store(address, value as u8)?,
        }
        self.change_to(state);
        Ok(())
    }
}
