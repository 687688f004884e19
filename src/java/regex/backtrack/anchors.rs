//! Evaluates the zero-width assertions (`^`, `$`, `\b` and so on) by Java's rules.

use std::sync::LazyLock;

use regex_syntax::hir::ClassUnicode;

use crate::java::regex::classes::{LineEnds, contains, from_rust_syntax};
use crate::java::regex::tree::Anchor;

static LETTERS_AND_DIGITS: LazyLock<ClassUnicode> = LazyLock::new(|| from_rust_syntax(r"\p{L}\d"));
static ACCENTS: LazyLock<ClassUnicode> = LazyLock::new(|| from_rust_syntax(r"\p{Mn}"));

#[inline]
pub fn holds(anchor: Anchor, text: &str, at: usize, previous_end: usize) -> bool {
    match anchor {
        Anchor::TextStart => at == 0,
        Anchor::PreviousMatchEnd => at == previous_end,
        Anchor::TextEnd | Anchor::LastLineEnd(_) | Anchor::LineEnd(_) if at == text.len() => true,
        _ => holds_between(anchor, text.split_at(at)),
    }
}

/// Evaluates an anchor that depends on the text just before and after the current position.
fn holds_between(anchor: Anchor, (before, after): (&str, &str)) -> bool {
    let splits_crlf =
        |ends| ends == LineEnds::All && before.ends_with('\r') && after.starts_with('\n');
    match anchor {
        Anchor::LineStart(ends) => {
            let follows_end = before.chars().next_back().is_none_or(|last| ends.contain(last));
            follows_end && !after.is_empty() && !splits_crlf(ends)
        }
        Anchor::LineEnd(ends) => after.starts_with(|it| ends.contain(it)) && !splits_crlf(ends),
        Anchor::LastLineEnd(LineEnds::All) if after == "\r\n" => true,
        Anchor::LastLineEnd(ends) => {
            after.strip_prefix(|it| ends.contain(it)) == Some("") && !splits_crlf(ends)
        }
        Anchor::WordBoundary { negated, unicode_classes } => {
            let is_word = |next: char| is_in_word(next, before, unicode_classes);
            (before.ends_with(is_word) != after.starts_with(is_word)) != negated
        }
        Anchor::TextStart | Anchor::TextEnd | Anchor::PreviousMatchEnd => false,
    }
}

/// Whether `character` is a word character for `\b`: a letter, a digit or `_`. A combining accent
/// counts if it is attached to a letter or digit at the end of `before`.
fn is_in_word(character: char, before: &str, unicode_classes: bool) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else if unicode_classes {
        regex_syntax::is_word_character(character)
    } else if contains(&ACCENTS, character) {
        let base = before.chars().rfind(|&earlier| !contains(&ACCENTS, earlier));
        base.is_some_and(|base| contains(&LETTERS_AND_DIGITS, base))
    } else {
        contains(&LETTERS_AND_DIGITS, character)
    }
}
