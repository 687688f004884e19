//! The changes that make a text with errors readable to the grammar.

use super::naming::is_name_character;
use super::token::Kind;
use crate::language::source::Span;

/// A token to be read in place of a stretch of the text, which may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub span: Span,
    pub kind: Kind,
}

impl Patch {
    pub fn skip(span: Span) -> Self {
        Self { span, kind: Kind::Error }
    }
}

/// The patches of one text, in its order.
#[derive(Debug, Default)]
pub struct Patches(Vec<Patch>);

impl Patches {
    /// Whether a complaint about the meaning of `span` may be just an echo of a syntax error:
    /// it is on a patched line, or about a name whose declaration may have been skipped.
    pub fn excuse(&self, span: Span, text: &str) -> bool {
        let mentions_it = |patch: &Patch| {
            let mut words = text[patch.span.range()].split(|it| !is_name_character(it));
            words.any(|word| text.get(span.range()).map(without_dollar) == Some(word))
        };
        self.0.iter().any(|patch| are_close(patch.span, span, text) || mentions_it(patch))
    }

    /// Whether an error on the line of `span` has been patched. A separator only moves an error.
    pub(super) fn have_mended(&self, span: Span, text: &str) -> bool {
        self.0.iter().any(|it| it.kind != Kind::Separator && are_close(it.span, span, text))
    }

    pub(super) fn add(&mut self, patch: Patch) {
        if !patch.span.range().is_empty() {
            self.0.retain(|old| patch.span.to(old.span) != patch.span);
        }
        self.0.push(patch);
        // At one place, a missing operand comes before the closer or separator that showed it up.
        self.0
            .sort_by_key(|patch| (patch.span.start(), patch.span.end(), patch.kind != Kind::Error));
    }

    pub(super) fn in_order(&self) -> impl Iterator<Item = Patch> {
        self.0.iter().copied()
    }
}

fn without_dollar(name: &str) -> &str {
    name.trim_start_matches('$')
}

/// Whether neither a line end nor a `;` lies between two spans.
pub fn are_close(one: Span, other: Span, text: &str) -> bool {
    let gap = one.end().min(other.end())..one.start().max(other.start());
    text.get(gap).is_none_or(|gap| !gap.contains(['\n', '\r', ';']))
}
