//! `reduceron check-bitstream`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use reduceron_boards::Family;
use reduceron_flow as flow;

use super::synth::{BUILD_FOLDER, ToolOptions};

#[derive(Args)]
pub struct CheckBitstream {
    /// A directory that `reduceron synth` wrote for an ECP5
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    #[command(flatten)]
    tools: ToolOptions,
}

impl CheckBitstream {
    pub fn execute(self) -> Result<()> {
        let name = flow::bitstream_name(Family::Ecp5);
        let path = self.directory.join(&name);
        ensure!(
            path.is_file() && self.directory.join(BUILD_FOLDER).is_dir(),
            "{} lacks the {name} or the {BUILD_FOLDER} directory that synth writes for an ECP5",
            self.directory.display()
        );
        let bitstream = reduceron_files::read(&path)?;
        (self.tools).in_build_directory(&self.directory, |directory| {
            flow::check(directory, &bitstream)
        })?
    }
}
