//! Operands for the testbenches: edge cases, and seeded random ones that seek out the hard cases.

use fastrand::Rng;
use reduceron_formats::UnitOp;

const SIGN: u32 = 1 << 31;

/// Each of these and its negation.
const INTEGER_EDGES: [u32; 18] = [
    0,
    1,
    2,
    3,
    7,
    31,
    32,
    33,
    0xffff,
    0x1_0000,
    0xff_ffff,
    0x100_0001,
    0x100_0003,
    0x4000_0000,
    0x7fff_ffbf,
    0x7fff_ffc0,
    0x7fff_ffff,
    SIGN,
];

/// Zero, the ends of the subnormals and the normals, the neighbours of 0.5, 1, 2^24 and 2^31,
/// infinity, and NaNs; each with both signs.
const FLOAT_EDGES: [u32; 26] = [
    0,
    1,
    2,
    3,
    0x40_0000,
    0x7f_ffff,
    0x80_0000,
    0x80_0001,
    0xff_ffff,
    0x3380_0000,
    0x3f00_0000,
    0x3f7f_ffff,
    0x3f80_0000,
    0x3f80_0001,
    0x3fc0_0000,
    0x3fff_ffff,
    0x4000_0000,
    0x4040_0000,
    0x4b80_0000,
    0x4eff_ffff,
    0x4f00_0000,
    0x4f00_0001,
    0x7f7f_ffff,
    0x7f80_0000,
    0x7f80_0001,
    0x7fc0_0000,
];

fn edges(op: UnitOp) -> Vec<u32> {
    match op.takes_floats() {
        true => FLOAT_EDGES.iter().flat_map(|&x| [x, x | SIGN]).collect(),
        false => INTEGER_EDGES
            .iter()
            .flat_map(|&i| [i, i.wrapping_neg()])
            .collect(),
    }
}

pub fn edge_pairs(op: UnitOp) -> Vec<(u32, u32)> {
    let edges = edges(op);
    let seconds = if op.arity() == 2 { edges.len() } else { 1 };
    let pairs = edges
        .iter()
        .flat_map(|&a| edges[..seconds].iter().map(move |&b| (a, b)));
    pairs.collect()
}

/// Uniform bits, or long runs of one bit, which make ties, exact results and long carries.
pub fn pattern(rng: &mut Rng) -> u32 {
    let (any, low) = (rng.u32(..), u32::MAX >> rng.u32(..32));
    match rng.u8(..8) {
        0 => any & low,
        1 => any & !low,
        2 => any | low,
        3 => any | !low,
        4 => low ^ (u32::MAX >> rng.u32(..32)) ^ (any & SIGN),
        _ => any,
    }
}

fn float(rng: &mut Rng, exponent: i32) -> u32 {
    (pattern(rng) & 0x807f_ffff) | (exponent.clamp(0, 255) as u32) << 23
}

pub fn random_pair(op: UnitOp, rng: &mut Rng) -> (u32, u32) {
    use UnitOp::*;
    let (a, b) = (pattern(rng), pattern(rng));
    if rng.u8(..4) == 0 {
        return (a, b);
    }
    if !op.takes_floats() {
        return match op {
            ShiftLeft | ShiftRight => (a, rng.u32(..34)),
            Quot | Rem | Div | Mod if rng.bool() => {
                let (q, d) = (a as i32 >> 16, b as i32 >> rng.u32(15..32));
                (
                    q.wrapping_mul(d).wrapping_add(rng.i32(-1..=1)) as u32,
                    d as u32,
                )
            }
            Quot | Rem | Div | Mod => {
                let [a, b] = [a, b].map(|word| (word as i32 >> rng.u32(..32)) as u32);
                (a, b)
            }
            _ => (a, b),
        };
    }
    let own = if rng.u8(..8) == 0 { 0 } else { rng.i32(0..256) };
    // Where a product or quotient should land: near either end of the range, or in the middle.
    let target = [rng.i32(-26..3), rng.i32(252..257), 127][rng.usize(..3)];
    let (own, other) = match op {
        FloatMultiply | SpareMultiply => (own, target + 127 - own),
        FloatDivide => (own, own + 127 - target),
        Truncate | Floor => (rng.i32(120..160), 0),
        _ => (own, own + (rng.i32(-27..28) >> rng.u32(..5))),
    };
    let (a, b) = (float(rng, own), float(rng, other));
    let nudge = rng.i32(-2..3) as u32;
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let near_one = f32::from_bits(float(rng, 127));
    match (op, rng.u8(..4)) {
        (FloatDivide, 0) => ((near_one * y).to_bits().wrapping_add(nudge), b),
        (SquareRoot, 0) => ((x * x).to_bits().wrapping_add(nudge), b),
        (SquareRoot, _) => (a & !SIGN, b),
        (_, 0) => (a, a.wrapping_add(nudge) ^ (b & SIGN)),
        _ => (a, b),
    }
}
