//! Tests of lexing numbers, strings, regexes, comments and identifiers.

use super::{assert_errors, assert_trees};
use crate::java::text::surrogate;
use crate::language::syntax::{KEYWORDS, is_identifier};

#[test]
fn numbers_take_a_base_underscores_and_a_suffix() {
    assert_trees(&[
        ("[1_000, 010, 0xff, 0B101, 0x1D]", "[1000, 10, 255, 5, 29]"),
        ("[3L, 3D, 2.5D, 1_0.50, -0.5]", "[3L, 3D, 2.5D, 10.50, -0.5]"),
        ("[0xffffffff, -0x80000000, 0xffffffffffffffffL]", "[-1, -2147483648, -1L]"),
        ("[2147483647, 9223372036854775807L]", "[2147483647, 9223372036854775807L]"),
    ]);
}

#[test]
fn numbers_out_of_range_are_errors() {
    assert_errors(&[
        ("-2147483648", "too large for an int", "2147483648"),
        ("0x100000000", "too large for an int", "0x100000000"),
        ("9223372036854775808L", "too large for a long", "9223372036854775808L"),
        ("0x", "expected digits", "0x"),
        ("$1000", "go up to `$999`", "$1000"),
    ]);
}

#[test]
fn a_number_after_a_dot_has_no_fraction() {
    assert_trees(&[("m.1.2", "(. (. m 1) 2)"), ("1.5.abs", "(. 1.5 'abs')")]);
}

#[test]
fn strings_know_five_escapes() {
    assert_trees(&[
        (r"'\t\b\n\r\f'", "'\t\u{8}\n\r\u{c}'"),
        (r"'\'\\\u0041$x'", r"''\u0041$x'"),
        ("''", "''"),
        ("'''a'b\r\nc'''", "'a'b\r\nc'"),
    ]);
}

#[test]
fn double_quotes_interpolate() {
    assert_trees(&[
        (r#""$a.b $12c \$d""#, "(template [a, '.b ', $12, 'c $d'])"),
        (r#""$é…""#, "(template [é, '…'])"),
        (
            r#""<${ f{ "}" }; 1 }>""#,
            "(template ['<', {(call f [(closure {(template ['}'])})]); 1}, '>'])",
        ),
        ("\"\"\"\"a\" ${1\n2}\"\"\"", "(template ['\"a\" ', {1; 2}])"),
    ]);
}

#[test]
fn regexes_keep_backslashes_and_lone_dollars() {
    assert_trees(&[
        (r"/\d\/\$a$b$/ig", r"(regex ['\d/\$a', b, '$'] ig)"),
        (r"s/(a)\\/$1\n${b}/r", r"(s ['(a)\\'] [$1, '\n', {b}] r)"),
        ("s///", "(s [] [])"),
    ]);
}

#[test]
fn text_is_imported() {
    let text = "\u{10ffff}\u{10f800}\u{ffff}";
    assert_trees(&[(&format!("'{text}'"), &format!("'{}'", surrogate::import(text)))]);
}

#[test]
fn comments_and_a_first_shebang_line_are_skipped() {
    assert_trees(&[
        ("#!/usr/bin/env jactl\na // b\n/* c */ d", "a; d"),
        ("a /*/ one\ntwo */ - b", "(a - b)"),
    ]);
    assert_errors(&[("a\n#!b", "unexpected character", "#")]);
}

#[test]
fn every_kind_of_line_end_divides_statements() {
    assert_trees(&[("a\r\nb\rc // d\re", "a; b; c; e")]);
}

#[test]
fn negated_words_need_a_word_boundary() {
    assert_trees(&[("!inside", "(! inside)"), ("a !in b", "(a !in b)"), ("!iné", "(! iné)")]);
}

#[test]
fn identifiers_are_single_names() {
    for name in ["x", "_x", "s", "größe", "iffy", "£5", "this"] {
        assert!(is_identifier(name), "{name}");
    }
    for other in ["", "_", "2x", "$x", "a b", " a", "a.b", "a…"].iter().chain(KEYWORDS) {
        assert!(!is_identifier(other), "{other}");
    }
}

#[test]
fn broken_text_is_still_classified() {
    use crate::language::syntax::TokenClass::*;
    let text = "int a = @ m.if / 2) // c\nprint /x$a/ + \"${";
    let classes: Vec<_> = crate::language::syntax::classify(text)
        .into_iter()
        .map(|(span, class)| (&text[span.range()], class))
        .collect();
    #[rustfmt::skip]
    assert_eq!(classes, [
        ("int", Type), ("a", Name), ("=", Operator), ("m", Name), (".", Operator), ("if", Name),
        ("/", Operator), ("2", Number), (")", ClosingBracket), ("// c", Comment),
        ("print", Keyword), ("/", Regex), ("x", Regex), ("$a", Name), ("/", Regex),
        ("+", Operator), ("\"", String), ("${", OpeningBracket),
    ]);
}
