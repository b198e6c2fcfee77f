//! Compiles one source text for one machine, runs it on the model, and judges what it did.

use std::collections::BTreeMap;
use std::fmt;

use reduceron_compiler::optimise::Options;
use reduceron_compiler::{CompileError, compile};
use reduceron_formats::{
    Config, Image, MAX_ARRAY_HANDLES, MAX_ARRAY_WORDS, MAX_FAR_LINES, Misfit, SpinePolicy, Stop,
    StopCode,
};
use reduceron_sim::model::{Activity, Console, Event, Machine, Task};

use crate::case::{Case, Failure, guarded};
use crate::machines::{RandomDelays, crowded};
use crate::reference::End;

/// A run that spends longer collecting has too little heap to be worth waiting for.
const THRASHING_CYCLES: u64 = 300_000;

/// With several cores, the first may be busy with any spark, so a hang is judged by the clock.
const CYCLES_FOR_A_STEP: u64 = 300;

const FIRST_SPARE_LINES: usize = 32;

const OUT_OF_ARRAYS: &str = "out of arrays";
const OUT_OF_MEMORY: &str = "out of memory";
const HANG: &str = "hang";

#[derive(Clone, Debug)]
pub struct Trial {
    /// A memory that proves too small is doubled, so runs end in the least that will do.
    pub config: Config,
    pub options: Options,
    /// Check the heap's invariants between all cycles.
    pub check_heap: bool,
    /// Collect before every allocation.
    pub always_collect: bool,
}

/// How often each thing happened.
#[derive(Clone, Debug, Default)]
pub struct Tally(pub BTreeMap<&'static str, u64>);

impl Tally {
    pub const RUNS_WITH_EVENTS: [(Event, &str); 3] = [
        (Event::SparkRun, "runs in which a core takes a spark"),
        (Event::SparkFaulted, "runs in which a spark faults"),
        (Event::ThreadSuspended, "runs in which a thread waits"),
    ];

    pub fn add(&mut self, what: &'static str, count: u64) {
        *self.0.entry(what).or_default() += count;
    }

    /// Counts the run under each of the pager's tasks that it needed, and each event of several cores.
    pub fn add_paging(&mut self, machine: &Machine) {
        for task in Task::ALL
            .into_iter()
            .filter(|&task| machine.paging_cycles(task) > 0)
        {
            self.add(Self::runs_with(task), 1);
        }
        for (event, what) in Self::RUNS_WITH_EVENTS {
            if machine.cores().any(|core| core.events(event) > 0) {
                self.add(what, 1);
            }
        }
    }

    pub fn runs_with(task: Task) -> &'static str {
        match task {
            Task::Fetch => "runs that fetch a far node",
            Task::TemplateMiss => "runs that miss a template",
            Task::Refill => "runs that refill a stack",
            Task::Decision => "runs that consider evicting",
            Task::Eviction => "runs that evict",
            Task::MajorCollection => "runs with a major collection",
            Task::Scheduling => "runs on several cores",
        }
    }

    pub fn get(&self, what: &str) -> u64 {
        self.0.get(what).copied().unwrap_or_default()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.iter()).try_for_each(|(what, count)| writeln!(f, "{count:>12}  {what}"))
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Config {
            cores,
            geometry,
            recycle_nodes,
            repair_hints,
            arrays,
            ..
        } = &self.config;
        writeln!(f, "{:?}\n{geometry:?}\n{arrays:?}", self.options)?;
        write!(
            f,
            "{cores} cores, recycle {recycle_nodes}, repair {repair_hints}, "
        )?;
        write!(f, "always collect {}", self.always_collect)
    }
}

impl Trial {
    /// Runs the case under every spine policy.
    pub fn check(&self, case: &Case, tally: &mut Tally) -> Result<(), Failure> {
        let mut trial = self.clone();
        loop {
            let outcome = trial.check_with_these_arrays(case, tally);
            let (before, arrays) = (trial.config.arrays, &mut trial.config.arrays);
            arrays.words = MAX_ARRAY_WORDS.min(arrays.words * 2);
            arrays.handles = MAX_ARRAY_HANDLES.min(arrays.handles * 2);
            // Too little room also shows as slowness, since reclaiming it forces collections.
            let may_help =
                |failure: &Failure| [OUT_OF_ARRAYS, OUT_OF_MEMORY, HANG].contains(&&*failure.kind);
            if *arrays == before || !outcome.as_ref().is_err_and(may_help) {
                return outcome;
            }
            tally.add("array memories grown", 1);
        }
    }

    fn check_with_these_arrays(&self, case: &Case, tally: &mut Tally) -> Result<(), Failure> {
        guarded(|| {
            (self.config.validate()).map_err(|error| Failure::new("impossible machine", error))?;
            let Some((mut config, image)) = self.compile(case, tally)? else {
                return Ok(());
            };
            for policy in SpinePolicy::ALL {
                config.spine = policy;
                let outcome = self.run_in_least_memory(case, &mut config, &image, tally);
                outcome.map_err(|Failure { kind, detail }| {
                    let memories = config.memories;
                    Failure::new(kind, format!("{detail} ({policy:?}, {memories:?})"))
                })?;
            }
            Ok(())
        })
    }

    fn compile(&self, case: &Case, tally: &mut Tally) -> Result<Option<(Config, Image)>, Failure> {
        let mut config = self.config.clone();
        match config.has_far_memory() {
            true => config.far.lines = MAX_FAR_LINES,
            false => config.memories.heap_nodes = 65536,
        }
        while config.validate().is_ok() {
            match compile("random.fl", case.source.as_bytes(), &config, &self.options) {
                Ok(image) => {
                    tally.add("images", 1);
                    config.far = self.config.far;
                    if !config.has_far_memory() {
                        config.memories = self.config.memories;
                    }
                    return Ok(Some((config, image)));
                }
                Err(CompileError::TooLarge(error)) => {
                    tally.add("template memories grown", 1);
                    config.geometry.templates = error.needed.next_power_of_two();
                }
                Err(CompileError::Misfit(Misfit::Heap { .. })) => config.memories.heap_nodes *= 2,
                Err(error) => return refusal(case, &error, tally).map(|()| None),
            }
        }
        tally.add("refused: too large for any template memory", 1);
        Ok(None)
    }

    fn run_in_least_memory(
        &self,
        case: &Case,
        config: &mut Config,
        image: &Image,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let mut spare_lines = FIRST_SPARE_LINES;
        while config.memories.heap_nodes <= 65536 && config.far.lines <= MAX_FAR_LINES {
            let image = &crowded(image, config, spare_lines);
            let Ok(mut machine) = Machine::new(config, image) else {
                match config.has_far_memory() {
                    true => config.far.lines *= 2,
                    false => config.memories.heap_nodes *= 2,
                }
                continue;
            };
            if config.has_several_cores() && config.spine != SpinePolicy::default() {
                let seed = case.source.len() * SpinePolicy::ALL.len() + config.spine as usize;
                machine = machine.with_far_timing(RandomDelays::new(seed as u64));
            }
            let code = self.run(case, image, &mut machine)?;
            let (memories, collections) = (&mut config.memories, machine.collections().0);
            tally.add("collections", collections);
            tally.add_paging(&machine);
            match code {
                _ if case.expected.end == End::Unspecified => {
                    tally.add("runs of spoiled programs", 1);
                    return Ok(());
                }
                StopCode::HeapExhausted | StopCode::StackExhausted if config.far.lines > 0 => {
                    spare_lines *= 4;
                    config.far.lines = config.far.lines.max(2 * spare_lines);
                }
                StopCode::HeapExhausted => memories.heap_nodes *= 2,
                StopCode::StackExhausted if machine.stack().len() == memories.stack_frames => {
                    memories.stack_frames *= 2;
                }
                StopCode::StackExhausted => memories.update_frames *= 2,
                _ => {
                    tally.add("runs that agree", 1);
                    tally.add("runs that agree and collect", (collections > 0).into());
                    tally.add("runs that agree on a fault", code.is_fault().into());
                    tally.add("runs with the heap checked", self.check_heap.into());
                    tally.add("runs that always collect", self.always_collect.into());
                    return Ok(());
                }
            }
            tally.add("heaps or stacks grown", 1);
        }
        Err(Failure::new(OUT_OF_MEMORY, "no memory is large enough"))
    }

    fn run(&self, case: &Case, image: &Image, machine: &mut Machine) -> Result<StopCode, Failure> {
        let mut console = Console::new(&case.input[..], Vec::new());
        let (mut steps, mut collecting) = (0, 0);
        let room = machine.config().memories.heap_nodes + 10 * machine.config().far.lines;
        let patience = THRASHING_CYCLES.max(room as u64 * 100);
        let code = loop {
            if let Some(stop) = machine.stop() {
                check_array_room(image, stop)?;
                break stop.code;
            }
            let activity = machine.step(&mut console);
            let waits = matches!(activity, Activity::Collection | Activity::Paging);
            steps = match machine.config().has_several_cores() {
                true => machine.counters().cycles / CYCLES_FOR_A_STEP,
                false => steps + u64::from(!waits),
            };
            collecting += u64::from(activity == Activity::Collection);
            if steps > case.step_limit || (self.always_collect && collecting > 100 * patience) {
                return match case.expected.end {
                    End::Unspecified => Ok(StopCode::Failed),
                    _ => Err(Failure::new(HANG, format!("no end after {steps} steps"))),
                };
            }
            if collecting > patience && !self.always_collect {
                break StopCode::HeapExhausted;
            }
            // A long run is checked at its start, and then ever more seldom.
            let watched = steps < 2_000 || steps % (steps / 200) == 0;
            if self.check_heap && watched && !waits {
                let broken = |reason| Failure::new("broken heap", format!("{reason} at {steps}"));
                machine.check_heap().map_err(broken)?;
            }
            if self.always_collect && watched {
                machine.force_collection();
            }
        };
        case.judge(code, &console.output, &console.result)?;
        Ok(code)
    }
}

/// The prelude reports a full array memory through `error`.
pub fn check_array_room(image: &Image, stop: Stop) -> Result<(), Failure> {
    match (stop.code == StopCode::Failed).then(|| image.describe(stop)) {
        Some(reason) if reason.contains("arrays.") => Err(Failure::new(OUT_OF_ARRAYS, reason)),
        _ => Ok(()),
    }
}

/// Only a spoiled program may have an error in its source.
pub fn refusal(case: &Case, error: &CompileError, tally: &mut Tally) -> Result<(), Failure> {
    if matches!(error, CompileError::Source(_)) && case.expected.end == End::Unspecified {
        tally.add("spoiled programs refused", 1);
        return Ok(());
    }
    let text = error.to_string();
    if matches!(error, CompileError::Misfit(_)) && text.contains("array") {
        return Err(Failure::new(OUT_OF_ARRAYS, text));
    }
    let first_line = text.lines().next().unwrap_or_default();
    Err(Failure::new(
        format!("compile error ({first_line:.30})"),
        &text,
    ))
}
