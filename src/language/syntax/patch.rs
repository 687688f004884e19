//! Patches: the edits to the token stream by which error recovery makes an invalid script parse.

use super::naming::is_name_character;
use super::token::Kind;
use crate::language::source::Span;

/// Replaces the text in `span` with one token of the given kind. An empty span is an insertion.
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

/// All the patches applied to one script, in source order.
#[derive(Debug, Default)]
pub struct Patches(Vec<Patch>);

impl Patches {
    /// Whether a semantic error at `span` may be only a consequence of a syntax error, and so
    /// should be suppressed. That is so if it is on a patched line, or concerns a name that occurs
    /// in skipped text, where its declaration may have been.
    pub fn may_have_caused(&self, span: Span, text: &str) -> bool {
        let mentions_it = |patch: &Patch| {
            let mut words = text[patch.span.range()].split(|it| !is_name_character(it));
            words.any(|word| text.get(span.range()).map(without_dollar) == Some(word))
        };
        self.0.iter().any(|patch| are_on_same_line(patch.span, span, text) || mentions_it(patch))
    }

    /// Whether a patch has already repaired an error on the line of `span`. An inserted separator
    /// does not count, because it only moves an error to the line where it belongs.
    pub(super) fn have_repaired(&self, span: Span, text: &str) -> bool {
        self.0.iter().any(|it| it.kind != Kind::Separator && are_on_same_line(it.span, span, text))
    }

    pub(super) fn add(&mut self, patch: Patch) {
        if !patch.span.range().is_empty() {
            self.0.retain(|old| patch.span.to(old.span) != patch.span);
        }
        self.0.push(patch);
        // At the same offset, an inserted error operand must precede an inserted closing bracket or
        // separator, so that `f(1,` becomes `f(1, ‹error›)`.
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

/// Whether two spans are on the same line with no `;` between them.
pub fn are_on_same_line(one: Span, other: Span, text: &str) -> bool {
    let gap = one.end().min(other.end())..one.start().max(other.start());
    text.get(gap).is_none_or(|gap| !gap.contains(['\n', '\r', ';']))
}
