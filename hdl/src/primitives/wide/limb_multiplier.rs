//! `WideOp::LimbMultiplyAdd`, on four of the FPGA's multipliers: one step multiplies, and one adds.

use reduceron_formats::WideOp;
use rust_hdl::prelude::*;

use super::{Answer, Task, wide_ops};
use crate::primitives::setting::{OpCode, OpSet};

#[derive(Default, LogicBlock)]
pub struct LimbMultiplier {
    pub clock: Signal<In, Clock>,
    pub task: Signal<In, Task>,
    pub answer: Signal<Out, Answer>,
    op: Signal<Local, OpCode>,
    a: Signal<Local, Bits<32>>,
    b: Signal<Local, Bits<32>>,
    low_by_high: Signal<Local, Bits<32>>,
    high_by_low: Signal<Local, Bits<32>>,
    total: Signal<Local, Bits<62>>,
    is_ready: DFF<Bit>,
    lows: DFF<Bits<32>>,
    highs: DFF<Bits<32>>,
    middle: DFF<Bits<33>>,
    addend: DFF<Bits<33>>,
    own_ops: OpSet,
}

impl LimbMultiplier {
    pub fn new() -> Self {
        Self {
            own_ops: wide_ops(&[WideOp::LimbMultiplyAdd]),
            ..Default::default()
        }
    }
}

impl Logic for LimbMultiplier {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, is_ready, lows, highs, middle, addend);
        self.op.next = self.task.val().op;
        self.a.next = self.task.val().a;
        self.b.next = self.task.val().b;
        self.low_by_high.next = self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(16);
        self.high_by_low.next = self.a.val().get_bits::<16>(16) * self.b.val().get_bits::<16>(0);
        if self.task.val().enable {
            self.is_ready.d.next = self.task.val().first & self.own_ops.val().get_bit(self.op.val().index());
        }
        if self.task.val().enable & self.task.val().first {
            self.lows.d.next = self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(0);
            self.highs.d.next = self.a.val().get_bits::<16>(16) * self.b.val().get_bits::<16>(16);
            self.middle.d.next = bit_cast::<33, 32>(self.low_by_high.val()) + bit_cast::<33, 32>(self.high_by_low.val());
            self.addend.d.next = bit_cast::<33, 32>(self.task.val().c) + bit_cast::<33, 32>(self.task.val().d);
        }

        self.total.next = ((bit_cast::<62, 32>(self.highs.q.val()) << 32) | bit_cast::<62, 32>(self.lows.q.val()))
            + (bit_cast::<62, 33>(self.middle.q.val()) << 16)
            + bit_cast::<62, 33>(self.addend.q.val());
        self.answer.next.is_ready = self.is_ready.q.val();
        self.answer.next.high = self.total.val().get_bits::<32>(30);
        self.answer.next.low = bit_cast::<32, 30>(self.total.val().get_bits::<30>(0));
    }
}
