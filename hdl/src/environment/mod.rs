//! The atoms that a template works on: the registers, the node's fields and the value.

mod results;

use reduceron_formats::Geometry;
use rust_hdl::prelude::*;

use crate::templates::Orders;
use crate::wires::{AtomBits, Kind, Mode, Now, Setting, Takers, number, several};
use results::Results;

#[derive(Default, LogicBlock)]
pub struct Environment {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub reset: Signal<In, Bit>,
    pub now: Signal<In, Now>,
    pub exited: Signal<In, Bit>,
    pub heap_fields: Vec<Signal<In, AtomBits>>,
    pub registers: Vec<Signal<Out, AtomBits>>,
    /// The registers as a frame: those that are not saved have lost their kind.
    pub frame: Vec<Signal<Out, AtomBits>>,
    pub fields: Vec<Signal<Out, AtomBits>>,
    /// The same, in any cycle but the one after a heap read.
    pub held_fields: Vec<Signal<Out, AtomBits>>,
    pub value: Signal<Out, AtomBits>,

    /// The template runs, and these are its operands.
    pub runs: Signal<In, Bit>,
    pub orders: Signal<In, Orders>,
    pub next_registers: Vec<Signal<In, AtomBits>>,
    pub next_fields: Vec<Signal<In, AtomBits>>,
    pub next_value: Signal<In, AtomBits>,
    /// For each ALU, its result and the operands whose payload that is.
    pub alu_results: Vec<Signal<In, Bits<32>>>,
    pub alu_takers: Vec<Signal<In, Takers>>,
    /// The caller's frame is still in the registers, and not on top of the stack.
    pub called: Signal<In, Bit>,
    pub top_frame: Vec<Signal<In, AtomBits>>,
    /// The unit that the template or the mode waits for has its result.
    pub awaited: Signal<In, Bit>,
    pub unit_result: Signal<In, Bits<32>>,
    pub unit_result_kind: Signal<In, Bits<2>>,
    /// What stays if the template does not run.
    pub kept_fields: Vec<Signal<In, AtomBits>>,
    pub kept_value: Signal<In, AtomBits>,
    pub boxes: Signal<In, Bit>,
    pub boxed_value: Signal<In, AtomBits>,
    pub redelivers: Signal<In, Bit>,
    pub redelivered: Signal<In, AtomBits>,

    saving: Signal<Local, AtomBits>,
    result: Signal<Local, AtomBits>,
    constructor: Signal<Local, AtomBits>,
    results: Results,
    register: Vec<DFF<AtomBits>>,
    field: Vec<DFF<AtomBits>>,
    // A side exit is known too late to choose the value, so both candidates are kept.
    operand_value: DFF<AtomBits>,
    other_value: DFF<AtomBits>,
    takes_other: DFF<Bit>,
    all_but_registers: Setting<Takers>,
}

impl Environment {
    pub fn new(geometry: &Geometry) -> Self {
        let (registers, fields) = (geometry.registers, geometry.fields);
        Self {
            heap_fields: several(fields),
            registers: several(registers),
            frame: several(registers),
            fields: several(fields),
            held_fields: several(fields),
            next_registers: several(registers),
            next_fields: several(fields),
            alu_results: several(geometry.alus),
            alu_takers: several(geometry.alus),
            results: Results::new(geometry),
            all_but_registers: number(((1 << fields) - 1) << (1 + registers) | 1),
            top_frame: several(registers),
            kept_fields: several(fields),
            register: several(registers),
            field: several(fields),
            ..Default::default()
        }
    }
}

impl Logic for Environment {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, results);
        self.results.reset.next = self.reset.val();
        self.results.write.next = self.enable.val() && self.runs.val();
        self.results.rewrites_fields.next = self.enable.val();
        for i in 0..self.alu_results.len() {
            self.results.results[i].next = self.alu_results[i].val();
            self.results.takers[i].next = self.alu_takers[i].val();
            if self.orders.val().callers_frame {
                self.results.takers[i].next =
                    self.alu_takers[i].val() & self.all_but_registers.val();
            }
        }

        for i in 0..self.register.len() {
            self.results.held[1 + i].next = self.register[i].q.val();
            self.registers[i].next = self.results.atoms[1 + i].val();
            self.saving.next = self.results.atoms[1 + i].val();
            if self.now.val().saved.index() <= i {
                self.saving.next.set_value_kind(Kind::Int);
            }
            self.frame[i].next = self.saving.val();

            self.register[i].clock.next = self.clock.val();
            self.register[i].d.next = self.register[i].q.val();
            if self.reset.val() {
                self.register[i].d.next = 0.into();
            } else if self.enable.val() && self.runs.val() {
                if !self.orders.val().callers_frame {
                    self.register[i].d.next = self.next_registers[i].val();
                } else if self.called.val() {
                    self.register[i].d.next = self.saving.val();
                } else {
                    self.register[i].d.next = self.top_frame[i].val();
                }
            }
        }

        for registers in self.register.len()..(self.register.len() + 1) {
            for i in 0..self.field.len() {
                self.results.held[1 + registers + i].next = self.field[i].q.val();
                self.held_fields[i].next = self.results.atoms[1 + registers + i].val();
            }
        }
        for i in 0..self.field.len() {
            self.fields[i].next = self.held_fields[i].val();
            if self.now.val().just_read {
                self.fields[i].next = self.heap_fields[i].val();
            }

            self.field[i].clock.next = self.clock.val();
            self.field[i].d.next = self.field[i].q.val();
            if self.reset.val() {
                self.field[i].d.next = 0.into();
            } else if self.enable.val() {
                self.field[i].d.next = self.kept_fields[i].val();
                if self.runs.val() {
                    self.field[i].d.next = self.next_fields[i].val();
                }
            }
        }

        self.results.held[0].next = self.operand_value.q.val();
        self.value.next = self.results.atoms[0].val();
        if self.takes_other.q.val() && !self.exited.val() {
            self.value.next = self.other_value.q.val();
        }

        self.result.next = 0.into();
        self.result.next.set_value_payload(self.unit_result.val());
        self.result.next.set_value_code(self.unit_result_kind.val());
        self.constructor.next = 0.into();
        self.constructor.next.set_value_kind(Kind::Constructor);
        self.constructor.next.set_value_id(self.orders.val().target);
        self.constructor.next.set_value_wide(self.orders.val().wide);

        dff_setup!(self, clock, operand_value, other_value, takes_other);
        if self.reset.val() {
            self.other_value.d.next = 0.into();
            self.takes_other.d.next = true;
        } else if self.enable.val() {
            self.operand_value.d.next = self.next_value.val();
            self.takes_other.d.next =
                !self.runs.val() || self.orders.val().constructs || self.awaited.val();
            if self.runs.val() && self.orders.val().constructs {
                self.other_value.d.next = self.constructor.val();
            } else if self.runs.val()
                || ((self.now.val().mode == Mode::Waiting) && self.awaited.val())
            {
                self.other_value.d.next = self.result.val();
            } else if self.redelivers.val() {
                self.other_value.d.next = self.redelivered.val();
            } else if self.boxes.val() {
                self.other_value.d.next = self.boxed_value.val();
            } else {
                self.other_value.d.next = self.kept_value.val();
            }
        }
    }
}
