//! Random arithmetic expressions, and their text.

use fastrand::Rng;

pub enum Expression {
    /// The name of a type, and the number as a literal without its suffix.
    Number(&'static str, String),
    /// `-`, `~` or a cast.
    Prefix(&'static str, Box<Self>),
    /// A method call, or a conversion with `as`.
    Postfix(Box<Self>, &'static str),
    Binary(Box<Self>, &'static str, Box<Self>),
}

/// How the numbers of an expression are written.
#[derive(Clone, Copy)]
pub enum Spelling {
    Literal,
    /// Every third number is a typed variable, and the others are literals.
    PartlyLiteral,
    Typed,
    Untyped,
}

const DEPTH: u32 = 3;
const INTS: [i32; 12] = [0, 1, -1, 2, 3, -7, 31, 255, 46341, 1 << 30, i32::MAX, i32::MIN];
const LONGS: [i64; 8] = [1, -1, 5, 0xFFFF_FFFF, 1 << 32, 3_037_000_500, i64::MAX, i64::MIN];
const SHIFT_COUNTS: [i32; 9] = [0, 1, 2, 5, 31, 32, 63, 64, -1];
const DECIMALS: [&str; 8] = ["0.2", "0.10", "0.5", "1.25", "6.0", "-2.50", "0.001", "300.0"];

impl Expression {
    /// An expression on ints and longs, many of them near the limits of their types.
    pub fn whole(rng: &mut Rng) -> Self {
        let depth = rng.u32(1..=DEPTH);
        Self::whole_of_depth(rng, depth)
    }

    fn whole_of_depth(rng: &mut Rng, depth: u32) -> Self {
        let Some(depth) = depth.checked_sub(1) else {
            return match rng.u8(..3) {
                0 => Self::Number("long", pick(rng, &LONGS).to_string()),
                _ => Self::Number("int", pick(rng, &INTS).to_string()),
            };
        };
        let left = Box::new(Self::whole_of_depth(rng, depth));
        match rng.u8(..10) {
            0 | 1 => Self::Prefix(pick(rng, &["-", "~", "(int)", "(long)"]), left),
            2 => Self::Postfix(left, pick(rng, &[".abs()", ".sqr()", " as int", " as long"])),
            3 => {
                let count = Self::Number("int", pick(rng, &SHIFT_COUNTS).to_string());
                Self::Binary(left, pick(rng, &["<<", "<<", ">>", ">>>"]), Box::new(count))
            }
            _ => {
                let op = pick(rng, &["+", "+", "-", "-", "*", "*", "/", "%", "%%", "|", "^"]);
                let right_depth = rng.u32(..=depth);
                Self::Binary(left, op, Box::new(Self::whole_of_depth(rng, right_depth)))
            }
        }
    }

    /// An expression that mixes Decimals, doubles and whole numbers, with casts between them.
    pub fn mixed(rng: &mut Rng) -> Self {
        Self::mixed_of_depth(rng, DEPTH)
    }

    fn mixed_of_depth(rng: &mut Rng, depth: u32) -> Self {
        let Some(depth) = depth.checked_sub(1) else {
            return match rng.u8(..8) {
                0 => Self::Number("double", pick(rng, &DECIMALS).to_owned()),
                1 => Self::Number("long", pick(rng, &LONGS).to_string()),
                2 | 3 => Self::Number("int", pick(rng, &[6, 60, -3, 46341]).to_string()),
                _ => Self::Number("Decimal", pick(rng, &DECIMALS).to_owned()),
            };
        };
        let left = Box::new(Self::mixed_of_depth(rng, depth));
        match rng.u8(..8) {
            0 => {
                Self::Prefix(pick(rng, &["-", "(Decimal)", "(Decimal)", "(int)", "(double)"]), left)
            }
            1 => Self::Postfix(left, pick(rng, &[" as Decimal", " as Decimal", " as long"])),
            _ => {
                let op = pick(rng, &["+", "-", "*", "*", "/", "/", "%"]);
                let right_depth = rng.u32(..=depth);
                Self::Binary(left, op, Box::new(Self::mixed_of_depth(rng, right_depth)))
            }
        }
    }

    /// A script whose value is that of the expression.
    pub fn script(&self, spelling: Spelling) -> String {
        let mut declarations = Vec::new();
        let text = self.text(spelling, &mut declarations);
        declarations.concat() + &text
    }

    fn text(&self, spelling: Spelling, declarations: &mut Vec<String>) -> String {
        let mut part = |operand: &Self| operand.text(spelling, declarations);
        match self {
            Self::Prefix(op, operand) => format!("({op}{})", part(operand)),
            Self::Postfix(operand, op) => format!("({}{op})", part(operand)),
            Self::Binary(left, op, right) => format!("({} {op} {})", part(left), part(right)),
            Self::Number(ty, digits) => {
                let suffix = match *ty {
                    "long" => "L",
                    "double" => "D",
                    _ => "",
                };
                // The smallest int and long have no literal.
                let literal = match digits.strip_suffix('8').filter(|_| digits.starts_with('-')) {
                    Some(head) => format!("({head}7{suffix} - 1)"),
                    None => format!("({digits}{suffix})"),
                };
                let name = format!("v{}", declarations.len());
                let declared = if matches!(spelling, Spelling::Untyped) { "def" } else { ty };
                declarations.push(format!("{declared} {name} = {literal}; "));
                match spelling {
                    Spelling::Literal => literal,
                    Spelling::PartlyLiteral if !declarations.len().is_multiple_of(3) => literal,
                    _ => name,
                }
            }
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
