//! Programs that outgrow the chip.

use std::fmt::Write;
use std::path::Path;

use rayon::prelude::*;
use reduceron::lockstep::{Engine, Options};
use reduceron::optimise::Level;
use reduceron::{Config, Fault, Image, StopCode, Testbench};
use reduceron_sim::model::{Console, FarTiming, Machine, Task};

use crate::programs::{MAX_CYCLES, compile, printed};
use crate::rtl::check;
use crate::support::{ROOT, Scratch, lacks, read, sources, stem};

const LARGE: &str = "tests/programs/large";
const PRESETS: [&str; 2] = ["ulx3s-85f", "ulx3s-25f"];
const SMALL: &str = "far.lines = 8192\narrays = { words = 256, handles = 8 }\n\
    memories = { heap-nodes = 128, stack-frames = 16, update-frames = 16, mark-stack = 2 }";

/// The default machine, with so little memory that every task of the pager comes soon.
pub fn small() -> Config {
    Config::from_toml(SMALL, PRESETS[0]).unwrap()
}

fn preset(name: &str) -> Config {
    Config::preset(name).unwrap()
}

fn bench(source: &str, config: &Config) -> Testbench {
    Testbench::new(config, &reduceron::compile(source, config).unwrap()).unwrap()
}

/// Checks the result, and that the pager had each of `tasks` to do.
#[track_caller]
fn check_run(source: &str, config: &Config, result: &str, tasks: &[Task]) {
    let mut bench = bench(source, config);
    assert_eq!(
        bench.run(MAX_CYCLES),
        Ok(Some(result.into())),
        "{}",
        config.name
    );
    for &task in tasks {
        assert!(bench.machine().paging_cycles(task) > 0, "{task:?}");
    }
}

/// Each function takes five lines, and passes its own constructor to the next. Gives the result too.
fn long_program(functions: usize) -> (String, String) {
    let (mut source, mut total) = (String::new(), 1);
    for n in 0..functions {
        let (next, add, mix) = (n + 1, n % 97, n % 13);
        writeln!(
            source,
            "data T{n} = A{n} Int | B{n} Int Int\n\
             f{n} (A{n} x) = g{next} (x + {add})\n\
             f{n} (B{n} x y) = g{next} ((x `xor` y) .&. 65535)\n\
             g{n} x | odd x = f{n} (B{n} (x * 3) {mix})\n     | otherwise = f{n} (A{n} x)"
        )
        .unwrap();
        total = match total % 2 {
            1 => ((total * 3) ^ mix) & 65535,
            _ => total + add,
        };
    }
    writeln!(
        source,
        "g{functions} x = x\nmain = ld32 2 0 (\\buttons -> g0 (buttons + 1))"
    )
    .unwrap();
    (source, total.to_string())
}

#[test]
fn both_presets_hold_a_million_nodes_a_million_frames_and_five_thousand_lines() {
    let (long, result) = long_program(1000);
    PRESETS.par_iter().for_each(|name| {
        let config = &preset(name);
        let held = "main = let xs = [1 .. 1000000] in (length xs, sum xs)";
        check_run(
            held,
            config,
            "(1000000,1784293664)",
            &[Task::Eviction, Task::Fetch],
        );
        let deep = "main = foldr (-) 0 [1 .. 1000000]";
        check_run(deep, config, "-500000", &[Task::Refill]);
        check_run(&long, config, &result, &[Task::TemplateMiss]);
    });
}

#[test]
fn the_verilog_runs_a_program_whose_ids_are_long() {
    if lacks(&["verilator"]) {
        return;
    }
    let (config, (source, result)) = (Config::default(), long_program(1000));
    let options = reduceron::optimise::Options {
        level: Level::O0,
        ..Default::default()
    };
    let image = reduceron::compile_with(&source, &config, &options).unwrap();
    assert!(image.templates.len() > 8192, "{}", image.templates.len());
    let (engine, vcd) = (Engine::Verilator, None);
    let mut bench = Testbench::new(&config, &image).unwrap();
    let verdict = bench.simulate(MAX_CYCLES, &Options { engine, vcd });
    assert_eq!(verdict.unwrap(), Ok(Some(result)));
}

#[test]
fn rust_hdls_own_simulator_keeps_step_through_evictions_and_fetches() {
    let mut bench = bench(
        "main = let xs = [1 .. 120] in foldr (-) (sum xs) xs",
        &small(),
    );
    let verdict = bench.simulate(MAX_CYCLES, &Options::default()).unwrap();
    assert_eq!(verdict, Ok(Some("7200".into())));
    assert!(bench.machine().paging_cycles(Task::Fetch) > 0);
}

#[test]
fn each_clock_that_another_memory_waits_is_one_more_cycle() {
    #[derive(Debug)]
    struct Fixed(u64);
    impl FarTiming for Fixed {
        fn wait(&mut self, _now: u64, _line: u32, _write: bool) -> u64 {
            self.0
        }
    }
    let image = reduceron::compile("main = foldr (-) 0 [1 .. 500]", &small()).unwrap();
    let [none, one, five] = [0, 1, 5].map(|wait| {
        let machine = Machine::new(&small(), &image).unwrap();
        let mut machine = machine.with_far_timing(Fixed(wait));
        let mut console = Console::new(std::io::empty(), std::io::sink());
        machine.run(&mut console, MAX_CYCLES);
        assert_eq!(console.result, b"-250");
        machine.counters().cycles
    });
    assert!(one > none);
    assert_eq!(five - none, 5 * (one - none));
}

#[test]
fn a_full_far_memory_is_a_fault_that_names_what_filled_it() {
    for (source, expected) in [
        (
            "main = let xs = [1 ..] in length xs + sum xs",
            StopCode::HeapExhausted,
        ),
        ("f n = 1 - f (n + 1)\nmain = f 0", StopCode::StackExhausted),
    ] {
        let verdict = bench(source, &small()).run(2_000_000);
        assert!(
            matches!(verdict, Err(Fault::Stopped { code, .. }) if code == expected),
            "{verdict:?}"
        );
    }
}

#[test]
fn the_heap_and_the_stack_take_turns_with_most_of_far_memory() {
    let source = "held n = let xs = [1 .. n] in length xs + sum xs\n\
        deep 0 = 0\ndeep n = deep (n - 1) `xor` n\n\
        main = map (\\n -> held n + deep n) [6000, 6001, 6002]";
    let result = "[18015000,18015003,18027008]";
    check_run(source, &small(), result, &[Task::MajorCollection]);
}

#[test]
fn a_major_collection_marks_more_than_its_work_list_holds() {
    // Each link holds the next in its first field, and so leaves its second on the work list.
    let source = "data Chain = End | Link Chain [Int]\n\
        grow 0 chain = chain\ngrow n chain = grow (n - 1) $! Link chain $! (:) n $! []\n\
        total End = 0\ntotal (Link rest [n]) = n + total rest\n\
        churn n = let xs = [1 .. n] in length xs + sum xs\n\
        main = let chain = grow 1500 End in (total chain, sum (map churn [900 .. 909]), total chain)";
    let result = "(1125750,4104210,1125750)";
    check_run(source, &small(), result, &[Task::MajorCollection]);
}

#[test]
fn a_selector_that_has_been_evicted_keeps_no_tuple_alive() {
    // `deep` evicts the selector early, and the list is then far longer than far memory.
    let consumer = "deep 0 = 0\ndeep n = max n (deep (n - 1))\n\
        count !t [] = t\ncount !t (x : xs) = count (t + (if x == 5 then deep 100 else 1)) xs\n";
    for (rest, result) in [
        (
            "main = let (a, b) = span (< 30000) [1 .. 30010] in (count 0 a, length b)",
            "(30098,11)",
        ),
        (
            "wide n | n == 30000 = ([], 1, 2, 3, [n])\n  \
                    | otherwise = let (a, b, c, d, e) = wide (n + 1) in (n : a, b, c, d, e)\n\
             main = let (a, b, c, d, e) = wide 1 in (count 0 a, b, c, d, e)",
            "(30098,1,2,3,[30000])",
        ),
    ] {
        let source = format!("{consumer}{rest}");
        check_run(&source, &small(), result, &[Task::MajorCollection]);
    }
}

#[test]
fn a_circle_of_far_selectors_is_still_a_fault() {
    let source = "held n = let xs = [1 .. n] in length xs + sum xs\n\
        swap n = if n == 0 then \\a b -> (b, a) else \\a b -> swap (n - 1) a b\n\
        main = let { pair = swap 3 a b; (a, b) = pair } in\n  \
        [pair `seq` 0, sum (map held [3000 .. 3003]), a + b]";
    let mut bench = bench(source, &small());
    let verdict = bench.run(20_000_000);
    assert!(bench.machine().paging_cycles(Task::MajorCollection) > 0);
    assert!(
        matches!(verdict, Err(Fault::Stopped { code, .. }) if code == StopCode::SelfDependent),
        "{verdict:?}"
    );
}

#[test]
fn an_array_lives_on_when_only_a_far_node_holds_it() {
    let source = "main = let { kept = [arrayOf 3 (+ n) | n <- [1 .. 4]]; xs = [1 .. 300] } in\n  \
        sum (map arrayLength kept) `seq` length xs `seq` \
        sum [arrayOf 9 (+ x) ! 1 | x <- xs] `seq` map elems kept";
    let result = "[[1,2,3],[2,3,4],[3,4,5],[4,5,6]]";
    check_run(source, &small(), result, &[Task::MajorCollection]);
}

#[test]
fn constant_data_may_outgrow_the_chip_and_an_image_without_far_memory_is_moved_there() {
    let numbers: Vec<_> = (0..12_000).map(|n| n * n % 1009).collect();
    let source = format!("main = (sum {numbers:?}, elems (arrayFromList [7, 8]))");
    let result = format!("({},[7,8])", numbers.iter().sum::<i32>());
    check_run(&source, &Config::default(), &result, &[Task::Fetch]);

    let on_chip = Config::from_toml("far.lines = 0", PRESETS[0]).unwrap();
    let image = reduceron::compile(&source, &on_chip).unwrap();
    let image = Image::from_bytes(&image.to_bytes()).unwrap();
    let mut bench = Testbench::new(&Config::default(), &image).unwrap();
    assert_eq!(bench.run(MAX_CYCLES), Ok(Some(result)));
}

#[test]
fn the_profile_names_the_constructor_and_the_line_that_fill_the_heap() {
    let source = "data Tree = Leaf | Fork !Tree !Int !Tree\n\
        grow 0 _ = Leaf\n\
        grow d n = Fork (grow (d - 1) (2 * n)) n (grow (d - 1) (2 * n + 1))\n\
        size Leaf = 0\nsize (Fork l _ r) = size l + 1 + size r\n\
        weigh Leaf = 0\nweigh (Fork l n r) = weigh l + n + weigh r\n\
        main = let tree = grow 16 1 in size tree + weigh tree";
    let ran = Scratch::with(&[("p.fl", source)]).run("profile p.fl");
    ran.succeeds();
    for pattern in [
        r"Fork +\| 6\d,\d{3} \| +(99|100)\.",
        r"grow:3 +\| 6\d,\d{3} \| +(99|100)\.",
        r"fetching nodes +\| +[1-9]",
        r"longest pause \d\d,\d{3} cycles",
    ] {
        let found = regex::Regex::new(pattern).unwrap().is_match(&ran.stderr);
        assert!(found, "{pattern}\n{}", ran.stderr);
    }
}

#[test]
#[ignore = "runs for over a billion cycles"]
fn the_large_programs_are_right_on_both_presets() {
    for config in PRESETS.map(preset) {
        sources(LARGE).par_iter().for_each(|path| {
            let image = compile(path, &config, Level::O2).unwrap();
            let mut bench = Testbench::new(&config, &image).unwrap();
            let verdict = bench.run(MAX_CYCLES);
            let expected = read(path.with_extension("out"));
            assert_eq!(printed(&bench, verdict), Ok(expected), "{}", stem(path));
        });
    }
}

#[test]
#[ignore = "simulates tens of millions of cycles"]
fn a_large_program_runs_to_its_end_under_verilator() {
    if !lacks(&["verilator"]) {
        let path = Path::new(ROOT).join(LARGE).join("binarytrees.fl");
        check(
            Engine::Verilator,
            &[path],
            &[Config::default()],
            &[Level::O2],
        );
    }
}
