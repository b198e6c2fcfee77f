//! Runs the RTL beside the model, and compares their state before every step.

mod native;
mod selection;
mod signals;
mod verilated;
mod waveform;

use std::io;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use reduceron_formats::{Counters, Image, Misfit, Stop, StopCode, TemplateId};
use reduceron_hdl::{COUNTER_WORDS, VerilogError, counters_from_words};

use crate::model::{Activity, Devices, Ending, Machine};
use crate::verilator::BuildError;
use signals::{Access, Sample, bench_wait};
pub use verilated::build_harness;
use waveform::Recorder;
pub use waveform::Waveform;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// rust-hdl's own simulator, which needs only Rust.
    #[default]
    RustHdl,
    /// The generated Verilog.
    Verilator,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub engine: Engine,
    pub vcd: Option<Waveform>,
}

/// What [`simulate_with`] takes beyond the [`Options`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    /// Once this is set, the run ends as if at its cycle limit.
    pub interrupt: Option<&'a AtomicBool>,
    /// The waveform shows every signal of these, such as `collector` or `datapath.heap`.
    pub units: &'a [String],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Verilator is building this configuration for the first time.
    Building,
    /// Clock cycles so far.
    Cycles(u64),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the RTL and the model differ after {cycle} cycles, in template {template}: \
         {signal} is {rtl} in the RTL, and {model} in the model"
    )]
    Mismatch {
        cycle: u64,
        template: String,
        signal: String,
        rtl: String,
        model: String,
    },
    #[error("this machine has no unit called {unit:?}: try core, {}", units.join(", "))]
    UnknownUnit { unit: String, units: Vec<String> },
    #[error(transparent)]
    Misfit(#[from] Misfit),
    #[error(transparent)]
    Verilog(#[from] VerilogError),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error("the RTL simulator failed: {0}")]
    Simulator(io::Error),
    #[error(transparent)]
    Waveform(io::Error),
}

/// What a device says to a load or a store.
type Answer = Result<u32, StopCode>;

/// A loaded core that has just left reset.
trait Rtl {
    /// How many steps take about a tenth of a second.
    const STEPS_BETWEEN_REPORTS: u64;
    /// The signals before the next step. The inner ones are left out unless it `is_recorded`.
    fn sample(&mut self, sample: &mut Sample, is_recorded: bool) -> io::Result<()>;
    /// Takes that step, with the model's answer if it uses the bus. The answer comes a clock late,
    /// which checks that the core can wait.
    ///
    /// What several cores do depends on every wait. So they get the answer at once, and the model's
    /// `far_wait` for each access to far memory that starts.
    fn step(&mut self, answer: Option<Answer>, far_wait: Option<u64>) -> io::Result<()>;
    /// Reads the counter port. The core must have stopped.
    fn counters(&mut self) -> io::Result<[u32; COUNTER_WORDS]>;
}

/// Does what [`Machine::run`] does, with the RTL in lockstep. `machine` must be new, and hold `image`.
pub fn simulate(
    machine: &mut Machine,
    image: &Image,
    devices: &mut dyn Devices,
    max_cycles: u64,
    options: &Options,
    progress: &mut dyn FnMut(Progress),
) -> Result<Ending, Error> {
    simulate_with(
        machine,
        image,
        devices,
        max_cycles,
        options,
        Extras::default(),
        progress,
    )
}

/// As [`simulate`], with more to choose.
pub fn simulate_with(
    machine: &mut Machine,
    image: &Image,
    devices: &mut dyn Devices,
    max_cycles: u64,
    options: &Options,
    extras: Extras,
    progress: &mut dyn FnMut(Progress),
) -> Result<Ending, Error> {
    let config = machine.config().clone();
    let image = &*image.fitted_to(&config)?;
    let waveform = options.vcd.as_ref();
    let inner = waveform.map(|_| selection::select(&config, extras.units));
    let inner = &inner.transpose()?.unwrap_or_default();
    let recorder = waveform.map(|waveform| Recorder::new(waveform, &config, image, inner));
    let mut run = Run::new(machine, image, devices, max_cycles);
    run.recorder = recorder.transpose().map_err(Error::Waveform)?;
    run.interrupt = extras.interrupt;
    let ending = match options.engine {
        Engine::RustHdl => {
            let rtl = native::Native::new(&config, image, inner).map_err(Error::Simulator)?;
            run.beside(rtl, progress)
        }
        Engine::Verilator => {
            let on_build = &mut || progress(Progress::Building);
            let harness = verilated::build(&config, inner, on_build)?;
            let rtl =
                verilated::Verilated::new(Command::new(harness), 0, &config, image, inner.len());
            run.beside(rtl.map_err(Error::Simulator)?, progress)
        }
    };
    // The waveform is written even after a mismatch, which is when it is most useful.
    let written = run.recorder.map(Recorder::finish).transpose();
    ending.and_then(|ending| written.map(|_| ending).map_err(Error::Waveform))
}

/// As [`simulate`], on what [`build_harness`] made. The core first runs for `rehearsal` clocks, and
/// is then reset and loaded again, which must leave no trace.
pub fn simulate_harness(
    harness: Command,
    rehearsal: u64,
    machine: &mut Machine,
    image: &Image,
    devices: &mut dyn Devices,
    max_cycles: u64,
) -> Result<Ending, Error> {
    let image = &*image.fitted_to(machine.config())?;
    let rtl = verilated::Verilated::new(harness, rehearsal, machine.config(), image, 0);
    let rtl = rtl.map_err(Error::Simulator)?;
    Run::new(machine, image, devices, max_cycles).beside(rtl, &mut |_| {})
}

/// Remembers the model's use of the bus, so that the RTL gets the same answer.
struct Tap<'a> {
    devices: &'a mut dyn Devices,
    last: Option<(Access, Answer)>,
}

impl Devices for Tap<'_> {
    fn watch(&mut self, machine: &Machine) {
        self.devices.watch(machine);
    }

    fn load(&mut self, address: u32) -> Answer {
        let answer = self.devices.load(address);
        self.last = Some((Access::Load { address }, answer));
        answer
    }

    fn store(&mut self, address: u32, value: u32) -> Result<(), StopCode> {
        let answer = self.devices.store(address, value);
        self.last = Some((Access::Store { address, value }, answer.map(|()| 0)));
        answer
    }
}

struct Run<'a> {
    machine: &'a mut Machine,
    image: &'a Image,
    devices: Tap<'a>,
    max_cycles: u64,
    interrupt: Option<&'a AtomicBool>,
    recorder: Option<Recorder<'a>>,
    /// How much longer the RTL has waited for the bench's far memory than the model has for its own.
    surplus_cycles: i64,
    surplus_gc_cycles: i64,
}

impl<'a> Run<'a> {
    fn new(
        machine: &'a mut Machine,
        image: &'a Image,
        devices: &'a mut dyn Devices,
        max_cycles: u64,
    ) -> Self {
        Self {
            machine,
            image,
            devices: Tap {
                devices,
                last: None,
            },
            max_cycles,
            interrupt: None,
            recorder: None,
            surplus_cycles: 0,
            surplus_gc_cycles: 0,
        }
    }

    fn beside<R: Rtl>(
        &mut self,
        mut rtl: R,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Ending, Error> {
        let mut sample = Sample::new(self.machine.config());
        let mut last_activity = None;
        for step in 0_u64.. {
            let cycle = self.machine.counters().cycles;
            let recorder = self.recorder.as_mut().filter(|it| it.covers(cycle));
            rtl.sample(&mut sample, recorder.is_some())
                .map_err(Error::Simulator)?;
            if let Some(recorder) = recorder {
                recorder.record(cycle, &sample).map_err(Error::Waveform)?;
            }
            if let Some(difference) = sample.difference(self.machine, last_activity) {
                return Err(self.mismatch(difference));
            }
            if let Some(stop) = self.machine.stop() {
                let words = rtl.counters().map_err(Error::Simulator)?;
                return self.check_counters(counters_from_words(&words), stop);
            }
            let is_interrupted = self.interrupt.is_some_and(|it| it.load(Ordering::Relaxed));
            if is_interrupted || !self.machine.can_step(self.max_cycles) {
                break;
            }
            last_activity = Some(self.step_model());
            let (access, answer) = self.devices.last.take().unzip();
            if sample.access() != access {
                let [rtl, model] = [sample.access(), access].map(|access| format!("{access:?}"));
                return Err(self.mismatch(("the last step's bus access".into(), rtl, model)));
            }
            rtl.step(answer, self.machine.new_far_wait())
                .map_err(Error::Simulator)?;
            if step % R::STEPS_BETWEEN_REPORTS == 0 {
                progress(Progress::Cycles(cycle));
            }
        }
        Ok(Ending::CycleLimit)
    }

    fn step_model(&mut self) -> Activity {
        let (far_access, before) = (self.machine.far_access(), self.machine.counters().cycles);
        let activity = self.machine.step(&mut self.devices);
        if self.machine.config().has_several_cores() {
            return self.machine.last_activity().unwrap_or(activity);
        }
        if let Some(access) = far_access {
            let model_wait = self.machine.counters().cycles - before - 1;
            let surplus = bench_wait(access.line) as i64 - model_wait as i64;
            self.surplus_cycles += surplus;
            self.surplus_gc_cycles += surplus * i64::from(activity == Activity::Collection);
        }
        activity
    }

    fn check_counters(&self, rtl: Counters, stop: Stop) -> Result<Ending, Error> {
        let mut model = self.machine.counters();
        model.cycles = model.cycles.wrapping_add_signed(self.surplus_cycles);
        model.gc_cycles = model.gc_cycles.wrapping_add_signed(self.surplus_gc_cycles);
        if rtl == model {
            return Ok(Ending::Stopped(stop));
        }
        let [rtl, model] = [rtl, model].map(|counters| format!("{counters:?}"));
        Err(self.mismatch(("the counter port".into(), rtl, model)))
    }

    fn mismatch(&self, (signal, rtl, model): (String, String, String)) -> Error {
        Error::Mismatch {
            cycle: self.machine.counters().cycles,
            template: template_name(self.image, self.machine.state().last_template),
            signal,
            rtl,
            model,
        }
    }
}

fn template_name(image: &Image, template: TemplateId) -> String {
    let symbol = image.symbols.templates.get(template.index());
    let name = symbol.map_or("", |symbol| &symbol.name);
    format!("{template}:{name}")
}

#[cfg(test)]
mod tests;
