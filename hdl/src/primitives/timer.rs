//! Says where a unit is in its operation.

use reduceron_formats::{Arithmetic, Unit, UnitOp};
use rust_hdl::prelude::*;

use super::setting::{OpCode, OpSet, Setting, op_set};

/// What every unit is told in each clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Command {
    pub enable: Bit,
    pub reset: Bit,
    pub start: Bit,
    pub op: OpCode,
}

/// Follows an operation started in step t. The lengths come from `Arithmetic::latency`.
#[derive(Default, LogicBlock)]
pub struct Timer {
    pub clock: Signal<In, Clock>,
    pub command: Signal<In, Command>,
    /// Taken in step t + 1: the operation ends this many steps sooner than its latency says.
    pub steps_saved: Signal<In, Bits<6>>,
    /// Step t: an operation of this unit is starting.
    pub accepts: Signal<Out, Bit>,
    /// Step t + 1. The operands are in the registers of `Units`.
    pub first: Signal<Out, Bit>,
    /// The steps between `first` and `done`.
    pub running: Signal<Out, Bit>,
    /// While `running`, how many such steps follow this one.
    pub left: Signal<Out, Bits<6>>,
    /// The result is ready. It stays so until the next operation.
    pub done: Signal<Out, Bit>,
    /// The operation, from step t + 1 on.
    pub op: Signal<Out, OpCode>,
    offered: Signal<Local, OpCode>,
    length: Signal<Local, Bits<7>>,
    current: DFF<OpCode>,
    fresh: DFF<Bit>,
    busy: DFF<Bit>,
    count: DFF<Bits<6>>,
    own_ops: OpSet,
    short_ops: OpSet,
    /// The first value of `left` for each of the unit's two latencies. It is -1 for an operation that
    /// is done straight after `first`.
    short: Setting<Bits<7>>,
    long: Setting<Bits<7>>,
    /// Lets synthesis drop the bits that this unit never counts to.
    count_mask: Setting<Bits<6>>,
}

impl Timer {
    pub fn new(arithmetic: Arithmetic, unit: Unit) -> Self {
        let own = UnitOp::ALL.into_iter().filter(|op| op.unit() == unit);
        let latencies = own.map(|op| arithmetic.latency(op));
        let short = latencies.clone().min().unwrap_or(2);
        let long = latencies.clone().max().unwrap_or(2);
        assert!(
            short >= 2 && long <= 66 && latencies.clone().all(|n| n == short || n == long),
            "a unit has at most two latencies, of 2 to 66 steps"
        );
        let first_count = |latency: u32| Setting::new(bits(latency.wrapping_sub(3) as u64 & 127));
        let count_mask = long.saturating_sub(2).next_power_of_two() - 1;
        Self {
            own_ops: op_set(|op| op.unit() == unit),
            short_ops: op_set(|op| op.unit() == unit && arithmetic.latency(op) == short),
            short: first_count(short),
            long: first_count(long),
            count_mask: Setting::new(count_mask.to_bits()),
            ..Default::default()
        }
    }
}

impl Logic for Timer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, current, fresh, busy, count);
        self.offered.next = self.command.val().op;
        self.accepts.next =
            self.command.val().start & self.own_ops.val().get_bit(self.offered.val().index());
        self.first.next = self.fresh.q.val();
        self.running.next = self.busy.q.val() & !self.fresh.q.val();
        self.left.next = self.count.q.val();
        self.done.next = !self.busy.q.val();
        self.op.next = self.current.q.val();

        self.length.next = self.long.val();
        if self.short_ops.val().get_bit(self.current.q.val().index()) {
            self.length.next = self.short.val();
        }
        if self.command.val().enable {
            self.fresh.d.next = self.accepts.val();
            if self.fresh.q.val() {
                self.count.d.next = (self.length.val().get_bits::<6>(0) - self.steps_saved.val())
                    & self.count_mask.val();
                self.busy.d.next = !self.length.val().get_bit(6);
            } else if self.busy.q.val() {
                self.count.d.next = (self.count.q.val() - 1) & self.count_mask.val();
                self.busy.d.next = self.count.q.val().any();
            }
            if self.accepts.val() {
                self.current.d.next = self.offered.val();
                self.busy.d.next = true;
            }
        }
        if self.command.val().reset {
            self.fresh.d.next = false;
            self.busy.d.next = false;
        }
    }
}
