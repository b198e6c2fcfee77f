//! Issues the wide unit's operations: a latch of one pair of operands, and a start on the other.
//!
//! The latch is trusted only within one window, so no call or thunk runs between the two.

use reduceron_formats::{Half, UnitOp};

use super::window::{InFlight, Known, Pending, Window};
use crate::codegen::graph::{Op, Operand, Statement};

/// The pair to latch and the pair to start on, in each order that the operation allows.
fn orders(pending: &Pending) -> Vec<[[Operand; 2]; 2]> {
    let (Op::Wide(op, _), &[a, b, c, d]) = (pending.op, &pending.operands[..]) else {
        return Vec::new();
    };
    let both = [[[a, b], [c, d]], [[c, d], [a, b]]];
    both[..1 + usize::from(op.commutes())].to_vec()
}

impl Window {
    /// What a pending wide operation can do in this cycle: its latch, its start, or nothing. They
    /// keep their order, so none spoils another's latch.
    pub fn next_wide_step(&self, index: usize) -> Option<UnitOp> {
        let is_wide = |each: &Pending| matches!(each.op, Op::Wide(..));
        let pending = &self.pending[index];
        if self.pending[..index].iter().any(is_wide) {
            return None;
        }
        let Some(pair) = self.pair_to_start(pending) else {
            return self.pair_to_latch(pending).map(|_| UnitOp::Latch);
        };
        let is_in_flight = |half: Half| self.in_flight.iter().any(|each| each.unit == half.unit());
        let is_free = !Half::BOTH.into_iter().any(is_in_flight);
        pending.unit_op().filter(|_| is_free && self.is_ready(pair))
    }

    /// What is latched, if a pending operation can start on that.
    pub fn useful_latch(&self) -> Option<[Operand; 2]> {
        let is_wanted = |each: &Pending| self.pair_to_start(each).is_some();
        self.latched.filter(|_| self.pending.iter().any(is_wanted))
    }

    fn is_ready(&self, pair: [Operand; 2]) -> bool {
        let mut vars = pair.into_iter().filter_map(Operand::var);
        !vars.any(|var| self.is_late(var))
    }

    fn pair_to_latch(&self, pending: &Pending) -> Option<[Operand; 2]> {
        let mut firsts = orders(pending).into_iter().map(|[first, _]| first);
        firsts.find(|&pair| self.is_ready(pair))
    }

    /// `None` until the other pair has been latched.
    fn pair_to_start(&self, pending: &Pending) -> Option<[Operand; 2]> {
        let mut orders = orders(pending).into_iter();
        let [_, second] = orders.find(|&[first, _]| Some(first) == self.latched)?;
        Some(second)
    }

    /// `step` is what [`Self::next_wide_step`] gave.
    pub fn issue_wide(&mut self, index: usize, step: UnitOp) -> Statement {
        let pending = self.pending[index].clone();
        let pair = self
            .pair_to_start(&pending)
            .or_else(|| self.pair_to_latch(&pending));
        let pair = pair.expect("the step was offered");
        match step {
            UnitOp::Wide(_) => self.start_halves(&pending),
            _ => self.latched = Some(pair),
        }
        for var in pair.into_iter().filter_map(Operand::var) {
            self.learn(var, Known::Integer);
        }
        self.cycle.alus += 1;
        self.cycle.no_start = true;
        Statement {
            op: Op::Start(step),
            operands: pair.into(),
            binds: Vec::new(),
            site: pending.site,
        }
    }

    /// One start serves both words of the result, if both are pending.
    fn start_halves(&mut self, started: &Pending) {
        let Op::Wide(op, _) = started.op else { return };
        for half in Half::BOTH {
            let is_half =
                |each: &Pending| each.op == Op::Wide(op, half) && each.operands == started.operands;
            if let Some(index) = self.pending.iter().position(is_half) {
                self.in_flight.push(InFlight {
                    unit: half.unit(),
                    result: self.pending.remove(index).result.expect("it binds one"),
                    site: started.site,
                    wait: op.latency(),
                });
            }
        }
    }
}
