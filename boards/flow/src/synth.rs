//! Synthesis: from Verilog to a netlist, through Yosys.

use anyhow::Result;
use reduceron_boards::{Family, TOP_MODULE};
use reduceron_formats::{Config, Multiplier};
use reduceron_hdl::timing_cells;

use crate::directory::BuildDirectory;
use crate::report::Report;
use crate::tools::YOSYS;

pub(crate) const NETLIST_FILE: &str = "netlist.json";

const CELLS_FILE: &str = "timing-cells.v";
const CARRIES_FILE: &str = "timing-carries.v";
const MAPPING_FILE: &str = "timing-mapping.v";

/// ABC rebuilds the logic as shallow sums of products. With no recovery of area, it does so on every
/// path, and not only on the one that it takes for the longest.
const BALANCE: &str = "&if,-g,-K,6,-F,0,-A,0,-r;&st";

/// A run of Yosys.
#[derive(Hash)]
pub(crate) struct Synthesis {
    script: String,
    /// The name and text of each file that the script needs, other than the design's own.
    libraries: Vec<(&'static str, &'static str)>,
}

impl Synthesis {
    /// `verilog` names the design's file.
    pub fn new(config: &Config, verilog: &str) -> Self {
        let ice40 = |options: &str| Self {
            script: format!(
                "read_verilog {verilog}; synth_ice40{options} -top {TOP_MODULE} -json {NETLIST_FILE}"
            ),
            libraries: Vec::new(),
        };
        match (Family::of(config.board.part), config.arithmetic.multiplier) {
            (Family::Ecp5, _) => Self::ecp5(verilog),
            (Family::Ice40, Multiplier::Serial) => ice40(""),
            (Family::Ice40, Multiplier::Dsp) => ice40(" -dsp"),
        }
    }

    /// `synth_ecp5`, with a LUT mapping of its own that sees the delays of the timing cells.
    ///
    /// ABC's usual script would optimise those cells away. `-W` is a wire's delay in picoseconds.
    /// LUTs of more than four inputs cost more in congestion than they save in depth.
    fn ecp5(verilog: &str) -> Self {
        let (define, synth) = (
            timing_cells::DEFINE,
            format!("synth_ecp5 -top {TOP_MODULE}"),
        );
        Self {
            script: format!(
                "read_verilog -lib -specify {CELLS_FILE}; read_verilog -D{define} {verilog}; \
                 {synth} -run :map_luts; techmap -max_iter 1 -map {CARRIES_FILE}; \
                 abc9 -maxlut 4 -script +{BALANCE};{BALANCE};&dch;&if,-W,1100; \
                 techmap -map {MAPPING_FILE}; clean; {synth} -run map_cells: -json {NETLIST_FILE}"
            ),
            libraries: vec![
                (CELLS_FILE, timing_cells::CELLS),
                (CARRIES_FILE, timing_cells::CARRIES),
                (MAPPING_FILE, timing_cells::MAPPING),
            ],
        }
    }

    /// Leaves [`NETLIST_FILE`] in the directory, which must hold the Verilog and the memory files.
    pub fn run(&self, directory: &mut BuildDirectory, config: &Config) -> Result<Report> {
        for (name, text) in &self.libraries {
            directory.write(name, text)?;
        }
        let yosys = directory.require(YOSYS)?;
        directory.note(format!("synthesising with {}", yosys.display()));
        directory.run(YOSYS, "yosys", &["-p", &self.script])?;
        let netlist = serde_json::from_slice(&directory.read(NETLIST_FILE)?)?;
        Report::of_netlist(config, &netlist)
    }
}
