//! Everything that is legal but surely not meant, and the words for it. Each names its cure.

use crate::language::diagnostic::{Diagnostic, UNCALLED_FUNCTION};
use crate::language::types::Type;

pub enum Warning {
    // Numbers
    Overflow {
        ty: Type,
        exact: i128,
        wrapped: i64,
    },
    ShiftPastWidth {
        ty: Type,
        places: i64,
        width: i64,
    },
    TextEqualsNumber,
    IntCase(i32),
    CaptureAsIntKey,

    // Strings and regexes
    /// The escape as it is written, and the character that other languages would make of it.
    UnknownEscape {
        written: char,
        code: Option<u32>,
    },
    PosixClass(String),
    BackslashGroup(char),
    RegexAsResult,
    SplitAtDot,

    // Calls and statements
    SortByKey,
    UniqueNeighbours,
    SizeNotCalled,
    DroppedShift,
    DroppedResult(String),
    BarePrint,
}

impl Warning {
    pub fn into_diagnostic(self) -> Diagnostic {
        let (message, cure) = self.wording();
        Diagnostic::warning(message, cure)
    }

    #[rustfmt::skip] // One warning to an arm reads as a table; rustfmt would spread it over pages.
    fn wording(self) -> (String, String) {
        match self {
            Self::Overflow { ty, exact, wrapped } => (
                format!("{exact} does not fit in {}, so this is {wrapped}", ty.with_article()),
                match ty {
                    Type::Int => "make one side a long, with an `L` as in `1000L`".into(),
                    _ => "make one side a Decimal, with `as Decimal`".into(),
                }),
            Self::ShiftPastWidth { ty, places, width } => (
                format!("{} has {width} bits, so this shifts by {} and not by {places}", ty.with_article(), places % width),
                match places {
                    ..64 => "make the left side a long, as in `1L` or `(n as long)`".into(),
                    _ => format!("for a larger number, use a Decimal: `2.0.pow({places})`"),
                }),
            Self::TextEqualsNumber => (
                "this compares a String with a number, and the two are never equal".into(),
                "convert the text with `as int`, or put the number in quotes".into()),
            Self::IntCase(number) => (
                "an int case never matches a String or a long, and that is what this switch is on".into(),
                format!("write `'{number}'` for text, or `{number}L` for a capture of a regex with the flag `n`")),
            Self::CaptureAsIntKey => (
                "a capture is a String or a long, so it never finds an int key".into(),
                "convert it with `as int`".into()),

            Self::UnknownEscape { written, code } => (
                format!("Jactl has no escape `\\{written}`, so this is only `{written}`"),
                match code {
                    Some(code) => format!("for that character, write `\"${{{code}.asChar()}}\"`"),
                    None => format!("to keep the backslash, write `\\\\{written}`, or a regex as `/…/`"),
                }),
            Self::PosixClass(name) => (
                format!("`[:{name}:]` is no class here: it matches a colon or a letter of `{name}`"),
                match &*name {
                    "ascii" => r"write `\p{ASCII}`".into(),
                    "xdigit" => r"write `\p{XDigit}`".into(),
                    "word" => r"write `\w`".into(),
                    _ => format!(r"write `\p{{{}{}}}`", name[..1].to_uppercase(), &name[1..]),
                }),
            Self::BackslashGroup(digit) => (
                format!("in a replacement, `\\{digit}` is only the digit {digit}"),
                format!("for the group, write `${digit}`")),
            Self::RegexAsResult => (
                "a regex without flags is only a String, so this is always true".into(),
                "add the flag `r` to match `it`".into()),
            Self::SplitAtDot => (
                "`split` takes a regex, in which a dot matches any character".into(),
                r"to split at dots, write `split(/\./)`".into()),

            Self::SortByKey => (
                "`sort` takes a comparator of two items, not a key".into(),
                "write `sort{ a, b -> key(a) <=> key(b) }`".into()),
            Self::UniqueNeighbours => (
                "`unique` drops a repeat only if it follows its twin".into(),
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
        }
    }
}
