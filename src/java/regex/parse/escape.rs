//! Parses the backslash escapes of a pattern.

use regex_syntax::hir::ClassUnicode;

use super::cursor::Cursor;
use super::{Parsed, Parser};
use crate::java::regex::classes;
use crate::java::regex::error::Problem;
use crate::java::regex::tree::{Anchor, Term};
use crate::java::text::surrogate;

pub enum Escape {
    CodePoint(u32),
    Class(ClassUnicode),
    /// An escaped letter or digit that is invalid inside a class: an anchor such as `\b`, a
    /// backreference, or an unknown escape.
    Other(char),
}

/// The code point that Java would see for a pattern character. This maps a surrogate's placeholder
/// back to the surrogate (see [`surrogate`]).
pub fn code_point_of(character: char) -> u32 {
    let text = character.to_string();
    match surrogate::units(&text).collect::<Vec<_>>()[..] {
        [unit] => unit.into(),
        _ => character.into(),
    }
}

impl Parser<'_> {
    pub(super) fn escape(&mut self) -> Parsed<Escape> {
        let letter = self.cursor.take_verbatim().ok_or(Problem::FinalBackslash)?;
        if let Some(class) = classes::shorthand(letter, self.mode.unicode_classes) {
            return self.counted(class).map(Escape::Class);
        }
        let needs = |wanted| Problem::BadEscape(letter, wanted);
        let cursor = &mut self.cursor;
        Ok(Escape::CodePoint(match letter {
            'a' => 0x07,
            'e' => 0x1B,
            'f' => 0x0C,
            'n' => '\n'.into(),
            'r' => '\r'.into(),
            't' => '\t'.into(),
            '0' => octal(cursor).ok_or(needs("an octal digit"))?,
            'c' => code_point_of(cursor.take().ok_or(needs("a character"))?) ^ 0x40,
            'u' => utf16(cursor).ok_or(needs("four hexadecimal digits"))?,
            'x' => hexadecimal(cursor).ok_or(needs("two hexadecimal digits or {a code point}"))?,
            'N' => return Err(Problem::Unsupported(r"a character name, \N{...}".into())),
            'p' | 'P' => {
                let name = property_name(cursor).ok_or(needs("a letter or {a property}"))?;
                let ignore_case = self.mode.flags.ignore_case;
                let class = classes::property(&name, self.mode.unicode_classes, ignore_case)?;
                return self.counted(classes::negate_if(letter == 'P', class)).map(Escape::Class);
            }
            _ if letter.is_ascii_alphanumeric() => return Ok(Escape::Other(letter)),
            _ => code_point_of(letter),
        }))
    }

    pub(super) fn escape_outside_class(&mut self, letter: char) -> Parsed<Term> {
        let unicode_classes = self.mode.unicode_classes;
        Ok(Term::Anchor(match letter {
            'A' => Anchor::TextStart,
            'z' => Anchor::TextEnd,
            'Z' => Anchor::LastLineEnd(self.mode.line_ends()),
            'G' => Anchor::PreviousMatchEnd,
            'X' => return Err(Problem::Unsupported(r"a grapheme cluster, \X".into())),
            'b' if self.cursor.is_at("{g}") => {
                return Err(Problem::Unsupported(r"a grapheme boundary, \b{g}".into()));
            }
            'b' | 'B' => Anchor::WordBoundary { negated: letter == 'B', unicode_classes },
            'R' => {
                let any = classes::shorthand('v', false).map(Term::Class);
                let ways = [Term::Text("\r\n".into())].into_iter().chain(any);
                return Ok(Term::Alternatives(ways.collect()));
            }
            'k' => return self.named_back_reference(),
            '1'..='9' => return Ok(self.numbered_back_reference(letter as usize - '0' as usize)),
            _ => return Err(Problem::UnknownEscape(letter)),
        }))
    }

    fn named_back_reference(&mut self) -> Parsed<Term> {
        if !self.cursor.eat('<') {
            return Err(Problem::BadEscape('k', "<a group name>"));
        }
        let name = self.group_name()?;
        let group = self.group_names.get(&name).ok_or(Problem::NoSuchGroup(name))?;
        Ok(self.back_reference(*group))
    }

    /// Parses a backreference whose first digit is `group`. Further digits are taken only while
    /// they form the number of a group opened so far, so `\11` may mean `\1` followed by `1`.
    fn numbered_back_reference(&mut self, mut group: usize) -> Term {
        while let Some(longer) = self.cursor.attempt(|cursor| {
            Some(group * 10 + cursor.digit(10)? as usize)
                .filter(|&longer| longer < self.group_count)
        }) {
            group = longer;
        }
        self.back_reference(group)
    }

    fn back_reference(&self, group: usize) -> Term {
        Term::BackReference { group, case: self.mode.case() }
    }
}

/// Parses the digits of a `\0` octal escape: up to three, as long as the value fits in a byte.
fn octal(cursor: &mut Cursor<'_>) -> Option<u32> {
    let first = cursor.digit(8)?;
    let more = if first <= 3 { 2 } else { 1 };
    let digits = std::iter::from_fn(|| cursor.digit(8)).take(more);
    Some(digits.fold(first, |number, digit| number * 8 + digit))
}

fn hexadecimal(cursor: &mut Cursor<'_>) -> Option<u32> {
    if cursor.eat('{') {
        cursor.number(16).filter(|&number| number <= char::MAX.into() && cursor.eat('}'))
    } else {
        hexadecimal_digits(cursor, 2)
    }
}

fn hexadecimal_digits(cursor: &mut Cursor<'_>, count: usize) -> Option<u32> {
    (0..count).try_fold(0, |number, _| Some(number * 16 + cursor.digit(16)?))
}

/// Parses the digits of a `\u` escape. If a second `\u` escape completes a surrogate pair, the two
/// are combined into one code point.
fn utf16(cursor: &mut Cursor<'_>) -> Option<u32> {
    let first = hexadecimal_digits(cursor, 4)?;
    let pair = cursor.attempt(|cursor| {
        (cursor.eat('\\') && cursor.eat('u')).then_some(())?;
        let second = hexadecimal_digits(cursor, 4)?;
        let decoded = char::decode_utf16([first as u16, second as u16]).next()?.ok()?;
        (decoded.len_utf16() == 2).then_some(decoded.into())
    });
    pair.or(Some(first))
}

fn property_name(cursor: &mut Cursor<'_>) -> Option<String> {
    if cursor.eat('{') {
        let name = cursor.take_while(|next| next != '}');
        cursor.eat('}').then_some(name)
    } else {
        cursor.take().map(String::from)
    }
}
