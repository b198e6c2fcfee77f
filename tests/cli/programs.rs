//! The test programs on the model, at every level, policy and preset.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use reduceron::optimise::{Level, Options};
use reduceron::{CompileError, Config, Fault, Image, SpinePolicy, StopCode, Testbench};

use crate::support::{Scratch, binary, finish, read, reduceron, sources, stem};

pub const LEVELS: [Level; 3] = [Level::O0, Level::O1, Level::O2];
pub const MAX_CYCLES: u64 = 2_000_000_000;

pub fn compile(path: &Path, config: &Config, level: Level) -> Result<Image, CompileError> {
    let options = Options {
        level,
        ..Options::default()
    };
    reduceron::compile_with(&read(path), config, &options)
}

/// What `run` would print, or the fault.
type Printed = Result<String, Fault>;

/// Gives `check` each program's runs under the three policies, at each level on each preset.
fn on_every_machine(
    directory: &str,
    check: impl Fn(&Path, &Config, Result<[Printed; 3], CompileError>) -> bool + Sync,
) {
    let failures = |path: &PathBuf| {
        let mut failures = String::new();
        for preset in Config::base_preset_names() {
            let mut config = Config::preset(preset).unwrap();
            // Some of the programs fill whatever there is.
            config.far.lines = config.far.lines.min(65536);
            for level in LEVELS {
                let runs = compile(path, &config, level)
                    .map(|image| SpinePolicy::ALL.map(|spine| run(&image, &config, spine)));
                let shown = format!("{} at {level:?} on {preset}: {runs:?}\n", stem(path));
                failures.extend((!check(path, &config, runs)).then_some(shown));
            }
        }
        failures
    };
    let failures: String = sources(directory).par_iter().map(failures).collect();
    assert!(failures.is_empty(), "{failures}");
}

fn run(image: &Image, config: &Config, spine: SpinePolicy) -> Printed {
    let config = Config {
        spine,
        ..config.clone()
    };
    let mut bench = Testbench::new(&config, image).unwrap();
    let verdict = bench.run(MAX_CYCLES);
    printed(&bench, verdict)
}

pub fn printed(bench: &Testbench, verdict: Result<Option<String>, Fault>) -> Printed {
    let output = String::from_utf8_lossy(bench.output());
    Ok(format!("{output}{}\n", verdict?.unwrap()))
}

fn prints_its_output(path: &Path, runs: &[Printed]) -> bool {
    let expected = Ok(read(path.with_extension("out")));
    runs.iter().all(|run| *run == expected)
}

fn stops_with(run: &Printed, expected: StopCode) -> bool {
    matches!(run, Err(Fault::Stopped { code, .. }) if *code == expected)
}

#[test]
fn conformance_programs_print_what_ghc_prints() {
    on_every_machine("tests/programs/conformance", |path, config, runs| {
        let runs = runs.unwrap();
        // It recurses 300 deep, with up to two frames a level.
        let may_overflow = stem(path) == "b_deep_recursion" && config.memories.stack_frames < 600;
        let overflows = runs
            .iter()
            .all(|run| stops_with(run, StopCode::StackExhausted));
        prints_its_output(path, &runs) || (may_overflow && overflows)
    });
}

#[test]
fn reported_programs_print_what_ghc_prints() {
    on_every_machine("tests/programs/reported", |path, _, runs| {
        prints_its_output(path, &runs.unwrap())
    });
}

#[test]
fn the_prelude_walks_long_lists_on_the_smallest_machine() {
    let config = Config::preset("icebreaker").unwrap();
    let failure = |(expression, expected): (&str, &str)| {
        let source = format!("main = {expression}");
        let image = reduceron::compile_with(&source, &config, &Options::default()).unwrap();
        let printed = run(&image, &config, config.spine);
        (printed != Ok(format!("{expected}\n"))).then(|| format!("{expression}: {printed:?}\n"))
    };
    let recorded = read("tests/programs/prelude/long_lists.txt");
    let cases = recorded.par_lines().filter(|line| !line.starts_with("--"));
    let failures: String = cases
        .filter_map(|case| failure(case.split_once("  ==>  ").expect(case)))
        .collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn float_programs_print_what_ghc_prints_or_are_told_of_the_missing_unit() {
    on_every_machine("tests/programs/floats", |path, config, runs| match runs {
        Ok(runs) => config.has_floats() && prints_its_output(path, &runs),
        Err(error) => !config.has_floats() && error.to_string().contains("no floating-point unit"),
    });
}

fn lacks_arrays(config: &Config, error: &CompileError) -> bool {
    config.arrays.words == 0 && error.to_string().contains("no array memory")
}

#[test]
fn array_programs_print_their_output_or_are_told_of_the_missing_memory() {
    on_every_machine("tests/programs/arrays", |path, config, runs| match runs {
        Ok(runs) => prints_its_output(path, &runs),
        Err(error) => {
            lacks_arrays(config, &error)
                || (!config.has_floats() && error.to_string().contains("floats"))
        }
    });
}

#[test]
fn wrong_programs_fail_in_the_same_way_on_every_machine() {
    on_every_machine("tests/programs/errors", |path, config, runs| {
        let expected = read(path.with_extension("expect"));
        let cause = match stem(path) {
            "apply_integer" => "applied as if it were a function",
            "division_by_zero" => "division by zero",
            "heap_exhausted" => "the heap is exhausted",
            "no_matching_pattern" => "no equation of second matches",
            "self_dependent_value" => "the value of x depends on itself",
            "stack_exhausted" => "the stack is exhausted",
            _ => match expected.strip_prefix("run: ") {
                Some(words) => words.trim_end(),
                None => return matches!(runs, Err(CompileError::Source(_))),
            },
        };
        let names_it = |run: &Printed| run.as_ref().is_err_and(|it| it.to_string().contains(cause));
        runs.map_or_else(
            |error| lacks_arrays(config, &error),
            |runs| runs.iter().all(names_it),
        )
    });
}

#[test]
fn wrong_programs_get_their_status_and_message() {
    let mut faults = String::new();
    for path in sources("tests/programs/errors") {
        let (directory, name) = (path.parent().unwrap(), format!("{}.fl", stem(&path)));
        let ran = finish(binary().current_dir(directory).args(["run", &name]), b"");
        assert_eq!(ran.stdout, "");
        let expected = read(path.with_extension("expect"));
        if expected.starts_with("run") {
            ran.fails(3, "fault: ");
            faults += &format!("{name}\n  {}", ran.stderr);
        } else {
            let line = expected.split([' ', ':']).nth(1).unwrap();
            ran.fails(1, &format!("{name}:{line}:"));
        }
    }
    insta::assert_snapshot!(faults);
}

#[test]
fn the_examples_print_their_output_at_every_level() {
    for level in ["-O0", "-O1", "-O2"] {
        let ran = reduceron(&["bench", "examples", level]);
        assert!(!ran.succeeds().contains("unchecked"));
    }
}

#[test]
fn the_untuned_examples_print_what_ghc_prints() {
    let ran = reduceron(&["bench", "examples/untuned"]);
    assert_eq!(ran.succeeds().matches(" ok |").count(), 10);
}

#[test]
fn code_that_never_runs_costs_the_rest_little_with_a_template_cache() {
    let alone = read("examples/redblack.fl");
    let unused = (1..=250).map(|n| {
        let before = n - 1;
        format!(
            "cold{n} [] = [{n}]\ncold{n} (x : xs) = map (* x) (cold{before} (filter (> {n}) xs))\n"
        )
    });
    let padded = alone.replace("main =", "hot =")
        + &unused.collect::<String>()
        + "cold0 xs = xs\nmain = ld32 1 0 (\\leds -> if leds == 0 then hot else zip [1 ..] (cold250 [leds ..]))";
    let scratch = Scratch::with(&[("alone.fl", &alone), ("padded.fl", &padded)]);
    let [alone, padded] = ["alone", "padded"].map(|name| {
        let ran = scratch.run(&format!("run {name}.fl --stats s.json"));
        assert_eq!(ran.succeeds(), read("examples/redblack.out"));
        scratch.json("s.json")["cycles"].as_f64().unwrap()
    });
    assert!(padded < 1.1 * alone, "{padded} and {alone}");
}
