//! Warnings reach standard error on every run, unless they are turned off.

use crate::common::{Folder, jactl};

const SUSPECT: &str = "println([1, 2, 1].unique())";

#[test]
fn a_pipe_gets_each_warning_once() {
    let run = jactl(&["-ne", SUSPECT], "a\nb\n");
    run.complains(0, "[1, 2, 1]\n[1, 2, 1]\n", &["`unique`"]);
    assert_eq!(run.stderr.matches("warning:").count(), 1);
}

#[test]
fn the_repl_warns_about_its_script_and_its_entries() {
    jactl(&["-i"], SUSPECT).complains(0, "[1, 2, 1]\n", &["`unique`"]);
    jactl(&["-ie", SUSPECT], "").complains(0, "[1, 2, 1]\n", &["`unique`"]);
}

#[test]
fn no_warnings_leaves_only_errors() {
    jactl(&["--no-warnings", "-e", SUSPECT], "").prints("[1, 2, 1]\n");
    jactl(&["--check", "--no-warnings", "-e", SUSPECT], "").prints("");
    jactl(&["--check", "--no-warnings", "-e", "oops"], "").complains(1, "", &["unknown name"]);
}

#[test]
fn a_warning_stops_an_edit_unless_warnings_are_off() {
    let (folder, code) = (Folder::with(&[("f", "a|b\n")]), "it = it.split('|')[1]");
    folder.run(&["--in-place", "-pe", code, "f"], "").complains(1, "", &["--no-warnings"]);
    assert_eq!(folder.text("f"), "a|b\n");
    folder.run(&["--in-place", "--no-warnings", "-pe", code, "f"], "").prints("");
    assert_eq!(folder.text("f"), "|\n");
}

#[test]
fn check_warns_of_a_constant_that_overflows_unless_it_is_masked() {
    let warning = "warning: overflow: 100000 * 100000";
    jactl(&["--check", "-e", "100000 * 100000"], "").complains(0, "", &[warning]);
    jactl(&["--check", "-e", "(100000 * 100000) & 0xffff"], "").prints("");
}
