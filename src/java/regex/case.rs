//! Matching without regard to case, which in Java covers only ASCII unless `(?u)` is set.

use std::sync::LazyLock;

use regex_syntax::hir::ClassUnicode;

use super::classes::{self, class_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Exact,
    IgnoreAscii,
    IgnoreUnicode,
}

/// Each letter that has a case, with its upper and folded forms. The table of `regex-syntax` would
/// do, but its thousands of pointers are relocated at every start of the program.
static UNICODE_CASES: LazyLock<Vec<[char; 3]>> = LazyLock::new(|| {
    let cased = classes::from_rust_syntax(r"\p{Cased}");
    let letters = cased.iter().flat_map(|range| range.start()..=range.end());
    letters.map(|letter| [letter, upper(letter), fold_unicode(letter)]).collect()
});

impl Case {
    /// Gives the same answer for characters that count as the same.
    fn fold(self, character: char) -> char {
        match self {
            Self::Exact => character,
            Self::IgnoreAscii => character.to_ascii_lowercase(),
            Self::IgnoreUnicode => fold_unicode(character),
        }
    }

    /// How many bytes at the start of `text` agree with `wanted`, and whether that is all of it.
    pub fn common_prefix(self, wanted: &str, text: &str) -> (usize, bool) {
        let mut rest = text.chars();
        let is_whole = wanted
            .chars()
            .all(|it| rest.next().is_some_and(|next| self.fold(next) == self.fold(it)));
        (text.len() - rest.as_str().len(), is_whole)
    }

    /// The characters that match the given one.
    pub fn variants(self, character: char) -> ClassUnicode {
        self.widen(class_of([character, self.fold(character)]))
    }

    /// Adds the characters whose other case is in the class.
    pub fn widen(self, mut class: ClassUnicode) -> ClassUnicode {
        let is_member = |character: &char| classes::contains(&class, *character);
        let others = match self {
            Self::Exact => return class,
            Self::IgnoreAscii => {
                let pairs = ('a'..='z').map(|letter| [letter, letter.to_ascii_uppercase()]);
                class_of(pairs.filter(|pair| pair.iter().any(is_member)).flatten())
            }
            Self::IgnoreUnicode => {
                let letters = UNICODE_CASES.iter().filter(|forms| forms.iter().any(is_member));
                class_of(letters.map(|[letter, ..]| *letter))
            }
        };
        class.union(&others);
        class
    }
}

/// The upper case if it is one character: `ß` stays as it is.
fn upper(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
}

fn fold_unicode(letter: char) -> char {
    upper(letter).to_lowercase().next().unwrap_or(letter)
}
