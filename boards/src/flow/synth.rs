//! Synthesis, and the steps from there to a bitstream.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use reduceron_formats::{Config, Image, Multiplier};
use reduceron_hdl::hints;
use serde::{Deserialize, Serialize};

use super::report::Report;
use super::route::{ROUTED_FILE, board_options, nextpnr, route};
use super::step::Workshop;
use super::swap::{file_for_synthesis, swap};
use super::tools::*;
use crate::memory_files::memory_files;
use crate::{Family, Sources, TOP_MODULE, TextFile};

pub const NETLIST_FILE: &str = "netlist.json";
const PROGRAMMED_FILE: &str = "programmed.txt";
/// Is empty unless `ROUTED_FILE` is whole and meets timing.
const RECORD_FILE: &str = "routed.json";

#[derive(Serialize, Deserialize)]
struct Record {
    /// Of everything that the routed design depends on.
    hash: u64,
    report: Report,
}

/// With the extension that openFPGALoader expects.
pub fn bitstream_name(config: &Config) -> String {
    match Family::of(config.board.part) {
        Family::Ecp5 => format!("{TOP_MODULE}.bit"),
        Family::Ice40 => format!("{TOP_MODULE}.bin"),
    }
}

/// A bitstream that meets its clock, from the first of `seeds` that gives one.
///
/// If the workshop already has this hardware routed, only the program is replaced.
pub fn build(
    workshop: &mut Workshop,
    config: &Config,
    sources: &Sources,
    program: Option<&Image>,
    seeds: RangeInclusive<u32>,
) -> Result<(Vec<u8>, Report)> {
    let lock = File::create(workshop.directory().join("lock"))?;
    (lock.try_lock().ok())
        .with_context(|| format!("another build is using {}", workshop.directory().display()))?;
    let family = Family::of(config.board.part);
    let (swapper, packer) = match family {
        Family::Ecp5 => (ECPBRAM, ECPPACK),
        Family::Ice40 => (ICEBRAM, ICEPACK),
    };
    let memories = memory_files(config, program)?;
    let mut programs = Vec::new();
    for tool in [YOSYS, nextpnr(family), swapper, packer] {
        programs.push(workshop.require(tool)?);
    }

    let contents = memories
        .iter()
        .map(|memory| file_for_synthesis(family, memory));
    let contents: Vec<TextFile> = contents.collect();
    for file in &contents {
        file.write_in(workshop.directory())?;
    }
    let mut hasher = DefaultHasher::new();
    let options = board_options(config);
    (sources, &contents, options, programs, seeds.start()).hash(&mut hasher);
    let hash = hasher.finish();
    let earlier = workshop.read(RECORD_FILE).ok();
    let earlier = earlier.and_then(|json| serde_json::from_slice::<Record>(&json).ok());
    let mut report = match earlier.filter(|record| record.hash == hash) {
        Some(record) => {
            workshop.note("this hardware is already routed: swapping the program".into());
            record.report
        }
        None => {
            workshop.write(RECORD_FILE, "")?;
            let report = synthesise(workshop, config, sources)?;
            let report = route(workshop, config, &sources.constraints.name, report, seeds)?;
            let record = Record { hash, report };
            workshop.write(RECORD_FILE, serde_json::to_vec(&record)?)?;
            record.report
        }
    };
    report.machine.clone_from(&config.name);

    swap(workshop, family, &memories, ROUTED_FILE, PROGRAMMED_FILE)?;
    let packed = "packed";
    match family {
        Family::Ecp5 => workshop.run(packer, "pack", &["--compress", PROGRAMMED_FILE, packed])?,
        Family::Ice40 => workshop.run(packer, "pack", &[PROGRAMMED_FILE, packed])?,
    }
    Ok((workshop.read(packed)?, report))
}

/// Leaves [`NETLIST_FILE`] in the workshop, which must hold the memory files.
pub fn synthesise(workshop: &mut Workshop, config: &Config, sources: &Sources) -> Result<Report> {
    sources.verilog.write_in(workshop.directory())?;
    sources.constraints.write_in(workshop.directory())?;
    let verilog = &sources.verilog.name;
    let ice40 = |options: &str| {
        format!(
            "read_verilog {verilog}; synth_ice40{options} -top {TOP_MODULE} -json {NETLIST_FILE}"
        )
    };
    let script = match (Family::of(config.board.part), config.arithmetic.multiplier) {
        (Family::Ecp5, _) => ecp5_script(workshop, verilog)?,
        (Family::Ice40, Multiplier::Serial) => ice40(""),
        (Family::Ice40, Multiplier::Dsp) => ice40(" -dsp"),
    };
    let yosys = workshop.require(YOSYS)?;
    workshop.note(format!("synthesising with {}", yosys.display()));
    workshop.run(YOSYS, "yosys", &["-p", &script])?;
    let netlist = serde_json::from_slice(&workshop.read(NETLIST_FILE)?)?;
    Report::of_netlist(config, &netlist)
}

/// `synth_ecp5`, with its LUTs mapped in the light of [`hints`].
///
/// ABC's usual script would sweep the hints away. `-W` is a wire's delay in picoseconds, and wider
/// LUTs than 4 cost more in congestion than they save.
fn ecp5_script(workshop: &Workshop, verilog: &str) -> Result<String> {
    let (cells, mapping) = ("hint-cells.v", "hint-mapping.v");
    workshop.write(cells, hints::CELLS)?;
    workshop.write(mapping, hints::MAPPING)?;
    let (define, synth) = (hints::DEFINE, format!("synth_ecp5 -top {TOP_MODULE}"));
    Ok(format!(
        "read_verilog -lib -specify {cells}; read_verilog -D{define} {verilog}; \
         {synth} -run :map_luts; abc9 -maxlut 4 -script +&dch;&if,-W,1100; \
         techmap -map {mapping}; clean; {synth} -run map_cells: -json {NETLIST_FILE}"
    ))
}
