//! A second timer and result register for the float adder and multiplier.
//!
//! Each of those is a pipeline, but has only one register for a result. An operation that is started on
//! this unit goes down the same pipeline and ends here, so that two can be under way at once.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use crate::primitives::setting::{OpSet, ops};
use crate::primitives::timer::{Command, Timer};

#[derive(Default, LogicBlock)]
pub struct FloatSpare {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// What is leaving each pipeline.
    pub sum: Signal<In, Bits<32>>,
    pub product: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    timer: Timer,
    answer: DFF<Bits<32>>,
    multiply_ops: OpSet,
}

impl FloatSpare {
    pub fn new(arithmetic: Arithmetic) -> Self {
        Self {
            timer: Timer::new(arithmetic, Unit::FloatSpare),
            multiply_ops: ops(&[UnitOp::SpareMultiply]),
            ..Default::default()
        }
    }
}

impl Logic for FloatSpare {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, answer);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        if self.command.val().enable & self.timer.running.val() {
            self.answer.d.next = self.sum.val();
            if self.multiply_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next = self.product.val();
            }
        }
    }
}
