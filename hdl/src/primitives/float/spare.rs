//! Takes a result from the adder's or the multiplier's pipeline, so that either can have two
//! operations under way.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use crate::primitives::setting::{OpSet, ops};
use crate::primitives::timer::{Control, Timer};

#[derive(Default, LogicBlock)]
pub struct FloatSpare {
    pub clock: Signal<In, Clock>,
    pub control: Signal<In, Control>,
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
        self.timer.control.next = self.control.val();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        if self.control.val().enable & self.timer.running.val() {
            self.answer.d.next = self.sum.val();
            if self.multiply_ops.val().get_bit(self.timer.op.val().index()) {
                self.answer.d.next = self.product.val();
            }
        }
    }
}
