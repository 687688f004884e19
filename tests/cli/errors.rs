//! How errors and warnings reach the user.

use crate::common::{Folder, jactl};

#[test]
fn an_error_names_its_place_and_callers_without_colour() {
    let folder = Folder::with(&[("a.jactl", "print 'kept'\ndef f(n) { 1 / n }\nf(0)\n")]);
    let run = folder.run(&["a.jactl"], "");
    run.complains(1, "kept", &["a.jactl:2:14", "1 / n", "`f`, called at a.jactl:3"]);
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn an_error_in_a_filter_names_the_line_of_input() {
    let folder = Folder::with(&[("a.txt", "1\n"), ("b.txt", "2\nx\n")]);
    let run = folder.run(&["-pe", "it as int", "a.txt", "b.txt"], "");
    run.complains(1, "1\n2\n", &["line 2 of b.txt"]);
}

#[test]
fn a_long_trace_is_cut_unless_it_is_asked_for() {
    let calls = (1..40).map(|n| format!("def f{n}() {{ f{}() + 1 }}\n", n - 1));
    let script = format!("def f0() {{ die 'deep' }}\n{}f39()", calls.collect::<String>());
    jactl(&[], &script).complains(1, "", &["`f0`", "32 more calls", "`f39`"]);
    jactl(&["-E"], &script).complains(1, "", &["`f20`"]);
}

#[test]
fn check_reports_every_error_of_every_file_and_runs_nothing() {
    let folder = Folder::with(&[("good", "println 1"), ("bad", "one\ntwo"), ("worse", "(")]);
    folder.run(&["--check", "good"], "").prints("");
    let run = folder.run(&["--check", "bad", "absent", "good", "worse"], "");
    run.complains(1, "", &["bad:1:1", "bad:2:1", "cannot read absent", "worse:1"]);
}

#[test]
fn check_warns_without_failing() {
    jactl(&["--check"], "['a'].filter{ /a/ }").complains(0, "", &["warning", "stdin:1"]);
}

#[test]
fn check_knows_the_variables_that_other_options_give() {
    jactl(&["--check", "-n", "-V", "tag", "-e", "n++; println([it, tag, args])"], "").prints("");
}
