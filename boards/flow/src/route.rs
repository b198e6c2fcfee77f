//! Place and route, seed after seed, until nextpnr finds that timing is met.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, bail};
use reduceron_boards::rtl::clock_rate;
use reduceron_boards::{Capacity, speed_grade};
use reduceron_formats::{Config, Part};
use reduceron_placer::{Clock, Die, Progress, clocks, place};

use crate::directory::{BuildDirectory, ToolError};
use crate::report::Report;
use crate::synth::NETLIST_FILE;
use crate::tools::{NEXTPNR_ECP5, NEXTPNR_ICE40, Tool};

pub(crate) const ROUTED_FILE: &str = "routed.txt";
pub(crate) const PLACED_FILE: &str = "placed.json";
const CLOCKS_FILE: &str = "clocks.sdc";

/// How hard to try for a design that meets timing.
#[derive(Clone, Debug)]
pub struct Effort {
    pub seeds: RangeInclusive<u32>,
    /// For each seed. On a design that is too crowded, nextpnr's router never gives up.
    pub router_limit: Duration,
    /// Whether an ECP5's bitstream is then [checked](crate::check).
    pub checks: bool,
}

/// The runs of nextpnr that turn [`NETLIST_FILE`] into [`ROUTED_FILE`].
pub(crate) struct Router {
    pub tool: Tool,
    /// The options that pack the design, and the die to place it on. None for an iCE40, which
    /// nextpnr packs, places and routes in one run.
    packing: Option<(String, Die)>,
    /// No option has a space of its own.
    routing: String,
    /// The fastest clock, as a multiple of the core's.
    rate: usize,
}

impl Router {
    /// `pins` names the file of constraints.
    pub fn new(config: &Config, pins: &str) -> Self {
        let (board, wiring) = (&config.board, &config.board.wiring);
        let (part, package) = (Capacity::of(board.part).option, &wiring.package);
        let chip = format!("{part} --package {package} --freq {}", board.clock_mhz);
        let die = match board.part {
            Part::Ecp5U12 | Part::Ecp5U25 | Part::Ecp5Um25 | Part::Ecp5Um5g25 => Die::LFE5U_25F,
            Part::Ecp5U45 | Part::Ecp5Um45 | Part::Ecp5Um5g45 => Die::LFE5U_45F,
            Part::Ecp5U85 | Part::Ecp5Um85 | Part::Ecp5Um5g85 => Die::LFE5U_85F,
            Part::Ice40Up5k => {
                return Self {
                    tool: NEXTPNR_ICE40,
                    packing: None,
                    rate: 1,
                    routing: format!(
                        "{chip} --json {NETLIST_FILE} --pcf {pins} --asc {ROUTED_FILE}"
                    ),
                };
            }
        };
        let chip = format!("{chip} --speed {}", speed_grade(board));
        // The packed design keeps what the constraints said, SYSCONFIG included, in its settings.
        let pack = format!("--json {NETLIST_FILE} --lpf {pins} --write {PLACED_FILE} --pack-only");
        let mut routing = format!("{chip} --json {PLACED_FILE} --no-pack --textcfg {ROUTED_FILE}");
        // But it does not keep the clocks' periods, and `--freq` gives them all the core's.
        let rate = clock_rate(config);
        if rate > 1 {
            routing += &format!(" --sdc {CLOCKS_FILE}");
        }
        Self {
            tool: NEXTPNR_ECP5,
            rate,
            packing: Some((format!("{chip} {pack}"), die)),
            routing,
        }
    }

    /// All that decides the result, but for the netlist, the seed and nextpnr itself.
    pub fn recipe(&self) -> impl std::hash::Hash {
        let packing = self.packing.as_ref();
        let placing = packing.map(|(options, _)| (options, reduceron_placer::SOURCE_HASH));
        (placing, &self.routing)
    }

    /// Adds the first seed that meets timing to the `report` of synthesis.
    pub fn run(
        &self,
        directory: &mut BuildDirectory,
        mut report: Report,
        effort: &Effort,
    ) -> Result<Report> {
        let program = directory.require(self.tool)?;
        directory.note(format!("placing and routing with {}", program.display()));
        let (clock, mut best, mut last) = (report.clock_mhz, None::<f64>, String::new());
        for seed in effort.seeds.clone() {
            let problem = self.try_seed(directory, &mut report, seed, effort.router_limit)?;
            let reached = format!(
                "seed {seed}: {} MHz, for a {clock} MHz clock",
                report.fmax_mhz
            );
            last = match problem {
                None => {
                    directory.note(reached);
                    return Ok(report);
                }
                Some(Problem::Slow) => {
                    best = Some(best.unwrap_or(0.0).max(report.fmax_mhz));
                    reached
                }
                Some(Problem::Violation(cause)) => format!("{reached}, but nextpnr says {cause}"),
                Some(Problem::Unrouted(error)) => format!(
                    "seed {seed}: the router did not finish, and {error}. Choose a smaller \
                     geometry, or raise --route-timeout"
                ),
            };
            directory.note(last.clone());
        }
        let logs = directory.path().display();
        match best {
            Some(best) => bail!(
                "no bitstream was written: the best seed reached {best} MHz, but the clock is \
                 {clock} MHz. Try more with --seeds, or lower board.clock-mhz. The logs are in {logs}"
            ),
            None => bail!("no bitstream was written: {last}\nThe logs are in {logs}"),
        }
    }

    /// An error is a failure that another seed would not mend.
    fn try_seed(
        &self,
        directory: &mut BuildDirectory,
        report: &mut Report,
        seed: u32,
        limit: Duration,
    ) -> Result<Option<Problem>> {
        if let Some((options, die)) = &self.packing {
            let options = format!("{options} --seed {seed}");
            directory.run(self.tool, "nextpnr-pack", &words(&options))?;
            place_in_file(directory, die, report.clock_mhz, seed)?;
        }
        let label = format!("nextpnr-seed-{seed}");
        let timing_file = format!("{label}.json");
        directory.write(&timing_file, "")?;
        // After a setup or a hold violation, nextpnr writes its report and then fails. It must not
        // get `--timing-allow-fail`, for the report says nothing of hold violations.
        let options = format!("{} --seed {seed} --report {timing_file}", self.routing);
        let outcome = directory.run_within(limit, self.tool, &label, &words(&options));
        let timing = directory.read(&timing_file)?;
        let violation = match outcome.map_err(anyhow::Error::downcast) {
            Ok(()) => None,
            Err(Ok(ToolError::Failed { cause, .. })) if !timing.is_empty() => Some(cause),
            Err(Ok(error @ ToolError::TimedOut(_))) => return Ok(Some(Problem::Unrouted(error))),
            Err(Ok(error)) => return Err(error.into()),
            Err(Err(error)) => return Err(error),
        };
        report.add_routing(&timing, self.rate)?;
        report.seed = seed;
        Ok(match report.meets_clock() {
            true => violation.map(Problem::Violation),
            false => Some(Problem::Slow),
        })
    }
}

/// Why a seed gives no bitstream.
enum Problem {
    Slow,
    /// It is quick enough, but has another violation, such as of a hold time.
    Violation(String),
    Unrouted(ToolError),
}

fn words(options: &str) -> Vec<&str> {
    options.split(' ').collect()
}

fn place_in_file(
    directory: &mut BuildDirectory,
    die: &Die,
    clock_mhz: f64,
    seed: u32,
) -> Result<()> {
    let mut design = serde_json::from_slice(&directory.read(PLACED_FILE)?)?;
    let constraint = |Clock { buffer, mhz, .. }| {
        format!(
            "create_clock -period {} [get_pins {{{buffer}/CLKO}}]\n",
            1e3 / mhz
        )
    };
    let constraints: String = clocks(&design)?.into_iter().map(constraint).collect();
    directory.write(CLOCKS_FILE, constraints)?;
    let mut shown = 0;
    let mut observer = |Progress { done, period_ns }| {
        let (percent, mhz) = ((100.0 * done) as u32, 1000.0 / period_ns);
        if std::mem::replace(&mut shown, percent) != percent {
            directory.status(format!(
                "placing seed {seed}, {percent}%: about {mhz:.1} MHz"
            ));
        }
    };
    place(&mut design, die, clock_mhz, seed.into(), &mut observer)?;
    directory.write(PLACED_FILE, serde_json::to_vec(&design)?)
}
