//! The test programs on the RTL, in lockstep with the model.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use reduceron::lockstep::{Engine, Options};
use reduceron::optimise::Level;
use reduceron::{Config, Image, SpinePolicy, Testbench};

use crate::programs::{LEVELS, MAX_CYCLES, compile, printed};
use crate::study::{CHAIN, WIDE, unoptimised};
use crate::support::{Scratch, finish, lacks, read, sources, stem};

/// What the program printed, or else its fault.
fn simulate(engine: Engine, config: &Config, image: &Image) -> Result<String, String> {
    let mut bench = Testbench::new(config, image).unwrap();
    let verdict = bench.simulate(MAX_CYCLES, &Options { engine, vcd: None });
    let verdict = verdict.map_err(|error| error.to_string())?;
    Ok(printed(&bench, verdict).unwrap_or_else(|fault| fault.to_string()))
}

/// Each program must print its output or, if it has none, stop with the model's fault.
pub fn check(engine: Engine, paths: &[PathBuf], configs: &[Config], levels: &[Level]) {
    let failure = |path: &Path, config: &Config, level| {
        let image = compile(path, config, level).unwrap();
        let expected = std::fs::read_to_string(path.with_extension("out")).unwrap_or_else(|_| {
            let mut model = Testbench::new(config, &image).unwrap();
            model.run(MAX_CYCLES).unwrap_err().to_string()
        });
        let run = simulate(engine, config, &image);
        let (name, machine, spine) = (stem(path), &config.name, config.spine);
        (run != Ok(expected)).then(|| format!("{name} {level:?} {machine} {spine:?}: {run:?}\n"))
    };
    let failures = |path: &PathBuf| -> String {
        let runs = configs
            .iter()
            .flat_map(|it| levels.iter().map(move |&level| (it, level)));
        runs.filter_map(|(config, level)| failure(path, config, level))
            .collect()
    };
    let failures: String = paths.par_iter().map(failures).collect();
    assert!(failures.is_empty(), "{failures}");
}

fn under_each_policy() -> [Config; 3] {
    SpinePolicy::ALL.map(|spine| Config {
        spine,
        ..Config::default()
    })
}

#[test]
fn york_dialect_programs_pass_on_rust_hdl() {
    let mut paths = sources("tests/programs/conformance");
    paths.retain(|path| stem(path).starts_with("b_"));
    check(Engine::RustHdl, &paths, &[Config::default()], &[Level::O2]);
}

#[test]
fn conformance_programs_pass_under_verilator_at_every_level_and_policy() {
    if !lacks(&["verilator"]) {
        let paths = sources("tests/programs/conformance");
        check(Engine::Verilator, &paths, &under_each_policy(), &LEVELS);
    }
}

#[test]
fn floats_arrays_and_faults_pass_under_verilator_at_every_level_and_policy() {
    if !lacks(&["verilator"]) {
        let mut paths = sources("tests/programs/errors");
        paths.retain(|path| read(path.with_extension("expect")).starts_with("run"));
        let fills_memory =
            |path: &mut PathBuf| read(path.with_extension("expect")).contains("exhaust");
        let filling: Vec<_> = paths.extract_if(.., fills_memory).collect();
        check(Engine::Verilator, &filling, &[crate::far::small()], &LEVELS);
        paths.extend(
            ["tests/programs/floats", "tests/programs/arrays"]
                .map(sources)
                .concat(),
        );
        check(Engine::Verilator, &paths, &under_each_policy(), &LEVELS);
    }
}

#[test]
fn chains_and_wide_spines_agree_under_each_policy() {
    if !lacks(&["verilator"]) {
        for config in under_each_policy() {
            for (source, output) in [(CHAIN, "301\n"), (WIDE, "30\n")] {
                let image = reduceron::compile_with(source, &config, &unoptimised()).unwrap();
                assert_eq!(
                    simulate(Engine::Verilator, &config, &image),
                    Ok(output.into())
                );
            }
        }
    }
}

#[test]
fn sim_has_the_streams_statuses_and_counters_of_run() {
    let scratch = Scratch::with(&[
        ("shout.fl", &read("examples/shout.fl")),
        ("fault.fl", "main = emit 'x' (head [])"),
        ("fib.fl", &read("examples/fib.fl")),
    ]);
    for arguments in ["shout.fl", "fault.fl", "fib.fl --max-cycles 50"] {
        let [run, sim] = ["run", "sim"].map(|command| {
            let line = format!("{command} {arguments} --stats s.json");
            let ran = finish(&mut scratch.command(&line), b"ab");
            (ran.status, ran.stdout, scratch.json("s.json"))
        });
        assert_eq!(run, sim);
    }
}

#[test]
fn a_waveform_covers_its_range_and_names_templates() {
    let scratch = Scratch::with(&[("p.fl", &read("examples/fib.fl"))]);
    let ran = scratch.run("sim p.fl --vcd w.vcd --cycles 20..30 --max-cycles 40");
    ran.fails(3, "cycle limit");
    let waveform = scratch.read("w.vcd");
    let times: Vec<&str> = waveform
        .lines()
        .filter(|line| line.starts_with('#'))
        .collect();
    assert_eq!((times[0], times.len()), ("#200", 20));
    assert!(waveform.contains(":fib") && scratch.read("w.gtkw").contains("template"));
}

#[test]
fn a_missing_verilator_is_named() {
    let scratch = Scratch::with(&[("p.fl", "main = 1")]);
    let mut command = scratch.command("sim p.fl --engine verilator");
    finish(command.env("PATH", scratch.path("")), b"").fails(1, "Verilator is not on the path");
}

#[test]
fn a_waveform_has_every_signal_of_the_units_that_are_asked_for() {
    let scratch = Scratch::with(&[("p.fl", "main = 1")]);
    scratch.run("sim p.fl --vcd usual.vcd").succeeds();
    (scratch.run("sim p.fl --vcd more.vcd --signals heap,collector.work")).succeeds();
    let [usual, more] = ["usual.gtkw", "more.gtkw"].map(|name| scratch.read(name));
    for signal in [
        "heap.header_ram.address_1",
        "spine_unit.action$claims",
        "pager.place$q",
    ] {
        assert!(usual.contains(signal) && more.contains(signal), "{signal}");
    }
    for signal in ["core.datapath.heap.uses_lane_1", "core.collector.work.ram."] {
        assert!(!usual.contains(signal) && more.contains(signal), "{signal}");
    }
    assert!(!more.contains("core.collector.roots."));

    let missing = scratch.run("sim p.fl --board icebreaker --vcd none.vcd --signals pager");
    missing.fails(1, "no unit called \"pager\": try core, loader, control");
    assert!(!scratch.path("none.vcd").exists());
    scratch.run("sim p.fl --signals heap").fails(2, "--vcd");
}
