//! What each clock of a narrow step is for. A step skips the clocks that its plan does not need.

use reduceron_formats::{Geometry, MAX_REGISTERS, bits_for};
use rust_hdl::prelude::*;

use super::planner::Plan;
use crate::wires::{Clocks, Setting, StepControl, mask, number};

/// In the order in which they happen. The decision to run the template is steady once the last
/// word has arrived, which is in the clock of `ReadReturn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, LogicState)]
pub enum Task {
    /// Every step starts with the first field.
    ReadField,
    ReadRegister,
    ReadUpdate,
    ReadReturn,
    /// The ALU's first operand. Meanwhile the store takes the return of a frame that is pushed.
    PickFirst,
    PickSecond,
    /// The one node that a step can write. A hole has no fields, so a spare clock of this task
    /// writes its update frame.
    WriteNode,
    WriteRegister,
    WriteField,
    /// Lasts until the step ends.
    PickValue,
}

/// The work of one clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct MicroOp {
    pub task: Task,
    /// Which field or register.
    pub part: Bits<3>,
}

fn micro_ops(geometry: &Geometry) -> Vec<MicroOp> {
    let (fields, registers) = (geometry.fields, geometry.registers);
    let tasks = [
        (Task::ReadField, fields),
        (Task::ReadRegister, registers),
        (Task::ReadUpdate, 1),
        (Task::ReadReturn, 1),
        (Task::PickFirst, 1),
        (Task::PickSecond, 1),
        (Task::WriteNode, fields),
        (Task::WriteRegister, registers),
        (Task::WriteField, fields),
        (Task::PickValue, 1),
    ];
    let parts = |(task, parts): (Task, usize)| {
        let parts = (0..parts).map(ToBits::to_bits);
        parts.map(move |part| MicroOp { task, part })
    };
    tasks.into_iter().flat_map(parts).collect()
}

/// One bit for each clock of a whole step.
type ClockSet = Bits<64>;

#[derive(Default, LogicBlock)]
pub struct Schedule {
    pub clock: Signal<In, Clock>,
    pub step: Signal<In, StepControl>,
    pub plan: Signal<In, Plan>,
    /// How many the step has taken, with this one. It stops counting at the last.
    pub clocks: Signal<Out, Clocks>,
    /// The schedule has reached its end, where it stays until the step ends.
    pub last_clock: Signal<Out, Bit>,
    /// The next clock's work, this one's, and the last one's, within the step.
    pub upcoming: Signal<Out, MicroOp>,
    pub current: Signal<Out, MicroOp>,
    pub previous: Signal<Out, MicroOp>,
    goes_on: Signal<Local, Bit>,
    wanted: Signal<Local, ClockSet>,
    found: Signal<Local, Bit>,
    /// Those that come after the upcoming one.
    later: Signal<Local, ClockSet>,
    /// Those that come after the current one.
    ahead: DFF<ClockSet>,
    count: DFF<Clocks>,
    /// The first step lasts as long as a whole one, in which time the counters are cleared.
    starting: DFF<Bit>,
    this_op: DFF<MicroOp>,
    last_op: DFF<MicroOp>,
    micro_ops: Vec<Setting<MicroOp>>,
    bit: Vec<Setting<ClockSet>>,
    always: Setting<ClockSet>,
    all_but_first: Setting<ClockSet>,
    last: Setting<ClockSet>,
    all_but_one_clock: Setting<Clocks>,
    count_mask: Setting<Clocks>,
    /// Where each task that may be skipped starts, in the order of [`Plan`].
    starts: Vec<Setting<Bits<6>>>,
}

impl Schedule {
    pub fn new(geometry: &Geometry, clocks_per_step: u32) -> Self {
        use Task::*;
        let (mut ops, clocks) = (micro_ops(geometry), clocks_per_step as usize);
        ops.resize(clocks, ops[ops.len() - 1]);
        let optional = [
            ReadField,
            ReadRegister,
            ReadUpdate,
            WriteNode,
            WriteRegister,
            WriteField,
        ];
        let start = |task| number(ops.iter().take_while(|op| op.task != task).count());
        let always = (0..clocks).filter(|&clock| !optional.contains(&ops[clock].task));
        Self {
            starts: optional.map(start).into(),
            bit: (0..clocks).map(|clock| set_of([clock])).collect(),
            always: set_of(always),
            all_but_first: set_of(1..clocks),
            last: set_of([clocks - 1]),
            all_but_one_clock: number(clocks - 1),
            count_mask: mask(bits_for(clocks + 1)),
            micro_ops: ops.into_iter().map(Setting::new).collect(),
            ..Default::default()
        }
    }
}

fn set_of(clocks: impl IntoIterator<Item = usize>) -> Setting<ClockSet> {
    let bits = clocks.into_iter().map(|clock| 1_u64 << clock);
    Setting::new(bits.sum::<u64>().to_bits())
}

impl Logic for Schedule {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        dff_setup!(self, clock, ahead, count, starting, this_op, last_op);
        self.clocks.next = self.count.q.val();
        self.goes_on.next = (self.ahead.q.val() & self.last.val()).any() || self.starting.q.val();
        self.last_clock.next = !self.goes_on.val();
        self.current.next = self.this_op.q.val();
        self.previous.next = self.last_op.q.val();

        self.wanted.next = self.ahead.q.val() & (self.always.val()
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().read_fields) << self.starts[0].val())
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().read_registers) << self.starts[1].val())
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().read_update) << self.starts[2].val())
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().write_node) << self.starts[3].val())
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().write_registers) << self.starts[4].val())
            | (bit_cast::<64, MAX_REGISTERS>(self.plan.val().write_fields) << self.starts[5].val()));
        self.upcoming.next.task = Task::PickValue;
        self.upcoming.next.part = 0.into();
        self.found.next = false;
        self.later.next = 0.into();
        for i in 1..self.micro_ops.len() {
            if self.found.val() {
                self.later.next = self.later.val() | self.bit[i].val();
            } else if self.wanted.val().get_bit(i) {
                self.upcoming.next = self.micro_ops[i].val();
                self.found.next = true;
            }
        }

        self.last_op.d.next = self.this_op.q.val();
        self.this_op.d.next = self.upcoming.val();
        self.ahead.d.next = self.later.val();
        if self.goes_on.val() {
            self.count.d.next = (self.count.q.val() + 1) & self.count_mask.val();
        }
        if self.count.q.val() == self.all_but_one_clock.val() {
            self.starting.d.next = false;
        }
        if self.step.val().enable {
            self.starting.d.next = self.step.val().reset;
            self.this_op.d.next = self.micro_ops[0].val();
            self.ahead.d.next = self.all_but_first.val();
            self.count.d.next = 1.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use reduceron_formats::{Config, MAX_FIELDS, MAX_REGISTERS};

    use super::*;

    #[test]
    fn every_valid_step_is_long_enough_and_the_presets_wastes_nothing() {
        let preset = Config::preset("icebreaker").unwrap();
        let mut geometry = preset.geometry;
        assert_eq!(micro_ops(&geometry).len(), preset.clocks_per_step as usize);
        for registers in 4..=MAX_REGISTERS {
            for fields in 2..=MAX_FIELDS {
                (geometry.registers, geometry.fields) = (registers, fields);
                assert_eq!(micro_ops(&geometry).len(), geometry.narrow_moves());
            }
        }
    }
}
