//! `reduceron synth`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};
use reduceron_boards::{Family, Sources};
use reduceron_flow::tools::Origin;
use reduceron_flow::{self as flow, BuildDirectory, Effort, Event};

use super::verilog::BoardOptions;
use crate::exit::note;
use crate::outputs::{write_directory, write_json};
use crate::progress::Progress;

pub const BUILD_FOLDER: &str = "build";

#[derive(Args)]
pub struct Synth {
    /// The directory for the bitstream, report.json and the logs
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The first seed for place and route
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..1 << 30))]
    seed: u32,
    /// How many seeds to try if timing fails
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=1000))]
    seeds: u32,
    /// How long nextpnr may take to route one seed
    #[arg(long, value_name = "SECONDS", default_value_t = 3600, value_parser = value_parser!(u64).range(1..))]
    route_timeout: u64,
    /// Do not check an ECP5's bitstream against its netlist
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    tools: ToolOptions,
    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Args)]
pub struct ToolOptions {
    /// Use the pinned YoWASP tools, whatever is on the path
    #[arg(long)]
    pinned_tools: bool,
}

impl ToolOptions {
    /// Locks the `build` directory inside `output`, and shows the progress of the work there.
    pub fn in_build_directory<T>(
        &self,
        output: &Path,
        work: impl FnOnce(&mut BuildDirectory) -> T,
    ) -> Result<T> {
        let mut progress = Progress::default();
        let mut observer = |event| match event {
            Event::Status(text) => progress.show(text),
            Event::Note(text) => {
                progress = Progress::default();
                note(&text);
            }
        };
        let origin = match self.pinned_tools {
            true => Origin::Pinned,
            false => Origin::Path,
        };
        let mut directory = BuildDirectory::new(&output.join(BUILD_FOLDER), origin, &mut observer)?;
        Ok(work(&mut directory))
    }
}

impl Synth {
    pub fn execute(self) -> Result<()> {
        let (config, image, inputs) = self.board.load()?;
        let sources = Sources::new(&config)?;
        let results = [
            &flow::bitstream_name(Family::of(config.board.part)),
            "report.json",
        ]
        .map(|it| self.output.join(it));
        let design = sources.with_memories(&config, image.as_ref())?;
        write_directory(&self.output, &design, &inputs, &results)?;

        let effort = Effort {
            seeds: self.seed..=self.seed + self.seeds - 1,
            router_limit: Duration::from_secs(self.route_timeout),
            checks: !self.no_check,
        };
        let built = self.tools.in_build_directory(&self.output, |directory| {
            flow::build(directory, &config, &sources, image.as_ref(), &effort)
        })?;
        if built.is_err() {
            // An earlier build's would pass for this one's.
            results
                .iter()
                .try_for_each(|path| reduceron_files::remove(path))?;
        }
        let ((bitstream, report), [bitstream_path, report_path]) = (built?, results);
        reduceron_files::write(&bitstream_path, bitstream)?;
        write_json(&report_path, &report)?;
        note(&format!(
            "wrote {}: {} LUTs, {} flip-flops, {} block RAMs; runs at {} MHz, and could at {}",
            bitstream_path.display(),
            report.luts,
            report.flip_flops,
            report.block_rams,
            report.clock_mhz,
            report.fmax_mhz
        ));
        Ok(())
    }
}
