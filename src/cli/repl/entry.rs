//! Where one entry ends and the next begins.

use crate::eval::with_room_to_compile;
use crate::language::syntax::{self, TokenClass, classify};

/// As the last line of an unfinished entry, it drops the entry.
const CLEAR: &str = ":clear";
/// No statement starts with one of these, so a line that does belongs to the line above.
const CONTINUING_TOKENS: &[&str] =
    &["else", "until", "and", "or", ".", "?.", "?", "?:", "&&", "||"];

pub fn is_command(entry: &str) -> bool {
    entry.trim_start().starts_with(':')
}

pub fn is_dropped(entry: &str) -> bool {
    entry.lines().last().is_some_and(|line| line.trim() == CLEAR)
}

/// A paste may start with commands, each of which is an entry of its own.
pub fn split_commands(mut text: &str) -> Vec<&str> {
    let mut entries = Vec::new();
    while let Some((command, rest)) = text.split_once('\n').filter(|_| is_command(text)) {
        entries.push(command.trim_end());
        text = rest;
    }
    entries.push(text.trim_end());
    entries
}

/// Whether the entry needs another line.
pub fn is_unfinished(entry: &str) -> bool {
    let ends_early = || syntax::parse(entry).is_incomplete;
    !is_command(entry) && !is_dropped(entry) && with_room_to_compile(ends_early)
}

/// Whether a space on the next line would be part of a string.
pub fn ends_in_text(entry: &str) -> bool {
    let continued = format!("{entry}\n ");
    classify(&continued).last().is_some_and(|(span, _)| span.end() == continued.len())
}

/// Whether the lines that follow a finished entry carry it on, as `else` and `.map{ … }` do.
pub fn is_continued_by(following: &str) -> bool {
    let first_token = |line: &str| {
        let (span, _) = classify(line).into_iter().find(|it| it.1 != TokenClass::Comment)?;
        Some(CONTINUING_TOKENS.contains(&&line[span.range()]))
    };
    following.lines().find_map(first_token).unwrap_or(false)
}

/// Whether the entry is a method call that lacks its receiver.
pub fn starts_with_dot(entry: &str) -> bool {
    entry.trim_start().strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_bracket_string_or_operator_needs_another_line() {
        for entry in ["[1,", "f(", "if (x) {", "'''a", "4 *", "/* a"] {
            assert!(is_unfinished(entry), "{entry}");
        }
        for entry in ["", "[1]", "1 + * 2", "'a", ":doc (", "[1,\n  :clear"] {
            assert!(!is_unfinished(entry), "{entry}");
        }
    }

    #[test]
    fn only_an_open_string_or_comment_takes_in_the_next_indent() {
        assert!(ends_in_text("'''a") && ends_in_text("f(\"\"\"") && ends_in_text("x =~ /a"));
        assert!(!ends_in_text("['a',") && !ends_in_text("f('a'") && !ends_in_text("{ // a"));
    }

    #[test]
    fn a_continuing_line_may_follow_comments_and_blank_lines() {
        assert!(is_continued_by("\n// why\n  .map{ it }\n") && is_continued_by("else {"));
        assert!(!is_continued_by("elsewhere") && !is_continued_by("1\n.x") && !is_continued_by(""));
    }
}
