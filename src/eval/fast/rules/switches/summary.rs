//! Summarises the subject of a `switch` in one 64-bit word, which holds what most patterns test:
//! whether it is a list, its length, and the type and value of its head. The head of a list is its
//! first item, and the head of any other value is the value itself.

use crate::eval::fast::prelude::*;
use crate::runtime::value::View;

const IS_LIST: u64 = 1;
const LENGTH: u64 = 0xFFFF << 8;

const INT: u64 = 1 << 24;
const LONG: u64 = 2 << 24;
const STRING: u64 = 4 << 24;
/// The summary bit for an int, long or Decimal whose value fits in an int. The `HEAD_VALUE` bits
/// then hold that value.
const SMALL_WHOLE: u64 = 8 << 24;
/// The summary bit for a value read from input data, such as a CSV cell or a `--json` number. It
/// can match patterns of several types, so every case must be tried.
const DATA: u64 = 16 << 24;

/// The summary bits that hold the value of the subject, or of its first item if it is a list:
/// either a 32-bit integer or 32 bits of a string's hash.
const HEAD_VALUE: u64 = 0xFFFF_FFFF << 32;

#[inline(always)]
pub fn summarise(subject: &Value, hashes_text: bool) -> u64 {
    match subject.as_list() {
        Some(list) => summarise_list(&list.items(), hashes_text),
        None => {
            of_common_head(subject, hashes_text).unwrap_or_else(|| of_other(subject, hashes_text))
        }
    }
}

#[inline(always)]
pub fn summarise_list(items: &[Value], hashes_text: bool) -> u64 {
    of_list(items.len()) | items.first().map_or(0, |head| of_head(head, hashes_text))
}

#[inline(always)]
pub fn is_data(summary: u64) -> bool {
    summary & DATA != 0
}

/// Picks one of `count` buckets, by Fibonacci hashing of the summary's `HEAD_VALUE` bits. `count`
/// must be a power of two.
#[inline(always)]
pub fn bucket(summary: u64, count: usize) -> usize {
    ((summary >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & (count - 1)
}

#[inline(always)]
fn of_list(len: usize) -> u64 {
    IS_LIST | (len as u64) << 8 & LENGTH
}

#[inline(never)]
fn of_other(subject: &Value, hashes_text: bool) -> u64 {
    let Some(array) = subject.as_array() else { return of_other_head(subject) };
    of_list(array.len()) | array.get(0).map_or(0, |head| of_head(&head, hashes_text))
}

#[inline(always)]
fn of_head(head: &Value, hashes_text: bool) -> u64 {
    of_common_head(head, hashes_text).unwrap_or_else(|| of_other_head(head))
}

#[inline(always)]
fn of_common_head(head: &Value, hashes_text: bool) -> Option<u64> {
    if let Some(number) = head.as_int() {
        return Some(INT | of_small_whole(number));
    }
    let text = head.as_plain_string()?;
    Some(STRING | if hashes_text { u64::from(text.fingerprint().folded()) << 32 } else { 0 })
}

#[inline(always)]
fn of_small_whole(number: i32) -> u64 {
    SMALL_WHOLE | (number as u64) << 32
}

#[inline(never)]
fn of_other_head(head: &Value) -> u64 {
    if head.is_data() {
        return DATA;
    }
    let whole = head.as_exact_long().filter(|_| head.as_byte().is_none());
    let small = whole.and_then(|number| i32::try_from(number).ok());
    head.as_long().map_or(0, |_| LONG) | small.map_or(0, of_small_whole)
}

/// A cheap necessary condition for a pattern to match: `summary & mask == bits`, where `summary` is
/// the word that `summarise` computes from the subject of the `switch`.
#[derive(Default)]
pub struct Requirement {
    pub mask: u64,
    pub bits: u64,
    pub has_text: bool,
    /// Whether `summary & mask == bits` also proves a match, so that the pattern need not run.
    pub is_sufficient: bool,
}

impl Requirement {
    pub fn of(pattern: &Pattern) -> Self {
        let Pattern::List(items) = pattern else {
            let head = Self::of_head(pattern);
            return Self { mask: head.mask | if head.mask == 0 { 0 } else { IS_LIST }, ..head };
        };
        let head = items.first().map(Self::of_head).unwrap_or_default();
        let is_open = items.iter().any(|item| matches!(item, Pattern::Rest(_)));
        let mask = head.mask | IS_LIST | if is_open { 0 } else { LENGTH };
        Self { mask, bits: (head.bits | of_list(items.len())) & mask, is_sufficient: false, ..head }
    }

    /// Whether the pattern requires one particular integer or string, as the subject or as its
    /// first item. Such a pattern goes in a single bucket of the hash table, and any other in all.
    pub fn has_value(&self) -> bool {
        self.mask & HEAD_VALUE != 0
    }

    fn of_head(pattern: &Pattern) -> Self {
        let kind = |bits, is_sufficient| Self { mask: bits, bits, has_text: false, is_sufficient };
        match pattern {
            Pattern::Type(Type::Int, variable) => kind(INT, variable.is_none()),
            Pattern::Type(Type::Long, variable) => kind(LONG, variable.is_none()),
            Pattern::Type(Type::String, variable) => kind(STRING, variable.is_none()),
            Pattern::Text(..) => kind(STRING, false),
            Pattern::Equal(value) if let Some(value) = value.as_literal().map(Value::from) => {
                let bits = of_head(&value, true) & !(INT | LONG);
                let mask = bits & (STRING | SMALL_WHOLE) | HEAD_VALUE;
                match value.view() {
                    View::Int(_) | View::Long(_) if bits != 0 => {
                        Self { mask, bits, has_text: false, is_sufficient: true }
                    }
                    View::String(_) => Self { mask, bits, has_text: true, is_sufficient: false },
                    _ => Self::default(),
                }
            }
            _ => Self::default(),
        }
    }
}
