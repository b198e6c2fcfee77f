//! Sends a program, and follows its run to the report.

use std::io::{Read, Write};
use std::sync::atomic::Ordering;
use std::time::Instant;

use reduceron_boards::protocol::{
    Control, GOES_ON, Kind, LOADING, RECORD_BYTES, RUNNING, halt, parse_report,
};
use reduceron_formats::{Counters, MAX_RESULT_BYTES, Process, Stop, StopCode};

use crate::devices::HostDevices;
use crate::input::Feeder;
use crate::link::TRIES;
use crate::spool::{Spool, Stream};
use crate::{Error, Link};

/// The board answers after each piece of a transfer, so a long one is not taken for silence.
const PIECE_BYTES: usize = 1024;
const PING: u8 = Control::Ping as u8;

/// What a program has of the host.
pub struct Streams<'a> {
    pub input: Box<dyn Read + Send>,
    pub output: &'a mut (dyn Write + Send),
    pub errors: &'a mut (dyn Write + Send),
    pub arguments: &'a [String],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    pub stop: Stop,
    /// What the program stored to the result's address.
    pub result: Vec<u8>,
    /// It has any exit status, and any message of a failure.
    pub process: Process,
    pub counters: Counters,
    /// An interrupt ended the run, and `stop` says nothing.
    pub is_halted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Sent {
        bytes: usize,
        of: usize,
    },
    /// The transfer was damaged, and starts again.
    Retrying,
    Started,
}

impl Link<'_> {
    /// Runs a [`transfer`](reduceron_boards::protocol::transfer) on a board that has just been identified,
    /// whose input queue has `queue_bytes`.
    pub fn run(
        &mut self,
        transfer: &[u8],
        queue_bytes: usize,
        streams: Streams,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Finish, Error> {
        let mut tries = 1;
        let first = loop {
            match self.start(transfer, progress) {
                Ok(Some(frame)) => break frame,
                Ok(None) | Err(Error::DamagedOutput | Error::Lost) if tries < TRIES => tries += 1,
                Ok(None) => return Err(Error::Refused(tries)),
                Err(error) => return Err(error),
            }
            progress(Progress::Retrying);
            self.identify()?;
        };
        progress(Progress::Started);
        let feeder = Feeder::new(streams.input, queue_bytes);
        let devices = HostDevices::new(Process::new(streams.arguments));
        self.is_running = true;
        let finish = Spool::to(self.interrupt, [streams.output, streams.errors], |spool| {
            self.follow(first, feeder, devices, spool)
        });
        self.is_running = false;
        let finish = finish?;
        self.release();
        Ok(finish)
    }

    /// The first frame of the run, or `None` if the board refused the transfer.
    fn start(
        &mut self,
        transfer: &[u8],
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<(Kind, u8)>, Error> {
        const STILL_LOADING: (Kind, u8) = (Kind::Status, LOADING);
        self.send(&[Control::Stop as u8])?;
        let (mut bytes, of) = (0, transfer.len());
        for piece in transfer.chunks(PIECE_BYTES) {
            self.send(piece)?;
            if self.ask(&[PING], None)? != STILL_LOADING {
                return Ok(None);
            }
            bytes += piece.len();
            progress(Progress::Sent { bytes, of });
        }
        let frame = self.ask(&[Control::Start as u8, PING], Some(STILL_LOADING))?;
        Ok((frame != (Kind::Status, 0)).then_some(frame))
    }

    /// Sends `question`, which must be safe to repeat, until a frame other than `stale` comes.
    fn ask(&mut self, question: &[u8], stale: Option<(Kind, u8)>) -> Result<(Kind, u8), Error> {
        for _ in 0..TRIES {
            self.send(question)?;
            let deadline = Instant::now() + self.patience / TRIES;
            while Instant::now() < deadline {
                match self.frame()? {
                    Some(frame) if Some(frame) != stale => return Ok(frame),
                    Some(_) => {}
                    None => drop(self.receive()?),
                }
            }
        }
        Err(Error::Lost)
    }

    fn follow(
        &mut self,
        first: (Kind, u8),
        mut feeder: Feeder,
        mut devices: HostDevices,
        output: &mut Spool,
    ) -> Result<Finish, Error> {
        let (mut result, mut report) = (Vec::new(), Vec::new());
        let mut next = Some(first);
        let mut waiting = false;
        // Pings since the last frame, and answers to them since the program last did anything.
        let (mut pings, mut idle_answers) = (0, 0);
        let mut quiet_since = Instant::now();
        let mut halted_at: Option<Instant> = None;
        loop {
            while let Some((kind, payload)) = next {
                match kind {
                    Kind::Device => self.send(&devices.open(payload))?,
                    Kind::Output | Kind::Took if devices.is_open() => {
                        let feeder = halted_at.is_none().then_some(&feeder);
                        devices.close((kind, payload), feeder, output)?;
                    }
                    Kind::Output => output.push(Stream::Output, payload)?,
                    Kind::Result if result.len() < MAX_RESULT_BYTES => result.push(payload),
                    Kind::Result => return Err(Error::LongResult(MAX_RESULT_BYTES)),
                    Kind::Waiting => feeder.begin(),
                    Kind::Took => feeder.echo(Some(payload))?,
                    Kind::Report => report.push(payload),
                    Kind::Status if payload == RUNNING => {}
                    Kind::Status | Kind::Identity => return Err(Error::Lost),
                }
                if report.len() == RECORD_BYTES {
                    let (process, is_halted) = (devices.process, halted_at.is_some());
                    return finish(&report, result, process, &mut feeder, is_halted);
                }
                if kind != Kind::Status {
                    (waiting, idle_answers) = (kind == Kind::Waiting && payload != GOES_ON, 0);
                } else if !report.is_empty()
                    || devices.is_open()
                    || waiting && feeder.has_unechoed()
                {
                    idle_answers += 1;
                }
                match idle_answers {
                    TRIES if waiting || devices.is_open() => return Err(Error::DamagedInput),
                    TRIES => return Err(Error::DamagedOutput),
                    _ => (pings, quiet_since) = (0, Instant::now()),
                }
                next = self.frame()?;
            }
            output.flush()?;
            match halted_at {
                None if self.interrupt.load(Ordering::Relaxed) => {
                    self.send(&halt())?;
                    halted_at = Some(Instant::now());
                }
                None => self.send(&feeder.requests()?)?,
                // A board that does not know `Halt` is stopped when the link is dropped.
                Some(time) if time.elapsed() > self.patience / 2 => return Err(Error::Interrupted),
                Some(_) => {}
            }
            if quiet_since.elapsed() > self.patience / TRIES {
                if pings == TRIES {
                    return Err(Error::Lost);
                }
                self.send(&[PING])?;
                (pings, quiet_since) = (pings + 1, Instant::now());
            }
            self.receive()?;
            next = self.frame()?;
        }
    }
}

fn finish(
    report: &[u8],
    result: Vec<u8>,
    process: Process,
    feeder: &mut Feeder,
    is_halted: bool,
) -> Result<Finish, Error> {
    let (stop, counters) = parse_report(report).ok_or(Error::DamagedOutput)?;
    if stop.code == StopCode::EndOfInput && !is_halted && process.exit_status().is_none() {
        feeder.echo(None)?;
    }
    Ok(Finish {
        stop,
        result,
        process,
        counters,
        is_halted,
    })
}
