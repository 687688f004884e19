//! The replacement text of a substitution: `$1`, `${name}` and backslashes.

use super::error::Problem;
use super::tree::Tree;

pub fn expand<'a>(
    replacement: &str,
    tree: &Tree,
    group_text: impl Fn(usize) -> Option<&'a str>,
    out: &mut String,
    limit: usize,
) -> Result<(), Problem> {
    let mut rest = replacement;
    while let Some(position) = rest.bytes().position(|byte| matches!(byte, b'$' | b'\\')) {
        let (plain, special) = rest.split_at(position);
        out.push_str(plain);
        if let Some(reference) = special.strip_prefix('$') {
            let group;
            (group, rest) = group_reference(reference, tree)?;
            let text = group_text(group).unwrap_or_default();
            if out.len() + text.len() > limit {
                return Err(Problem::TooLongResult(limit));
            }
            out.push_str(text);
        } else {
            let mut escaped = special[1..].chars();
            out.push(match escaped.next().ok_or(Problem::FinalBackslash)? {
                'n' => '\n',
                't' => '\t',
                other => other,
            });
            rest = escaped.as_str();
        }
    }
    out.push_str(rest);
    Ok(())
}

/// The group that the text after a `$` starts with, and the rest of the text.
fn group_reference<'a>(text: &'a str, tree: &Tree) -> Result<(usize, &'a str), Problem> {
    if let Some(named) = text.strip_prefix('{') {
        let (name, rest) = named.split_once('}').ok_or(Problem::Unclosed('{'))?;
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
