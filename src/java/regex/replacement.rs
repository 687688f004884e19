//! The replacement text of a substitution: `$1`, `${name}` and backslashes.

use super::error::{Problem, RegexError};
use super::tree::Tree;
use super::{Groups, Pattern};

/// Where a part of a replacement comes from, which decides what is special in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provenance {
    /// Written as a replacement: `$` must refer to a group, and `\` escapes what follows it.
    Written,
    /// A value, such as `C:\temp` or `$5`. Only `\$` and a reference to a real group are special.
    Interpolated,
}

impl Pattern {
    /// Hands `replacement` to `write` in pieces, with the groups of a match in `text` filled in.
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

/// The character that the text after a `\` starts with, and the rest of the text.
fn escape(text: &str) -> Result<(&str, &str), Problem> {
    let first = text.chars().next().ok_or(Problem::FinalBackslash)?;
    Ok(match text.split_at(first.len_utf8()) {
        ("n", rest) => ("\n", rest),
        ("t", rest) => ("\t", rest),
        itself => itself,
    })
}

/// The group that the text after a `$` starts with, and the rest of the text.
fn group_reference<'a>(text: &'a str, tree: &Tree) -> Result<(usize, &'a str), Problem> {
    if let Some(named) = text.strip_prefix('{') {
        let length = named.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (name, rest) = named.split_at(length);
        let rest = rest.strip_prefix('}').ok_or(Problem::BareDollar)?;
        let group = tree.group_names.get(name);
        return Ok((*group.ok_or_else(|| Problem::NoSuchGroup(format!("'{name}'")))?, rest));
    }
    // Digits count only while they name a group: with one group, `$12` is `$1` and `2`.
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
