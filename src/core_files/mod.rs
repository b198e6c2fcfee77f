//! The files with which the core goes into a Verilog design: its Verilog, a FuseSoC core file, and
//! for a program, what to load and a testbench.

use anyhow::Result;
use reduceron_boards::TextFile;
use reduceron_formats::{Config, Image, TimerRate, address};
use reduceron_hdl::ports::{LoadWord, RESET_CLOCKS};
use reduceron_hdl::{load_words, print_core, print_wishbone_core};

const TESTBENCH: &str = "testbench";

/// How the core meets its devices and its far memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bus {
    Native,
    Wishbone,
}

/// `name` is that of the top module, and starts the name of each file but `testbench.v`.
pub fn core_files(
    config: &Config,
    name: &str,
    bus: Bus,
    program: Option<&Image>,
) -> Result<Vec<TextFile>> {
    let verilog = match bus {
        Bus::Native => print_core(config, name)?,
        Bus::Wishbone => print_wishbone_core(config, name)?,
    };
    let mut files = vec![(format!("{name}.v"), verilog)];
    let mut data_files = Vec::new();
    if let Some(image) = program {
        let image = image.fitted_to(config)?;
        let words = load_words(&image);
        data_files.push((format!("{name}_load.hex"), load_hex(&words)));
        let far_lines = far_hex(&image);
        let has_far_lines = !far_lines.is_empty();
        data_files.extend(has_far_lines.then(|| (format!("{name}_far.hex"), far_lines)));
        let text = testbench(config, name, bus, words.len(), has_far_lines);
        files.push((format!("{TESTBENCH}.v"), text));
    }
    let data_names = data_files.iter().map(|(name, _)| name.as_str());
    files.push((
        format!("{name}.core"),
        fusesoc_core(name, &data_names.collect::<Vec<_>>()),
    ));
    let files = files.into_iter().chain(data_files);
    Ok(files.map(|(name, text)| TextFile { name, text }).collect())
}

/// A line for each word: `{target, column, address, data}`.
fn load_hex(words: &[LoadWord]) -> String {
    let line = |word: &LoadWord| {
        let place = (word.target as u8) << 6 | word.column;
        format!("{place:02x}{:04x}{:08x}\n", word.address, word.data)
    };
    words.iter().map(line).collect()
}

/// In 32-bit words, each line after the address of its first.
fn far_hex(image: &Image) -> String {
    let line = |(address, words): (u32, [u32; 4])| {
        let text = words.map(|word| format!(" {word:08x}")).concat();
        format!("@{:x}{text}\n", address as usize * words.len())
    };
    image.far_lines().into_iter().map(line).collect()
}

fn testbench(config: &Config, name: &str, bus: Bus, words: usize, has_far_lines: bool) -> String {
    let rate = TimerRate::new(config.board.clock_mhz);
    let numbers = [
        ("LOAD_WORDS", words),
        ("RESET_CLOCKS", RESET_CLOCKS),
        ("SPINE", config.spine as usize),
        ("FAR_LINES", config.far.lines),
        ("RATE_MICROSECONDS", rate.microseconds as usize),
        ("RATE_CYCLES", rate.cycles as usize),
        ("PINS", config.board.wiring.gpio.len()),
    ];
    let addresses = [
        ("SERIAL", address::SERIAL),
        ("LEDS", address::LEDS),
        ("BUTTONS", address::BUTTONS),
        ("RESULT", address::RESULT),
        ("INPUT_ENDED", address::INPUT_ENDED),
        ("STANDARD_ERROR", address::STANDARD_ERROR),
        ("EXIT", address::EXIT),
        ("ARGUMENTS", address::ARGUMENTS),
        ("MESSAGE", address::MESSAGE),
        ("INPUT_WAITING", address::INPUT_WAITING),
        ("TIMER", address::TIMER),
        ("PIN_LEVELS", address::PIN_LEVELS),
        ("PIN_OUTPUTS", address::PIN_OUTPUTS),
        ("PIN_DIRECTIONS", address::PIN_DIRECTIONS),
    ];
    let mut parameters = numbers
        .map(|(name, value)| format!("    localparam {name} = {value};\n"))
        .concat();
    parameters += &addresses
        .map(|(name, value)| format!("    localparam {name} = 32'h{value:x};\n"))
        .concat();

    let mut wiring = String::new();
    let (memory, mut ports, memory_ports) = match bus {
        Bus::Native => (
            include_str!("native_memory.v"),
            ".bus$valid(request), .bus$write(writes), .bus$address(address), .bus$write_data(written),\n        \
             .bus$ready(answers), .bus$read_data(answer), .bus$unmapped(unmapped), .bus$end_of_input(ends)".to_owned(),
            ".memory$valid(far_request), .memory$write(far_writes), .memory$address(line),\n        \
             .memory$write_data(far_written), .memory$ready(1'b1), .memory$read_data(far_answer)",
        ),
        Bus::Wishbone => (
            include_str!("wishbone_memory.v"),
            ".devices$stb(request), .devices$we(writes), .devices$adr(address), .devices$dat_o(written),\n        \
             .devices$ack(answers && !unmapped), .devices$dat_i(answer), .devices_err(answers && unmapped),\n        \
             .devices_end(ends)".to_owned(),
            ".memory$stb(far_request), .memory$we(far_writes), .memory$adr(word),\n        \
             .memory$dat_o(far_written), .memory$ack(far_answers), .memory$dat_i(far_answer)",
        ),
    };
    if config.has_far_memory() {
        wiring += memory;
        ports += &format!(",\n        {memory_ports}");
    }
    if has_far_lines {
        wiring += &format!("    initial $readmemh(\"{name}_far.hex\", far_words);\n");
    }
    include_str!("testbench.v")
        .replace("    // @parameters\n", &parameters)
        .replace("    // @memory\n", &wiring)
        .replace("@ports", &ports)
        .replace("@name", name)
}

/// With the files that a testbench reads, it also has a target that simulates it under Icarus.
fn fusesoc_core(name: &str, data_files: &[&str]) -> String {
    let mut filesets = format!("  rtl:\n    files: [{name}.v]\n    file_type: verilogSource\n");
    let mut targets = format!("  default:\n    filesets: [rtl]\n    toplevel: \"{name}\"\n");
    if !data_files.is_empty() {
        filesets +=
            &format!("  bench:\n    files:\n      - {TESTBENCH}.v: {{file_type: verilogSource}}\n");
        for file in data_files {
            filesets += &format!("      - {file}: {{file_type: user, copyto: {file}}}\n");
        }
        targets += &format!(
            "  sim:\n    default_tool: icarus\n    filesets: [rtl, bench]\n    toplevel: {TESTBENCH}\n"
        );
    }
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "CAPI=2:\nname: \"::{name}:{version}\"\ndescription: The Reduceron, a graph-reduction processor\n\
         filesets:\n{filesets}targets:\n{targets}"
    )
}
