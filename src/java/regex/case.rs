//! Case-insensitive matching. In Java it applies only to ASCII letters unless `(?u)` is set.

use regex_syntax::hir::ClassUnicode;

use super::classes::{self, class_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Exact,
    IgnoreAscii,
    IgnoreUnicode,
}

/// Java treats the Turkish `İ` and `ı` as cases of `i`, and Unicode's simple case folding does not.
const TURKISH_I: [char; 2] = ['İ', 'ı'];

impl Case {
    /// Case-folds a character: two characters match if their folded forms are equal.
    fn fold(self, character: char) -> char {
        match self {
            Self::Exact => character,
            Self::IgnoreAscii => character.to_ascii_lowercase(),
            Self::IgnoreUnicode => fold_unicode(character),
        }
    }

    /// Matches `wanted` against the start of `text` under this case rule. Returns how many bytes of
    /// `text` were examined, and whether all of `wanted` matched.
    pub fn common_prefix(self, wanted: &str, text: &str) -> (usize, bool) {
        let mut rest = text.chars();
        let is_whole = wanted
            .chars()
            .all(|it| rest.next().is_some_and(|next| self.fold(next) == self.fold(it)));
        (text.len() - rest.as_str().len(), is_whole)
    }

    /// The set of characters that match `character` under this case rule.
    pub fn variants(self, character: char) -> ClassUnicode {
        self.widen(class_of([character, self.fold(character)]))
    }

    /// Extends `class` with the other-case forms of its members.
    pub fn widen(self, mut class: ClassUnicode) -> ClassUnicode {
        let is_member = |character: &char| classes::contains(&class, *character);
        let others = match self {
            Self::Exact => return class,
            Self::IgnoreAscii => {
                let pairs = ('a'..='z').map(|letter| [letter, letter.to_ascii_uppercase()]);
                class_of(pairs.filter(|pair| pair.iter().any(is_member)).flatten())
            }
            Self::IgnoreUnicode => {
                // Java's rule is one-way: a letter matches if its upper or folded form is a member.
                // So Unicode's table only supplies the candidates.
                let mut candidates = class.clone();
                candidates.case_fold_simple();
                candidates.union(&class_of(TURKISH_I));
                candidates.difference(&class);
                let letters = candidates.iter().flat_map(|range| range.start()..=range.end());
                class_of(letters.filter(|&it| [upper(it), fold_unicode(it)].iter().any(is_member)))
            }
        };
        class.union(&others);
        class
    }
}

/// Converts to upper case, unless that takes several characters (`ß` to `SS`), in which case the
/// letter is unchanged.
fn upper(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
}

fn fold_unicode(letter: char) -> char {
    upper(letter).to_lowercase().next().unwrap_or(letter)
}
