//! Tests of finding, parsing and merging options.

use super::{ScriptOptions, find_options_line, split_words};
use crate::Mode;

fn line_of(script: &str) -> Option<&str> {
    find_options_line(script).map(|range| &script[range])
}

/// The options that take effect, spelled out.
fn merged(command_line: &str, line: &str) -> Result<String, String> {
    let options = ScriptOptions::parse(command_line)
        .and_then(|options| options.with_line_of("s.jactl", &format!("// options: {line}")))
        .map_err(|error| error.message().to_owned())?;
    let words = options.given.iter().map(|(row, value)| format!("{}{value}", row.spelling));
    Ok(words.collect::<Vec<_>>().join(" "))
}

#[test]
fn the_line_may_follow_any_comments() {
    assert_eq!(line_of("#!/bin/jactl\r\n\r\n/* a\n b */ // c\r\n//options:  -n \r\n1"), Some("-n"));
    assert_eq!(line_of("// options: BFS or DFS\n// options: -p"), Some("-p"));
}

#[test]
fn a_line_after_code_or_inside_a_block_comment_is_only_a_comment() {
    assert_eq!(line_of("1\n// options: -n"), None);
    assert_eq!(line_of("/*\n// options: -n\n*/"), None);
    assert_eq!(line_of("/* unclosed\n// options: -n"), None);
}

#[test]
fn quotes_group_words_and_backslashes_are_plain() {
    assert_eq!(split_words(r#" -F \t a="b' c" '' "#).unwrap(), ["-F", r"\t", "a=b' c", ""]);
    assert!(split_words("-V name=O'Brien").is_err());
}

#[test]
fn short_options_join_and_values_attach() {
    assert_eq!(merged("", "-paF= --skip=2 -V=x -k a").unwrap(), "-p -a -F= --skip2 -Vx -ka");
}

#[test]
fn a_line_skips_the_options_that_only_the_executable_has() {
    let line = "--in-place=.bak -gnap.jactl -En --timeout 5 --sandbox -- -p";
    assert_eq!(merged("", line).unwrap(), "-n");
    assert!(merged("--in-place", "-n").unwrap_err().contains("--in-place"));
}

#[test]
fn a_malformed_line_is_an_error() {
    for (line, expected) in [
        ("--warp", "did you mean `--wrap`"),
        ("-F", "needs a value"),
        ("--csv=yes", "takes no value"),
        ("-n --skip two", "whole number"),
        ("--no-header", "--csv"),
        ("-V 2x", "`2x`"),
    ] {
        assert!(merged("", line).unwrap_err().contains(expected), "{line}");
    }
}

#[test]
fn the_command_line_refines_or_replaces_the_line() {
    assert_eq!(merged("-F ';'", "--csv -p").unwrap(), "--csv -p -F;");
    assert_eq!(merged("--no-header", "--csv").unwrap(), "--csv --no-header");
    assert_eq!(merged("--json", "--csv --no-header -p").unwrap(), "-p --json");
    assert_eq!(merged("-n", "-p").unwrap(), "-n");
}

#[test]
fn roots_of_the_line_are_relative_to_the_script_and_come_last() {
    let options = ScriptOptions::parse("-P first").unwrap();
    let options = options.with_line_of("dir/s.jactl", "// options: -P lib").unwrap();
    assert_eq!(options.roots(), ["first", "dir/lib"].map(std::path::Path::new));
}

#[test]
fn a_shebang_gives_options_to_tools() {
    let mode_of = |text| ScriptOptions::default().with_shebang_of(text).mode();
    assert_eq!(mode_of("#!/usr/bin/env -S jactl --csv -p\n"), Mode::EachLinePrinted);
    assert_eq!(mode_of("#!/usr/bin/env -S other -n\n"), Mode::Command);
}
