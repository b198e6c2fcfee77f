//! What the FPGA tools make, simulated at its pins.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use reduceron_board_simulator::{Design, SimulatedBoard};
use reduceron_flow::tools::{Origin, YOSYS, on_path};
use reduceron_flow::{BuildDirectory, Chip};
use reduceron_formats::{Config, Part};
use regex::{Captures, Regex};
use serde_json::Value;

use super::bitstream::each_change_is_found;
use super::{CONSTANTS, CONSTANTS_OUTPUT, load_over, outgrowing, outside};
use crate::support::{binary, finish, read};

const PATIENCE: Duration = Duration::from_secs(600);
/// Allocates more than these machines' heaps hold, and multiplies.
const COLLECTS: &str = "
count n = if n == 0 then [] else n : count (n - 1)
add total [] = total
add total (x : xs) = if total < 0 then 0 else add (total + x * x) xs
twice xs = add 0 xs + add 0 xs
repeatedly n total = if n == 0 || total < 0 then total else repeatedly (n - 1) (total + twice (count (n + 60)))
main = repeatedly 50 0
";

const SMALL_ECP5: &str = "
preset = 'ulx3s-25f'
name = 'small-45f'
memories.heap-nodes = 1024
geometry.templates = 512
board = { part = 'LFE5U-45F', clock-mhz = 24.0, baud = 3_000_000 }
";

/// Builds with one program and then swaps in [`CONSTANTS`]. The directory outlives the test, so
/// that a second run need not route again.
fn build_and_swap(name: &str, machine: &str, options: &str) -> (Config, PathBuf) {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&directory).unwrap();
    fs::write(directory.join("machine.toml"), machine).unwrap();
    let synth = |source: &str| {
        fs::write(directory.join("program.fl"), source).unwrap();
        let line = format!("synth --config machine.toml --program program.fl -o . {options}");
        let ran = finish(
            binary()
                .current_dir(&directory)
                .args(line.split_whitespace()),
            b"",
        );
        ran.succeeds();
        eprint!("{}", ran.stderr);
        ran.stderr
    };
    synth("main = 1");
    let said = synth(CONSTANTS);
    let config = Config::from_toml(machine, "ulx3s-85f").unwrap();
    assert!(said.contains("swapping the program"));
    assert_eq!(
        said.contains("agrees with the placed netlist"),
        config.board.part != Part::Ice40Up5k
    );
    (config, directory)
}

/// Checks the built-in program, reset, and programs sent over the line.
fn exercise(config: &Config, verilog: String, directory: &Path) {
    let flags = "-Wno-fatal -Wno-lint -Wno-style --no-timing -DNO_ICE40_DEFAULT_ASSIGNMENTS";
    let design = Design {
        verilog,
        idle: "0",
        flags: flags.split(' ').map(String::from).collect(),
    };
    let mut board = SimulatedBoard::start(config, &design, directory, &mut || ()).unwrap();
    assert_eq!(next_line(&mut board), CONSTANTS_OUTPUT);
    board.press_reset().unwrap();
    assert_eq!(next_line(&mut board), CONSTANTS_OUTPUT);

    let shouted = load_over(&mut board, &read("examples/shout.fl"), b"gates", PATIENCE);
    assert_eq!(shouted.unwrap(), ("GATES".into(), 0));
    let squares = |n: i32| (1..=n).map(|x| x * x).sum::<i32>();
    let total: i32 = (1..=50).map(|n| 2 * squares(n + 60)).sum();
    let summed = load_over(&mut board, COLLECTS, b"", PATIENCE);
    assert_eq!(summed.unwrap(), (format!("{total}\n"), 0));
    if config.has_far_memory() {
        let (source, answer) = outgrowing(config);
        let outgrown = load_over(&mut board, &format!("{source}main = answer"), b"", PATIENCE);
        assert_eq!(outgrown.unwrap(), (format!("{answer}\n"), 0));
    }
}

fn next_line(board: &mut SimulatedBoard) -> String {
    let (mut line, mut byte, started) = (String::new(), [0], Instant::now());
    while !line.ends_with('\n') && started.elapsed() < PATIENCE {
        match board.read_exact(&mut byte) {
            Ok(()) => line.push(byte[0].into()),
            Err(error) => assert_eq!(error.kind(), ErrorKind::TimedOut),
        }
    }
    line
}

#[test]
#[ignore = "takes minutes, and needs IceStorm's icebox_vlog and Verilator"]
fn the_icebreakers_bitstream_runs_programs() {
    let (config, directory) = build_and_swap("icebreaker", "preset = 'icebreaker'", "");
    outside(&directory, "iceunpack reduceron.bin unpacked.asc");
    let netlist = outside(
        &directory,
        "icebox_vlog -n reduceron -p reduceron.pcf unpacked.asc",
    );
    let sprams = sprams(&netlist, &spram_pins());
    let netlist = old_style_ports(&netlist).replace("endmodule", &format!("{sprams}endmodule"));
    // `icebox_vlog` does not join the PLL to the port on its pad.
    let pad = Regex::new(r"\.PACKAGEPIN\(\w+\)").unwrap();
    let netlist = pad.replace(&netlist, ".PACKAGEPIN(oscillator)");

    let mut observer = drop;
    let mut build = BuildDirectory::new(&directory, Origin::Path, &mut observer).unwrap();
    let copy_models = "write_file cells.v +/ice40/cells_sim.v";
    build.run(YOSYS, "cells", &["-p", copy_models]).unwrap();
    let cells = fs::read_to_string(directory.join("cells.v")).unwrap();
    // Yosys's PLL is empty. This one passes its input on, as the virtual board's does.
    let pll = Regex::new(r"(?s)(module SB_PLL40_PAD\b.*?)endmodule").unwrap();
    let stand_in = "${1}assign PLLOUTGLOBAL = PACKAGEPIN, LOCK = RESETB && !BYPASS;\nendmodule";
    let cells = pll.replace(&cells, stand_in).into_owned();
    exercise(&config, cells + &netlist, &directory);
}

/// `icebox_vlog` declares each port twice, which Verilator allows only with this kind of header.
fn old_style_ports(netlist: &str) -> String {
    let header = Regex::new(r"(?m)^module reduceron \((.*)\);").unwrap();
    let direction = Regex::new("(input|output|inout) ").unwrap();
    let rewrite = |header: &Captures| {
        let names = direction.replace_all(&header[1], "");
        format!(
            "module reduceron({names}); {};",
            header[1].replace(',', ";")
        )
    };
    header.replace(netlist, rewrite).into_owned()
}

/// From IceStorm's database: a paragraph for each SPRAM, and a line for each pin and its place.
fn spram_pins() -> String {
    const SCRIPT: &str = "import icebox
for cell in icebox.spram_db['5k'].values():
    for pin, place in cell.items(): print(pin, *place)
    print()";
    let tool = on_path("icebox_vlog").unwrap().canonicalize().unwrap();
    let mut python = Command::new("python3");
    python
        .args(["-B", "-c", SCRIPT])
        .current_dir(tool.parent().unwrap());
    finish(&mut python, b"").succeeds().to_owned()
}

/// `icebox_vlog` leaves the SPRAMs out, but its comments say which places each net reaches.
fn sprams(netlist: &str, database: &str) -> String {
    let declaration = Regex::new(r"^(?:wire|reg) (\S+?) ?(?: = 0)?;").unwrap();
    let place = Regex::new(r"^// \((\d+), (\d+), '(.*)'\)").unwrap();
    let (mut nets, mut net) = (HashMap::new(), "");
    for line in netlist.lines() {
        if let Some(found) = declaration.captures(line) {
            net = found.get(1).unwrap().as_str();
        } else if let Some(found) = place.captures(line) {
            nets.insert(found.extract::<3>().1.join(" "), net);
        }
    }
    let mut text = String::new();
    for (index, cell) in database.split_terminator("\n\n").enumerate() {
        let mut ports: BTreeMap<&str, BTreeMap<u32, String>> = BTreeMap::new();
        for (pin, place) in cell.lines().map_while(|line| line.split_once(' ')) {
            let (port, bit) = pin.split_once('_').unwrap_or((pin, "0"));
            let Ok(bit) = bit.parse() else { continue };
            // An input that is not routed is low.
            let net = nets.get(place).map_or_else(
                || {
                    text += &format!("tri0 open_{index}_{pin};\n");
                    format!("open_{index}_{pin}")
                },
                |net| format!("{net} "),
            );
            ports.entry(port).or_default().insert(bit, net);
        }
        let connect = |(port, bits): (&str, BTreeMap<u32, String>)| {
            let bits: Vec<String> = bits.into_values().rev().collect();
            format!(".{port}({{{}}})", bits.join(", "))
        };
        let ports: Vec<String> = ports.into_iter().map(connect).collect();
        text += &format!("SB_SPRAM256KA spram_{index}({});\n", ports.join(", "));
    }
    text
}

#[test]
#[ignore = "takes minutes, and needs Verilator"]
fn a_board_of_another_size_builds_and_its_netlist_runs_programs() {
    let (config, directory) = build_and_swap("small-45f", SMALL_ECP5, "--pinned-tools");
    let bitstream = fs::read(directory.join("reduceron.bit")).unwrap();
    assert_eq!(Chip::of_bitstream(&bitstream).unwrap().part, Part::Ecp5U45);
    // SYSCONFIG has come through the packed design, the placer and the swap.
    let settings = fs::read_to_string(directory.join("build/programmed.txt")).unwrap();
    let bank_8 = settings.split("\n\n").find(|it| it.contains(":BANKREF8"));
    assert!(bank_8.unwrap().contains("BANK.VCCIO 3V3"));
    assert!(settings.contains(".sysconfig MCCLK_FREQ 62"));
    each_change_is_found(&directory);
    exercise_ecp5_netlist(&config, &directory);
}

#[test]
#[ignore = "takes a long place and route, and needs Verilator"]
fn the_25f_netlist_runs_programs() {
    let (config, directory) = build_and_swap("ulx3s-25f", "preset = 'ulx3s-25f'", "--pinned-tools");
    exercise_ecp5_netlist(&config, &directory);
}

fn exercise_ecp5_netlist(config: &Config, directory: &Path) {
    let (directory, mut observer) = (directory.join("build"), drop);
    let mut build = BuildDirectory::new(&directory, Origin::Pinned, &mut observer).unwrap();
    let mut netlist = serde_json::from_slice(&build.read("netlist.json").unwrap()).unwrap();
    let rams = |file| routed_rams(&fs::read_to_string(directory.join(file)).unwrap());
    let swaps = rams("routed.txt").into_iter().zip(rams("programmed.txt"));
    swap_rams(&mut netlist, &swaps.collect());
    build.write("swapped.json", netlist.to_string()).unwrap();

    let script = "read_json swapped.json; delete t:$scopeinfo; delete =$paramod*; \
        chtype -map TRELLIS_IO BIDIRECTIONAL_PIN; \
        read_verilog -overwrite +/ecp5/cells_sim.v; \
        hierarchy -top reduceron; proc; flatten -wb; simplemap; opt -fast -purge -mux_bool -noff; \
        splitnets; rename -hide; opt_clean -purge; write_verilog -noattr gates.v";
    build.run(YOSYS, "gates", &["-p", script]).unwrap();
    let gates = fs::read_to_string(directory.join("gates.v")).unwrap();
    exercise(config, ecp5_stand_ins() + &gates, &directory);
}

fn ecp5_stand_ins() -> String {
    let list = |count: usize, item: &dyn Fn(usize) -> String| {
        (0..count).rev().map(item).collect::<Vec<_>>().join(", ")
    };
    let text = include_str!("ecp5_cells.v")
        .replace(
            "@INITVAL_DEFAULTS",
            &list(64, &|n| format!("INITVAL_{n:02X} = 0")),
        )
        .replace("@INITVALS", &list(64, &|n| format!("INITVAL_{n:02X}")));
    let bits = |bus: &Captures| list(bus[2].parse().unwrap(), &|n| format!("{}{n}", &bus[1]));
    let bus = Regex::new(r"@(\w+):(\d+)").unwrap();
    bus.replace_all(&text, bits).into_owned()
}

/// A block RAM's 2048 words of nine bits.
type Ram = Vec<u16>;

fn routed_rams(configuration: &str) -> Vec<Ram> {
    let numbered = configuration.split(".bram_init").skip(1).map(|ram| {
        let mut words = ram.split_whitespace();
        let number: u32 = words.next().unwrap().parse().unwrap();
        let word = |word| u16::from_str_radix(word, 16).unwrap();
        (number, words.take(2048).map(word).collect())
    });
    numbered.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// Gives each block RAM of the netlist what `ecpbram` gave its twin in the routed design.
fn swap_rams(netlist: &mut Value, swaps: &HashMap<Ram, Ram>) {
    let cells = netlist["modules"]["reduceron"]["cells"].as_object_mut();
    let rams = cells.unwrap().values_mut();
    let name = |row: usize| format!("INITVAL_{row:02X}");
    // Each row is a binary number of 16 pairs of words, with two spare bits above each pair.
    let place = |word: usize, bit: usize| 319 - (word % 32 / 2 * 20 + word % 2 * 9 + bit);
    for ram in rams.filter(|cell| cell["type"] == "DP16KD") {
        let parameters = &mut ram["parameters"];
        let row = |row| format!("{:0>320}", parameters[name(row)].as_str().unwrap_or(""));
        let rows: Vec<String> = (0..64).map(row).collect();
        let is_set = |word: usize, bit| rows[word / 32].as_bytes()[place(word, bit)] == b'1';
        let word = |word| (0..9).map(|bit| u16::from(is_set(word, bit)) << bit).sum();
        let old: Ram = (0..2048).map(word).collect();
        for (row, words) in swaps[&old].chunks(32).enumerate() {
            let mut digits = ['0'; 320];
            for (word, bit) in (0..32).flat_map(|word| (0..9).map(move |bit| (word, bit))) {
                digits[place(word, bit)] = ['0', '1'][usize::from(words[word] >> bit & 1)];
            }
            parameters[name(row)] = String::from_iter(digits).into();
        }
    }
}
