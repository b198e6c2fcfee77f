//! `reduceron load`.

use std::io::{stderr, stdin, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use reduceron::{Loaded, Outcome};
use reduceron_boards::protocol::transfer;
use reduceron_files::check_outputs;
use reduceron_formats::{Config, SpinePolicy};
use reduceron_hdl::load_words;
use reduceron_host::{self as host, Link, Streams, open_port};
use reduceron_sim::model::Ending;

use crate::ended::Ended;
use crate::exit::{Failure, note};
use crate::interrupt;
use crate::keys::RawKeys;
use crate::options::{CompilerOptions, MachineOptions};
use crate::progress::Progress;

#[derive(Args)]
pub struct Load {
    /// F-lite or Haskell source, or a compiled image
    file: PathBuf,
    /// The board's serial port, such as /dev/ttyUSB0
    #[arg(long)]
    port: String,
    /// Bits a second [default: those of --board or --config, or else the presets']
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    baud: Option<u32>,
    /// How long the board may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 4, value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Write the result and the counters as one JSON object
    #[arg(long, value_name = "PATH")]
    stats: Option<PathBuf>,
    /// Send each key at once, without Enter or an echo
    #[arg(long)]
    raw: bool,
    /// Arguments for a Haskell program's getArgs
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    machine: MachineOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

impl Load {
    pub fn execute(self) -> Result<()> {
        let expected = self.machine.choice.config()?;
        check_outputs(&self.machine.inputs([&self.file]), &self.stats)?;
        let interrupt = interrupt::catch()?;
        let mut port = open_port(&self.port, self.baud.unwrap_or(expected.board.baud))?;
        let mut link = Link::new(&mut port, Duration::from_secs(self.timeout), &interrupt);
        let config = link.identify().map_err(|error| self.explain(error))?;
        let spine = self.check(&config, &expected).context(self.port.clone())?;
        let Loaded { image, files, .. } = self.compiler.load(&self.file, &config)?;
        // The imported modules are known only now.
        check_outputs(&files, &self.stats)?;

        let progress = Progress::default();
        let mut observer = |event| match event {
            host::Progress::Sent { bytes, of } => {
                progress.show(format!("sent {bytes} of {of} bytes"))
            }
            host::Progress::Retrying => note("the transfer was damaged: sending it again"),
            host::Progress::Started => progress.clear(),
        };
        let program = transfer(&load_words(&image), &image.far_lines(), spine);
        let streams = Streams {
            input: Box::new(stdin()),
            output: &mut stdout(),
            errors: &mut stderr(),
            arguments: &self.arguments,
        };
        let _keys = self.raw.then(RawKeys::begin).transpose()?;
        let finish = link.run(&program, config.board.input_bytes, streams, &mut observer);
        let finish = finish.map_err(|error| self.explain(error))?;
        let (ending, counters) = (Ending::Stopped(finish.stop), finish.counters);
        let outcome =
            Outcome::of_process(&image, ending, &finish.result, &finish.process, counters);
        let ended = match finish.is_halted {
            true => Ended::interrupted(counters, &config),
            false => outcome.into(),
        };
        ended.report(&config, self.stats.as_deref())
    }

    /// The policy to run with, if the board is what the options ask for.
    fn check(&self, config: &Config, expected: &Config) -> Result<SpinePolicy> {
        let shape = |c: &Config| (c.board.part, c.geometry, c.memories, c.far, c.arithmetic);
        let choice = &self.machine.choice;
        let any_will_do = choice.board.is_none() && !choice.has_overrides();
        ensure!(
            any_will_do || shape(config) == shape(expected),
            "the board is {}, which is not the machine given as {}",
            config.name,
            expected.name
        );
        let spine = self.machine.spine.unwrap_or(config.spine);
        ensure!(
            config.selectable_spine || spine == config.spine,
            "this {} has only the {} policy: build it with --spine {}, or with selectable-spine",
            config.name,
            config.spine.name(),
            spine.name()
        );
        Ok(spine)
    }

    fn explain(&self, error: host::Error) -> anyhow::Error {
        match error {
            host::Error::Interrupted => Failure::Interrupted(error.to_string()).into(),
            host::Error::LongResult(_) => Failure::Fault(error.to_string()).into(),
            host::Error::Output(error) => {
                anyhow::Error::new(error).context("cannot write the program's output")
            }
            _ => anyhow::Error::new(error).context(self.port.clone()),
        }
    }
}
