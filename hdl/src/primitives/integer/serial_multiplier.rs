//! Multiplies and shifts by shift-and-add, with one adder and a bit in each step.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use crate::primitives::setting::{OpSet, ops};
use crate::primitives::timer::{Command, Timer};

/// Each of 32 steps doubles the product, and may add `a` to it.
///
/// | | Adds |
/// |---|---|
/// | Multiply | for each set bit of `b`, highest first |
/// | Shift left | when `b` steps are left |
/// | Shift right | in the last step, having halved `a` in the `b` steps before |
#[derive(Default, LogicBlock)]
pub struct SerialMultiplier {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    /// The answer to `KindOf`, in the step after `start`. Zero for any other operation.
    pub kind: Signal<In, Bits<2>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    timer: Timer,
    multiplies: Signal<Local, Bit>,
    shifts_right: Signal<Local, Bit>,
    too_far: Signal<Local, Bit>,
    at_count: Signal<Local, Bit>,
    adds: Signal<Local, Bit>,
    doubled: Signal<Local, Bits<32>>,
    multiplicand: DFF<Bits<32>>,
    multiplier: DFF<Bits<32>>,
    product: DFF<Bits<32>>,
    past_count: DFF<Bit>,
    multiply_ops: OpSet,
    right_ops: OpSet,
}

impl SerialMultiplier {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::Multiplier),
            multiply_ops: ops(&[UnitOp::Multiply]),
            right_ops: ops(&[UnitOp::ShiftRight]),
            ..Default::default()
        }
    }
}

impl Logic for SerialMultiplier {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, multiplicand, multiplier, product, past_count);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.product.q.val();

        self.multiplies.next = self.multiply_ops.val().get_bit(self.timer.op.val().index());
        self.shifts_right.next = self.right_ops.val().get_bit(self.timer.op.val().index());
        self.too_far.next = self.multiplier.q.val().get_bits::<27>(5).any();
        self.at_count.next =
            self.multiplier.q.val().get_bits::<5>(0) == self.timer.left.val().get_bits::<5>(0);
        self.adds.next = self.at_count.val() & !self.too_far.val();
        if self.multiplies.val() {
            self.adds.next = self.multiplier.q.val().get_bit(31);
        } else if self.shifts_right.val() {
            self.adds.next = !self.timer.left.val().any();
        }
        self.doubled.next = self.product.q.val() << 1;

        if self.command.val().enable {
            if self.timer.first.val() {
                self.product.d.next = bit_cast::<32, 2>(self.kind.val());
                self.past_count.d.next = self.too_far.val();
            } else if self.timer.running.val() {
                self.product.d.next = self.doubled.val();
                if self.adds.val() {
                    self.product.d.next = self.doubled.val() + self.multiplicand.q.val();
                }
                self.past_count.d.next = self.past_count.q.val() | self.at_count.val();
            }

            if self.timer.accepts.val() {
                self.multiplicand.d.next = self.a.val();
                self.multiplier.d.next = self.b.val();
            } else if self.timer.running.val() {
                if self.multiplies.val() {
                    self.multiplier.d.next = self.multiplier.q.val() << 1;
                }
                if self.shifts_right.val() & (self.past_count.q.val() | self.at_count.val()) {
                    self.multiplicand.d.next = (self.multiplicand.q.val() >> 1)
                        | (bit_cast::<32, 1>(self.multiplicand.q.val().get_bits::<1>(31)) << 31);
                }
            }
        }
    }
}
