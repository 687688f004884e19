//! A cursor for parsing date and time text, shared by the ISO 8601 and pattern parsers.

use std::ops::RangeInclusive;

use super::{Result, TimeError};

#[derive(Clone, Copy)]
pub struct Scanner<'t> {
    text: &'t str,
    rest: &'t str,
}

impl<'t> Scanner<'t> {
    /// Parses `text` with `read`, and fails if any of it is left over.
    pub fn read_all<T>(text: &'t str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut scanner = Scanner { text, rest: text };
        let value = read(&mut scanner)?;
        if scanner.rest.is_empty() { Ok(value) } else { Err(scanner.expected("no more text")) }
    }

    /// Runs `read` speculatively: the scanner advances only if it returns `Some`.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Parses a field of exactly `width` characters that is left-padded with spaces. `read` must
    /// consume everything after the padding.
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

    /// Consumes `mark`, an ISO 8601 designator or separator such as `T` or `:`, in upper or lower
    /// case. Returns whether it was there.
    pub fn eat_mark(&mut self, mark: char) -> bool {
        let rest = self.rest.strip_prefix([mark, mark.to_ascii_lowercase()]);
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub fn expect_mark(&mut self, mark: char) -> Result<()> {
        if self.eat_mark(mark) { Ok(()) } else { Err(self.expected(format!("'{mark}'"))) }
    }

    /// Consumes up to `limit` ASCII characters that satisfy `wanted`.
    pub fn take_while(&mut self, limit: usize, wanted: impl Fn(&u8) -> bool) -> &'t str {
        let bytes = self.rest.bytes().take(limit);
        let length = bytes.take_while(|byte| byte.is_ascii() && wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Consumes a `+` or `-`, and returns 1 or -1.
    pub fn sign(&mut self) -> Option<i8> {
        if self.eat("-") { Some(-1) } else { self.eat("+").then_some(1) }
    }

    /// Consumes as many digits as possible up to the maximum of `count`. Returns `None`, and
    /// consumes nothing, if there are fewer than its minimum.
    pub fn digits(&mut self, count: RangeInclusive<usize>) -> Option<&'t str> {
        self.attempt(|ahead| {
            let digits = ahead.take_while(*count.end(), u8::is_ascii_digit);
            count.contains(&digits.len()).then_some(digits)
        })
    }

    pub fn number(&mut self, count: RangeInclusive<usize>) -> Option<i64> {
        self.attempt(|ahead| ahead.digits(count)?.parse().ok())
    }

    /// Consumes an integer with an optional sign. Returns `None` if it does not fit in an `i64`.
    pub fn signed_number(&mut self) -> Option<i64> {
        self.attempt(|ahead| {
            let sign = ahead.sign().unwrap_or(1);
            let magnitude: i128 = ahead.digits(1..=usize::MAX)?.parse().ok()?;
            i64::try_from(magnitude * i128::from(sign)).ok()
        })
    }

    /// Consumes an integer followed by the letter `unit`, such as `-3D`.
    pub fn quantity(&mut self, unit: char) -> Option<i64> {
        self.attempt(|ahead| ahead.signed_number().filter(|_| ahead.eat_mark(unit)))
    }

    /// Consumes the digits of a fraction of a second, after the decimal point, and returns them as
    /// nanoseconds.
    pub fn fraction(&mut self, count: RangeInclusive<usize>) -> Option<i64> {
        let digits = self.digits(count)?.bytes().map(|digit| i64::from(digit - b'0'));
        Some(digits.chain([0; 9]).take(9).fold(0, |nanos, digit| nanos * 10 + digit))
    }
}
