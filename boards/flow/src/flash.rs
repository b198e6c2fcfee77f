//! Programs an FPGA through openFPGALoader.

use std::fmt;
use std::io::stderr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use reduceron_boards::{Capacity, check_wiring};
use reduceron_formats::{Board, Config, Part};

use crate::tools::{PROGRAMMER, on_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Lost at power-off.
    Sram,
    Flash,
}

/// `doc/boards.yml` in openFPGALoader gives no SRAM loading for any UP5K board of this name, but
/// the tool still reports success.
const FLASH_ONLY_BOARD: &str = "ice40_generic";

const ICE40_PREAMBLE: &[u8] = &[0x7e, 0xaa, 0x99, 0x7e];
const HEADER_BYTES: usize = 256;

/// The FPGA that a bitstream is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chip {
    pub part: Part,
    /// An iCE40's bitstream does not say.
    pub package: Option<String>,
}

impl Chip {
    /// From a bitstream's header. An iCE40's names no part, so it counts as the UP5K.
    pub fn of_bitstream(bitstream: &[u8]) -> Option<Self> {
        let header = &bitstream[..bitstream.len().min(HEADER_BYTES)];
        if header
            .windows(ICE40_PREAMBLE.len())
            .any(|bytes| bytes == ICE40_PREAMBLE)
        {
            return Some(Self {
                part: Part::Ice40Up5k,
                package: None,
            });
        }
        // As in `Part: LFE5U-25F-6CABGA381`, where 6 is the speed grade.
        let header = String::from_utf8_lossy(header);
        let (name, suffix) = header
            .split_once("Part: ")?
            .1
            .split('\0')
            .next()?
            .rsplit_once('-')?;
        Some(Self {
            part: (Capacity::PARTS.into_iter()).find(|&part| Capacity::of(part).name == name)?,
            package: Some(suffix.get(1..)?.into()),
        })
    }

    /// Two boards with the same part in different packages have different pins.
    pub fn is_on(&self, board: &Board) -> bool {
        let is_same = |package: &String| package.eq_ignore_ascii_case(&board.wiring.package);
        self.part == board.part && self.package.as_ref().is_none_or(is_same)
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Capacity::of(self.part).name)?;
        (self.package.iter()).try_for_each(|package| write!(f, " in {package}"))
    }
}

/// `chip` is what the bitstream is for. What the programmer prints goes to standard error.
pub fn flash(config: &Config, bitstream: &Path, chip: &Chip, memory: Memory) -> Result<()> {
    check_wiring(&config.board.wiring)?;
    ensure!(
        chip.is_on(&config.board),
        "{} is for an {chip}, but {} has an {} in {}",
        bitstream.display(),
        config.name,
        Capacity::of(config.board.part).name,
        config.board.wiring.package
    );
    ensure!(
        memory == Memory::Flash || config.board.wiring.programmer != FLASH_ONLY_BOARD,
        "on the iCEBreaker and boards wired like it, {PROGRAMMER} can write only the flash memory. \
         Asked for the SRAM, it loads nothing. Use --permanent, which replaces what the flash holds"
    );
    let programmer = on_path(PROGRAMMER).with_context(|| {
        format!("{PROGRAMMER} is not on the path: install it, as with `apt install openfpgaloader`")
    })?;
    let status = Command::new(&programmer)
        .args(["-b", &config.board.wiring.programmer])
        .arg(match memory {
            Memory::Sram => "--write-sram",
            Memory::Flash => "--write-flash",
        })
        // Absolute, so that no name reads as an option.
        .arg(std::path::absolute(bitstream)?)
        .stdout(stderr())
        .status()
        .with_context(|| format!("cannot start {}", programmer.display()))?;
    ensure!(
        status.success(),
        "{PROGRAMMER} failed ({status}): is the board plugged in, and may you use its USB device?"
    );
    Ok(())
}
