//! The units together, with the registers for their operands and the checks of their kinds.

use reduceron_formats::{Arithmetic, ArraySizes, AtomKind, Floats, Multiplier, Unit, UnitOp};
use rust_hdl::prelude::*;

use super::arrays::ArrayUnit;
use super::bus::BusUnit;
use super::float::FloatUnits;
use super::integer::{DspMultiplier, QuickDivider, SerialDivider, SerialMultiplier};
use super::setting::{OpCode, OpSet, Setting, kind_code, op_set, ops, optional, unit_code};
use super::timer::Command;
use super::wide::WideUnit;

/// Starts at most one operation in a step. Different units overlap; starting a busy unit restarts it.
///
/// No output depends on this step's `start`, `op` or operands, so those may arrive late.
#[derive(Default, LogicBlock)]
pub struct Units {
    pub clock: Signal<In, Clock>,
    /// This clock ends a step. In any other clock only `reset`, `marking` and `array_load` act.
    pub enable: Signal<In, Bit>,
    /// Leaves every unit done.
    pub reset: Signal<In, Bit>,
    pub start: Signal<In, Bit>,
    /// As `start`, for an `op` from the wide unit's page of codes.
    pub start_wide: Signal<In, Bit>,
    /// A `UnitOp::code`.
    pub op: Signal<In, OpCode>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    /// The code of an `AtomKind`, as `result_kind` is.
    pub a_kind: Signal<In, Bits<2>>,
    pub b_kind: Signal<In, Bits<2>>,

    /// The place in `Unit::ALL` of the unit that the next three describe.
    pub select: Signal<In, Bits<4>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    pub result_kind: Signal<Out, Bits<2>>,

    /// Faults, high only in the step after `start`. `wrong_kind` suppresses the other two.
    pub wrong_kind: Signal<Out, Bit>,
    pub division_by_zero: Signal<Out, Bit>,
    pub out_of_range: Signal<Out, Bit>,

    /// From the step after `start` until a step with `bus_ready`.
    pub bus_valid: Signal<Out, Bit>,
    pub bus_write: Signal<Out, Bit>,
    pub bus_address: Signal<Out, Bits<32>>,
    pub bus_write_data: Signal<Out, Bits<32>>,
    pub bus_ready: Signal<In, Bit>,
    pub bus_read_data: Signal<In, Bits<32>>,

    /// The program asks for a collection, by an `ArrayPoke`. High in the step after its `start`.
    pub asks_collection: Signal<Out, Bit>,
    /// The collector has reached this node. Taken in every clock, whatever `enable` is.
    pub marking: Signal<In, Bit>,
    pub mark_address: Signal<In, Bits<16>>,
    /// Takes one of `ArrayImage::writes` in any clock, while `reset` is high.
    pub array_load: Signal<In, Bit>,
    pub array_load_address: Signal<In, Bits<16>>,
    pub array_load_data: Signal<In, Bits<32>>,
    pub array_load_is_float: Signal<In, Bit>,

    command: Signal<Local, Command>,
    a_is_accepted: Signal<Local, Bit>,
    b_is_accepted: Signal<Local, Bit>,
    kinds_are_wrong: Signal<Local, Bit>,
    /// The answer to `KindOf`, which the multiplier returns. Zero for any other operation.
    kind_of: Signal<Local, Bits<2>>,
    // The last step's inputs, whether or not it started anything.
    started: DFF<Bit>,
    held_op: DFF<OpCode>,
    held_a: DFF<Bits<32>>,
    held_b: DFF<Bits<32>>,
    held_a_kind: DFF<Bits<2>>,
    held_b_kind: DFF<Bits<2>>,

    serial_multiplier: Vec<SerialMultiplier>,
    serial_divider: Vec<SerialDivider>,
    dsp_multiplier: Vec<DspMultiplier>,
    quick_divider: Vec<QuickDivider>,
    bus: BusUnit,
    floats: Vec<FloatUnits>,
    arrays: Vec<ArrayUnit>,
    wide: Vec<WideUnit>,

    /// For each kind, the operations that take it as that operand.
    a_ops: Vec<OpSet>,
    b_ops: Vec<OpSet>,
    kind_ops: OpSet,
    multiplier_code: Setting<Bits<4>>,
    divider_code: Setting<Bits<4>>,
    bus_code: Setting<Bits<4>>,
    arrays_code: Setting<Bits<4>>,
    integer_kind: Setting<Bits<2>>,
    float_kind: Setting<Bits<2>>,
    constructor_kind: Setting<Bits<2>>,
    pointer_kind: Setting<Bits<2>>,
}

impl Units {
    pub fn new(arithmetic: Arithmetic, arrays: ArraySizes) -> Self {
        let ops_by_kind = |operand: usize| {
            let sets = AtomKind::ALL.map(|kind| op_set(|op| op.takes()[operand].allows(kind)));
            Vec::from(sets)
        };
        let serial = arithmetic.multiplier == Multiplier::Serial;
        Self {
            serial_multiplier: optional(serial, || SerialMultiplier::new(arithmetic)),
            serial_divider: optional(serial, || SerialDivider::new(arithmetic)),
            dsp_multiplier: optional(!serial, || DspMultiplier::new(arithmetic)),
            quick_divider: optional(!serial, || QuickDivider::new(arithmetic)),
            bus: BusUnit::new(),
            floats: optional(arithmetic.floats != Floats::None, || {
                FloatUnits::new(arithmetic)
            }),
            arrays: optional(arrays.words != 0, || ArrayUnit::new(arithmetic, arrays)),
            wide: optional(arithmetic.has_wide_unit(), WideUnit::new),
            a_ops: ops_by_kind(0),
            b_ops: ops_by_kind(1),
            kind_ops: ops(&[UnitOp::KindOf]),
            multiplier_code: unit_code(Unit::Multiplier),
            divider_code: unit_code(Unit::Divider),
            bus_code: unit_code(Unit::Bus),
            arrays_code: unit_code(Unit::Arrays),
            integer_kind: kind_code(AtomKind::Int),
            float_kind: kind_code(AtomKind::Float),
            constructor_kind: kind_code(AtomKind::Constructor),
            pointer_kind: kind_code(AtomKind::Pointer),
            ..Default::default()
        }
    }
}

impl Logic for Units {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, bus);
        dff_setup!(self, clock, started, held_op, held_a, held_b);
        dff_setup!(self, clock, held_a_kind, held_b_kind);
        self.command.next.enable = self.enable.val();
        self.command.next.reset = self.reset.val();
        self.command.next.start = self.start.val();
        self.command.next.op = self.op.val();
        if self.enable.val() {
            self.started.d.next = self.start.val();
            self.held_op.d.next = self.op.val();
            self.held_a.d.next = self.a.val();
            self.held_b.d.next = self.b.val();
            self.held_a_kind.d.next = self.a_kind.val();
            self.held_b_kind.d.next = self.b_kind.val();
        }
        if self.reset.val() {
            self.started.d.next = false;
        }

        self.a_is_accepted.next = false;
        self.b_is_accepted.next = false;
        for kind in 0..self.a_ops.len() {
            if self.held_a_kind.q.val().index() == kind {
                self.a_is_accepted.next =
                    self.a_ops[kind].val().get_bit(self.held_op.q.val().index());
            }
            if self.held_b_kind.q.val().index() == kind {
                self.b_is_accepted.next =
                    self.b_ops[kind].val().get_bit(self.held_op.q.val().index());
            }
        }
        self.kinds_are_wrong.next =
            self.started.q.val() & !(self.a_is_accepted.val() & self.b_is_accepted.val());
        self.kind_of.next = 0.into();
        if self.kind_ops.val().get_bit(self.held_op.q.val().index()) {
            self.kind_of.next = self.held_a_kind.q.val();
            if self.held_a_kind.q.val() == self.pointer_kind.val() {
                self.kind_of.next = self.constructor_kind.val();
            }
        }

        self.done.next = true;
        self.result.next = 0.into();
        self.result_kind.next = self.integer_kind.val();
        self.wrong_kind.next = self.kinds_are_wrong.val();
        self.division_by_zero.next = false;
        self.out_of_range.next = false;
        self.asks_collection.next = false;

        self.bus.command.next = self.command.val();
        self.bus.a.next = self.a.val();
        self.bus.b.next = self.b.val();
        self.bus.a_is_integer.next = self.a_kind.val() == self.integer_kind.val();
        self.bus.b_is_integer.next = self.b_kind.val() == self.integer_kind.val();
        self.bus.ready.next = self.bus_ready.val();
        self.bus.read_data.next = self.bus_read_data.val();
        self.bus_valid.next = self.bus.valid.val();
        self.bus_write.next = self.bus.write.val();
        self.bus_address.next = self.bus.address.val();
        self.bus_write_data.next = self.bus.data.val();
        if self.select.val() == self.bus_code.val() {
            self.done.next = !self.bus.valid.val();
            self.result.next = self.bus.data.val();
        }

        for i in 0..self.serial_multiplier.len() {
            self.serial_multiplier[i].clock.next = self.clock.val();
            self.serial_multiplier[i].command.next = self.command.val();
            self.serial_multiplier[i].a.next = self.a.val();
            self.serial_multiplier[i].b.next = self.b.val();
            self.serial_multiplier[i].kind.next = self.kind_of.val();
            if self.select.val() == self.multiplier_code.val() {
                self.done.next = self.serial_multiplier[i].done.val();
                self.result.next = self.serial_multiplier[i].result.val();
            }
        }

        for i in 0..self.serial_divider.len() {
            self.serial_divider[i].clock.next = self.clock.val();
            self.serial_divider[i].command.next = self.command.val();
            self.serial_divider[i].a.next = self.a.val();
            self.serial_divider[i].b.next = self.b.val();
            self.division_by_zero.next =
                self.serial_divider[i].by_zero.val() & !self.kinds_are_wrong.val();
            if self.select.val() == self.divider_code.val() {
                self.done.next = self.serial_divider[i].done.val();
                self.result.next = self.serial_divider[i].result.val();
            }
        }

        for i in 0..self.dsp_multiplier.len() {
            self.dsp_multiplier[i].clock.next = self.clock.val();
            self.dsp_multiplier[i].command.next = self.command.val();
            self.dsp_multiplier[i].a.next = self.held_a.q.val();
            self.dsp_multiplier[i].b.next = self.held_b.q.val();
            self.dsp_multiplier[i].kind.next = self.kind_of.val();
            if self.select.val() == self.multiplier_code.val() {
                self.done.next = self.dsp_multiplier[i].done.val();
                self.result.next = self.dsp_multiplier[i].result.val();
            }
        }

        for i in 0..self.quick_divider.len() {
            self.quick_divider[i].clock.next = self.clock.val();
            self.quick_divider[i].command.next = self.command.val();
            self.quick_divider[i].a.next = self.held_a.q.val();
            self.quick_divider[i].b.next = self.held_b.q.val();
            self.division_by_zero.next =
                self.quick_divider[i].by_zero.val() & !self.kinds_are_wrong.val();
            if self.select.val() == self.divider_code.val() {
                self.done.next = self.quick_divider[i].done.val();
                self.result.next = self.quick_divider[i].result.val();
            }
        }

        for i in 0..self.floats.len() {
            self.floats[i].clock.next = self.clock.val();
            self.floats[i].command.next = self.command.val();
            self.floats[i].op.next = self.held_op.q.val();
            self.floats[i].a.next = self.held_a.q.val();
            self.floats[i].b.next = self.held_b.q.val();
            self.floats[i].select.next = self.select.val();
            if self.floats[i].selected.val() {
                self.done.next = self.floats[i].done.val();
                self.result.next = self.floats[i].result.val();
                if self.floats[i].is_float.val() {
                    self.result_kind.next = self.float_kind.val();
                }
            }
        }

        for i in 0..self.arrays.len() {
            self.arrays[i].clock.next = self.clock.val();
            self.arrays[i].command.next = self.command.val();
            self.arrays[i].a.next = self.held_a.q.val();
            self.arrays[i].b.next = self.held_b.q.val();
            self.arrays[i].b_is_float.next = self.held_b_kind.q.val() == self.float_kind.val();
            self.arrays[i].marking.next = self.marking.val();
            self.arrays[i].mark_address.next = self.mark_address.val();
            self.arrays[i].load.next = self.array_load.val();
            self.arrays[i].load_address.next = self.array_load_address.val();
            self.arrays[i].load_data.next = self.array_load_data.val();
            self.arrays[i].load_is_float.next = self.array_load_is_float.val();
            self.asks_collection.next = self.arrays[i].asks_collection.val();
            if !self.kinds_are_wrong.val() {
                self.wrong_kind.next = self.arrays[i].not_an_array.val();
                self.out_of_range.next =
                    self.arrays[i].out_of_range.val() & !self.arrays[i].not_an_array.val();
            }
            if self.select.val() == self.arrays_code.val() {
                self.done.next = self.arrays[i].done.val();
                self.result.next = self.arrays[i].result.val();
                self.result_kind.next = self.arrays[i].kind.val();
            }
        }

        for i in 0..self.wide.len() {
            self.wide[i].clock.next = self.clock.val();
            self.wide[i].enable.next = self.enable.val();
            self.wide[i].reset.next = self.reset.val();
            self.wide[i].starts.next = self.start_wide.val();
            self.wide[i].op.next = self.op.val();
            self.wide[i].held_op.next = self.held_op.q.val();
            self.wide[i].held_a.next = self.held_a.q.val();
            self.wide[i].held_b.next = self.held_b.q.val();
            if self.wide[i].takes_operands.val() {
                self.wrong_kind.next = (self.held_a_kind.q.val() != self.integer_kind.val())
                    | (self.held_b_kind.q.val() != self.integer_kind.val());
            }
            // Only the wide unit's two codes have the top bit.
            if self.select.val().get_bit(3) {
                self.done.next = self.wide[i].done.val();
                self.result.next = self.wide[i].high.val();
                if self.select.val().get_bit(0) {
                    self.result.next = self.wide[i].low.val();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
