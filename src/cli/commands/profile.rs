//! `reduceron profile`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use reduceron::profile::{Analysis, Recorder, page, spark_summary};
use reduceron_files::check_outputs;
use reduceron_sim::model::{Machine, Panel};

use crate::exit::note;
use crate::options::{BuildOptions, RunOptions};
use crate::terminal::run_model;

#[derive(Args)]
pub struct Profile {
    /// F-lite or Haskell source, or a compiled image
    file: PathBuf,
    /// Also write a report with plots, as one self-contained page
    #[arg(short, long, value_name = "REPORT.html")]
    output: Option<PathBuf>,
    /// How many rows of each table to print
    #[arg(long, value_name = "N", default_value = "12")]
    top: usize,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    build: BuildOptions,
}

impl Profile {
    pub fn execute(self) -> Result<()> {
        let (config, image, inputs) = self.build.load(&self.file)?;
        check_outputs(&inputs, self.run.stats.iter().chain(&self.output))?;
        let mut machine = Machine::new(&config, &image)?;
        let mut recorder = Recorder::new(&image);
        let ended = run_model(
            &mut machine,
            &image,
            &self.run,
            Panel::default(),
            |machine, terminal, until| Ok(recorder.run(machine, terminal, until)),
        )?;
        // A run that faults is profiled too: that is how to find what filled the heap.
        let analysis = Analysis::new(recorder, &machine);
        if let Some(path) = &self.output {
            reduceron_files::write(path, page(&analysis, &ended.outcome)?)?;
        }
        let [by_kind, by_birth] = analysis.recording.census.tables(self.top);
        let tables = [
            analysis.function_table(self.top),
            analysis.reason_table(),
            analysis.template_table(self.top),
            analysis.lane_table(),
            analysis.paging_table(),
            by_kind,
            by_birth,
        ];
        for table in tables.iter().filter(|table| !table.rows.is_empty()) {
            note(&table.to_string());
        }
        match &analysis.recording.timeline {
            Some(timeline) => {
                note(&timeline.table(&machine).to_string());
                note(&timeline.text());
                note(&spark_summary(&machine));
            }
            None => note(&analysis.memory_summary()),
        }
        ended.report(&config, self.run.stats.as_deref())
    }
}
