//! Warnings about strings and regexes that are written as another language would have them.

use super::warning::Warning;
use crate::analysis::Resolver;
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::ast::TemplatePart;
use crate::language::syntax::{TokenClass, classify};

const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

impl Resolver<'_> {
    /// `'\u001b'` and `'\d+'` lose their backslash. The tree no longer has it, but the tokens do.
    pub fn lint_escapes(&mut self) {
        let source = self.source().clone();
        let tokens = if source.text.contains('\\') { classify(&source.text) } else { Vec::new() };
        for (span, _) in tokens.into_iter().filter(|(_, class)| *class == TokenClass::String) {
            let text = &source.text[span.range()];
            let means_something_elsewhere = |(_, it): &(usize, char)| {
                it.is_ascii_alphanumeric() && !"tbnrf".contains(*it) || ".|()[]*+?^".contains(*it)
            };
            if let Some((at, written)) = escapes(text).find(means_something_elsewhere) {
                let code = foreign_code(written, &text[at + 1..]);
                let start = span.start() + at;
                self.warn(Warning::UnknownEscape { written, code }, Span::new(start, start + 2));
            }
        }
    }

    /// `/[[:space:]]/`
    pub fn lint_pattern(&mut self, pattern: &Expr) {
        let parts = match &pattern.kind {
            ExprKind::Template(parts) => parts,
            _ => std::slice::from_ref(pattern),
        };
        let class_in = |part: &Expr| {
            let text = part.as_text()?;
            let mut openings =
                text.match_indices("[:").filter(|(at, _)| !text[..*at].ends_with('\\'));
            openings.find_map(|(at, opening)| {
                let rest = &text[at + opening.len()..];
                let is_next =
                    |name: &&str| rest.strip_prefix(name).is_some_and(|it| it.starts_with(":]"));
                POSIX_CLASSES.split(' ').find(is_next)
            })
        };
        if let Some(name) = parts.iter().find_map(class_in) {
            self.warn(Warning::PosixClass(name.into()), pattern.span);
        }
    }

    /// `s/(a)/\1/`
    pub fn lint_replacement(&mut self, replacement: &[TemplatePart], span: Span) {
        let group_in = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => escapes(text).find(|(_, it)| it.is_ascii_digit()),
            TemplatePart::Variable(_) | TemplatePart::Block(_) => None,
        };
        if let Some((_, digit)) = replacement.iter().find_map(group_in) {
            self.warn(Warning::BackslashGroup(digit), span);
        }
    }
}

/// The position of each backslash that starts an escape, and the character after it.
fn escapes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut characters = text.char_indices();
    std::iter::from_fn(move || {
        let (at, _) = characters.find(|(_, it)| *it == '\\')?;
        Some((at, characters.next()?.1))
    })
}

/// The character that an escape is in C or Java. `text` starts after the backslash.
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
