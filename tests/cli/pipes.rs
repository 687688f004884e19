//! Standard streams that are closed, full or slow.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::common::{Folder, Run, closed_pipe};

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
        Run::of(Folder::with(&[]).jactl(args).stdout(full)).complains(1, "", &["no space left"]);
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
