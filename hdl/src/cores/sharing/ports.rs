//! The pager's [`Input`]s and [`Output`]s, and the registers behind them.

use reduceron_formats::Geometry;
use reduceron_microcode::{Extension, Input, Output, STOP_CODE, TIMER_BITS, signal, standing};
use rust_hdl::prelude::*;

use crate::control::StopReport;
use crate::cores::hub::{Reply, Signals};
use crate::cores::turns::NUMBER_BITS;
use crate::memory::RegisterFile;
use crate::pager::{HEADER_BITS, LineHeader};
use crate::wires::{AtomBits, ControlState, ID_BITS, IdOf, Setting, StepControl, number};

const SIGNAL_BITS: usize = signal::BITS;
const STANDING_BITS: usize = standing::BITS;
type Timer = Bits<TIMER_BITS>;

#[derive(Default, LogicBlock)]
pub struct Ports {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub extension: Signal<In, Extension>,
    pub executes: Signal<In, Bit>,
    pub last: Signal<In, AtomBits>,
    pub state: Signal<In, ControlState>,
    pub value: Signal<In, AtomBits>,
    pub hub: Signal<In, Reply>,
    pub shared: Signal<In, AtomBits>,
    /// What a spark has just stopped with.
    pub caught: Signal<In, StopReport>,
    pub spark: Signal<In, AtomBits>,
    pub is_sparked: Signal<In, Bit>,
    pub has_sparks: Signal<In, Bit>,

    /// What the input gives.
    pub operand: Signal<Out, AtomBits>,
    /// Each of these holds the instruction up.
    pub lacks_lock: Signal<Out, Bit>,
    pub sleeps: Signal<Out, Bit>,
    /// The last instruction's, which takes place in this step.
    pub due_output: Signal<Out, Output>,
    pub written: Signal<Out, Bits<4>>,
    /// `last` as a stop, which is due if that is the output.
    pub raised: Signal<Out, StopReport>,
    pub catches: Signal<Out, Bit>,
    pub is_quiet: Signal<Out, Bit>,

    continuation: Signal<Local, LineHeader>,
    header_bits: Signal<Local, Bits<HEADER_BITS>>,
    awake_for: Signal<Local, Signals>,
    registers: RegisterFile<AtomBits>,
    value_id: IdOf,
    pending: DFF<Output>,
    pending_register: DFF<Bits<4>>,
    standing: DFF<Bits<STANDING_BITS>>,
    fault_code: DFF<Bits<4>>,
    fault_template: DFF<Bits<ID_BITS>>,
    trial: DFF<Timer>,
    quiet: DFF<Timer>,
    no_header: Setting<LineHeader>,
    bell: Setting<Signals>,
    spark_standing: Setting<Bits<STANDING_BITS>>,
    code_at: Setting<Bits<5>>,
}

impl Ports {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            value_id: IdOf::new(geometry),
            bell: number(signal::BELL),
            spark_standing: number(standing::SPARK),
            code_at: number(STOP_CODE.offset),
            ..Default::default()
        }
    }
}

impl Logic for Ports {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, registers);
        dff_setup!(self, clock, pending, pending_register, standing, fault_code, fault_template, trial, quiet);
        self.registers.write.next = self.hub.val().sets_register;
        self.registers.write_address.next = self.hub.val().register;
        self.registers.write_data.next = self.shared.val();
        self.registers.address_a.next = self.extension.val().read;
        self.registers.address_b.next = 0.into();
        self.value_id.atom.next = self.value.val();
        self.continuation.next = self.no_header.val();
        self.continuation.next.id = self.state.val().table.to_bits();
        self.continuation.next.any = self.state.val().any;
        self.continuation.next.updates = self.state.val().updates;
        self.continuation.next.saved = self.state.val().saved;
        self.continuation.next.spare = self.state.val().unboxed;
        self.header_bits.next = self.continuation.val().into();

        self.operand.next = 0.into();
        match self.extension.val().input {
            Input::Shared => self.operand.next = self.registers.data_a.val(),
            Input::Signals => self.operand.next.set_value_payload(bit_cast::<32, SIGNAL_BITS>(self.hub.val().signals)),
            Input::Core => self.operand.next.set_value_payload(bit_cast::<32, NUMBER_BITS>(self.hub.val().number)),
            Input::Standing => self.operand.next.set_value_payload(bit_cast::<32, STANDING_BITS>(self.standing.q.val())),
            Input::Continuation => self.operand.next.set_value_line(self.header_bits.val()),
            Input::Id => self.operand.next.set_value_payload(bit_cast::<32, ID_BITS>(self.value_id.id.val())),
            Input::Fault => self.operand.next.set_value_payload(
                (bit_cast::<32, 4>(self.fault_code.q.val()) << self.code_at.val()) | bit_cast::<32, ID_BITS>(self.fault_template.q.val()),
            ),
            Input::Spark => self.operand.next = self.spark.val(),
            Input::Trial => self.operand.next.set_value_payload(bit_cast::<32, TIMER_BITS>(self.trial.q.val())),
            _ => self.operand.next = 0.into(),
        }
        if ((self.extension.val().input == Input::IsSparked) && self.is_sparked.val())
            || ((self.extension.val().input == Input::HasSparks) && self.has_sparks.val())
        {
            self.operand.next = 1.into();
        }
        self.lacks_lock.next = (self.extension.val().input == Input::Lock)
            && (!self.hub.val().has_lock || (self.pending.q.val() == Output::Unlock));
        self.awake_for.next = self.hub.val().signals;
        if self.hub.val().bell {
            self.awake_for.next = self.hub.val().signals | self.bell.val();
        }
        self.sleeps.next = (self.extension.val().input == Input::Await)
            && !(self.awake_for.val() & self.last.val().get_value_payload().get_bits::<SIGNAL_BITS>(0)).any();

        self.due_output.next = self.pending.q.val();
        self.written.next = self.pending_register.q.val();
        self.raised.next.is_due = self.pending.q.val() == Output::Stop;
        self.raised.next.code = self.last.val().get_value_payload().get_bits::<4>(self.code_at.val().index());
        self.raised.next.template = self.last.val().get_value_payload().get_bits::<ID_BITS>(0).into();
        self.catches.next = (self.standing.q.val() & self.spark_standing.val()).any();
        self.is_quiet.next = self.quiet.q.val().any();

        if self.step.val().reset {
            self.pending.d.next = Output::Nowhere;
            self.standing.d.next = 0.into();
            self.quiet.d.next = 0.into();
        } else if self.step.val().enable {
            self.pending.d.next = Output::Nowhere;
            if self.executes.val() {
                self.pending.d.next = self.extension.val().output;
            }
            self.pending_register.d.next = self.extension.val().written;
            if self.pending.q.val() == Output::Standing {
                self.standing.d.next = self.last.val().get_value_payload().get_bits::<STANDING_BITS>(0);
            }
            if self.pending.q.val() == Output::Fault {
                self.fault_code.d.next = self.last.val().get_value_payload().get_bits::<4>(self.code_at.val().index());
                self.fault_template.d.next = self.last.val().get_value_payload().get_bits::<ID_BITS>(0);
            } else if self.caught.val().is_due {
                self.fault_code.d.next = self.caught.val().code;
                self.fault_template.d.next = self.caught.val().template.to_bits();
            }
            if self.pending.q.val() == Output::Trial {
                self.trial.d.next = self.last.val().get_value_payload().get_bits::<TIMER_BITS>(0);
            } else if self.trial.q.val().any() {
                self.trial.d.next = self.trial.q.val() - 1;
            }
            if self.pending.q.val() == Output::Quiet {
                self.quiet.d.next = self.last.val().get_value_payload().get_bits::<TIMER_BITS>(0);
            } else if self.quiet.q.val().any() {
                self.quiet.d.next = self.quiet.q.val() - 1;
            }
        }
    }
}
