//! Lays out a script in the one standard way.
//!
//! `statement`, `expression` and `chain` walk the tree and decide what goes between the tokens:
//! nothing, a space or a line end. The tokens themselves, and the comments, come straight from the
//! text by way of `words` and `printer`, so no rule can respell or drop one. Last, `columns`
//! restores what the author had lined up.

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

/// A layout settles in two or three passes. This only guards against one that never does.
const MAX_PASSES: usize = 12;

/// The script laid out, with its own line ends and any byte-order mark.
///
/// It fails if the script has syntax errors, in which `name` stands for the file.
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

/// A line that one pass breaks for its width is, to the next pass, the author's choice, and may
/// lead it to break others. So passes follow until one changes nothing.
fn format_parsed(original: &Source, parsed: &Parsed) -> Option<String> {
    let line_end = first_line_end(&original.text);
    let original_words = Words::new(&original.text, parsed);
    let mut text = lay_out(parsed, &original_words, line_end);
    if text == original.text {
        return Some(text);
    }
    for _ in 0..MAX_PASSES {
        let reparsed = parse(&text);
        if !reparsed.errors.is_empty() {
            return None;
        }
        let words = Words::new(&text, &reparsed);
        let next = lay_out(&reparsed, &words, line_end);
        if next == text {
            let is_faithful = says_the_same((&original.text, parsed), (&text, &reparsed));
            return is_faithful.then(|| columns::restore(&original_words, &words));
        }
        text = next;
    }
    None
}

fn lay_out(parsed: &Parsed, words: &Words, line_end: &str) -> String {
    let arena = pretty::Arena::new();
    let mut printer = Printer::new(&arena, words);
    printer.script(&parsed.script);
    printer.render(line_end)
}

fn first_line_end(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Whether two texts have the same tree and the same comments.
///
/// The grammar sees nothing but tokens, in which the meaning of every line end is already settled.
/// So the same tokens give the same tree.
fn says_the_same((old_text, old): (&str, &Parsed), (new_text, new): (&str, &Parsed)) -> bool {
    meaningful_tokens(old_text, old) == meaningful_tokens(new_text, new)
        && comment_lines(old_text, old).eq(comment_lines(new_text, new))
}

/// The tokens, with one separator between two statements, however that was written.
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
