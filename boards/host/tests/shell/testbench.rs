//! The shell under rust-hdl's simulator, with a stand-in for the core.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};

use reduceron_boards::rtl::{Shell, quicken_line};
use reduceron_formats::{Config, StopCode};
use reduceron_hdl::ports::{LoadTarget, LoadWord};
use rust_hdl::prelude::*;

const BIT_CLOCKS: usize = 4;

/// One access of the stand-in core.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    Store(u32, u8),
    Load(u32),
}

/// Reads and writes are the bytes on the serial pins. A read runs the clock.
pub struct Bench {
    pub shell: Shell,
    /// What the core does each time it runs, before it finishes.
    pub script: Vec<Access>,
    pub written: Vec<LoadWord>,
    pub loaded: Vec<u8>,
    pub runs: usize,
    next_access: Option<usize>,
    stop: Option<StopCode>,
    levels_in: VecDeque<bool>,
    levels_out: Vec<bool>,
    output: VecDeque<u8>,
}

pub fn config() -> Config {
    let mut config = Config::preset("icebreaker").unwrap();
    config.board.input_bytes = 4;
    config.board.wiring.gpio.truncate(6);
    quicken_line(&mut config);
    config
}

/// What the stand-in core has in each word of its counters.
pub fn counter_word(select: u64) -> u64 {
    0x0403_0201 * (select + 1)
}

impl Bench {
    pub fn new(boot_rom: Vec<u8>, script: &[Access]) -> Self {
        let mut bench = Self {
            shell: (Shell::new(&config(), boot_rom).unwrap()).with_pins(&config().board),
            script: script.to_vec(),
            written: Vec::new(),
            loaded: Vec::new(),
            runs: 0,
            next_access: None,
            stop: None,
            levels_in: VecDeque::new(),
            levels_out: Vec::new(),
            output: VecDeque::new(),
        };
        bench.reset();
        bench
    }

    pub fn reset(&mut self) {
        self.shell.reset.next = true;
        (0..4).for_each(|_| self.clock());
        self.shell.reset.next = false;
    }

    /// Runs until the line has been quiet for a while, and gives what the board sent.
    pub fn settle(&mut self) -> Vec<u8> {
        let mut quiet = 0;
        while quiet < 20 * BIT_CLOCKS {
            self.clock();
            let busy = !self.levels_in.is_empty() || !self.levels_out.is_empty();
            quiet = if busy || !self.shell.idle.val() {
                0
            } else {
                quiet + 1
            };
        }
        self.output.drain(..).collect()
    }

    fn clock(&mut self) {
        self.shell.serial_in.next = self.levels_in.pop_front().unwrap_or(true);
        let pins = &mut self.shell.pins;
        pins.levels.next = pins.outputs.val() | !pins.directions.val();
        self.shell.clock.next = false.into();
        assert!(simulate(&mut self.shell, 50));
        self.watch_core_ports();
        let counter = counter_word(self.shell.status.select.val().index() as u64);
        self.shell.clock.next = true.into();
        assert!(simulate(&mut self.shell, 50));
        self.shell.status.counter.next = counter.into();
        self.drive_core_ports();

        let level = self.shell.serial_out.val();
        if !level || !self.levels_out.is_empty() {
            self.levels_out.push(level);
        }
        if self.levels_out.len() == 10 * BIT_CLOCKS {
            let bits: Vec<&[bool]> = self.levels_out.chunks(BIT_CLOCKS).collect();
            assert!(bits[9][0] && bits.iter().all(|bit| !bit.contains(&!bit[0])));
            let byte = (0..8).map(|place| u8::from(bits[place + 1][0]) << place);
            self.output.push_back(byte.sum());
            self.levels_out.clear();
        }
    }

    fn watch_core_ports(&mut self) {
        use LoadTarget::*;
        let (load, bus) = (&self.shell.load, &self.shell.bus);
        if load.write.val() {
            assert!(!load.run.val());
            self.written.push(LoadWord {
                target: [Template, Node, StaticNodes, RootConstants][load.target.val().index()],
                address: load.address.val().to_u16(),
                column: load.column.val().to_u8(),
                data: load.data.val().to_u32(),
            });
        }
        match self.next_access {
            _ if !load.run.val() => (self.next_access, self.stop) = (None, None),
            None => (self.next_access, self.runs) = (Some(0), self.runs + 1),
            Some(_) if self.stop.is_some() => {}
            Some(index) if index == self.script.len() => self.stop = Some(StopCode::Finished),
            Some(_) if !bus.ready.val() => {}
            Some(_) if bus.unmapped.val() => self.stop = Some(StopCode::UnmappedAddress),
            Some(_) if bus.end_of_input.val() => self.stop = Some(StopCode::EndOfInput),
            Some(index) => {
                self.loaded
                    .extend((!bus.write.val()).then(|| bus.read_data.val().to_u32() as u8));
                self.next_access = Some(index + 1);
            }
        }
    }

    fn drive_core_ports(&mut self) {
        let (status, bus) = (&mut self.shell.status, &mut self.shell.bus);
        status.stopped.next = self.stop.is_some();
        status.code.next = self.stop.map_or(0, |code| code as u64).into();
        status.template.next = 0x1234.into();
        let index = self.next_access.filter(|_| self.stop.is_none());
        let access = index.and_then(|index| self.script.get(index));
        let (write, address, data) = match access {
            Some(&Access::Store(address, data)) => (true, address, data),
            Some(&Access::Load(address)) => (false, address, 0),
            None => (false, 0, 0),
        };
        bus.valid.next = access.is_some();
        bus.write.next = write;
        bus.address.next = address.to_bits();
        bus.write_data.next = data.to_bits();
    }
}

impl Read for Bench {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (0..10 * BIT_CLOCKS).for_each(|_| self.clock());
        match self.output.read(buffer)? {
            0 => Err(ErrorKind::TimedOut.into()),
            count => Ok(count),
        }
    }
}

impl Write for Bench {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            let frame = u16::from(byte) << 1 | 1 << 9;
            let level = |clock| frame >> (clock / BIT_CLOCKS) & 1 != 0;
            self.levels_in.extend((0..10 * BIT_CLOCKS).map(level));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
