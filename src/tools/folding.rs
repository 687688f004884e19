//! The regions that an editor can fold. They come from the tokens, so syntax errors do not matter.

use std::ops::Range;

use super::document::Document;
use crate::language::syntax::{TokenClass, classify};

/// A region of two or more lines. Folding leaves its first line visible.
pub struct Fold {
    /// The first and the last line, counted from 0.
    pub lines: (u32, u32),
    /// What the region holds.
    pub kind: FoldKind,
}

/// What a [`Fold`] holds. Editors use it for commands such as "fold all comments".
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FoldKind {
    /// The text between two brackets, without the line of the closing bracket.
    Brackets,
    /// A block comment, or comments on consecutive lines.
    Comment,
    /// Imports on consecutive lines.
    Imports,
}

impl Document<'_> {
    /// The regions that can be folded, in the order of their first lines.
    pub fn folds(&self) -> Vec<Fold> {
        let text = &self.source.text;
        let line = |offset: usize| self.source.editor_position(offset).0;
        let (mut folds, mut open_lines) = (Vec::<Fold>::new(), Vec::new());
        let mut previous_line = None;
        for (span, class) in classify(text) {
            let Range { start, end } = span.range();
            let (first, last) = (line(start), line(end));
            let starts_line = previous_line.replace(last) != Some(first);
            let kind = match class {
                TokenClass::OpeningBracket => {
                    open_lines.push(first);
                    continue;
                }
                TokenClass::ClosingBracket if let Some(open) = open_lines.pop() => {
                    let lines = (open, first.saturating_sub(1));
                    folds.push(Fold { lines, kind: FoldKind::Brackets });
                    continue;
                }
                TokenClass::Comment if starts_line => FoldKind::Comment,
                TokenClass::Keyword if &text[start..end] == "import" => FoldKind::Imports,
                _ => continue,
            };
            match folds.last_mut() {
                Some(run) if run.kind == kind && run.lines.1 + 1 == first => run.lines.1 = last,
                _ => folds.push(Fold { lines: (first, last), kind }),
            }
        }
        folds.retain(|fold| fold.lines.0 < fold.lines.1);
        folds.sort_by_key(|fold| (fold.lines.0, u32::MAX - fold.lines.1));
        folds.dedup_by_key(|fold| fold.lines.0);
        folds
    }
}
