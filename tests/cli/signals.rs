//! Ctrl-C, SIGTERM and SIGHUP end the process as a shell expects, and lose nothing that was printed.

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

/// A `jactl` process whose script has started running.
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

    /// Waits for the process, and returns the rest of its output and the signal that ended it.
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

#[test]
fn a_hang_up_keeps_the_output_and_the_appends() {
    let folder = crate::common::Folder::with(&[]);
    let code = format!("{READY}; print 'kept'; appendFile('f', 'kept'); while (true) {{}}");
    let started = Started::new(&mut folder.jactl(&["-e", &code]));
    started.send(Signal::SIGHUP);
    assert_eq!(started.end(), ("kept".into(), Some(Signal::SIGHUP as i32)));
    assert_eq!(folder.text("f"), "kept");
}

#[test]
fn a_signal_to_the_tests_ends_their_cases_too() {
    let script = "appendFile('fifo', 'ready\\n'); while (true) sleep(10)";
    let folder = crate::common::Folder::with(&[("a.jactl", script), ("a.out", "")]);
    folder.shell("mkfifo fifo").prints("");
    let mut tests = folder.jactl(&["--test"]).stdout(Stdio::null()).spawn().unwrap();
    let mut fifo = BufReader::new(std::fs::File::open(folder.path("fifo")).unwrap());
    fifo.skip_until(b'\n').unwrap();
    kill(Pid::from_raw(tests.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(tests.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
    // With the case gone, the FIFO has no writer, so a read finds its end instead of waiting.
    nix::fcntl::fcntl(fifo.get_ref(), nix::fcntl::F_SETFL(nix::fcntl::OFlag::O_NONBLOCK)).unwrap();
    assert_eq!(fifo.read(&mut [0]).ok(), Some(0));
}

#[test]
fn a_signal_at_the_repl_restores_the_terminal() {
    let home = tempfile::tempdir().unwrap();
    // The inner shell prints the process id that `exec` then gives to the REPL.
    let command = r#"sh -c 'echo "pid $$."; exec "$0"' "$0"; stty -a"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", command, JACTL]).env("HOME", home.path()).env_remove("XDG_STATE_HOME");
    shell.env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(shell, Some(120_000)).unwrap();
    terminal.exp_string("pid ").unwrap();
    let pid = terminal.exp_char('.').unwrap().parse().unwrap();
    terminal.exp_string("\x1b[?2004h").unwrap();
    kill(Pid::from_raw(pid), Signal::SIGTERM).unwrap();
    let rest = terminal.exp_eof().unwrap();
    assert!(rest.contains("\x1b[?2004l") && rest.contains(" icanon"), "{rest}");
}
