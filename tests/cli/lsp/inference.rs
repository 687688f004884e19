//! Inferred types: the warnings that they give, and the hover and completion that they improve.

use std::fs;
use std::path::{Path, PathBuf};

use jactl::tools::{Colour, Document, Problem};
use jactl::{Engine, Mode, ScriptOptions};

use super::features::{assert_offers, hover};
use crate::common::{Folder, jactl};

fn with_document<T>(text: &str, ask: impl FnOnce(&Document) -> T) -> T {
    let mut engine = Engine::new();
    engine.set_global("args", vec!["one"]).unwrap();
    let document = Document::new(&engine, Mode::Command, "test.jactl", text);
    ask(&document.with_options(&ScriptOptions::default()))
}

fn problems(text: &str) -> Vec<Problem> {
    with_document(text, |document| document.problems())
}

#[track_caller]
fn assert_warns(text: &str, message: &str, hint: &str) {
    let problems = problems(text);
    let [problem] = &problems[..] else { panic!("{text}: {problems:?}") };
    assert!(!problem.is_error && problem.message == message, "{text}: {problem:?}");
    assert!(problem.hints.concat().contains(hint), "{text}: {problem:?}");
}

fn scripts_in(directory: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "jactl")).collect()
}

/// Two letters swapped, one letter doubled, and one letter wrong.
fn misspellings(name: &str) -> [String; 3] {
    let (start, last_two) = name.split_at(name.len() - 2);
    let (first, rest) = name.split_at(1);
    let swapped = match last_two.as_bytes() {
        [one, other] if one == other => format!("{}{first}{}", &rest[..1], &rest[1..]),
        _ => format!("{start}{}{}", &last_two[1..], &last_two[..1]),
    };
    [swapped, format!("{first}{name}"), format!("{first}q{}", &rest[1..])]
}

#[test]
fn nearly_every_misspelt_call_in_the_sample_scripts_gets_the_right_suggestion() {
    let (mut tried, mut missed) = (0, Vec::new());
    for path in scripts_in("scripts") {
        let text = fs::read_to_string(&path).unwrap();
        let calls = with_document(&text, |it| it.colours()).into_iter().filter(|(name, colour)| {
            matches!(colour, Colour::Word(_))
                && text[..name.start].ends_with('.')
                && text[name.end..].starts_with(['(', '{'])
        });
        for (call, _) in calls {
            let name = &text[call.clone()];
            for typo in misspellings(name) {
                let fix = Some((call.start..call.start + typo.len(), name.to_owned()));
                let misspelt = [&text[..call.start], &typo, &text[call.end..]].concat();
                tried += 1;
                if !problems(&misspelt).iter().any(|problem| problem.fix == fix) {
                    missed.push(format!("{}: {typo}", path.file_name().unwrap().display()));
                }
            }
        }
    }
    println!("missed {} of {tried}: {missed:#?}", missed.len());
    assert!(tried > 300 && missed.len() * 20 <= tried);
}

#[test]
fn the_sample_scripts_and_benchmarks_get_no_warning() {
    for path in ["scripts", "benches/programs", "benches/puzzles"].map(scripts_in).concat() {
        assert_eq!(problems(&fs::read_to_string(&path).unwrap()), [], "{}", path.display());
    }
}

#[test]
fn a_certain_type_must_have_the_member() {
    let no_sqrt = "`String` has no method `sqrt`";
    for text in [
        "def s = 'a'; s.sqrt()",
        "def s = 'a'; def t = s.trim() + 1; t.sqrt()",
        "'a b'.split().filter{ it }.map{ it.sqrt() }",
        "stream(nextLine).mapWithIndex{ line, i -> line.sqrt() }",
        "for (word in 'a b'.words()) word.sqrt()",
        "3.map{ \"$it\" }.each{ it.sqrt() }",
        "def name() { 'a' }; name().sqrt()",
    ] {
        assert_warns(text, no_sqrt, "is a method of");
    }
    assert_warns("def xs = [1].map{ it }; xs.length", "`List` has no field `length`", "size()");
    let class = "class P { int total = 0 }; def p = new P()";
    assert_warns(&format!("{class}; p.totl"), "`P` has no field `totl`", "`total`");
}

#[test]
fn a_method_that_nothing_has_is_reported_on_any_receiver() {
    assert_warns("def f(x) { x.sise() }; 1", "no type has a method `sise`", "`size`");
    assert_warns("def f(x) { x.append(1) }", "no type has a method `append`", "`list.add(item)`");
    assert_warns(
        "class A { def area() {} }\ndef f(x) { x.arae() }",
        "no type has a method `arae`",
        "`area`",
    );
    assert_warns(
        "def ops = [twice: { it * 2 }]; ops.twcie(1)",
        "`Map` has no method `twcie`",
        "`twice`",
    );
}

#[test]
fn where_values_may_come_from_elsewhere_only_a_near_miss_is_reported() {
    let script = "def xs = [[1]], other = eval('1')";
    assert_warns(&format!("{script}; xs[0].sise()"), "no type has a method `sise`", "`size`");
    assert_eq!(problems(&format!("{script}; other.sise(); xs[0].area()")), []);
}

#[test]
fn code_that_can_work_gets_no_warning() {
    for text in [
        // The type changes, or is tested.
        "def x = 1; x = 'a'; x.trim()",
        "def x = 1; def f() { x = 'a' }; f(); x.trim()",
        "def x = 1; if (x instanceof String) x.trim()",
        "def x = 1; switch (x) { String -> x.trim() }",
        "def xs = [1]; def alias = xs; alias.addAt(0, 'a'); xs[0].trim(); xs.each{ it.trim() }",
        "[[1]].filter{ it.addAt(0, 'a') }.flatMap{ it }.limit(1).each{ it.trim() }",
        "[1].each{ it = 'a'; it.trim() }",
        "def f(n) { return 'a' if n; 1 }; f(1).trim()",
        "def x = 1; ??x.missing",
        "class A {}; class B extends A { def g() {} }; A a = new B(); def b = a; b.g()",
        "class A { def f() { 1 } }; class B extends A { def f() { 'a' } }; A a = new B(); a.f().trim()",
        // The keys of a map come from data.
        "def row = readInput().fromJson(); row.sise",
        "def m = [:]; m.later = { 1 }; m.later()",
        "def m = [:]; m[nextLine()] = { 1 }; m.sise()",
        "def m = [:]; m.put(nextLine(), nextLine); [m].each{ it.sise() }",
        "def m = stream(nextLine).collectEntries{ [it, { 1 }] }; m.sise()",
        "class A { def f() {} }; def m = [(nextLine()): new A().f]; m.sise()",
        "def m = [words: { 1 }, keys: { 'a' }]; m.keys().trim()",
        // Other code supplies the value.
        "eval(readInput()).sise()",
        "class Printer { static def show(shape) { shape.area() } }",
        "return { shape -> shape.area() }",
    ] {
        assert_eq!(problems(text), [], "{text}");
    }
}

#[test]
fn a_value_from_the_host_may_have_any_method() {
    let mut engine = Engine::new();
    engine.set_global("plugin", ()).unwrap();
    let document = Document::new(&engine, Mode::Command, "test.jactl", "plugin.sise()");
    assert_eq!(document.problems(), []);
}

#[test]
fn a_run_shows_the_warning_and_is_not_stopped_by_it() {
    let run = jactl(&["-e", "def f(x) { x.sise() }; println args.size()"], "");
    assert_eq!((run.status, run.stdout.as_str()), (Some(0), "0\n"));
    assert!(run.stderr.contains("did you mean `size`?"), "{run:?}");
}

#[test]
fn a_class_file_may_call_methods_that_only_its_other_users_declare() {
    let class = "class Report { static def show(shape) { shape.area() } }";
    let folder = Folder::with(&[("Report.jactl", class), ("main.jactl", "new Report()\nnull")]);
    let script = folder.0.path().join("main.jactl");
    assert_eq!(jactl(&[script.to_str().unwrap()], "").stderr, "");
}

#[test]
fn a_later_repl_entry_may_declare_the_method() {
    let entries = "def f(s) { s.area() }\nclass S { def area() { 4 } }\nf(new S())\n";
    assert_eq!(jactl(&["-i"], entries).stderr, "");
    let run = jactl(&["-i"], "def xs = ['a']\ndef f() { xs.map{ it.trmi() } }\n");
    assert!(run.stderr.contains("did you mean `trim`?"), "{run:?}");
}

#[test]
fn hover_shows_inferred_types() {
    for (text, declaration) in [
        ("def ‸x = [1].map{ it }", "List x"),
        ("stream(nextLine).map{ ‸it }", "String it"),
        ("def f(‸trail) { trail }; f([1])", "List trail"),
        ("def (name, ‸n) = ['a', 1]", "int n"),
        ("def xs = []; xs <<= 'a'; xs.each{ ‸x -> x }", "String x"),
        ("['a'].groupBy{ it.size() }.each{ size, ‸words -> words }", "List words"),
        ("def ‸x = 1; x = 'a'", "def x"),
    ] {
        assert_eq!(hover(text), format!("```jactl\n{declaration}\n```"), "{text}");
    }
}

#[test]
fn hover_on_an_unknown_receiver_lists_every_member_of_that_name() {
    let shown = hover("class Box { def remove() {} }\ndef f(x) { x.rem‸ove(1) }");
    for line in ["def Box.remove()\n", "def List.remove(int index)\n", "def Map.remove(key)\n"] {
        assert!(shown.as_str().unwrap().contains(line), "{shown}");
    }
}

#[test]
fn completion_follows_inferred_types() {
    assert_offers("stream(nextLine).map{ it.‸ }", &["toUpperCase"], &["sqrt"]);
    assert_offers("def rows = [[name: 'a']]\nrows.each{ row -> row.‸ }", &["name"], &["sqrt"]);
    assert_offers("class P { int x }\n3.map{ new P(it) }.each{ it.‸ }", &["x"], &["sqrt"]);
    assert_offers("def f(a, b) {}\ndef s = 'a'\nf(s.‸)", &["toUpperCase"], &["sqrt"]);
}

#[test]
fn contents_that_double_on_every_line_are_analysed_quickly() {
    let lines =
        (0..200).map(|n| format!("def a{} = [k: a{n}, l: [a{n}, a{n}]] ?: [k: a{n}]\n", n + 1));
    assert_eq!(problems(&format!("def a0 = 1\n{}", lines.collect::<String>())), []);
}
