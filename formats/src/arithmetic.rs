//! Which multi-cycle units a machine has, and how long they take.

use serde::{Deserialize, Serialize};

use crate::{Unit, UnitOp};

/// How integers are multiplied, shifted and divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Multiplier {
    /// A bit a cycle, in as little logic as possible.
    Serial,
    /// On the FPGA's multipliers.
    Dsp,
}

/// Whether there is a floating-point unit, and which divider it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Floats {
    None,
    /// Finds one bit of a quotient each cycle.
    SerialDivider,
    /// Looks up the divisor's reciprocal, refines the quotient, and corrects it. A square root
    /// takes two bits each cycle.
    ReciprocalDivider,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Arithmetic {
    pub multiplier: Multiplier,
    pub floats: Floats,
    /// Asks for the [wide unit](crate::WideOp): see [`Self::has_wide_unit`].
    #[serde(default)]
    pub wide: bool,
}

impl Arithmetic {
    /// A machine that does without the FPGA's multipliers or without floats is meant to be small, so
    /// it does not inherit its preset's wide unit.
    pub fn has_wide_unit(&self) -> bool {
        self.wide && self.multiplier == Multiplier::Dsp && self.floats != Floats::None
    }

    /// An operation started in cycle t has its result from cycle t + latency, until its unit is
    /// next started. For `Load` and `Store` this is the least: the bus may take longer. For a
    /// division it is the most: see [`Self::latency_on`]. For the wide unit it is the usual one.
    pub fn latency(&self, op: UnitOp) -> u32 {
        use UnitOp::*;
        let serial = self.multiplier == Multiplier::Serial;
        match op {
            Latch => 1,
            Wide(op) => op.latency(),
            KindOf => 2,
            Multiply | ShiftLeft | ShiftRight if serial => 34,
            Multiply | ShiftLeft | ShiftRight => 2,
            Quot | Rem | Div | Mod if serial => 66,
            Quot | Rem | Div | Mod => 19,
            Load | Store | ArrayLength | ArrayAt | ArrayPoke => 2,
            ArrayIndex | ArrayPeek => 3,
            FloatEqual | FloatLess | FloatLessOrEqual | FloatNegate | FloatAbs | FloatBits => 2,
            FloatAdd | FloatSubtract | ToFloat | Truncate | Floor | FloatMultiply => 4,
            SpareAdd | SpareSubtract | SpareMultiply => 4,
            FloatDivide if self.floats == Floats::ReciprocalDivider => 11,
            SquareRoot if self.floats == Floats::ReciprocalDivider => 18,
            FloatDivide | SquareRoot => 30,
        }
    }

    /// The latency on these operands. The quick divider saves two cycles for each four leading
    /// bits of the quotient that the operands' lengths show to be zero.
    pub fn latency_on(&self, op: UnitOp, a: u32, b: u32) -> u32 {
        if op.unit() != Unit::Divider || self.multiplier == Multiplier::Serial {
            return self.latency(op);
        }
        let sign_bits = |word: u32| (word ^ (word as i32 >> 31) as u32 | 1).leading_zeros();
        let needless_bits = 30 + sign_bits(a) - sign_bits(b);
        self.latency(op) - 2 * (needless_bits / 4).min(7)
    }
}
