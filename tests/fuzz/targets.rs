//! Feeds the parsers whatever libFuzzer makes up. An error is a fine answer, and a panic is not.
//!
//! `FUZZ_TARGET` names the parser. They share one executable, since building it takes minutes.

#![no_main]

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::io::{Cursor, Read};
use std::sync::LazyLock;
use std::time::Duration;

use jactl::tools::{self, Document};
use jactl::{Engine, Error, Input, Limits, Mode, ScriptOptions, Script, Value};

const TARGETS: [(&str, fn(&str)); 6] = [
    ("script", script),
    ("format", format),
    ("regex", regex),
    ("sprintf", sprintf),
    ("dates", dates),
    ("records", records),
];

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| {
    let wanted = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(&String::from_utf8_lossy(bytes)));

/// Any text compiles or gets errors, which can be shown, and an editor can ask about it.
fn script(text: &str) {
    let mut engine = Engine::new();
    let document = Document::new(&engine, Mode::Command, "fuzz", text);
    let (problems, analysed) = (document.problems(), &document.source().text);
    assert!(problems.iter().all(|problem| analysed.get(problem.range.clone()).is_some()));
    let middle = analysed.floor_char_boundary(analysed.len() / 2);
    document.hover(middle);
    document.completions(middle);
    if let Err(error) = engine.compile_as(Mode::Command, "fuzz", text) {
        assert!(!format!("{error}{error:#}").is_empty());
    }
}

/// The formatter checks that its result has the same tree. That check must never be what fails.
fn format(text: &str) {
    match tools::format("fuzz", text) {
        Ok(once) => assert_eq!(tools::format("fuzz", &once).ok(), Some(once)),
        Err(error) => assert!(!error.to_string().contains("cannot format"), "{error}"),
    }
}

/// A pattern, a text and a replacement. The look-ahead, which always holds, rules out the automaton.
fn regex(input: &str) {
    let scripts = [
        "die 'wrong' if (b =~ s/$a/$0/gr) != b",
        "def (x, y) = [b =~ s/$a/<$0>/gr, b =~ s/(?=)$a/<$0>/gr]; die 'wrong' if x != y",
        "b.split(a); b =~ s/$a/$c/gr",
    ];
    // A count at the very start would repeat the look-ahead.
    run(input, if input.starts_with('{') { &scripts[2..] } else { &scripts });
}

fn sprintf(format: &str) {
    let arguments =
        ["-7, 65, 1L << 62", "-1.5D, 1D / 3, 0D / 0", "12.345, 0.0, 'é😀'", "null, [1]"];
    let scripts = arguments.map(|it| format!("sprintf(a, {it}, {it}, {it})"));
    run(format, &scripts.each_ref().map(String::as_str));
}

/// A pattern, and a text to read with it or as ISO 8601.
fn dates(input: &str) {
    let scripts = [
        "def t = ZonedDateTime.parse('2024-10-27T02:30:45.5+01:00[Europe/Rome]')
         ZonedDateTime.parseWithFormat(t.format(a), a)",
        "LocalDate.parse('-0001-01-01').format(a)",
        "LocalTime.parseWithFormat(b, a)",
        "LocalDate.parseWithFormat(b, a)",
        "ZonedDateTime.parseWithFormat(b, a)",
        "ZonedDateTime.parse(b)",
        "Instant.parse(b)",
        "Period.parse(b)",
        "Duration.parse(b)",
        "ZoneId.of(b)",
    ];
    run(input, &scripts);
}

/// Each reader gives the same records whether the input comes at once or, as from a slow pipe, in
/// two parts. In the input, `¦` is a line end.
fn records(input: &str) {
    let text = input.replace('¦', "\n");
    for option in ["-a", "--csv", "--csv --no-header", "--json", "--paragraphs", "-0"] {
        let record = if option == "-a" { "fields" } else { "it" };
        let code = format!("a += [{record}].toString() // {option}");
        let [whole, in_parts] = [text.len(), text.len() / 2].map(|cut| {
            let (first, second) = text.as_bytes().split_at(cut);
            let reader = Cursor::new(first.to_vec()).chain(Cursor::new(second.to_vec()));
            ENGINE.with_borrow_mut(|engine| {
                engine.set_global("a", "").unwrap();
                engine.apply_options(&ScriptOptions::parse(option).unwrap()).unwrap();
                engine.set_input(Input::new().then("fuzz", reader));
                run_cached(engine, Mode::EachLinePrinted, &code)
                    .and_then(|_| engine.global("a"))
                    .ok()
            })
        });
        assert!(whole.is_none() || in_parts.is_none() || whole == in_parts, "{option}");
    }
    run(&text, &["a.fromCsv().toCsv()", "a.fromJson().toJson(2)"]);
}

/// Runs each script with the input's parts, between `¦` signs, as `a`, `b` and `c`.
/// A script that finds a fault dies of `wrong`.
fn run(input: &str, scripts: &[&str]) {
    ENGINE.with_borrow_mut(|engine| {
        let mut parts = input.trim_end_matches('\n').splitn(3, '¦');
        for name in ["a", "b", "c"] {
            engine.set_global(name, parts.next().unwrap_or_default()).unwrap();
        }
        for script in scripts {
            let outcome = run_cached(engine, Mode::Value, script);
            assert!(outcome.err().is_none_or(|error| error.message() != "wrong"), "{script}");
        }
    });
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(limited_engine());
    static SCRIPTS: RefCell<HashMap<String, Script>> = RefCell::default();
}

/// Compiling takes far longer than the parsers that are being tried, so it is done once.
fn run_cached(engine: &mut Engine, mode: Mode, code: &str) -> Result<Value, Error> {
    let script = SCRIPTS.with_borrow_mut(|scripts| {
        let compile = || engine.compile_as(mode, "fuzz", code).unwrap();
        scripts.entry(code.to_owned()).or_insert_with(compile).clone()
    });
    engine.run(&script)
}

fn limited_engine() -> Engine {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    (limits.time, limits.allocation) = (Some(Duration::from_millis(100)), 1 << 20);
    engine.set_limits(limits);
    engine
}
