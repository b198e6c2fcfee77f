//! What `bench` found, as JSON and as a table.

use std::fmt::Write;
use std::path::Path;

use anyhow::Context;
use indicatif::HumanCount;
use reduceron_formats::Counters;
use serde::{Deserialize, Serialize};

use super::peers::{RATIO_CAP, Ratios};
use crate::figures::table::{Table, percent};
use crate::suite::{Measurement, Status, same_name};

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub run: Measurement,
    pub milliseconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle_ratio: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ratio: Option<f64>,
    #[serde(skip)]
    pub is_public: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub machine: String,
    pub clock_mhz: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cycle_ratio: Option<Ratios>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ratio: Option<Ratios>,
    pub programs: Vec<Row>,
}

/// What is needed of an earlier report.
#[derive(Clone, Debug, Deserialize)]
pub struct Baseline {
    programs: Vec<BaselineRow>,
}

#[derive(Clone, Debug, Deserialize)]
struct BaselineRow {
    name: String,
    status: Status,
    cycles: u64,
}

impl Baseline {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        serde_json::from_slice(&reduceron_files::read(path)?).with_context(|| {
            format!(
                "{} was not written by bench --json for one machine",
                path.display()
            )
        })
    }

    /// The row's cycles as a multiple of what they were.
    fn growth(&self, row: &Row) -> Option<f64> {
        let old = (self.programs.iter()).find(|old| same_name(&old.name, &row.name))?;
        let comparable = old.status.is_good() && old.cycles > 0 && row.run.status.is_good();
        comparable.then(|| row.run.counters.cycles as f64 / old.cycles as f64)
    }
}

impl Report {
    pub fn new(machine: String, clock_mhz: f64, programs: Vec<Row>) -> Self {
        let public = || programs.iter().filter(|row| row.is_public);
        Self {
            machine,
            clock_mhz,
            cycle_ratio: Ratios::of(public().filter_map(|row| row.cycle_ratio).collect()),
            time_ratio: Ratios::of(public().filter_map(|row| row.time_ratio).collect()),
            programs,
        }
    }

    pub fn render(&self, baseline: Option<&Baseline>) -> Result<String, std::fmt::Error> {
        let mut text = self.table(baseline).to_string();
        let good = || self.programs.iter().filter(|row| row.run.status.is_good());
        let total = |count: fn(&Counters) -> u64| good().map(|row| count(&row.run.counters)).sum();
        let (cycles, gc_cycles) = (total(|c| c.cycles), total(|c| c.gc_cycles));
        writeln!(
            text,
            "\n{} cycles in all on {} at {} MHz, {} of them collecting",
            HumanCount(cycles),
            self.machine,
            self.clock_mhz,
            percent(gc_cycles, cycles)
        )?;
        for (name, ratios) in [("Cycle", self.cycle_ratio), ("Time", self.time_ratio)] {
            let Some(ratios) = ratios else { continue };
            writeln!(
                text,
                "{name} ratio {:.3}: the geometric mean of {} programs, each capped at {RATIO_CAP} \
                 (uncapped {:.3}, median {:.3}, lowest {:.3})",
                ratios.mean, ratios.programs, ratios.uncapped_mean, ratios.median, ratios.lowest
            )?;
        }
        let growths = good().filter_map(|row| baseline?.growth(row));
        if let Some(growth) = Ratios::of(growths.collect()) {
            writeln!(
                text,
                "Cycles against the baseline {}: the geometric mean of {} programs (median {})",
                change(growth.uncapped_mean),
                growth.programs,
                change(growth.median)
            )?;
        }
        Ok(text)
    }

    fn table(&self, baseline: Option<&Baseline>) -> Table {
        let has_peers = self.programs.iter().any(|row| row.cycle_ratio.is_some());
        let mut header = vec![
            "Program",
            "Check",
            "Cycles",
            "Collection",
            "Templates",
            "ms",
        ];
        header.extend(["Cycle ratio", "Time ratio"].iter().filter(|_| has_peers));
        header.extend(baseline.map(|_| "Change"));
        let mut table = Table::new(header);
        for row in &self.programs {
            let counters = &row.run.counters;
            let mut cells = vec![row.name.clone(), row.run.status.name().into()];
            if row.run.status != Status::Refused {
                cells.extend([
                    HumanCount(counters.cycles).to_string(),
                    percent(counters.gc_cycles, counters.cycles),
                    row.run.templates.to_string(),
                    format!("{:.2}", row.milliseconds),
                ]);
                let ratios = [row.cycle_ratio, row.time_ratio].map(|ratio| match ratio {
                    Some(ratio) if row.is_public => format!("{ratio:.2}"),
                    Some(ratio) => format!("({ratio:.2})"),
                    None => String::new(),
                });
                cells.extend(ratios.into_iter().filter(|_| has_peers));
                cells.extend(baseline.and_then(|old| old.growth(row)).map(change));
            }
            table.rows.push(cells);
        }
        table
    }
}

fn change(growth: f64) -> String {
    format!("{:+.2}%", 100.0 * (growth - 1.0))
}
