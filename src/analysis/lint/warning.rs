//! The warnings, each with its message and a hint that gives the fix.

use crate::language::diagnostic::{Diagnostic, UNCALLED_FUNCTION};

pub enum Warning {
    // Numbers
    TextEqualsNumber,
    IntCase(i32),
    DivisionOfCounts,

    // Strings and regexes
    /// An escape that Jactl lacks, such as `\u`: the character after the backslash, and the code of
    /// the character that the escape means in C or Java.
    UnknownEscape {
        written: char,
        code: Option<u32>,
    },
    RegexAsResult,
    /// A pattern such as `|` or `.`, which was meant as plain text.
    LoneOperator(String),

    // Calls and statements
    SortByKey,
    UniqueNeighbours,
    SizeNotCalled,
    DroppedShift,
    DroppedResult(String),
    BarePrint,

    // Assignments
    ConditionalAssignmentAsCache,
    MinimumFromNull(String),
}

impl Warning {
    pub fn into_diagnostic(self) -> Diagnostic {
        let (message, hint) = self.wording();
        Diagnostic::warning(message, hint)
    }

    #[rustfmt::skip] // One warning to an arm reads as a table; rustfmt would spread it over pages.
    fn wording(self) -> (String, String) {
        match self {
            Self::TextEqualsNumber => (
                "this compares a String with a number, and the two are never equal".into(),
                "convert the text with `as int`, or put the number in quotes".into()),
            Self::IntCase(number) => (
                "this switch is on a String, which a number never matches".into(),
                format!("write `'{number}'`, or convert the String with `as int`")),
            Self::DivisionOfCounts => (
                "both sides are whole numbers, so `/` drops the fraction".into(),
                "for a fraction, write `1.0 * a / b`; to drop it on purpose, write `(a as long) / b`".into()),

            Self::UnknownEscape { written, code } => (
                format!("Jactl has no escape `\\{written}`, so this is only `{written}`"),
                match code {
                    Some(code) => format!("for that character, write `\"${{{code}.asChar()}}\"`"),
                    None => format!("to keep the backslash, write `\\\\{written}`, or a regex as `/…/`"),
                }),
            Self::RegexAsResult => (
                "a regex without flags is only a String, so this is always true".into(),
                "add the flag `r` to match `it`".into()),
            Self::LoneOperator(pattern) => (
                format!("this is a regex, in which `{}` is an operator and not plain text", pattern.trim()),
                format!("to match the text itself, write `/{}/`", pattern.chars().map(escaped).collect::<String>())),

            Self::SortByKey => (
                "`sort` takes a comparator of two items, not a key".into(),
                "write `sort{ a, b -> key(a) <=> key(b) }`".into()),
            Self::UniqueNeighbours => (
                "`unique` removes only adjacent duplicates".into(),
                "write `sort().unique()`".into()),
            Self::SizeNotCalled => (
                "this is not a number until it is called".into(),
                UNCALLED_FUNCTION.into()),
            Self::DroppedShift => (
                "`<<` leaves its left side as it was, and its result is not used".into(),
                "to change the left side, write `<<=`".into()),
            Self::DroppedResult(method) => (
                format!("`{method}` gives a new List, which is not used"),
                format!("keep it: `items = items.{method}()`")),
            Self::BarePrint => (
                "`print` by itself prints nothing".into(),
                "to print the current line or item, write `println it`".into()),

            Self::ConditionalAssignmentAsCache => (
                "`?=` always evaluates its right side, and replaces the entry unless the result is null".into(),
                "to fill in only a missing entry, write `m[k] = … if m[k] == null`".into()),
            Self::MinimumFromNull(name) => (
                format!("`{name}` starts as null, and no value is less than null, so this is never true"),
                format!("test for it first: `{name} == null || …`")),
        }
    }
}

fn escaped(character: char) -> String {
    if character == ' ' { " ".into() } else { format!("\\{character}") }
}
