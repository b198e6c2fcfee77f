//! What `ld32` and `st32` reach: the serial port, the result, the LEDs, the buttons, the timer,
//! the pins, and the devices of a process, which the host provides.

use reduceron_formats::{Board, TimerRate, address};
use reduceron_hdl::{Optional, Setting, mask, number};
use rust_hdl::prelude::*;

use super::gpio::Gpio;
use super::input_queue::InputQueue;
use super::ports::{BusDevice, FrameSource, PinDriver};
use super::timer::Timer;
use crate::protocol::{DEVICE_STORE, END_OF_ARGUMENTS, FIRST_HOST_DEVICE, GOES_ON, Kind};

/// The low bits of an address, and above them whether it is on the high page.
type Device = Bits<5>;

/// Holds the bus until a byte is on the line, so that no output is lost.
#[derive(Default, LogicBlock)]
pub struct Devices {
    pub clock: Signal<In, Clock>,
    pub run: Signal<In, Bit>,
    pub plain: Signal<In, Bit>,
    pub bus: BusDevice,
    pub frames: FrameSource,
    /// The word of a [`Command::Input`](crate::protocol::Command::Input).
    pub input_valid: Signal<In, Bit>,
    pub input_data: Signal<In, Bits<10>>,
    pub buttons: Signal<In, Bits<8>>,
    pub leds: Signal<Out, Bits<8>>,
    pub pins: Optional<PinDriver>,
    /// The program has stored to the LEDs.
    pub owns_leds: Signal<Out, Bit>,
    /// Nothing will happen until input comes.
    pub starved: Signal<Out, Bit>,

    device: Signal<Local, Device>,
    is_high: Signal<Local, Bit>,
    is_mapped: Signal<Local, Bit>,
    reads_serial: Signal<Local, Bit>,
    peeks: Signal<Local, Bit>,
    looks: Signal<Local, Bit>,
    stores: Signal<Local, Bit>,
    reads_argument: Signal<Local, Bit>,
    ended: Signal<Local, Bit>,
    tells_host: Signal<Local, Bit>,
    sends_byte: Signal<Local, Bit>,
    loaded: Signal<Local, Bits<8>>,

    queue: InputQueue,
    timer: Timer,
    gpio: Optional<Gpio>,
    /// From the clock after a mapped access begins until it is answered.
    serving: DFF<Bit>,
    answering: DFF<Bit>,
    refusing: DFF<Bit>,
    answer: DFF<Bits<32>>,
    /// This access has sent a `Waiting` frame, and a `Device` frame.
    asked: DFF<Bit>,
    announced: DFF<Bit>,
    replied: DFF<Bit>,
    /// The host knows that this run looks for input.
    looked: DFF<Bit>,
    argument: DFF<Bits<8>>,
    lights: DFF<Bits<8>>,
    lit: DFF<Bit>,

    serial: Setting<Device>,
    lamps: Setting<Device>,
    switches: Setting<Device>,
    result: Setting<Device>,
    input_ended: Setting<Device>,
    exit: Setting<Device>,
    arguments: Setting<Device>,
    input_waiting: Setting<Device>,
    time: Setting<Device>,
    pin_levels: Setting<Device>,
    pin_outputs: Setting<Device>,
    pin_directions: Setting<Device>,
    /// A bit for each device that can be loaded, that can be stored to, and whose bytes are text.
    loadable: Setting<Bits<32>>,
    storable: Setting<Bits<32>>,
    textual: Setting<Bits<32>>,
    high_page: Setting<Bits<28>>,
    goes_on: Setting<Bits<8>>,
    byte_state: Setting<Bits<8>>,
    ended_state: Setting<Bits<8>>,
    store_flag: Setting<Bits<8>>,
    end_of_arguments: Setting<Bits<8>>,
    minus_one: Setting<Bits<32>>,
    output_kind: Setting<Bits<4>>,
    result_kind: Setting<Bits<4>>,
    waiting_kind: Setting<Bits<4>>,
    took_kind: Setting<Bits<4>>,
    device_kind: Setting<Bits<4>>,
}

impl Devices {
    pub fn new(board: &Board, pins: usize) -> Self {
        use address::*;
        let device =
            |address: u32| (address % 16 + 16 * u32::from(address >= FIRST_HOST_DEVICE)) as usize;
        let set = |addresses: &[u32]| number(addresses.iter().map(|&it| 1 << device(it)).sum());
        let mut both_ways = vec![SERIAL, LEDS, BUTTONS, RESULT, ARGUMENTS];
        let mut read_only = vec![INPUT_ENDED, INPUT_WAITING, TIMER];
        if pins > 0 {
            both_ways.extend([PIN_OUTPUTS, PIN_DIRECTIONS]);
            read_only.push(PIN_LEVELS);
        }
        Self {
            queue: InputQueue::new(board.input_bytes),
            timer: Timer::new(TimerRate::new(board.clock_mhz)),
            gpio: Optional::new(pins > 0, || Gpio::new(pins)),
            pins: Optional::new(pins > 0, PinDriver::default),
            serial: number(device(SERIAL)),
            lamps: number(device(LEDS)),
            switches: number(device(BUTTONS)),
            result: number(device(RESULT)),
            input_ended: number(device(INPUT_ENDED)),
            exit: number(device(EXIT)),
            arguments: number(device(ARGUMENTS)),
            input_waiting: number(device(INPUT_WAITING)),
            time: number(device(TIMER)),
            pin_levels: number(device(PIN_LEVELS)),
            pin_outputs: number(device(PIN_OUTPUTS)),
            pin_directions: number(device(PIN_DIRECTIONS)),
            loadable: set(&[&both_ways[..], &read_only].concat()),
            storable: set(&[&both_ways[..], &[STANDARD_ERROR, EXIT, MESSAGE]].concat()),
            textual: set(&[SERIAL, RESULT, STANDARD_ERROR, MESSAGE]),
            high_page: number(FIRST_HOST_DEVICE as usize / 16),
            goes_on: number(GOES_ON.into()),
            byte_state: number(InputState::Byte as usize),
            ended_state: number(InputState::Ended as usize),
            store_flag: number(DEVICE_STORE.into()),
            end_of_arguments: number(END_OF_ARGUMENTS.into()),
            minus_one: mask(32),
            output_kind: number(Kind::Output as usize),
            result_kind: number(Kind::Result as usize),
            waiting_kind: number(Kind::Waiting as usize),
            took_kind: number(Kind::Took as usize),
            device_kind: number(Kind::Device as usize),
            ..Default::default()
        }
    }
}

impl Logic for Devices {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, serving, answering, refusing, asked, announced);
        dff_setup!(self, clock, answer, replied, looked, argument, lights, lit);
        self.is_high.next = self.bus.address.val().get_bit(31);
        self.device.next = bit_cast::<5, 4>(self.bus.address.val().get_bits::<4>(0));
        self.is_mapped.next = !self.bus.address.val().get_bits::<28>(4).any();
        if self.is_high.val() {
            self.device.next = self.device.val() | 16;
            self.is_mapped.next = self.bus.address.val().get_bits::<28>(4) == self.high_page.val();
        }
        if self.bus.write.val() {
            self.is_mapped.next =
                self.is_mapped.val() & self.storable.val().get_bit(self.device.val().index());
        } else {
            self.is_mapped.next =
                self.is_mapped.val() & self.loadable.val().get_bit(self.device.val().index());
        }
        self.reads_serial.next = !self.bus.write.val() & (self.device.val() == self.serial.val());
        self.peeks.next = self.device.val() == self.input_ended.val();
        self.looks.next = self.device.val() == self.input_waiting.val();
        // The board's own registers take a store at once.
        self.stores.next = self.serving.q.val() & self.bus.write.val();
        self.reads_argument.next =
            !self.bus.write.val() & (self.device.val() == self.arguments.val());
        self.ended.next = self.queue.oldest.val().get_bit(8);

        self.queue.clock.next = self.clock.val();
        self.queue.clear.next = !self.run.val();
        self.queue.push.next = self.input_valid.val() & !self.input_data.val().get_bit(9);
        self.queue.entry.next = self.input_data.val().get_bits::<9>(0);
        self.queue.pop.next = self.answering.q.val() & self.reads_serial.val();
        self.timer.clock.next = self.clock.val();
        self.timer.run.next = self.run.val();
        if self.stores.val() & (self.device.val() == self.lamps.val()) {
            self.lights.d.next = self.bus.write_data.val();
            self.lit.d.next = true;
        }
        self.leds.next = self.lights.q.val();
        self.owns_leds.next = self.lit.q.val();
        self.starved.next = self.asked.q.val() & !self.queue.has_oldest.val();

        self.loaded.next = 0.into();
        if self.device.val() == self.serial.val() {
            self.loaded.next = self.queue.oldest.val().get_bits::<8>(0);
        } else if self.device.val() == self.lamps.val() {
            self.loaded.next = self.lights.q.val();
        } else if self.device.val() == self.switches.val() {
            self.loaded.next = self.buttons.val();
        } else if self.device.val() == self.arguments.val() {
            self.loaded.next = self.argument.q.val();
        } else if self.peeks.val() & self.ended.val() {
            self.loaded.next = 1.into();
        } else if self.looks.val() & self.queue.has_oldest.val() {
            self.loaded.next = self.byte_state.val();
            if self.ended.val() {
                self.loaded.next = self.ended_state.val();
            }
        }
        for _gpio in 0..self.gpio.count() {
            self.gpio.clock.next = self.clock.val();
            self.gpio.run.next = self.run.val();
            self.gpio.data.next = self.bus.write_data.val();
            self.gpio.sets_outputs.next =
                self.stores.val() & (self.device.val() == self.pin_outputs.val());
            self.gpio.sets_directions.next =
                self.stores.val() & (self.device.val() == self.pin_directions.val());
            self.gpio.pins.levels.next = self.pins.levels.val();
            self.pins.outputs.next = self.gpio.pins.outputs.val();
            self.pins.directions.next = self.gpio.pins.directions.val();
            if self.device.val() == self.pin_levels.val() {
                self.loaded.next = self.gpio.levels.val();
            } else if self.device.val() == self.pin_outputs.val() {
                self.loaded.next = self.gpio.pins.outputs.val();
            } else if self.device.val() == self.pin_directions.val() {
                self.loaded.next = self.gpio.pins.directions.val();
            }
        }
        self.bus.ready.next = self.answering.q.val() | self.refusing.q.val();
        self.bus.unmapped.next = self.refusing.q.val();
        self.bus.end_of_input.next = self.answering.q.val()
            & ((self.reads_serial.val() & self.ended.val())
                | (self.device.val() == self.exit.val()));
        self.bus.read_data.next = self.answer.q.val();
        self.answer.d.next = bit_cast::<32, 8>(self.loaded.val());
        if self.device.val() == self.time.val() {
            self.answer.d.next = self.timer.microseconds.val();
        }
        if self.reads_argument.val() & (self.argument.q.val() == self.end_of_arguments.val()) {
            self.answer.d.next = self.minus_one.val();
        }

        // The host's devices are the first eight of the high page. A peek at a byte that was already
        // queued changes nothing, and the host need not hear of it.
        self.tells_host.next = self.is_high.val()
            & !self.device.val().get_bit(3)
            & !self.plain.val()
            & (!self.peeks.val() | self.asked.q.val() | self.ended.val());
        self.sends_byte.next = self.announced.q.val()
            | (self.reads_serial.val() & !self.plain.val() & !self.ended.val())
            | (self.bus.write.val() & self.textual.val().get_bit(self.device.val().index()));

        self.frames.valid.next = false;
        self.frames.kind.next = self.took_kind.val();
        self.frames.payload.next = self.loaded.val();
        if self.bus.write.val() {
            self.frames.payload.next = self.bus.write_data.val();
            self.frames.kind.next = self.output_kind.val();
            if self.device.val() == self.result.val() {
                self.frames.kind.next = self.result_kind.val();
            }
        }
        self.answering.d.next = false;
        self.refusing.d.next = false;
        if !self.serving.q.val() {
            self.asked.d.next = false;
            self.announced.d.next = false;
            self.replied.d.next = false;
            if self.bus.valid.val() & !self.answering.q.val() & !self.refusing.q.val() {
                self.serving.d.next = self.is_mapped.val();
                self.refusing.d.next = !self.is_mapped.val();
                // This is the answer on a plain line, where no host replies.
                self.argument.d.next = self.end_of_arguments.val();
            }
        } else if (self.reads_serial.val() | self.peeks.val()) & !self.queue.has_oldest.val() {
            self.frames.valid.next = !self.asked.q.val() & !self.plain.val();
            self.frames.kind.next = self.waiting_kind.val();
            self.frames.payload.next = 0.into();
            self.asked.d.next = self.asked.q.val() | self.frames.ready.val();
        } else if self.looks.val() & !self.looked.q.val() & !self.plain.val() {
            self.frames.valid.next = true;
            self.frames.kind.next = self.waiting_kind.val();
            self.frames.payload.next = self.goes_on.val();
            self.looked.d.next = self.frames.ready.val();
        } else if self.tells_host.val() & !self.announced.q.val() {
            self.frames.valid.next = true;
            self.frames.kind.next = self.device_kind.val();
            self.frames.payload.next = bit_cast::<8, 3>(self.device.val().get_bits::<3>(0));
            if self.bus.write.val() {
                self.frames.payload.next =
                    bit_cast::<8, 3>(self.device.val().get_bits::<3>(0)) | self.store_flag.val();
            }
            self.announced.d.next = self.frames.ready.val();
        } else if self.announced.q.val() & self.reads_argument.val() & !self.replied.q.val() {
            self.starved.next = true;
            self.replied.d.next = self.input_valid.val() & self.input_data.val().get_bit(9);
            self.argument.d.next = self.input_data.val().get_bits::<8>(0);
        } else if self.sends_byte.val() {
            self.frames.valid.next = true;
            self.answering.d.next = self.frames.ready.val();
            self.serving.d.next = !self.frames.ready.val();
        } else {
            self.answering.d.next = true;
            self.serving.d.next = false;
        }
        if !self.run.val() {
            self.serving.d.next = false;
            self.looked.d.next = false;
            self.lights.d.next = 0.into();
            self.lit.d.next = false;
        }
    }
}
