//! The general-purpose pins, as a program sees them.

use crate::{StopCode, address};

/// A board has at most this many general-purpose pins, and as many LEDs and buttons.
pub const MAX_PINS: usize = 8;

/// The devices at [`address::PIN_LEVELS`], [`address::PIN_OUTPUTS`] and [`address::PIN_DIRECTIONS`].
/// Each byte has a bit for each pin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pins {
    /// How many the board has.
    pub count: usize,
    pub outputs: u8,
    pub directions: u8,
    /// By something outside, which an output overrules.
    pub pulled_low: u8,
}

impl Pins {
    pub fn new(count: usize) -> Self {
        Self {
            count,
            ..Self::default()
        }
    }

    fn present(&self) -> u8 {
        ((1_u16 << self.count.min(MAX_PINS)) - 1) as u8
    }

    pub fn levels(&self) -> u8 {
        (self.directions & self.outputs | !self.directions & !self.pulled_low) & self.present()
    }

    pub fn load(&self, address: u32) -> Result<u32, StopCode> {
        match address {
            _ if self.count == 0 => Err(StopCode::UnmappedAddress),
            address::PIN_LEVELS => Ok(self.levels().into()),
            address::PIN_OUTPUTS => Ok(self.outputs.into()),
            address::PIN_DIRECTIONS => Ok(self.directions.into()),
            _ => Err(StopCode::UnmappedAddress),
        }
    }

    pub fn store(&mut self, address: u32, byte: u8) -> Result<(), StopCode> {
        match address {
            _ if self.count == 0 => return Err(StopCode::UnmappedAddress),
            address::PIN_OUTPUTS => self.outputs = byte & self.present(),
            address::PIN_DIRECTIONS => self.directions = byte & self.present(),
            _ => return Err(StopCode::UnmappedAddress),
        }
        Ok(())
    }
}
