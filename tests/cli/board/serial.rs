//! `load` against `virtual-board`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use reduceron_board_simulator::{Design, SimulatedBoard, Terminal};
use reduceron_boards::hex_files;
use reduceron_boards::rtl::quicken_line;
use reduceron_formats::Config;
use reduceron_host::{Error, open_port};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};

use super::{CONSTANTS, CONSTANTS_OUTPUT, lacks, load_over, outgrowing};
use crate::devices::{PROBE, PROBED};
use crate::support::{Ran, Scratch, finish, interrupt, read};

/// Generous, for a busy machine: only a failure waits this long.
const PATIENCE: Duration = Duration::from_secs(20);
const FOREVER: &str = "again n = emit 'x' (again (n + 1))\nmain = again 0";
const SILENT_FOREVER: &str = "again n = again (n + 1)\nmain = emit 'x' (again 0)";
const WAITING: &str = "main = emit 'x' (ld32 0 0 (\\c -> c))";

struct VirtualBoard {
    process: Child,
    port: String,
    /// Each state of the LEDs and the buttons.
    panels: Receiver<String>,
    scratch: Scratch,
    patience: Duration,
}

impl VirtualBoard {
    fn start(options: &str) -> Self {
        let scratch = Scratch::with(&[("built-in.fl", CONSTANTS)]);
        let mut command = scratch.command(&format!("virtual-board {options}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let (notes, (sender, panels)) = (BufReader::new(process.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            for note in notes.lines().map_while(Result::ok) {
                match note.starts_with("LEDs") {
                    true => drop(sender.send(note)),
                    false => eprintln!("{note}"),
                }
            }
        });
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let port = lines.next().unwrap().unwrap();
        Self {
            process,
            port,
            panels,
            scratch,
            patience: PATIENCE,
        }
    }

    fn await_panel(&self, panel: &str) {
        while self.panels.recv_timeout(PATIENCE).expect(panel) != panel {}
    }

    fn command(&self, arguments: &str) -> Command {
        let (port, seconds) = (&self.port, PATIENCE.as_secs());
        (self.scratch).command(&format!(
            "load {arguments} --port {port} --timeout {seconds}"
        ))
    }

    fn load(&self, source: &str, options: &str, input: &[u8]) -> Ran {
        self.scratch.write("p.fl", source);
        finish(&mut self.command(&format!("p.fl {options}")), input)
    }

    /// Returns once the program has printed something.
    fn launch(&self, source: &str) -> Child {
        self.scratch.write("running.fl", source);
        let mut command = self.command("running.fl --stats running.json");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child
    }

    fn load_damaged(
        &self,
        source: &str,
        input: &'static [u8],
        damage: Damage,
    ) -> Result<(String, usize), Error> {
        // While another test starts a process, the child holds a copy of the port that we last closed.
        let attempts = (0..200).map(|attempt| {
            std::thread::sleep(Duration::from_millis(attempt));
            open_port(&self.port, 1_000_000)
        });
        let mut line = Damaged {
            port: attempts.flatten().next().expect("the port stays busy"),
            damage,
            count: 0,
        };
        load_over(&mut line, source, input, self.patience)
    }
}

impl Drop for VirtualBoard {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// What happens to a line, at a count of the bytes in one direction.
#[derive(Clone, Copy, Debug)]
enum Damage {
    FlipSent(usize, u8),
    DropSent(usize, usize),
    /// The host is cut off.
    Truncate(usize),
    FlipReceived(usize, u8),
    DropReceived(usize, usize),
}

struct Damaged<P> {
    port: P,
    damage: Damage,
    count: usize,
}

impl<P> Damaged<P> {
    fn spoil(&mut self, bytes: &[u8]) -> Vec<u8> {
        use Damage::*;
        let places = self.count..;
        self.count += bytes.len();
        let spoil = |(place, &byte): (usize, &u8)| match self.damage {
            FlipSent(at, bit) | FlipReceived(at, bit) if place == at => Some(byte ^ 1 << bit),
            DropSent(at, n) | DropReceived(at, n) if (at..at + n).contains(&place) => None,
            Truncate(at) if place >= at => None,
            _ => Some(byte),
        };
        places.zip(bytes).filter_map(spoil).collect()
    }

    fn spoils_received(&self) -> bool {
        matches!(
            self.damage,
            Damage::FlipReceived(..) | Damage::DropReceived(..)
        )
    }
}

impl<P: Read> Read for Damaged<P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.port.read(buffer)?;
        if !self.spoils_received() {
            return Ok(count);
        }
        match self.spoil(&buffer[..count]).as_slice().read(buffer)? {
            0 => Err(io::ErrorKind::TimedOut.into()),
            count => Ok(count),
        }
    }
}

impl<P: Write> Write for Damaged<P> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.damage {
            Damage::Truncate(at) if self.count > at => return Err(io::ErrorKind::BrokenPipe.into()),
            _ if self.spoils_received() => return self.port.write(bytes),
            _ => {}
        }
        let spoilt = self.spoil(bytes);
        self.port.write_all(&spoilt).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.port.flush()
    }
}

#[test]
fn one_board_runs_many_programs_and_survives_their_mishaps() {
    if lacks(&["verilator"]) {
        return;
    }
    let board = VirtualBoard::start("--board ulx3s-25f --program built-in.fl");
    let check = |options| {
        assert_eq!(
            board.load(CONSTANTS, options, b"").succeeds(),
            CONSTANTS_OUTPUT
        )
    };

    check("--stats board.json --spine append");
    let run = "run p.fl --board ulx3s-25f --spine append --stats model.json";
    board.scratch.run(run).succeeds();
    let [on_board, on_model] = ["board.json", "model.json"].map(|name| board.scratch.json(name));
    for key in ["result", "allocations", "heap_reads", "spine_appends"] {
        assert_eq!(on_board[key], on_model[key], "{key}");
    }
    assert!(on_board["cycles"].as_u64() >= on_model["cycles"].as_u64());

    let fault = "f [] = 0\nf (x : xs) = div 1 x + f xs\nmain = f [1, 0]";
    board.load(fault, "", b"").fails(3, "division by zero");

    // More than the board's queue holds, and then its end.
    let (shout, text) = (read("examples/shout.fl"), "more input\n".repeat(40));
    let shouted = board.load(&shout, "", text.as_bytes());
    assert_eq!(shouted.succeeds(), text.to_uppercase());

    board.scratch.write("p.fl", crate::process::COPY);
    let copied = finish(board.command("p.fl").args(["--", "-x", "é", ""]), b"in");
    assert_eq!((copied.status, &*copied.stdout), (Some(7), "-x|é||-x|é||"));
    assert!(copied.stderr.starts_with("in"), "{copied:?}");
    let message = "main = st32 0xffffff04 'x' (error \"literal\")";
    board.load(message, "", b"").fails(3, "fault: x, ");

    let interrupted = board.launch(SILENT_FOREVER);
    board.load(CONSTANTS, "", b"").fails(1, "is busy");
    let halt = |child| {
        interrupt(child);
        let stats = board.scratch.json("running.json");
        assert!(stats["fault"] == "interrupted" && stats["cycles"].as_u64() > Some(0));
        std::fs::remove_file(board.scratch.path("running.json")).unwrap();
    };
    halt(interrupted);
    halt(board.launch(WAITING));
    check("");

    // Nothing halts this one, so the board is still printing when the next host comes.
    let mut killed = board.launch(FOREVER);
    killed.kill().unwrap();
    killed.wait().unwrap();
    for damage in [Damage::FlipSent(200, 3), Damage::DropSent(300, 1)] {
        let (output, retries) = board.load_damaged(CONSTANTS, b"", damage).unwrap();
        assert_eq!(
            (output.as_str(), retries),
            (CONSTANTS_OUTPUT, 1),
            "{damage:?}"
        );
    }
    let cut_off = board.load_damaged(CONSTANTS, b"", Damage::Truncate(400));
    assert!(matches!(cut_off, Err(Error::Port(_))), "{cut_off:?}");

    board.scratch.run("compile p.fl -o other.red").succeeds();
    finish(&mut board.command("other.red"), b"").fails(1, "built for ulx3s-85f");
    (board.load(CONSTANTS, "--board icebreaker", b"")).fails(1, "the board is ulx3s-25f");
    let data = board.load("main = [(1, Just (0 - 2))]", "", b"");
    assert_eq!(data.succeeds(), "[(1,Just (-2))]\n");
}

/// A terminal, as its keyboard and as a program's standard input.
fn keyboard() -> (File, File) {
    let keys = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&keys)
        .and_then(|()| pty::unlockpt(&keys))
        .unwrap();
    let name = pty::ptsname(&keys, Vec::new()).unwrap();
    let input = rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty());
    (keys.into(), input.unwrap().into())
}

#[test]
fn a_virtual_board_keeps_real_time_shows_its_leds_and_takes_keys() {
    if lacks(&["verilator"]) {
        return;
    }
    let board = VirtualBoard::start("--board ulx3s-25f");
    assert_eq!(board.load(PROBE, "", b"k").succeeds(), PROBED);
    // This is 100 million clocks, which the simulation could not take in that time.
    let started = Instant::now();
    board.load("main = delay 2000000 0", "", b"").succeeds();
    assert!((Duration::from_secs(2)..PATIENCE).contains(&started.elapsed()));

    let mirror = "main = emit 'x' (mirror 128)
mirror top = getButtons (\\buttons -> setLeds (top + buttons) (
  inputWaiting (\\hasKey -> if hasKey then getByte id else mirror top)))";
    board.scratch.write("p.fl", mirror);
    let (mut keys, input) = keyboard();
    let waits_for_enter = || {
        tcgetattr(&input)
            .unwrap()
            .local_modes
            .contains(LocalModes::ICANON)
    };
    let mut command = board.command("p.fl --raw");
    command.stdin(input.try_clone().unwrap());
    let mut load = command.stdout(Stdio::piped()).spawn().unwrap();
    load.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(!waits_for_enter());

    let mut buttons = board.process.stdin.as_ref().unwrap();
    buttons.write_all(b"057").unwrap();
    board.await_panel("LEDs ●○●○○○○●  buttons ●○○○○●");
    buttons.write_all(b"0").unwrap();
    board.await_panel("LEDs ●○●○○○○○  buttons ●○○○○○");
    keys.write_all(b"k").unwrap();
    assert_eq!(load.wait_with_output().unwrap().stdout, b"107\n");
    assert!(waits_for_enter());
    buttons.write_all(b"r").unwrap();
    board.await_panel("LEDs ○○○●○○○○  buttons ●○○○○○");
}

#[test]
fn a_program_that_outgrows_the_chip_takes_the_models_cycles() {
    if lacks(&["verilator"]) {
        return;
    }
    let machine = "--board ulx3s-25f";
    let board = VirtualBoard::start(machine);
    let config = Config::preset("ulx3s-25f").unwrap();
    let (source, answer) = outgrowing(&config);
    let printed = board.load(&format!("{source}main = answer"), "", b"");
    assert_eq!(printed.succeeds(), format!("{answer}\n"));

    // This one ends before it has waited for the serial line.
    let silent = format!("{source}main = div 1 (answer - {answer})");
    (board.load(&silent, "--stats board.json", b"")).fails(3, "division by zero");
    let run = format!("run p.fl {machine} --stats model.json");
    board.scratch.run(&run).fails(3, "division by zero");
    let [on_board, on_model] = ["board.json", "model.json"].map(|name| board.scratch.json(name));
    assert_eq!(on_board, on_model);
}

#[test]
#[ignore = "builds two more boards under Verilator"]
fn each_derived_preset_runs_a_program_that_outgrows_the_chip() {
    let mut names = Config::preset_names();
    names.retain(|name| !Config::base_preset_names().contains(name));
    assert!(!names.is_empty());
    for name in names {
        let board = VirtualBoard::start(&format!("--board {name}"));
        let (source, answer) = outgrowing(&Config::preset(name).unwrap());
        let printed = board.load(&format!("{source}main = answer"), "", b"");
        assert_eq!(printed.succeeds(), format!("{answer}\n"), "{name}");
    }
}

#[test]
#[ignore = "builds another board under Verilator"]
fn a_board_without_its_sdram_says_so_at_load() {
    // At this clock the chip runs no faster than the core, so the bench can simply leave it out.
    let machine = "board.clock-mhz = 60.0";
    let mut config = Config::from_toml(machine, "ulx3s-25f").unwrap();
    quicken_line(&mut config);
    let (scratch, design) = (Scratch::with(&[("p.fl", "main = 1")]), Design::of(&config));
    for file in hex_files(&config, None).unwrap() {
        scratch.write(&file.name, file.text);
    }
    config.far.lines = 0;
    let board = SimulatedBoard::start(&config, &design.unwrap(), &scratch.path(""), &mut || ());
    let terminal = Terminal::open().unwrap();
    let load = format!("load p.fl --timeout 60 --port {}", terminal.path);
    std::thread::spawn(move || terminal.serve(board.unwrap()));
    scratch
        .run(&load)
        .fails(3, "SDRAM failed its power-on test");
}

#[test]
#[ignore = "takes minutes"]
fn no_damage_gives_a_wrong_answer() {
    let (mut board, shout) = (
        VirtualBoard::start("--board ulx3s-25f"),
        read("examples/shout.fl"),
    );
    let input = b"the quick brown fox";
    let mut line = Damaged {
        port: open_port(&board.port, 1_000_000).unwrap(),
        damage: Damage::DropSent(0, 0),
        count: 0,
    };
    load_over(&mut line, &shout, input, PATIENCE).unwrap();
    let sent = line.count;
    drop(line);
    board.patience = Duration::from_secs(4);

    let (mut random, mut right, mut refused) = (fastrand::Rng::with_seed(1), 0, 0);
    for round in 0..100 {
        // The greeting, the program, or the input.
        let at = [
            random.usize(..8),
            random.usize(..sent),
            sent - random.usize(1..50),
        ][round % 3];
        let damage = match round % 5 {
            0 => Damage::FlipSent(at, random.u8(..8)),
            1 => Damage::DropSent(at, random.usize(1..4)),
            2 => Damage::Truncate(at),
            3 => Damage::FlipReceived(random.usize(..480), random.u8(..8)),
            _ => Damage::DropReceived(random.usize(..480), random.usize(1..4)),
        };
        match board.load_damaged(&shout, input, damage) {
            Ok((output, _)) => {
                assert_eq!(output, "THE QUICK BROWN FOX", "{damage:?}");
                right += 1;
            }
            Err(_) => refused += 1,
        }
    }
    eprintln!("{right} right answers, and {refused} errors");
    assert!(right > 0 && refused > 0);
    assert_eq!(board.load(CONSTANTS, "", b"").succeeds(), CONSTANTS_OUTPUT);
}

#[test]
fn a_port_without_a_board_is_named_in_the_error() {
    let (scratch, silent) = (
        Scratch::with(&[("p.fl", "main = 1")]),
        Terminal::open().unwrap(),
    );
    let load = |port: &str| scratch.run(&format!("load p.fl --timeout 1 --port {port}"));
    load("absent").fails(1, "there is no serial port absent");
    load("p.fl").fails(1, "cannot open p.fl as a serial port");
    load(&silent.path).fails(1, &format!("{}: nothing answered", silent.path));
}
