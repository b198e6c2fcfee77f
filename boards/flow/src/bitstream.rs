//! The stages from Verilog to a bitstream: synthesis, place and route, swap, packing and the check.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result};
use reduceron_boards::memory_files;
use reduceron_boards::{Family, Sources, TOP_MODULE, TextFile};
use reduceron_formats::{Config, Image};
use reduceron_hdl::without_header;
use serde::{Deserialize, Serialize};

use crate::check::{check, find_database};
use crate::directory::BuildDirectory;
use crate::report::Report;
use crate::route::{Effort, ROUTED_FILE, Router};
use crate::swap::{file_for_synthesis, swap};
use crate::synth::Synthesis;
use crate::tools::{ECPBRAM, ECPPACK, ICEBRAM, ICEPACK, YOSYS, version};

pub(crate) const PROGRAMMED_FILE: &str = "programmed.txt";
const PACKED_FILE: &str = "packed";
/// Is empty unless `ROUTED_FILE` is whole and meets timing.
const RECORD_FILE: &str = "routed.json";

#[derive(Serialize, Deserialize)]
struct Record {
    /// Of everything that the routed design depends on.
    hash: u64,
    report: Report,
}

/// With the extension that openFPGALoader expects.
pub fn bitstream_name(family: Family) -> String {
    match family {
        Family::Ecp5 => format!("{TOP_MODULE}.bit"),
        Family::Ice40 => format!("{TOP_MODULE}.bin"),
    }
}

/// A bitstream that meets timing, from the first seed that gives one.
///
/// If the directory already has this hardware routed, only the program is replaced.
pub fn build(
    directory: &mut BuildDirectory,
    config: &Config,
    sources: &Sources,
    program: Option<&Image>,
    effort: &Effort,
) -> Result<(Vec<u8>, Report)> {
    let family = Family::of(config.board.part);
    let (swapper, packer, packer_options): (_, _, &[&str]) = match family {
        Family::Ecp5 => (ECPBRAM, ECPPACK, &["--compress"]),
        Family::Ice40 => (ICEBRAM, ICEPACK, &[]),
    };
    let memories = memory_files(config, program)?;
    let router = Router::new(config, &sources.constraints.name);
    // A missing tool is better found before the long stages than after.
    for tool in [YOSYS, router.tool, swapper, packer] {
        directory.require(tool)?;
    }
    let checks = effort.checks && family == Family::Ecp5;
    if checks {
        find_database(directory)
            .context("the bitstream cannot be checked, so --no-check is needed")?;
    }
    let contents = memories.each_ref().map(|it| file_for_synthesis(family, it));
    let mut report = routed_design(directory, config, sources, &contents, &router, effort)?;
    report.machine.clone_from(&config.name);

    swap(directory, family, &memories, ROUTED_FILE, PROGRAMMED_FILE)?;
    let arguments = [packer_options, &[PROGRAMMED_FILE, PACKED_FILE]].concat();
    directory.run(packer, "pack", &arguments)?;
    let bitstream = directory.read(PACKED_FILE)?;
    if checks {
        check(directory, &bitstream)?;
    }
    Ok((bitstream, report))
}

/// Makes [`ROUTED_FILE`], unless an earlier build made it from the same things in the same way.
fn routed_design(
    directory: &mut BuildDirectory,
    config: &Config,
    sources: &Sources,
    memories: &[TextFile],
    router: &Router,
    effort: &Effort,
) -> Result<Report> {
    let synthesis = Synthesis::new(config, &sources.verilog.name);
    let mut hasher = DefaultHasher::new();
    let design = (
        without_header(&sources.verilog.text),
        &sources.constraints,
        memories,
    );
    (design, &synthesis, router.recipe(), effort.seeds.start()).hash(&mut hasher);
    for tool in [YOSYS, router.tool] {
        let program = directory.require(tool)?;
        (version(&program), program).hash(&mut hasher);
    }
    let hash = hasher.finish();
    let earlier = directory.read(RECORD_FILE).ok();
    let earlier = earlier.and_then(|json| serde_json::from_slice::<Record>(&json).ok());
    if let Some(record) = earlier.filter(|record| record.hash == hash) {
        directory.note("this hardware is already routed: swapping the program".into());
        return Ok(record.report);
    }

    directory.write(RECORD_FILE, "")?;
    for file in [&sources.verilog, &sources.constraints]
        .into_iter()
        .chain(memories)
    {
        directory.write(&file.name, &file.text)?;
    }
    let report = synthesis.run(directory, config)?;
    let report = router.run(directory, report, effort)?;
    let record = Record { hash, report };
    directory.write(RECORD_FILE, serde_json::to_vec(&record)?)?;
    Ok(record.report)
}
