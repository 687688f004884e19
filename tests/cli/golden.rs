//! `--test` and `--bless`.

use crate::common::{Folder, Run, closed_pipe, utf16};

const DOUBLE: &str = "println((nextLine() ?: 'none') * 2)";

/// Runs the command, and removes the timings from its report.
fn report(folder: &Folder, args: &[&str]) -> Run {
    let run = folder.run(args, "not for the cases\n");
    let untimed = |line: &str| match line.rsplit_once(" (").filter(|_| line.ends_with(" ms)")) {
        Some((start, _)) => format!("{}\n", start.replace('\\', "/")),
        None => format!("{line}\n"),
    };
    Run { stdout: run.stdout.lines().map(untimed).collect(), ..run }
}

#[test]
fn each_out_file_under_the_folder_is_a_case() {
    let folder = Folder::with(&[
        ("a.jactl", DOUBLE),
        ("a.out", "nonenone\n"),
        ("a.sample.txt", "x\n"),
        ("a.sample.out", "xx\n"),
        ("a.unanswered.txt", "y\n"),
        ("a.v2.jactl", "println 2"),
        ("a.v2.out", "2\n"),
        ("no_test.jactl", "die"),
        ("stray.out", ""),
        (".hidden/b.jactl", "die"),
        (".hidden/b.out", ""),
        ("sub/-c.jactl", "// options: -p\n// arguments: data\nit += '!'"),
        ("sub/-c.out", "near!\n"),
        ("sub/data", "near\n"),
    ]);
    report(&folder, &["--test"])
        .prints("ok    a\nok    a.sample\nok    a.v2\nok    sub/-c\n4 passed, 0 failed\n");
    report(&folder, &["--test", "a.jactl", "./a.sample.out"])
        .prints("ok    a\nok    a.sample\n2 passed, 0 failed\n");
}

#[test]
fn a_failure_gets_a_diff() {
    let folder = Folder::with(&[("a.jactl", r"println 1; print '2\r\n'"), ("a.out", "1\n2\n")]);
    let diff = ["--- expected", "+++ actual", "@@ -1,2 +1,2 @@", " 1", "-2", r"+2\r"];
    let diff = [&diff[..], &["They differ only in spaces or line endings."]].concat();
    let expected = format!("FAIL  a\n      {}\n0 passed, 1 failed\n", diff.join("\n      "));
    report(&folder, &["--test"]).complains(1, &expected, &[]);
}

#[test]
fn the_right_output_and_then_an_error_is_a_failure() {
    let folder = Folder::with(&[("a.jactl", "println 1; die 'late'"), ("a.out", "1\n")]);
    let run = report(&folder, &["--test"]);
    assert!(run.stdout.contains("late") && run.status == Some(1), "{run:?}");
}

#[test]
fn an_out_file_may_be_saved_by_windows() {
    let folder = Folder::with(&[("a.jactl", "println 'é'"), ("a.out", "\u{feff}é\r\n")]);
    folder.write("a.wide.out", utf16("é\r\n", u16::to_le_bytes));
    report(&folder, &["--bless"]).prints("ok    a\nok    a.wide\n2 passed, 0 failed\n");
}

#[test]
fn standard_error_counts_only_under_its_heading() {
    let script = "// options: --check\n['a'].filter{ /a/ }";
    let folder = Folder::with(&[("a.jactl", script), ("a.out", "")]);
    report(&folder, &["--test"]).complains(0, "ok    a\n1 passed, 0 failed\n", &["warning"]);
    let folder = Folder::with(&[("a.jactl", script), ("a.out", "--- stderr\n")]);
    assert_eq!(report(&folder, &["--test"]).status, Some(1));
    report(&folder, &["--bless"]).prints("wrote a\n1 passed, 0 failed\n");
    assert!(folder.text("a.out").starts_with("--- stderr\nwarning"));
}

#[test]
fn having_no_tests_is_a_failure() {
    let folder = Folder::with(&[("a.jactl", "1")]);
    report(&folder, &["--test"]).complains(1, "0 passed, 0 failed\n", &["--bless"]);
    report(&folder, &["--test", "absent"]).complains(1, "", &["cannot read absent"]);
    report(&folder, &["--test", "-e", "1"]).complains(1, "", &["cannot be used with"]);
}

#[test]
fn bless_writes_the_cases_with_an_input_or_an_answer_and_a_named_script() {
    let folder = Folder::with(&[
        ("a.jactl", DOUBLE),
        ("a.old.out", "stale\n"),
        ("a.new.txt", "x\n"),
        ("b.jactl", "println 'b'"),
    ]);
    report(&folder, &["--test", "--bless"])
        .prints("wrote a.new\nwrote a.old\n2 passed, 0 failed\n");
    assert_eq!(folder.text("a.new.out"), "xx\n");
    assert!(!folder.path("a.out").exists() && !folder.path("b.out").exists());
    report(&folder, &["--bless", "b.jactl"]).prints("wrote b\n1 passed, 0 failed\n");
    assert_eq!(report(&folder, &["--test"]).status, Some(0));
}

#[test]
fn bless_says_when_it_records_an_error() {
    let folder = Folder::with(&[("a.jactl", "die 'no'")]);
    report(&folder, &["--bless", "a.jactl"]).complains(
        0,
        "wrote a\n1 passed, 0 failed\n",
        &["fails"],
    );
    assert!(folder.text("a.out").ends_with("--- exit status 1\n"));
}

#[test]
fn a_case_that_does_not_end_fails_and_is_not_recorded() {
    let folder = Folder::with(&[
        ("hang.jactl", "while (true) {}"),
        ("flood.jactl", "def line = 'y' * 1000000; while (true) println line"),
        ("circle.jactl", "// options: --bless"),
    ]);
    for (args, reason) in [
        (&["--bless", "--timeout", "0.1", "hang.jactl"][..], "time limit of 0.1 s"),
        (&["--bless", "flood.jactl"], "limit of 64 MiB"),
        (&["--bless", "circle.jactl"], "would never end"),
    ] {
        let run = report(&folder, args);
        assert!(run.stdout.contains(reason) && run.status == Some(1), "{run:?}");
    }
    assert_eq!(folder.file_count(), 3);
}

#[test]
fn a_case_that_passes_the_memory_limit_is_not_recorded() {
    let growing = "def all = []; while (true) all <<= 'x' * 100000";
    let scripts = [("a.jactl", growing), ("b.jactl", "'x' * 1000000000")];
    let folder = Folder::with(&[&scripts[..], &[("a.out", "good"), ("b.out", "good")]].concat());
    let run = report(&folder, &["--bless", "--max-memory", "100M"]);
    assert!(run.status == Some(1) && run.stdout.ends_with("0 passed, 2 failed\n"), "{run:?}");
    assert_eq!(["a.out", "b.out"].map(|name| folder.text(name)), ["good"; 2]);
}

#[test]
#[cfg(unix)]
fn a_full_disk_or_a_signal_leaves_the_old_record() {
    let folder = Folder::with(&[("a.jactl", "print 'x' * 100000"), ("a.out", "good")]);
    assert_eq!(folder.shell("trap '' XFSZ; ulimit -f 8; jactl --bless").status, Some(1));
    // Without the trap, the case's own write ends it by SIGXFSZ.
    folder.write("a.jactl", "writeFile('big', 'x' * 100000)");
    let run = folder.shell("ulimit -c 0; ulimit -f 8; jactl --bless");
    assert!(run.status == Some(1) && run.stdout.contains("ended by signal"), "{run:?}");
    assert_eq!(folder.text("a.out"), "good");
}

#[test]
fn tests_that_are_cut_short_by_their_reader_have_not_passed() {
    let folder = Folder::with(&[("a.jactl", "1"), ("a.out", "1\n")]);
    Run::of(folder.jactl(&["--test"]).stdout(closed_pipe())).complains(1, "", &[]);
}
