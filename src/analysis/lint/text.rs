//! Finds strings and regexes that are written in the syntax of another language or tool.

use std::sync::Arc;

use super::warning::Warning;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::{Source, Span};
use crate::language::syntax::ast::TemplatePart;
use crate::language::syntax::token::{Kind, Token};

const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

impl Resolver<'_> {
    /// Warns of `'\u001b'` and `'\d+'`, which lose their backslash. It reads the tokens, because
    /// the strings in the syntax tree are already unescaped.
    pub fn lint_escapes(&mut self, source: &Arc<Source>, tokens: &[Token]) {
        let is_string = |it: &&Token| matches!(it.kind, Kind::Text(quote) if !quote.is_regex());
        let means_something_elsewhere = |(_, it): &(usize, char)| {
            it.is_ascii_alphanumeric() && !"tbnrf".contains(*it) || ".|()[]*+?^".contains(*it)
        };
        for Token { span, .. } in tokens.iter().filter(is_string) {
            let text = &source.text[span.range()];
            if let Some((at, written)) = escapes(text).find(means_something_elsewhere) {
                let code = foreign_code(written, &text[at + 1..]);
                let warning = Warning::UnknownEscape { written, code }.into_diagnostic();
                let start = span.start() + at;
                self.diagnostics.push(warning.at(source, Span::new(start, start + 2)));
            }
        }
    }

    /// Reports a POSIX class such as `/[[:space:]]/`, which Java reads as a set of letters.
    pub fn lint_pattern(&mut self, pattern: &Expr) {
        let parts = match &pattern.kind {
            ExprKind::Template(parts) => parts,
            _ => std::slice::from_ref(pattern),
        };
        if let Some(name) = parts.iter().find_map(|part| posix_class_in(part.as_text()?)) {
            self.report(Problem::PosixClass(name), pattern.span);
        }
    }

    /// Checks the pattern of a match or a substitution. `s/./x/` and `s/$/;/` are useful, but `|`
    /// by itself only ever matches the empty string.
    pub fn lint_match_pattern(&mut self, pattern: &Expr) {
        self.lint_pattern(pattern);
        self.lint_lone_operator(pattern, "|*+?");
    }

    /// Checks the argument of `split`, which is often written as if it were plain text.
    pub fn lint_separator(&mut self, pattern: &Expr) {
        self.lint_pattern(pattern);
        self.lint_lone_operator(pattern, "|*+?.^$([");
    }

    /// Warns if the pattern is one of the `operators` and nothing else, or only bars and spaces.
    fn lint_lone_operator(&mut self, pattern: &Expr, operators: &str) {
        let Some(text) = pattern.as_text() else { return };
        let is_bars = matches!(text.trim_matches(' '), "|" | "||");
        if is_bars || text.len() == 1 && operators.contains(&**text) {
            self.warn(Warning::LoneOperator(text.to_string()), pattern.span);
        }
    }

    /// Reports the `\1` of `s/(a)/\1/`, which Java reads as the digit.
    pub fn lint_replacement(&mut self, replacement: &[TemplatePart], span: Span) {
        let group_in = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => escapes(text).find(|(_, it)| it.is_ascii_digit()),
            TemplatePart::Variable(_) | TemplatePart::Block(_) => None,
        };
        if let Some((_, digit)) = replacement.iter().find_map(group_in) {
            self.report(Problem::BackslashGroup(digit), span);
        }
    }
}

/// The name of the first POSIX class in a pattern, outside escapes and `\Q…\E` quotations.
fn posix_class_in(pattern: &str) -> Option<&'static str> {
    let mut rest = pattern;
    loop {
        rest = &rest[rest.find(['\\', '['])?..];
        if let Some(quoted) = rest.strip_prefix(r"\Q") {
            rest = quoted.split_once(r"\E")?.1;
        } else if let Some(escaped) = rest.strip_prefix('\\') {
            rest = escaped.strip_prefix(|_| true)?;
        } else {
            let is_next = |name: &&str| {
                let after_name = rest.strip_prefix("[:").and_then(|it| it.strip_prefix(name));
                after_name.is_some_and(|it| it.starts_with(":]"))
            };
            if let Some(name) = POSIX_CLASSES.split(' ').find(is_next) {
                return Some(name);
            }
            rest = &rest[1..];
        }
    }
}

/// Yields the position of each backslash that starts an escape, and the character after it.
fn escapes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut characters = text.char_indices();
    std::iter::from_fn(move || {
        let (at, _) = characters.find(|(_, it)| *it == '\\')?;
        Some((at, characters.next()?.1))
    })
}

/// The character code that an escape means in C or Java. `text` starts just after the backslash.
fn foreign_code(first: char, text: &str) -> Option<u32> {
    let number = |digits: &str, most: usize, radix: u32| {
        let count = digits.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        u32::from_str_radix(&digits[..count], radix).ok()
    };
    match first {
        'u' => number(&text[1..], 4, 16),
        'x' => number(&text[1..], 2, 16),
        '0'..='7' => number(text, 3, 8),
        'e' => Some(27),
        _ => None,
    }
}
