//! Decides when one of several cores pauses for an [`Interrupt`], and where the pager starts.

use reduceron_microcode::{Interrupt, Program, signal};
use rust_hdl::prelude::*;

use super::Place;
use crate::control::UnitFaults;
use crate::cores::hub::{Reply, Signals};
use crate::pager::Collection;
use crate::wires::{Mode, Setting, StepControl, number};

#[derive(Default, LogicBlock)]
pub struct Interrupts {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub mode: Signal<In, Mode>,
    pub runs: Signal<In, Bit>,
    pub running: Signal<In, Bit>,
    pub paused: Signal<In, Bit>,
    pub collection: Signal<In, Collection>,
    pub hub: Signal<In, Reply>,
    /// The thread is a spark.
    pub catches: Signal<In, Bit>,
    pub faults: Signal<In, UnitFaults>,
    /// This step would have stopped the machine.
    pub caught: Signal<In, Bit>,
    pub has_far_spark: Signal<In, Bit>,
    pub has_sparks: Signal<In, Bit>,
    pub is_quiet: Signal<In, Bit>,
    pub evicted: Signal<In, Bit>,
    pub pauses: Signal<Out, Bit>,
    pub entry: Signal<Out, Place>,
    stopped: Signal<Local, Bit>,
    powers_on: DFF<Bit>,
    has_stopped: DFF<Bit>,
    has_worked: DFF<Bit>,
    is_called: DFF<Bit>,
    exports: DFF<Bit>,
    collect: Setting<Signals>,
    hungry: Setting<Signals>,
    on_power_on: Setting<Place>,
    on_stopped: Setting<Place>,
    on_far_spark: Setting<Place>,
    on_called: Setting<Place>,
    on_export: Setting<Place>,
}

impl Interrupts {
    pub fn new(program: &Program) -> Self {
        let entry = |interrupt: Interrupt| number(program.interrupts[interrupt as usize]);
        Self {
            collect: number(signal::COLLECT),
            hungry: number(signal::HUNGRY),
            on_power_on: entry(Interrupt::PowerOn),
            on_stopped: entry(Interrupt::Stopped),
            on_far_spark: entry(Interrupt::FarSpark),
            on_called: entry(Interrupt::Called),
            on_export: entry(Interrupt::Export),
            ..Default::default()
        }
    }
}

impl Logic for Interrupts {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, powers_on, has_stopped, has_worked, is_called, exports);
        // A fault that is found a step late must keep this step's template from running.
        self.stopped.next = self.has_stopped.q.val() || (self.catches.val()
            && (self.faults.val().wrong_operand || self.faults.val().division_by_zero || self.faults.val().out_of_range
                || (self.mode.val() == Mode::Finishing) || (self.mode.val() == Mode::Failing)));
        self.pauses.next = !self.running.val() && !self.collection.val().is_active
            && (self.powers_on.q.val() || self.stopped.val() || ((self.mode.val() != Mode::Waiting)
                && (self.has_far_spark.val() || self.is_called.q.val() || self.exports.q.val())));
        if self.powers_on.q.val() {
            self.entry.next = self.on_power_on.val();
        } else if self.stopped.val() {
            self.entry.next = self.on_stopped.val();
        } else if self.has_far_spark.val() {
            self.entry.next = self.on_far_spark.val();
        } else if self.is_called.q.val() {
            self.entry.next = self.on_called.val();
        } else {
            self.entry.next = self.on_export.val();
        }

        if self.step.val().enable {
            self.powers_on.d.next = self.step.val().reset;
            self.has_stopped.d.next = self.caught.val() && !self.paused.val() && !self.step.val().reset;
            self.has_worked.d.next = self.runs.val() || (self.has_worked.q.val() && !self.evicted.val() && !self.step.val().reset);
            // The trap that follows a collection must not be displaced.
            self.is_called.d.next = !self.collection.val().finishes && self.has_worked.q.val()
                && (self.hub.val().bell || (self.hub.val().signals & self.collect.val()).any());
            self.exports.d.next = !self.collection.val().finishes && self.has_sparks.val() && !self.is_quiet.val()
                && (self.hub.val().signals & self.hungry.val()).any();
        }
    }
}
