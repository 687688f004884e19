//! End-to-end tests of the formatter: examples in `layout.rs`, and a property test in
//! `generated.rs`.

mod generated;
mod layout;

use crate::language::syntax::parse;

/// Formats `text`, and asserts that the syntax tree is unchanged and that formatting is idempotent.
#[track_caller]
fn formatted(text: &str) -> String {
    let format = |text| super::format("test", text).unwrap_or_else(|it| panic!("{it}\n{text}"));
    let once = format(text);
    assert_eq!(format(&once), once, "a second run changed the result for:\n{text}");
    assert_eq!(tree(&once), tree(text), "the tree changed for:\n{text}");
    once
}

/// A debug dump of the script's syntax tree with the spans removed, for comparing two layouts.
fn tree(text: &str) -> String {
    let tree = format!("{:?}", parse(text.trim_start_matches('\u{feff}')).script);
    tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}
