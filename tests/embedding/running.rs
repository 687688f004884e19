//! Compiling and running scripts, with globals, input and output.

use jactl::{Engine, Input, Mode, Value};

use crate::common::{Captured, Outcome};

#[test]
fn a_script_compiles_once_and_sees_each_new_global() -> Outcome {
    let mut engine = Engine::new();
    engine.set_global("input", ())?;
    let script = engine.compile("double.jactl", "input * 2")?;
    for (input, expected) in [(Value::from(21), Value::from(42)), ("ab".into(), "abab".into())] {
        engine.set_global("input", input)?;
        assert_eq!(engine.run(&script)?, expected);
    }
    Ok(())
}

#[test]
fn globals_outlive_a_run_and_locals_do_not() -> Outcome {
    let mut engine = Engine::new();
    engine.set_global("runs", 0)?;
    let script = engine.compile("count.jactl", "def items = []; items <<= ++runs")?;
    engine.run(&script)?;
    assert_eq!(engine.run(&script)?, vec![2].into());
    assert_eq!(engine.global("runs")?, 2.into());
    assert!(engine.global("items").is_err());
    Ok(())
}

#[test]
fn closures_from_two_runs_keep_their_own_variables() -> Outcome {
    let mut engine = Engine::new();
    engine.set_global("counters", Vec::<Value>::new())?;
    let script =
        engine.compile("counter", "def n = 0; counters <<= { ++n }; counters.map{ it() }")?;
    engine.run(&script)?;
    assert_eq!(Vec::<i32>::try_from(engine.run(&script)?)?, [2, 1]);
    Ok(())
}

#[test]
fn a_global_needs_a_legal_name() {
    for name in ["", "2x", "two words", "while"] {
        assert!(Engine::new().set_global(name, 1).is_err(), "{name}");
    }
}

#[test]
fn a_script_of_globals_can_define_functions() -> Outcome {
    let mut engine = Engine::new();
    let setup = engine.compile_as(Mode::Globals, "setup", "[rate: 2, scale: { it * 10 }]")?;
    engine.run(&setup)?;
    assert_eq!(engine.eval("scale(rate)")?, 20.into());
    Ok(())
}

#[test]
fn the_host_supplies_input_and_output() -> Outcome {
    let mut engine = Engine::new();
    let output = Captured::from_engine(&mut engine);
    engine.set_input(Input::new().then("one", &b"a\r\nb"[..]).then("two", &b"c\n"[..]));
    let script = engine.compile_as(Mode::EachLinePrinted, "shout", "it = it.toUpperCase()")?;
    engine.run(&script)?;
    assert_eq!(output.text(), "A\nB\nC\n");
    Ok(())
}

#[test]
fn an_overflow_is_an_error_unless_the_host_asks_for_wrapping() -> Outcome {
    let (mut engine, script) = (Engine::new(), "int most = 2147483647; most + 1");
    assert!(engine.eval(script).unwrap_err().message().starts_with("overflow"));
    engine.set_wrapping(true);
    assert_eq!(engine.eval(script)?, i32::MIN.into());
    Ok(())
}
