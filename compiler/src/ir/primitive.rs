//! The operations that the machine has built in.

use super::{Atom, ConstructorId};
use reduceron_formats::{Half, Sort, UnitOp, WideOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// As the ALU's operations of these names: an overflow gives the wrapped bits as a float.
    AddExact,
    SubtractExact,
    /// The bits of an integer or a float, as an integer. It needs no floating-point unit.
    Payload,
    /// A comparison that takes any two values.
    AreIntegers,
    /// The other comparisons take integers, and give `True` or `False`.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    /// Offers its operand, which may be a thunk, to the other cores. Nothing uses its result.
    Spark,
    /// An operation of several cycles. A test gives 0 or 1.
    Unit(UnitOp),
    /// One word of an operation on four integers. Each word is a pure function by itself. Where both
    /// are wanted, the code generator runs the operation once.
    Wide(WideOp, Half),
    /// An operation on Haskell's whole numbers, which need not be atoms. Its last operand is a
    /// function, which is given the others wherever the machine's operation would not be exact. For
    /// a comparison, that function gives an integer with the sign of the difference.
    Whole(&'static Primitive),
}

/// From the high word of a binary64 power of two to that of its reciprocal, if both are normal.
fn exact_reciprocal(high: i32) -> Option<i32> {
    let divisor = f64::from_bits((high as u64) << 32);
    let is_exact = high << 12 == 0 && divisor.is_normal() && divisor.recip().is_normal();
    is_exact.then(|| (divisor.recip().to_bits() >> 32) as i32)
}

impl Primitive {
    pub fn is_comparison(self) -> bool {
        match self {
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual => true,
            Self::AreIntegers => true,
            Self::Whole(op) => op.is_comparison(),
            _ => false,
        }
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Unit(op) => op.arity(),
            Self::Whole(op) => op.arity() + 1,
            Self::Wide(..) => 4,
            Self::Payload | Self::Spark => 1,
            _ => 2,
        }
    }

    /// A spark counts as one, so that no work is moved ahead of it.
    pub fn has_effect(self) -> bool {
        self == Self::Spark || matches!(self, Self::Unit(op) if op.has_effect())
    }

    pub fn takes_floats(self) -> bool {
        matches!(self, Self::Unit(op) if op.takes_floats())
    }

    pub fn gives_float(self) -> bool {
        matches!(self, Self::Unit(op) if op.gives_float())
    }

    /// What the machine's operation gives, unless it is a comparison.
    pub fn gives(self) -> Sort {
        match self {
            Self::Unit(op) => op.gives(),
            Self::Whole(op) => op.gives(),
            Self::AddExact | Self::SubtractExact => Sort::Number,
            _ => Sort::Integer,
        }
    }

    /// A quicker operation that always gives the same bits, if there is one. Dividing by a power
    /// of two and multiplying by its reciprocal both round the same exact number.
    pub fn cheapened(self, args: Vec<Atom>) -> (Self, Vec<Atom>) {
        if let (Self::Unit(UnitOp::Multiply), &[Atom::Int(2), x] | &[x, Atom::Int(2)])
        | (Self::Unit(UnitOp::ShiftLeft), &[x, Atom::Int(1)]) = (self, &args[..])
        {
            return (Self::Add, vec![x, x]);
        }
        if let (Self::Unit(UnitOp::FloatDivide), &[x, Atom::Float(bits)]) = (self, &args[..]) {
            let divisor = f32::from_bits(bits);
            let reciprocal = divisor.recip();
            // Two floats multiply exactly as doubles.
            if f64::from(divisor) * f64::from(reciprocal) == 1.0 {
                let args = vec![x, Atom::Float(reciprocal.to_bits())];
                return (Self::Unit(UnitOp::FloatMultiply), args);
            }
        }
        match (self, &args[..]) {
            (Self::Wide(WideOp::Divide, half), &[a, b, Atom::Int(high), Atom::Int(0)])
                if let Some(reciprocal) = exact_reciprocal(high) =>
            {
                let args = vec![a, b, Atom::Int(reciprocal), Atom::Int(0)];
                Self::Wide(WideOp::Multiply, half).cheapened(args)
            }
            // With the pairs in one order, `x * y` and `y * x` are shared.
            (Self::Wide(op, _), &[a, b, c, d]) if op.commutes() && (c, d) < (a, b) => {
                (self, vec![c, d, a, b])
            }
            _ => (self, args),
        }
    }

    /// The result for literal operands. `None` for a fault, an effect, or any other operand.
    pub fn compute(self, args: &[Atom]) -> Option<Atom> {
        let truth = |holds: bool| match holds {
            true => Atom::Constructor(ConstructorId::TRUE),
            false => Atom::Constructor(ConstructorId::FALSE),
        };
        let kind = |arg: &Atom| match arg {
            Atom::Int(_) => Some(0),
            Atom::Float(_) => Some(1),
            Atom::Constructor(_) | Atom::Array(_) => Some(2),
            Atom::Var(_) | Atom::Function(_) => None,
        };
        match (self, args) {
            (Self::Unit(UnitOp::KindOf), [arg]) => return kind(arg).map(Atom::Int),
            (Self::AreIntegers, [a, b]) => return Some(truth(kind(a)? + kind(b)? == 0)),
            (Self::Payload, &[Atom::Float(bits)]) => return Some(Atom::Int(bits as i32)),
            (Self::Wide(op, half), &[Atom::Int(a), Atom::Int(b), Atom::Int(c), Atom::Int(d)]) => {
                let words = op.compute([a, b, c, d].map(|word| word as u32));
                return Some(Atom::Int(words[half as usize] as i32));
            }
            (Self::Whole(op), [operands @ .., _]) => return op.compute_exactly(operands),
            _ => {}
        }
        let bits = |arg: &Atom| match (*arg, self.takes_floats()) {
            (Atom::Int(value), false) => Some(value),
            (Atom::Float(bits), true) => Some(bits as i32),
            _ => None,
        };
        let (a, b) = (bits(args.first()?)?, bits(args.last()?)?);
        let exact = |(wrapped, overflowed)| match overflowed {
            true => Atom::Float(wrapped as u32),
            false => Atom::Int(wrapped),
        };
        Some(match self {
            Self::AreIntegers | Self::Spark | Self::Wide(..) | Self::Whole(_) => return None,
            Self::AddExact => exact(a.overflowing_add(b)),
            Self::SubtractExact => exact(a.overflowing_sub(b)),
            Self::Payload => Atom::Int(a),
            Self::Add => Atom::Int(a.wrapping_add(b)),
            Self::Subtract => Atom::Int(a.wrapping_sub(b)),
            Self::And => Atom::Int(a & b),
            Self::Or => Atom::Int(a | b),
            Self::Xor => Atom::Int(a ^ b),
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::Less => truth(a < b),
            Self::LessOrEqual => truth(a <= b),
            Self::Unit(op) => match op.compute(a as u32, b as u32)? {
                bits if op.gives_float() => Atom::Float(bits),
                bits => Atom::Int(bits as i32),
            },
        })
    }

    /// As [`Self::compute`], but `None` if the true result does not fit an atom.
    fn compute_exactly(self, args: &[Atom]) -> Option<Atom> {
        match (self, args) {
            (Self::Unit(UnitOp::Multiply), &[Atom::Int(a), Atom::Int(b)]) => {
                a.checked_mul(b).map(Atom::Int)
            }
            (Self::Unit(UnitOp::Quot | UnitOp::Div), [Atom::Int(i32::MIN), Atom::Int(-1)]) => None,
            _ => (self.compute(args)).filter(|result| !matches!(result, Atom::Float(_))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Var;

    fn words(x: f64) -> [Atom; 2] {
        [x.to_bits() >> 32, x.to_bits()].map(|word| Atom::Int(word as i32))
    }

    #[test]
    fn only_a_division_of_doubles_with_an_exact_reciprocal_becomes_a_product() {
        let x = [0, 1].map(|number| Atom::Var(Var(number)));
        let cheapened = |op, y| Primitive::Wide(op, Half::Low).cheapened([x, words(y)].concat());
        assert_eq!(
            cheapened(WideOp::Divide, -8.0),
            cheapened(WideOp::Multiply, -0.125)
        );
        let largest = 2f64.powi(1023);
        for y in [3.0, 1.0 + f64::EPSILON, 0.0, f64::INFINITY, largest] {
            let (op, _) = cheapened(WideOp::Divide, y);
            assert_eq!(op, Primitive::Wide(WideOp::Divide, Half::Low), "{y}");
        }
    }
}
