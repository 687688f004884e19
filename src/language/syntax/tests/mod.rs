//! End-to-end tests of the front end: each parses a text and checks the tree or the error.

mod ambiguities;
mod errors;
mod grammar;
mod limits;
mod properties;
mod recovery;
mod sketch;
mod tokens;

use super::parser::{Parsed, parse};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Source;

/// Asserts that each script parses to the given tree, written in the notation of [`sketch`].
#[track_caller]
fn assert_trees(cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        let Parsed { script, errors, .. } = parse(text);
        assert!(errors.is_empty(), "{text:?} gave {errors:?}");
        assert_eq!(sketch::of(&script), expected, "for {text:?}");
    }
}

#[track_caller]
fn diagnostic(text: &str) -> Diagnostic {
    let Parsed { script, errors, .. } = parse(text);
    match errors.into_iter().next() {
        None => panic!("{text:?} parsed as {}", sketch::of(&script)),
        Some(error) => error.into_diagnostic(&Source::new("test", text)),
    }
}

/// For each (script, message, text), asserts that the script's first error contains the message and
/// points at the text.
#[track_caller]
fn assert_errors(cases: &[(&str, &str, &str)]) {
    for &(text, message, culprit) in cases {
        let diagnostic = diagnostic(text);
        assert!(diagnostic.message.contains(message), "{text:?} gave {:?}", diagnostic.message);
        assert_eq!(&text[diagnostic.location.unwrap().span.range()], culprit, "for {text:?}");
    }
}
