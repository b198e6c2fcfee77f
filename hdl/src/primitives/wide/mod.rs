//! The wide unit: binary64 arithmetic, and the products and quotients of limbs.
//!
//! It runs one operation at a time. Only `starts` and `op` may arrive late: everything else comes
//! from a register, and every output is one.

mod align;
mod doubles;
mod limb_divider;
mod limb_multiplier;
mod operand;
mod product;
mod recurrence;
mod rounder;
mod special;
#[cfg(test)]
pub mod tests;

use reduceron_formats::{UnitOp, WideOp};
use rust_hdl::prelude::*;

use super::setting::{OpCode, OpSet, ops};
use doubles::Doubles;
use limb_divider::LimbDivider;
use limb_multiplier::LimbMultiplier;

/// What each part of the unit is told in each clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Task {
    pub enable: Bit,
    /// The step after a start. A part drops what it was doing, and takes the operands.
    pub first: Bit,
    pub op: OpCode,
    pub a: Bits<32>,
    pub b: Bits<32>,
    pub c: Bits<32>,
    pub d: Bits<32>,
}

/// What a part gives in the last step of its operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Answer {
    pub is_ready: Bit,
    pub high: Bits<32>,
    pub low: Bits<32>,
}

fn wide_ops(members: &[WideOp]) -> OpSet {
    ops(&Vec::from_iter(members.iter().copied().map(UnitOp::Wide)))
}

#[derive(Default, LogicBlock)]
pub struct WideUnit {
    pub clock: Signal<In, Clock>,
    pub enable: Signal<In, Bit>,
    pub reset: Signal<In, Bit>,
    /// A template runs, and `op` is one of the wide codes, or else 0.
    pub starts: Signal<In, Bit>,
    pub op: Signal<In, OpCode>,
    /// The last step's `op` and operands.
    pub held_op: Signal<In, OpCode>,
    pub held_a: Signal<In, Bits<32>>,
    pub held_b: Signal<In, Bits<32>>,
    /// They are for this unit.
    pub takes_operands: Signal<Out, Bit>,
    pub done: Signal<Out, Bit>,
    pub high: Signal<Out, Bits<32>>,
    pub low: Signal<Out, Bits<32>>,
    task: Signal<Local, Task>,
    answer: Signal<Local, Answer>,
    accepts: Signal<Local, Bit>,
    latching: DFF<Bit>,
    fresh: DFF<Bit>,
    busy: DFF<Bit>,
    latched_a: DFF<Bits<32>>,
    latched_b: DFF<Bits<32>>,
    result: DFF<Answer>,
    doubles: Doubles,
    limb_multiplier: LimbMultiplier,
    limb_divider: LimbDivider,
    latch_ops: OpSet,
    own_ops: OpSet,
}

impl WideUnit {
    pub fn new() -> Self {
        Self {
            doubles: Doubles::new(),
            limb_multiplier: LimbMultiplier::new(),
            limb_divider: LimbDivider::new(),
            latch_ops: ops(&[UnitOp::Latch]),
            own_ops: wide_ops(&WideOp::ALL),
            ..Default::default()
        }
    }
}

impl Logic for WideUnit {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, doubles, limb_multiplier, limb_divider);
        dff_setup!(self, clock, latching, fresh, busy);
        dff_setup!(self, clock, latched_a, latched_b, result);
        self.takes_operands.next = self.latching.q.val() | self.fresh.q.val();
        self.done.next = !self.busy.q.val();
        self.high.next = self.result.q.val().high;
        self.low.next = self.result.q.val().low;

        self.task.next.enable = self.enable.val();
        self.task.next.first = self.fresh.q.val();
        self.task.next.op = self.held_op.val();
        self.task.next.a = self.latched_a.q.val();
        self.task.next.b = self.latched_b.q.val();
        self.task.next.c = self.held_a.val();
        self.task.next.d = self.held_b.val();
        self.doubles.task.next = self.task.val();
        self.limb_multiplier.task.next = self.task.val();
        self.limb_divider.task.next = self.task.val();

        self.answer.next = self.doubles.answer.val();
        if self.limb_multiplier.answer.val().is_ready {
            self.answer.next = self.limb_multiplier.answer.val();
        } else if self.limb_divider.answer.val().is_ready {
            self.answer.next = self.limb_divider.answer.val();
        }

        self.accepts.next = self.starts.val() & self.own_ops.val().get_bit(self.op.val().index());
        if self.enable.val() {
            self.latching.d.next =
                self.starts.val() & self.latch_ops.val().get_bit(self.op.val().index());
            self.fresh.d.next = self.accepts.val();
            self.busy.d.next = self.accepts.val()
                | self.fresh.q.val()
                | (self.busy.q.val() & !self.answer.val().is_ready);
            if self.latching.q.val() {
                self.latched_a.d.next = self.held_a.val();
                self.latched_b.d.next = self.held_b.val();
            }
            if self.busy.q.val() {
                self.result.d.next = self.answer.val();
            }
        }
        if self.reset.val() {
            self.latching.d.next = false;
            self.fresh.d.next = false;
            self.busy.d.next = false;
        }
    }
}
