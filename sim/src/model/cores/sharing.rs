//! The sharing unit, which each of several cores has: its sparks, and the pager's ports.

use reduceron_formats::{Atom, Config, HeapAddress, NodeKind, Stop, StopCode, TemplateId};
use reduceron_microcode::{
    Event, Extension, Input, Output, STOP_CODE, STOP_TEMPLATE, TIMER_BITS, Task, UNBOXED, signal,
};

use super::Hub;
use super::cache::Cache;
use crate::model::{Activity, Machine, Mode, StackFrame};

#[derive(Clone, Debug)]
pub struct Sharing {
    pub number: usize,
    pub cache: Cache,
    pub standing: usize,
    /// The last instruction's output, which takes place in this step.
    pub pending: Extension,
    /// The steps in which the two timers reach 0.
    trial_ends: u64,
    pub quiet_ends: u64,
    /// The step in which the chip was last emptied, unless it has been collected since.
    pub emptied: Option<u64>,

    /// A bit for each cell, which means something only while the cell is a thunk.
    pub sparked: Vec<bool>,
    pub has_sparks: bool,
    pub has_worked: bool,
    /// Each of these five asks for its interrupt.
    pub powers_on: bool,
    pub has_stopped: bool,
    pub has_far_spark: bool,
    pub is_called: bool,
    pub exports: bool,
    pub spark: Atom,
    pub fault: Atom,

    /// The rest are only for looking at.
    pub drops_spark: bool,
    pub is_asleep: bool,
    pub last_activity: Option<Activity>,
    pub last_clock: (Activity, Option<Task>),
    pub events: [u64; Event::COUNT],
}

impl Sharing {
    pub fn new(config: &Config, number: usize) -> Self {
        let size = |size: usize| size * usize::from(config.has_several_cores());
        Self {
            number,
            cache: Cache::new(size(config.core_cache_lines())),
            standing: 0,
            pending: Extension::default(),
            trial_ends: 0,
            quiet_ends: 0,
            emptied: Some(0),
            sparked: vec![false; size(config.memories.heap_nodes)],
            has_sparks: false,
            has_worked: false,
            powers_on: true,
            has_stopped: false,
            has_far_spark: false,
            is_called: false,
            exports: false,
            spark: Atom::EMPTY,
            fault: Atom::EMPTY,
            drops_spark: false,
            is_asleep: false,
            last_activity: None,
            last_clock: (Activity::Paging, None),
            events: Default::default(),
        }
    }

    /// Keeps a spark's stop for the pager.
    pub fn catch(&mut self, Stop { code, template }: Stop) {
        let bits = STOP_CODE.place(code as u64) | STOP_TEMPLATE.place(template.into());
        (self.fault, self.drops_spark) = (Atom::int(bits as i32), true);
    }
}

/// Undoes [`Sharing::catch`].
pub fn stop_of(atom: Atom) -> Stop {
    Stop {
        code: StopCode::ALL[STOP_CODE.extract(atom.bits()) as usize],
        template: TemplateId(STOP_TEMPLATE.extract(atom.bits()) as u16),
    }
}

impl Machine {
    /// A template has sparked this atom.
    pub(super) fn note_spark(&mut self, spark: Atom) {
        let (cell, sharing) = (self.heap.index(spark.address()), &mut self.sharing);
        sharing.events[Event::SparkMade as usize] += 1;
        if spark.is_far() || (spark.is_thunk() && cell < self.statics) {
            (sharing.has_far_spark, sharing.spark) = (true, spark);
        } else if spark.is_thunk() {
            (sharing.sparked[cell], sharing.has_sparks) = (true, true);
        }
    }

    pub(super) fn is_sparked(&self, cell: HeapAddress) -> bool {
        self.sharing.sparked[self.heap.index(cell)] && self.heap.peek(cell).kind == NodeKind::Thunk
    }

    /// What an instruction's input gives, or `None` if it holds the instruction up.
    #[inline(always)]
    pub(super) fn input(&self, extension: Extension, hub: &Hub) -> Option<Atom> {
        let (sharing, state) = (&self.sharing, &self.state);
        let number = match extension.input {
            Input::Zero => 0,
            Input::Shared => return Some(hub.registers[extension.read.index()]),
            Input::Signals => hub.notices.signals,
            Input::Lock => {
                let gives_it_up = sharing.pending.output == Output::Unlock;
                (hub.is_held_by(sharing.number) && !gives_it_up).then_some(0)?
            }
            Input::Await => {
                let bell = signal::BELL * usize::from(hub.is_ringing(sharing.number));
                ((hub.notices.signals | bell) & self.pager.last().line() != 0).then_some(0)?
            }
            Input::Core => sharing.number,
            Input::Standing => sharing.standing,
            Input::Continuation => {
                let (to, saved, registers) = (state.to, state.saved, state.registers);
                let frame = StackFrame {
                    to,
                    saved,
                    registers,
                };
                (frame.header() | UNBOXED.place(state.unboxed.into())) as usize
            }
            Input::Id => state.value.hint().id.index(),
            Input::Fault => return Some(sharing.fault),
            Input::Spark => return Some(sharing.spark),
            Input::IsSparked => self.is_sparked(self.pager.looked_at()).into(),
            Input::HasSparks => sharing.has_sparks.into(),
            Input::Trial => sharing.trial_ends.saturating_sub(self.steps) as usize,
        };
        Some(Atom::int(number as i32))
    }

    /// Ends a step with the output of the instruction before it, whose result was `result`.
    #[inline(always)]
    pub(super) fn output(&mut self, extension: Extension, result: Atom, hub: &mut Hub) {
        let sharing = &mut self.sharing;
        let timer_ends = self.steps + 1 + u64::from(result.payload() % (1 << TIMER_BITS));
        match extension.output {
            // `Stop` has had its effect at the start of the step.
            Output::Nowhere | Output::Stop => {}
            Output::Shared => hub.registers[extension.written.index()] = result,
            Output::Signals => hub.next.signals = result.line(),
            Output::Unlock => hub.unlock(),
            Output::Evicted => {
                (sharing.has_sparks, sharing.has_worked) = (false, false);
                hub.next.bells &= !(1 << sharing.number);
            }
            Output::Bell => hub.ring(result.line()),
            Output::Standing => sharing.standing = result.line(),
            Output::Continuation => {
                let header = reduceron_formats::Line::new(result.line() as u64, &[]);
                let (frame, state) = (
                    StackFrame::new(&header, self.state.registers),
                    &mut self.state,
                );
                (state.to, state.saved, state.mode) = (frame.to, frame.saved, Mode::Delivered);
                state.unboxed = header.get(UNBOXED) != 0;
            }
            Output::Value => {
                sharing.drops_spark = false;
                self.deliver(result);
            }
            Output::Fault => sharing.fault = result,
            Output::Trial => sharing.trial_ends = timer_ends,
            Output::Quiet => sharing.quiet_ends = timer_ends,
            Output::Forget => sharing.cache.forget(result.line() as u32),
        }
    }
}
