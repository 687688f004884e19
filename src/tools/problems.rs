//! Errors and warnings, each with a range in the document's own text.

use std::ops::Range;
use std::sync::Arc;

use super::document::Document;
use crate::language::diagnostic::{Diagnostic, Severity, suggested_name};
use crate::language::source::Location;
use crate::language::syntax::is_name_character;

/// An error or warning, as `--check` would report it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What to underline. It is empty where something is missing.
    pub range: Range<usize>,
    /// Whether it is an error, and not a warning.
    pub is_error: bool,
    /// What is wrong.
    pub message: String,
    /// Suggestions for fixing the problem.
    pub hints: Vec<String>,
    /// Another range that explains the problem, such as an opening bracket, with its label.
    pub related: Option<(Range<usize>, String)>,
    /// The range of a misspelt name, and the name that was probably meant.
    pub fix: Option<(Range<usize>, String)>,
}

impl Document<'_> {
    /// The problems of the text, and the errors in the class files that it loads.
    pub fn problems(&self) -> Vec<Problem> {
        self.analysis().diagnostics.iter().filter_map(|it| self.problem(it)).collect()
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Option<Problem> {
        let Diagnostic { severity, message, location, related, hints, .. } = diagnostic.clone();
        let (at, is_error) = (location?, severity == Severity::Error);
        if !Arc::ptr_eq(&at.source, &self.source) {
            let message = format!("in {}:{}: {message}", at.source.name, at.line());
            let range = self.first_use_of_file(&at);
            return is_error.then_some(Problem {
                range,
                is_error,
                message,
                hints,
                related: None,
                fix: None,
            });
        }
        let related = related.map(|(span, label)| (span.range(), label));
        let fix = hints.iter().find_map(|hint| fix(&at, hint));
        Some(Problem { range: at.span.range(), is_error, message, hints, related, fix })
    }

    /// The first name in this text that is declared in another file, or else the text's start.
    fn first_use_of_file(&self, other: &Location) -> Range<usize> {
        let mut own = self.own_occurrences();
        let first = own.find(|it| {
            let declaration = self.analysis().definition(it).and_then(|definition| definition.at);
            declaration.is_some_and(|at| Arc::ptr_eq(&at.source, &other.source))
        });
        first.map_or(0..0, |it| it.at.span.range())
    }
}

/// Turns a "did you mean" hint into an edit.
fn fix(at: &Location, hint: &str) -> Option<(Range<usize>, String)> {
    // The span may hold more than the name, as with `$totl` or `'totl'`.
    let written = &at.source.text[at.span.range()];
    let start = at.span.start() + written.find(is_name_character)?;
    let name = written.trim_matches(|it| !is_name_character(it));
    Some((start..start + name.len(), suggested_name(hint, name)?.to_owned()))
}
