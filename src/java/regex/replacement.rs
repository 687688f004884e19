//! Expands the replacement string of a substitution: `$1`, `${name}` and backslash escapes.

use super::error::{Problem, RegexError};
use super::tree::Tree;
use super::{Groups, Pattern};

/// Where a piece of a replacement string came from, which decides how `$` and `\` in it are
/// treated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provenance {
    /// Literal source text: `$` must refer to a group, and `\` escapes the next character.
    Written,
    /// The value of an interpolated expression, such as `C:\temp` or `$5`. It is copied as is,
    /// except for `\$` and references to groups that exist.
    Interpolated,
}

impl Pattern {
    /// Expands `replacement` for one match in `text`, substituting its `groups`, and passes the
    /// result to `write` piece by piece.
    pub fn expand<E: From<RegexError>>(
        &self,
        (replacement, provenance): (&str, Provenance),
        (text, groups): (&str, &Groups),
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let group_text = |index| groups.get(index).and_then(|range| text.get(range));
        let mut rest = replacement;
        while let Some(position) = rest.bytes().position(|byte| matches!(byte, b'$' | b'\\')) {
            write(&rest[..position])?;
            let (sign, after) = rest[position..].split_at(1);
            let meaning = match (sign, provenance) {
                ("$", _) => group_reference(after, &self.tree)
                    .map(|(group, rest)| (group_text(group).unwrap_or_default(), rest)),
                (_, Provenance::Interpolated) if !after.starts_with('$') => Ok((sign, after)),
                _ => escape(after),
            };
            let piece;
            (piece, rest) = match (meaning, provenance) {
                (Ok(meaning), _) => meaning,
                (Err(_), Provenance::Interpolated) => (sign, after),
                (Err(problem), _) => Err(RegexError::in_replacement(replacement, problem))?,
            };
            write(piece)?;
        }
        write(rest)
    }
}

/// Decodes an escape, given the text after its `\`. Returns the character and the remaining text.
fn escape(text: &str) -> Result<(&str, &str), Problem> {
    let first = text.chars().next().ok_or(Problem::FinalBackslash)?;
    Ok(match text.split_at(first.len_utf8()) {
        ("n", rest) => ("\n", rest),
        ("t", rest) => ("\t", rest),
        itself => itself,
    })
}

/// Parses a group reference, given the text after its `$`. Returns the group's index and the
/// remaining text.
fn group_reference<'a>(text: &'a str, tree: &Tree) -> Result<(usize, &'a str), Problem> {
    if let Some(named) = text.strip_prefix('{') {
        let length = named.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (name, rest) = named.split_at(length);
        let rest = rest.strip_prefix('}').ok_or(Problem::BareDollar)?;
        let group = tree.group_names.get(name);
        return Ok((*group.ok_or_else(|| Problem::NoSuchGroup(format!("'{name}'")))?, rest));
    }
    // Take digits only while they form the number of an existing group: with one group, `$12` means
    // `$1` followed by `2`.
    let (mut group, mut length) = (0, 0);
    for digit in text.bytes().take_while(u8::is_ascii_digit) {
        let longer = group * 10 + usize::from(digit - b'0');
        if longer < tree.group_count {
            (group, length) = (longer, length + 1);
        } else if length == 0 {
            return Err(Problem::NoSuchGroup(longer.to_string()));
        } else {
            break;
        }
    }
    if length == 0 { Err(Problem::BareDollar) } else { Ok((group, &text[length..])) }
}
