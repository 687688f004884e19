//! `--in-place`: whatever happens, each file ends wholly old or wholly new.

use crate::common::{Folder, Run};

/// Edits the file `f`, asserts a silent success, and returns the file's new contents.
#[track_caller]
fn edit(options: &[&str], bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = Folder::with(&[]);
    folder.write("f", bytes);
    folder.run(&[&["--in-place", "f"], options].concat(), "").prints("");
    assert_eq!(folder.file_count(), 1);
    folder.bytes("f")
}

/// A text that is longer than the write buffer, so part of its new version is on disk before its
/// last line is read.
fn long_text() -> String {
    "a line of some length, so that buffers fill\n".repeat(5000) + "last\n"
}

/// Edits a short file and then a long one, running the code `trouble` at the long one's last line.
/// Asserts that the short file is edited and the long one is unchanged.
#[track_caller]
fn with_trouble(trouble: &str, run: impl FnOnce(&Folder, &[&str]) -> Run) -> Run {
    let folder = Folder::with(&[("short", "a\n"), ("long", &long_text())]);
    let script = format!("if (it == 'last') {{ {trouble} }}; it = it.toUpperCase()");
    let outcome = run(&folder, &["--in-place", "-pe", &script, "short", "long"]);
    assert_eq!(folder.text("short"), "A\n");
    assert!(folder.text("long") == long_text());
    // On other systems the temporary file has a name while it is written, and a kill leaves it
    // behind.
    assert!(folder.file_count() == 2 || !cfg!(target_os = "linux"));
    outcome
}

#[test]
fn each_file_gets_its_own_output_and_begin_and_end_print_to_standard_output() {
    let folder = Folder::with(&[("f", "a\n"), ("g", "b\n")]);
    let script = "BEGIN { println 'begin' }; it *= 2; END { println 'end' }";
    folder.run(&["--in-place=.bak", "-pe", script, "f", "g"], "").prints("begin\nend\n");
    assert_eq!(["f", "g", "f.bak"].map(|name| folder.text(name)), ["aa\n", "bb\n", "a\n"]);
}

#[test]
fn each_line_keeps_its_own_end_or_its_lack_of_one() {
    assert_eq!(edit(&["-pe", "s/a/b/"], "a\r\na\na\ra"), b"b\r\nb\nb\rb");
    assert_eq!(edit(&["-ne", "println it; println it"], "a\r\nb"), b"a\r\na\r\nb\r\nb");
    assert_eq!(edit(&["-pe", "continue if it == 'b'"], "a\nb"), b"a\n");
}

#[test]
fn a_crlf_that_is_split_between_two_reads_is_kept() {
    let line = "x".repeat((32 << 10) - 1);
    let edited = edit(&["-pe", "s/a/b/"], format!("{line}\r\na\r\n"));
    assert!(edited == format!("{line}\r\nb\r\n").as_bytes());
}

#[test]
fn every_format_keeps_its_line_ends() {
    let csv = edit(&["--csv", "-pe", "it.b = 0"], "a;b\r\n\"x\ny\";2\n3;4");
    assert_eq!(csv, b"a;b\r\n\"x\ny\";0\n3;0");
    assert_eq!(edit(&["--json", "-pe", "it += 1"], "1 2 \r\n3"), b"2 3 \r\n4");
    let paragraphs = edit(&["--paragraphs", "-pe", "s/a/b/g"], "\r\na\r\na\r\n\r\n\r\na");
    assert_eq!(paragraphs, b"\r\nb\r\nb\r\n\r\n\r\nb");
    assert_eq!(edit(&["-0", "-pe", "s/a/b/"], "a\0a"), b"b\0b");
}

#[test]
fn a_file_keeps_its_encoding_and_mark() {
    assert_eq!(edit(&["-pe", "s/a/é/"], "\u{feff}a\n"), "\u{feff}é\n".as_bytes());
    assert_eq!(edit(&["-pe", "s/a/é/"], b"\xFF\xFEa\0\n\0"), b"\xFF\xFE\xE9\0\n\0");
    assert_eq!(edit(&["-pe", "s/a/é/"], b"\xFE\xFF\0a"), b"\xFE\xFF\0\xE9");
    assert_eq!(edit(&["--encoding", "latin1", "-pe", "s/a/é/"], b"a\xFF"), b"\xE9\xFF");
}

#[test]
fn an_emoji_that_is_printed_in_halves_stays_whole() {
    assert_eq!(edit(&["-ne", "it.each{ print it }; println '!'"], "🎉\n"), "🎉!\n".as_bytes());
}

#[test]
fn what_is_no_record_stays_in_the_file() {
    let options = ["--csv", "--skip", "1", "-pe", "continue"];
    assert_eq!(edit(&options, "Title\r\nsep=;\na;b\n1;2\n"), b"Title\r\nsep=;\na;b\n");
    assert_eq!(edit(&["-pe", "BEGIN { nextLine() }; it *= 2"], "a\nb\n"), b"a\nbb\n");
}

#[test]
fn no_line_moves_to_another_file() {
    let folder = Folder::with(&[("f", "b\na\n"), ("g", "d\nc\n")]);
    let script = "([it] + stream(nextLine)).sort().each{ println it }";
    folder.run(&["--in-place", "-ne", script, "f", "g"], "").prints("");
    assert_eq!(["f", "g"].map(|name| folder.text(name)), ["a\nb\n", "c\nd\n"]);
}

#[test]
fn a_forgotten_p_does_not_empty_the_file() {
    let folder = Folder::with(&[("f", "{}\n")]);
    for options in [
        ["--json", "-e", "it.a = 1"],
        ["--json", "-e", "println it if it.a"],
        ["-n", "-e", "s/a/b/"],
        ["-n", "-e", "BEGIN { println 1 }; l <<= it; END { l.sort().each{ println it } }"],
        ["-n", "-e", "def show(l) { println l }; l <<= it; END { show(l) }"],
        ["-n", "-e", "BEGIN { out = { println it } }; l <<= it; END { l.each(out) }"],
        ["-n", "-e", "def out = { println it }; l <<= it; END { l.each(out) }"],
    ] {
        let run = folder.run(&[&["--in-place", "f"], &options[..]].concat(), "");
        run.complains(1, "", &["-p"]);
    }
    folder.run(&["--in-place", "-e", "s/a/b/", "f"], "").complains(1, "", &["-p"]);
    folder.run(&["--in-place", "-ne", "", "f"], "").complains(1, "", &["writeFile"]);
    assert_eq!(folder.text("f"), "{}\n");
    assert_eq!(edit(&["-ne", "println it if /b/r"], "a\n"), b"");
}

#[test]
fn a_script_may_print_through_a_function_a_closure_or_a_method() {
    for script in [
        "def show(x) { println x * 2 }; show(it)",
        "def show(x) { println x * 2 }; [it].each(show)",
        "BEGIN { show = { println it * 2 } }; show(it)",
        "class Show { static def twice(x) { println x * 2 } }; Show.twice(it)",
    ] {
        assert_eq!(edit(&["-ne", script], "a\n"), b"aa\n", "{script}");
    }
}

#[test]
fn a_file_that_is_named_twice_is_edited_once() {
    let folder = Folder::with(&[("f", "a\n")]);
    folder.run(&["--in-place=.bak", "-pe", "it *= 2", "f", "./f"], "").prints("");
    assert_eq!(["f", "f.bak"].map(|name| folder.text(name)), ["aa\n", "a\n"]);
}

#[test]
fn a_backup_that_would_overwrite_an_input_or_the_script_is_refused() {
    let folder = Folder::with(&[("e", "a\n"), ("f", "a\n"), ("f.bak", "it *= 2")]);
    for args in [&["-e", "it *= 2", "e", "f", "f.bak"][..], &["f.bak", "e", "f"]] {
        let run = folder.run(&[&["--in-place=.bak", "-p"], args].concat(), "");
        run.complains(1, "", &["would overwrite f.bak", "suffix"]);
    }
    assert_eq!(["e", "f", "f.bak"].map(|name| folder.text(name)), ["a\n", "a\n", "it *= 2"]);
}

#[test]
fn a_file_that_something_else_writes_meanwhile_is_left_alone() {
    let folder = Folder::with(&[("f", "a\n")]);
    let run = folder.run(&["--in-place", "-pe", "writeFile('f', 'newer'); s/a/b/", "f"], "");
    run.complains(1, "", &["something else wrote"]);
    assert_eq!(folder.text("f"), "newer");
}

#[test]
fn standard_input_cannot_be_edited() {
    Folder::with(&[]).run(&["--in-place", "-pe", ""], "a\n").complains(1, "", &["standard input"]);
}

#[test]
fn invalid_bytes_are_refused() {
    let folder = Folder::with(&[]);
    folder.write("f", b"a\nb\xE9\n");
    let run = folder.run(&["--in-place", "-pe", "s/a/b/", "f"], "");
    run.complains(1, "", &["line 2 of f", "--encoding"]);
    assert_eq!(folder.bytes("f"), b"a\nb\xE9\n");
}

#[test]
fn an_error_an_exit_or_a_break_leaves_the_file_old() {
    let run = |folder: &Folder, args: &[&str]| folder.run(args, "");
    with_trouble("die 'no'", run).complains(1, "", &["line 5001 of long"]);
    for (trouble, status) in [("exit(0)", 1), ("exit(3)", 3), ("break", 1)] {
        with_trouble(trouble, run).complains(status, "", &["before the end of long", "unchanged"]);
    }
}

#[test]
fn a_limit_leaves_the_file_old() {
    let run = |folder: &Folder, args: &[&str]| {
        folder.run(&[args, &["--max-memory", "200M"]].concat(), "")
    };
    with_trouble("'x' * 1000000000", run).complains(1, "", &["limit"]);
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_link_is_followed_and_permissions_are_kept() {
        let folder = Folder::with(&[("file", "a\n")]);
        let path = |name| folder.path(name);
        fs::set_permissions(path("file"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("file", path("link")).unwrap();
        folder.run(&["--in-place=~", "-pe", "s/a/b/", "link"], "").prints("");
        assert!(path("link").is_symlink());
        assert_eq!(["file", "link~"].map(|name| folder.text(name)), ["b\n", "a\n"]);
        let mode = |name| path(name).metadata().unwrap().mode() & 0o777;
        assert_eq!(["file", "link~"].map(mode), [0o640; 2]);
    }

    #[test]
    fn a_backup_that_is_a_link_is_itself_replaced() {
        let folder = Folder::with(&[("f", "a\n"), ("other", "kept")]);
        symlink("other", folder.path("f.bak")).unwrap();
        folder.run(&["--in-place=.bak", "-pe", "s/a/b/", "f"], "").prints("");
        assert_eq!(["f.bak", "other"].map(|name| folder.text(name)), ["a\n", "kept"]);
    }

    #[test]
    fn a_file_that_comes_out_the_same_is_not_touched() {
        let folder = Folder::with(&[("f", &long_text())]);
        let inode = || folder.path("f").metadata().unwrap().ino();
        let before = inode();
        folder.run(&["--in-place=.bak", "-pe", "s/absent/x/", "f"], "").prints("");
        assert_eq!((inode(), folder.file_count()), (before, 1));
    }

    #[test]
    fn a_signal_in_the_middle_leaves_the_file_old() {
        crate::common::allow_interrupts();
        for signal in ["-INT", "-TERM", "-KILL"] {
            let run = with_trouble("eprintln('ready'); while (true) sleep(10)", |folder, args| {
                let mut child = folder.jactl(args).stderr(Stdio::piped()).spawn().unwrap();
                let mut stderr = String::new();
                BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut stderr).unwrap();
                let kill = format!("kill {signal} {}", child.id());
                Command::new("sh").args(["-c", &kill]).status().unwrap();
                Run { stdout: String::new(), stderr, status: child.wait().unwrap().code() }
            });
            assert_eq!((&*run.stderr, run.status), ("ready\n", None));
        }
    }

    /// A limit on the size of files makes a write fail partway, as a full disk does.
    #[test]
    fn a_write_that_fails_leaves_the_file_old() {
        let run = with_trouble("", |folder, args| {
            let mut shell = Command::new("sh");
            shell.args(["-c", "trap '' XFSZ; ulimit -f 100; exec \"$0\" \"$@\""]);
            Run::of(shell.arg(env!("CARGO_BIN_EXE_jactl")).args(args).current_dir(&folder.0))
        });
        run.complains(1, "", &["cannot edit long: file too large"]);
    }
}
