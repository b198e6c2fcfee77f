//! What `ld32` and `st32` talk to.

use std::io::{self, Read, Write};

use reduceron_formats::address::{self, InputState};
use reduceron_formats::{Process, StopCode};

use super::{Machine, Panel};

/// The far side of the bus. An error stops the machine: `UnmappedAddress` or `EndOfInput`.
pub trait Devices {
    /// Comes before each load and store, for a device that needs [the time](Machine::elapsed).
    fn watch(&mut self, _machine: &Machine) {}
    fn load(&mut self, address: u32) -> Result<u32, StopCode>;
    fn store(&mut self, address: u32, value: u32) -> Result<(), StopCode>;
}

/// The devices of a board, with the serial port on a pair of streams, and those of a process.
#[derive(Debug)]
pub struct Console<R, W, E = io::Sink> {
    pub input: R,
    /// Whether a read would wait. By default none does.
    pub would_wait: fn(&mut R) -> bool,
    pub output: W,
    pub standard_error: E,
    /// Give it to [`reduceron_formats::result_text`].
    pub result: Vec<u8>,
    pub panel: Panel,
    pub process: Process,
    /// A stream that fails ends the run as `EndOfInput`, and leaves its error here.
    pub error: Option<io::Error>,
    /// A byte that was read to see whether the input had ended.
    next_byte: Option<u8>,
}

impl<R: Read, W: Write> Console<R, W> {
    /// Standard error is thrown away.
    pub fn new(input: R, output: W) -> Self {
        Self::with_standard_error(input, output, io::sink())
    }
}

impl<R: Read, W: Write, E: Write> Console<R, W, E> {
    pub fn with_standard_error(input: R, output: W, standard_error: E) -> Self {
        Self {
            input,
            would_wait: |_| false,
            output,
            standard_error,
            result: Vec::new(),
            panel: Panel::default(),
            process: Process::default(),
            error: None,
            next_byte: None,
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()?;
        self.standard_error.flush()
    }

    fn checked<T>(&mut self, outcome: io::Result<T>) -> Result<T, StopCode> {
        outcome.map_err(|error| {
            self.error = Some(error);
            StopCode::EndOfInput
        })
    }

    /// Waits for the next byte of the input, or for its end.
    fn receive(&mut self) -> Result<Option<u8>, StopCode> {
        if let Some(byte) = self.next_byte.take() {
            return Ok(Some(byte));
        }
        let mut byte = [0];
        // A prompt must show before the program waits for its answer.
        match self.flush().and_then(|()| self.input.read_exact(&mut byte)) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            read => self.checked(read).map(|()| Some(byte[0])),
        }
    }

    /// Waits likewise, and leaves any byte to be received again.
    fn has_ended(&mut self) -> Result<bool, StopCode> {
        self.next_byte = self.receive()?;
        Ok(self.next_byte.is_none())
    }

    fn input_state(&mut self) -> Result<InputState, StopCode> {
        if self.next_byte.is_none() && (self.would_wait)(&mut self.input) {
            Ok(InputState::Empty)
        } else if self.has_ended()? {
            Ok(InputState::Ended)
        } else {
            Ok(InputState::Byte)
        }
    }
}

impl<R: Read, W: Write, E: Write> Devices for Console<R, W, E> {
    fn watch(&mut self, machine: &Machine) {
        self.panel.watch(machine);
    }

    fn load(&mut self, address: u32) -> Result<u32, StopCode> {
        match address {
            address::SERIAL => self.receive()?.map(u32::from).ok_or(StopCode::EndOfInput),
            address::INPUT_ENDED => self.has_ended().map(u32::from),
            address::INPUT_WAITING => self.input_state().map(|state| state as u32),
            address::RESULT => Ok(0),
            _ => (self.panel.load(address)).or_else(|_| self.process.load(address)),
        }
    }

    fn store(&mut self, address: u32, value: u32) -> Result<(), StopCode> {
        let byte = value as u8;
        match address {
            address::SERIAL => {
                let written = self.output.write_all(&[byte]);
                return self.checked(written);
            }
            address::STANDARD_ERROR => {
                let written = self.standard_error.write_all(&[byte]);
                return self.checked(written);
            }
            address::RESULT => self.result.push(byte),
            _ if self.panel.store(address, value).is_ok() => {}
            _ => return self.process.store(address, byte),
        }
        Ok(())
    }
}
