//! `--format`, on files and on standard input.

use crate::common::{Folder, jactl};

const UNTIDY: &str = "def x=[1,2]\n";
const TIDY: &str = "def x = [1, 2]\n";

#[test]
fn files_are_rewritten() {
    let folder = Folder::with(&[("a.jactl", UNTIDY), ("b c.jactl", UNTIDY)]);
    folder.run(&["--format", "a.jactl", "b c.jactl"], "").prints("");
    assert_eq!(folder.text("a.jactl"), TIDY);
    assert_eq!(folder.text("b c.jactl"), TIDY);
}

#[test]
fn standard_input_is_filtered() {
    jactl(&["--format", "-"], UNTIDY).prints(TIDY);
    jactl(&["--format", "-"], "def x = (").complains(1, "", &["stdin:1:"]);
}

#[test]
fn check_lists_the_files_that_would_change_and_changes_none() {
    let folder = Folder::with(&[("a.jactl", TIDY), ("b.jactl", UNTIDY)]);
    folder.run(&["--format", "--check", "a.jactl"], "").prints("");
    folder.run(&["--format", "--check", "a.jactl", "b.jactl"], "").complains(1, "b.jactl\n", &[]);
    assert_eq!(folder.text("b.jactl"), UNTIDY);
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_the_next_is_formatted() {
    let folder = Folder::with(&[("a.jactl", "x=*1\n"), ("b.jactl", UNTIDY)]);
    let run = folder.run(&["--format", "a.jactl", "missing", "b.jactl"], "");
    run.complains(1, "", &["a.jactl:1:3", "cannot read missing"]);
    assert_eq!(folder.text("a.jactl"), "x=*1\n");
    assert_eq!(folder.text("b.jactl"), TIDY);
}

#[test]
fn a_file_in_another_encoding_is_left_alone() {
    let (folder, latin1) = (Folder::with(&[]), b"x='caf\xe9'\n");
    folder.write("a.jactl", latin1);
    folder.run(&["--format", "a.jactl"], "").complains(1, "", &["a.jactl", "UTF-8"]);
    assert_eq!(folder.bytes("a.jactl"), latin1);
}

#[test]
fn a_tidy_file_is_not_written_again() {
    let folder = Folder::with(&[("a.jactl", TIDY)]);
    let modified = || folder.path("a.jactl").metadata().unwrap().modified().unwrap();
    let before = modified();
    folder.run(&["--format", "a.jactl"], "").prints("");
    assert_eq!(modified(), before);
}

#[test]
fn format_needs_a_file() {
    jactl(&["--format"], UNTIDY).complains(1, "", &["FILE"]);
    jactl(&["--format", "-e", "1", "a.jactl"], "").complains(1, "", &["cannot be used with"]);
}

#[test]
#[cfg(unix)]
fn dev_stdin_is_filtered_as_a_dash_is() {
    let folder = Folder::with(&[("f", "def  x=1\n")]);
    folder.shell("cat f | jactl --format /dev/stdin").prints("def x = 1\n");
    folder.shell("jactl --format /dev/stdin < f").prints("def x = 1\n");
    assert_eq!(folder.text("f"), "def  x=1\n");
}
