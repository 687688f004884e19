//! `--profile`. Each script gives one line nearly all the work, so that no test depends on timing.

use crate::common::Folder;

const SCRIPT: &str = "\
def nap(n) {
  def half = n / 2
  sleep(half + half)
}
def total = 1
[200].each{
  total += 1
  nap(it)
}
println total
";

/// The first row under a heading of the report.
fn first_row<'a>(report: &'a str, heading: &str) -> &'a str {
    report.lines().skip_while(|line| !line.ends_with(heading)).nth(1).unwrap_or(report)
}

#[test]
fn the_costly_line_and_its_function_come_first_even_when_inlined() {
    let folder = Folder::with(&[("s.jactl", SCRIPT)]);
    for options in [&["--profile"][..], &["--profile", "--no-fast-paths"]] {
        let run = folder.run(&[options, &["s.jactl"]].concat(), "");
        assert_eq!((&*run.stdout, run.status), ("2\n", Some(0)));
        assert!(first_row(&run.stderr, "line").contains("s.jactl:3 "), "{}", run.stderr);
        assert!(first_row(&run.stderr, "line").ends_with("sleep(half + half)"), "{}", run.stderr);
        assert!(first_row(&run.stderr, "function").ends_with("nap"), "{}", run.stderr);
    }
}

#[test]
fn a_file_gets_the_folded_stacks() {
    let folder = Folder::with(&[("s.jactl", SCRIPT)]);
    folder.run(&["--profile=stacks.txt", "s.jactl"], "");
    let stacks = folder.text("stacks.txt");
    let expected = "script (s.jactl:6);closure (s.jactl:8);nap (s.jactl:3) ";
    assert!(stacks.lines().any(|line| line.starts_with(expected)), "{stacks}");
}

#[test]
fn a_stage_of_a_chain_is_charged_to_its_own_line() {
    let script = "[200]\n  .map{ it + 1 }\n  .filter{ sleep(it, true) }\n  .sum()";
    let run = Folder::with(&[]).run(&["--profile", "-e", script], "");
    assert!(first_row(&run.stderr, "line").contains("-e:3 "), "{}", run.stderr);
}

#[test]
fn the_profile_is_shown_after_a_timeout() {
    let script = "def n = 0\nwhile (true) sleep(5)";
    let run = Folder::with(&[]).run(&["--profile", "--timeout", "0.5", "-e", script], "");
    run.complains(1, "", &["-e:2 ", "time limit"]);
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let run = Folder::with(&[]).run(&["--profile=missing/stacks.txt", "-e", "1"], "");
    run.complains(1, "1\n", &["cannot write missing/stacks.txt"]);
}

#[test]
fn the_stacks_never_overwrite_the_script_or_an_input() {
    let folder = Folder::with(&[("s", "println 1"), ("in", "a")]);
    for option in ["--profile=./s", "--profile=in"] {
        folder.run(&[option, "s", "in"], "").complains(1, "", &["would overwrite"]);
    }
    assert_eq!(["s", "in"].map(|name| folder.text(name)), ["println 1", "a"]);
}
