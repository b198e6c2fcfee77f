//! `reduceron flash`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use reduceron_flow::{self as flow, Chip, Memory};
use reduceron_formats::Config;

use crate::options::ConfigOptions;

#[derive(Args)]
pub struct Flash {
    /// A bitstream from `reduceron synth`
    bitstream: PathBuf,
    /// Write the flash memory, which outlasts power-off, instead of the FPGA's SRAM
    #[arg(long, visible_alias = "write-flash")]
    permanent: bool,
    #[command(flatten)]
    machine: ConfigOptions,
}

impl Flash {
    pub fn execute(self) -> Result<()> {
        let chip =
            Chip::of_bitstream(&reduceron_files::read(&self.bitstream)?).with_context(|| {
                let name = self.bitstream.display();
                format!("{name} is not a bitstream for an ECP5 or an iCE40")
            })?;
        let has_chip = |name: &&str| Config::preset(name).is_ok_and(|it| chip.is_on(&it.board));
        let presets = Config::preset_names();
        let is_chosen = self.machine.board.is_some() || self.machine.has_overrides();
        let guess = presets.iter().copied().find(has_chip);
        let preset = guess.or(is_chosen.then_some(presets[0])).with_context(|| {
            format!("no preset has an {chip}: give the --config that the bitstream was built with")
        })?;
        let memory = match self.permanent {
            true => Memory::Flash,
            false => Memory::Sram,
        };
        flow::flash(
            &self.machine.config_over(preset)?,
            &self.bitstream,
            &chip,
            memory,
        )
    }
}
