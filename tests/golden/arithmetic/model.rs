//! What a whole-number expression should give, worked out with integers of unlimited size.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::expression::Expression;

pub struct JavaOutcome {
    pub result: String,
    /// Whether any step wrapped around, or had its shift count masked.
    pub has_overflowed: bool,
}

/// The mathematical result, in which only a cast drops bits.
pub fn exact(expression: &Expression) -> String {
    describe(Model { wraps: false, has_overflowed: false }.evaluate(expression))
}

pub fn java(expression: &Expression) -> JavaOutcome {
    let mut model = Model { wraps: true, has_overflowed: false };
    let result = describe(model.evaluate(expression));
    JavaOutcome { result, has_overflowed: model.has_overflowed }
}

/// A number, and how many bits its type has.
type Whole = (BigInt, u32);

fn describe(result: Option<Whole>) -> String {
    match result {
        Some((number, bits)) => format!("{number} {}", if bits == 32 { "int" } else { "long" }),
        None => "division".to_owned(),
    }
}

struct Model {
    wraps: bool,
    has_overflowed: bool,
}

impl Model {
    /// Gives `None` for a division by zero.
    fn evaluate(&mut self, expression: &Expression) -> Option<Whole> {
        let (number, bits) = match expression {
            Expression::Number(ty, digits) => {
                (digits.parse().unwrap(), if *ty == "int" { 32 } else { 64 })
            }
            Expression::Prefix(op, operand) | Expression::Postfix(operand, op) => {
                let (number, bits) = self.evaluate(operand)?;
                match *op {
                    "-" => (-number, bits),
                    "~" => (!number, bits),
                    ".abs()" => (number.abs(), bits),
                    ".sqr()" => (number.pow(2), bits),
                    "(int)" => (truncated(&number, 32), 32),
                    " as int" => (number, 32),
                    _ => (number, 64),
                }
            }
            Expression::Binary(left, op, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                self.binary(left, op, right)?
            }
        };
        let wrapped = truncated(&number, bits);
        self.has_overflowed |= wrapped != number;
        Some((if self.wraps { wrapped } else { number }, bits))
    }

    fn binary(&mut self, (a, a_bits): Whole, op: &str, (b, b_bits): Whole) -> Option<Whole> {
        let number = match op {
            "<<" | ">>" | ">>>" => return Some((self.shift(a, op, &b, a_bits), a_bits)),
            "/" | "%" | "%%" if b.is_zero() => return None,
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "%" => a.mod_floor(&b),
            "%%" => a % b,
            "|" => a | b,
            _ => a ^ b,
        };
        Some((number, a_bits.max(b_bits)))
    }

    fn shift(&mut self, number: BigInt, op: &str, count: &BigInt, bits: u32) -> BigInt {
        let written = count.to_i64().unwrap();
        let masked = written.rem_euclid(bits.into());
        self.has_overflowed |= masked != written;
        // A negative count has no exact result. Any number but zero must therefore fail.
        let count = if self.wraps { masked } else { written.rem_euclid(1000) };
        let shifted = match op {
            "<<" => number << count,
            ">>" => number >> count,
            _ => number.mod_floor(&modulus(bits)) >> count,
        };
        // A result that reaches the sign bit and no further is a pattern of bits.
        let is_bit_pattern = !shifted.is_negative() && shifted < modulus(bits);
        if is_bit_pattern { truncated(&shifted, bits) } else { shifted }
    }
}

fn modulus(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

/// The low bits, read as two's complement.
fn truncated(number: &BigInt, bits: u32) -> BigInt {
    let half = modulus(bits - 1);
    (number + &half).mod_floor(&modulus(bits)) - half
}
