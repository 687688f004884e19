//! Ctrl-C and SIGTERM end the process as a shell expects, and lose nothing that was printed.

#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

const JACTL: &str = env!("CARGO_BIN_EXE_jactl");
const READY: &str = "println 'ready'; sleep(1)";

/// A process whose script has begun.
struct Started {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Started {
    fn new(command: &mut Command) -> Self {
        crate::common::allow_interrupts();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        stdout.skip_until(b'\n').unwrap();
        thread::sleep(Duration::from_millis(300));
        Self { child, stdout }
    }

    fn script(code: &str) -> Self {
        Self::new(Command::new(JACTL).args(["-e", &format!("{READY}; {code}")]))
    }

    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    /// The rest of its output, and the signal that ended it.
    fn end(mut self) -> (String, Option<i32>) {
        let mut rest = String::new();
        self.stdout.read_to_string(&mut rest).unwrap();
        (rest, self.child.wait().unwrap().signal())
    }
}

#[test]
fn what_was_printed_comes_out() {
    let comparison = "def tree() { 60.reduce(0){ a, i -> [a, a] } }; tree() == tree()";
    for (signal, work) in [(Signal::SIGINT, "while (true) {}"), (Signal::SIGTERM, comparison)] {
        let started = Started::script(&format!("print 'kept'; {work}"));
        // The `timeout` command sends its signal twice.
        started.send(signal);
        started.send(signal);
        assert_eq!(started.end(), ("kept".into(), Some(signal as i32)));
    }
}

#[test]
fn a_wait_for_input_is_ended() {
    let started = Started::script("nextLine()");
    started.send(Signal::SIGINT);
    assert_eq!(started.end(), (String::new(), Some(Signal::SIGINT as i32)));
}

#[test]
fn a_reader_that_never_reads_does_not_keep_the_process_alive() {
    let mut started = Started::script("while (true) println 'y' * 999");
    started.send(Signal::SIGTERM);
    assert_eq!(started.child.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
}

#[test]
fn a_signal_that_the_shell_ignores_stays_ignored() {
    let script = format!("{READY}; println nextLine()");
    let shell = ["-c", r#"trap '' INT; exec "$0" -e "$1""#, JACTL, &script];
    let mut started = Started::new(Command::new("sh").args(shell));
    started.send(Signal::SIGINT);
    thread::sleep(Duration::from_millis(300));
    started.child.stdin.take().unwrap().write_all(b"alive\n").unwrap();
    assert_eq!(started.end(), ("alive\n".into(), None));
}
