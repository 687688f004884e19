//! A cursor over the text of a date or a time.

use std::ops::RangeInclusive;

use super::{Result, TimeError};

#[derive(Clone, Copy)]
pub struct Scanner<'t> {
    text: &'t str,
    rest: &'t str,
}

impl<'t> Scanner<'t> {
    /// Runs `read`, which must use up the whole of `text`.
    pub fn read_all<T>(text: &'t str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut scanner = Scanner { text, rest: text };
        let value = read(&mut scanner)?;
        if scanner.rest.is_empty() { Ok(value) } else { Err(scanner.expected("no more text")) }
    }

    /// Runs `read`, and goes back to where it started if that finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Reads exactly the next `width` characters with `read`, less the spaces that they start with.
    pub fn read_padded(
        &mut self,
        width: usize,
        read: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (last, character) = self.rest.char_indices().nth(width.checked_sub(1)?)?;
        let (field, rest) = self.rest.split_at(last + character.len_utf8());
        let mut inner = Scanner { text: field, rest: field.trim_start_matches(' ') };
        read(&mut inner)?;
        inner.rest.is_empty().then(|| self.rest = rest)
    }

    pub fn rest(&self) -> &'t str {
        self.rest
    }

    pub fn expected(&self, what: impl Into<String>) -> TimeError {
        let column = self.text.chars().count() - self.rest.chars().count() + 1;
        TimeError::Expected { what: what.into(), column }
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes a mark of ISO 8601, whose letters may be in either case.
    pub fn eat_mark(&mut self, mark: char) -> bool {
        let rest = self.rest.strip_prefix([mark, mark.to_ascii_lowercase()]);
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub fn expect_mark(&mut self, mark: char) -> Result<()> {
        if self.eat_mark(mark) { Ok(()) } else { Err(self.expected(format!("'{mark}'"))) }
    }

    /// Takes at most `limit` ASCII characters that satisfy `wanted`.
    pub fn take_while(&mut self, limit: usize, wanted: impl Fn(&u8) -> bool) -> &'t str {
        let bytes = self.rest.bytes().take(limit);
        let length = bytes.take_while(|byte| byte.is_ascii() && wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Takes a `+` or a `-`, as 1 or -1.
    pub fn sign(&mut self) -> Option<i8> {
        if self.eat("-") { Some(-1) } else { self.eat("+").then_some(1) }
    }

    /// Takes as many digits as `count` allows.
    pub fn digits(&mut self, count: RangeInclusive<usize>) -> Option<&'t str> {
        self.attempt(|ahead| {
            let digits = ahead.take_while(*count.end(), u8::is_ascii_digit);
            count.contains(&digits.len()).then_some(digits)
        })
    }

    pub fn number(&mut self, count: RangeInclusive<usize>) -> Option<i64> {
        self.attempt(|ahead| ahead.digits(count)?.parse().ok())
    }

    /// Takes a whole number of any length, with or without a sign.
    pub fn signed_number(&mut self) -> Option<i64> {
        self.attempt(|ahead| {
            let sign = ahead.sign().unwrap_or(1);
            let magnitude: i128 = ahead.digits(1..=usize::MAX)?.parse().ok()?;
            i64::try_from(magnitude * i128::from(sign)).ok()
        })
    }

    /// Takes a number and its unit, such as `-3D`.
    pub fn quantity(&mut self, unit: char) -> Option<i64> {
        self.attempt(|ahead| ahead.signed_number().filter(|_| ahead.eat_mark(unit)))
    }

    /// Takes up to nine digits that follow a decimal point, as nanoseconds.
    pub fn fraction(&mut self, count: RangeInclusive<usize>) -> Option<i64> {
        let digits = self.digits(count)?.bytes().map(|digit| i64::from(digit - b'0'));
        Some(digits.chain([0; 9]).take(9).fold(0, |nanos, digit| nanos * 10 + digit))
    }
}
