//! Decides where one entry ends and the next begins. An entry is what the REPL runs in one go: a
//! command, or one or more lines of code.

use crate::eval::with_room_to_compile;
use crate::language::syntax::{self, TokenClass, classify};

/// Typing this as the last line of an unfinished entry discards the entry.
const CLEAR: &str = ":clear";
/// An entry with fewer bytes than this is parsed after every line, so that a syntax error is
/// reported at once.
const LONG_ENTRY: usize = 1000;
/// No statement can start with one of these tokens, so a line that does continues the line above.
const CONTINUING_TOKENS: &[&str] =
    &["else", "until", "and", "or", ".", "?.", "?", "?:", "&&", "||"];

pub fn is_command(entry: &str) -> bool {
    entry.trim_start().starts_with(':')
}

pub fn is_dropped(entry: &str) -> bool {
    entry.lines().last().is_some_and(|line| line.trim() == CLEAR)
}

/// Splits pasted text into its leading commands, one entry each, and the code that follows them.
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

/// How many of the `following` lines can be added to an unfinished entry without parsing it again,
/// because none of them can be its last.
///
/// Parsing a long paste after every line would take quadratic time. The lookahead is as long as the
/// entry, so the entry roughly doubles between one parse and the next.
pub fn lines_that_cannot_finish(entry: &str, following: &str) -> usize {
    if entry.len() < LONG_ENTRY {
        return 0;
    }
    let text = format!("{entry}{}", &following[..following.floor_char_boundary(entry.len())]);
    let end = first_possible_end(&text, entry.len()).or(text.rfind('\n')).unwrap_or(0);
    text.get(entry.len()..end).map_or(0, |lines| lines.matches('\n').count())
}

/// The offset of the first newline from `start` on that could end a statement. Such a newline is
/// outside all brackets, strings and comments, and has no operator next to it.
fn first_possible_end(text: &str, start: usize) -> Option<usize> {
    let (mut depth, mut gap_start, mut wants_operand) = (0_usize, start, false);
    for (span, class) in classify(text) {
        let word = &text[span.range()];
        if depth == 0
            && !wants_operand
            && !CONTINUING_TOKENS.contains(&word)
            && let Some(offset) = text.get(gap_start..span.start()).and_then(|gap| gap.find('\n'))
        {
            return Some(gap_start + offset);
        }
        depth += usize::from(class == TokenClass::OpeningBracket);
        depth -= usize::from(class == TokenClass::ClosingBracket && depth > 0);
        if class != TokenClass::Comment {
            wants_operand = class == TokenClass::Operator && !matches!(word, ";" | "++" | "--");
        }
        gap_start = span.end().max(start);
    }
    None
}

/// Whether the entry ends inside a string, regex or comment, where indenting would change the text.
pub fn ends_in_text(entry: &str) -> bool {
    let continued = format!("{entry}\n ");
    classify(&continued).last().is_some_and(|(span, _)| span.end() == continued.len())
}

/// Whether the lines that follow a finished entry continue it, as `else` and `.map{ … }` do.
pub fn is_continued_by(following: &str) -> bool {
    let first_token = |line: &str| {
        let (span, _) = classify(line).into_iter().find(|it| it.1 != TokenClass::Comment)?;
        Some(CONTINUING_TOKENS.contains(&&line[span.range()]))
    };
    following.lines().find_map(first_token).unwrap_or(false)
}

/// Whether the entry starts like `.size()`, and so applies to the last result.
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
    fn a_long_entry_takes_lines_up_to_the_one_that_may_end_it() {
        let long = |opening: &str, line: &str| opening.to_owned() + &line.repeat(LONG_ENTRY);
        assert_eq!(lines_that_cannot_finish(&long("[", "1,\n"), "2,\n']',\n3]\n4\n"), 2);
        assert_eq!(lines_that_cannot_finish(&long("", "1 +\n"), "2\n  .abs()\n3\n"), 1);
        assert_eq!(lines_that_cannot_finish(&long("'''", "a\n"), "b\nc\nd"), 1);
        assert_eq!(lines_that_cannot_finish("[1,\n", "2,\n3,\n4]\n"), 0);
    }

    #[test]
    fn a_continuing_line_may_follow_comments_and_blank_lines() {
        assert!(is_continued_by("\n// why\n  .map{ it }\n") && is_continued_by("else {"));
        assert!(!is_continued_by("elsewhere") && !is_continued_by("1\n.x") && !is_continued_by(""));
    }
}
