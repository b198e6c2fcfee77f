//! The cycle-exact model, which is the specification of the RTL. `cycle.rs` says what a step does.

mod allocator;
mod births;
mod collector;
mod cores;
mod cycle;
mod decode;
mod devices;
mod heap;
mod instantiate;
mod invariants;
mod narrow;
mod pager;
mod panel;
mod roots;
mod sdram;
mod shortcut;
mod spine;
mod template_cache;
mod units;

use std::sync::Arc;
use std::time::Duration;

use reduceron_formats::{
    Atom, Config, Counters, HeapAddress, Image, MAX_FIELDS, MAX_REGISTERS, Misfit, Node, Stop,
    StopCode, TemplateId, TimerRate, Unit,
};

pub use reduceron_formats::{Activity, Mode};
pub use reduceron_microcode::{Event, Task};

use allocator::Allocator;
pub use births::Births;
use collector::Collector;
pub use cores::Occupation;
use cores::{Crew, Sharing};
use decode::Decoded;
pub use devices::{Console, Devices};
use heap::Heap;
pub use heap::{Accesses, Memory};
use narrow::Narrow;
pub use pager::FarAccess;
use pager::Pager;
pub use panel::{Panel, PanelState, Stimulus};
pub use roots::Root;
pub use sdram::{FarTiming, Sdram};
use template_cache::TemplateCache;
use units::Units;

/// Where the value being computed will go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Return {
    pub table: TemplateId,
    pub any: bool,
    /// The top update frame waits for the same value.
    pub updates: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct StackFrame {
    pub to: Return,
    /// How many of the registers belong to it.
    pub saved: u8,
    pub registers: [Atom; MAX_REGISTERS],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateFrame {
    pub redex: HeapAddress,
    /// The frame below waits for the same value.
    pub more: bool,
}

/// The registers of the core.
#[derive(Clone, Debug)]
pub struct State {
    /// The template that this step tries to run.
    pub template: TemplateId,
    /// The template that ran last.
    pub last_template: TemplateId,
    pub mode: Mode,
    /// What `Mode::Waiting` waits for.
    pub unit: Unit,
    pub registers: [Atom; MAX_REGISTERS],
    /// The header means something only in the step after a heap read.
    pub node: Node,
    pub value: Atom,
    /// The value is a returned constructor with no address: only the node holds its fields.
    pub unboxed: bool,
    pub to: Return,
    /// How many registers belong to the frame for `to`.
    pub saved: u8,
    /// The node was read from the heap in the last step.
    pub just_read: bool,
    /// That read met a write to the same address, so the node is undefined.
    pub collided: bool,
    /// The node and field from which the value was just taken.
    pub origin: Option<(HeapAddress, u8)>,
    /// Indirections followed since the last template ran.
    pub chain: u64,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Stopped(Stop),
    CycleLimit,
}

/// With several cores, what it shows is the first one's. [`cores`](Self::cores) gives the others.
#[derive(Debug)]
pub struct Machine {
    config: Config,
    templates: Arc<[Decoded]>,
    cached: TemplateCache,
    state: State,
    heap: Heap,
    stack: Vec<StackFrame>,
    updates: Vec<UpdateFrame>,
    statics: usize,
    constants: usize,
    allocator: Allocator,
    collector: Collector,
    pager: Pager,
    narrow: Option<Narrow>,
    units: Units,
    /// The units' latencies are in steps, since they wait whenever the core does.
    steps: u64,
    counters: Counters,
    timer_rate: TimerRate,
    stale_hint_cycles: u64,
    stop: Option<Stop>,
    /// These two are for several cores. Only the first has a crew.
    sharing: Sharing,
    crew: Option<Box<Crew>>,
}

impl Machine {
    /// A machine about to run `image`, under the configuration's spine policy.
    pub fn new(config: &Config, image: &Image) -> Result<Self, Misfit> {
        let image = &*image.fitted_to(config)?;
        let templates: Arc<[Decoded]> = decode::decode_all(image).into();
        let core = |number| Self::core(config, image, templates.clone(), number);
        let mut machine = core(0);
        machine.pager.memory.load(image);
        let crew = || Crew::new((1..config.cores).map(core).collect()).into();
        machine.crew = config.has_several_cores().then(crew);
        Ok(machine)
    }

    fn core(config: &Config, image: &Image, templates: Arc<[Decoded]>, number: usize) -> Self {
        Self {
            config: config.clone(),
            templates,
            cached: TemplateCache::new(config.geometry.templates),
            state: State {
                template: TemplateId(0),
                last_template: TemplateId(0),
                mode: Mode::Plain,
                unit: Unit::ALL[0],
                registers: [Atom::EMPTY; MAX_REGISTERS],
                node: Node::default(),
                value: Atom::EMPTY,
                unboxed: false,
                to: Return::default(),
                saved: 0,
                just_read: false,
                collided: false,
                origin: None,
                chain: 0,
            },
            heap: Heap::new(&image.statics, config.memories.heap_nodes),
            stack: Vec::new(),
            updates: Vec::new(),
            statics: image.statics.len(),
            constants: image.constants,
            allocator: Allocator::new(config.memories.heap_nodes, image.statics.len()),
            collector: Collector::default(),
            pager: Pager::new(config, image),
            narrow: config.is_narrow().then(|| Narrow::new(config, image)),
            units: Units::new(image),
            steps: 0,
            counters: Counters::default(),
            timer_rate: TimerRate::new(config.board.clock_mhz),
            stale_hint_cycles: 0,
            stop: None,
            sharing: Sharing::new(config, number),
            crew: None,
        }
    }

    /// Gives a lone core's heap the timing of a slower memory. It changes the cycles, and nothing else.
    pub fn with_memory(mut self, memory: impl Memory + 'static) -> Self {
        self.heap.memory = Some(Box::new(memory));
        self
    }

    /// Gives far memory another timing than that of the board's SDRAM.
    pub fn with_far_timing(mut self, timing: impl FarTiming + 'static) -> Self {
        self.pager.memory.timing = Box::new(timing);
        self
    }

    /// Runs until the machine stops, or has taken `max_cycles` in all. It can then be run further.
    pub fn run(&mut self, devices: &mut dyn Devices, max_cycles: u64) -> Ending {
        while self.crew.is_some() && self.can_step(max_cycles) {
            self.step_cores(devices);
        }
        while self.can_step(max_cycles) {
            self.step_alone(devices);
        }
        self.stop.map_or(Ending::CycleLimit, Ending::Stopped)
    }

    /// Whether [`run`](Self::run) would take another step. Its waits for memory may pass the limit.
    #[inline(always)]
    pub fn can_step(&self, max_cycles: u64) -> bool {
        let clocks = u64::from(self.config.clocks_per_step);
        self.stop.is_none() && self.counters.cycles + clocks <= max_cycles
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// How long the run so far would take on the board.
    pub fn elapsed(&self) -> Duration {
        self.timer_rate.time_of(self.counters.cycles)
    }

    /// Only the model counts these.
    pub fn stale_hint_cycles(&self) -> u64 {
        self.stale_hint_cycles
    }

    /// The clock cycles that the pager has spent on a task, with its waits for memory.
    pub fn paging_cycles(&self, task: Task) -> u64 {
        self.pager.cycles[task as usize]
    }

    /// The core is paused, and the pager is running.
    pub fn is_paging(&self) -> bool {
        self.pager.is_running()
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// The frames on the chip. The bottom one comes first.
    pub fn stack(&self) -> &[StackFrame] {
        &self.stack
    }

    pub fn update_stack(&self) -> &[UpdateFrame] {
        &self.updates
    }

    pub fn is_collecting(&self) -> bool {
        self.collector.is_active()
    }

    /// How many collections have finished, and how many nodes the last one found alive.
    pub fn collections(&self) -> (u64, usize) {
        (self.collector.finished, self.collector.survivors)
    }

    pub fn node_at(&self, address: HeapAddress) -> &Node {
        self.heap.peek(address)
    }

    fn halt(&mut self, code: StopCode, template: TemplateId) -> Activity {
        self.stop = Some(Stop { code, template });
        Activity::Stop
    }
}

type Fields = [Atom; MAX_FIELDS];
