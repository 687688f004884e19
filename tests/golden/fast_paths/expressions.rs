//! Random expressions that mix typed and untyped operands, have side effects, and never fail.

use super::program::Generator;

/// The values that an expression can have, whatever its static type.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A byte, int or long.
    Whole,
    /// Any number but a Decimal, whose digits could grow without end.
    Real,
}

impl Kind {
    pub const DECLARATIONS: [(&str, Self); 7] = [
        ("int", Self::Whole),
        ("long", Self::Whole),
        ("byte", Self::Whole),
        ("def", Self::Whole),
        ("var", Self::Whole),
        ("double", Self::Real),
        ("def", Self::Real),
    ];

    fn literals(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &[
                "0",
                "1",
                "2",
                "7",
                "(-3)",
                "33",
                "2147483647",
                "5L",
                "(-1L)",
                "9223372036854775807L",
            ],
            Self::Real => &["0D", "0.5D", "(-2.25D)", "1000000D", "3"],
        }
    }

    /// Operators that take any two operands of this kind.
    fn operators(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &["+", "+", "-", "*", "&", "|", "^"],
            Self::Real => &["+", "-", "*"],
        }
    }

    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &[
                "cell.count",
                "cell.total",
                "cell.loose",
                "twin.count",
                "table.a",
                "table['b']",
                "link.next.size",
                "looseLink.size",
                "record.next.id",
                "list[0]",
                "list[-1]",
                "ints[-2]",
                "grid[one - 1][2 * one - one]",
                "grid[1][2]",
            ],
            Self::Real => &["cell.ratio", "twin.ratio"],
        }
    }

    /// Lists and arrays of three elements.
    fn collections(self) -> &'static [&'static str] {
        match self {
            Self::Whole => {
                &["list", "ints", "longs", "bytes", "looseInts", "grid[1]", "squares[2]"]
            }
            Self::Real => &["doubles"],
        }
    }
}

impl Generator {
    pub fn number(&mut self, kind: Kind, depth: u32) -> String {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(kind) };
        let left = self.number(kind, below);
        match self.random.u32(..14) {
            0..4 => {
                let other = self.pick(&[kind, Kind::Whole]);
                format!("({left} {} {})", self.pick(kind.operators()), self.number(other, below))
            }
            4 => format!("({left} {} {})", self.pick(&["/", "%", "%%"]), self.divisor(below)),
            5 => format!("({} ? {left} : {})", self.condition(below), self.number(kind, below)),
            6 => format!("({})", self.assignment(kind, below)),
            7 => self.pick(&[
                format!("(-{left})"),
                format!("{left}.abs()"),
                format!("((def){left})"),
            ]),
            8 => self.place(kind, below),
            9..12 => self.whole_number(below),
            12 => self.shaped_number(below),
            _ => {
                let leaf = self.leaf(kind);
                self.pick(&[left, format!("({leaf} * 75 + 74)"), format!("(1 - 2 * {leaf})")])
            }
        }
    }

    /// The forms that produce a whole number from operands of any kind.
    fn whole_number(&mut self, depth: u32) -> String {
        let [a, b] = [(); 2].map(|()| self.number(Kind::Whole, depth));
        match (self.random.u32(..10), self.random.choice(self.scope.functions.clone())) {
            (0..3, Some(function)) => {
                self.pick(&[format!("{function}({a}, {b})"), format!("{function}({a})")])
            }
            (0..4, _) => {
                let method = self.pick(&["cell.bump", "twin.bump", "cell.scaled", "twin.scaled"]);
                format!("{method}({a})")
            }
            (4, _) => format!("({a} {} (int){b})", self.pick(&["<<", ">>", ">>>"])),
            (5, _) => format!("({a} <=> {})", self.number(Kind::Real, depth)),
            (6, _) => {
                let operand = self.number(Kind::Real, depth);
                let operand = self.pick(&[operand, format!("({a} * 1.5)"), format!("(~{a})")]);
                format!("(({}){operand})", self.pick(&["byte", "int", "long"]))
            }
            (7, _) => format!("(switch ((int){a} % 3) {{ 0 -> {b}; 1 -> it; default -> 9 }})"),
            _ => {
                let end = self.pick(&[
                    "sum()",
                    "size()",
                    "max() ?: 0",
                    "min{ it % 3 } ?: 0",
                    "count{ it > 1 }",
                    "find{ long it -> it > 1 } ?: 0",
                    "reduce(1){ a, b -> a * 3 + b }",
                ]);
                format!("({}.{end})", self.chain(depth))
            }
        }
    }

    /// A collection of whole numbers, and perhaps some lazy steps after it.
    pub fn chain(&mut self, depth: u32) -> String {
        let mut chain = self.pick(&["list", "ints", "looseInts", "3", "0"]).to_owned();
        for _ in 0..self.random.u32(..3) {
            chain += &self.scoped(|this| {
                let item = this.new_variable(Kind::Whole, true);
                match this.random.u32(..7) {
                    0 | 1 => format!(".map{{ {item} -> {} }}", this.number(Kind::Whole, depth)),
                    2 | 3 => format!(".filter{{ {item} -> {} }}", this.condition(depth)),
                    4 => format!(".sort{{ {item}, other -> other <=> {item} }}"),
                    5 => {
                        let index = this.new_variable(Kind::Whole, true);
                        let result = this.number(Kind::Whole, depth);
                        format!(".mapWithIndex{{ {item}, {index} -> {result} }}")
                    }
                    _ => this
                        .pick(&[".limit(2)", ".limit(fuel % 3 - 1)", ".skip(1)", ".sort()"])
                        .to_owned(),
                }
            });
        }
        chain
    }

    pub fn condition(&mut self, depth: u32) -> String {
        match (self.random.u32(..6), depth.checked_sub(1)) {
            (0, Some(below)) => {
                let operator = self.pick(&["&&", "||"]);
                format!("({} {operator} {})", self.condition(below), self.condition(below))
            }
            (1, _) => format!("!{}", self.number(Kind::Real, depth)),
            (2, _) => self.shaped_condition(depth),
            (3, Some(below)) if self.random.bool() => self.search(below),
            _ => {
                let [left, right] = [(); 2].map(|()| {
                    let kind = self.pick(&[Kind::Whole, Kind::Whole, Kind::Real]);
                    self.number(kind, depth)
                });
                format!("({left} {} {right})", self.pick(&["<", "<=", ">", ">=", "==", "!="]))
            }
        }
    }

    /// A search through pairs, whose closure destructures each pair.
    fn search(&mut self, depth: u32) -> String {
        let pairs = self.chain(depth) + self.pick(&[".mapWithIndex()", ".map{ [it, 2] }"]);
        let method = self.pick(&["anyMatch", "allMatch", "noneMatch"]);
        self.scoped(|this| {
            let [a, b] = [(); 2].map(|()| this.new_variable(Kind::Whole, true));
            format!("{pairs}.{method}{{ {a}, {b} -> {} }}", this.condition(depth))
        })
    }

    pub fn assignment(&mut self, kind: Kind, depth: u32) -> String {
        let place = self.place(kind, depth);
        match self.random.u32(..6) {
            0 | 1 => format!("{place} = {}", self.number(kind, depth)),
            2 | 3 => {
                format!("{place} {}= {}", self.pick(kind.operators()), self.number(kind, depth))
            }
            4 => format!("{place} {}= {}", self.pick(&["/", "%"]), self.pick(&["3", "-7", "5L"])),
            _ => self.pick(&[format!("{place}++"), format!("--{place}")]),
        }
    }

    fn place(&mut self, kind: Kind, depth: u32) -> String {
        match (self.random.u32(..5), self.variable(kind, true)) {
            (0..3, Some(variable)) => variable,
            (0..4, _) => self.pick(kind.fields()).to_owned(),
            _ => {
                let index = self.number(Kind::Whole, depth.saturating_sub(1));
                format!("{}[{index} % 3]", self.pick(kind.collections()))
            }
        }
    }

    fn leaf(&mut self, kind: Kind) -> String {
        match (self.random.u32(..3), self.variable(kind, false)) {
            (0..2, Some(variable)) => variable,
            _ => self.pick(kind.literals()).to_owned(),
        }
    }

    fn variable(&mut self, kind: Kind, must_be_assignable: bool) -> Option<String> {
        let fitting = self.scope.variables.iter();
        let fitting =
            fitting.filter(|it| it.kind == kind && (it.is_assignable || !must_be_assignable));
        self.random.choice(fitting.map(|it| it.name.clone()).collect::<Vec<_>>())
    }

    /// An odd number, and so never zero.
    fn divisor(&mut self, depth: u32) -> String {
        format!("({} | 1)", self.number(Kind::Whole, depth))
    }
}
