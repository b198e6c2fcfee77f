//! `reduceron sim`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use reduceron_files::check_outputs;
use reduceron_sim::lockstep::{self, Engine, Extras, Waveform};
use reduceron_sim::model::Machine;

use crate::exit::{Failure, note};
use crate::options::{BuildOptions, RunOptions, cycle_range, one_of};
use crate::progress::Progress;
use crate::slow_run::SlowRun;
use crate::{interrupt, terminal};

#[derive(Args)]
pub struct Sim {
    /// F-lite or Haskell source, or a compiled image
    file: PathBuf,
    /// rust-hdl needs only Rust; verilator runs the generated Verilog, far faster
    #[arg(long, default_value = "rust-hdl",
        value_parser = one_of([("rust-hdl", Engine::RustHdl), ("verilator", Engine::Verilator)]))]
    engine: Engine,
    /// Write a waveform, and a GTKWave layout beside it
    #[arg(long, value_name = "PATH")]
    vcd: Option<PathBuf>,
    /// The cycles in the waveform [default: all]
    #[arg(long, value_name = "FROM..TO", requires = "vcd", value_parser = cycle_range)]
    cycles: Option<Range<u64>>,
    /// Also show every signal of these units, such as collector, heap or core
    #[arg(long, value_name = "UNIT,...", requires = "vcd", value_delimiter = ',')]
    signals: Vec<String>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    build: BuildOptions,
}

impl Sim {
    pub fn execute(self) -> Result<()> {
        let (config, image, inputs) = self.build.load(&self.file)?;
        let cycles = self.cycles.unwrap_or(0..u64::MAX);
        let vcd = self.vcd.map(|path| Waveform { path, cycles });
        let layout = vcd.as_ref().and_then(Waveform::layout_path);
        let outputs = [
            vcd.as_ref().map(|vcd| &vcd.path),
            layout.as_ref(),
            self.run.stats.as_ref(),
        ];
        check_outputs(&inputs, outputs.into_iter().flatten())?;

        let engine = self.engine;
        let mut machine = Machine::new(&config, &image)?;
        let (progress, interrupt) = (Progress::default(), interrupt::catch()?);
        let mut terminal = terminal::open(&progress, &interrupt, &self.run.arguments);
        let mut slow_run = SlowRun::new(Machine::new(&config, &image)?, self.run.cycle_limit());
        let mut show = |event| match event {
            lockstep::Progress::Building => note("building this machine with Verilator, once"),
            lockstep::Progress::Cycles(cycles) => {
                if engine == Engine::RustHdl
                    && let Some(warning) = slow_run.warning(cycles)
                {
                    progress.note(&warning);
                }
                progress.show_cycles(cycles);
            }
        };
        let ending = lockstep::simulate_with(
            &mut machine,
            &image,
            &mut terminal,
            self.run.cycle_limit(),
            &lockstep::Options { engine, vcd },
            Extras {
                interrupt: Some(&interrupt),
                units: &self.signals,
            },
            &mut show,
        )
        .map_err(classify);
        progress.clear();
        terminal::close(terminal, &machine, &image, ending)
            .report(&config, self.run.stats.as_deref())?;
        note("the RTL and the model agreed in every cycle");
        Ok(())
    }
}

fn classify(error: lockstep::Error) -> anyhow::Error {
    // These errors already say what caused them.
    let message = error.to_string();
    match error {
        lockstep::Error::Mismatch { .. } => Failure::Disagreement(message).into(),
        _ => anyhow::Error::msg(message),
    }
}

#[cfg(test)]
mod tests {
    use std::process::ExitCode;

    use super::*;

    #[test]
    fn a_disagreement_is_status_4() {
        let mismatch = lockstep::Error::Mismatch {
            cycle: 1,
            template: "0:main".into(),
            signal: "mode".into(),
            rtl: "Plain".into(),
            model: "Called".into(),
        };
        assert_eq!(crate::exit::report(&classify(mismatch)), ExitCode::from(4));
    }
}
