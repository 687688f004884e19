//! Output is never lost in silence: it arrives in order, or the command fails and says why.

#![cfg(target_os = "linux")]

use crate::common::{Folder, Run, closed_pipe, jactl};

#[test]
fn a_path_that_is_a_standard_stream_is_written_through_it_in_order() {
    let folder = Folder::with(&[("log", "old ")]);
    let code = "print 1; writeFile('/dev/stdout', '2'); appendFile('log', '3'); print 4";
    folder.shell(&format!("jactl -e \"{code}\" >> log")).prints("");
    folder.shell("jactl -e \"writeFile('/dev/stderr', '5')\" 2>> log").prints("");
    folder.shell("jactl -e \"writeFile('/dev/fd/3', '6')\" 3>> log").prints("");
    assert_eq!(folder.text("log"), "old 123456");
}

#[test]
fn an_edit_can_write_to_the_real_standard_output() {
    let folder = Folder::with(&[("f", "a\n")]);
    let code = "appendFile('/dev/stdout', it); s/a/b/";
    folder.run(&["--in-place", "-pe", code, "f"], "").prints("a");
    assert_eq!(folder.text("f"), "b\n");
}

#[test]
fn appending_to_a_closed_standard_output_ends_the_run_quietly() {
    let folder = Folder::with(&[]);
    let mut command = folder.jactl(&["-e", "while (true) appendFile('/dev/stdout', 'y')"]);
    Run::of(command.stdout(closed_pipe())).prints("");
}

#[test]
fn a_fifo_is_written_to_and_not_replaced() {
    let command = "mkfifo p; cat p & jactl -e \"writeFile('p', 'through')\"; wait; test -p p";
    Folder::with(&[]).shell(command).prints("through");
}

#[test]
fn no_way_of_ending_hides_a_failed_write() {
    let folder = Folder::with(&[("a", "a\n")]);
    for (command, status) in [
        ("jactl -e 'println 1; exit(0)' > /dev/full", 1),
        ("jactl -e 'println 1; die \"also\"' > /dev/full", 1),
        ("echo 'println 1' | jactl -i > /dev/full", 1),
        ("jactl -e 'appendFile(\"/dev/full\", \"x\"); exit(0)'", 1),
        ("jactl -e 'appendFile(\"/dev/full\", \"x\"); eval(\"readFile(/a/)\"); exit(3)'", 3),
        ("jactl -e 'appendFile(\"/dev/full\", \"x\"); eval(\"readFile(/a/)\"); null'", 1),
        ("jactl -e 'eval(\"writeFile(\\\"/dev/full\\\", /x/)\"); null'", 1),
        ("jactl --profile=/dev/full -e 'sleep(100); exit(0)'", 1),
    ] {
        let run = folder.shell(command);
        assert!(
            run.status == Some(status) && run.stderr.contains("no space"),
            "{command}: {run:?}"
        );
    }
}

#[test]
fn a_failed_write_is_reported_once() {
    let run = Folder::with(&[]).shell("jactl -e 'println 1' > /dev/full");
    assert_eq!(run.stderr, "error: cannot write the output: no space left on device\n");
}

#[test]
fn a_script_can_still_handle_a_path_that_is_refused() {
    jactl(&["-e", "eval(\"writeFile('absent/f', 'x'); 1\") ?: 'handled'"], "").prints("handled\n");
}

#[test]
fn an_input_cannot_also_be_the_output() {
    let folder = Folder::with(&[("f", "a\n")]);
    for command in ["-pe '' f >> f", "-pe '' < f >> f", "--in-place -pe s/a/b/ f >> f"] {
        let run = folder.shell(&format!("ulimit -f 100; jactl {command}"));
        run.complains(1, "", &["both an input and the output"]);
    }
    assert_eq!(folder.text("f"), "a\n");
}

#[test]
fn a_script_cannot_append_to_a_file_until_it_has_read_it() {
    let folder = Folder::with(&[("f", "a\nb\n"), ("g", "c\n")]);
    for command in [
        r#"-ne 'appendFile("./f", it)' f"#,
        r#"-ne 'appendFile("f", it)' g f"#,
        r#"-e 'readLines("f").each{ readFile("f"); appendFile("f", it) }'"#,
    ] {
        let run = folder.shell(&format!("jactl {command}"));
        run.complains(1, "", &["cannot append to", "has not finished reading it"]);
    }
    let code = r#"n++; END { readLines('f').first(); appendFile('f', "$n") }"#;
    folder.run(&["-ne", code, "f"], "").prints("");
    assert_eq!(folder.text("f"), "a\nb\n2");
}

#[test]
fn a_script_cannot_append_to_an_input_that_it_has_replaced_but_not_read() {
    let code = "if (it == 'c') { writeFile('f', 'x'); appendFile('f', 'y') }";
    let run = Folder::with(&[("f", "a\n"), ("g", "c\n")]).run(&["-ne", code, "g", "f"], "");
    run.complains(1, "", &["has not finished reading it"]);
}

#[test]
fn a_script_cannot_append_to_a_hard_link_of_its_input() {
    let run = Folder::with(&[("f", "a\n")]).shell(r#"ln f g; jactl -ne 'appendFile("g", it)' f"#);
    run.complains(1, "", &["has not finished reading it"]);
}

#[test]
fn an_edit_is_dropped_if_the_lines_that_it_moved_were_not_saved() {
    let folder = Folder::with(&[("f", "keep\nmove\n")]);
    let code = "if (/move/r) { appendFile('/dev/full', it); continue }";
    folder.run(&["--in-place", "-pe", code, "f"], "").complains(1, "", &["no space"]);
    assert_eq!(folder.text("f"), "keep\nmove\n");
}
