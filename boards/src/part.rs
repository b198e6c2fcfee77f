//! What each FPGA holds, and whether a machine can be built on it.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use reduceron_formats::{
    Atom, Board, Config, IoStandard, Layout, MAX_PINS, Part, Pin, Wiring, sdram,
};

use crate::rtl::{Clocking, clocks_per_bit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Ecp5,
    Ice40,
}

impl Family {
    pub fn of(part: Part) -> Self {
        match part {
            Part::Ice40Up5k => Self::Ice40,
            _ => Self::Ecp5,
        }
    }

    fn block_ram_bits(self) -> usize {
        match self {
            Self::Ecp5 => 18 * 1024,
            Self::Ice40 => 4 * 1024,
        }
    }
}

const SPRAM_BITS: usize = 256 * 1024;

/// A part, as its data sheet has it.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub name: &'static str,
    /// nextpnr's option for it.
    pub option: &'static str,
    pub luts: usize,
    pub block_rams: usize,
    pub sprams: usize,
    pub multipliers: usize,
}

impl Capacity {
    pub const PARTS: [Part; 11] = [
        Part::Ecp5U12,
        Part::Ecp5U25,
        Part::Ecp5U45,
        Part::Ecp5U85,
        Part::Ecp5Um25,
        Part::Ecp5Um45,
        Part::Ecp5Um85,
        Part::Ecp5Um5g25,
        Part::Ecp5Um5g45,
        Part::Ecp5Um5g85,
        Part::Ice40Up5k,
    ];

    pub fn of(part: Part) -> Self {
        let [small, medium, large] = [
            [24_288, 56, 0, 28],
            [43_848, 108, 0, 72],
            [83_640, 208, 0, 156],
        ];
        let (name, option, [luts, block_rams, sprams, multipliers]) = match part {
            Part::Ecp5U12 => ("LFE5U-12F", "--12k", [12_144, 32, 0, 28]),
            Part::Ecp5U25 => ("LFE5U-25F", "--25k", small),
            Part::Ecp5U45 => ("LFE5U-45F", "--45k", medium),
            Part::Ecp5U85 => ("LFE5U-85F", "--85k", large),
            Part::Ecp5Um25 => ("LFE5UM-25F", "--um-25k", small),
            Part::Ecp5Um45 => ("LFE5UM-45F", "--um-45k", medium),
            Part::Ecp5Um85 => ("LFE5UM-85F", "--um-85k", large),
            Part::Ecp5Um5g25 => ("LFE5UM5G-25F", "--um5g-25k", small),
            Part::Ecp5Um5g45 => ("LFE5UM5G-45F", "--um5g-45k", medium),
            Part::Ecp5Um5g85 => ("LFE5UM5G-85F", "--um5g-85k", large),
            Part::Ice40Up5k => ("iCE40UP5K", "--up5k", [5_280, 30, 4, 8]),
        };
        Self {
            name,
            option,
            luts,
            block_rams,
            sprams,
            multipliers,
        }
    }

    /// What a design may use of the board's part, which is more than its rating if the board says so.
    pub fn usable(board: &Board) -> Self {
        let rated @ Self { name, option, .. } = Self::of(board.part);
        match board.part == Part::Ecp5U12 && board.wiring.exceed_rating {
            true => Self {
                name,
                option,
                ..Self::of(Part::Ecp5U25)
            },
            false => rated,
        }
    }
}

/// Those in which an ECP5 is sold, from the slowest.
fn speed_grades(part: Part) -> RangeInclusive<u8> {
    match part {
        Part::Ecp5Um5g25 | Part::Ecp5Um5g45 | Part::Ecp5Um5g85 => 8..=8,
        _ => 6..=8,
    }
}

/// The grade of a board's ECP5.
pub fn speed_grade(board: &Board) -> u8 {
    (board.wiring.speed_grade).unwrap_or(*speed_grades(board.part).start())
}

/// Refuses, with the reason, a machine that is plainly impossible. Synthesis finds the rest.
pub fn check(config: &Config) -> Result<()> {
    let board = &config.board;
    check_wiring(&board.wiring)?;
    required_pins(&board.wiring)?;
    check_standards(board)?;
    let grades = speed_grades(board.part);
    ensure!(
        grades.contains(&speed_grade(board)),
        "speed-grade is {}, but the {} comes only in {:?}",
        speed_grade(board),
        Capacity::of(board.part).name,
        Vec::from_iter(grades)
    );
    for (name, size, least, most) in [
        ("boot-bytes", board.boot_bytes, 512, 65536),
        ("input-bytes", board.input_bytes, 2, 4096),
    ] {
        ensure!(
            size.is_power_of_two() && (least..=most).contains(&size),
            "{name} is {size}, but must be a power of two from {least} to {most}"
        );
    }
    check_far_memory(config)?;
    Clocking::new(config)?;
    clocks_per_bit(board)?;

    let (part, geometry) = (Capacity::usable(board), &config.geometry);
    let heap = config.memories.heap_nodes * geometry.fields * Atom::BITS;
    let needed = config.cores * (heap + geometry.templates * Layout::new(geometry).bits);
    let room = part.block_rams * Family::of(board.part).block_ram_bits() + part.sprams * SPRAM_BITS;
    ensure!(
        needed <= room,
        "the heap and the templates alone need {} kbit of RAM, but the {} has {}: \
         lower heap-nodes or templates{}",
        needed.div_ceil(1024),
        part.name,
        room / 1024,
        if config.has_several_cores() {
            ", or cores"
        } else {
            ""
        }
    );
    Ok(())
}

fn check_far_memory(config: &Config) -> Result<()> {
    let (lines, wiring) = (config.far.lines, &config.board.wiring);
    if !config.has_far_memory() {
        return Ok(());
    } else if let Some(reason) = config.board.lacks_far_memory() {
        bail!("far.lines is {lines}, but this board cannot have far memory: {reason}");
    }
    ensure!(
        lines <= sdram::LINES,
        "far.lines is {lines}, but the SDRAM has {}",
        sdram::LINES
    );
    check_pins(
        wiring.pins().chain(wiring.sdram_pins()),
        wiring.sdram_pins(),
    )
}

fn check_standards(board: &Board) -> Result<()> {
    let wiring = &board.wiring;
    let sites: Vec<&str> = (wiring.pins().chain(wiring.sdram_pins()).map(Pin::site)).collect();
    for site in wiring.pin_standards.keys() {
        ensure!(
            sites.contains(&site.as_str()),
            "pin-standards names {site}, which is not one of this board's pins"
        );
    }
    for site in sites {
        let standard = wiring.standard_of(site);
        ensure!(
            standard == IoStandard::default() || Family::of(board.part) == Family::Ecp5,
            "an iCE40 takes no I/O standard: the supply of each bank sets its pins' levels"
        );
        ensure!(
            standard != IoStandard::Lvds || wiring.clock.as_ref().map(Pin::site) == Some(site),
            "pin {site} cannot be LVDS: only the clock can, through pin-standards"
        );
    }
    Ok(())
}

/// The pins of the oscillator, the serial input and the serial output.
pub(crate) fn required_pins(wiring: &Wiring) -> Result<[&Pin; 3]> {
    let pins = [&wiring.clock, &wiring.serial_in, &wiring.serial_out];
    if let [Some(clock), Some(serial_in), Some(serial_out)] = pins {
        return Ok([clock, serial_in, serial_out]);
    }
    let keys = ["clock", "serial-in", "serial-out"].into_iter().zip(pins);
    let missing: Vec<&str> = keys.filter(|it| it.1.is_none()).map(|it| it.0).collect();
    bail!(
        "[board.wiring] lacks {}: a configuration that changes the clock pin or the package is \
         another board, and inherits none of its preset's pins",
        missing.join(", ")
    )
}

/// These names reach constraint files and command lines, so they must be plain words.
fn check_name(name: &str) -> Result<()> {
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && (name.chars()).all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)),
        "{name:?} is not the name of a pin, a package or a programmer"
    );
    Ok(())
}

/// `fixed` are those of `all` that cannot be inverted.
fn check_pins<'a>(
    all: impl Iterator<Item = &'a Pin>,
    mut fixed: impl Iterator<Item = &'a Pin>,
) -> Result<()> {
    let mut used = HashSet::new();
    for site in all.map(Pin::site) {
        check_name(site)?;
        ensure!(used.insert(site), "pin {site} is used twice");
    }
    if let Some(pin) = fixed.find(|pin| pin.is_active_low()) {
        bail!(
            "pin {} cannot be inverted: only reset, buttons and LEDs can",
            pin.site()
        );
    }
    Ok(())
}

/// Refuses wiring that no board could have.
pub fn check_wiring(wiring: &Wiring) -> Result<()> {
    let fixed = [&wiring.clock, &wiring.serial_in, &wiring.serial_out];
    let fixed = fixed.into_iter().flatten().chain(&wiring.gpio);
    check_pins(wiring.pins(), fixed.chain(&wiring.held_high))?;
    check_name(&wiring.package)?;
    check_name(&wiring.programmer)?;
    for setting in &wiring.sysconfig {
        let is_word = |word: &str| {
            !word.is_empty()
                && (word.chars()).all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
        };
        ensure!(
            (setting.split_once('=')).is_some_and(|(key, value)| is_word(key) && is_word(value)),
            "{setting:?} is not a sysconfig setting, such as MCCLK_FREQ=62"
        );
    }
    ensure!(
        ([&wiring.leds, &wiring.buttons, &wiring.gpio].iter()).all(|pins| pins.len() <= MAX_PINS),
        "a board has at most {MAX_PINS} each of LEDs, buttons and general-purpose pins"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_presets_are_possible() {
        for name in Config::preset_names() {
            check(&Config::preset(name).unwrap()).unwrap();
        }
    }

    #[test]
    fn far_memory_needs_an_sdram_that_the_controller_can_drive() {
        let another = "board.wiring = { clock = 'P3', serial-in = 'M1', serial-out = 'L4' }";
        for (text, reason) in [
            (another, "it has no [board.wiring.sdram]"),
            ("board.clock-mhz = 125.0", "a clock from 10 to 100 MHz"),
            ("board.wiring.leds = ['F19']", "pin F19 is used twice"),
            ("board.wiring.sdram.ras = '!R20'", "cannot be inverted"),
        ] {
            let config = Config::from_toml(&format!("far.lines = 65536\n{text}"), "ulx3s-85f");
            let error = check(&config.unwrap()).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }

    #[test]
    fn impossible_boards_are_refused_with_the_reason() {
        for (text, reason) in [
            ("board.part = 'LFE5U-12F'", "but the LFE5U-12F has 576"),
            (
                "board.part = 'LFE5UM5G-85F'",
                "is 6, but the LFE5UM5G-85F comes only in [8]",
            ),
            ("board.wiring.speed-grade = 9", "comes only in [6, 7, 8]"),
            ("board.wiring.io-standard = 'LVDS'", "pin M1 cannot be LVDS"),
            (
                "board.wiring.pin-standards.Z9 = 'LVCMOS18'",
                "names Z9, which",
            ),
            (
                "preset = 'icebreaker'\nboard.wiring.io-standard = 'LVCMOS18'",
                "an iCE40 takes no",
            ),
            ("board.baud = 30_000_000", "cannot make 30000000 baud"),
            ("board.wiring.clock = 'P3'", "lacks serial-in, serial-out:"),
            (
                "board.wiring.sysconfig = ['A=1;']",
                "not a sysconfig setting",
            ),
            ("board.clock-mhz = 1.0", "the nearest that the PLL makes"),
            ("board.boot-bytes = 1000", "boot-bytes is 1000"),
            ("board.wiring.oscillator-mhz = 2.0", "cannot lock"),
            ("board.wiring.leds = ['G2']", "pin G2 is used twice"),
            ("board.wiring.clock = 'A1\"; x'", "is not the name of a pin"),
            ("board.wiring.package = '--run'", "is not the name of a pin"),
            ("board.wiring.serial-in = '!M1'", "cannot be inverted"),
            ("board.wiring.gpio = ['!A9']", "cannot be inverted"),
            ("board.wiring.gpio = ['B2']", "pin B2 is used twice"),
        ] {
            let config = Config::from_toml(text, "ulx3s-85f").unwrap();
            let error = check(&config).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
