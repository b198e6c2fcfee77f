//! `par`, on one core and on several.

use rayon::prelude::*;
use reduceron::lockstep::Options;
use reduceron::optimise::Level;
use reduceron::{Config, Fault, SpinePolicy, StopCode, Testbench};
use reduceron_sim::model::{Event, Machine};

use crate::programs::{LEVELS, MAX_CYCLES, compile, printed};
use crate::support::{Scratch, read, reduceron, sources, stem};

/// `work n` takes about `n` turns of a loop, and gives `n`.
const WORK: &str =
    "work n = go n 0\n  where go k !total = if k == 0 then total else go (k - 1) (total + 1)\n";
/// More than any of the small programs here needs, and so a hang.
const PATIENCE: u64 = 20_000_000;

/// With so little memory that a spark soon fills it.
fn small(cores: usize) -> Config {
    let text = format!(
        "cores = {cores}\nfar.lines = 65536\n\
         memories = {{ heap-nodes = 256, stack-frames = 16, update-frames = 16 }}"
    );
    Config::from_toml(&text, "ulx3s-85f").unwrap()
}

fn run(source: &str, config: &Config, level: Level) -> (Result<String, Fault>, Testbench) {
    let options = reduceron::optimise::Options {
        level,
        ..Default::default()
    };
    let image = reduceron::compile_with(&format!("{source}\n{WORK}"), config, &options).unwrap();
    let mut bench = Testbench::new(config, &image).unwrap();
    let verdict = bench.run(PATIENCE);
    (printed(&bench, verdict), bench)
}

fn total(machine: &Machine, event: Event) -> u64 {
    machine.cores().map(|core| core.events(event)).sum()
}

/// Runs it on two and on five cores, at every level and under every policy. `event` must happen in
/// each run, or the program has not tested what it was meant to.
#[track_caller]
fn check(source: &str, event: Event, is_right: impl Fn(&Result<String, Fault>) -> bool) {
    for (cores, level, spine) in itertools::iproduct!([2, 5], LEVELS, SpinePolicy::ALL) {
        let config = Config {
            spine,
            ..small(cores)
        };
        let (outcome, bench) = run(source, &config, level);
        let setting = format!("{cores} cores, {level:?}, {spine:?}");
        assert!(is_right(&outcome), "{setting}: {outcome:?}");
        assert!(total(bench.machine(), event) > 0, "{setting}: no {event:?}");
    }
}

fn prints(text: &str) -> impl Fn(&Result<String, Fault>) -> bool {
    move |outcome| outcome.as_deref() == Ok(text)
}

fn stops_with(expected: StopCode) -> impl Fn(&Result<String, Fault>) -> bool {
    move |outcome| matches!(outcome, Err(Fault::Stopped { code, .. }) if *code == expected)
}

/// A program that keeps `spark` alive while it works, but never needs it.
fn beside(spark: &str) -> String {
    format!("main = let s = {spark}; n = work 30000 in s `par` n `pseq` if n < 0 then s else n")
}

#[test]
fn on_one_core_par_and_pseq_leave_the_code_that_seq_does() {
    let templates = |body: &str| {
        let source = format!(
            "fib n = if n < 2 then n else let a = fib (n - 1); b = fib (n - 2) in {body}\nmain = fib 20"
        );
        let image = reduceron::compile(&source, &Config::default()).unwrap();
        image.templates
    };
    assert_eq!(
        templates("a `par` b `pseq` a + b"),
        templates("b `seq` a + b")
    );
}

#[test]
fn strategies_change_no_value() {
    let source = "main = ( map work [1 .. 4] `using` parList rseq, parMap rseq work [5, 6]\n\
         \x20 , take 3 (map work [1000 ..] `using` parBuffer 2 rseq), [[1], [2]] `using` evalList (evalList rseq)\n\
         \x20 , length ([undefined] `using` parList rseq), runEval (rpar (work 7)), undefined `par` 8 )";
    let expected = "([1,2,3,4],[5,6],[1000,1001,1002],[[1],[2]],1,7,8)\n";
    assert!(prints(expected)(&run(source, &small(1), Level::O2).0));
    check(source, Event::SparkMade, prints(expected));
}

#[test]
fn a_spark_that_is_not_needed_may_loop_or_fault() {
    let endless = "let spin k = if k == 0 then 0 else spin ((k + 1) .|. 1) in spin 1";
    check(&beside(endless), Event::SparkRun, prints("30000\n"));
    for faulty in [
        "1 `div` (work 9 - 9)",
        "head (drop (work 9) [1, 2])",
        "let x = work 9 + x in x",
    ] {
        check(&beside(faulty), Event::SparkFaulted, prints("30000\n"));
    }
}

#[test]
fn a_spark_that_is_not_needed_may_fill_memory() {
    for hoard in [
        "length (reverse (iterate (+ 1) (work 9)))",
        "let down k = if k == 0 then 0 else k `xor` down ((k + 1) .|. 1) in down 1",
    ] {
        // The main thread needs far memory too.
        let source = format!(
            "main = let s = {hoard}; n = sum [length (reverse [1 .. k]) | k <- [1000 .. 1029]]\n\
             \x20 in s `par` n `pseq` if n < 0 then s else n"
        );
        check(&source, Event::MajorCollection, prints("30435\n"));
    }
}

#[test]
fn a_spark_that_nothing_refers_to_gives_its_memory_back() {
    let source = "first = let s = length (reverse (iterate (+ 1) (work 9))); n = work 300000\n\
        \x20 in s `par` n `pseq` if n < 0 then s else n\n\
        main = first `pseq` length (reverse [1 .. 46000])";
    let (outcome, bench) = run(source, &small(2), Level::O2);
    assert_eq!(outcome.unwrap(), "46000\n");
    assert_eq!(total(bench.machine(), Event::SparkRun), 1);
}

#[test]
fn a_program_that_builds_arrays_is_told_that_its_sparks_will_not_run() {
    let source = format!("main = sum (parMap rseq work (elems (arrayOf 4 work)))\n{WORK}");
    let scratch = Scratch::with(&[("p.fl", &source)]);
    for cores in [1, 2] {
        let ran = scratch.run(&format!("run p.fl --set cores={cores}"));
        assert_eq!(ran.succeeds(), "6\n");
        assert_eq!(ran.stderr.contains("sparks will not run"), cores > 1);
    }
}

#[test]
fn a_needed_spark_that_fills_memory_gives_the_usual_fault() {
    for (hoard, code) in [
        (
            "length (reverse (iterate (+ 1) (work 9)))",
            StopCode::HeapExhausted,
        ),
        (
            "let down k = if k == 0 then 0 else 1 - down ((k + 1) .|. 1) in down 1",
            StopCode::StackExhausted,
        ),
    ] {
        let source = format!("main = let s = {hoard} in s `par` work 9000 `pseq` emit 'a' s");
        let (outcome, _) = run(&source, &small(3), Level::O1);
        assert!(stops_with(code)(&outcome), "{outcome:?}");
    }
}

#[test]
fn a_sparks_fault_reaches_whoever_needs_its_value() {
    let source = "main = let s = 1 `div` (work 9 - 9) in s `par` work 9000 `pseq` emit 'a' s";
    check(
        source,
        Event::SparkFaulted,
        stops_with(StopCode::DivisionByZero),
    );
}

#[test]
fn a_sparks_effects_wait_until_it_is_needed() {
    let source = "say c n = work n `pseq` emit c n\n\
        main = let a = say 'a' 10; b = say 'b' 20; c = say 'c' 30\n\
        \x20 in a `par` b `par` c `par` work 9000 `pseq` emit '>' (b `pseq` a `pseq` if a < b then b else c)";
    check(source, Event::ThreadSuspended, prints(">ba20\n"));
}

#[test]
fn a_value_that_depends_on_itself_across_cores_is_the_usual_fault() {
    let source = "a = work 9000 `pseq` b + 1\nb = work 9001 `pseq` a + 1\nmain = b `par` a";
    check(
        source,
        Event::ThreadSuspended,
        stops_with(StopCode::SelfDependent),
    );
}

#[test]
fn a_thunk_that_many_sparks_need_is_evaluated_once() {
    // The key makes a spark each time that it is evaluated.
    let source = "main = let key = (let k = work 20000 in k `par` k); xs = map (+ key) [1 .. 8]\n\
        \x20 in foldr par (sum xs) xs";
    for cores in [2, 8] {
        let (outcome, bench) = run(source, &small(cores), Level::O0);
        assert_eq!(outcome.unwrap(), "160036\n");
        assert_eq!(total(bench.machine(), Event::SparkMade), 8 + 1);
        assert!(total(bench.machine(), Event::ThreadSuspended) > 1);
    }
}

#[test]
fn more_cores_take_fewer_cycles() {
    let source = "main = sum (parMap rseq work [20001 .. 20048])";
    let [one, four, most] = [1, 4, 24].map(|cores| {
        let (outcome, bench) = run(source, &small(cores), Level::O2);
        assert_eq!(outcome.unwrap(), "961176\n");
        bench.machine().counters().cycles
    });
    assert!(
        four * 35 < one * 10 && most * 15 < one,
        "{one} {four} {most}"
    );
}

#[test]
fn programs_without_sparks_and_haskells_strategies_run_on_several_cores() {
    for directory in ["tests/programs/conformance", "tests/programs/arrays"] {
        reduceron(&["bench", directory, "--set=cores=2"]).succeeds();
    }
    let path = "tests/programs/haskell/library/parallel";
    let ran = reduceron(&["run", &format!("{path}.hs"), "--board=ulx3s-85f-parallel"]);
    assert_eq!(ran.succeeds(), read(format!("{path}.out")));
}

#[test]
fn an_image_with_sparks_is_refused_by_one_core() {
    let scratch = Scratch::with(&[("p.fl", &format!("{}\n{WORK}", beside("work 9")))]);
    scratch
        .run("compile p.fl --set cores=2 -o p.red")
        .succeeds();
    assert_eq!(scratch.run("run p.red --set cores=3").succeeds(), "30000\n");
    (scratch.run("run p.red")).fails(1, "built for several cores");
}

#[test]
fn the_profile_shows_each_core_and_the_sparks() {
    let source = format!("main = sum (parMap rseq work [5001 .. 5012])\n{WORK}");
    let scratch = Scratch::with(&[("p.fl", &source)]);
    let ran = scratch.run("profile p.fl --set cores=3 -o p.html");
    assert_eq!(ran.succeeds(), "60078\n");
    for core in 0..3 {
        let line = (ran.stderr.lines()).find(|line| line.starts_with(&format!("core {core} ")));
        assert!(line.unwrap().contains("######"), "{}", ran.stderr);
        assert!(scratch.read("p.html").contains(&format!("Core {core}")));
    }
    assert!(ran.stderr.contains("12 sparks made"), "{}", ran.stderr);
    assert!(!scratch.read("p.html").contains("Live at the peak"));
}

#[test]
fn rust_hdl_keeps_step_with_the_model_as_a_spark_moves() {
    let source = format!(
        "main = let a = work 150; b = work 151 in a `par` b `pseq` emit 'x' (a + b)\n{WORK}"
    );
    let config = small(2);
    let mut bench =
        Testbench::new(&config, &reduceron::compile(&source, &config).unwrap()).unwrap();
    let verdict = bench.simulate(PATIENCE, &Options::default()).unwrap();
    assert_eq!(printed(&bench, verdict).unwrap(), "x301\n");
    assert_eq!(total(bench.machine(), Event::SparkRun), 1);
}

#[test]
#[ignore = "runs for hundreds of millions of cycles"]
fn four_cores_halve_the_cycles_of_the_parallel_programs() {
    let speed_up = |path: &std::path::PathBuf| {
        let [one, four] = [1, 4].map(|cores| {
            let config = Config::from_toml(&format!("cores = {cores}"), "ulx3s-85f").unwrap();
            let mut bench =
                Testbench::new(&config, &compile(path, &config, Level::O2).unwrap()).unwrap();
            let verdict = bench.run(MAX_CYCLES);
            assert_eq!(
                printed(&bench, verdict),
                Ok(read(path.with_extension("out")))
            );
            bench.machine().counters().cycles as f64
        });
        assert!(four < one * 4.0 / 3.0, "{}", stem(path));
        (one / four).ln()
    };
    let logs: Vec<f64> = sources("tests/programs/parallel")
        .par_iter()
        .map(speed_up)
        .collect();
    assert!(
        logs.iter().sum::<f64>() / logs.len() as f64 > 2f64.ln(),
        "{logs:?}"
    );
}
