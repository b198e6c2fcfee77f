//! One step of the machine. The first thing that stands in the template's way takes the step.

use reduceron_formats::{Atom, Id, NodeKind, StopCode, TemplateId};
use reduceron_microcode::Trap;

use super::{Activity, Devices, Machine, Mode};

impl Machine {
    /// Advances by one step, which takes up to `clocks_per_step` clock cycles and any wait for memory.
    /// With several cores a step is one clock cycle.
    #[inline]
    pub fn step(&mut self, devices: &mut dyn Devices) -> Activity {
        if self.stop.is_some() {
            Activity::Stop
        } else if self.crew.is_some() {
            self.step_cores(devices)
        } else {
            self.step_alone(devices)
        }
    }

    #[inline]
    pub(super) fn step_alone(&mut self, devices: &mut dyn Devices) -> Activity {
        if self.narrow.is_some() {
            return self.narrow_step(devices);
        }
        let (activity, wait) = self.advance(devices);
        self.count(activity, 1 + wait);
        activity
    }

    /// Also gives the clocks that the step has waited for memory.
    #[inline(always)]
    pub(super) fn advance(&mut self, devices: &mut dyn Devices) -> (Activity, u64) {
        self.steps += 1;
        self.heap.begin_step();
        let (activity, wait) = match self.collector.is_active() {
            true => (self.collect(), 0),
            false => {
                self.allocator.begin_step();
                let spent = match self.late_stop(devices) {
                    Some(code) => (self.halt(code, self.state.last_template), 0),
                    None if self.pager.is_running() => self.page(),
                    None => match self.trap::<false>() {
                        Some(trap) => (self.pause(trap), 0),
                        None => (self.reduce().err().unwrap_or(Activity::Work), 0),
                    },
                };
                self.allocator.end_step();
                spent
            }
        };
        (activity, wait + self.heap.end_step())
    }

    #[inline(always)]
    pub(super) fn count(&mut self, activity: Activity, cycles: u64) {
        self.counters.cycles += cycles;
        match activity {
            Activity::Work => {}
            Activity::StaleHint => self.stale_hint_cycles += cycles,
            Activity::Indirection => self.counters.indirection_cycles += cycles,
            Activity::Collection => self.counters.gc_cycles += cycles,
            // The step that gives up on the heap was one more of waiting for a cell.
            Activity::Stop
                if !self.pager.is_running()
                    && self
                        .stop
                        .is_some_and(|stop| stop.code == StopCode::HeapExhausted) =>
            {
                self.counters.gc_cycles += cycles;
            }
            _ => {}
        }
    }

    /// Faults that are found a step late, which keeps them off the critical path.
    #[inline(always)]
    pub(super) fn late_stop(&mut self, devices: &mut dyn Devices) -> Option<StopCode> {
        if self.units.asks_collection() {
            self.allocator.hurry();
        }
        if self.units.uses_bus() {
            devices.watch(self);
        }
        if let Some(code) = self.units.run_started(&self.config, devices) {
            Some(code)
        } else if self.state.mode == Mode::Finishing {
            Some(StopCode::Finished)
        } else if self.state.mode == Mode::Failing {
            Some(StopCode::Failed)
        } else if self.config.has_far_memory() {
            self.pager.fault()
        } else {
            self.is_stack_full().then_some(StopCode::StackExhausted)
        }
    }

    #[inline(always)]
    pub(super) fn is_stack_full(&self) -> bool {
        let memories = &self.config.memories;
        self.stack.len() == memories.stack_frames || self.updates.len() == memories.update_frames
    }

    /// `Err` is a step in which the template does not run. What was done before it stays done.
    #[inline(always)]
    pub(super) fn reduce(&mut self) -> Result<(), Activity> {
        let mut port_0_busy = false;
        match self.state.mode {
            Mode::Waiting => {
                if let Some(result) = self.units.result(self.state.unit, self.steps) {
                    (self.state.value, self.state.mode) = (result, Mode::Plain);
                }
                return Err(Activity::UnitWait);
            }
            Mode::Delivered => {
                self.check_read()?;
                if self.state.value.hint().thunk {
                    port_0_busy = self.enter_thunk()?;
                    self.state.mode = Mode::Called;
                    self.check_template()?;
                } else {
                    port_0_busy = self.update_redex()?;
                    self.check_template()?;
                    self.check_guard()?;
                    self.state.mode = Mode::Matched;
                }
            }
            _ => self.check_template()?,
        }
        self.check_integers()?;

        let template = &self.templates[self.state.template.index()];
        let [lane_0, lane_1] = template.lane_enables;
        let needs_box = self.state.unboxed && template.uses_value;
        if lane_0 && port_0_busy {
            return Err(Activity::Update);
        }
        if lane_0 && needs_box {
            self.reserve(1)?;
            self.box_value();
            return Err(Activity::Update);
        }
        self.reserve(usize::from(lane_0 || needs_box) + usize::from(lane_1))?;
        if needs_box {
            self.box_value();
        }
        self.instantiate();
        Ok(())
    }

    /// Delivers again if the node that arrived is not what its pointer promised.
    #[inline(always)]
    fn check_read(&mut self) -> Result<(), Activity> {
        let state = &mut self.state;
        let (value, origin) = (state.value, state.origin.take());
        if !std::mem::take(&mut state.just_read) {
            return Ok(());
        }
        if state.collided {
            self.deliver(value);
            return Err(Activity::Replay);
        }
        if !value.is_thunk() {
            return Ok(());
        }
        if state.node.kind == NodeKind::Hole {
            return Err(self.halt(StopCode::SelfDependent, value.hint().id.template()));
        }
        let Some(actual) = state.node.replacement(value.address()) else {
            return Ok(());
        };
        let mut activity = Activity::StaleHint;
        if state.node.kind == NodeKind::Indirection && actual.is_pointer() {
            activity = Activity::Indirection;
            state.chain += 1;
            self.counters.longest_chain = self.counters.longest_chain.max(state.chain);
        }
        if let Some((parent, field)) = origin
            && let Some(result) = state.node.repair(value.address())
        {
            self.heap.write(0, parent).fields[usize::from(field)] = result;
        }
        self.deliver(actual);
        Err(activity)
    }

    /// Hands an atom to the continuation: reads its node and fetches its template together.
    #[inline(always)]
    pub(super) fn deliver(&mut self, value: Atom) {
        if value.is_pointer() {
            self.counters.heap_reads += 1;
            self.state.node = *self.heap.read(value.address());
            self.state.collided = self.heap.collides(value.address());
        }
        let state = &mut self.state;
        state.just_read = value.is_pointer();
        state.value = value;
        state.mode = Mode::Delivered;
        let target = match value.hint().thunk {
            true => value.hint().id.template(),
            false => state.to.table ^ self.case_key(),
        };
        self.state.template = TemplateId::from_index(target.index() & (self.templates.len() - 1));
    }

    #[inline(always)]
    fn case_key(&self) -> Id {
        match self.state.to.any {
            true => Id::DEFAULT,
            false => self.state.value.hint().id,
        }
    }

    #[inline(always)]
    fn check_template(&mut self) -> Result<(), Activity> {
        if self.cached.holds(self.state.template) {
            return Ok(());
        }
        self.pager.raised = Some(Trap::TemplateMiss);
        Err(Activity::Paging)
    }

    #[inline(always)]
    fn check_guard(&mut self) -> Result<(), Activity> {
        let (key, table) = (self.case_key(), self.state.to.table);
        if self.templates[self.state.template.index()].guard == Some(key) {
            return Ok(());
        }
        if key == Id::DEFAULT {
            return Err(self.halt(StopCode::NoAlternative, table));
        }
        self.state.to.any = true;
        self.state.template = table;
        Err(Activity::DefaultAlternative)
    }

    #[inline(always)]
    fn check_integers(&mut self) -> Result<(), Activity> {
        let template = &self.templates[self.state.template.index()];
        if template.has_integers(&self.state) {
            return Ok(());
        }
        match template.slow_path {
            Some(slow_path) => {
                self.state.template = slow_path;
                Err(Activity::SlowPath)
            }
            None => Err(self.halt(StopCode::NotAnInteger, self.state.template)),
        }
    }

    /// Waits for free cells, and starts a collection when there are no more to come.
    #[inline(always)]
    pub(super) fn reserve(&mut self, cells: usize) -> Result<(), Activity> {
        if self.allocator.ready() >= cells {
            return Ok(());
        }
        if self.allocator.is_exhausted() {
            if self.allocator.unused_since_collection() {
                return Err(self.halt(StopCode::HeapExhausted, self.state.last_template));
            }
            self.start_collection();
        }
        Err(Activity::Collection)
    }
}
