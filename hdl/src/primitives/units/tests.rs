use fastrand::Rng;
use reduceron_formats::{Arithmetic, Atom, AtomKind, Floats, Multiplier, StopCode, Unit, UnitOp};
use rust_hdl::prelude::*;

use crate::primitives::operands::random_pair;
use crate::primitives::testbench::{Bench, computed};

const SMALL: Arithmetic = Arithmetic {
    multiplier: Multiplier::Serial,
    floats: Floats::None,
    wide: false,
};
const QUICK: Arithmetic = Arithmetic {
    multiplier: Multiplier::Dsp,
    floats: Floats::ReciprocalDivider,
    wide: false,
};

#[test]
fn units_overlap_restart_and_hold_their_results() {
    let floats = Floats::SerialDivider;
    for arithmetic in [SMALL, QUICK, Arithmetic { floats, ..SMALL }] {
        let (mut bench, mut rng) = (Bench::new(arithmetic), Rng::with_seed(3));
        let present = |op: &UnitOp| arithmetic.floats != Floats::None || !op.needs_float_unit();
        let ops: Vec<UnitOp> = UnitOp::ALL.into_iter().filter(present).collect();
        let mut due = [None; Unit::ALL.len()];
        for now in 0..3000 {
            let op = ops[rng.usize(..ops.len())];
            let (a, b) = random_pair(op, &mut rng);
            // Bursts restart busy units, and lulls let the slow ones finish.
            let starts = rng.u8(..if now % 200 < 30 { 1 } else { 12 }) == 0;
            match computed(op, (a, b)).filter(|_| starts) {
                Some(answer) => {
                    due[op.unit() as usize] = Some((now + arithmetic.latency_on(op, a, b), answer));
                    bench.start(op, (a, b));
                }
                None => bench.step(),
            }
            for (unit, due) in Unit::ALL.into_iter().zip(due) {
                if let Some((time, answer)) = due {
                    let expected = (now + 1 >= time).then_some(answer);
                    assert_eq!(bench.answer(unit), expected, "{unit:?} in step {now}");
                }
            }
        }
    }
}

#[test]
fn faults_last_one_step() {
    for arithmetic in [SMALL, QUICK] {
        let mut bench = Bench::new(arithmetic);
        for op in UnitOp::ALL
            .into_iter()
            .filter(|op| op.unit() != Unit::Arrays)
        {
            for case in 0..32 {
                let kinds = [case & 3, case >> 2 & 3].map(|code| AtomKind::ALL[code]);
                let b = (case as u32 >> 4) << 31;
                let wrong = !op.accepts(kinds.map(|kind| Atom::new(kind, 0)));
                let expected = match wrong {
                    true => Some(StopCode::WrongOperand),
                    false => {
                        (op.unit() == Unit::Divider && b == 0).then_some(StopCode::DivisionByZero)
                    }
                };
                bench.start_with_kinds(op, (5, b), kinds);
                assert_eq!(bench.fault(), expected, "{op:?} {kinds:?}");
                if op.unit() == Unit::Bus {
                    assert_eq!(bench.units.bus_valid.val(), !wrong);
                }
                bench.step();
                assert_eq!(bench.fault(), None);
            }
        }
    }
}

#[test]
fn kind_of_tells_numbers_from_data() {
    for arithmetic in [SMALL, QUICK] {
        let mut bench = Bench::new(arithmetic);
        for (kind, expected) in AtomKind::ALL.into_iter().zip([0, 1, 2, 2]) {
            bench.start_with_kinds(UnitOp::KindOf, (77, 3), [kind, AtomKind::Pointer]);
            bench.expect(UnitOp::KindOf, Atom::int(expected), &format!("{kind:?}"));
        }
    }
}

#[test]
fn a_bus_request_holds_until_ready() {
    let mut bench = Bench::new(SMALL);
    for (op, wait, expected) in [
        (UnitOp::Load, 0, 9),
        (UnitOp::Store, 3, 0),
        (UnitOp::Load, 2, 9),
    ] {
        bench.start(op, (0x8000_0001, 42));
        for waited in 0..=wait {
            assert_eq!(bench.answer(Unit::Bus), None);
            assert!(bench.units.bus_valid.val());
            assert_eq!(bench.units.bus_write.val(), op == UnitOp::Store);
            assert_eq!(bench.units.bus_address.val().to_u32(), 0x8000_0001);
            assert_eq!(bench.units.bus_write_data.val().to_u32(), 42);
            bench.units.bus_ready.next = waited == wait;
            bench.units.bus_read_data.next = bits(9);
            bench.start(UnitOp::Multiply, (2, 3));
        }
        bench.units.bus_read_data.next = bits(1);
        for _ in 0..2 {
            assert_eq!(bench.answer(Unit::Bus), Some(Atom::int(expected)));
            assert!(!bench.units.bus_valid.val());
            bench.step();
        }
    }
}

#[test]
fn reset_leaves_every_unit_done() {
    let mut bench = Bench::new(SMALL);
    for op in [UnitOp::Multiply, UnitOp::Load, UnitOp::Div] {
        bench.start(op, (1, 0));
    }
    bench.units.enable.next = false;
    bench.units.reset.next = true;
    bench.clock();
    assert!(
        Unit::ALL
            .into_iter()
            .all(|unit| bench.answer(unit).is_some())
    );
    assert!(!bench.units.division_by_zero.val());
}
