//! Steps the model, charges each cycle to a template, and samples the heap.

use reduceron_formats::Image;
use reduceron_sim::model::{Activity, Births, Devices, Ending, Machine, Occupation};

use super::{Census, Timeline};
use crate::inspect::names;

/// When there are this many samples, every other one is dropped.
const MOST_SAMPLES: usize = 512;
/// A sample takes time in the far nodes, so the next waits for this many steps for each of them.
const STEPS_PER_NODE: u64 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub cycles: [u64; Activity::ALL.len()],
    pub allocations: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub cycle: u64,
    pub live_nodes: u64,
    /// On the chip.
    pub stack_frames: u64,
    pub spilled_lines: u64,
}

/// Runs a machine in place of [`Machine::run`], and keeps account of its steps.
pub struct Recorder<'a> {
    pub image: &'a Image,
    /// By template.
    pub costs: Vec<Cost>,
    pub samples: Vec<Sample>,
    pub deepest_stack: usize,
    /// The most cycles in a row that went to collection and paging.
    pub longest_pause: u64,
    /// Taken at a sample whose live heap was within a tenth of the largest.
    pub census: Census,
    /// Only for several cores, whose heap is not sampled, since it is never at rest.
    pub timeline: Option<Timeline>,
    births: Option<Births>,
    pause: u64,
    steps: u64,
    next_sample: u64,
    /// The least steps between samples.
    interval: u64,
}

impl<'a> Recorder<'a> {
    pub fn new(image: &'a Image) -> Self {
        Self {
            image,
            costs: vec![Cost::default(); image.geometry.most_templates()],
            samples: Vec::new(),
            deepest_stack: 0,
            longest_pause: 0,
            census: Census::default(),
            timeline: None,
            births: None,
            pause: 0,
            steps: 0,
            next_sample: 0,
            interval: 1,
        }
    }

    /// Like [`Machine::run`].
    pub fn run(&mut self, machine: &mut Machine, devices: &mut dyn Devices, until: u64) -> Ending {
        if machine.config().has_several_cores() {
            return self.run_cores(machine, devices, until);
        }
        while machine.can_step(until) {
            if self.steps >= self.next_sample {
                self.sample(machine);
            }
            self.steps += 1;
            let (tried, before) = (machine.state().template, machine.counters());
            let births = self.births.get_or_insert_with(|| Births::new(machine));
            let activity = births.step(machine, devices);
            let cycles = machine.counters().cycles - before.cycles;
            self.pause = match activity {
                Activity::Collection | Activity::Paging => self.pause + cycles,
                _ => 0,
            };
            self.longest_pause = self.longest_pause.max(self.pause);
            let template = names::charged_template(activity, tried, machine.state());
            let cost = &mut self.costs[template.index()];
            cost.cycles[activity as usize] += cycles;
            cost.allocations += machine.counters().allocations - before.allocations;
            self.deepest_stack = self.deepest_stack.max(machine.stack().len());
        }
        machine.run(devices, until)
    }

    /// A clock in which a core has no thread to run is charged to no template.
    fn run_cores(
        &mut self,
        machine: &mut Machine,
        devices: &mut dyn Devices,
        until: u64,
    ) -> Ending {
        let timeline = (self.timeline).get_or_insert_with(|| Timeline::new(machine.config().cores));
        let mut before = Vec::new();
        while machine.can_step(until) {
            before.clear();
            before.extend(
                machine
                    .cores()
                    .map(|core| (core.state().template, core.counters().allocations)),
            );
            machine.step(devices);
            timeline.record(machine);
            for (core, &(tried, allocations)) in machine.cores().zip(&before) {
                let (occupation, activity) = core.occupation();
                if !matches!(occupation, Occupation::Scheduling | Occupation::Idle) {
                    let template = names::charged_template(activity, tried, core.state());
                    let cost = &mut self.costs[template.index()];
                    cost.cycles[activity as usize] += 1;
                    cost.allocations += core.counters().allocations - allocations;
                }
            }
        }
        machine.run(devices, until)
    }

    /// Does nothing while the pager is running, since the heap is then half moved.
    pub fn sample(&mut self, machine: &Machine) {
        if machine.is_paging() || machine.config().has_several_cores() {
            return;
        }
        if self.samples.len() == MOST_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
            self.interval = self.steps / self.samples.len() as u64;
        }
        let mut live_nodes = 0;
        machine.for_each_live_node(|_, _| live_nodes += 1);
        let spilled_lines = machine.spilled_lines().len() as u64;
        self.samples.push(Sample {
            cycle: machine.counters().cycles,
            live_nodes,
            stack_frames: machine.stack().len() as u64,
            spilled_lines,
        });
        let far_nodes = live_nodes.saturating_sub(machine.config().memories.heap_nodes as u64);
        self.next_sample =
            self.steps + (self.interval).max((far_nodes + spilled_lines) * STEPS_PER_NODE);
        if let Some(births) = &self.births
            && live_nodes > self.census.nodes + self.census.nodes / 10
        {
            self.census = Census::take(machine, births, self.image);
        }
    }
}
