//! The wide unit, whose operations take four words and give two.
//!
//! A template has two operands for a unit, so one template [latches](crate::UnitOp::Latch) the first
//! pair, and a later one starts the operation on the second. The result's two words are awaited
//! like those of two units.

use crate::Unit;

/// A pair of words is a binary64 number, high word first, or else two numbers without a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WideOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the first pair.
    SquareRoot,
    /// The high word is -1, 0 or 1 as the difference is, or 2 if either is a NaN.
    Compare,
    /// `a * b + c + d`, as a carry and a limb.
    LimbMultiplyAdd,
    /// The quotient and the remainder of `a`, with the limb `b` below it, by `c`. A quotient that
    /// would not fit a limb is the greatest limb, and its remainder means nothing.
    LimbDivide,
}

/// One word of a wide result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    High,
    Low,
}

impl Half {
    pub const BOTH: [Self; 2] = [Self::High, Self::Low];

    pub fn unit(self) -> Unit {
        match self {
            Self::High => Unit::WideHigh,
            Self::Low => Unit::WideLow,
        }
    }
}

impl WideOp {
    /// In the order of their codes.
    pub const ALL: [Self; 8] = [
        Self::Add,
        Self::Subtract,
        Self::Multiply,
        Self::Divide,
        Self::SquareRoot,
        Self::Compare,
        Self::LimbMultiplyAdd,
        Self::LimbDivide,
    ];

    /// The one NaN that the unit makes.
    pub const QUIET_NAN: u64 = 0x7ff8 << 48;
    /// A limb is one digit of a long integer. Two and a carry add up without reaching an atom's sign.
    pub const LIMB_BITS: u32 = 30;
    const LIMB_MASK: u32 = (1 << Self::LIMB_BITS) - 1;
    /// The steps that find a quotient or a root: 56 bits, and whether anything remains.
    pub const RECURRENCE_STEPS: u32 = 57;

    /// Whether the two pairs may be exchanged.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply)
    }

    /// The high word and the low word.
    pub fn compute(self, [a, b, c, d]: [u32; 4]) -> [u32; 2] {
        let (x, y) = (double(a, b), double(c, d));
        let words = |value: f64| {
            let bits = match value.is_nan() {
                true => Self::QUIET_NAN,
                false => value.to_bits(),
            };
            [(bits >> 32) as u32, bits as u32]
        };
        match self {
            Self::Add => words(x + y),
            Self::Subtract => words(x - y),
            Self::Multiply => words(x * y),
            Self::Divide => words(x / y),
            Self::SquareRoot => words(x.sqrt()),
            Self::Compare => [x.partial_cmp(&y).map_or(2, |order| order as u32), 0],
            Self::LimbMultiplyAdd => {
                let total = u64::from(a) * u64::from(b) + u64::from(c) + u64::from(d);
                let carry = total >> Self::LIMB_BITS;
                [carry as u32, total as u32 & Self::LIMB_MASK]
            }
            Self::LimbDivide => {
                let dividend = u64::from(a) << Self::LIMB_BITS | u64::from(b & Self::LIMB_MASK);
                match a < c {
                    true => [dividend / u64::from(c), dividend % u64::from(c)].map(|n| n as u32),
                    false => [Self::LIMB_MASK, dividend as u32],
                }
            }
        }
    }

    /// The latency on ordinary numbers: see [`Self::latency_on`].
    pub fn latency(self) -> u32 {
        match self {
            Self::Compare | Self::LimbMultiplyAdd => 3,
            Self::Add | Self::Subtract => 5,
            Self::Multiply => 6,
            Self::Divide | Self::SquareRoot => 4 + Self::RECURRENCE_STEPS,
            Self::LimbDivide => 3 + Self::LIMB_BITS,
        }
    }

    /// The latency on these operands. A result that needs no arithmetic is as quick as a
    /// comparison. The unit has no shifter but the adder's, so it takes further steps to normalise
    /// a subnormal operand or a difference that cancels, and to make a result subnormal.
    pub fn latency_on(self, [a, b, c, d]: [u32; 4]) -> u32 {
        let (x, y) = (double(a, b), double(c, d));
        let shifts = match self {
            Self::Add => cancellation_steps(x, y),
            Self::Subtract => cancellation_steps(x, -y),
            Self::Multiply => subnormal_steps(x, y, |e, f| e + f - (BIAS - 1)),
            Self::Divide => subnormal_steps(x, y, |e, f| e - f + BIAS),
            Self::SquareRoot => subnormal_steps(x, 1.0, |_, _| BIAS).filter(|_| x > 0.0),
            Self::Compare | Self::LimbMultiplyAdd | Self::LimbDivide => Some(0),
        };
        shifts.map_or(Self::Compare.latency(), |steps| self.latency() + steps)
    }
}

const BIAS: i32 = 1023;

fn double(high: u32, low: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

/// The exponent field, which for a subnormal number counts as 1.
fn exponent(x: f64) -> u32 {
    ((x.abs().to_bits() >> 52) as u32).max(1)
}

/// Rounding makes up for one lost place. The others go four to a step, and then singly.
fn cancellation_steps(x: f64, y: f64) -> Option<u32> {
    let vanishes = x.to_bits() == (-y).to_bits();
    let places = (exponent(x).max(exponent(y))).saturating_sub(exponent(x + y) + 1);
    (x.is_finite() && y.is_finite() && !vanishes).then_some(places / 4 + places % 4)
}

/// Both operands move left together, a place in each step. `combine` gives the result's exponent
/// from theirs, and the result moves right until that is 1, unless it is plainly zero.
fn subnormal_steps(x: f64, y: f64, combine: fn(i32, i32) -> i32) -> Option<u32> {
    let normalised = |x: f64| {
        let places = x.abs().to_bits().leading_zeros().saturating_sub(11);
        (x.is_finite() && x != 0.0).then_some((places, exponent(x) as i32 - places as i32))
    };
    let ((x_places, e), (y_places, f)) = (normalised(x)?, normalised(y)?);
    let underflow = match combine(e, f) {
        exponent @ -64..=0 => exponent.abs_diff(1),
        _ => 0,
    };
    Some(x_places.max(y_places) + underflow)
}
