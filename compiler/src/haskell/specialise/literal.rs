//! Numeric literals. Those of the machine's own types are worked out here, and the rest become
//! calls of `fromInteger` or `fromRational`.

use num_bigint::BigUint;

use super::dictionary::Dictionary;
use super::{Original, Specialiser, apply};
use crate::diagnostic::Span;
use crate::haskell::Hardware;
use crate::haskell::program::Role;
use crate::haskell::term::{Literal, Term, TermKind};
use crate::resolve::tree::Expr;
use crate::syntax::ast::{Name, Number};

/// `integerFromDigits` takes digits in base 10,000.
const DECIMAL_DIGITS: usize = 4;

/// The value of an integer literal, if it fits an atom.
fn small(number: &Number, is_negated: bool) -> Option<i32> {
    let magnitude = i64::try_from(&number.digits)
        .ok()
        .filter(|_| number.exponent.is_none())?;
    (if is_negated { -magnitude } else { magnitude })
        .try_into()
        .ok()
}

impl<'a> Specialiser<'_, 'a> {
    fn literal_dictionary(&mut self, literal: &Literal, span: Span) -> Dictionary {
        let dictionary =
            self.dictionary(literal.evidence.expect("inference has seen every literal"));
        self.unwrapped(dictionary, span)
    }

    /// Whether a dictionary is the instance for one of these types of the library.
    fn is_for(&self, dictionary: &Dictionary, names: &[&str]) -> bool {
        self.instance_type(dictionary)
            .is_some_and(|ty| self.program.is_one_of(ty, names))
    }

    /// The bits of a literal whose type is `Atom`.
    pub fn atom_literal(&mut self, term: &Term) -> Option<i32> {
        let TermKind::Number(literal) = &term.kind else {
            return None;
        };
        self.bits_of_atom(literal, term.span)
    }

    fn bits_of_atom(&mut self, literal: &Literal, span: Span) -> Option<i32> {
        let dictionary = self.literal_dictionary(literal, span);
        let bits = literal.number.digits.iter_u32_digits().next().unwrap_or(0) as i32;
        self.is_for(&dictionary, &["Atom"])
            .then_some(if literal.is_negated {
                bits.wrapping_neg()
            } else {
                bits
            })
    }

    pub fn literal(&mut self, literal: &Literal, span: Span) -> Expr<'a> {
        if let Some(bits) = self.bits_of_atom(literal, span) {
            return Expr::Int(bits);
        }
        let (
            Literal {
                number, is_negated, ..
            },
            dictionary,
        ) = (literal, self.literal_dictionary(literal, span));
        let value = small(number, *is_negated);
        let is_machine_float =
            self.program.hardware != Hardware::Integers && self.is_for(&dictionary, &["Float"]);
        match value {
            Some(value) if self.is_for(&dictionary, &["Int", "Integer"]) => Expr::Int(value),
            // The optimiser can often work out a small number of a sized type.
            _ if dictionary.size().is_none()
                || is_machine_float
                || value.is_some() && !self.is_for(&dictionary, &["Double", "Float"]) =>
            {
                self.converted(number, *is_negated, &dictionary, span)
            }
            _ => self.copy_of(
                Original::Literal(number.clone(), *is_negated),
                &[dictionary],
                Name {
                    text: "a literal",
                    span,
                },
                span,
            ),
        }
    }

    /// The code that makes a number of the dictionary's type.
    pub fn converted(
        &mut self,
        number: &Number,
        is_negated: bool,
        dictionary: &Dictionary,
        span: Span,
    ) -> Expr<'a> {
        // Rust's conversion is correctly rounded, as `fromRational` is.
        let text = format!(
            "{}{}e{}",
            if is_negated { "-" } else { "" },
            number.digits,
            number.exponent.unwrap_or(0)
        );
        if let (true, Ok(value)) = (self.is_for(dictionary, &["Double"]), text.parse::<f64>()) {
            let words = [value.to_bits() >> 32, value.to_bits()].map(|word| Expr::Int(word as i32));
            return self.wired_call("doubleFromBits", words.into(), span);
        }
        if let (true, Ok(value)) = (self.is_for(dictionary, &["Float"]), text.parse::<f32>()) {
            let bits = vec![Expr::Int(value.to_bits() as i32)];
            return match self.program.hardware {
                Hardware::Floats | Hardware::Wide => Expr::Float(value),
                Hardware::Integers => self.wired_call("floatFromBits", bits, span),
            };
        }
        let digits = self.integer(&number.digits, span);
        let (value, num) = match number.exponent {
            None => (
                self.call_method("fromInteger", dictionary, digits, span),
                dictionary.clone(),
            ),
            Some(exponent) => {
                let ratio = self.wired_call(
                    "rationalFromDecimal",
                    vec![digits, Expr::Int(exponent)],
                    span,
                );
                let fractional = self.program.wired_class("Fractional");
                (
                    self.call_method("fromRational", dictionary, ratio, span),
                    self.superclass(dictionary, fractional, 0),
                )
            }
        };
        if is_negated {
            self.call_method("negate", &num, value, span)
        } else {
            value
        }
    }

    fn call_method(
        &mut self,
        name: &str,
        dictionary: &Dictionary,
        argument: Expr<'a>,
        span: Span,
    ) -> Expr<'a> {
        let method = self.program.wired_variable(name);
        let Role::Method(class) = self.program[method].role else {
            unreachable!("`{name}` is a method")
        };
        apply(
            self.method(class, method, dictionary, &[], span),
            vec![argument],
            span,
        )
    }

    fn integer(&mut self, value: &BigUint, span: Span) -> Expr<'a> {
        if let Ok(small) = i32::try_from(value) {
            return Expr::Int(small);
        }
        let digit = |chunk: &[u8]| {
            Expr::Int(
                chunk
                    .iter()
                    .fold(0, |value, &each| 10 * value + i32::from(each)),
            )
        };
        let digits = value
            .to_radix_be(10)
            .rchunks(DECIMAL_DIGITS)
            .rev()
            .map(digit)
            .collect();
        self.wired_call("integerFromDigits", vec![Expr::List(digits, span)], span)
    }
}
