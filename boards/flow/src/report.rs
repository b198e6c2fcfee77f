//! What a build used, and how fast it runs.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use reduceron_boards::{Capacity, TOP_MODULE};
use reduceron_formats::Config;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The contents of `report.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub machine: String,
    pub part: String,
    /// With those that serve as carry logic or RAM.
    pub luts: usize,
    pub flip_flops: usize,
    /// On an iCE40, each holds a LUT and a flip-flop, and these are what run out.
    pub logic_cells: Option<usize>,
    pub block_rams: usize,
    pub sprams: usize,
    pub multipliers: usize,
    /// The fastest that the core's clock could be after routing, with the SDRAM's in proportion.
    pub fmax_mhz: f64,
    /// What the bitstream runs at.
    pub clock_mhz: f64,
    pub seed: u32,
}

/// The part of nextpnr's `--report` that matters here.
#[derive(Deserialize)]
struct Routed {
    fmax: BTreeMap<String, Fmax>,
    utilization: BTreeMap<String, Use>,
    /// The longest path for each pair of clocks.
    #[serde(default)]
    critical_paths: Vec<Path>,
}

#[derive(Deserialize)]
struct Fmax {
    achieved: f64,
    constraint: f64,
}

#[derive(Deserialize)]
struct Path {
    /// Each is an edge of a clock, or `<async>` for a pin.
    from: String,
    to: String,
    path: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    delay: f64,
}

impl Path {
    fn crosses_clocks(&self) -> bool {
        self.from != self.to && [&self.from, &self.to].iter().all(|end| *end != "<async>")
    }

    fn mhz(&self) -> f64 {
        1e3 / self.path.iter().map(|segment| segment.delay).sum::<f64>()
    }
}

#[derive(Deserialize)]
struct Use {
    used: usize,
}

impl Report {
    /// Counts the cells of Yosys's netlist, and refuses one that the part cannot hold.
    pub(crate) fn of_netlist(config: &Config, netlist: &Value) -> Result<Self> {
        let cells = netlist["modules"][TOP_MODULE]["cells"].as_object();
        let cells = cells.context("Yosys's netlist has no top module")?;
        let count = |prefixes: &[&str]| {
            let types = cells.values().filter_map(|cell| cell["type"].as_str());
            let counted = |name: &&str| prefixes.iter().any(|prefix| name.starts_with(prefix));
            types.filter(counted).count()
        };
        let part = Capacity::usable(&config.board);
        let report = Self {
            machine: config.name.clone(),
            part: part.name.into(),
            luts: count(&["LUT4", "SB_LUT4"]) + 2 * count(&["CCU2C"]),
            flip_flops: count(&["TRELLIS_FF", "SB_DFF"]),
            block_rams: count(&["DP16KD", "PDPW16KD", "SB_RAM40_4K"]),
            sprams: count(&["SB_SPRAM256KA"]),
            multipliers: count(&["MULT18X18D", "SB_MAC16"]),
            clock_mhz: config.board.clock_mhz,
            ..Self::default()
        };
        for (what, needed, room) in [
            ("block RAMs", report.block_rams, part.block_rams),
            ("SPRAMs", report.sprams, part.sprams),
            ("multipliers", report.multipliers, part.multipliers),
            ("LUTs", report.luts, part.luts),
            ("flip-flops", report.flip_flops, part.luts),
        ] {
            ensure!(
                needed <= room,
                "{} needs {needed} {what}, but the {} has {room}",
                config.name,
                part.name
            );
        }
        Ok(report)
    }

    /// Adds what nextpnr found. The design's fastest clock is `rate` times the core's.
    ///
    /// nextpnr takes the two for unrelated, and holds a path between them to nothing. It has one
    /// period of the faster.
    pub(crate) fn add_routing(&mut self, json: &[u8], rate: usize) -> Result<()> {
        let routed: Routed = serde_json::from_slice(json).context("in nextpnr's report")?;
        let multiple = |clock: &Fmax| (clock.constraint / self.clock_mhz).round().max(1.0);
        let rate = rate as f64;
        ensure!(
            rate == 1.0 || routed.fmax.values().any(|clock| multiple(clock) == rate),
            "nextpnr did not take the constraint on the SDRAM's clock: try --pinned-tools"
        );
        let within = routed.fmax.values().map(|it| it.achieved / multiple(it));
        let crossings = routed
            .critical_paths
            .iter()
            .filter(|it| it.crosses_clocks());
        let between = crossings.map(|path| path.mhz() / rate);
        let slowest = within.chain(between).min_by(f64::total_cmp);
        self.fmax_mhz = (slowest.context("nextpnr timed no clock")? * 100.0).floor() / 100.0;
        let used = |name: &str| routed.utilization.get(name).map(|cells| cells.used);
        self.luts = used("TRELLIS_COMB").unwrap_or(self.luts);
        self.logic_cells = used("ICESTORM_LC");
        Ok(())
    }

    pub fn meets_clock(&self) -> bool {
        self.fmax_mhz >= self.clock_mhz
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_netlist_with_too_many_rams_is_refused() {
        let config = Config::preset("icebreaker").unwrap();
        let netlist = |count: usize| {
            let cell = |index: usize| (index.to_string(), json!({"type": "SB_RAM40_4K"}));
            let cells: serde_json::Map<_, _> = (0..count).map(cell).collect();
            Report::of_netlist(&config, &json!({"modules": {TOP_MODULE: {"cells": cells}}}))
        };
        assert_eq!(netlist(30).unwrap().block_rams, 30);
        assert_eq!(
            netlist(31).unwrap_err().to_string(),
            "icebreaker needs 31 block RAMs, but the iCE40UP5K has 30"
        );
    }

    fn fmax(slow: f64, fast: Value, crossing_ns: f64) -> Result<f64> {
        let mut report = Report {
            clock_mhz: 45.0,
            ..Report::default()
        };
        let path = |from, delay| json!({"from": from, "to": "posedge b", "path": [{"delay": delay}, {"delay": 1}]});
        let json = json!({
            "fmax": {"a": {"achieved": slow, "constraint": 45.001}, "b": fast},
            "critical_paths": [path("posedge a", crossing_ns - 1.0), path("<async>", 99.0)],
            "utilization": {},
        });
        report.add_routing(json.to_string().as_bytes(), 2)?;
        Ok(report.fmax_mhz)
    }

    #[test]
    fn each_clock_and_each_crossing_is_held_to_its_own_period_and_never_rounded_up() {
        let fast = |achieved: f64| json!({"achieved": achieved, "constraint": 90.001});
        assert_eq!(fmax(44.999, fast(200.0), 5.0).unwrap(), 44.99);
        assert_eq!(fmax(60.0, fast(88.0), 5.0).unwrap(), 44.0);
        assert_eq!(fmax(60.0, fast(200.0), 12.5).unwrap(), 40.0);
        let unconstrained = json!({"achieved": 200, "constraint": 45});
        let error = fmax(60.0, unconstrained, 5.0).unwrap_err().to_string();
        assert!(error.contains("did not take the constraint"), "{error}");
    }
}
