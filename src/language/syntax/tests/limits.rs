//! Tests that deeply nested scripts are rejected before they can overflow the stack, and that long
//! flat ones are accepted.

use super::diagnostic;
use crate::language::syntax::parser::parse;

const LONG: usize = 20_000;

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

fn numbered(item: impl Fn(usize) -> String, separator: &str) -> String {
    (0..LONG).map(item).collect::<Vec<_>>().join(separator)
}

#[test]
fn brackets_nest_up_to_the_limit() {
    for (open, close) in [("(", ")"), ("[", "]"), ("f{", "}")] {
        assert!(parse(&nested(open, close, 800)).errors.is_empty(), "{open}");
        assert!(diagnostic(&nested(open, close, 1_001)).message.contains("limit of 1000"));
    }
    assert!(parse(&nested("(", ")", 1_000)).errors.is_empty());
    assert!(diagnostic(&nested("\"${", "}\"", LONG)).message.contains("limit of 1000"));
}

#[test]
fn trees_that_grow_tall_without_brackets_are_refused() {
    for prefix in ["- ", "not ", "a = ", "a ? b : ", "if (a) ", "while (a) ", "(int)"] {
        assert!(
            diagnostic(&nested(prefix, "", LONG)).message.contains("limit of 2500"),
            "{prefix}"
        );
    }
    for suffix in [".b", "()", "[0]", " as int", " =~ b", " as int + 1"] {
        assert!(
            diagnostic(&nested("", suffix, LONG)).message.contains("limit of 2500"),
            "{suffix}"
        );
    }
}

#[test]
fn height_adds_up_through_brackets() {
    let chain = ".b".repeat(1_000);
    for (open, close) in [("1 + 2 + (", ")"), ("f(){", "}"), ("switch { [${", "}] -> 1 }")] {
        let text = nested(open, &format!("{close}{chain}"), 3);
        assert!(diagnostic(&text).message.contains("limit of 2500"), "{open}");
    }
}

#[test]
fn flat_constructs_have_no_limit() {
    for text in [
        numbered(|i| i.to_string(), " + "),
        numbered(|i| format!("def a{i}"), "\n"),
        numbered(|i| format!("if (a) {i}"), " else "),
        format!("[{}]", numbered(|i| format!("k{i}: 1"), ",")),
        format!("switch {{ {} }}", numbered(|i| format!("{i} -> 1"), " ")),
        format!("'{}'", "é\\n\"".repeat(LONG)),
    ] {
        assert!(parse(&text).errors.is_empty(), "{text:.40}");
    }
}
