//! Random and kept programs on the generated Verilog, in lockstep with the model.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use reduceron_compiler::optimise::Options;
use reduceron_compiler::{CompileError, compile};
use reduceron_formats::{Config, Image, SpinePolicy, StopCode};
use reduceron_hdl::{CORE_MODULE, print_core};
use reduceron_sim::lockstep::{Error, build_harness, simulate_harness};
use reduceron_sim::model::{Console, Ending, Machine};

use crate::campaign::{Finding, on_deep_stack, programs, sweep};
use crate::case::{Case, Failure, guarded};
use crate::machines::{LEVELS, crowded};
use crate::reference::End;
use crate::trial::{Tally, check_array_room, refusal};

/// Presets, and the files of `machines/`.
pub const MACHINES: [&str; 13] = [
    "tiny",
    "far",
    "far-least",
    "far-widest",
    "two-cores",
    "three-cores",
    "four-cores",
    "cramped",
    "narrow",
    "widest",
    "ulx3s-85f",
    "ulx3s-25f",
    "icebreaker",
];
/// The quick share runs these seeds on a parallel core with far memory, and on a narrow one.
pub const QUICK_MACHINES: [&str; 2] = ["far", "narrow"];
const QUICK_SEEDS: Range<u64> = 0..100;
const SPARE_LINES: usize = 64;
/// A run is compared for no more clock cycles than this.
const MOST_CYCLES: u64 = 500_000;

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn machine(name: &str) -> Result<Config> {
    if Config::preset_names().contains(&name) {
        return Ok(Config::preset(name)?);
    }
    let path = in_crate(&format!("machines/{name}.toml"));
    let text = fs::read_to_string(path).with_context(|| format!("no machine is called {name}"))?;
    Ok(Config::from_toml(&text, &Config::default().name)?)
}

/// A compiled case.
pub struct Job {
    pub name: String,
    case: Case,
    config: Config,
    image: Image,
    /// Clocks for which the core runs before it is reset and loaded again.
    rehearsal: u64,
}

impl Job {
    /// `turn` chooses the level and the policy. `None` if the program does not fit the machine.
    fn new(name: String, case: &Case, config: &Config, turn: u64) -> Result<Option<Self>, Failure> {
        let mut config = config.clone();
        if config.selectable_spine {
            config.spine = SpinePolicy::ALL[(turn / 3 % 3) as usize];
        }
        let level = LEVELS[(turn % 3) as usize];
        let options = Options {
            level,
            ..Options::default()
        };
        match compile("random.fl", case.source.as_bytes(), &config, &options) {
            Ok(image) => Ok(Some(Self {
                name,
                case: case.clone(),
                image: crowded(&image, &config, SPARE_LINES),
                config,
                rehearsal: turn * turn * 37 % 3_000,
            })),
            Err(CompileError::TooLarge(_) | CompileError::Misfit(_)) => Ok(None),
            Err(error) => refusal(case, &error, &mut Tally::default()).map(|()| None),
        }
    }

    /// Has the reset come in the middle of a collection or a pause, if the program soon starts one.
    fn interrupting_a_collection(mut self) -> Self {
        let Ok(mut machine) = Machine::new(&self.config, &self.image) else {
            return self;
        };
        let mut console = Console::new(&self.case.input[..], Vec::new());
        let mut collecting = (0..5_000).filter_map(|_| {
            let cycle = machine.counters().cycles;
            machine.step(&mut console);
            (machine.is_collecting() || machine.is_paging()).then_some(cycle)
        });
        if let Some(cycle) = collecting.nth(self.rehearsal as usize % 50) {
            self.rehearsal = cycle;
        }
        self
    }

    pub fn run(&self, harness: Command, tally: &mut Tally) -> Result<(), Failure> {
        let Self { case, image, .. } = self;
        let mut machine =
            Machine::new(&self.config, image).map_err(|misfit| Failure::new("misfit", misfit))?;
        let mut console = Console::new(&case.input[..], Vec::new());
        let limit = MOST_CYCLES.min(case.step_limit * u64::from(self.config.clocks_per_step));
        let ending = simulate_harness(
            harness,
            self.rehearsal,
            &mut machine,
            image,
            &mut console,
            limit,
        );
        let ending = ending.map_err(|error| match &error {
            Error::Mismatch { signal, .. } => Failure::new(format!("mismatch in {signal}"), &error),
            _ => Failure::new("simulator", error),
        })?;
        tally.add("cycles in lockstep", machine.counters().cycles);
        tally.add("collections", machine.collections().0);
        tally.add_paging(&machine);
        let outcome = match ending {
            _ if case.expected.end == End::Unspecified => "runs with no reference",
            Ending::Stopped(stop) if check_array_room(image, stop).is_ok() => {
                case.judge(stop.code, &console.output, &console.result)?;
                match stop.code {
                    StopCode::HeapExhausted | StopCode::StackExhausted => {
                        "runs out of memory on both"
                    }
                    _ => "runs that agree to the end",
                }
            }
            Ending::Stopped(_) => "runs out of memory on both",
            Ending::CycleLimit => "runs cut short",
        };
        tally.add(outcome, 1);
        Ok(())
    }
}

/// What the test suite runs, and so what mutants of the RTL must survive: random programs, the
/// kept ones, those with faults, and one that works the arithmetic units.
pub fn quick_jobs(config: &Config) -> Result<Vec<Job>> {
    on_deep_stack(|| {
        let mut cases = Vec::new();
        for seed in QUICK_SEEDS {
            let programs = programs(seed, config, 3, &mut Tally::default());
            cases.extend(
                programs
                    .iter()
                    .filter_map(Case::of)
                    .map(|case| (format!("seed {seed}"), case)),
            );
        }
        cases.extend(Case::read_all(&in_crate("programs"))?);
        cases.extend(Case::read_all(&in_crate("programs/lockstep"))?);
        let jobs = (0..)
            .zip(cases)
            .map(|(turn, (name, case))| Job::new(name, &case, config, turn));
        let jobs = jobs.filter_map(Result::transpose);
        let jobs: Result<_, _> = jobs
            .map(|job| job.map(Job::interrupting_a_collection))
            .collect();
        jobs.map_err(|failure| anyhow::anyhow!("{failure}"))
    })
}

/// Each seed's program runs once, at one level and under one policy.
pub fn against_verilator(
    config: &Config,
    seeds: Range<u64>,
    most: usize,
    shrinks: bool,
) -> Result<(Tally, Vec<Finding>)> {
    let harness = build_harness(config, &print_core(config, CORE_MODULE)?, &[], &mut || {})?;
    let try_seed = |seed: u64, tally: &mut Tally| {
        let check = |case: &Case, tally: &mut Tally| {
            guarded(|| match Job::new(String::new(), case, config, seed)? {
                Some(job) => job.run(Command::new(&harness), tally),
                None => {
                    tally.add("refused: too large, or spoiled", 1);
                    Ok(())
                }
            })
        };
        let programs = programs(seed, config, 5, tally);
        let mut findings = programs
            .iter()
            .filter_map(|program| Finding::search(program, shrinks, tally, check));
        Some(findings.next()?.at(seed, "under Verilator"))
    };
    Ok(sweep(seeds, most, try_seed))
}
