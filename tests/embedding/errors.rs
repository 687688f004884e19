//! The errors that a host receives, and the engine's state after one.

use std::io::{self, Write};
use std::thread;

use jactl::{Engine, ErrorKind, Value};

use crate::common::{Captured, Outcome, eval};

/// An output on which every write fails.
struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_mistake_stops_the_script_before_any_of_it_runs() {
    let mut engine = Engine::new();
    let output = Captured::from_engine(&mut engine);
    assert_eq!(engine.eval("println 1; totl").unwrap_err().kind(), ErrorKind::Compile);
    assert_eq!(output.text(), "");
}

#[test]
fn a_failure_shows_the_script_and_its_line() -> Outcome {
    let mut engine = Engine::new();
    let script = engine.compile("rules.jactl", "def age = -1\ndie \"bad age $age\"")?;
    let error = engine.run(&script).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Runtime, "bad age -1"));
    assert_eq!(error.position(), Some((2, 1)));
    let shown = error.to_string();
    assert!(shown.contains("rules.jactl:2:1") && shown.contains("die \"bad age"), "{shown}");
    Ok(())
}

#[test]
fn an_engine_carries_on_after_a_failure() -> Outcome {
    let mut engine = Engine::new();
    engine.set_global("progress", 0)?;
    assert!(engine.eval("def f() { progress = 1; die }; [1].each{ f() }; progress = 2").is_err());
    assert_eq!(engine.eval("progress")?, 1.into());
    Ok(())
}

#[test]
fn a_closed_output_is_told_from_a_broken_one() {
    let cases = [
        (io::ErrorKind::BrokenPipe, ErrorKind::OutputClosed),
        (io::ErrorKind::StorageFull, ErrorKind::Io),
    ];
    for (cause, kind) in cases {
        let mut engine = Engine::new();
        engine.set_output(Failing(cause));
        assert_eq!(engine.eval("while (true) println 'y'").unwrap_err().kind(), kind);
    }
}

#[test]
fn an_error_can_leave_its_thread_in_a_box() {
    let fail =
        || -> Result<Value, Box<dyn std::error::Error + Send + Sync>> { Ok(eval("die 'no'")?) };
    assert!(thread::spawn(fail).join().unwrap().unwrap_err().to_string().contains("no"));
}
