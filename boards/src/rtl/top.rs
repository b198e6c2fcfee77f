//! The whole design, at its pins.

use anyhow::Result;
use reduceron_formats::sdram::LINE_BITS;
use reduceron_formats::{Config, Image, MAX_PINS, Pin, SdramWiring, StopCode};
use reduceron_hdl::Core;
use reduceron_hdl::{Optional, Setting, number};
use rust_hdl::prelude::*;

use super::gpio::Pad;
use super::sdram::SdramPins;
use super::{Clocking, FarMemory, Shell};
use crate::part::{Family, required_pins};

/// Reset lasts this long after power-on, lock or the button. An iCE40's block RAM cannot be read
/// in the first few dozen clocks.
pub const RESET_HOLD_CLOCKS: usize = 255;

#[derive(LogicBlock)]
pub struct Top {
    pub oscillator: Signal<In, Clock>,
    pub serial_in: Signal<In, Bit>,
    pub serial_out: Signal<Out, Bit>,
    pub reset_button: Optional<Signal<In, Bit>>,
    pub buttons: Vec<Signal<In, Bit>>,
    pub leds: Vec<Signal<Out, Bit>>,
    pub gpio: Vec<Signal<InOut, Bit>>,
    pub held_high: Vec<Signal<Out, Bit>>,
    pub sdram: Optional<SdramPins>,
    clock: Signal<Local, Clock>,
    pressed: Signal<Local, Bits<8>>,
    levels: Signal<Local, Bits<8>>,
    pads: Vec<Pad>,
    pll: Clocking,
    shell: Shell,
    core: Core,
    far: Optional<FarMemory>,
    /// Two synchronisers of two registers each. Healthy is a locked PLL with reset not pressed.
    early_healthy: DFF<Bit>,
    healthy: DFF<Bit>,
    early_buttons: DFF<Bits<8>>,
    steady_buttons: DFF<Bits<8>>,
    held_for: DFF<Bits<8>>,
    released: DFF<Bit>,
    lit: DFF<Bits<8>>,
    hold_clocks: Setting<Bits<8>>,
    reset_is_low: Setting<Bit>,
    /// Each has one bit set.
    single_bits: Vec<Setting<Bits<8>>>,
    low_buttons: Setting<Bits<8>>,
    low_leds: Setting<Bits<8>>,
    sdram_fault: Setting<Bits<4>>,
}

impl Top {
    /// Its memories start as the files of [`hex_files`](crate::hex_files) say.
    pub fn new(config: &Config) -> Result<Self> {
        crate::part::check(config)?;
        let (wiring, family) = (&config.board.wiring, Family::of(config.board.part));
        let low_mask = |pins: &[Pin]| {
            let add = |mask, pin: &Pin| mask << 1 | usize::from(pin.is_active_low());
            number(pins.iter().rev().fold(0, add))
        };
        let button = |name: &str, pin: &Pin| pulled(family, name, pin, pin.is_active_low());
        let outputs = |pins: &[Pin]| pins.iter().map(placed).collect();
        let [clock, serial_in, serial_out] = required_pins(wiring)?;
        let reset = wiring.reset.as_ref();
        let sdram = wiring.sdram.as_ref().filter(|_| config.has_far_memory());
        let mut top = Self {
            oscillator: placed(clock),
            serial_in: pulled(family, "serial_in", serial_in, true),
            serial_out: placed(serial_out),
            reset_button: Optional::new(reset.is_some(), || {
                reset
                    .map(|pin| button("reset_button", pin))
                    .unwrap_or_default()
            }),
            buttons: (wiring.buttons.iter().enumerate())
                .map(|(index, pin)| button(&format!("buttons${index}"), pin))
                .collect(),
            leds: outputs(&wiring.leds),
            gpio: (wiring.gpio.iter().enumerate())
                .map(|(index, pin)| pulled(family, &format!("gpio${index}"), pin, true))
                .collect(),
            pads: wiring.gpio.iter().map(|_| Pad::new(family)).collect(),
            held_high: outputs(&wiring.held_high),
            sdram: Optional::new(sdram.is_some(), || {
                sdram.map(sdram_pins).unwrap_or_default()
            }),
            far: Optional::new(sdram.is_some(), || FarMemory::new(config)),
            sdram_fault: number(StopCode::SdramFailed as usize),
            pll: Clocking::new(config)?,
            shell: Shell::new(config, crate::memory_files::boot_rom(config, None)?)?
                .with_pins(&config.board),
            core: Core::with_templates(config, &Image::empty(config)).haltable(),
            hold_clocks: number(RESET_HOLD_CLOCKS),
            reset_is_low: Setting::new(reset.is_some_and(Pin::is_active_low)),
            single_bits: (0..MAX_PINS).map(|index| number(1 << index)).collect(),
            low_buttons: low_mask(&wiring.buttons),
            low_leds: low_mask(&wiring.leds),
            clock: Default::default(),
            pressed: Default::default(),
            levels: Default::default(),
            early_healthy: Default::default(),
            healthy: Default::default(),
            early_buttons: Default::default(),
            steady_buttons: Default::default(),
            held_for: Default::default(),
            released: Default::default(),
            lit: Default::default(),
        };
        let mhz = wiring.oscillator_mhz;
        top.oscillator.add_constraint(custom(match family {
            Family::Ecp5 => format!("FREQUENCY PORT \"oscillator\" {mhz} MHz"),
            Family::Ice40 => format!("set_frequency oscillator {mhz}"),
        }));
        if family == Family::Ecp5 && !wiring.sysconfig.is_empty() {
            // rust-hdl hangs every constraint on a signal, though this one is about the whole chip.
            let line = format!("SYSCONFIG {}", wiring.sysconfig.join(" "));
            top.oscillator.add_constraint(custom(line));
        }
        Ok(top)
    }
}

fn custom(text: String) -> PinConstraint {
    let (index, constraint) = (0, Constraint::Custom(text));
    PinConstraint { index, constraint }
}

fn placed<D: Direction, T: Synth>(pin: &Pin) -> Signal<D, T> {
    let mut signal = Signal::default();
    signal.add_location(0, pin.site());
    signal
}

/// With LiteX's settings for these pins, since the phase of the chip's clock is its too.
fn sdram_pins(wiring: &SdramWiring) -> SdramPins {
    fn bus<D: Direction, T: Synth>(pins: &[Pin]) -> Signal<D, T> {
        let mut signal = Signal::default();
        for (index, pin) in pins.iter().enumerate() {
            signal.add_location(index, pin.site());
            let constraint = Constraint::Slew(SlewType::Fast);
            signal.add_constraint(PinConstraint { index, constraint });
        }
        signal
    }
    let single = |pin| bus(std::slice::from_ref(pin));
    SdramPins {
        clock: placed(&wiring.clock),
        clock_enable: single(&wiring.clock_enable),
        select_n: single(&wiring.select),
        ras_n: single(&wiring.ras),
        cas_n: single(&wiring.cas),
        we_n: single(&wiring.write_enable),
        bank: bus(&wiring.bank),
        address: bus(&wiring.address),
        mask: bus(&wiring.mask),
        data: bus(&wiring.data),
    }
}

/// The ULX3S's buttons rely on the FPGA's resistors.
fn pulled<D: Direction>(family: Family, name: &str, pin: &Pin, up: bool) -> Signal<D, Bit> {
    let mut signal = placed(pin);
    if family == Family::Ecp5 {
        let mode = if up { "UP" } else { "DOWN" };
        signal.add_constraint(custom(format!("IOBUF PORT \"{name}\" PULLMODE={mode}")));
    }
    signal
}

impl Logic for Top {
    #[hdl_gen]
    fn update(&mut self) {
        self.pll.oscillator.next = self.oscillator.val();
        self.clock.next = self.pll.clock.val();
        dff_setup!(self, clock, early_healthy, healthy, held_for, released);
        dff_setup!(self, clock, early_buttons, steady_buttons, lit);
        clock!(self, clock, shell, core);

        self.early_healthy.d.next = self.pll.locked.val();
        for _button in 0..self.reset_button.count() {
            self.early_healthy.d.next =
                self.pll.locked.val() & (self.reset_button.val() == self.reset_is_low.val());
        }
        self.healthy.d.next = self.early_healthy.q.val();
        self.held_for.d.next = self.held_for.q.val() + 1;
        if !self.healthy.q.val() {
            self.held_for.d.next = 0.into();
            self.released.d.next = false;
        } else if self.held_for.q.val() == self.hold_clocks.val() {
            self.released.d.next = true;
        }
        self.shell.reset.next = !self.released.q.val();

        self.shell.serial_in.next = self.serial_in.val();
        self.serial_out.next = self.shell.serial_out.val();
        self.pressed.next = 0.into();
        for i in 0..self.buttons.len() {
            if self.buttons[i].val() {
                self.pressed.next = self.pressed.val() | self.single_bits[i].val();
            }
        }
        self.early_buttons.d.next = self.pressed.val() ^ self.low_buttons.val();
        self.steady_buttons.d.next = self.early_buttons.q.val();
        self.shell.buttons.next = self.steady_buttons.q.val();
        self.lit.d.next = self.shell.leds.val();
        for i in 0..self.leds.len() {
            self.leds[i].next = self.lit.q.val().get_bit(i) ^ self.low_leds.val().get_bit(i);
        }
        self.levels.next = 0.into();
        for i in 0..self.gpio.len() {
            Signal::<InOut, Bit>::link(&mut self.gpio[i], &mut self.pads[i].pin);
            self.pads[i].drives.next = self.shell.pins.directions.val().get_bit(i);
            self.pads[i].driven.next = self.shell.pins.outputs.val().get_bit(i);
            if self.pads[i].level.val() {
                self.levels.next = self.levels.val() | self.single_bits[i].val();
            }
        }
        for _pins in 0..self.shell.pins.count() {
            self.shell.pins.levels.next = self.levels.val();
        }
        for i in 0..self.held_high.len() {
            self.held_high[i].next = true;
        }

        self.core.run.next = self.shell.load.run.val();
        self.core.halt.next = self.shell.halt.val();
        self.core.spine.next = self.shell.load.spine.val();
        self.core.load.write.next = self.shell.load.write.val();
        self.core.load.target.next = self.shell.load.target.val();
        self.core.load.address.next = self.shell.load.address.val();
        self.core.load.column.next = self.shell.load.column.val();
        self.core.load.data.next = self.shell.load.data.val();

        self.shell.bus.valid.next = self.core.bus.valid.val();
        self.shell.bus.write.next = self.core.bus.write.val();
        self.shell.bus.address.next = self.core.bus.address.val();
        self.shell.bus.write_data.next = self.core.bus.write_data.val().get_bits::<8>(0);
        self.core.bus.ready.next = self.shell.bus.ready.val();
        self.core.bus.read_data.next = self.shell.bus.read_data.val();
        self.core.bus.unmapped.next = self.shell.bus.unmapped.val();
        self.core.bus.end_of_input.next = self.shell.bus.end_of_input.val();

        self.shell.status.stopped.next = self.core.status.stopped.val();
        self.shell.status.code.next = self.core.status.code.val();
        self.shell.status.template.next = self.core.status.template.val();
        self.shell.collecting.next = self.core.status.collecting.val();
        self.core.counters.select.next = self.shell.status.select.val();
        self.shell.status.counter.next = self.core.counters.word.val();

        for _far in 0..self.far.count() {
            self.far.clock.next = self.clock.val();
            self.far.fast_clock.next = self.pll.fast_clock.val();
            self.far.chip_clock.next = self.pll.chip_clock.val();
            self.sdram.clock.next = self.far.pins.clock.val();
            self.sdram.clock_enable.next = self.far.pins.clock_enable.val();
            self.sdram.select_n.next = self.far.pins.select_n.val();
            self.sdram.ras_n.next = self.far.pins.ras_n.val();
            self.sdram.cas_n.next = self.far.pins.cas_n.val();
            self.sdram.we_n.next = self.far.pins.we_n.val();
            self.sdram.bank.next = self.far.pins.bank.val();
            self.sdram.address.next = self.far.pins.address.val();
            self.sdram.mask.next = self.far.pins.mask.val();
            Signal::<InOut, Bits<16>>::link(&mut self.sdram.data, &mut self.far.pins.data);
            self.far.powered.next = self.released.q.val();
            self.shell.reset.next = !self.released.q.val() | !self.far.tested.val();
            self.far.seek_line.next = self.shell.seek_line.val();
            self.far.write_word.next = self.shell.write_word.val();
            self.far.word.next = self.shell.load.data.val();
            self.far.wants_run.next = self.shell.load.run.val();
            self.core.run.next = self.far.run.val();
            // The core then never runs, and each program seems to stop at once with this fault.
            if self.far.failed.val() {
                self.shell.status.stopped.next = true;
                self.shell.status.code.next = self.sdram_fault.val();
            }

            self.far.core.valid.next = self.core.memory.valid.val();
            self.far.core.write.next = self.core.memory.write.val();
            self.far.core.address.next = self.core.memory.address.val().get_bits::<LINE_BITS>(0);
            self.far.core.write_data.next = self.core.memory.write_data.val();
            self.core.memory.ready.next = self.far.core.ready.val();
            self.core.memory.read_data.next = self.far.core.read_data.val();
        }
    }
}
