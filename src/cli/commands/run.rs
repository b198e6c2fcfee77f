//! `reduceron run`.

use std::io::{self, ErrorKind, Write, stderr};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use reduceron::inspect::{graph, trace};
use reduceron_files::check_outputs;
use reduceron_formats::Wiring;
use reduceron_sim::model::{Devices, Ending, Machine, Panel};

use crate::keys::RawKeys;
use crate::options::{BuildOptions, RunOptions, cycle_range};
use crate::pin_log::PinLog;
use crate::presses;
use crate::terminal::{Terminal, run_model};

#[derive(Args)]
pub struct Run {
    /// F-lite or Haskell source, or a compiled image
    file: PathBuf,
    /// Print each step on standard error, with its source names
    #[arg(long)]
    trace: bool,
    /// The cycles to trace [default: all]
    #[arg(long, value_name = "FROM..TO", requires = "trace", value_parser = cycle_range)]
    cycles: Option<Range<u64>>,
    /// Write the live graph as Graphviz
    #[arg(long, value_name = "FILE.dot")]
    graph: Option<PathBuf>,
    /// The cycle before which to take the graph [default: when the run ends]
    #[arg(long, value_name = "CYCLE", requires = "graph")]
    graph_at: Option<u64>,
    /// Write each change of the LEDs, the buttons and the pins, with its time
    #[arg(long, value_name = "PATH")]
    pin_log: Option<PathBuf>,
    /// Press buttons and drive pins at the times that this file gives
    #[arg(long, value_name = "FILE")]
    presses: Option<PathBuf>,
    /// Send each key at once, without Enter or an echo
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    build: BuildOptions,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let (config, image, mut inputs) = self.build.load(&self.file)?;
        inputs.extend(self.presses.clone());
        let outputs = [&self.run.stats, &self.graph, &self.pin_log];
        check_outputs(&inputs, outputs.into_iter().flatten())?;
        let (panel, mut log) = self.panel_and_log(&config.board.wiring)?;
        let traced = self
            .cycles
            .unwrap_or(0..if self.trace { u64::MAX } else { 0 });
        let mut advance = |machine: &mut Machine, terminal: &mut Terminal<'_>, until| {
            let ending = trace::run(machine, &image, terminal, until, &traced, show_step)?;
            if let Some(log) = &mut log {
                // The progress line would be drawn over a log on the terminal.
                terminal.output.claim();
                terminal.watch(machine);
                log.add(&terminal.panel.take_changes())?;
            }
            io::Result::Ok(ending)
        };
        let mut graph = self.graph.as_deref();
        let mut machine = Machine::new(&config, &image)?;
        let keys = self.raw.then(RawKeys::begin).transpose()?;
        let ended = run_model(
            &mut machine,
            &image,
            &self.run,
            panel,
            |machine, terminal, until| {
                if let Some(cycle) = self.graph_at.filter(|&cycle| cycle <= until)
                    && let Some(path) = graph
                    && advance(machine, terminal, cycle)? == Ending::CycleLimit
                {
                    reduceron_files::write(path, graph::dot(machine, &image))?;
                    graph = None;
                }
                Ok(advance(machine, terminal, until)?)
            },
        )?;
        drop(keys);
        log.map(PinLog::commit).transpose()?;
        if let (Some(path), None) = (graph, self.graph_at) {
            reduceron_files::write(path, graph::dot(&machine, &image))?;
        }
        ended.report(&config, self.run.stats.as_deref())?;
        if let (Some(_), Some(cycle)) = (graph, self.graph_at) {
            bail!("no graph was written: the run ended before cycle {cycle}");
        }
        Ok(())
    }

    fn panel_and_log<'a>(&self, wiring: &'a Wiring) -> Result<(Panel, Option<PinLog<'a>>)> {
        let mut panel = Panel::default();
        if let Some(path) = &self.presses {
            panel.schedule(presses::read(path, wiring)?);
        }
        let Some(path) = &self.pin_log else {
            return Ok((panel, None));
        };
        panel.record();
        Ok((panel, Some(PinLog::create(path, wiring)?)))
    }
}

fn show_step(terminal: &Terminal<'_>, line: &str) -> io::Result<()> {
    if terminal.input.is_interrupted() {
        return Err(ErrorKind::Interrupted.into());
    }
    terminal.output.claim();
    stderr().write_all(format!("{line}\n").as_bytes())
}
