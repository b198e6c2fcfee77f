//! The core's Verilog under Verilator, in a process that runs ahead until it needs the bus.

use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use reduceron_formats::{Config, Image, SpinePolicy, StopCode};
use reduceron_hdl::ports::{RESET_CLOCKS, SETTLE_CLOCKS};
use reduceron_hdl::{
    CORE_MODULE, COUNTER_WORDS, Core, InnerSignal, load_words, print_core, verilog_ports,
    without_header,
};

use super::signals::{MEMORY_WORDS, Port, Sample, atom_names};
use super::{Answer, Error, Rtl};
use crate::verilator::{self, BuildError, Harness};

/// At every clock edge, Verilator evaluates all the logic that depends on the top module's inputs,
/// which here is nearly all of it. So the bench passes the inputs through registers, and the harness
/// clocks those with `strobe` only when an input changes.
fn bench(config: &Config, inner: &[InnerSignal]) -> String {
    let (mut ports, mut body) = (String::new(), String::new());
    for port in verilog_ports(&Core::new(config)) {
        let (name, member, top) = (&port.name, port.name.replace('$', "_"), port.width - 1);
        if name == "clock" || name.starts_with("memory$") {
            continue;
        } else if port.is_input {
            ports += &format!(",\n    input [{top}:0] next_{member}");
            body += &format!("    reg [{top}:0] {name} = 0;\n");
            body += &format!("    always @(posedge strobe) {name} <= next_{member};\n");
        } else {
            ports += &format!(",\n    output [{top}:0] {member}");
            body += &format!("    wire [{top}:0] {name};\n    assign {member} = {name};\n");
        }
    }
    if let Some(last) = inner.len().checked_sub(1) {
        ports += &format!(",\n    output [63:0] inner [0:{last}]");
    }
    for (index, signal) in inner.iter().enumerate() {
        body += &format!(
            "    assign inner[{index}] = 64'(core.{});\n",
            signal.reference
        );
    }
    let (lines, memory) = (config.far.lines.max(2), include_str!("far_memory.sv"));
    format!(
        "module bench(\n    input clock, input strobe, input preload, input [23:0] preload_address, \
         input [127:0] preload_data,\n    input [15:0] next_far_wait, output far_is_new, \
         output [6:0][31:0] far_request{ports});\n\
         localparam LINES = {lines}, HAS_PORT = {has_port}, CORES = {cores};\n\
         {body}{memory}    {CORE_MODULE} core(.*);\nendmodule\n",
        cores = config.cores,
        has_port = u8::from(config.has_far_memory()),
    )
}

/// Finding the cached executable means printing the Verilog, which takes longer than a short run.
/// So each process does it once for each machine.
pub fn build(
    config: &Config,
    inner: &[InnerSignal],
    on_build: &mut dyn FnMut(),
) -> Result<PathBuf, Error> {
    static BUILT: Mutex<Vec<(Config, Vec<InnerSignal>, PathBuf)>> = Mutex::new(Vec::new());
    let mut hardware = config.clone();
    if hardware.selectable_spine {
        hardware.spine = SpinePolicy::default();
    }
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((.., harness)) = built.iter().find(|it| it.0 == hardware && it.1 == inner) {
        return Ok(harness.clone());
    }
    let verilog = print_core(&hardware, CORE_MODULE)?;
    let harness = build_with_inner(&hardware, &verilog, &[], inner, on_build)?;
    built.push((hardware, inner.to_vec(), harness.clone()));
    Ok(harness)
}

/// The executable for `verilog`, which is the core for `config`, or an edited copy of it.
pub fn build_harness(
    config: &Config,
    verilog: &str,
    flags: &[&str],
    on_build: &mut dyn FnMut(),
) -> Result<PathBuf, BuildError> {
    build_with_inner(config, verilog, flags, &[], on_build)
}

fn build_with_inner(
    config: &Config,
    verilog: &str,
    flags: &[&str],
    inner: &[InnerSignal],
    on_build: &mut dyn FnMut(),
) -> Result<PathBuf, BuildError> {
    let ports = Port::ALL.iter().map(|port| port.name().replace('$', "_"));
    let atoms = (0..atom_names(&config.geometry).len()).map(|index| format!("trace_atoms_{index}"));
    let others = (0..config.cores - 1)
        .flat_map(|index| ["activities", "values"].map(|name| format!("trace_{name}_{index}")));
    let members = (ports.chain(atoms).chain(others)).map(|member| format!("core->{member}"));
    let members = members.chain((0..MEMORY_WORDS).map(|word| format!("core->far_request[{word}]")));
    let sample = members.collect::<Vec<_>>().join(", ");
    let main_cpp = format!(
        "#define SAMPLE {sample}\n#define RESET_CLOCKS {RESET_CLOCKS}\n\
         #define SETTLE_CLOCKS {SETTLE_CLOCKS}\n#define COUNTER_WORDS {COUNTER_WORDS}\n\
         #define CORES {}\n#define INNER_WORDS {}\n{}",
        config.cores,
        inner.len(),
        include_str!("harness.cpp")
    );
    let harness = Harness {
        verilog: &(without_header(verilog).to_owned() + &bench(config, inner)),
        top: "bench",
        main_cpp: &main_cpp,
        flags,
    };
    verilator::build(&harness, on_build)
}

pub struct Verilated {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    bytes: Vec<u8>,
    /// Room for the inner signals that the harness sends in each clock.
    inner: Vec<u64>,
}

impl Verilated {
    pub fn new(
        mut harness: Command,
        rehearsal: u64,
        config: &Config,
        image: &Image,
        inner_words: usize,
    ) -> io::Result<Self> {
        let mut process = harness
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let mut rtl = Self {
            process,
            input,
            output: BufReader::with_capacity(1 << 16, output),
            bytes: Vec::new(),
            inner: vec![0; inner_words],
        };
        let loads = load_words(image);
        let mut words = vec![config.spine as u64, loads.len() as u64];
        for load in loads {
            let (address, column) = (load.address.into(), load.column.into());
            words.extend([load.target as u64, address, column, load.data.into()]);
        }
        let far_lines = image.far_lines();
        words.push(far_lines.len() as u64);
        for (address, line) in far_lines {
            words.extend([address].into_iter().chain(line).map(u64::from));
        }
        if rehearsal > 0 {
            rtl.send(&words)?;
            rtl.send(&[rehearsal])?;
        }
        rtl.send(&words)?;
        rtl.send(&[0])?;
        Ok(rtl)
    }

    fn send(&mut self, words: &[u64]) -> io::Result<()> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        self.input.write_all(&bytes)
    }

    fn receive(&mut self, words: &mut [u64]) -> io::Result<()> {
        self.bytes.resize(size_of_val(words), 0);
        self.output.read_exact(&mut self.bytes)?;
        for (word, bytes) in words.iter_mut().zip(self.bytes.as_chunks().0) {
            *word = u64::from_ne_bytes(*bytes);
        }
        Ok(())
    }
}

impl Rtl for Verilated {
    const STEPS_BETWEEN_REPORTS: u64 = 1 << 16;

    fn sample(&mut self, sample: &mut Sample, is_recorded: bool) -> io::Result<()> {
        sample.inner.clear();
        let (mut inner, mut is_due) = (std::mem::take(&mut self.inner), [0]);
        while !inner.is_empty() && is_due == [0] {
            self.receive(&mut inner)?;
            self.receive(&mut is_due)?;
            sample.inner.extend(is_recorded.then(|| inner.clone()));
        }
        self.inner = inner;
        self.receive(&mut sample.words)
    }

    fn step(&mut self, answer: Option<Answer>, far_wait: Option<u64>) -> io::Result<()> {
        if let Some(wait) = far_wait {
            self.send(&[wait])?;
        }
        let Some(answer) = answer else { return Ok(()) };
        let is = |code| u64::from(answer == Err(code));
        let data = answer.unwrap_or(0).into();
        self.send(&[
            data,
            is(StopCode::UnmappedAddress),
            is(StopCode::EndOfInput),
        ])
    }

    fn counters(&mut self) -> io::Result<[u32; COUNTER_WORDS]> {
        let mut words = [0; COUNTER_WORDS];
        self.receive(&mut words)?;
        Ok(words.map(|word| word as u32))
    }
}

impl Drop for Verilated {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
