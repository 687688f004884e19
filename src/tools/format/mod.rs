//! The source code formatter. Start at [`format()`].
//!
//! `statement`, `expression` and `chain` walk the AST, and decide only the whitespace between
//! tokens: nothing, a space or a newline. `printer` copies the tokens and comments themselves from
//! the source, as prepared by `words`, so a layout rule cannot alter or drop one. Finally,
//! `columns` restores the author's vertical alignment.

mod chain;
mod columns;
mod expression;
mod printer;
mod statement;
#[cfg(test)]
mod tests;
mod words;

use self::printer::Printer;
use self::words::Words;
use crate::Error;
use crate::eval::with_room_to_compile;
use crate::language::source::Source;
use crate::language::syntax::token::Kind;
use crate::language::syntax::{Parsed, parse};

/// Formatting reaches a fixed point in two or three passes. This limit only guards against a bug
/// that makes it oscillate.
const MAX_PASSES: usize = 12;

/// Formats a script, preserving its newline style and any byte order mark.
///
/// Fails if the script has syntax errors. `name` is the file name to use in those errors.
pub fn format(name: &str, text: &str) -> Result<String, Error> {
    let source = Source::new(name, text);
    let byte_order_mark = &text[..text.len() - source.text.len()];
    with_room_to_compile(|| {
        let parsed = parse(&source.text);
        if !parsed.errors.is_empty() {
            let errors = parsed.errors.into_iter().map(|error| error.into_diagnostic(&source));
            return Err(Error::compiling(errors.collect()));
        }
        let formatted = format_parsed(&source, &parsed).ok_or_else(|| {
            Error::new(format!("cannot format {name} without changing what it means"))
        })?;
        Ok(byte_order_mark.to_owned() + &formatted)
    })
}

/// Formats repeatedly until the text stops changing, which makes formatting idempotent. One pass is
/// not enough: the next pass treats a line wrapped for width as the author's own break, and may
/// break other lines to match. Returns `None` if the result would differ in meaning, or never
/// settles.
fn format_parsed(original: &Source, parsed: &Parsed) -> Option<String> {
    let newline = newline_style(&original.text);
    let original_words = Words::new(&original.text, parsed);
    let mut text = lay_out(parsed, &original_words, newline);
    if text == original.text {
        return Some(text);
    }
    for _ in 0..MAX_PASSES {
        let reparsed = parse(&text);
        if !reparsed.errors.is_empty() {
            return None;
        }
        let words = Words::new(&text, &reparsed);
        let next = lay_out(&reparsed, &words, newline);
        if next == text {
            let is_equivalent = are_equivalent((&original.text, parsed), (&text, &reparsed));
            return is_equivalent.then(|| columns::restore(&original_words, &words));
        }
        text = next;
    }
    None
}

fn lay_out(parsed: &Parsed, words: &Words, newline: &str) -> String {
    let arena = pretty::Arena::new();
    let mut printer = Printer::new(&arena, words);
    printer.script(&parsed.script);
    printer.render(newline)
}

fn newline_style(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The formatter's safety check: whether two texts have the same syntax tree and the same comments.
///
/// Comparing tokens is enough, because the grammar sees only tokens, in which significant newlines
/// have already become separators.
fn are_equivalent((old_text, old): (&str, &Parsed), (new_text, new): (&str, &Parsed)) -> bool {
    meaningful_tokens(old_text, old) == meaningful_tokens(new_text, new)
        && comment_lines(old_text, old).eq(comment_lines(new_text, new))
}

/// The tokens in a normal form for comparison: any run of newlines and semicolons between two
/// statements becomes one separator, and the rest are dropped.
fn meaningful_tokens<'t>(text: &'t str, parsed: &Parsed) -> Vec<(Kind, &'t str)> {
    let mut tokens: Vec<(Kind, &str)> = Vec::new();
    let mut is_separated = false;
    for token in &parsed.tokens {
        if token.kind.ends_statement() {
            let is_first = |&(last, _): &(Kind, _)| last.opens_statements() || last == Kind::Arrow;
            is_separated = !tokens.last().is_none_or(is_first);
            continue;
        }
        if std::mem::take(&mut is_separated) && token.kind != Kind::CloseBrace {
            tokens.push((Kind::Separator, ""));
        }
        tokens.push((token.kind, token.text(text)));
    }
    tokens
}

fn comment_lines<'t>(text: &'t str, parsed: &Parsed) -> impl Iterator<Item = &'t str> {
    let lines = parsed.comments.iter().flat_map(|span| text[span.range()].split(['\n', '\r']));
    lines.map(str::trim).filter(|line| !line.is_empty())
}
