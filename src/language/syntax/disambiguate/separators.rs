//! Automatic separator insertion: decides where a statement or `switch` case ends without a `;`.

use super::brackets::Enclosure;
use super::{Disambiguator, Ended};
use crate::language::syntax::token::{Kind, Token};

impl Disambiguator<'_> {
    /// Inserts a synthetic separator or empty statement before the `coming` token, if one is
    /// needed.
    pub(super) fn separate_from(&mut self, coming: Kind) {
        let kind = match coming {
            Kind::Semicolon if self.ended == Ended::Header => Kind::EmptyStatement,
            Kind::Colon if self.is_on_new_line && self.is_after_label() => Kind::Separator,
            _ if self.needs_separator_before(coming) => Kind::Separator,
            _ => return,
        };
        self.push(Token { kind, span: self.end_of_last() });
        self.ended = Ended::Nothing;
    }

    fn needs_separator_before(&self, coming: Kind) -> bool {
        if !self.ended.may_end_statement() || !can_start_statement(coming) {
            return false;
        }
        let ends_at_line_end = || self.is_on_new_line && !self.continues_on_next_line(coming);
        match self.level.enclosure {
            // A package declaration ends without a newline, as in `package p class X {}`.
            Enclosure::Code => ends_at_line_end() || self.word_before_path() == Some(Kind::Package),
            // A case also ends where the next pattern starts on the same line, as in
            // `1 -> a 2 -> b`.
            Enclosure::CaseResult => {
                ends_at_line_end() || self.ended.is_operand() && can_only_start_operand(coming)
            }
            _ => false,
        }
    }

    /// Whether the statement so far is a single token, which a colon could turn into a label. That
    /// is not allowed if the colon is on the next line.
    fn is_after_label(&self) -> bool {
        self.tokens.len() == self.level.statement_start + 1 && !self.is_first_statement_in_braces()
    }

    /// Whether the `coming` token continues the current statement across a newline although it
    /// could start a new one, like the `{` after a function's header.
    fn continues_on_next_line(&self, coming: Kind) -> bool {
        match coming {
            Kind::OpenBrace => {
                self.ended == Ended::Call
                    || matches!(self.word_before_path(), Some(Kind::Class | Kind::Extends))
            }
            Kind::OpenParen | Kind::OpenSquare if self.last_kind() != Some(Kind::CloseSquare) => {
                self.word_before_type() == Some(Kind::New)
            }
            Kind::Name => self.level.enclosure == Enclosure::Code && self.is_after_declared_type(),
            _ => false,
        }
    }

    /// Whether the last tokens are the type in a declaration: at the start of a statement, or after
    /// a comma as in `{ a, int b -> … }`.
    fn is_after_declared_type(&self) -> bool {
        let is_keyword = matches!(self.last_kind(), Some(Kind::Type(_) | Kind::Def));
        self.type_start() == Some(self.level.statement_start)
            || is_keyword && self.word_before_type() == Some(Kind::Comma)
    }
}

/// Whether this token starts a new statement when it begins a line. `-` does, while `*` continues
/// the previous line.
pub fn can_start_statement(kind: Kind) -> bool {
    use Kind::*;
    can_only_start_operand(kind)
        || matches!(kind, OpenParen | OpenSquare | OpenBrace)
        || matches!(kind, Plus | Minus | Bang | Tilde | IsNotNull | Step(_) | Not)
        || matches!(kind, New | Do | Switch | Eval | If | Unless | For | While)
        || matches!(kind, Print | Println | Die | Return | Break | Continue)
        || matches!(
            kind,
            Static | Final | Const | Class | Package | Import | Begin | End | Reserved
        )
}

/// Whether this token can only start an operand or pattern, and never continue an expression. `1`
/// and `x` qualify, but `-` and `(` do not.
fn can_only_start_operand(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Name | Underscore | DollarName | Capture | OpenDollarBrace | Default)
        || matches!(kind, Number | True | False | Null | OpenQuote(_) | Type(_) | Def | Var)
        || kind == Error
}
