//! Binary64 arithmetic. The operations share their operands' registers and the rounder, so this is
//! a sequence of stages and not a pipeline. `WideOp::latency_on` counts its steps.

use reduceron_formats::WideOp;
use rust_hdl::prelude::*;

use super::align::Align;
use super::operand::{Class, Operand};
use super::product::Product;
use super::recurrence::Recurrence;
use super::rounder::Rounder;
use super::special::{Job, Special};
use super::{Answer, Task, wide_ops};
use crate::primitives::setting::{OpCode, OpSet, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
enum Stage {
    Idle,
    /// Answers a special case, or aligns the addends, or normalises the other operands.
    Prepare,
    Add,
    AddRows,
    AddHalves,
    Recur,
    Round,
}

#[derive(Default, LogicBlock)]
pub struct Doubles {
    pub clock: Signal<In, Clock>,
    pub task: Signal<In, Task>,
    pub answer: Signal<Out, Answer>,
    op: Signal<Local, OpCode>,
    new_job: Signal<Local, Job>,
    new_y_class: Signal<Local, Class>,
    /// A sum of like signs is kept one place lower than a difference, which leaves room for its carry.
    headroom: Signal<Local, Bits<13>>,
    gap: Signal<Local, Bits<13>>,
    subtracts: Signal<Local, Bit>,
    is_special: Signal<Local, Bit>,
    x_is_subnormal: Signal<Local, Bit>,
    y_is_subnormal: Signal<Local, Bit>,
    /// The stage that acts in this clock.
    acting: Signal<Local, Stage>,
    result: Signal<Local, Class>,

    stage: DFF<Stage>,
    job: DFF<Job>,
    x_class: DFF<Class>,
    y_class: DFF<Class>,
    /// Of a sum, `x` is the greater.
    x: DFF<Bits<54>>,
    y: DFF<Bits<53>>,
    x_exponent: DFF<Bits<13>>,
    y_exponent: DFF<Bits<13>>,
    distance: DFF<Bits<6>>,
    addend: DFF<Bits<57>>,

    first_operand: Operand,
    second_operand: Operand,
    special: Special,
    align: Align,
    product: Product,
    recurrence: Recurrence,
    rounder: Rounder,

    sum_ops: OpSet,
    subtract_ops: OpSet,
    product_ops: OpSet,
    quotient_ops: OpSet,
    root_ops: OpSet,
    comparison_ops: OpSet,
    limb_ops: OpSet,
    /// The high words of these two.
    quiet_nan: Setting<Bits<32>>,
    infinity: Setting<Bits<32>>,
}

impl Doubles {
    pub fn new() -> Self {
        use WideOp::*;
        Self {
            special: Special::new(),
            recurrence: Recurrence::new(),
            sum_ops: wide_ops(&[Add, Subtract]),
            subtract_ops: wide_ops(&[Subtract]),
            product_ops: wide_ops(&[Multiply]),
            quotient_ops: wide_ops(&[Divide]),
            root_ops: wide_ops(&[SquareRoot]),
            comparison_ops: wide_ops(&[Compare]),
            limb_ops: wide_ops(&[LimbMultiplyAdd, LimbDivide]),
            quiet_nan: Setting::new(bits(WideOp::QUIET_NAN >> 32)),
            infinity: Setting::new(bits(f64::INFINITY.to_bits() >> 32)),
            ..Default::default()
        }
    }
}

#[allow(clippy::collapsible_match, reason = "the syntax tree loses a guard")]
impl Logic for Doubles {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        clock!(self, clock, product, recurrence, rounder);
        dff_setup!(self, clock, stage, job, x_class, y_class, x, y);
        dff_setup!(self, clock, x_exponent, y_exponent, distance, addend);

        self.op.next = self.task.val().op;
        self.first_operand.high.next = self.task.val().a;
        self.first_operand.low.next = self.task.val().b;
        self.second_operand.high.next = self.task.val().c;
        self.second_operand.low.next = self.task.val().d;
        self.new_job.next.is_sum = self.sum_ops.val().get_bit(self.op.val().index());
        self.new_job.next.is_product = self.product_ops.val().get_bit(self.op.val().index());
        self.new_job.next.is_quotient = self.quotient_ops.val().get_bit(self.op.val().index());
        self.new_job.next.is_root = self.root_ops.val().get_bit(self.op.val().index());
        self.new_job.next.is_comparison = self.comparison_ops.val().get_bit(self.op.val().index());
        self.new_job.next.is_less = self.first_operand.magnitude.val() < self.second_operand.magnitude.val();
        self.new_job.next.is_equal = self.first_operand.magnitude.val() == self.second_operand.magnitude.val();
        self.new_y_class.next = self.second_operand.kind.val();
        self.new_y_class.next.negative =
            self.second_operand.kind.val().negative ^ self.subtract_ops.val().get_bit(self.op.val().index());
        self.headroom.next =
            bit_cast::<13, 1>((self.first_operand.kind.val().negative == self.new_y_class.val().negative).into());
        self.gap.next = self.first_operand.exponent.val() - self.second_operand.exponent.val() + self.headroom.val();
        if self.new_job.val().is_less {
            self.gap.next = self.second_operand.exponent.val() - self.first_operand.exponent.val() + self.headroom.val();
        }

        self.special.job.next = self.job.q.val();
        self.special.x.next = self.x_class.q.val();
        self.special.y.next = self.y_class.q.val();
        self.result.next = self.special.result.val();
        self.is_special.next = self.job.q.val().is_comparison
            | self.result.val().nan | self.result.val().infinite | self.result.val().zero;
        self.subtracts.next = self.x_class.q.val().negative ^ self.y_class.q.val().negative;
        self.x_is_subnormal.next = !self.x.q.val().get_bit(52);
        self.y_is_subnormal.next = !self.y.q.val().get_bit(52) & !self.job.q.val().is_root;
        self.acting.next = Stage::Idle;
        if self.task.val().enable {
            self.acting.next = self.stage.q.val();
        }

        self.align.significand.next = self.y.q.val();
        self.align.distance.next = self.distance.q.val();
        self.product.takes.next = self.acting.val() == Stage::Prepare;
        self.product.adds.next = self.acting.val() == Stage::AddRows;
        self.product.x.next = self.x.q.val().get_bits::<53>(0);
        self.product.y.next = self.y.q.val();
        self.recurrence.takes.next = self.acting.val() == Stage::Prepare;
        self.recurrence.steps.next = self.acting.val() == Stage::Recur;
        self.recurrence.is_root.next = self.job.q.val().is_root;
        self.recurrence.doubles_radicand.next = !self.x_exponent.q.val().get_bit(0);
        self.recurrence.x.next = self.x.q.val().get_bits::<53>(0);
        self.recurrence.y.next = self.y.q.val();

        self.rounder.takes_exponent.next = self.acting.val() == Stage::Prepare;
        self.rounder.takes_word.next = (self.acting.val() == Stage::Add) | (self.acting.val() == Stage::AddHalves);
        self.rounder.takes_digit.next = self.acting.val() == Stage::Recur;
        self.rounder.digit.next = self.recurrence.digit.val();
        self.rounder.shifts.next = self.acting.val() == Stage::Round;
        self.rounder.new_word.next = self.product.word.val();
        if self.job.q.val().is_sum {
            self.rounder.new_word.next = (bit_cast::<57, 54>(self.x.q.val()) << 3)
                + self.addend.q.val()
                + bit_cast::<57, 1>(self.subtracts.val().into());
            self.rounder.new_exponent.next = self.x_exponent.q.val() + bit_cast::<13, 1>((!self.subtracts.val()).into());
        } else if self.job.q.val().is_product {
            self.rounder.new_exponent.next = self.x_exponent.q.val() + self.y_exponent.q.val() - 1022;
        } else if self.job.q.val().is_quotient {
            self.rounder.new_exponent.next = self.x_exponent.q.val() - self.y_exponent.q.val() + 1023;
        } else {
            self.rounder.new_exponent.next = (self.x_exponent.q.val() + 1023) >> 1;
        }

        match self.acting.val() {
            Stage::Prepare => {
                self.addend.d.next = self.align.aligned.val();
                if self.subtracts.val() {
                    self.addend.d.next = !self.align.aligned.val();
                }
                if self.job.q.val().is_sum {
                    self.stage.d.next = Stage::Add;
                    if self.subtracts.val() {
                        self.x.d.next = self.x.q.val() << 1;
                    }
                } else if self.x_is_subnormal.val() | self.y_is_subnormal.val() {
                    if self.x_is_subnormal.val() {
                        self.x.d.next = self.x.q.val() << 1;
                        self.x_exponent.d.next = self.x_exponent.q.val() - 1;
                    }
                    if self.y_is_subnormal.val() {
                        self.y.d.next = self.y.q.val() << 1;
                        self.y_exponent.d.next = self.y_exponent.q.val() - 1;
                    }
                } else if self.job.q.val().is_product {
                    self.stage.d.next = Stage::AddRows;
                } else {
                    self.stage.d.next = Stage::Recur;
                }
                if self.is_special.val() {
                    self.stage.d.next = Stage::Idle;
                }
            }
            Stage::Add => self.stage.d.next = Stage::Round,
            Stage::AddRows => self.stage.d.next = Stage::AddHalves,
            Stage::AddHalves => self.stage.d.next = Stage::Round,
            Stage::Recur => {
                if self.recurrence.is_last.val() {
                    self.stage.d.next = Stage::Round;
                }
            }
            Stage::Round => {
                if self.rounder.is_in_place.val() {
                    self.stage.d.next = Stage::Idle;
                }
            }
            _ => {}
        }

        if self.task.val().enable & self.task.val().first {
            self.stage.d.next = Stage::Prepare;
            if self.limb_ops.val().get_bit(self.op.val().index()) {
                self.stage.d.next = Stage::Idle;
            }
            self.job.d.next = self.new_job.val();
            self.x_class.d.next = self.first_operand.kind.val();
            self.y_class.d.next = self.new_y_class.val();
            self.x.d.next = bit_cast::<54, 53>(self.first_operand.significand.val());
            self.y.d.next = self.second_operand.significand.val();
            self.x_exponent.d.next = self.first_operand.exponent.val();
            self.y_exponent.d.next = self.second_operand.exponent.val();
            if self.new_job.val().is_sum & self.new_job.val().is_less {
                self.x.d.next = bit_cast::<54, 53>(self.second_operand.significand.val());
                self.y.d.next = self.first_operand.significand.val();
                self.x_exponent.d.next = self.second_operand.exponent.val();
            }
            self.distance.d.next = self.gap.val().get_bits::<6>(0);
            if self.gap.val().get_bits::<7>(6).any() {
                self.distance.d.next = 63.into();
            }
        }

        self.answer.next.is_ready = ((self.stage.q.val() == Stage::Prepare) & self.is_special.val())
            | ((self.stage.q.val() == Stage::Round) & self.rounder.is_in_place.val());
        self.answer.next.low = 0.into();
        self.answer.next.high = bit_cast::<32, 1>(self.result.val().negative.into()) << 31;
        if self.job.q.val().is_comparison {
            self.answer.next.high = self.special.order.val();
        } else if self.result.val().nan {
            self.answer.next.high = self.quiet_nan.val();
        } else if self.result.val().infinite | (!self.result.val().zero & !self.rounder.vanishes.val() & self.rounder.overflows.val()) {
            self.answer.next.high = self.infinity.val().replace_bit(31, self.result.val().negative);
        } else if !self.result.val().zero & !self.rounder.vanishes.val() {
            self.answer.next.high =
                bit_cast::<32, 31>(self.rounder.magnitude.val().get_bits::<31>(32)).replace_bit(31, self.result.val().negative);
            self.answer.next.low = self.rounder.magnitude.val().get_bits::<32>(0);
        }
    }
}
