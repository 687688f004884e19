//! The public API, used as a host would use it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use jactl::{Engine, Error, ErrorKind, Host, Input, Limits, Mode, Value};

type Outcome = Result<(), Error>;

/// An output that the host can read after giving it to an engine.
#[derive(Clone, Default)]
struct Captured(Rc<RefCell<Vec<u8>>>);

impl Captured {
    fn from_engine(engine: &mut Engine) -> Self {
        let captured = Self::default();
        engine.set_output(captured.clone());
        captured
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.borrow().clone()).unwrap()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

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

fn eval(text: &str) -> Result<Value, Error> {
    Engine::new().eval(text)
}

fn limited(change: impl FnOnce(&mut Limits)) -> Engine {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    change(&mut limits);
    engine.set_limits(limits);
    engine
}

mod running {
    use super::*;

    #[test]
    fn a_script_compiles_once_and_sees_each_new_global() -> Outcome {
        let mut engine = Engine::new();
        engine.set_global("input", ())?;
        let script = engine.compile("double.jactl", "input * 2")?;
        for (input, expected) in [(Value::from(21), Value::from(42)), ("ab".into(), "abab".into())]
        {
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
}

mod errors {
    use super::*;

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
        assert!(
            engine.eval("def f() { progress = 1; die }; [1].each{ f() }; progress = 2").is_err()
        );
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
}

mod conversions {
    use super::*;

    #[test]
    fn values_come_back_as_they_went_in() -> Outcome {
        let scalars = vec![
            Value::Null,
            true.into(),
            i32::MIN.into(),
            i64::MAX.into(),
            0.1.into(),
            Value::Decimal("19.90".into()),
            "é😀".into(),
        ];
        let value = Value::Map(vec![("z".into(), scalars.into()), (1.into(), Value::Map(vec![]))]);
        let mut engine = Engine::new();
        engine.set_global("value", value.clone())?;
        assert_eq!(engine.eval("value")?, value);
        Ok(())
    }

    #[test]
    fn results_become_rust_collections() -> Outcome {
        assert_eq!(Vec::<Vec<i64>>::try_from(eval("[[1], [2L, 3]]")?)?, [vec![1], vec![2, 3]]);
        let prices = HashMap::<String, f64>::try_from(eval("[rope: 2.5, twine: 1]")?)?;
        assert_eq!(prices, HashMap::from([("rope".into(), 2.5), ("twine".into(), 1.0)]));
        Ok(())
    }

    #[test]
    fn instances_arrays_and_chains_come_out_as_plain_data() -> Outcome {
        assert_eq!(eval("class P { int x }; new P(1)")?, BTreeMap::from([("x", 1)]).into());
        assert_eq!(eval("[200] as byte[]")?, vec![200].into());
        assert_eq!(eval("2.map{ it }")?, vec![0, 1].into());
        Ok(())
    }

    #[test]
    fn a_conversion_that_would_lose_something_fails() -> Outcome {
        assert!(i32::try_from(eval("3000000000L")?).is_err());
        assert!(i64::try_from(eval("1.5")?).is_err());
        let error = Vec::<String>::try_from(eval("['a', null]")?).unwrap_err();
        assert_eq!(error.message(), "expected a String, but found null");
        assert!(Engine::new().set_global("price", Value::Decimal("cheap".into())).is_err());
        Ok(())
    }

    #[test]
    fn data_that_holds_itself_cannot_come_out() {
        let error = eval("def items = []; items.add(items)").unwrap_err();
        assert!(error.message().contains("contains itself"), "{error}");
    }
}

mod host_functions {
    use super::*;

    fn with_divide() -> Result<Engine, Error> {
        let mut engine = Engine::new();
        engine.register("divide", |a: i64, b: i64| {
            a.checked_div(b).ok_or_else(|| Error::new("no such quotient"))
        })?;
        Ok(engine)
    }

    #[test]
    fn are_called_and_passed_like_any_function() -> Outcome {
        let result =
            with_divide()?.eval("def apply(f) { f(8, 2) }; [divide(7, 2), apply(divide)]")?;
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
}

mod limits {
    use super::*;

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
        let script =
            "long paths(int x, int y) { x * y == 0 ? 1 : paths(x - 1, y) + paths(x, y - 1) }";
        assert_eq!(engine.eval(&format!("{script}; paths(20, 20)"))?, 137_846_528_820_i64.into());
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
            for operation in
                ["a == b", "a <=> b", "a in [b]", "[(a): 1]", "[a, b].sort()", "'' + a"]
            {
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
            let script =
                format!("{trees}; switch (pair) {{ [x, x] -> 1; default -> {otherwise} }}");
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
}

mod host {
    use std::cell::Cell;
    use std::path::Path;

    use super::*;

    /// A world in which time passes only during a sleep.
    #[derive(Default)]
    struct Simulation(Cell<Duration>);

    impl Host for Simulation {
        fn now(&self) -> Duration {
            self.0.get()
        }

        fn elapsed(&self) -> Duration {
            self.0.get()
        }

        fn sleep(&self, duration: Duration) {
            self.0.update(|now| now + duration);
        }

        fn time_zone(&self) -> String {
            "Asia/Tokyo".into()
        }

        fn random(&self) -> u64 {
            4
        }

        fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
            (path == Path::new("memory/Tax.jactl"))
                .then(|| Ok("class Tax { const RATE = 20 }".into()))
        }
    }

    fn simulated() -> Engine {
        let mut engine = Engine::new();
        engine.set_host(Simulation::default());
        engine
    }

    #[test]
    fn supplies_the_clock_and_the_time_zone() -> Outcome {
        let shown =
            simulated().eval("sleep(3600000); \"${timestamp()} ${LocalDateTime.now()}\"")?;
        assert_eq!(shown, "3600000 1970-01-01T10:00".into());
        Ok(())
    }

    #[test]
    fn supplies_random_numbers() -> Outcome {
        let draw = || simulated().eval("[random(1000000), uuid()]");
        assert_eq!(draw()?, draw()?);
        Ok(())
    }

    #[test]
    fn can_keep_a_limit_of_its_own() {
        struct Impatient(Cell<u32>);

        impl Host for Impatient {
            fn review(&self) -> Result<(), String> {
                self.0.update(|count| count + 1);
                if self.0.get() < 5 { Ok(()) } else { Err("enough".into()) }
            }
        }

        let mut engine = Engine::new();
        engine.set_host(Impatient(Cell::new(0)));
        let error = engine.eval("while (true) eval('while (true) {}')").unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Limit, "enough"));
    }

    #[test]
    fn supplies_class_files() -> Outcome {
        let mut engine = simulated();
        engine.set_package_roots(["memory".into()]);
        assert_eq!(engine.eval("Tax.RATE")?, 20.into());
        Ok(())
    }
}

mod isolation {
    use super::*;

    #[test]
    fn two_engines_share_nothing() -> Outcome {
        let (mut first, mut second) = (Engine::new(), Engine::new());
        first.set_global("secret", 42)?;
        first.register("reveal", || Ok(42))?;
        let script = first.compile("first", "class Vault {}; secret")?;
        first.run(&script)?;
        first.canceller().cancel("only the first");

        for text in ["secret", "reveal()", "new Vault()"] {
            assert_eq!(second.eval(text).unwrap_err().kind(), ErrorKind::Compile, "{text}");
        }
        assert!(second.run(&script).unwrap_err().message().contains("another engine"));
        assert_eq!(second.eval("3.map{ it }.sum()")?, 3.into());
        Ok(())
    }

    #[test]
    fn a_new_engine_has_no_input() -> Outcome {
        assert_eq!(eval("nextLine()")?, Value::Null);
        Ok(())
    }

    #[test]
    fn classes_load_only_from_roots_that_the_host_names() -> Outcome {
        // Tests run at the top of the repository, where this folder exists.
        assert_eq!(eval("import src.*").unwrap_err().kind(), ErrorKind::Compile);

        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("Tax.jactl"), "class Tax { const RATE = 20 }").unwrap();
        let mut engine = Engine::new();
        assert_eq!(engine.eval("Tax.RATE").unwrap_err().kind(), ErrorKind::Compile);
        engine.set_package_roots([root.path().to_owned()]);
        assert_eq!(engine.eval("Tax.RATE")?, 20.into());
        Ok(())
    }
}
