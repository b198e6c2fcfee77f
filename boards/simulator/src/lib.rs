//! A board's Verilog, running under Verilator.

#[cfg(unix)]
mod controls;
#[cfg(unix)]
mod terminal;

#[cfg(unix)]
pub use controls::Controls;
#[cfg(unix)]
pub use terminal::Terminal;

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use reduceron_boards::rtl::{clock_rate, clocks_per_bit};
use reduceron_boards::{Sources, TOP_MODULE};
use reduceron_formats::{Config, MAX_PINS, Pin};
use reduceron_hdl::without_header;
use reduceron_sim::verilator::{self, Harness};

/// How long a read waits for the board before it times out.
const POLL: Duration = Duration::from_millis(10);

/// The first of each pair of bytes to the harness, or from it.
enum Tag {
    Serial,
    Reset,
    Buttons,
    Leds,
}

const PRESS_RESET: [u8; 2] = [Tag::Reset as u8, 0];

/// A model of the SDRAM, which ends the simulation if the controller breaks one of its rules.
pub const SDRAM_CHIP: &str = include_str!("sdram_chip.v");
const SDRAM_PINS: [(&str, usize); 10] = [
    ("clock", 1),
    ("clock_enable", 1),
    ("select_n", 1),
    ("ras_n", 1),
    ("cas_n", 1),
    ("we_n", 1),
    ("bank", 2),
    ("address", 13),
    ("mask", 2),
    ("data", 16),
];

pub fn chip_period_ps(config: &Config) -> u32 {
    (1e6 / (config.board.clock_mhz * clock_rate(config) as f64)).round() as u32
}

/// A design with the top level's ports, and how to build it.
pub struct Design {
    pub verilog: String,
    /// A Verilog expression that is high while only the host can make anything happen.
    pub idle: &'static str,
    /// More arguments for Verilator.
    pub flags: Vec<String>,
}

impl Design {
    /// The RTL of a board.
    pub fn of(config: &Config) -> Result<Self> {
        Ok(Self {
            // Machines that differ only in name then share a build.
            verilog: without_header(&Sources::new(config)?.verilog.text).into(),
            idle: "board.shell$idle",
            flags: Vec::new(),
        })
    }

    /// The timer of [a board's RTL](Self::of) then tells the computer's time. Left to count clocks,
    /// it runs as slowly as the simulation does.
    pub fn with_wall_clock(mut self) -> Self {
        self.flags.push("-DWALL_CLOCK".into());
        self
    }
}

/// Reads and writes are the bytes on the serial pins.
pub struct SimulatedBoard {
    process: Child,
    requests: ChildStdin,
    output: Receiver<Vec<u8>>,
    unread: io::Cursor<Vec<u8>>,
    leds: Arc<AtomicU8>,
}

impl SimulatedBoard {
    /// Powers the board on with the memory files in `directory`, which it no longer needs after.
    pub fn start(
        config: &Config,
        design: &Design,
        directory: &Path,
        on_build: &mut dyn FnMut(),
    ) -> Result<Self> {
        let verilog = format!("{}\n{}", design.verilog, bench(config, design.idle));
        let flags: Vec<&str> = design.flags.iter().map(String::as_str).collect();
        let harness = Harness {
            verilog: &verilog,
            top: "bench",
            main_cpp: include_str!("harness.cpp"),
            flags: &flags,
        };
        let mut process = Command::new(std::path::absolute(verilator::build(&harness, on_build)?)?)
            .args([clocks_per_bit(&config.board)?, clock_rate(config)].map(|it| it.to_string()))
            .current_dir(directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the simulation")?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (requests, mut bytes) = pipes.context("the simulation has no pipes")?;
        (bytes.read_exact(&mut [0])).context("the simulation ended as it started")?;
        let (sender, output) = sync_channel(4);
        let leds = Arc::<AtomicU8>::default();
        let shown = leds.clone();
        thread::spawn(move || sort_reports(bytes, &sender, &shown));
        Ok(Self {
            process,
            requests,
            output,
            unread: io::Cursor::default(),
            leds,
        })
    }

    /// Presses and releases the button, once all that was written has been sent.
    pub fn press_reset(&mut self) -> io::Result<()> {
        self.requests.write_all(&PRESS_RESET)
    }
}

/// Passes on what the harness says, until either side has gone.
fn sort_reports(reports: ChildStdout, serial: &SyncSender<Vec<u8>>, leds: &AtomicU8) {
    let mut reports = BufReader::new(reports);
    let (mut pair, mut bytes) = ([0; 2], Vec::new());
    while reports.read_exact(&mut pair).is_ok() {
        match pair {
            [tag, lit] if tag == Tag::Leds as u8 => leds.store(lit, Ordering::Relaxed),
            [_, byte] => bytes.push(byte),
        }
        let is_due = reports.buffer().is_empty() && !bytes.is_empty();
        if is_due && serial.send(std::mem::take(&mut bytes)).is_err() {
            break;
        }
    }
}

fn serial_requests(bytes: &[u8]) -> Vec<u8> {
    bytes
        .iter()
        .flat_map(|&byte| [Tag::Serial as u8, byte])
        .collect()
}

/// The module `bench`, which has the same ports on every board, and the board's SDRAM inside it.
/// Its clock is [`clock_rate`] times the core's.
pub fn bench(config: &Config, idle: &str) -> String {
    let wiring = &config.board.wiring;
    let (mut wires, mut ports) = (String::new(), String::new());
    let inverted = |pin: &Pin| format!("^ 1'b{}", u8::from(pin.is_active_low()));
    if let Some(pin) = &wiring.reset {
        ports += &format!(", .reset_button(reset {})", inverted(pin));
    }
    for (index, pin) in wiring.buttons.iter().enumerate() {
        ports += &format!(", .buttons${index}(buttons[{index}] {})", inverted(pin));
    }
    for (index, pin) in wiring.leds.iter().enumerate() {
        let lit = format!("led_{index} {}", inverted(pin));
        wires += &format!("wire led_{index};\n    assign leds[{index}] = {lit};\n    ");
        ports += &format!(", .leds${index}(led_{index})");
    }
    for absent in wiring.leds.len()..MAX_PINS {
        wires += &format!("assign leds[{absent}] = 1'b0;\n    ");
    }
    for index in 0..wiring.gpio.len() {
        wires += &format!("tri1 gpio_{index};\n    ");
        ports += &format!(", .gpio${index}(gpio_{index})");
    }
    let mut model = "";
    if config.has_far_memory() {
        for (pin, width) in SDRAM_PINS {
            wires += &format!("wire [{}:0] sdram_{pin};\n    ", width - 1);
            ports += &format!(", .sdram${pin}(sdram_{pin})");
        }
        let pins = SDRAM_PINS.map(|(pin, _)| format!(".{pin}(sdram_{pin})"));
        let (period, pins) = (chip_period_ps(config), pins.join(", "));
        wires += &format!("sdram_chip #(.PERIOD_PS({period})) chip({pins});");
        model = SDRAM_CHIP;
    }
    model.to_owned()
        + &include_str!("bench.v")
            .replace("@wires", &wires)
            .replace("@top", TOP_MODULE)
            .replace("@ports", &ports)
            .replace("@idle", idle)
}

impl Read for SimulatedBoard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            self.unread = match self.output.recv_timeout(POLL) {
                Ok(bytes) => io::Cursor::new(bytes),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.unread.read(buffer)
    }
}

impl Write for SimulatedBoard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.requests.write_all(&serial_requests(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for SimulatedBoard {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
