//! Calling Rust closures from a script.

use std::cell::RefCell;
use std::rc::Rc;

use jactl::{Engine, Error, ErrorKind, Value};

use crate::common::Outcome;

fn with_divide() -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.register("divide", |a: i64, b: i64| {
        a.checked_div(b).ok_or_else(|| Error::new("no such quotient"))
    })?;
    Ok(engine)
}

#[test]
fn are_called_and_passed_like_any_function() -> Outcome {
    let result = with_divide()?.eval("def apply(f) { f(8, 2) }; [divide(7, 2), apply(divide)]")?;
    assert_eq!(result, vec![3_i64, 4].into());
    Ok(())
}

#[test]
fn can_keep_state_in_the_host() -> Outcome {
    let (mut engine, log) = (Engine::new(), Rc::new(RefCell::new(Vec::new())));
    let sink = Rc::clone(&log);
    engine.register("record", move |entry: Value| {
        sink.borrow_mut().push(entry);
        Ok(())
    })?;
    engine.eval("record('start'); record([1, 2])")?;
    assert_eq!(*log.borrow(), ["start".into(), vec![1, 2].into()]);
    Ok(())
}

#[test]
fn fail_at_the_place_of_the_call() -> Outcome {
    let cases = [
        ("divide(1, 0)", "no such quotient"),
        ("divide(1)", "takes 2 arguments, but was given 1"),
        ("divide(1, 'two')", "expected a whole number, but found a String"),
    ];
    for (call, complaint) in cases {
        let error = with_divide()?.eval(&format!("\n{call}")).unwrap_err();
        assert!(error.message().contains("`divide`"), "{error}");
        assert!(error.message().contains(complaint), "{error}");
        assert_eq!(error.position().map(|(line, _)| line), Some(2));
    }
    Ok(())
}

#[test]
fn cannot_be_replaced_by_a_script() -> Outcome {
    assert_eq!(with_divide()?.eval("divide = { 0 }").unwrap_err().kind(), ErrorKind::Compile);
    Ok(())
}
