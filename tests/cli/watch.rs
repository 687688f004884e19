//! `--watch` runs the command again when one of its files changes.

#![cfg(unix)]

use std::fs;
use std::io::{self, BufRead, BufReader, Lines, PipeReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::{Folder, jactl};

/// A watcher, and the lines of its standard output and standard error.
struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(folder: &Folder, args: &[&str], stdin: &str) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = folder.jactl(&[&["--watch"], args].concat());
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let (sender, lines) = mpsc::channel();
        let output: Lines<BufReader<PipeReader>> = BufReader::new(reader).lines();
        thread::spawn(move || output.map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Self { child, lines }
    }

    /// Skips to the next line that contains the text.
    #[track_caller]
    fn expect(&self, text: &str) {
        while !self.lines.recv_timeout(Duration::from_secs(120)).unwrap().contains(text) {}
    }

    #[track_caller]
    fn expect_run(&self, output: &str) {
        self.expect(output);
        self.expect("[watch] finished in");
    }

    fn terminate(&mut self) {
        let _ = kill(Pid::from_raw(self.child.id() as i32), Signal::SIGTERM);
        self.child.wait().unwrap();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.terminate();
        }
    }
}

/// Saves as many editors do, by renaming a new file over the old one.
fn save(folder: &Folder, name: &str, text: &str) {
    folder.write("new.tmp", text);
    fs::rename(folder.path("new.tmp"), folder.path(name)).unwrap();
}

#[test]
fn the_script_its_classes_its_inputs_and_the_files_it_reads_are_watched() {
    let script = "println([Util.N, nextLine(), readFile('notes')].join())";
    let class = |n| format!("class Util {{ const N = {n} }}");
    let folder =
        Folder::with(&[("s", script), ("Util.jactl", &class(1)), ("in", "a"), ("notes", "x")]);
    let watcher = Watcher::start(&folder, &["s", "in"], "");
    watcher.expect_run("1ax");
    for (name, text, output) in [
        ("in", "b", "1bx"),
        ("in", "c", "1cx"),
        ("Util.jactl", &class(2), "2cx"),
        ("notes", "y", "2cy"),
        ("s", "'rewritten'", "rewritten"),
    ] {
        save(&folder, name, text);
        watcher.expect(&format!("[watch] {name} changed"));
        watcher.expect_run(output);
    }
}

#[test]
fn every_run_gets_the_piped_input_and_an_error_does_not_end_the_watch() {
    let folder = Folder::with(&[("s", "die nextLine()")]);
    let watcher = Watcher::start(&folder, &["s"], "ab\n");
    watcher.expect("error: ab");
    watcher.expect("failed with exit status 1");
    folder.write("s", "nextLine() * 2");
    watcher.expect_run("abab");
}

#[test]
fn a_run_that_is_still_going_is_stopped_by_a_change_or_a_signal() {
    let endless = |word| format!("eprintln('{word}'); while (true) sleep(10)");
    let folder = Folder::with(&[("s", &endless("first"))]);
    let mut watcher = Watcher::start(&folder, &["s"], "");
    watcher.expect("first");
    save(&folder, "s", &endless("second"));
    watcher.expect("[watch] stopped after");
    watcher.expect("second");
    watcher.terminate();
    // The pipe closes only when the run has ended too.
    assert!(watcher.lines.iter().any(|line| line.contains("stopped after")));
    watcher.lines.iter().for_each(drop);
}

#[test]
fn a_file_that_the_script_writes_does_not_start_another_run() {
    let script = "def n = readFile('runs'); sleep(200); writeFile('runs', n + '|'); n + nextLine()";
    let folder = Folder::with(&[("s", script), ("runs", ">"), ("in", "a")]);
    let watcher = Watcher::start(&folder, &["s", "in"], "");
    watcher.expect_run(">a");
    save(&folder, "in", "b");
    let next = watcher.lines.iter().find(|line| line.contains("changed"));
    assert_eq!(next.unwrap(), "[watch] in changed");
}

#[test]
fn tests_run_again_when_an_expected_output_changes() {
    let folder = Folder::with(&[("day/a.jactl", "1"), ("day/a.out", "2\n")]);
    let watcher = Watcher::start(&folder, &["--test"], "");
    watcher.expect("0 passed, 1 failed");
    save(&folder, "day/a.out", "1\n");
    watcher.expect_run("1 passed, 0 failed");
}

#[test]
fn watch_needs_a_script_and_never_edits() {
    jactl(&["--watch"], "1").complains(1, "", &["--watch needs"]);
    jactl(&["--watch", "--in-place", "-pe", "", "f"], "").complains(1, "", &["--in-place"]);
}
