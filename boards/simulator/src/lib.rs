//! A board's Verilog, running under Verilator.

#[cfg(unix)]
mod terminal;

#[cfg(unix)]
pub use terminal::Terminal;

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use reduceron_boards::rtl::{clock_rate, clocks_per_bit};
use reduceron_boards::{Sources, TOP_MODULE};
use reduceron_formats::Config;
use reduceron_hdl::without_header;
use reduceron_sim::verilator::{self, Harness};

/// How long a read waits for the board before it times out.
const POLL: Duration = Duration::from_millis(10);

/// The first of each pair of bytes to the harness.
const SERIAL_BYTE: u8 = 0;
const PRESS_RESET: u8 = 1;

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
}

/// Reads and writes are the bytes on the serial pins.
pub struct SimulatedBoard {
    process: Child,
    requests: ChildStdin,
    output: Receiver<Vec<u8>>,
    unread: io::Cursor<Vec<u8>>,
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
        thread::spawn(move || {
            let mut buffer = [0; 1024];
            while let Ok(count @ 1..) = bytes.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Ok(Self {
            process,
            requests,
            output,
            unread: io::Cursor::default(),
        })
    }

    /// Presses and releases the button, once all that was written has been sent.
    pub fn press_reset(&mut self) -> io::Result<()> {
        self.requests.write_all(&[PRESS_RESET, 0])
    }
}

fn serial_requests(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().flat_map(|&byte| [SERIAL_BYTE, byte]).collect()
}

/// The module `bench`, which has the same ports on every board, and the board's SDRAM inside it.
/// Its clock is [`clock_rate`] times the core's.
pub fn bench(config: &Config, idle: &str) -> String {
    let wiring = &config.board.wiring;
    let buttons = wiring.buttons.iter().enumerate();
    let released: String = buttons
        .map(|(index, pin)| format!(", .buttons${index}(1'b{})", u8::from(pin.is_active_low())))
        .collect();
    let reset = wiring.reset.as_ref().map_or(String::new(), |pin| {
        format!(
            ", .reset_button(reset ^ 1'b{})",
            u8::from(pin.is_active_low())
        )
    });
    let pins = 0..wiring.gpio.len();
    let pull_ups: String = (pins
        .clone()
        .map(|index| format!("tri1 gpio_{index};\n    ")))
    .collect();
    let gpio: String = (pins.map(|index| format!(", .gpio${index}(gpio_{index})"))).collect();
    let (mut model, mut chip, mut sdram) = ("", String::new(), String::new());
    if config.has_far_memory() {
        for (pin, width) in SDRAM_PINS {
            chip += &format!("wire [{}:0] sdram_{pin};\n    ", width - 1);
            sdram += &format!(", .sdram${pin}(sdram_{pin})");
        }
        let pins = SDRAM_PINS.map(|(pin, _)| format!(".{pin}(sdram_{pin})"));
        let (period, pins) = (chip_period_ps(config), pins.join(", "));
        chip += &format!("sdram_chip #(.PERIOD_PS({period})) chip({pins});");
        model = SDRAM_CHIP;
    }
    format!(
        "{model}/* verilator lint_off PINMISSING */
module bench(input clock, input serial_in, input reset, output serial_out, output idle);
    {pull_ups}{chip}
    {TOP_MODULE} board(.oscillator(clock), .serial_in(serial_in), .serial_out(serial_out)
        {reset}{released}{gpio}{sdram});
    assign idle = {idle};
endmodule
"
    )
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
