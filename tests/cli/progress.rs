//! The progress bar of a long run over files.

#![cfg(unix)]

use std::process::Command;

use crate::common::Folder;

#[test]
fn a_long_run_shows_the_bytes_read_and_erases_them_before_an_error() {
    let folder = Folder::with(&[("f", &"a line of text\n".repeat(10_000))]);
    let script = "sleep(2100) if lineNumber() == 1; die 'stop' if lineNumber() == 5000";
    let mut shell = Command::new("sh");
    shell.args(["-c", "exec \"$0\" -ne \"$1\" f > out", env!("CARGO_BIN_EXE_jactl"), script]);
    shell.current_dir(&folder.0).env("TERM", "xterm");
    let shown = rexpect::session::spawn_command(shell, Some(60_000)).unwrap().exp_eof().unwrap();
    let (_, after_bar) = shown.rsplit_once("KiB of 146.48 KiB").expect(&shown);
    let (before_error, _) = after_bar.split_once("error").expect(&shown);
    const ERASE_LINE: &str = "\x1B[2K";
    assert!(before_error.contains(ERASE_LINE), "{shown:?}");
}
