//! Who is shown warnings: a person at a terminal and `--check`, unless they are turned off.

use crate::common::jactl;

const OVERFLOW: &str = "println 100000 * 100000";

#[test]
fn no_warnings_leaves_only_errors_under_check() {
    jactl(&["--check", "--no-warnings", "-e", OVERFLOW], "").prints("");
    jactl(&["--check", "--no-warnings", "-e", "oops"], "").complains(1, "", &["unknown name"]);
}

#[cfg(unix)]
mod on_a_terminal {
    use std::process::Command;

    use rexpect::session::spawn_command;

    use super::OVERFLOW;

    fn shown(args: &[&str], typed: &str) -> String {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_jactl"));
        command.args(args).env_clear().env("HOME", home.path()).env("TERM", "dumb");
        let mut terminal = spawn_command(command, Some(120_000)).unwrap();
        terminal.send_line(typed).unwrap();
        terminal.exp_eof().unwrap()
    }

    #[test]
    fn warnings_come_before_the_run() {
        let text = shown(&["-e", OVERFLOW], "");
        assert!(text.contains("warning") && text.trim_end().ends_with("\n1410065408"), "{text}");
        assert_eq!(shown(&["--no-warnings", "-e", OVERFLOW], "").trim(), "1410065408");
    }

    #[test]
    fn an_entry_at_the_prompt_gets_them_too() {
        assert!(shown(&[], &format!("{OVERFLOW}\n:quit")).contains("does not fit in an int"));
    }
}
