//! Decides whether the template runs. The first thing that stands in its way takes the cycle.

use reduceron_formats::{Geometry, Layout, Source};
use rust_hdl::prelude::*;

use super::ReadOutcome;
use crate::allocator::Supply;
use crate::instantiate::code_of;
use crate::spine::SpineStep;
use crate::templates::Orders;
use crate::wires::{Activity, AtomBits, Id, Kind, Mode, Now, Setting, number, several};

#[derive(Clone, Copy, Debug, Default, PartialEq, LogicStruct)]
pub struct Decision {
    pub runs: Bit,
    /// The delivered value is dealt with, and the template is the right one for it.
    pub admitted: Bit,
    /// What the mode is, or becomes once the value is admitted.
    pub called: Bit,
    pub matched: Bit,
    pub wants_default: Bit,
    pub wants_slow_path: Bit,
    /// The returned constructor gets the first free cell.
    pub boxes: Bit,
    /// Heap port 0 fills a free cell, for a box or for lane 0, and port 1 another for lane 1. They do
    /// not wait for the guard or the integers to be checked.
    pub fills_first: Bit,
    pub fills_second: Bit,
    /// That cell is no longer free.
    pub takes_first: Bit,
    pub takes_second: Bit,
    /// The value's node dies.
    pub recycles: Bit,
    /// These two do not wait for `runs`, and the next two do.
    pub would_push: Bit,
    pub would_pop: Bit,
    pub pushes_frame: Bit,
    pub pops_frame: Bit,
    /// There are too few free cells.
    pub starved: Bit,
    pub starts_collection: Bit,
    pub no_alternative: Bit,
    pub not_an_integer: Bit,
    pub heap_exhausted: Bit,
    /// Unless the machine is collecting or stops.
    pub activity: Activity,
}

#[derive(Default, LogicBlock)]
pub struct Decide {
    pub reset: Signal<In, Bit>,
    pub now: Signal<In, Now>,
    pub orders: Signal<In, Orders>,
    pub read: Signal<In, ReadOutcome>,
    pub spine: Signal<In, SpineStep>,
    pub supply: Signal<In, Supply>,
    pub registers: Vec<Signal<In, AtomBits>>,
    pub fields: Vec<Signal<In, AtomBits>>,
    pub value: Signal<In, AtomBits>,
    pub decision: Signal<Out, Decision>,

    free_to_go: Signal<Local, Bit>,
    key: Signal<Local, Id>,
    misses_guard: Signal<Local, Bit>,
    /// The sources that are not integers.
    others: Signal<Local, Bits<16>>,
    operand: Signal<Local, AtomBits>,
    lacks_integer: Signal<Local, Bit>,
    checked: Signal<Local, Bit>,
    needs_box: Signal<Local, Bit>,
    port_taken: Signal<Local, Bit>,
    boxes_first: Signal<Local, Bit>,
    has_cells: Signal<Local, Bit>,
    has_room: Signal<Local, Bit>,
    passes_checks: Signal<Local, Bit>,
    boxes_result: Signal<Local, Bit>,
    dead_node: Signal<Local, Bit>,
    recycling: Setting<Bit>,
    register_bit: Vec<Setting<Bits<16>>>,
    field_bit: Vec<Setting<Bits<16>>>,
    value_bit: Setting<Bits<16>>,
}

impl Decide {
    pub fn new(geometry: &Geometry, recycling: bool) -> Self {
        let layout = Layout::new(geometry);
        let bit = |source| number(1 << code_of(&layout, source));
        let each = |count: usize, source: fn(u8) -> Source| (0..count as u8).map(source);
        Self {
            register_bit: each(geometry.registers, Source::Register)
                .map(bit)
                .collect(),
            field_bit: each(geometry.fields, Source::Field).map(bit).collect(),
            value_bit: bit(Source::Value),
            registers: several(geometry.registers),
            fields: several(geometry.fields),
            recycling: Setting::new(recycling),
            ..Default::default()
        }
    }
}

impl Logic for Decide {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.free_to_go.next = !self.reset.val() && (self.now.val().mode != Mode::Waiting)
            && self.read.val().passes && !self.spine.val().holds_up;
        self.decision.next.called = (self.now.val().mode == Mode::Called) || self.spine.val().enters;
        self.decision.next.matched = (self.now.val().mode == Mode::Matched) || self.spine.val().returns;

        self.key.next = 0.into();
        if self.value.val().get_value_hinted() && !self.now.val().any {
            self.key.next = self.value.val().get_value_id();
        }
        self.misses_guard.next = self.spine.val().returns && (self.orders.val().guard != self.key.val());
        self.decision.next.admitted = self.free_to_go.val() && !self.misses_guard.val();
        self.decision.next.wants_default = self.free_to_go.val() && self.misses_guard.val();
        self.decision.next.no_alternative = self.decision.val().wants_default && !self.key.val().any();

        self.others.next = 0.into();
        for i in 0..self.registers.len() {
            self.operand.next = self.registers[i].val();
            if self.operand.val().get_value_kind() != Kind::Int {
                self.others.next = self.others.val() | self.register_bit[i].val();
            }
        }
        for i in 0..self.fields.len() {
            self.operand.next = self.fields[i].val();
            if self.operand.val().get_value_kind() != Kind::Int {
                self.others.next = self.others.val() | self.field_bit[i].val();
            }
        }
        if self.value.val().get_value_kind() != Kind::Int {
            self.others.next = self.others.val() | self.value_bit.val();
        }
        self.lacks_integer.next = (self.orders.val().integers & self.others.val()).any();
        self.decision.next.wants_slow_path = self.decision.val().admitted && self.lacks_integer.val();
        self.decision.next.not_an_integer =
            self.decision.val().wants_slow_path && (self.orders.val().slow_path == 0);
        self.checked.next = self.decision.val().admitted && !self.lacks_integer.val();

        // Heap port 0 serves the spine unit first, then a box for the value, and then lane 0.
        self.needs_box.next = self.spine.val().unboxed && self.orders.val().uses_value;
        self.port_taken.next = self.orders.val().lane_0 && self.spine.val().busy;
        self.boxes_first.next = self.orders.val().lane_0 && self.needs_box.val();
        if (self.orders.val().lane_0 != self.needs_box.val()) && self.orders.val().lane_1 {
            self.has_cells.next = self.supply.val().has_two;
        } else if self.orders.val().lane_0 || self.needs_box.val() || self.orders.val().lane_1 {
            self.has_cells.next = self.supply.val().has_one;
        } else {
            self.has_cells.next = true;
        }
        self.has_room.next = self.free_to_go.val() && !self.port_taken.val() && self.has_cells.val();
        self.passes_checks.next = !self.misses_guard.val() && !self.lacks_integer.val();
        self.decision.next.runs = (self.has_room.val() && !self.boxes_first.val()) && self.passes_checks.val();
        self.boxes_result.next = self.spine.val().wants_cell && self.supply.val().has_one && !self.reset.val();
        self.decision.next.boxes =
            self.boxes_result.val() || (self.checked.val() && self.needs_box.val() && self.has_cells.val());
        self.decision.next.fills_first = self.boxes_result.val()
            || (self.has_room.val() && (self.orders.val().lane_0 || self.needs_box.val()));
        self.decision.next.fills_second = self.has_room.val() && !self.boxes_first.val() && self.orders.val().lane_1;
        self.decision.next.takes_first =
            self.boxes_result.val() || (self.decision.val().fills_first && self.passes_checks.val());
        self.decision.next.takes_second = self.decision.val().fills_second && self.passes_checks.val();

        self.decision.next.starved = (self.checked.val() && !self.port_taken.val() && !self.has_cells.val())
            || (self.spine.val().wants_cell && !self.supply.val().has_one);
        self.decision.next.starts_collection = self.decision.val().starved && self.supply.val().exhausted;
        self.decision.next.heap_exhausted = self.decision.val().starts_collection && self.supply.val().unused;

        self.dead_node.next = self.decision.val().matched && !self.orders.val().uses_value && !self.spine.val().busy
            && (self.value.val().get_value_kind() == Kind::Pointer) && !self.value.val().get_value_shared();
        self.decision.next.recycles = self.recycling.val()
            && (self.spine.val().recycles || (self.decision.val().runs && self.dead_node.val()));
        // A push that meets a pop leaves the frame where it is, in the registers.
        self.decision.next.would_push = self.decision.val().called && !self.orders.val().callers_frame;
        self.decision.next.would_pop = !self.decision.val().called && self.orders.val().callers_frame;
        self.decision.next.pushes_frame = self.decision.val().runs && self.decision.val().would_push;
        self.decision.next.pops_frame = self.decision.val().runs && self.decision.val().would_pop;

        if self.decision.val().runs {
            self.decision.next.activity = Activity::Work;
        } else if self.now.val().mode == Mode::Waiting {
            self.decision.next.activity = Activity::UnitWait;
        } else if self.read.val().replays {
            self.decision.next.activity = Activity::Replay;
        } else if self.read.val().follows {
            self.decision.next.activity = Activity::Indirection;
        } else if self.read.val().stale {
            self.decision.next.activity = Activity::StaleHint;
        } else if self.decision.val().wants_default {
            self.decision.next.activity = Activity::DefaultAlternative;
        } else if self.decision.val().wants_slow_path {
            self.decision.next.activity = Activity::SlowPath;
        } else if self.decision.val().starved {
            self.decision.next.activity = Activity::Collection;
        } else {
            self.decision.next.activity = Activity::Update;
        }
    }
}
