//! The core in a Verilog design, with no Rust.

use std::process::Command;

use crate::devices::{PROBE, PROBED};
use crate::support::{Ran, Scratch, finish, lacks, read};

/// Small, since Icarus is slow.
const MACHINE: &str = "preset = 'ulx3s-25f'\nfar.lines = 4096\ngeometry.templates = 64\n\
    memories = { heap-nodes = 128, stack-frames = 16, update-frames = 16 }";
const OUTGROWS_THE_CHIP: &str =
    "main = emitStr \"a string\\n\" (let xs = [1 .. 150] in foldr (-) (sum xs) xs)";

fn tool(scratch: &Scratch, line: &str, input: &str) -> Ran {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    finish(
        command.args(words).current_dir(scratch.path("rtl")),
        input.as_bytes(),
    )
}

fn written(source: &str, options: &str) -> Scratch {
    let scratch = Scratch::with(&[("p.fl", source), ("m.toml", MACHINE)]);
    let line = format!("verilog --core --program p.fl --config m.toml -o rtl {options}");
    scratch.run(&line).succeeds();
    scratch
}

fn under_icarus(source: &str, options: &str, input: &str) -> Ran {
    let scratch = written(source, options);
    tool(&scratch, "iverilog reduceron_core.v testbench.v", "").succeeds();
    tool(&scratch, "vvp a.out", input)
}

#[test]
fn the_testbench_prints_the_output_of_a_program_that_outgrows_the_chip() {
    if !lacks(&["iverilog"]) {
        for options in ["", "--wishbone"] {
            let ran = under_icarus(OUTGROWS_THE_CHIP, options, "");
            assert_eq!(ran.succeeds(), "a string\n11250\n", "{options}");
        }
    }
}

#[test]
fn the_testbench_gives_a_program_its_input_and_reports_its_fault() {
    if !lacks(&["iverilog"]) {
        let ran = under_icarus(&read("examples/shout.fl"), "--set far.lines=0", "quiet");
        assert_eq!(ran.succeeds(), "QUIET");
        under_icarus("main = st32 99 1 0", "--wishbone", "").fails(3, "stop code 7");
    }
}

#[test]
fn the_testbench_has_the_boards_pins_and_a_timer_that_follows_its_clock() {
    if !lacks(&["iverilog"]) {
        assert_eq!(
            under_icarus(PROBE, "--set geometry.templates=128", "k").succeeds(),
            PROBED
        );
        let time = |mhz: &str| {
            let options = format!("--set far.lines=0 --set board.clock-mhz={mhz}");
            let ran = under_icarus("main = setLeds 0 (getTime id)", &options, "");
            ran.succeeds().trim().parse::<u32>().unwrap()
        };
        let cycles = time("1");
        assert!(cycles > 0 && time("0.016") == cycles * 125 / 2);
    }
}

#[test]
fn two_cores_with_different_names_share_a_design() {
    if !lacks(&["iverilog"]) {
        let scratch = written("main = 6 * 7", "--name first");
        let second = "verilog --core --wishbone --name second --board icebreaker -o rtl";
        scratch.run(second).succeeds();
        tool(&scratch, "iverilog first.v second.v testbench.v", "").succeeds();
        assert_eq!(tool(&scratch, "vvp a.out", "").succeeds(), "42\n");
    }
}

#[test]
fn fusesoc_builds_and_runs_the_simulation() {
    if !lacks(&["iverilog", "fusesoc"]) {
        let scratch = written(OUTGROWS_THE_CHIP, "");
        let line = "fusesoc --cores-root . run --target sim reduceron_core";
        assert!(tool(&scratch, line, "").succeeds().contains("\n11250\n"));
    }
}
