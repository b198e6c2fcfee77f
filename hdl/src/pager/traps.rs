//! Decides when the core pauses, and where the pager starts. It looks only at registers, so that
//! the pause is known before the template and the node arrive.

use reduceron_formats::{TEMPLATE_STRIDE, bits_for};
use reduceron_microcode::{Access, Program, Trap};
use rust_hdl::prelude::*;

use super::JUMP_BITS;
use crate::optional::Optional;
use crate::wires::{AtomBits, ControlState, ID_BITS, Kind, Mode, Setting, StepControl, number};

type Place = Bits<JUMP_BITS>;

#[derive(Default, LogicBlock)]
pub struct Traps {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub state: Signal<In, ControlState>,
    pub value: Signal<In, AtomBits>,
    /// The pager or the collector is already at work.
    pub is_busy: Signal<In, Bit>,
    /// These two trap in the next step.
    pub collected: Signal<In, Bit>,
    pub misses_template: Signal<In, Bit>,
    pub stack_full: Signal<In, Bit>,
    pub needs_frames: Signal<In, Bit>,
    pub needs_updates: Signal<In, Bit>,
    /// The sharing unit starts a pause, in place of any trap.
    pub interrupts: Optional<Signal<In, Bit>>,
    pub pauses: Signal<Out, Bit>,
    pub entry: Signal<Out, Place>,
    /// What the routine's first instruction finds as the last one's.
    pub first_result: Signal<Out, AtomBits>,
    pub first_access: Signal<Out, Access>,

    may_pause: Signal<Local, Bit>,
    is_far: Signal<Local, Bit>,
    is_about_room: Signal<Local, Bit>,
    has_collected: DFF<Bit>,
    has_missed: DFF<Bit>,
    stride_bits: Setting<Bits<2>>,
    on_collected: Setting<Place>,
    on_stack_full: Setting<Place>,
    on_no_frames: Setting<Place>,
    on_no_updates: Setting<Place>,
    on_template_miss: Setting<Place>,
    on_far_value: Setting<Place>,
}

impl Traps {
    pub fn new(program: &Program, several_cores: bool) -> Self {
        let entry = |trap: Trap| number(program.entries[trap as usize]);
        Self {
            interrupts: Optional::new(several_cores, Signal::default),
            stride_bits: number(bits_for(TEMPLATE_STRIDE)),
            on_collected: entry(Trap::Collected),
            on_stack_full: entry(Trap::StackFull),
            on_no_frames: entry(Trap::NoFrames),
            on_no_updates: entry(Trap::NoUpdates),
            on_template_miss: entry(Trap::TemplateMiss),
            on_far_value: entry(Trap::FarValue),
            ..Default::default()
        }
    }
}

impl Logic for Traps {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, has_collected, has_missed);
        if self.step.val().enable {
            self.has_collected.d.next = self.collected.val() && !self.step.val().reset;
            self.has_missed.d.next = self.misses_template.val() && !self.step.val().reset;
        }

        // A unit's result is taken in the step in which it comes, so the pause waits for that.
        self.may_pause.next = !self.is_busy.val() && (self.state.val().mode != Mode::Waiting);
        self.is_far.next = (self.state.val().mode == Mode::Delivered)
            && (self.value.val().get_value_kind() == Kind::Pointer) && self.value.val().get_value_far().all();
        self.is_about_room.next =
            self.has_collected.q.val() || self.stack_full.val() || self.needs_frames.val() || self.needs_updates.val();
        self.pauses.next = self.may_pause.val() && (self.is_about_room.val() || self.has_missed.q.val() || self.is_far.val());

        self.first_access.next = Access::Idle;
        if self.pauses.val() && !self.is_about_room.val() {
            self.first_access.next = Access::Read;
        }
        self.first_result.next = self.value.val();
        if self.has_collected.q.val() {
            self.entry.next = self.on_collected.val();
        } else if self.stack_full.val() {
            self.entry.next = self.on_stack_full.val();
        } else if self.needs_frames.val() {
            self.entry.next = self.on_no_frames.val();
        } else if self.needs_updates.val() {
            self.entry.next = self.on_no_updates.val();
        } else if self.has_missed.q.val() {
            self.entry.next = self.on_template_miss.val();
            self.first_result.next = 0.into();
            self.first_result.next.set_value_payload(
                bit_cast::<32, ID_BITS>(self.state.val().template.to_bits()) << self.stride_bits.val(),
            );
        } else {
            self.entry.next = self.on_far_value.val();
        }
        for _present in 0..self.interrupts.count() {
            if self.interrupts.val() {
                self.pauses.next = true;
                self.first_access.next = Access::Idle;
                self.first_result.next = self.value.val();
            }
        }
    }
}
