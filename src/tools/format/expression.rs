//! Formats expressions: operators, bracketed lists and call arguments.

use std::iter;

use super::printer::{Gap, Printer};
use crate::language::source::Span;
use crate::language::syntax::ast::{Args, Expr, ExprKind, InfixOp, Link};
use crate::language::syntax::token::Kind;

/// How to wrap a bracketed list that does not fit on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overflow {
    /// Do not break at the brackets or commas. An item may still break internally.
    Stay,
    OnePerLine,
    FillLines,
}

impl Overflow {
    /// The wrapping style for a list or map. If all the values are literals they fill each line,
    /// since one per line would make a table of data very tall.
    fn of<'e>(values: impl IntoIterator<Item = &'e Expr>) -> Self {
        let is_table = values.into_iter().all(|value| matches!(value.kind, ExprKind::Literal(_)));
        if is_table { Self::FillLines } else { Self::OnePerLine }
    }
}

/// A name or literal of up to this many bytes is too short to justify wrapping a call's arguments.
const SHORT_ARGUMENT: usize = 12;

impl Printer<'_> {
    pub fn expr(&mut self, expr: &Expr) {
        use ExprKind::*;
        match &expr.kind {
            Error
            | Literal(_)
            | Template(_)
            | Regex(_)
            | Substitution { .. }
            | Name(_)
            | Capture(_)
            | Break(_)
            | Continue(_) => self.words_through(expr.span),
            Map(entries) if entries.is_empty() => self.words_through(expr.span),
            Map(entries) => {
                let overflow = Overflow::of(entries.iter().map(|(_, value)| value));
                self.bracketed(overflow, entries, |this, (key, value)| {
                    this.expr(key);
                    this.keyed(value);
                });
            }
            List(items) => self.bracketed(Overflow::of(items), items, Self::expr),
            Parenthesized(items) => self.bracketed(Overflow::Stay, items, Self::expr),
            Closure { params, body } => self.closure(params.as_deref(), body),
            Do(block) => {
                // A block as the result of a `switch` case is also a `Do` node, but has no `do`
                // keyword.
                if self.is_at(Kind::Do) {
                    self.keyword();
                }
                self.block(block);
            }
            Switch(switch) => self.switch(switch),
            Eval { script, variables } => {
                self.word();
                let arguments = iter::once(&**script).chain(variables.as_deref());
                self.bracketed(Overflow::OnePerLine, arguments, Self::expr);
            }
            New { class, args } => {
                class.iter().for_each(|name| self.words_through(name.span));
                self.arguments(args);
            }
            NewArray { sizes, .. } => self.new_array(sizes, expr.span),
            Access { .. } | Call { .. } => self.chain(expr),

            Unary(_, operand) | Not(operand) | IsNotNull(operand) => self.prefix(operand),
            Step { is_prefix: true, target, .. } => self.prefix(target),
            Step { target, .. } => {
                self.expr(target);
                self.word();
            }
            Cast(ty, value) => {
                self.words_through(ty.span);
                self.word();
                self.gap(Gap::None);
                self.expr(value);
            }
            As(value, ty) | InstanceOf { value, ty, .. } => {
                self.expr(value);
                self.infix(ty.span, |this| this.words_through(ty.span));
            }
            Chain { first, rest } => self.operators(first, rest),
            Match { subject: left, pattern: right, .. }
            | Guarded { body: left, condition: right, .. }
            | Assign { target: left, value: right, .. } => {
                self.expr(left);
                self.right_side(right);
            }
            Conditional { .. } => self.conditional(expr),
            Print { value, .. } | Die(value) | Return(value) => self.command(value.as_deref()),
        }
    }

    /// Prints the next token, followed by a space.
    pub fn keyword(&mut self) {
        self.word();
        self.gap(Gap::Space);
    }

    fn command(&mut self, value: Option<&Expr>) {
        self.word();
        let Some(value) = value else { return };
        // Keep the author's choice of spacing, as in `println(x)` and `println (a + b) * c`.
        let is_like_call = self.is_at(Kind::OpenParen) && self.touches_next_word();
        self.gap(if is_like_call { Gap::None } else { Gap::Space });
        self.expr(value);
    }

    fn new_array(&mut self, sizes: &[Expr], whole: Span) {
        while let Some(word) = self.next().filter(|word| word.kind != Kind::OpenSquare) {
            self.words_through(word.span);
        }
        sizes.iter().for_each(|size| self.bracketed(Overflow::Stay, [size], Self::expr));
        self.words_through(whole);
    }

    // Operators

    fn prefix(&mut self, operand: &Expr) {
        self.word();
        let (operator, next) = self.neighbours();
        // Keep a space where the tokens would otherwise merge, as `- -x` would into `--x`.
        let would_join = matches!(
            (operator, next.chars().next()),
            ("not", _) | ("-", Some('-')) | ("+", Some('+')) | ("!", Some('~'))
        );
        self.gap(if would_join { Gap::Space } else { Gap::None });
        self.expr(operand);
    }

    /// Prints an operator such as `=` and its right operand. The line is broken around the operator
    /// only where the author broke it.
    pub fn right_side(&mut self, right: &Expr) {
        self.infix(right.span, |this| this.expr(right));
    }

    fn infix(&mut self, right: Span, print_right: impl FnOnce(&mut Self)) {
        self.indent_if(self.original.is_broken_before(right), |this| {
            this.gap(Gap::AsWritten);
            this.word();
            this.gap(Gap::AsWritten);
            print_right(this);
        });
    }

    /// Prints the colon and value of a map entry or named argument, whose key has been printed.
    fn keyed(&mut self, value: &Expr) {
        self.word();
        self.indent_if(self.is_at_line_start(), |this| {
            this.gap(Gap::AsWritten);
            this.expr(value);
        });
    }

    /// Prints a chain of binary operators. A long line is broken after an operator and not before
    /// it, because a line that starts with `-` would parse as a new statement.
    fn operators(&mut self, first: &Expr, rest: &[Link]) {
        self.expr(first);
        let is_broken = rest.iter().any(|link| self.original.is_broken_before(link.operand.span));
        self.indent_if(is_broken, |this| {
            for Link { op, operand, .. } in rest {
                this.gap(Gap::AsWritten);
                this.word();
                let stays = matches!(op, InfixOp::Relation(_))
                    || is_in_own_brackets(operand)
                    || this.original.is_multiline(operand.span);
                if stays || this.is_at_line_start() {
                    this.gap(Gap::AsWritten);
                    this.expr(operand);
                } else {
                    this.on_next_line_if_long(!is_broken, |this| this.expr(operand));
                }
            }
        });
    }

    pub fn on_next_line_if_long(&mut self, indents: bool, print: impl FnOnce(&mut Self)) {
        self.group(|this| {
            this.indent_if(indents, |this| {
                this.gap(Gap::SpaceIfFits);
                print(this);
            });
        });
    }

    /// Prints a conditional expression. A long `a ? b : c` breaks before the `?` and the `:`, and a
    /// cascade `a ? b : c ? d : e` only before each `:`.
    fn conditional(&mut self, whole: &Expr) {
        let (mut operands, mut last) = (Vec::new(), whole);
        while let ExprKind::Conditional { condition, then, otherwise } = &last.kind {
            operands.extend([&**condition, &**then]);
            last = otherwise;
        }
        operands.push(last);
        let is_multiline = self.original.is_multiline(whole.span);
        let is_broken = operands[1..].iter().any(|it| self.original.is_broken_before(it.span));
        self.group(|this| {
            this.expr(operands[0]);
            this.indent_if(is_broken || !is_multiline, |this| {
                for operand in &operands[1..] {
                    let stays = is_multiline || operands.len() > 3 && this.is_at(Kind::Question);
                    this.gap(if stays { Gap::AsWritten } else { Gap::SpaceIfFits });
                    this.word();
                    this.gap(Gap::AsWritten);
                    this.expr(operand);
                }
            });
        });
    }

    // Brackets

    /// Prints an opening bracket, the comma-separated `items` inside it, and the closing bracket.
    /// Any items beyond the closing bracket are left unconsumed.
    ///
    /// If the author arranged the items in rows, the rows are kept, with a line break just inside
    /// each bracket.
    pub fn bracketed<T>(
        &mut self,
        overflow: Overflow,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        self.gap(Gap::None);
        let Some(opener) = self.next() else { return };
        let (edge, between) = match overflow {
            _ if opener.has_rows => (Gap::Newline, Gap::Fill),
            _ if opener.spans_lines => (Gap::None, Gap::Space),
            Overflow::Stay => (Gap::None, Gap::Space),
            Overflow::OnePerLine => (Gap::NoneIfFits, Gap::SpaceIfFits),
            Overflow::FillLines => (Gap::NoneIfFits, Gap::Fill),
        };
        self.group(|this| {
            this.word();
            let is_empty = this.is_at_end();
            this.indent_if(edge != Gap::None, |this| {
                let (mut items, mut gap) = (items.into_iter(), edge);
                while !this.is_at_end()
                    && let Some(item) = items.next()
                {
                    if this.is_at(Kind::Comma) {
                        this.word();
                    }
                    this.gap(std::mem::replace(&mut gap, between));
                    print(this, item);
                }
                this.comments();
            });
            this.gap(if is_empty { Gap::None } else { edge });
            this.word();
        });
    }

    pub fn arguments(&mut self, args: &Args) {
        match args {
            Args::Named(named) => {
                self.bracketed(Overflow::OnePerLine, named, |this, (_, value)| {
                    this.word();
                    this.keyed(value);
                })
            }
            Args::Positional(values) => {
                // Do not put one argument per line for a call such as `f(x, 1)` or `f([…])`.
                let long: Vec<&Expr> = values.iter().filter(|value| !is_short(value)).collect();
                let stays = values.len() <= 2
                    && long.len() <= 1
                    && long.into_iter().all(is_in_own_brackets);
                let overflow = if stays { Overflow::Stay } else { Overflow::OnePerLine };
                let mut values = values.iter();
                if self.is_at(Kind::OpenParen) {
                    self.bracketed(overflow, &mut values, Self::expr);
                }
                // Any remaining arguments are trailing closures, written after the parentheses.
                values.for_each(|closure| self.expr(closure));
            }
        }
    }
}

/// Whether an expression has brackets of its own to wrap inside, so that it can start on the
/// current line however long it is.
fn is_in_own_brackets(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, List(_) | Map(_) | Closure { .. } | Do(_) | Switch(_))
}

fn is_short(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Name(_) | ExprKind::Literal(_))
        && expr.span.range().len() <= SHORT_ARGUMENT
}
