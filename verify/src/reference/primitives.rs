//! Arithmetic, comparison and effects. Operands run from left to right.

use std::cmp::Ordering;

use super::{Address, Cell, Halt, Interpreter, Value};

impl Value<'_> {
    fn boolean(holds: bool) -> Self {
        Self::Data(if holds { "True" } else { "False" }, [].into())
    }

    /// There is only one NaN.
    fn float(value: f32) -> Self {
        match value.is_nan() {
            true => Self::Float(f32::from_bits(0x7fc0_0000)),
            false => Self::Float(value),
        }
    }

    pub(super) fn truth(&self) -> Result<bool, Halt> {
        match self {
            Self::Data(name @ ("True" | "False"), _) => Ok(*name == "True"),
            _ => Err(Halt::Meaningless),
        }
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn integer(&mut self, cell: Address) -> Result<i32, Halt> {
        match self.force(cell)? {
            Value::Int(value) => Ok(value),
            _ => Err(Halt::Meaningless),
        }
    }

    pub(super) fn primitive(&mut self, name: &str, cells: &[Address]) -> Result<Value<'a>, Halt> {
        match (name, cells) {
            ("undefined", []) => Err(Halt::Fault),
            ("seq", &[first, then]) => self.force(first).and_then(|_| self.force(then)),
            ("par", &[_, then]) => self.force(then),
            ("&&" | "||", &[a, b]) => match self.force(a)?.truth()? == (name == "&&") {
                true => self.force(b),
                false => self.force(a),
            },
            ("==" | "/=" | "<" | "<=" | ">" | ">=", &[a, b]) => {
                let order = self.compare(a, b)?;
                Ok(Value::boolean(holds(name, Some(order))))
            }
            ("emit" | "emitInt", &[value, then]) => {
                let value = self.integer(value)?;
                match name {
                    "emit" => self.output.push(value as u8),
                    _ => self.output.extend(value.to_string().bytes()),
                }
                self.force(then)
            }
            ("st32", &[port, value, then]) => {
                match (self.integer(port)?, self.integer(value)? as u8) {
                    (0, byte) => self.output.push(byte),
                    (1, byte) => self.leds = byte,
                    (2, _) => {}
                    (3, _) => return Err(Halt::Meaningless),
                    _ => return Err(Halt::Fault),
                }
                self.force(then)
            }
            ("ld32", &[port, _, then]) => {
                let byte = match self.integer(port)? {
                    0 => *self.input.next().ok_or(Halt::EndOfInput)?,
                    1 => self.leds,
                    2 | 3 => 0,
                    _ => return Err(Halt::Fault),
                };
                let loaded = self.allocate(Cell::Done(Value::Int(byte.into())));
                let then = self.force(then)?;
                self.apply(then, &[loaded])
            }
            ("arrayOf", &[length, function]) => self.tabulate(length, function),
            ("arrayFromList", &[list]) => self.array_from_list(list),
            ("arrayLength", &[array]) => Ok(Value::Int(self.elements(array)?.len() as i32)),
            ("!", &[array, index]) => self.index(array, index),
            (_, &[operand]) => unary(name, self.force(operand)?),
            (_, &[a, b]) => match (self.force(a)?, self.force(b)?) {
                (Value::Int(a), Value::Int(b)) => integer_operation(name, a.into(), b.into()),
                (Value::Float(a), Value::Float(b)) => Ok(float_operation(name, a, b)),
                _ => Err(Halt::Meaningless),
            },
            _ => Err(Halt::Meaningless),
        }
    }

    fn compare(&mut self, a: Address, b: Address) -> Result<Ordering, Halt> {
        match (self.force(a)?, self.force(b)?) {
            (Value::Int(a), Value::Int(b)) => Ok(a.cmp(&b)),
            (Value::Data(a, left), Value::Data(b, right)) => {
                let rank = |name| (self.program.constructors.iter()).position(|c| &*c.name == name);
                let mut order = rank(a).cmp(&rank(b));
                for (&a, &b) in left.iter().zip(right.iter()) {
                    if order.is_eq() {
                        order = self.compare(a, b)?;
                    }
                }
                Ok(order)
            }
            _ => Err(Halt::Meaningless),
        }
    }
}

fn holds(relation: &str, order: Option<Ordering>) -> bool {
    match order {
        Some(Ordering::Less) => matches!(relation, "<" | "<=" | "/="),
        Some(Ordering::Equal) => matches!(relation, "==" | "<=" | ">="),
        Some(Ordering::Greater) => matches!(relation, ">" | ">=" | "/="),
        None => false,
    }
}

fn unary<'a>(name: &str, operand: Value) -> Result<Value<'a>, Halt> {
    Ok(match (name, operand) {
        ("toFloat", Value::Int(n)) => Value::Float(n as f32),
        ("sqrt", Value::Float(x)) => Value::float(x.sqrt()),
        ("fnegate", Value::Float(x)) => Value::float(-x),
        ("fabs", Value::Float(x)) => Value::float(x.abs()),
        ("truncate", Value::Float(x)) => Value::Int(x as i32),
        ("floor", Value::Float(x)) => Value::Int(x.floor() as i32),
        ("floatBits", Value::Float(x)) => Value::Int(x.to_bits() as i32),
        _ => return Err(Halt::Meaningless),
    })
}

/// Exactly, in 64 bits, and then wrapped.
fn integer_operation<'a>(name: &str, a: i64, b: i64) -> Result<Value<'a>, Halt> {
    let floored = || (a * b.signum()).div_euclid(b.abs());
    let distance = if (0..32).contains(&b) { b } else { 32 };
    let exact = match name {
        "div" | "mod" | "quot" | "rem" if b == 0 => return Err(Halt::Fault),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        ".&." => a & b,
        ".|." => a | b,
        "xor" => a ^ b,
        "shiftL" => a << distance,
        "shiftR" => a >> distance,
        "quot" => a / b,
        "rem" => a % b,
        "div" => floored(),
        "mod" => a - b * floored(),
        _ => return Err(Halt::Meaningless),
    };
    Ok(Value::Int(exact as i32))
}

fn float_operation<'a>(name: &str, a: f32, b: f32) -> Value<'a> {
    match name.trim_end_matches('.') {
        "+" => Value::float(a + b),
        "-" => Value::float(a - b),
        "*" => Value::float(a * b),
        "/" => Value::float(a / b),
        relation => Value::boolean(holds(relation, a.partial_cmp(&b))),
    }
}
