//! Place and route, seed after seed, until the clock is met.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use reduceron_formats::{Config, Part};
use reduceron_placer::{Die, Progress, place};

use super::report::Report;
use super::step::Workshop;
use super::synth::NETLIST_FILE;
use super::tools::{NEXTPNR_ECP5, NEXTPNR_ICE40, Tool};
use crate::{Capacity, Family};

pub(super) const ROUTED_FILE: &str = "routed.txt";
const PLACED_FILE: &str = "placed.json";

pub(super) fn nextpnr(family: Family) -> Tool {
    match family {
        Family::Ecp5 => NEXTPNR_ECP5,
        Family::Ice40 => NEXTPNR_ICE40,
    }
}

/// What every run of nextpnr is told about the board. None of it has spaces of its own.
pub(super) fn board_options(config: &Config) -> String {
    let (board, wiring) = (&config.board, &config.board.wiring);
    let (part, package) = (Capacity::of(board.part).option, &wiring.package);
    let options = format!("{part} --package {package} --freq {}", board.clock_mhz);
    match Family::of(board.part) {
        Family::Ecp5 => format!("{options} --speed {}", wiring.speed_grade.unwrap_or(6)),
        Family::Ice40 => options,
    }
}

/// None for an iCE40, which nextpnr places.
fn die(part: Part) -> Option<Die> {
    match part {
        Part::Ecp5U12 | Part::Ecp5U25 => Some(Die::LFE5U_25F),
        Part::Ecp5U45 => Some(Die::LFE5U_45F),
        Part::Ecp5U85 => Some(Die::LFE5U_85F),
        Part::Ice40Up5k => None,
    }
}

/// Turns [`NETLIST_FILE`] into [`ROUTED_FILE`], with the constraints in `pins`.
pub(super) fn route(
    workshop: &mut Workshop,
    config: &Config,
    pins: &str,
    mut report: Report,
    seeds: RangeInclusive<u32>,
) -> Result<Report> {
    let (family, clock) = (Family::of(config.board.part), config.board.clock_mhz);
    let program = workshop.require(nextpnr(family))?;
    workshop.note(format!("placing and routing with {}", program.display()));
    let mut best: f64 = 0.0;
    for seed in seeds {
        let run = |workshop: &mut Workshop, label: &str, options: String| {
            let line = format!("{} --seed {seed} {options}", board_options(config));
            workshop.run(nextpnr(family), label, &line.split(' ').collect::<Vec<_>>())
        };
        let files = match die(config.board.part) {
            Some(die) => {
                let files = format!("--json {NETLIST_FILE} --lpf {pins} --write {PLACED_FILE}");
                run(workshop, "nextpnr-pack", files + " --pack-only")?;
                place_in_file(workshop, &die, seed)?;
                format!("--json {PLACED_FILE} --no-pack --textcfg {ROUTED_FILE}")
            }
            None => format!("--json {NETLIST_FILE} --pcf {pins} --asc {ROUTED_FILE}"),
        };
        let label = format!("nextpnr-seed-{seed}");
        let timing = format!("{label}.json");
        run(
            workshop,
            &label,
            format!("{files} --timing-allow-fail --report {timing}"),
        )?;
        report.add_routing(family, &workshop.read(&timing)?)?;
        report.seed = seed;
        let fmax = report.fmax_mhz;
        workshop.note(format!("seed {seed}: {fmax} MHz, for a {clock} MHz clock"));
        if report.meets_timing() {
            return Ok(report);
        }
        best = best.max(fmax);
    }
    bail!(
        "no bitstream was written: the best seed reached {best} MHz, but the clock is {clock} MHz. \
         Try more with --seeds, or lower board.clock-mhz with --config. The logs are in {}",
        workshop.directory().display()
    )
}

fn place_in_file(workshop: &mut Workshop, die: &Die, seed: u32) -> Result<()> {
    let mut design = serde_json::from_slice(&workshop.read(PLACED_FILE)?)?;
    let mut shown = 0;
    place(
        &mut design,
        die,
        seed.into(),
        &mut |Progress { done, period_ns }| {
            let percent = (100.0 * done) as u32;
            if std::mem::replace(&mut shown, percent) != percent {
                let mhz = 1000.0 / period_ns;
                workshop.status(format!(
                    "placing seed {seed}, {percent}%: about {mhz:.1} MHz"
                ));
            }
        },
    )?;
    workshop.write(PLACED_FILE, serde_json::to_vec(&design)?)
}
