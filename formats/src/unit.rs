//! Operations that take several cycles, and the units that run them.
//!
//! A unit holds one operation at a time. Different units overlap.

use crate::{Atom, AtomKind, WideOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// Multiplication and shifts.
    Multiplier,
    Divider,
    /// Loads and stores.
    Bus,
    /// Addition, comparison and conversion.
    FloatAdder,
    FloatMultiplier,
    /// Division and square root.
    FloatDivider,
    Arrays,
    /// Holds one more sum or product, which goes through the adder's or the multiplier's pipeline.
    FloatSpare,
    /// The two words of the [wide unit's](WideOp) result.
    WideHigh,
    WideLow,
}

impl Unit {
    pub const ALL: [Self; 10] = [
        Self::Multiplier,
        Self::Divider,
        Self::Bus,
        Self::FloatAdder,
        Self::FloatMultiplier,
        Self::FloatDivider,
        Self::Arrays,
        Self::FloatSpare,
        Self::WideHigh,
        Self::WideLow,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UnitOp {
    Multiply,
    /// A count outside 0 to 31 shifts every bit out.
    ShiftLeft,
    /// Arithmetic. A count outside 0 to 31 shifts every bit out.
    ShiftRight,
    /// Rounds toward zero.
    Quot,
    Rem,
    /// Rounds toward negative infinity.
    Div,
    Mod,
    /// Takes an address.
    Load,
    /// Takes an address and a value, and gives 0.
    Store,
    FloatAdd,
    FloatSubtract,
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    FloatNegate,
    FloatAbs,
    ToFloat,
    Truncate,
    Floor,
    /// The bits of a float, as an integer.
    FloatBits,
    FloatMultiply,
    FloatDivide,
    SquareRoot,
    /// 0 for an integer, 1 for a float, and 2 for any other value. It never faults.
    KindOf,
    /// Takes an array and an index from 0. Faults if that is out of range.
    ArrayIndex,
    ArrayLength,
    /// The array that has this handle. This and the next two are for the prelude alone.
    ArrayAt,
    /// Takes an [`array_address`](crate::array_address), and a value that it only keeps alive.
    ArrayPeek,
    /// Takes an address and a number, and gives 0.
    ArrayPoke,
    /// These three are chosen by the code generator: see [`UnitOp::on_spare`].
    SpareAdd,
    SpareSubtract,
    SpareMultiply,
    /// Gives the wide unit its first pair of words, which it keeps until the next `Latch`. This has
    /// no result, and does not disturb an operation that is under way.
    Latch,
    /// Works on the latched pair and this one.
    Wide(WideOp),
}

/// What an operation takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Integer,
    Float,
    /// An integer or a float.
    Number,
    Array,
    Anything,
}

impl Sort {
    /// Whether an atom of this kind may be of the sort. Only some pointers are arrays.
    pub fn allows(self, kind: AtomKind) -> bool {
        match self {
            Self::Integer => kind == AtomKind::Int,
            Self::Float => kind == AtomKind::Float,
            Self::Number => matches!(kind, AtomKind::Int | AtomKind::Float),
            Self::Array => kind == AtomKind::Pointer,
            Self::Anything => true,
        }
    }
}

impl UnitOp {
    /// The one NaN that the machine makes.
    pub const QUIET_NAN: u32 = 0x7fc0_0000;

    /// In the order of their codes. The wide unit's operations are not among them.
    pub const ALL: [Self; 32] = [
        Self::Multiply,
        Self::ShiftLeft,
        Self::ShiftRight,
        Self::Quot,
        Self::Rem,
        Self::Div,
        Self::Mod,
        Self::Load,
        Self::Store,
        Self::FloatAdd,
        Self::FloatSubtract,
        Self::FloatEqual,
        Self::FloatLess,
        Self::FloatLessOrEqual,
        Self::FloatNegate,
        Self::FloatAbs,
        Self::ToFloat,
        Self::Truncate,
        Self::Floor,
        Self::FloatBits,
        Self::FloatMultiply,
        Self::FloatDivide,
        Self::SquareRoot,
        Self::KindOf,
        Self::ArrayIndex,
        Self::ArrayLength,
        Self::ArrayAt,
        Self::ArrayPeek,
        Self::ArrayPoke,
        Self::SpareAdd,
        Self::SpareSubtract,
        Self::SpareMultiply,
    ];

    pub fn needs_wide_unit(self) -> bool {
        matches!(self, Self::Latch | Self::Wide(_))
    }

    /// The wide unit's operations have a second page of codes, in which 0 is no operation. One bit
    /// tells a latch, and another the rest.
    pub fn code(self) -> usize {
        match self {
            Self::Latch => 8,
            Self::Wide(op) => 16 + op as usize,
            _ => Self::ALL.iter().take_while(|&&op| op != self).count(),
        }
    }

    /// `Latch`, and each `Wide`.
    pub fn of_wide_unit() -> impl Iterator<Item = Self> {
        WideOp::ALL.map(Self::Wide).into_iter().chain([Self::Latch])
    }

    /// The same operation, with its result left in [`Unit::FloatSpare`].
    pub fn on_spare(self) -> Option<Self> {
        match self {
            Self::FloatAdd => Some(Self::SpareAdd),
            Self::FloatSubtract => Some(Self::SpareSubtract),
            Self::FloatMultiply => Some(Self::SpareMultiply),
            _ => None,
        }
    }

    pub fn unit(self) -> Unit {
        use UnitOp::*;
        match self {
            Multiply | ShiftLeft | ShiftRight | KindOf => Unit::Multiplier,
            Quot | Rem | Div | Mod => Unit::Divider,
            Load | Store => Unit::Bus,
            FloatMultiply => Unit::FloatMultiplier,
            FloatDivide | SquareRoot => Unit::FloatDivider,
            ArrayIndex | ArrayLength | ArrayAt | ArrayPeek | ArrayPoke => Unit::Arrays,
            SpareAdd | SpareSubtract | SpareMultiply => Unit::FloatSpare,
            Latch | Wide(_) => Unit::WideHigh,
            _ => Unit::FloatAdder,
        }
    }

    pub fn arity(self) -> usize {
        use UnitOp::*;
        match self {
            Load | FloatNegate | FloatAbs | ToFloat | Truncate | Floor | FloatBits | SquareRoot
            | KindOf | ArrayLength | ArrayAt => 1,
            _ => 2,
        }
    }

    pub fn needs_float_unit(self) -> bool {
        matches!(
            self.unit(),
            Unit::FloatAdder | Unit::FloatMultiplier | Unit::FloatDivider | Unit::FloatSpare
        )
    }

    pub fn takes_floats(self) -> bool {
        self.needs_float_unit() && self != Self::ToFloat
    }

    pub fn gives_float(self) -> bool {
        use UnitOp::*;
        self.needs_float_unit()
            && !matches!(
                self,
                FloatEqual | FloatLess | FloatLessOrEqual | Truncate | Floor | FloatBits
            )
    }

    /// An operand past the arity may be anything.
    pub fn takes(self) -> [Sort; 2] {
        use UnitOp::*;
        let usual = match self.takes_floats() {
            true => Sort::Float,
            false => Sort::Integer,
        };
        match self {
            KindOf => [Sort::Anything; 2],
            ArrayIndex => [Sort::Array, Sort::Integer],
            ArrayLength => [Sort::Array, Sort::Anything],
            ArrayPoke => [Sort::Integer, Sort::Number],
            _ if self.arity() == 1 || self == ArrayPeek => [usual, Sort::Anything],
            _ => [usual; 2],
        }
    }

    pub fn accepts(self, [a, b]: [Atom; 2]) -> bool {
        let [first, second] = self.takes();
        first.allows(a.kind()) && second.allows(b.kind())
    }

    pub fn gives(self) -> Sort {
        match self {
            Self::ArrayIndex | Self::ArrayPeek => Sort::Number,
            Self::ArrayAt => Sort::Array,
            _ if self.gives_float() => Sort::Float,
            _ => Sort::Integer,
        }
    }

    /// It must run exactly where and as often as the program says.
    pub fn has_effect(self) -> bool {
        use UnitOp::*;
        matches!(self, Load | Store | ArrayAt | ArrayPeek | ArrayPoke)
    }

    /// The result's bits, from the operands' bits. `None` for a division by zero, and for the
    /// operations whose result does not follow from those bits: `KindOf`, and those of the bus,
    /// the arrays and the wide unit.
    pub fn compute(self, a: u32, b: u32) -> Option<u32> {
        use UnitOp::*;
        let (i, j) = (a as i32, b as i32);
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        let float = |value: f32| match value.is_nan() {
            true => Self::QUIET_NAN,
            false => value.to_bits(),
        };
        let rounds_down = || i.wrapping_rem(j) != 0 && (i < 0) != (j < 0);
        Some(match self {
            Load | Store | KindOf | Latch | Wide(_) => return None,
            ArrayIndex | ArrayLength | ArrayAt | ArrayPeek | ArrayPoke => return None,
            Quot | Rem | Div | Mod if b == 0 => return None,
            Multiply => a.wrapping_mul(b),
            ShiftLeft => a.checked_shl(b).unwrap_or(0),
            ShiftRight => (i >> b.min(31)) as u32,
            Quot => i.wrapping_div(j) as u32,
            Rem => i.wrapping_rem(j) as u32,
            Div => (i.wrapping_div(j) - i32::from(rounds_down())) as u32,
            Mod => (i.wrapping_rem(j) + if rounds_down() { j } else { 0 }) as u32,
            FloatAdd | SpareAdd => float(x + y),
            FloatSubtract | SpareSubtract => float(x - y),
            FloatEqual => u32::from(x == y),
            FloatLess => u32::from(x < y),
            FloatLessOrEqual => u32::from(x <= y),
            FloatNegate => float(-x),
            FloatAbs => float(x.abs()),
            ToFloat => float(i as f32),
            Truncate => x as i32 as u32,
            Floor => x.floor() as i32 as u32,
            FloatBits => a,
            FloatMultiply | SpareMultiply => float(x * y),
            FloatDivide => float(x / y),
            SquareRoot => float(x.sqrt()),
        })
    }
}
