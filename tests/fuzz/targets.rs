//! Fuzz targets for the parsers. Any input may give an error, but none may cause a panic.
//!
//! `FUZZ_TARGET` selects the target. They share one executable, because building it takes minutes.

#![no_main]

use std::cell::RefCell;
use std::collections::HashMap;
use std::env;
use std::io::{Cursor, Read};
use std::sync::LazyLock;
use std::time::Duration;

use jactl::tools::{self, Document};
use jactl::{Engine, Error, Input, Limits, Mode, Script, ScriptOptions, Value};

const TARGETS: [(&str, fn(&str)); 8] = [
    ("script", script),
    ("format", format),
    ("regex", regex),
    ("sprintf", sprintf),
    ("dates", dates),
    ("records", records),
    ("cells", cells),
    ("options", options),
];

const RECORD_OPTIONS: [&str; 12] = [
    "-a",
    "--csv",
    "--csv --no-header",
    "--csv --to json",
    "--csv --to table",
    "--tsv",
    "--json",
    "--json --items",
    "--json --to csv",
    "--json --to tsv",
    "--paragraphs",
    "-0",
];

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| {
    let wanted = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(&String::from_utf8_lossy(bytes)));

/// Any text either compiles or gets errors that can be rendered, and editor queries on it do not
/// panic.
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

/// Formatting is idempotent, and never fails the formatter's own check that the syntax tree is
/// unchanged.
fn format(text: &str) {
    match tools::format("fuzz", text) {
        Ok(once) => assert_eq!(tools::format("fuzz", &once).ok(), Some(once)),
        Err(error) => assert!(!error.to_string().contains("cannot format"), "{error}"),
    }
}

/// The input is a pattern, a text and a replacement. Adding `(?=)`, which always matches, forces
/// the backtracker, so the two regex engines can be compared.
fn regex(input: &str) {
    let scripts = [
        "die 'wrong' if (b =~ s/$a/$0/gr) != b",
        "def (x, y) = [b =~ s/$a/<$0>/gr, b =~ s/(?=)$a/<$0>/gr]; die 'wrong' if x != y",
        "b.split(a); b =~ s/$a/$c/gr",
    ];
    // A pattern that starts with `{` would become a repetition of the `(?=)`.
    run(input, if input.starts_with('{') { &scripts[2..] } else { &scripts });
}

fn sprintf(format: &str) {
    let arguments =
        ["-7, 65, 1L << 62", "-1.5D, 1D / 3, 0D / 0", "12.345, 0.0, 'é😀'", "null, [1]"];
    let scripts = arguments.map(|it| format!("sprintf(a, {it}, {it}, {it})"));
    run(format, &scripts.each_ref().map(String::as_str));
}

/// The input is a date pattern, and a text to parse with that pattern or as ISO 8601.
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

/// Each record reader gives the same records whether its input arrives at once or, as from a slow
/// pipe, in two parts. In the input, `¦` is a newline.
fn records(input: &str) {
    let text = input.replace('¦', "\n");
    for option in RECORD_OPTIONS {
        let record = if option == "-a" { "fields" } else { "it" };
        let code = format!("a += [{record}].toString() // {option}");
        let [whole, in_parts] = [text.len(), text.len() / 2].map(|cut| {
            let (first, second) = text.as_bytes().split_at(cut);
            let reader = Cursor::new(first.to_vec()).chain(Cursor::new(second.to_vec()));
            ENGINE.with_borrow_mut(|engine| {
                engine.set_global("a", "").unwrap();
                let options = ScriptOptions::parse(&format!("-p {option}")).unwrap();
                engine.apply_options(&options).unwrap();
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

/// A cell that counts as a number is the number that its text spells, and cells order consistently.
/// The input is two cells.
fn cells(input: &str) {
    let checks = [
        "die 'wrong' if x * 1 != (x.trim() as Decimal)",
        "die 'wrong' if x - y + y != x * 1",
        "die 'wrong' if (x <=> y) != -(y <=> x)",
        "[x, y, 1].sort(); [(x): 1][y * 1]; [(7): 1][x]; x / y; [x, y].median(); x % y",
    ];
    for separator in [',', ';'] {
        let row = format!("def (x, y) = \"$a{separator}$b\".fromCsv(false, '{separator}')[0]");
        let scripts = checks.map(|check| format!("{row}; {check}"));
        run(input, &scripts.each_ref().map(String::as_str));
    }
}

/// Any options, and any script's options line, are accepted or get an error that can be shown.
/// The input is a command line's options and then a script, in which `¦` is a newline.
fn options(input: &str) {
    let (given, script) = input.split_once('¦').unwrap_or(("", input));
    let (given, script) = (ScriptOptions::parse(given).unwrap_or_default(), script.replace('¦', "\n"));
    let mut engine = Engine::new();
    let document = Document::new(&engine, Mode::Command, "fuzz", &script).with_options(&given);
    let (problems, analysed) = (document.problems(), &document.source().text);
    assert!(problems.iter().all(|problem| analysed.get(problem.range.clone()).is_some()));
    let applied = given.with_line_of("fuzz", &script).and_then(|it| engine.apply_options(&it));
    assert!(applied.err().is_none_or(|error| !error.to_string().is_empty()));
}

/// Splits the input at `¦` into the globals `a`, `b` and `c`, and runs each script. A script
/// reports a bug with `die 'wrong'`.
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

/// Runs a script, compiling it only the first time, since compiling takes far longer than the code
/// being fuzzed.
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
