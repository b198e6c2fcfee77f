//! A machine with its serial port in memory, and room for a device of the user's own.

use std::collections::VecDeque;

use indicatif::HumanCount;
use reduceron_formats::{
    Config, Counters, Image, MAX_RESULT_BYTES, Misfit, Process, StopCode, result_text,
};
use reduceron_sim::lockstep;
use reduceron_sim::model::{Activity, Console, Devices, Ending, Machine, Panel};

/// Why a run has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{description}")]
    Stopped {
        code: StopCode,
        /// The cause in words, with its place in the source.
        description: String,
    },
    #[error("the cycle limit was reached, after {} cycles", HumanCount(*.0))]
    CycleLimit(u64),
    #[error("the text of main's value is longer than the limit of {} MiB", MAX_RESULT_BYTES >> 20)]
    LongResult,
}

/// The text of `main`'s value, given what the program stored as its result. There is none if the
/// program exited or read past the end of its input, or if `main` is an IO action.
pub fn verdict(
    image: &Image,
    ending: Ending,
    result: &[u8],
    counters: Counters,
) -> Result<Option<String>, Fault> {
    match ending {
        _ if result.len() > MAX_RESULT_BYTES => Err(Fault::LongResult),
        Ending::CycleLimit => Err(Fault::CycleLimit(counters.cycles)),
        Ending::Stopped(stop) if stop.code.is_fault() => Err(Fault::Stopped {
            code: stop.code,
            description: image.describe(stop),
        }),
        Ending::Stopped(stop) if stop.code == StopCode::Finished && !result.is_empty() => {
            Ok(Some(result_text(result)))
        }
        Ending::Stopped(_) => Ok(None),
    }
}

/// As [`verdict`], with any message that the program computed for its fault.
pub(crate) fn process_verdict(
    image: &Image,
    ending: Ending,
    result: &[u8],
    process: &Process,
    counters: Counters,
) -> Result<Option<String>, Fault> {
    let mut verdict = verdict(image, ending, result, counters);
    if let (Err(Fault::Stopped { description, .. }), Ending::Stopped(stop)) = (&mut verdict, ending)
    {
        *description = image.describe_as(stop, process.message().as_deref());
    }
    verdict
}

/// Maps no address.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoDevice;

impl Devices for NoDevice {
    fn load(&mut self, _: u32) -> Result<u32, StopCode> {
        Err(StopCode::UnmappedAddress)
    }

    fn store(&mut self, _: u32, _: u32) -> Result<(), StopCode> {
        Err(StopCode::UnmappedAddress)
    }
}

#[derive(Debug)]
struct Bus<D> {
    console: Console<VecDeque<u8>, Vec<u8>, Vec<u8>>,
    device: D,
}

impl<D: Devices> Devices for Bus<D> {
    fn watch(&mut self, machine: &Machine) {
        self.device.watch(machine);
        self.console.watch(machine);
    }

    fn load(&mut self, address: u32) -> Result<u32, StopCode> {
        match self.device.load(address) {
            Err(StopCode::UnmappedAddress) => self.console.load(address),
            answer => answer,
        }
    }

    fn store(&mut self, address: u32, value: u32) -> Result<(), StopCode> {
        match self.device.store(address, value) {
            Err(StopCode::UnmappedAddress) => self.console.store(address, value),
            answer => answer,
        }
    }
}

/// A program on the cycle-exact model, with a board's devices.
#[derive(Debug)]
pub struct Testbench<D = NoDevice> {
    image: Image,
    machine: Machine,
    bus: Bus<D>,
}

impl Testbench {
    pub fn new(config: &Config, image: &Image) -> Result<Self, Misfit> {
        Self::with_device(config, image, NoDevice)
    }
}

impl<D: Devices> Testbench<D> {
    /// `device` sees every access first. The board's devices get those that it calls unmapped.
    pub fn with_device(config: &Config, image: &Image, device: D) -> Result<Self, Misfit> {
        let console = Console::with_standard_error(VecDeque::new(), Vec::new(), Vec::new());
        Ok(Self {
            image: image.clone(),
            machine: Machine::new(config, image)?,
            bus: Bus { console, device },
        })
    }

    /// Queues input for the serial port.
    pub fn send(&mut self, bytes: &[u8]) {
        self.bus.console.input.extend(bytes);
    }

    /// Sets what `getArgs` gives, before the run starts.
    pub fn set_arguments(&mut self, arguments: &[impl AsRef<str>]) {
        self.bus.console.process = Process::new(arguments);
    }

    /// Takes one step, and says how it was spent.
    pub fn step(&mut self) -> Activity {
        self.machine.step(&mut self.bus)
    }

    /// Runs until the program stops, with the result of [`verdict`]. `max_cycles` counts from the
    /// start, and a run that has reached it can be continued with a higher one.
    pub fn run(&mut self, max_cycles: u64) -> Result<Option<String>, Fault> {
        let ending = self.machine.run(&mut self.bus, max_cycles);
        self.verdict(ending)
    }

    /// Does what [`run`](Self::run) does with the RTL in lockstep, and can write a waveform. The
    /// outer error is a disagreement, or a simulator that could not run.
    ///
    /// # Panics
    ///
    /// If the machine has already taken a step.
    pub fn simulate(
        &mut self,
        max_cycles: u64,
        options: &lockstep::Options,
    ) -> Result<Result<Option<String>, Fault>, lockstep::Error> {
        assert_eq!(self.counters().cycles, 0, "the RTL starts from reset");
        let Self {
            image,
            machine,
            bus,
        } = self;
        let ending = lockstep::simulate(machine, image, bus, max_cycles, options, &mut |_| {})?;
        Ok(self.verdict(ending))
    }

    fn verdict(&self, ending: Ending) -> Result<Option<String>, Fault> {
        let Console {
            result, process, ..
        } = &self.bus.console;
        process_verdict(&self.image, ending, result, process, self.counters())
    }

    pub fn counters(&self) -> Counters {
        self.machine.counters()
    }

    /// What the program has sent to the serial port.
    pub fn output(&self) -> &[u8] {
        &self.bus.console.output
    }

    pub fn standard_error(&self) -> &[u8] {
        &self.bus.console.standard_error
    }

    /// The status that the program exited with, if it did. Such a run has no result.
    pub fn exit_status(&self) -> Option<u8> {
        self.bus.console.process.exit_status()
    }

    pub fn leds(&self) -> u8 {
        self.bus.console.panel.state().leds
    }

    /// The LEDs, the buttons and the pins, as they are now.
    pub fn panel(&mut self) -> &mut Panel {
        self.bus.console.watch(&self.machine);
        &mut self.bus.console.panel
    }

    pub fn device(&mut self) -> &mut D {
        &mut self.bus.device
    }

    /// Its registers, stacks and heap.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }
}
