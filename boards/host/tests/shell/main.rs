//! The host's code against the board's shell, under rust-hdl's simulator.

#![allow(clippy::unwrap_used)]

mod testbench;

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reduceron_boards::boot_rom;
use reduceron_boards::protocol::{Control, RECORD_BYTES, transfer};
use reduceron_formats::address::*;
use reduceron_formats::{SpinePolicy, StopCode};
use reduceron_hdl::ports::{LoadTarget, LoadWord};
use reduceron_host::{Finish, Link, Streams};

use testbench::Access::{Load, Store};
use testbench::{Access, Bench, config, counter_word};

fn words(target: LoadTarget) -> Vec<LoadWord> {
    let places = [(0, 0, u32::MAX), (0, 1, 0), (0xabcd, 63, 0x1234_5678)];
    let word = |(address, column, data)| LoadWord {
        target,
        address,
        column,
        data,
    };
    places.map(word).to_vec()
}

fn blank_board(script: &[Access]) -> Bench {
    let mut bench = Bench::new(boot_rom(&config(), None).unwrap(), script);
    assert!(bench.settle().is_empty());
    bench
}

fn board_with_program(script: &[Access]) -> Bench {
    let mut rom = boot_rom(&config(), None).unwrap()[..RECORD_BYTES].to_vec();
    rom.extend(transfer(&words(LoadTarget::Node), &[], SpinePolicy::Append));
    rom.push(Control::Start as u8);
    rom.resize(512, 0);
    Bench::new(rom, script)
}

fn load(bench: &mut Bench, input: &'static [u8]) -> (Vec<u8>, Finish) {
    let (interrupt, mut output) = (AtomicBool::new(false), Vec::new());
    let mut link = Link::new(bench, Duration::from_secs(600), &interrupt);
    let machine = link.identify().unwrap();
    assert_eq!(machine.geometry, config().geometry);
    let program = transfer(&words(LoadTarget::Template), &[], SpinePolicy::ChainAvoid);
    let queue = machine.board.input_bytes;
    let streams = Streams {
        input: Box::new(input),
        output: &mut output,
        errors: &mut std::io::sink(),
        arguments: &[],
    };
    let finish = link.run(&program, queue, streams, &mut drop);
    (output, finish.unwrap())
}

#[test]
fn a_loaded_program_reaches_every_device() {
    let mut script = vec![Store(LEDS, 0xa5), Load(LEDS), Load(BUTTONS), Load(RESULT)];
    script.extend([Store(SERIAL, 0xf5), Store(RESULT, b'7'), Store(SERIAL, 0)]);
    script.extend([Load(SERIAL); 7]);
    let mut bench = blank_board(&script);
    bench.shell.buttons.next = 0x21.into();
    let (output, finish) = load(&mut bench, b"\xf5\0\xffabc");
    assert_eq!(bench.written, words(LoadTarget::Template));
    assert_eq!(bench.shell.load.spine.val(), SpinePolicy::ChainAvoid as u64);
    assert_eq!(bench.loaded, b"\xa5\x21\0\xf5\0\xffabc");
    assert_eq!(bench.shell.leds.val(), 0xa5);
    assert_eq!((output, finish.result), (vec![0xf5, 0], vec![b'7']));
    assert_eq!(finish.stop.code, StopCode::EndOfInput);
    assert_eq!(finish.stop.template.0, 0x1234);
    assert_eq!(
        finish.counters.gc_cycles,
        counter_word(3) << 32 | counter_word(2)
    );
}

#[test]
fn a_damaged_transfer_starts_nothing() {
    let mut bench = blank_board(&[]);
    let good = transfer(&words(LoadTarget::Node)[..1], &[], SpinePolicy::Append);
    let mut starts = |bytes: &[u8]| {
        let (before, stop, start) = (bench.runs, [Control::Stop as u8], [Control::Start as u8]);
        bench.write_all(&[&stop, bytes, &start].concat()).unwrap();
        bench.settle();
        bench.runs > before
    };
    for place in 0..good.len() {
        let (mut flipped, mut dropped) = (good.clone(), good.clone());
        flipped[place] ^= 1 << (place % 8);
        dropped.remove(place);
        assert!(!starts(&flipped) && !starts(&dropped) && !starts(&good[..place]));
    }
    assert!(starts(&good));
}

#[test]
fn bytes_outside_the_checksum_change_nothing() {
    let (mut bench, words) = (blank_board(&[]), words(LoadTarget::Node));
    bench.write_all(&[0x7f, Control::Stop as u8]).unwrap();
    for byte in transfer(&words, &[], SpinePolicy::Append) {
        // A glitch on an idle line reads as 0xff.
        bench.write_all(&[byte, Control::Ping as u8, 0xff]).unwrap();
    }
    bench.write_all(&[Control::Start as u8]).unwrap();
    bench.settle();
    assert_eq!((bench.written, bench.runs), (words, 1));
}

#[test]
fn the_built_in_program_runs_at_each_reset_until_it_is_overwritten() {
    let mut bench = board_with_program(&[Store(SERIAL, b'a'), Store(RESULT, b'1')]);
    for _ in 0..2 {
        assert_eq!(bench.settle(), b"a1\n");
        assert_eq!(std::mem::take(&mut bench.written), words(LoadTarget::Node));
        assert_eq!(bench.shell.leds.val(), 4);
        bench.reset();
    }
    bench.settle();
    assert_eq!(load(&mut bench, b"").1.stop.code, StopCode::Finished);
    bench.reset();
    assert!(bench.settle().is_empty());
    assert_eq!(bench.shell.leds.val(), 16);
}

#[test]
fn a_plain_line_takes_typed_text_and_shows_a_fault() {
    let mut bench = board_with_program(&[Load(SERIAL), Load(SERIAL), Load(1 << 31)]);
    assert!(bench.settle().is_empty());
    bench.write_all("é".as_bytes()).unwrap();
    assert_eq!(bench.settle(), b"!G\n");
    assert_eq!(bench.loaded, "é".as_bytes());
    assert_eq!(bench.shell.leds.val(), 2);
}

#[test]
fn a_plain_line_shows_errors_as_text_and_has_no_arguments() {
    let mut script = vec![
        Load(ARGUMENTS),
        Store(ARGUMENTS, 0),
        Load(INPUT_ENDED),
        Load(SERIAL),
    ];
    script.extend([Store(STANDARD_ERROR, b'e'), Store(MESSAGE, b'm')]);
    script.extend([Store(EXIT, 7), Store(SERIAL, b'x')]);
    let mut bench = board_with_program(&script);
    assert!(bench.settle().is_empty());
    bench.write_all(b"a").unwrap();
    assert_eq!(bench.settle(), b"em\n");
    assert_eq!(bench.loaded, b"\xff\0a");
}

#[test]
fn pins_are_driven_only_as_outputs_and_only_during_a_run() {
    let mut script = vec![Load(PIN_LEVELS), Store(PIN_OUTPUTS, 0xc5), Load(PIN_LEVELS)];
    script.extend([Store(PIN_DIRECTIONS, 0x8f), Load(PIN_LEVELS)]);
    script.extend([Load(PIN_OUTPUTS), Load(PIN_DIRECTIONS)]);
    let mut bench = board_with_program(&script);
    bench.settle();
    assert_eq!(bench.loaded, [0x3f, 0x3f, 0x35, 0x05, 0x0f]);
    bench.write_all(&[Control::Stop as u8]).unwrap();
    bench.settle();
    assert_eq!(bench.shell.pins.directions.val(), 0);
}

#[test]
fn the_timer_starts_with_each_run_and_counts_microseconds() {
    // An access takes three clocks, and a microsecond 16.875.
    let mut bench = blank_board(&[Load(TIMER); 451]);
    for _ in 0..2 {
        load(&mut bench, b"");
        let times = std::mem::take(&mut bench.loaded);
        assert_eq!((times[0], times[450]), (0, 80));
    }
}

#[test]
fn a_look_for_input_never_waits_and_takes_nothing() {
    let look = Load(INPUT_WAITING);
    let script = [
        look,
        Load(INPUT_ENDED),
        look,
        Load(SERIAL),
        Load(INPUT_ENDED),
        look,
    ];
    let mut bench = blank_board(&script);
    load(&mut bench, b"a");
    assert_eq!(bench.loaded, [0, 0, 1, b'a', 1, 2]);
}

#[test]
fn the_addresses_beside_the_devices_are_unmapped() {
    let loads = [
        4,
        STANDARD_ERROR,
        EXIT,
        MESSAGE,
        INPUT_ENDED - 8,
        TIMER + 16,
    ]
    .map(Load);
    let stores = [
        9,
        16,
        INPUT_ENDED,
        MESSAGE + 1,
        TIMER,
        PIN_LEVELS,
        PIN_DIRECTIONS + 1,
    ]
    .map(|address| Store(address, 0));
    for access in loads.into_iter().chain(stores) {
        assert_eq!(
            board_with_program(&[access]).settle(),
            b"!G\n",
            "{access:?}"
        );
    }
}
