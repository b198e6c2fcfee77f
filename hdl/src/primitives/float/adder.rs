//! Adds, subtracts and converts floats.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use super::align::Align;
use super::pack::Pack;
use super::signs::Signs;
use super::unpack::Number;
use crate::primitives::leading_zeros::LeadingZeros;
use crate::primitives::setting::{OpCode, OpSet, Setting, op_set, ops};
use crate::primitives::timer::{Command, Timer};

/// A pipeline of three stages: align, add, and normalise and round. It works on every step's operands,
/// whether or not an operation starts. The operations of `Signs` need only the first stage.
#[derive(Default, LogicBlock)]
pub struct FloatAdder {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    pub op: Signal<In, OpCode>,
    pub a_word: Signal<In, Bits<32>>,
    pub b_word: Signal<In, Bits<32>>,
    /// Not normalised.
    pub a: Signal<In, Number>,
    pub b: Signal<In, Number>,
    pub done: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    pub is_float: Signal<Out, Bit>,
    /// The sum of the operands of two steps ago.
    pub word: Signal<Out, Bits<32>>,
    timer: Timer,
    signs: Signs,

    align: Align,
    larger: DFF<Number>,
    smaller: DFF<Bits<32>>,
    sticky: DFF<Bit>,
    subtracts: DFF<Bit>,
    truncates: DFF<Bit>,

    addend: Signal<Local, Bits<32>>,
    carry: Signal<Local, Bit>,
    total: Signal<Local, Bits<32>>,
    larger_exponent: Signal<Local, Bits<10>>,
    /// A one where normalising must stop, so that the exponent stays at least 1.
    stop: Signal<Local, Bits<32>>,
    zeros: LeadingZeros,
    sum: DFF<Bits<32>>,
    distance: DFF<Bits<5>>,
    /// `larger`, `sticky` and `subtracts`, a step later.
    sum_larger: DFF<Number>,
    sum_sticky: DFF<Bit>,
    sum_subtracts: DFF<Bit>,

    normal: Signal<Local, Bits<32>>,
    pack: Pack,
    answer: DFF<Bits<32>>,

    top_bit: Setting<Bits<32>>,
    to_integer_ops: OpSet,
    truncate_ops: OpSet,
    float_result_ops: OpSet,
}

impl FloatAdder {
    pub fn new(arithmetic: Arithmetic) -> Self {
        use UnitOp::*;
        Self {
            timer: Timer::new(arithmetic, Unit::FloatAdder),
            signs: Signs::new(),
            align: Align::new(),
            pack: Pack::new(),
            top_bit: Setting::new(bits(1 << 31)),
            to_integer_ops: ops(&[Truncate, Floor]),
            truncate_ops: ops(&[Truncate]),
            float_result_ops: op_set(UnitOp::gives_float),
            ..Default::default()
        }
    }
}

impl Logic for FloatAdder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, timer);
        dff_setup!(self, clock, larger, smaller, sticky, subtracts, truncates);
        dff_setup!(self, clock, sum, distance, answer);
        dff_setup!(self, clock, sum_larger, sum_sticky, sum_subtracts);
        self.timer.command.next = self.command.val();
        self.timer.steps_saved.next = 0.into();
        self.done.next = self.timer.done.val();
        self.result.next = self.answer.q.val();
        self.is_float.next = self
            .float_result_ops
            .val()
            .get_bit(self.timer.op.val().index());
        self.signs.op.next = self.timer.op.val();
        self.signs.a_word.next = self.a_word.val();
        self.signs.b_word.next = self.b_word.val();
        self.signs.a.next = self.a.val();
        self.signs.b.next = self.b.val();

        self.align.op.next = self.op.val();
        self.align.a_word.next = self.a_word.val();
        self.align.b_word.next = self.b_word.val();
        self.align.a.next = self.a.val();
        self.align.b.next = self.b.val();
        if self.command.val().enable {
            self.larger.d.next = self.align.larger.val();
            self.smaller.d.next = self.align.smaller.val();
            self.sticky.d.next = self.align.sticky.val();
            self.subtracts.d.next = self.align.subtracts.val();
            self.truncates.d.next = self.truncate_ops.val().get_bit(self.op.val().index());
        }

        self.addend.next = self.smaller.q.val();
        if self.subtracts.q.val() {
            self.addend.next = !self.smaller.q.val();
        }
        // In a subtraction, any ones that were shifted out borrow from the total, which rounds it
        // down. `Truncate` rounds toward zero instead, and so ignores them.
        self.carry.next = self.subtracts.q.val() & (!self.sticky.q.val() | self.truncates.q.val());
        self.total.next = (bit_cast::<32, 24>(self.larger.q.val().significand) << 7)
            + self.addend.val()
            + bit_cast::<32, 1>(self.carry.val().into());
        self.larger_exponent.next = self.larger.q.val().exponent;
        self.stop.next = 0.into();
        if !self.larger_exponent.val().get_bits::<3>(5).any() {
            self.stop.next = self.top_bit.val() >> self.larger_exponent.val().get_bits::<5>(0);
        }
        self.zeros.word.next = self.total.val() | self.stop.val();
        if self.command.val().enable {
            self.sum.d.next = self.total.val();
            self.distance.d.next = self.zeros.count.val();
            self.sum_larger.d.next = self.larger.q.val();
            self.sum_sticky.d.next = self.sticky.q.val();
            self.sum_subtracts.d.next = self.subtracts.q.val();
        }

        self.normal.next = self.sum.q.val() << self.distance.q.val();
        self.pack.number.next = self.sum_larger.q.val();
        self.pack.number.next.significand = self.normal.val().get_bits::<24>(8);
        self.pack.number.next.exponent =
            self.sum_larger.q.val().exponent + 1 - bit_cast::<10, 5>(self.distance.q.val());
        self.pack.number.next.zero = false;
        if self.sum_subtracts.q.val() & !self.sum.q.val().any() & !self.sum_larger.q.val().infinite
        {
            self.pack.number.next.negative = false;
        }
        self.pack.guard.next = self.normal.val().get_bit(7);
        self.pack.sticky.next = self.sum_sticky.q.val() | self.normal.val().get_bits::<7>(0).any();
        self.word.next = self.pack.word.val();

        if self.command.val().enable & !self.timer.done.val() {
            if self.timer.first.val() {
                self.answer.d.next = self.signs.result.val();
            } else if !self
                .to_integer_ops
                .val()
                .get_bit(self.timer.op.val().index())
            {
                self.answer.d.next = self.pack.word.val();
            } else if self.sum_larger.q.val().nan {
                self.answer.d.next = 0.into();
            } else if !self.sum_larger.q.val().infinite {
                self.answer.d.next = self.sum.q.val();
            } else if self.sum_larger.q.val().negative {
                self.answer.d.next = self.top_bit.val();
            } else {
                self.answer.d.next = !self.top_bit.val();
            }
        }
    }
}
