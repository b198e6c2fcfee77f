//! One clock of one of several cores. It is `cycle.rs`, with waits for the hub and with interrupts.

use reduceron_formats::{Line, MARK_WORD, Stop, StopCode};
use reduceron_microcode::{Action, Input, Interrupt, Output, Trap, signal, standing};

use super::Hub;
use super::cache::Lookup;
use super::sharing::stop_of;
use crate::model::{Activity, Devices, FarAccess, Machine, Mode};

impl Machine {
    /// What the core asks of the hub's memory port in this clock.
    #[inline(always)]
    pub(super) fn port_request(&self) -> Option<FarAccess> {
        let goes_out = matches!(self.sharing.cache.lookup, Lookup::Idle | Lookup::Missed);
        (goes_out && self.stop.is_none()).then(|| self.pager.far_access())?
    }

    pub(super) fn clock(&mut self, hub: &mut Hub, devices: &mut dyn Devices) -> Activity {
        if self.stop.is_some() {
            return Activity::Stop;
        }
        let task = self.pager.task();
        let activity = match self.await_memory(hub) {
            Err(activity) => activity,
            Ok(arrived) => {
                let activity = self.step_with(hub, arrived, devices);
                *self.sharing.last_activity.insert(activity)
            }
        };
        if let Some(task) = task.filter(|_| !self.sharing.is_asleep) {
            self.pager.cycles[task as usize] += 1;
        }
        self.sharing.last_clock = (activity, task);
        self.count(activity, 1);
        activity
    }

    /// The line that a read brings in this step. `Err` is a clock in which the step cannot end.
    #[inline(always)]
    fn await_memory(&mut self, hub: &mut Hub) -> Result<Option<Line>, Activity> {
        let Some(access) = self.pager.far_access() else {
            return Ok(None);
        };
        let (number, cache) = (self.sharing.number, &mut self.sharing.cache);
        let line = match (cache.lookup, hub.answer.filter(|_| hub.port.turn == number)) {
            (Lookup::Hit(line), _) | (Lookup::Idle | Lookup::Missed, Some(line)) => line,
            (Lookup::Looking, _) => {
                cache.look(access.line);
                return Err(self.pager.activity());
            }
            (Lookup::Idle | Lookup::Missed, None) => {
                hub.port.ask(number);
                return Err(self.pager.activity());
            }
        };
        cache.finish(access.line, line);
        Ok(access.written.is_none().then_some(line))
    }

    #[inline(always)]
    fn step_with(
        &mut self,
        hub: &mut Hub,
        arrived: Option<Line>,
        devices: &mut dyn Devices,
    ) -> Activity {
        self.steps += 1;
        self.heap.begin_step();
        let (sharing, signals) = (&self.sharing, hub.notices.signals);
        let is_called = sharing.has_worked
            && (signals & signal::COLLECT != 0 || hub.is_ringing(sharing.number));
        let exports =
            signals & signal::HUNGRY != 0 && sharing.has_sparks && self.steps >= sharing.quiet_ends;

        let was_collecting = self.collector.is_active();
        let activity = match was_collecting {
            true => self.collect_sparks(),
            false => self.step_outside_collection(hub, arrived, devices),
        };
        // The trap that follows a collection must not be displaced.
        let may_interrupt = !was_collecting || self.collector.is_active();
        let sharing = &mut self.sharing;
        (sharing.is_called, sharing.exports) =
            (is_called && may_interrupt, exports && may_interrupt);
        if !was_collecting && self.collector.is_active() {
            (sharing.has_sparks, sharing.emptied) = (false, None);
        }
        for cell in self.heap.accesses().writes.into_iter().flatten() {
            sharing.sparked[self.heap.index(cell)] = false;
        }
        if activity == Activity::Work {
            sharing.has_worked = true;
            if let Some(spark) = self.units.take_spark(self.steps) {
                self.note_spark(spark);
            }
        }
        if self.stop.is_some() {
            hub.next.stop = self.stop;
        }
        activity
    }

    /// A step of the collector, which also finds out whether any spark is alive.
    fn collect_sparks(&mut self) -> Activity {
        let before = self.pager.homes.newest();
        let activity = self.collect();
        if let Some(cell) = self
            .pager
            .homes
            .newest()
            .filter(|&cell| Some(cell) != before)
        {
            self.sharing.has_sparks |= self.is_sparked(cell);
        }
        activity
    }

    #[inline(always)]
    fn step_outside_collection(
        &mut self,
        hub: &mut Hub,
        arrived: Option<Line>,
        devices: &mut dyn Devices,
    ) -> Activity {
        self.allocator.begin_step();
        let (catches, late) = (
            self.sharing.standing & standing::SPARK != 0,
            self.late_stop(devices),
        );
        let raised = match self.sharing.pending.output {
            Output::Stop => Some(stop_of(self.pager.last())),
            _ => hub.notices.stop.filter(|_| self.sharing.number == 0),
        };
        // Only the needed thread uses the bus, so what goes wrong there ends the program.
        let is_final = |&code: &StopCode| {
            !catches || matches!(code, StopCode::UnmappedAddress | StopCode::EndOfInput)
        };
        let template = self.state.last_template;
        let mut skips_sweep = false;
        let activity = if let Some(Stop { code, template }) = raised {
            self.halt(code, template)
        } else if let Some(code) = late.filter(is_final) {
            self.halt(code, template)
        } else if self.pager.is_running() {
            skips_sweep = self.pager.action() == Action::Drain && self.is_scrubbed();
            self.page_with(hub, arrived)
        } else if let Some(code) = late {
            self.sharing.catch(Stop { code, template });
            self.interrupt(Interrupt::Stopped)
        } else if let Some(interrupt) = self.waiting_interrupt() {
            self.interrupt(interrupt)
        } else if let Some(trap) = self.trap::<true>() {
            if matches!(trap, Trap::FarValue | Trap::TemplateMiss) {
                self.sharing.cache.lookup = Lookup::Looking;
            }
            self.pause(trap)
        } else {
            let activity = self.reduce().err().unwrap_or(Activity::Work);
            if catches && let Some(stop) = self.stop.take() {
                self.sharing.catch(stop);
                self.sharing.has_stopped = true;
            }
            activity
        };
        self.allocator.end_step();
        if skips_sweep {
            self.allocator.skip_sweep();
        }
        activity
    }

    /// The marks of an emptied chip are cleared in the background, a word in each step. Once they all
    /// are, a collection need not wait for the sweep.
    fn is_scrubbed(&self) -> bool {
        let words = (self.heap.len() / MARK_WORD) as u64;
        (self.sharing.emptied).is_some_and(|then| self.steps - then > words)
    }

    #[inline(always)]
    fn waiting_interrupt(&self) -> Option<Interrupt> {
        let sharing = &self.sharing;
        if sharing.powers_on {
            Some(Interrupt::PowerOn)
        } else if sharing.has_stopped {
            Some(Interrupt::Stopped)
        } else if self.state.mode == Mode::Waiting {
            None
        } else if sharing.has_far_spark {
            Some(Interrupt::FarSpark)
        } else if sharing.is_called {
            Some(Interrupt::Called)
        } else {
            sharing.exports.then_some(Interrupt::Export)
        }
    }

    fn interrupt(&mut self, interrupt: Interrupt) -> Activity {
        let sharing = &mut self.sharing;
        (
            sharing.powers_on,
            sharing.has_stopped,
            sharing.has_far_spark,
        ) = (false, false, false);
        self.pause_at(self.pager.program.interrupts[interrupt as usize])
    }

    #[inline(always)]
    fn page_with(&mut self, hub: &mut Hub, arrived: Option<Line>) -> Activity {
        let (place, activity, result) =
            (self.pager.place(), self.pager.activity(), self.pager.last());
        let extension = self.pager.program.extensions[place];
        let input = self.input(extension, hub);
        if input.is_none() && extension.input == Input::Lock && self.pager.far_access().is_none() {
            hub.lock.ask(self.sharing.number);
        }
        self.sharing.is_asleep = input.is_none() && extension.input == Input::Await;
        if self.pager.action() == Action::Clear {
            self.sharing.emptied = Some(self.steps);
        }
        let jump = self.pager.program.jump_from(place);
        let executes = self.take_instruction(jump, input, arrived);

        let pending = std::mem::take(&mut self.sharing.pending);
        self.output(pending, result, hub);
        if executes {
            self.sharing.pending = extension;
            if let Some(event) = self.pager.program.events[place] {
                self.sharing.events[event as usize] += 1;
            }
        }
        activity
    }
}
