//! Tests of the formatter, from text to text.

mod generated;
mod layout;

use crate::language::syntax::parse;

/// The formatted text, which must have the same tree, and must not change when formatted again.
#[track_caller]
fn formatted(text: &str) -> String {
    let format = |text| super::format("test", text).unwrap_or_else(|it| panic!("{it}\n{text}"));
    let once = format(text);
    assert_eq!(format(&once), once, "a second run changed the result for:\n{text}");
    assert_eq!(tree(&once), tree(text), "the tree changed for:\n{text}");
    once
}

/// The tree, without its spans.
fn tree(text: &str) -> String {
    let tree = format!("{:?}", parse(text.trim_start_matches('\u{feff}')).script);
    tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}
