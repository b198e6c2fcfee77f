//! What `verilog` and `compile --hex` write, in other people's simulators and with no host.

use reduceron_board_simulator::bench;
use reduceron_boards::rtl::{clock_rate, clocks_per_bit, quicken_line};
use reduceron_formats::Config;

use super::{CONSTANTS, CONSTANTS_OUTPUT, compile, lacks, outside};
use crate::support::Scratch;

fn runs_at_power_on_and_after_reset(board: &str) {
    // Icarus is slow, and would spend most of its time on the serial line.
    let mut config = Config::preset(board).unwrap();
    quicken_line(&mut config);
    let image = compile(CONSTANTS, &config);
    assert!(image.constants > 0 && image.statics.len() > image.constants);
    let scratch = Scratch::with(&[("p.fl", CONSTANTS), ("a/on.v", include_str!("power_on.v"))]);
    scratch.write("quick.toml", format!("board.baud = {}", config.board.baud));
    let run = |line: &str| scratch.run(&format!("{line} --board {board} --config quick.toml"));
    run("verilog --program p.fl -o a").succeeds();
    run("verilog -o b").succeeds();
    run("compile p.fl --hex b").succeeds();
    for file in ["reduceron.v", "templates.hex", "boot.hex"] {
        assert!(scratch.read(&format!("a/{file}")) == scratch.read(&format!("b/{file}")));
    }

    if lacks(&["iverilog", "verilator", "timeout"]) {
        return;
    }
    let (directory, clocks) = (scratch.path("a"), clocks_per_bit(&config.board).unwrap());
    outside(&directory, "verilator --lint-only reduceron.v");
    scratch.write("a/bench.v", bench(&config, "0"));
    let rate = clock_rate(&config);
    let clocks = format!(
        "-Ppower_on.CLOCKS_PER_BIT={} -Ppower_on.RATE={rate}",
        clocks * rate
    );
    outside(
        &directory,
        &format!("iverilog {clocks} on.v bench.v reduceron.v"),
    );
    assert_eq!(
        outside(&directory, "timeout 300 vvp a.out"),
        CONSTANTS_OUTPUT.repeat(2)
    );
}

#[test]
fn the_85f_runs_its_program() {
    runs_at_power_on_and_after_reset("ulx3s-85f");
}

#[test]
fn the_25f_runs_its_program() {
    runs_at_power_on_and_after_reset("ulx3s-25f");
}

#[test]
fn the_icebreaker_runs_its_program() {
    runs_at_power_on_and_after_reset("icebreaker");
}

#[test]
fn the_constraints_have_the_boards_pins() {
    let scratch = Scratch::with(&[]);
    scratch.run("verilog -o .").succeeds();
    scratch.run("verilog --board icebreaker -o .").succeeds();
    let constraints = scratch.read("reduceron.lpf") + &scratch.read("reduceron.pcf");
    for line in [
        r#"LOCATE COMP "oscillator" SITE "G2";"#,
        r#"FREQUENCY PORT "oscillator" 25 MHz;"#,
        r#"LOCATE COMP "serial_out" SITE "L4";"#,
        r#"LOCATE COMP "serial_in" SITE "M1";"#,
        r#"IOBUF PORT "reset_button" PULLMODE=UP;"#,
        r#"IOBUF PORT "buttons$5" PULLMODE=DOWN;"#,
        r#"LOCATE COMP "held_high$0" SITE "L2";"#,
        r#"LOCATE COMP "sdram$clock" SITE "F19";"#,
        r#"LOCATE COMP "sdram$address[12]" SITE "G19";"#,
        r#"LOCATE COMP "sdram$data[0]" SITE "J16";"#,
        r#"LOCATE COMP "gpio$7" SITE "A6";"#,
        r#"IOBUF PORT "gpio$7" PULLMODE=UP;"#,
        "set_io gpio$0 4",
        "set_io oscillator 35",
        "set_io serial_in 6",
        "set_io serial_out 9",
        "set_io reset_button 10",
    ] {
        assert!(constraints.lines().any(|found| found == line), "{line}");
    }
    assert!(constraints.contains("\nSYSCONFIG CONFIG_IOVOLTAGE=3.3 MCCLK_FREQ=62 "));
}

#[test]
fn another_board_has_only_the_pins_that_it_names() {
    let board = "preset = 'ulx3s-25f'\nboard.wiring = { package = 'CABGA256', clock = 'M1' }";
    let scratch = Scratch::with(&[("p.fl", "main = 1"), ("b.toml", board)]);
    scratch.run("run p.fl --config b.toml").succeeds();
    let verilog = "verilog --config b.toml -o .";
    scratch.run(verilog).fails(1, "lacks serial-in, serial-out");
    let serial = "--set board.wiring.serial-in=K16 --set board.wiring.serial-out=K15";
    scratch.run(&format!("{verilog} {serial}")).succeeds();
    let constraints = scratch.read("reduceron.lpf");
    assert_eq!(constraints.matches("LOCATE").count(), 3, "{constraints}");
    assert!(!constraints.contains("SYSCONFIG"));
    assert!(!scratch.read("reduceron.v").contains("reset_button"));
    if !lacks(&["verilator"]) {
        outside(&scratch.path(""), "verilator --lint-only reduceron.v");
    }
}

#[test]
fn the_core_takes_a_name() {
    let scratch = Scratch::with(&[]);
    let verilog = |options| scratch.run(&format!("verilog --board icebreaker -o . {options}"));
    verilog("--core --name left").succeeds();
    let text = scratch.read("left.v");
    let modules: Vec<&str> = text
        .lines()
        .filter_map(|it| it.strip_prefix("module "))
        .collect();
    assert!(modules.len() > 1 && modules.iter().all(|it| it.starts_with("left")));
    verilog("--core --name ../up").fails(1, "../up");
    verilog("--name left").fails(2, "--core");
}

#[test]
fn what_cannot_be_built_writes_nothing() {
    let long = format!("main = emitLine \"{}\" 0", "abcdefgh".repeat(40));
    let scratch = Scratch::with(&[("long.fl", &long), ("c.toml", "board.part = 'LFE5U-12F'")]);
    (scratch.run("verilog --board icebreaker --program long.fl -o out"))
        .fails(1, "the boot ROM is short by");
    (scratch.run("synth --config c.toml -o out")).fails(1, "but the LFE5U-12F has");
    assert!(!scratch.path("out").exists());
}
