//! Operands that seek out the wide unit's hard cases, and its testbench under rust-hdl.

use fastrand::Rng;
use reduceron_formats::{Atom, AtomKind, Config, Half, StopCode, UnitOp, WideOp};

use crate::primitives::operands::{edge_pairs, pattern};
use crate::primitives::testbench::Bench;

const SIGN: u64 = 1 << 63;
const FRACTION: u64 = (1 << 52) - 1;

fn words(x: u64, y: u64) -> [u32; 4] {
    [x >> 32, x, y >> 32, y].map(|word| word as u32)
}

fn is_of_limbs(op: WideOp) -> bool {
    matches!(op, WideOp::LimbMultiplyAdd | WideOp::LimbDivide)
}

/// For doubles: the ends of the fraction, at the exponents where something changes, with both signs.
pub fn edge_operands(op: WideOp) -> Vec<[u32; 4]> {
    let edges: Vec<u64> = match is_of_limbs(op) {
        true => (edge_pairs(UnitOp::Multiply).into_iter().step_by(7))
            .map(|(a, b)| u64::from(a) << 32 | u64::from(b))
            .collect(),
        false => [0, 1, 2, 3, 6, 54, 969, 970, 1022, 1023, 1024, 2046, 2047]
            .into_iter()
            .flat_map(|field| [0, 1, 3, 1 << 51, FRACTION].map(|low| field << 52 | low))
            .flat_map(|x| [x, x | SIGN])
            .collect(),
    };
    let with = |&x| edges.iter().map(move |&y| words(x, y));
    edges.iter().flat_map(with).collect()
}

fn double(rng: &mut Rng, exponent: i32) -> u64 {
    let bits = match rng.u8(..4) {
        0 => rng.u64(..) >> rng.u32(..64),
        1 => rng.u64(..) << rng.u32(..64),
        _ => u64::from(pattern(rng)) << 32 | u64::from(pattern(rng)),
    };
    let bits = if rng.bool() { bits } else { !bits };
    bits & (SIGN | FRACTION) | (exponent.clamp(0, 2047) as u64) << 52
}

pub fn random_operands(op: WideOp, rng: &mut Rng) -> [u32; 4] {
    let [a, b, c, d] = [(); 4].map(|()| pattern(rng));
    if is_of_limbs(op) || rng.u8(..8) == 0 {
        let must_fit = op == WideOp::LimbDivide && c != 0 && rng.u8(..8) != 0;
        return [if must_fit { a % c } else { a }, b, c, d];
    }
    let own = [0, rng.i32(1..60), rng.i32(0..2048)][rng.usize(..6).min(2)];
    // Where a product or quotient should land: near either end of the range, or in the middle.
    let target = [rng.i32(-70..3), rng.i32(2044..2049), 1023][rng.usize(..3)];
    let other = match op {
        WideOp::Multiply => target + 1023 - own,
        WideOp::Divide => own + 1023 - target,
        _ => own + (rng.i32(-66..67) >> rng.u32(..7)),
    };
    let (x, y) = (double(rng, own), double(rng, other));
    let nudge = (rng.i64(..) >> rng.u32(12..64)) as u64;
    let times = |x: u64, y: u64| (f64::from_bits(x) * f64::from_bits(y)).to_bits();
    match (op, rng.u8(..4)) {
        (WideOp::Divide, 0) => words(times(double(rng, 1023), y), y),
        (WideOp::SquareRoot, 0) => words(times(x, x).wrapping_add(rng.u64(..2)), y),
        (WideOp::SquareRoot, _) => words(x & !SIGN, y),
        (_, 0) => words(x, x.wrapping_add(nudge) ^ (y & SIGN)),
        _ => words(x, y),
    }
}

/// Latches come at any time, and some operations are abandoned for the next.
#[test]
fn results_arrive_in_their_latency_and_stay() {
    let (mut bench, mut rng) = (Bench::new(Config::default().arithmetic), Rng::with_seed(4));
    let mut latched = [0; 2];
    for op in WideOp::ALL.into_iter().cycle().take(160) {
        let [a, b, c, d] = random_operands(op, &mut rng);
        if rng.u8(..4) != 0 {
            bench.start(UnitOp::Latch, (a, b));
            latched = [a, b];
        }
        let operands = [latched[0], latched[1], c, d];
        bench.start(UnitOp::Wide(op), (c, d));
        let (latency, words) = (op.latency_on(operands), op.compute(operands));
        let steps = [rng.u32(1..latency), latency + 3][rng.usize(..4).min(1)];
        for step in 1..steps {
            for (half, word) in Half::BOTH.into_iter().zip(words) {
                let expected = (step >= latency).then_some(Atom::int(word as i32));
                assert_eq!(bench.answer(half.unit()), expected, "{op:?} {operands:x?}");
            }
            if rng.u8(..8) == 0 {
                latched = [rng.u32(..), rng.u32(..)];
                bench.start(UnitOp::Latch, latched.into());
            } else {
                bench.step();
            }
        }
    }
}

#[test]
fn only_integers_are_operands() {
    let mut bench = Bench::new(Config::default().arithmetic);
    for op in UnitOp::of_wide_unit() {
        for case in 0..16 {
            let kinds = [case & 3, case >> 2].map(|code| AtomKind::ALL[code]);
            bench.start_with_kinds(op, (1, 0), kinds);
            let expected = (case != 0).then_some(StopCode::WrongOperand);
            assert_eq!(bench.fault(), expected, "{op:?} {kinds:?}");
        }
    }
}
