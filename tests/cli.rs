//! The command line: options, files, pipes and encodings.

#![cfg(feature = "cli")]

mod common;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;

use common::{Folder, Run};

fn jactl(args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Folder::with(&[]).run(args, stdin)
}

mod scripts {
    use super::*;

    #[test]
    fn the_final_value_is_printed_unless_the_script_printed() {
        jactl(&["-e", "[a: ['b']]"], "").prints("{a=[b]}\n");
        jactl(&["-e", "print 'only'; 42"], "").prints("only");
        jactl(&["-e", "null"], "").prints("");
    }

    #[test]
    fn code_may_start_with_a_dash() {
        jactl(&["-e", "-1 + 3"], "").prints("2\n");
    }

    #[test]
    fn standard_input_is_the_script_when_none_is_named() {
        jactl(&[], "def x = 3\nx * 2\n").prints("6\n");
        Folder::with(&[("a.txt", "read")]).run(&["-", "a.txt"], "nextLine()").prints("read\n");
    }

    #[test]
    fn flags_join_and_may_follow_the_files() {
        jactl(&["-cIpe", "it += '!'"], "a\nb").prints("a!\nb!\n");
        let folder = Folder::with(&[("main.jactl", "println it * 2"), ("a.txt", "x\n")]);
        folder.run(&["main.jactl", "a.txt", "-n", "-n"], "").prints("xx\n");
    }

    #[test]
    fn what_follows_two_dashes_is_args() {
        jactl(&["-e", "println args", "--", "-n", "", "--"], "").prints("['-n', '', '--']\n");
        jactl(&["-e", "println args"], "").prints("[]\n");
    }

    #[test]
    fn variables_are_strings_or_true() {
        jactl(&["-V", "a=1=2", "-Vb", "-e", "println([a, b])"], "").prints("['1=2', true]\n");
        jactl(&["-V", "2x=1", "-e", "1"], "").complains(1, "", &["`2x`"]);
    }

    #[test]
    fn a_script_of_globals_sees_and_overrides_variables() {
        let folder = Folder::with(&[("site.jactl", "[env: env + '!']"), ("list.jactl", "[1]")]);
        folder.run(&["-g", "site.jactl", "-V", "env=test", "-e", "env"], "").prints("test!\n");
        folder.run(&["-g", "list.jactl", "-e", "1"], "").complains(1, "", &["must give a Map"]);
    }

    #[test]
    fn classes_come_from_the_package_roots() {
        let item = "package shop\nclass Item { int n = 7 }";
        let folder = Folder::with(&[("one/unused", ""), ("two/shop/Item.jactl", item)]);
        folder.run(&["-P", "one,two", "-k", "shop", "-e", "new Item().n"], "").prints("7\n");
        folder.run(&["-P", "three", "-e", "1"], "").complains(1, "", &["from three"]);
        folder.run(&["-k", "a..b", "-e", "1"], "").complains(1, "", &["`a..b`"]);
    }

    #[test]
    fn the_compiled_form_comes_before_the_output() {
        let expected = "\
script#0()
  (block:int
    (declare n@0:int 2)
    (*:int n@0 3))
6
";
        jactl(&["-de", "int n = 2; n * 3"], "").prints(expected);
    }
}

mod manners {
    use super::*;

    #[test]
    fn the_help_fits_one_screen() {
        let help = jactl(&["--help"], "");
        jactl(&["-h"], "").prints(&help.stdout);
        assert!(help.stdout.lines().count() < 24, "{}", help.stdout);
        assert!(help.stdout.lines().all(|line| line.len() <= 80), "{}", help.stdout);
    }

    #[test]
    fn the_version_completions_and_manual_page_are_printed() {
        assert!(jactl(&["-v"], "").stdout.contains(env!("CARGO_PKG_VERSION")));
        assert!(jactl(&["--completions", "bash"], "").stdout.contains("--max-memory"));
        assert!(jactl(&["--man"], "").stdout.contains(".SH OPTIONS"));
    }

    #[test]
    fn a_misused_option_exits_with_1() {
        jactl(&["-z"], "").complains(1, "", &["-z"]);
        jactl(&["-e", "1", "-e", "2"], "").complains(1, "", &["-e"]);
        jactl(&["--timeout", "soon", "-e", "1"], "").complains(1, "", &["positive number"]);
        jactl(&["-C", "Main"], "").complains(1, "", &["JVM"]);
    }
}

mod errors {
    use super::*;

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
        jactl(&["--check", "-n", "-V", "tag", "-e", "n++; println([it, tag, args])"], "")
            .prints("");
    }
}

mod limits {
    use super::*;

    #[test]
    fn a_timeout_ends_an_endless_loop() {
        let run = jactl(&["--timeout", "0.05", "-e", "while (true) {}"], "");
        run.complains(1, "", &["time limit of 0.05 s"]);
    }

    #[test]
    fn a_timeout_ends_a_wait_for_input() {
        let (silent, _writer) = io::pipe().unwrap();
        let folder = Folder::with(&[]);
        let run = Run::of(folder.jactl(&["--timeout", "0.05", "-e", "nextLine()"]).stdin(silent));
        run.complains(1, "", &["time limit of 0.05 s"]);
    }

    #[test]
    fn a_memory_limit_ends_steady_growth_and_refuses_one_huge_value() {
        let grow = "def all = []; 1000000.each{ all <<= 'x' * 1000 + it }";
        jactl(&["--max-memory", "64M", "-e", grow], "").complains(1, "", &["memory limit of 64"]);
        let run = jactl(&["--max-memory", "64M", "-e", "new long[100000000]"], "");
        run.complains(1, "", &["64 MiB"]);
    }

    #[test]
    fn a_script_within_its_limits_is_left_alone() {
        jactl(&["--timeout", "600", "--max-memory", "1G", "-e", "sleep(20, 1)"], "").prints("1\n");
    }
}

mod files {
    use super::*;

    const SUM: &str = "stream(nextLine).map{ it as int }.sum()";

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn inputs_are_read_in_order_and_a_dash_is_standard_input() {
        let folder = Folder::with(&[("a", "first"), ("b", "last")]);
        folder.run(&["-pe", "", "a", "-", "b"], "middle").prints("first\nmiddle\nlast\n");
        folder.run(&["-pe", "", "a"], "unread").prints("first\n");
    }

    #[test]
    fn a_file_that_cannot_be_read_is_named_before_anything_runs() {
        let folder = Folder::with(&[("folder/a", "")]);
        folder.run(&["-e", "print 1", "folder/a", "absent"], "").complains(1, "", &["read absent"]);
        folder.run(&["-e", "print 1", "folder"], "").complains(1, "", &["folder: is a directory"]);
        folder.run(&["absent"], "").complains(1, "", &["cannot read absent"]);
        folder.run(&["folder"], "").complains(1, "", &["cannot read folder"]);
    }

    #[test]
    fn input_may_have_any_line_ends_and_a_byte_order_mark() {
        for text in ["40\n2", "40\r\n2\r\n", "40\r2\r", "\u{feff}40\n2\n"] {
            jactl(&["-e", SUM], text).prints("42\n");
        }
        jactl(&["-e", SUM], utf16("40\r\n2\r\n", u16::to_le_bytes)).prints("42\n");
        jactl(&["-e", SUM], utf16("40\r\n2\r\n", u16::to_be_bytes)).prints("42\n");
    }

    #[test]
    fn so_may_a_script() {
        jactl(&[], "\u{feff}#!/usr/bin/env jactl\r\n[1,\r\n2].sum()\r\n").prints("3\n");
        jactl(&[], utf16("'é'", u16::to_le_bytes)).prints("é\n");
    }

    #[test]
    fn invalid_utf8_is_replaced() {
        jactl(&["-pe", ""], b"a\xffb\n").prints("a\u{fffd}b\n");
        jactl(&[], b"'\xff' // caf\xe9").prints("\u{fffd}\n");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_name_need_not_be_utf8() {
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9");
        let folder = Folder::with(&[]);
        std::fs::write(folder.0.path().join(name), "nextLine()").unwrap();
        Run::of(folder.jactl(&[]).args([name, name])).prints("nextLine()\n");
    }

    #[cfg(unix)]
    #[test]
    fn there_may_be_more_input_files_than_descriptors() {
        let folder = Folder::with(&[("one", "1")]);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", r#"ulimit -n 32 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_jactl")]);
        Run::of(shell.args(["-e", SUM]).args(["one"; 2000]).current_dir(&folder.0))
            .prints("2000\n");
    }
}

mod pipes {
    use super::*;

    fn closed_pipe() -> io::PipeWriter {
        io::pipe().unwrap().1
    }

    #[test]
    fn a_closed_stdout_ends_the_run_quietly() {
        for args in [&["-e", "while (true) println 'y'"][..], &["--help"], &["--man"], &["-de1"]] {
            Run::of(Folder::with(&[]).jactl(args).stdout(closed_pipe())).prints("");
        }
    }

    #[test]
    fn a_closed_stderr_leaves_the_exit_status() {
        for args in [&["-e", "die 'unheard'"][..], &["-z"]] {
            Run::of(Folder::with(&[]).jactl(args).stderr(closed_pipe())).complains(1, "", &[]);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_an_error() {
        for args in [&["-e", "println 'lost'"][..], &["--help"]] {
            let full = std::fs::File::create("/dev/full").unwrap();
            Run::of(Folder::with(&[]).jactl(args).stdout(full)).complains(
                1,
                "",
                &["no space left"],
            );
        }
    }

    #[test]
    fn output_arrives_before_each_wait_for_input() {
        let folder = Folder::with(&[]);
        let mut command = folder.jactl(&["--timeout=60", "-pe", "BEGIN { print '? ' }; it *= 2"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());

        let mut prompt = [0; 2];
        stdout.read_exact(&mut prompt).unwrap();
        child.stdin.as_ref().unwrap().write_all(b"ab\n").unwrap();
        let answer = stdout.lines().next().unwrap().unwrap();
        assert_eq!((&prompt, &*answer), (b"? ", "abab"));
        assert!(child.wait().unwrap().success());
    }
}
