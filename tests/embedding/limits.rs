//! The limits on time, steps, depth and allocation, and cancellation.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use jactl::{Engine, ErrorKind, Limits};

use crate::common::{Captured, Outcome, eval};

fn limited(change: impl FnOnce(&mut Limits)) -> Engine {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    change(&mut limits);
    engine.set_limits(limits);
    engine
}

const ENDLESS: &[&str] = &[
    "while (true) {}",
    "for (int i = 0; i >= 0; i &= 0) {}",
    "stream{ 1 }.each{}",
    "9000000000000000000L.sum()",
    "while (true) eval('while (true) {}')",
    "eval('while (true) {}'); 'caught'",
];

#[test]
fn steps_end_every_kind_of_loop() {
    let mut engine = limited(|limits| limits.steps = Some(1000));
    for script in ENDLESS {
        assert_eq!(engine.eval(script).unwrap_err().kind(), ErrorKind::Limit, "{script}");
    }
}

#[test]
fn time_ends_every_kind_of_loop_and_a_sleep() {
    let mut engine = limited(|limits| limits.time = Some(Duration::from_millis(10)));
    for script in ENDLESS.iter().chain(&["sleep(86400000)"]) {
        assert_eq!(engine.eval(script).unwrap_err().kind(), ErrorKind::Limit, "{script}");
    }
}

#[test]
fn each_run_starts_a_fresh_count() -> Outcome {
    let mut engine = limited(|limits| limits.steps = Some(1000));
    let script = engine.compile("count", "def n = 0; while (n < 600) n++; n")?;
    assert_eq!([engine.run(&script)?, engine.run(&script)?], [600.into(), 600.into()]);
    Ok(())
}

#[test]
fn a_typed_recursion_takes_no_steps_to_repeat_itself() -> Outcome {
    let mut engine = limited(|limits| limits.steps = Some(100_000));
    let script = "long paths(int x, int y) { x * y == 0 ? 1 : paths(x - 1, y) + paths(x, y - 1) }";
    assert_eq!(engine.eval(&format!("{script}; paths(20, 20)"))?, 137_846_528_820_i64.into());
    Ok(())
}

#[test]
fn a_typed_recursion_in_a_loop_is_remembered_at_every_level() -> Outcome {
    let mut engine = limited(|limits| limits.steps = Some(200_000));
    let script =
        "int ways(int n) { int sum = 1; for (int i = 0; i < n; i++) sum += ways(i); sum % 7 }";
    assert_eq!(engine.eval(&format!("{script}; ways(300)"))?, 1.into());
    Ok(())
}

#[test]
fn depth_bounds_recursion() -> Outcome {
    let mut engine = limited(|limits| limits.depth = 50);
    let descend = |depth: u32| format!("def f(n) {{ n ? 1 + f(n - 1) : 0 }}; f({depth})");
    assert_eq!(engine.eval(&descend(40))?, 40.into());
    assert_eq!(engine.eval(&descend(60)).unwrap_err().kind(), ErrorKind::Limit);
    Ok(())
}

#[test]
fn depth_bounds_recursion_by_any_route() {
    let mut engine = limited(|limits| limits.depth = 500);
    for script in [
        "def f(n) { [n].map{ f(it + 1) }.sum() }; f(0)",
        "def f() { [1, 2].sort{ a, b -> f() } }; f()",
        "class Mirror { String toString() { 'a' + this } }; println new Mirror()",
        "def again = 'eval(again, [again: again])'; eval(again, [again: again])",
    ] {
        assert_eq!(engine.eval(script).unwrap_err().kind(), ErrorKind::Limit, "{script}");
    }
}

#[test]
fn deep_recursion_does_not_depend_on_the_stack_of_the_host() -> Outcome {
    let descend = || eval("def f(n) { n ? 1 + f(n - 1) : 0 }; f(20000)");
    let small_thread = thread::Builder::new().stack_size(256 * 1024).spawn(descend).unwrap();
    assert_eq!(small_thread.join().unwrap()?, 20000.into());
    Ok(())
}

#[test]
fn allocation_bounds_one_request_for_memory() -> Outcome {
    let mut engine = limited(|limits| limits.allocation = 1 << 20);
    assert_eq!(engine.eval("('x' * 1000).size()")?, 1000.into());
    for script in ["('x' * 2000000).size()", "(new int[2000000]).size()"] {
        let error = engine.eval(script).unwrap_err();
        assert!(error.message().contains("limit"), "{error}");
    }
    Ok(())
}

#[test]
fn allocation_bounds_a_value_however_it_grows() {
    let mut engine = limited(|limits| limits.allocation = 1 << 16);
    for script in [
        "def s = 'x'; while (true) s += s",
        "def s = 'x'; while (true) s = \"$s$s\"",
        "def l = []; while (true) l <<= 1",
        "def m = [:]; while (true) m[m.size()] = 1",
        "stream{ 1 }.collect().size()",
        "stream{ 'x' }.join().size()",
        "(('x' * 60000) as List).size()",
        "(('x' * 60000) =~ s/x/xx/gr).size()",
        "60.reduce(0){ a, i -> [a, a] }.toJson().size()",
        "60.reduce(0){ a, i -> [a, a] }.toString().size()",
    ] {
        let error = engine.eval(script).unwrap_err();
        assert!(error.message().contains("one value is 65536 bytes"), "{script}: {error}");
    }
}

#[test]
fn time_and_steps_end_one_long_operation() {
    let trees = "def tree() { 60.reduce(0){ a, i -> [a, a] } }; def a = tree(), b = tree()";
    let by_time = limited(|limits| limits.time = Some(Duration::from_millis(20)));
    for mut engine in [by_time, limited(|limits| limits.steps = Some(500))] {
        for operation in ["a == b", "a <=> b", "a in [b]", "[(a): 1]", "[a, b].sort()", "'' + a"] {
            let error = engine.eval(&format!("{trees}; ({operation}) == 0")).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Limit, "{operation}");
        }
    }
}

#[test]
fn a_pattern_that_is_stopped_midway_prints_no_wrong_answer() {
    let mut engine = limited(|limits| limits.steps = Some(500));
    let output = Captured::from_engine(&mut engine);
    let trees = "def tree() { 60.reduce(0){ a, i -> [a, a] } }; def pair = [tree(), tree()]";
    for otherwise in ["println 'unlike'", "'unlike'"] {
        let script = format!("{trees}; switch (pair) {{ [x, x] -> 1; default -> {otherwise} }}");
        assert_eq!(engine.eval(&script).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(output.text(), "");
}

#[test]
fn an_engine_inside_a_function_of_the_host_has_limits_of_its_own() -> Outcome {
    let mut engine = limited(|limits| limits.allocation = 1000);
    engine.register("inner", || eval("('x' * 5000).size()"))?;
    assert_eq!(engine.eval("inner()")?, 5000.into());
    assert!(engine.eval("('x' * inner()).size()").is_err());
    Ok(())
}

#[test]
fn allocation_bounds_the_copy_of_data_that_shares_its_parts() {
    let mut engine = limited(|limits| limits.allocation = 1 << 20);
    for script in ["60.reduce(0){ [it, it] }", "def text = 'x' * 9000; 9000.map{ text }"] {
        let error = engine.eval(script).unwrap_err();
        assert!(error.message().contains("limit for one value is 1 MiB"), "{error}");
    }
}

#[test]
fn another_thread_cancels_one_run() -> Outcome {
    let (mut engine, (started, has_started)) = (Engine::new(), mpsc::channel());
    engine.register("started", move || Ok(started.send(()).is_ok()))?;
    let canceller = engine.canceller();
    thread::spawn(move || has_started.recv().map(|()| canceller.cancel("the user left")));

    let error = engine.eval("started(); while (true) eval('while (true) {}')").unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Cancelled, "the user left"));
    assert_eq!(engine.eval("3.map{ it }.sum()")?, 3.into());
    Ok(())
}
