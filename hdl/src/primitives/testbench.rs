//! Drives `Units` under rust-hdl.

use fastrand::Rng;
use reduceron_formats::{Arithmetic, ArraySizes, Atom, AtomKind, StopCode, Unit, UnitOp};
use rust_hdl::prelude::*;

use super::Units;
use super::operands::{edge_pairs, random_pair};

pub const ARRAYS: ArraySizes = ArraySizes {
    words: 64,
    handles: 8,
};

pub struct Bench {
    pub units: Units,
    arithmetic: Arithmetic,
    /// Of the operation that was started last.
    latency: u32,
    rng: Rng,
}

/// With the inputs connected, as they would be inside the core.
pub fn connected(arithmetic: Arithmetic, arrays: ArraySizes) -> Units {
    let mut units = Units::new(arithmetic, arrays);
    units.clock.connect();
    for bit in [
        &mut units.enable,
        &mut units.reset,
        &mut units.start,
        &mut units.start_wide,
        &mut units.bus_ready,
        &mut units.marking,
        &mut units.array_load,
        &mut units.array_load_is_float,
    ] {
        bit.connect();
    }
    for word in [
        &mut units.a,
        &mut units.b,
        &mut units.bus_read_data,
        &mut units.array_load_data,
    ] {
        word.connect();
    }
    units.op.connect();
    units.mark_address.connect();
    units.array_load_address.connect();
    units.a_kind.connect();
    units.b_kind.connect();
    units.select.connect();
    units.connect_all();
    units
}

pub fn number_kind(is_float: bool) -> AtomKind {
    match is_float {
        true => AtomKind::Float,
        false => AtomKind::Int,
    }
}

/// The result of an operation that follows from its operands' bits.
pub fn computed(op: UnitOp, (a, b): (u32, u32)) -> Option<Atom> {
    Some(Atom::new(number_kind(op.gives_float()), op.compute(a, b)?))
}

impl Bench {
    pub fn new(arithmetic: Arithmetic) -> Self {
        let (units, rng) = (connected(arithmetic, ARRAYS), Rng::with_seed(1));
        Self {
            units,
            arithmetic,
            latency: 0,
            rng,
        }
    }

    pub fn settle(&mut self) {
        assert!(simulate(&mut self.units, 100));
    }

    pub fn clock(&mut self) {
        self.settle();
        self.units.clock.next = true.into();
        self.settle();
        self.units.clock.next = false.into();
    }

    /// One step, sometimes after an idle clock. The inputs are then made random.
    pub fn step(&mut self) {
        if self.rng.u8(..8) == 0 {
            self.units.enable.next = false;
            self.clock();
        }
        self.units.enable.next = true;
        self.clock();
        self.units.start.next = false;
        self.units.start_wide.next = false;
        self.units.op.next = self.rng.u64(..32).into();
        self.units.a.next = self.rng.u32(..).to_bits();
        self.units.b.next = self.rng.u32(..).to_bits();
        self.units.a_kind.next = self.rng.u64(..4).into();
        self.units.b_kind.next = self.rng.u64(..4).into();
    }

    pub fn start_with_kinds(&mut self, op: UnitOp, (a, b): (u32, u32), kinds: [AtomKind; 2]) {
        self.latency = self.arithmetic.latency_on(op, a, b);
        self.units.start.next = !op.needs_wide_unit();
        self.units.start_wide.next = op.needs_wide_unit();
        self.units.op.next = op.code().to_bits();
        self.units.a.next = a.to_bits();
        self.units.b.next = b.to_bits();
        self.units.a_kind.next = bits(kinds[0] as u64);
        self.units.b_kind.next = bits(kinds[1] as u64);
        self.step();
    }

    pub fn start(&mut self, op: UnitOp, operands: (u32, u32)) {
        self.start_with_kinds(op, operands, [number_kind(op.takes_floats()); 2]);
    }

    pub fn fault(&mut self) -> Option<StopCode> {
        self.settle();
        let faults = [
            (self.units.wrong_kind.val(), StopCode::WrongOperand),
            (self.units.division_by_zero.val(), StopCode::DivisionByZero),
            (self.units.out_of_range.val(), StopCode::IndexOutOfRange),
        ];
        let mut raised = faults
            .into_iter()
            .filter_map(|(high, code)| high.then_some(code));
        let fault = raised.next();
        assert_eq!(raised.next(), None);
        fault
    }

    /// The unit's result, if it is done.
    pub fn answer(&mut self, unit: Unit) -> Option<Atom> {
        self.units.select.next = bits(unit as u64);
        self.settle();
        let kind = AtomKind::ALL[self.units.result_kind.val().index()];
        let answer = Atom::new(kind, self.units.result.val().to_u32());
        self.units.done.val().then_some(answer)
    }

    /// Waits for the operation just started, which must take exactly its latency.
    pub fn expect(&mut self, op: UnitOp, expected: Atom, operands: &str) {
        for _ in 1..self.latency {
            assert_eq!(self.answer(op.unit()), None, "{op:?} is done early");
            self.step();
        }
        assert_eq!(self.answer(op.unit()), Some(expected), "{op:?} {operands}");
    }

    fn check(&mut self, op: UnitOp, operands: (u32, u32)) {
        if let Some(expected) = computed(op, operands) {
            self.start(op, operands);
            self.expect(op, expected, &format!("{operands:#x?}"));
        }
    }
}

/// Checks each of a unit's operations on `count` pairs: half edge cases, and half random.
pub fn check_unit(arithmetic: Arithmetic, unit: Unit, count: usize) {
    let (mut bench, mut rng) = (Bench::new(arithmetic), Rng::with_seed(2));
    for op in UnitOp::ALL.into_iter().filter(|op| op.unit() == unit) {
        let edges = edge_pairs(op);
        for _ in 0..count / 2 {
            bench.check(op, edges[rng.usize(..edges.len())]);
            bench.check(op, random_pair(op, &mut rng));
        }
    }
}
