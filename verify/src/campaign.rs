//! Runs a range of seeds, and shrinks whatever fails.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use fastrand::Rng;
use reduceron_formats::Config;

use crate::case::{Case, Failure};
use crate::generate::{generate, spoil, with_sparks};
use crate::machines::{LEVELS, random_config, random_options, with_cores, with_far_memory};
use crate::program::Program;
use crate::shrink::shrink;
use crate::trial::{Tally, Trial};

/// The reference recurses as deep as a program evaluates.
const STACK_BYTES: usize = 256 << 20;
/// A seed that takes longer may have found something that grows too fast.
const SLOW: Duration = Duration::from_secs(3);

/// A program that disagrees with the reference.
#[derive(Debug)]
pub struct Finding {
    pub case: Case,
    pub setting: String,
    pub failure: Failure,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = self.case.input.escape_ascii();
        let heading = format!("{}\n{}", self.failure, self.setting);
        (heading.lines()).try_for_each(|line| writeln!(f, "-- {line}"))?;
        if self.case.source.contains("ld32") {
            writeln!(f, "-- input: \"{input}\"")?;
        }
        write!(f, "{}", self.case.source)
    }
}

impl Finding {
    /// Checks a program, and shrinks it if it fails.
    pub fn search(
        program: &Program,
        shrinks: bool,
        tally: &mut Tally,
        check: impl Fn(&Case, &mut Tally) -> Result<(), Failure>,
    ) -> Option<Self> {
        let mut case = Case::of(program).expect("the generator has run it");
        let mut failure = check(&case, tally).err()?;
        let mut still_fails = |smaller: &Program| {
            let new_case = Case::of(smaller)?;
            let new_failure = check(&new_case, &mut Tally::default()).err()?;
            (new_failure.kind == failure.kind).then(|| (case, failure) = (new_case, new_failure))
        };
        if shrinks {
            shrink(program.clone(), |smaller| still_fails(smaller).is_some());
        }
        let setting = String::new();
        Some(Self {
            case,
            setting,
            failure,
        })
    }

    pub fn at(self, seed: u64, setting: impl fmt::Display) -> Self {
        let setting = format!("seed {seed}, {setting}");
        Self { setting, ..self }
    }
}

pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, work).expect("a thread starts");
        (running.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The optimiser levels at which each program is compiled.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Levels {
    All,
    OneInTurn,
}

/// Each seed's program meets every spine policy, on a machine of that seed's. One in `far_every`
/// has far memory. It stops after `most` findings.
pub fn against_model(
    seeds: Range<u64>,
    levels: Levels,
    far_every: u64,
    most: usize,
    shrinks: bool,
) -> (Tally, Vec<Finding>) {
    sweep(seeds, most, |seed, tally| {
        let enlarge: Enlarge = match seed.is_multiple_of(far_every) {
            true => with_far_memory,
            false => |config, _| config,
        };
        try_seed(seed, levels, enlarge, shrinks, tally)
    })
}

/// The same on several cores, at one level for each seed.
pub fn against_cores(seeds: Range<u64>, most: usize, shrinks: bool) -> (Tally, Vec<Finding>) {
    sweep(seeds, most, |seed, tally| {
        try_seed(seed, Levels::OneInTurn, with_cores, shrinks, tally)
    })
}

/// Gives a random machine more than its chip.
type Enlarge = fn(Config, &mut Rng) -> Config;

/// Prints each finding. It says now and then how far it has got, which also names a seed that hangs the compiler.
pub fn sweep(
    seeds: Range<u64>,
    most: usize,
    try_seed: impl Fn(u64, &mut Tally) -> Option<Finding> + Send,
) -> (Tally, Vec<Finding>) {
    let (current, (alive, ended)) = (&AtomicU64::new(0), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_secs(30)) == Err(RecvTimeoutError::Timeout) {
                eprintln!("at seed {}", current.load(Ordering::Relaxed));
            }
        });
        on_deep_stack(move || {
            let (mut tally, _alive) = (Tally::default(), alive);
            let seeds = seeds.inspect(|&seed| current.store(seed, Ordering::Relaxed));
            let findings = seeds.filter_map(|seed| {
                let (start, finding) = (Instant::now(), try_seed(seed, &mut tally));
                if start.elapsed() > SLOW {
                    eprintln!("seed {seed} took {:.0?}", start.elapsed());
                }
                finding
            });
            let findings = findings.inspect(|finding| println!("{finding}"));
            let findings = findings.take(most).collect();
            (tally, findings)
        })
    })
}

/// A seed's program, and for every so many seeds, a spoiled copy too. For several cores they have sparks.
pub fn programs(seed: u64, config: &Config, spoil_every: u64, tally: &mut Tally) -> Vec<Program> {
    let program = generate(seed, config);
    let spoiled = seed
        .is_multiple_of(spoil_every)
        .then(|| spoil(&program, seed, config));
    tally.add("programs", 1);
    tally.add("programs also spoiled", spoiled.is_some().into());
    tally.add("bytes of source", program.to_string().len() as u64);
    let sparked = |program: Program| {
        let sparked = config
            .has_several_cores()
            .then(|| with_sparks(&program, seed));
        // The sparks may take the reference past its fuel.
        sparked
            .filter(|it| Case::of(it).is_some())
            .unwrap_or(program)
    };
    [program].into_iter().chain(spoiled).map(sparked).collect()
}

fn try_seed(
    seed: u64,
    levels: Levels,
    enlarge: Enlarge,
    shrinks: bool,
    tally: &mut Tally,
) -> Option<Finding> {
    let mut random = Rng::with_seed(!seed);
    let config = enlarge(random_config(&mut random), &mut random);
    let levels = match levels {
        Levels::All => &LEVELS[..],
        Levels::OneInTurn => &LEVELS[(seed % 3) as usize..][..1],
    };
    let is_small = config.memories.heap_nodes <= 512 && !config.has_several_cores();
    for program in programs(seed, &config, 25, tally) {
        for &level in levels {
            let trial = Trial {
                config: config.clone(),
                options: random_options(&mut random, level),
                check_heap: is_small && random.u32(..4) == 0,
                always_collect: is_small && random.u32(..8) == 0,
            };
            let check = |case: &Case, tally: &mut Tally| trial.check(case, tally);
            if let Some(finding) = Finding::search(&program, shrinks, tally, check) {
                return Some(finding.at(seed, &trial));
            }
        }
    }
    None
}
