//! Runs a program with its serial port on standard input and output.

use std::collections::VecDeque;
use std::io::{
    self, BufRead, IsTerminal, LineWriter, Read, Stderr, StdoutLock, Write, stderr, stdin, stdout,
};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use reduceron::Outcome;
use reduceron_formats::{Image, MAX_RESULT_BYTES, Process};
use reduceron_sim::model::{Console, Ending, Machine, Panel};

use crate::ended::Ended;
use crate::interrupt;
use crate::options::RunOptions;
use crate::progress::Progress;

/// Cycles between looks at the outside world: some hundredths of a second.
const SLICE: u64 = 1 << 20;

pub type Terminal<'a> =
    Console<Keyboard<'a>, Screen<'a, StdoutLock<'static>>, Screen<'a, LineWriter<Stderr>>>;

/// Standard input, read on a thread so that Ctrl-C can end a wait for it.
pub struct Keyboard<'a> {
    /// Started by the first read, so that a program which reads nothing takes nothing.
    pieces: Option<Receiver<io::Result<Vec<u8>>>>,
    unread: VecDeque<u8>,
    /// The thread has had time to fetch whatever was there after the last piece.
    is_drained: bool,
    failure: Option<io::Error>,
    interrupt: &'a AtomicBool,
}

impl Keyboard<'_> {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Waits no longer than `patience` for more input. Its end, and a failure, count as more.
    fn fetch(&mut self, patience: Duration) -> bool {
        let pieces = self.pieces.get_or_insert_with(read_on_a_thread);
        match pieces.recv_timeout(patience) {
            Ok(Ok(piece)) => self.unread = piece.into(),
            Ok(Err(error)) => self.failure = Some(error),
            Err(RecvTimeoutError::Timeout) => return false,
            Err(RecvTimeoutError::Disconnected) => {}
        }
        true
    }

    /// The first look waits a little, so that the thread's speed does not decide what a program sees.
    fn would_wait(&mut self) -> bool {
        let patience = match self.is_drained {
            true => Duration::ZERO,
            false => interrupt::POLL,
        };
        self.is_drained = self.unread.is_empty() && !self.fetch(patience);
        self.is_drained
    }
}

fn read_on_a_thread() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, pieces) = sync_channel(0);
    thread::spawn(move || {
        let mut input = stdin().lock();
        loop {
            let piece = input.fill_buf().map(<[u8]>::to_vec);
            let length = piece.as_ref().map_or(0, Vec::len);
            input.consume(length);
            if sender.send(piece).is_err() || length == 0 {
                break;
            }
        }
    });
    pieces
}

impl Read for Keyboard<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() && !self.fetch(interrupt::POLL) && !self.is_interrupted() {}
        self.failure
            .take()
            .map_or_else(|| self.unread.read(buffer), Err)
    }
}

/// Standard output or error, which takes the terminal over from the progress line when it needs it.
pub struct Screen<'a, W> {
    stream: W,
    is_terminal: bool,
    progress: &'a Progress,
}

impl<W> Screen<'_, W> {
    /// Ends the progress line, which would otherwise be drawn over other text.
    pub fn claim(&self) {
        self.progress.clear();
    }
}

impl<W: Write> Write for Screen<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            self.claim();
        }
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub fn open<'a>(
    progress: &'a Progress,
    interrupt: &'a AtomicBool,
    arguments: &[String],
) -> Terminal<'a> {
    let keyboard = Keyboard {
        pieces: None,
        unread: VecDeque::new(),
        is_drained: false,
        failure: None,
        interrupt,
    };
    let screen = Screen {
        stream: stdout().lock(),
        is_terminal: stdout().is_terminal(),
        progress,
    };
    let errors = Screen {
        stream: LineWriter::new(stderr()),
        is_terminal: stderr().is_terminal(),
        progress,
    };
    let mut terminal = Console::with_standard_error(keyboard, screen, errors);
    terminal.process = Process::new(arguments);
    // A file is all there from the start, so a run that reads one is the same every time.
    if !Path::new("/dev/stdin").is_file() {
        terminal.would_wait = Keyboard::would_wait;
    }
    terminal
}

/// Ends a run. Ctrl-C comes before any error, for it also ends the other processes of a pipeline.
pub fn close(
    mut terminal: Terminal<'_>,
    machine: &Machine,
    image: &Image,
    ending: Result<Ending>,
) -> Ended {
    let counters = machine.counters();
    let streams = (terminal.error.take()).map_or_else(|| terminal.flush(), Err);
    match (ending, streams) {
        _ if terminal.input.is_interrupted() => Ended::interrupted(counters, machine.config()),
        (Err(error), _) => Ended::failed(counters, error),
        (_, Err(error)) => {
            let error = anyhow::Error::new(error).context("the program's input or output failed");
            Ended::failed(counters, error)
        }
        (Ok(ending), Ok(())) => {
            Outcome::of_process(image, ending, &terminal.result, &terminal.process, counters).into()
        }
    }
}

/// Runs the model to its end. `advance` takes the machine up to the cycle that it is given.
pub fn run_model(
    machine: &mut Machine,
    image: &Image,
    options: &RunOptions,
    panel: Panel,
    mut advance: impl FnMut(&mut Machine, &mut Terminal<'_>, u64) -> Result<Ending>,
) -> Result<Ended> {
    let (progress, interrupt) = (Progress::default(), interrupt::catch()?);
    let mut terminal = open(&progress, &interrupt, &options.arguments);
    terminal.panel = panel;
    let (max_cycles, mut until) = (options.cycle_limit(), 0);
    let mut run = || loop {
        until = max_cycles.min(until + SLICE);
        let ending = advance(machine, &mut terminal, until)?;
        let must_end = terminal.result.len() > MAX_RESULT_BYTES || terminal.input.is_interrupted();
        if ending != Ending::CycleLimit || until == max_cycles || must_end {
            return Ok(ending);
        }
        terminal.flush()?;
        progress.show_cycles(until);
    };
    let ending = run();
    Ok(close(terminal, machine, image, ending))
}
