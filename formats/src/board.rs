//! The FPGA and the board that a machine is built for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::sdram;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Board {
    pub part: Part,
    /// What the core runs at.
    pub clock_mhz: f64,
    pub baud: u32,
    /// The ROM that holds the machine's identity, and the static nodes of a built-in program.
    pub boot_bytes: usize,
    /// The queue between the serial port and `ld32`.
    pub input_bytes: usize,
    pub wiring: Wiring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    #[serde(rename = "LFE5U-12F")]
    Ecp5U12,
    #[serde(rename = "LFE5U-25F")]
    Ecp5U25,
    #[serde(rename = "LFE5U-45F")]
    Ecp5U45,
    #[serde(rename = "LFE5U-85F")]
    Ecp5U85,
    #[serde(rename = "iCE40UP5K")]
    Ice40Up5k,
    // A board's identity gives its part by its place in this list, so new ones go last.
    #[serde(rename = "LFE5UM-25F")]
    Ecp5Um25,
    #[serde(rename = "LFE5UM-45F")]
    Ecp5Um45,
    #[serde(rename = "LFE5UM-85F")]
    Ecp5Um85,
    #[serde(rename = "LFE5UM5G-25F")]
    Ecp5Um5g25,
    #[serde(rename = "LFE5UM5G-45F")]
    Ecp5Um5g45,
    #[serde(rename = "LFE5UM5G-85F")]
    Ecp5Um5g85,
}

/// The electrical standard of an ECP5's pin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum IoStandard {
    #[default]
    Lvcmos33,
    Lvcmos25,
    Lvcmos18,
    Lvcmos15,
    Lvcmos12,
    Lvttl33,
    /// A differential pair, named by its positive pin. Only the oscillator can have it.
    Lvds,
}

impl IoStandard {
    /// As Lattice writes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}

/// What surrounds the FPGA.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Wiring {
    /// As nextpnr names it.
    pub package: String,
    /// Of an ECP5. The slowest is the default.
    pub speed_grade: Option<u8>,
    /// Lets a design use all of an LFE5U-12F's die, which is the 25F's.
    #[serde(default)]
    pub exceed_rating: bool,
    /// For every pin but the SDRAM's, which are at 3.3 V.
    #[serde(default)]
    pub io_standard: IoStandard,
    /// The pins that have another.
    #[serde(default)]
    pub pin_standards: BTreeMap<String, IoStandard>,
    /// The board, as openFPGALoader names it.
    pub programmer: String,
    pub oscillator_mhz: f64,
    /// The model runs without these three pins, but a board cannot be built without them.
    pub clock: Option<Pin>,
    pub serial_in: Option<Pin>,
    pub serial_out: Option<Pin>,
    /// Without a button, only power-on resets the board.
    pub reset: Option<Pin>,
    #[serde(default)]
    pub buttons: Vec<Pin>,
    #[serde(default)]
    pub leds: Vec<Pin>,
    /// General-purpose pins, which a program can read or drive.
    #[serde(default)]
    pub gpio: Vec<Pin>,
    #[serde(default)]
    pub held_high: Vec<Pin>,
    /// An ECP5's `SYSCONFIG` settings, each as `KEY=VALUE`.
    #[serde(default)]
    pub sysconfig: Vec<String>,
    /// A board without it has no far memory.
    pub sdram: Option<SdramWiring>,
}

/// An SDRAM with 16 data bits, 4 banks, 8,192 rows and at least 512 columns. Each list starts at
/// bit 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct SdramWiring {
    pub clock: Pin,
    pub clock_enable: Pin,
    pub select: Pin,
    pub ras: Pin,
    pub cas: Pin,
    pub write_enable: Pin,
    pub bank: [Pin; sdram::BANK.width],
    pub address: [Pin; sdram::ROW.width],
    pub mask: [Pin; 2],
    pub data: [Pin; 16],
}

impl SdramWiring {
    pub fn pins(&self) -> impl Iterator<Item = &Pin> {
        let commands = [&self.select, &self.ras, &self.cas, &self.write_enable];
        let buses = [&self.bank[..], &self.address, &self.mask, &self.data];
        let clocks = [&self.clock, &self.clock_enable].into_iter();
        clocks.chain(commands).chain(buses.into_iter().flatten())
    }
}

impl Board {
    /// Why this board cannot have far memory, if it cannot.
    pub fn lacks_far_memory(&self) -> Option<String> {
        let (slowest, fastest) = sdram::CLOCK_RANGE_MHZ.into_inner();
        if self.wiring.sdram.is_none() {
            Some("it has no [board.wiring.sdram]".into())
        } else if self.part == Part::Ice40Up5k {
            Some("the SDRAM controller needs an ECP5".into())
        } else if !sdram::CLOCK_RANGE_MHZ.contains(&self.clock_mhz) {
            Some(format!(
                "the SDRAM controller needs a clock from {slowest} to {fastest} MHz"
            ))
        } else {
            None
        }
    }
}

/// A pin of the package, after a `!` if it is active when low.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin(String);

impl Pin {
    pub fn site(&self) -> &str {
        self.0.strip_prefix('!').unwrap_or(&self.0)
    }

    pub fn is_active_low(&self) -> bool {
        self.0.starts_with('!')
    }
}

impl Wiring {
    pub fn standard_of(&self, site: &str) -> IoStandard {
        match self.pin_standards.get(site) {
            Some(&standard) => standard,
            None if self.sdram_pins().any(|pin| pin.site() == site) => IoStandard::Lvcmos33,
            None => self.io_standard,
        }
    }

    pub fn sdram_pins(&self) -> impl Iterator<Item = &Pin> {
        self.sdram.iter().flat_map(SdramWiring::pins)
    }

    /// Without the SDRAM's, which only a machine with far memory uses.
    pub fn pins(&self) -> impl Iterator<Item = &Pin> {
        [&self.clock, &self.serial_in, &self.serial_out, &self.reset]
            .into_iter()
            .flatten()
            .chain(&self.buttons)
            .chain(&self.leds)
            .chain(&self.gpio)
            .chain(&self.held_high)
    }
}
