//! Everything between the core and the pins that is the same on every FPGA.

use anyhow::Result;
use reduceron_formats::{Board, Config};
use reduceron_hdl::Optional;
use rust_hdl::prelude::*;

use super::boot_rom::BootRom;
use super::devices::Devices;
use super::framer::Framer;
use super::loader::Loader;
use super::ports::{BusDevice, FrameSource, LoadDriver, PinDriver, StatusReader};
use super::reporter::Reporter;
use super::uart::{Receiver, clocks_per_bit};

#[derive(Default, LogicBlock)]
pub struct Shell {
    pub clock: Signal<In, Clock>,
    /// High for at least four clocks, and at power-on.
    pub reset: Signal<In, Bit>,
    pub serial_in: Signal<In, Bit>,
    pub serial_out: Signal<Out, Bit>,
    pub buttons: Signal<In, Bits<8>>,
    /// Until the program stores to them, from bit 0: running, fault, finished, collecting, ready.
    pub leds: Signal<Out, Bits<8>>,
    /// Only after [`with_pins`](Self::with_pins).
    pub pins: Optional<PinDriver>,
    pub load: LoadDriver,
    /// The host wants the run ended. It may be left open, and Ctrl-C then fetches no counters.
    pub halt: Signal<Out, Bit>,
    /// For far memory, which takes `load.data` as a line's address, or as a word of the line.
    pub seek_line: Signal<Out, Bit>,
    pub write_word: Signal<Out, Bit>,
    pub bus: BusDevice,
    pub status: StatusReader,
    pub collecting: Signal<In, Bit>,
    /// While this stays high, a simulator can sleep until the host speaks.
    pub idle: Signal<Out, Bit>,
    lamps: Signal<Local, Bits<8>>,
    receiver: Receiver,
    boot_rom: BootRom,
    loader: Loader,
    devices: Devices,
    reporter: Reporter,
    framer: Framer,
}

impl Shell {
    /// [`boot_rom`](crate::boot_rom) serves rust-hdl's simulator. The Verilog reads [`BOOT_FILE`](super::BOOT_FILE).
    pub fn new(config: &Config, boot_rom: Vec<u8>) -> Result<Self> {
        let clocks_per_bit = clocks_per_bit(&config.board)?;
        Ok(Self {
            receiver: Receiver::new(clocks_per_bit),
            boot_rom: BootRom::new(boot_rom),
            loader: Loader::new().with_far_memory(config.has_far_memory()),
            devices: Devices::new(&config.board, 0),
            reporter: Reporter::new(),
            framer: Framer::new(clocks_per_bit),
            ..Default::default()
        })
    }

    /// Adds the general-purpose pins of the board's wiring.
    pub fn with_pins(self, board: &Board) -> Self {
        let count = board.wiring.gpio.len();
        Self {
            pins: Optional::new(count > 0, PinDriver::default),
            devices: Devices::new(board, count),
            ..self
        }
    }
}

impl Logic for Shell {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, receiver, boot_rom, loader, devices, reporter, framer
        );
        self.receiver.line.next = self.serial_in.val();

        self.boot_rom.reset.next = self.reset.val();
        self.boot_rom.skip.next = self.loader.overwritten.val();
        self.boot_rom.line_valid.next = self.receiver.valid.val();
        self.boot_rom.line_data.next = self.receiver.data.val();
        self.boot_rom.ready.next = self.loader.ready.val();
        self.boot_rom.identity_index.next = self.reporter.identity_index.val();

        self.loader.reset.next = self.reset.val();
        self.loader.valid.next = self.boot_rom.valid.val();
        self.loader.data.next = self.boot_rom.data.val();
        self.load.write.next = self.loader.load.write.val();
        self.load.target.next = self.loader.load.target.val();
        self.load.address.next = self.loader.load.address.val();
        self.load.column.next = self.loader.load.column.val();
        self.load.data.next = self.loader.load.data.val();
        self.load.spine.next = self.loader.load.spine.val();
        self.load.run.next = self.loader.load.run.val();
        self.halt.next = self.loader.halt.val();
        self.seek_line.next = self.loader.seek_line.val();
        self.write_word.next = self.loader.write_word.val();

        BusDevice::link(&mut self.bus, &mut self.devices.bus);
        self.devices.run.next = self.loader.load.run.val();
        self.devices.plain.next = self.loader.plain.val();
        self.devices.input_valid.next = self.loader.input_valid.val();
        self.devices.input_data.next = self.loader.input_data.val();
        self.devices.buttons.next = self.buttons.val();
        for _pins in 0..self.pins.count() {
            self.pins.outputs.next = self.devices.pins.outputs.val();
            self.pins.directions.next = self.devices.pins.directions.val();
            self.devices.pins.levels.next = self.pins.levels.val();
        }

        StatusReader::link(&mut self.status, &mut self.reporter.status);
        FrameSource::join(&mut self.devices.frames, &mut self.reporter.program);
        self.reporter.abandon.next = self.reset.val() | self.loader.stop.val();
        self.reporter.hello.next = self.loader.hello.val();
        self.reporter.ping.next = self.loader.ping.val();
        self.reporter.plain.next = self.loader.plain.val();
        self.reporter.loading.next = self.loader.loading.val();
        self.reporter.run.next = self.loader.load.run.val();
        self.reporter.identity.next = self.boot_rom.identity.val();

        FrameSource::join(&mut self.reporter.frames, &mut self.framer.frames);
        self.framer.plain.next = self.loader.plain.val();
        self.framer.restart.next = self.loader.hello.val();
        self.framer.seed.next = self.loader.load.data.val().get_bits::<16>(0);
        self.serial_out.next = self.framer.line.val();

        self.idle.next = !self.reset.val()
            & self.loader.ready.val()
            & (!self.loader.load.run.val()
                | self.reporter.finished.val()
                | self.devices.starved.val());
        self.lamps.next = 1.into();
        if !self.loader.load.run.val() {
            self.lamps.next = 16.into();
        } else if self.reporter.faulted.val() {
            self.lamps.next = 2.into();
        } else if self.reporter.finished.val() {
            self.lamps.next = 4.into();
        } else if self.collecting.val() {
            self.lamps.next = 9.into();
        }
        self.leds.next = self.lamps.val();
        if self.devices.owns_leds.val() {
            self.leds.next = self.devices.leds.val();
        }
    }
}
