//! Property tests: parsing and highlighting any text never panics, and every span is a valid range
//! of that text.

use proptest::prelude::*;
use proptest::sample::select;

use crate::language::source::Source;
use crate::language::syntax::{KEYWORDS, parser::parse};
use crate::testing::seeded;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "?[", "${", "'", "\"", "'''", "\"\"\"", "/", "s/", "/*", "*/",
    "//", "\\", "$", "$1", "#!", ".", "?.", ",", ";", ":", "->", "=", "=~", "?", "!", "+", "-",
    "++", "*", "_", "a", "A", "é", "…", "1", "0x", "1.5", " ", "\n", "\r",
];

fn script_like_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        6 => select(FRAGMENTS).prop_map(str::to_owned),
        2 => select(KEYWORDS).prop_map(|keyword| format!("{keyword} ")),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn an_error_points_into_the_text(text in script_like_text()) {
        for error in parse(&text).errors {
            let diagnostic = error.into_diagnostic(&Source::new("test", &text));
            let related = diagnostic.related.map(|(span, _)| span);
            for span in related.into_iter().chain([diagnostic.location.unwrap().span]) {
                prop_assert!(text.get(span.range()).is_some());
            }
        }
    }

    #[test]
    fn classes_are_in_order_and_never_overlap(text in script_like_text()) {
        let mut end = 0;
        for (span, _) in crate::language::syntax::classify(&text) {
            prop_assert!(span.start() >= end && text.get(span.range()).is_some());
            end = span.end();
        }
    }
}
