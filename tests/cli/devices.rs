//! The timer, the buttons, the pins and the look for input, without a board.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use reduceron::Config;

use crate::support::{Scratch, finish, read};

const BLINK: &str = "examples/devices/blink.fl";

/// Uses each of the board's own devices, with the input `k`. Every engine must print [`PROBED`].
pub const PROBE: &str = "
main = getTime (\\start -> setPins 5 (setDirections 14 (setDirection 0 True (setPin 2 False (
  getPins (\\levels -> getPin 0 (\\isHigh -> delay 20 (getTime (\\end -> awaitKey (\\key ->
  [levels, fromEnum isHigh, fromEnum (end - start > 20), key]))))))))))
awaitKey f = inputWaiting (\\hasKey -> if hasKey then getByte f else awaitKey f)
";
pub const PROBED: &str = "[241,1,1,107]\n";

/// A line of a pin log. Its columns are turned round, so that bit 0 comes first.
#[derive(Debug)]
struct Line {
    seconds: f64,
    leds: Vec<u8>,
    pins: Vec<u8>,
}

fn log(scratch: &Scratch) -> Vec<Line> {
    let line = |text: &str| {
        let columns: Vec<&str> = text.split(' ').collect();
        Line {
            seconds: columns[0].parse().unwrap(),
            leds: columns[1].bytes().rev().collect(),
            pins: columns[3].bytes().rev().collect(),
        }
    };
    scratch.read("log").lines().skip(1).map(line).collect()
}

/// The lines at which a signal has just taken this level.
fn edges(log: &[Line], level: u8, signal: impl Fn(&Line) -> u8) -> Vec<&Line> {
    let pairs = log.iter().zip(&log[1..]);
    let edges = pairs.filter(|(before, after)| signal(before) != level && signal(after) == level);
    edges.map(|(_, after)| after).collect()
}

fn blinks_once_a_second(board: &str, seconds: usize) {
    let scratch = Scratch::with(&[("blink.fl", &read(BLINK))]);
    let mhz = Config::preset(board).unwrap().board.clock_mhz;
    let cycles = ((seconds as f64 + 0.01) * mhz * 1e6) as u64;
    for level in 0..=2 {
        let run = format!("run blink.fl --board {board} -O{level} --max-cycles {cycles}");
        (scratch.run(&format!("{run} --pin-log log"))).fails(3, "cycle limit");
        let log = log(&scratch);
        let rises = edges(&log, b'1', |line| line.leds[0]);
        assert_eq!(rises.len(), seconds + 1, "-O{level}: {log:?}");
        for pair in rises.windows(2) {
            let period = pair[1].seconds - pair[0].seconds;
            assert!((period - 1.0).abs() < 0.001, "-O{level}: {period} s");
        }
    }
}

#[test]
fn the_85f_blinks_once_a_second_at_every_level() {
    blinks_once_a_second("ulx3s-85f", 1);
}

#[test]
fn the_icebreaker_blinks_once_a_second_at_every_level() {
    blinks_once_a_second("icebreaker", 5);
}

#[test]
fn the_blinker_goes_on_while_a_pipe_is_quiet_and_then_answers_its_keys() {
    let presses = "\u{feff}# Out of order.\r0.3 release 2\r\n\n0.1 press 2 # The last button.";
    let scratch = Scratch::with(&[("blink.fl", &read(BLINK)), ("presses", presses)]);
    let line = "run blink.fl --board icebreaker --presses presses --pin-log /dev/stderr";
    let mut command = scratch.command(line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    // The times are cut to tenths of a second.
    let coarse = |line: String| format!("{} {}", &line[..3], &line[12..18]);
    let first = lines.by_ref().skip(1).take(7).map(Result::unwrap);
    let expected = [
        "0.0 00 000",
        "0.0 01 000",
        "0.1 01 100",
        "0.1 11 100",
        "0.3 11 000",
        "0.3 01 000",
        "0.5 00 000",
    ];
    assert_eq!(first.map(coarse).collect::<Vec<_>>(), expected);
    child.stdin.as_ref().unwrap().write_all(b"ffxsq").unwrap();
    lines.for_each(drop);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.stdout, b"500 ms\n250 ms\n500 ms\n()\n");
}

#[test]
fn the_spi_driver_talks_to_a_chip_that_is_played_from_a_file() {
    let [select, data_out, data_in, clock] = [0, 1, 2, 3];
    let scratch = Scratch::with(&[("spi.hs", &read("examples/devices/spi.hs"))]);
    let word_on = |log: &[Line], pin: usize| {
        let rises = edges(log, b'1', |line| line.pins[clock]);
        assert_eq!(rises.len(), 32);
        assert!(rises.iter().all(|line| line.pins[select] == b'0'));
        let bit = |line: &&Line| u32::from(b"1H".contains(&line.pins[pin]));
        rises.iter().fold(0, |word, line| word << 1 | bit(line))
    };
    for board in ["ulx3s-85f", "icebreaker"] {
        let run = format!("run spi.hs --board {board} --pin-log log");
        assert_eq!(scratch.run(&run).succeeds(), "[255,255,255]\n");
        let alone = log(&scratch);
        assert_eq!(word_on(&alone, data_out), 0x9f00_0000);
        assert_eq!(alone.last().unwrap().pins, b"10H0HHHH");

        // The chip gives each bit when the clock goes low, as it first does on becoming an output.
        let identity: u32 = 0x00ef_4018;
        let falls = edges(&alone, b'0', |line| line.pins[clock]);
        let answer = |(line, place): (&&Line, u32)| {
            let level = ["low", "high"][(identity >> place & 1) as usize];
            format!("{:.9} {level} {data_in}\n", line.seconds)
        };
        let chip: String = falls.iter().zip((0..32).rev()).map(answer).collect();
        scratch.write("chip", chip);
        let answered = scratch.run(&format!("{run} --presses chip"));
        assert_eq!(answered.succeeds(), "[239,64,24]\n");
        assert_eq!(word_on(&log(&scratch), data_in), identity);
    }
}

#[test]
fn both_languages_and_the_rtl_see_the_same_devices() {
    let haskell = "import Reduceron.Board
main = do
  setPins 5 >> setDirections 14 >> setDirection 0 True >> setPin 2 False >> setPin 32 False
  flags <- sequence [getPin 0, inputWaiting]
  levels <- getPins
  key <- getByte
  print (levels : map fromEnum flags ++ [key])";
    let scratch = Scratch::with(&[("p.fl", PROBE), ("p.hs", haskell)]);
    for line in [
        "run p.fl",
        "run p.fl -O0",
        "run p.hs",
        "sim p.fl --board icebreaker",
    ] {
        assert_eq!(finish(&mut scratch.command(line), b"k").succeeds(), PROBED);
    }
    let fewer = "run p.fl --set board.wiring.gpio=['A9','B9']";
    let ran = finish(&mut scratch.command(fewer), b"k");
    assert_eq!(ran.succeeds(), "[1,1,1,107]\n");
    (scratch.run("run p.fl --set board.wiring.gpio=[]")).fails(3, "address");
}

#[test]
fn delays_are_never_short_even_while_the_timer_wraps_round() {
    let flite = "main = delay minBound (delay maxBound (delay maxBound (
        getTime (\\now -> delayUntil (now + 1000000) ()))))";
    let haskell = "import Reduceron.Board
main = delay (-1) >> delay 4294967294 >> getTime >>= \\now -> delayUntil (now + 1000000)";
    let scratch = Scratch::with(&[("p.fl", flite), ("p.hs", haskell)]);
    for file in ["p.fl", "p.hs"] {
        // At this clock a cycle is a millisecond.
        let run = format!("run {file} --set board.clock-mhz=0.001 --stats s --max-cycles 5000000");
        scratch.run(&run).succeeds();
        let cycles = scratch.json("s")["cycles"].as_u64().unwrap();
        assert!((4_295_967..4_296_500).contains(&cycles), "{file}: {cycles}");
    }
}

#[test]
fn a_wrong_file_of_presses_is_refused_with_its_line() {
    let scratch = Scratch::with(&[("p.fl", "main = 1")]);
    for (line, reason) in [
        ("1 press", "presses:2: a line has a time"),
        ("-1 press 0", "-1 is not a time"),
        ("inf press 0", "inf is not a time"),
        ("1 push 0", "push is not press"),
        ("1 press 6", "there is no button 6: the board has 6"),
        ("1 low x", "there is no pin x"),
    ] {
        scratch.write("presses", format!("0 press 0\n{line}"));
        scratch.run("run p.fl --presses presses").fails(1, reason);
    }
    (scratch.run("run p.fl --presses presses --pin-log presses")).fails(1, "it is the input");
}
