//! Keeps the architecture true: dependencies run one way, and each file says what it is for.

use std::fs;
use std::path::{Path, PathBuf};

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The modules that `lib.rs` declares, from the top.
fn layers(lib: &str) -> Vec<&str> {
    let declarations = lib.lines().map(|line| line.trim_start_matches("pub "));
    declarations.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// The names that follow `crate::` in code, also within `crate::{…}`.
fn names_from_the_root(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word = |path: &str| {
        path.trim_start().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect()
    };
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group_items(group),
        None => vec![rest],
    });
    paths.map(first_word).filter(|name: &String| !name.is_empty()).collect()
}

/// The text from the start of each item of a group of imports, whose `{` has been read.
fn group_items(group: &str) -> Vec<&str> {
    let (mut items, mut depth) = (vec![group], 0);
    for (offset, character) in group.char_indices() {
        match (character, depth) {
            ('}', 0) => break,
            (',', 0) => items.push(&group[offset + 1..]),
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    items
}

#[test]
fn a_module_uses_only_those_above_it() {
    let lib = read(&source_folder().join("lib.rs"));
    let layers = layers(&lib);
    let rank = |name: &str| layers.iter().position(|layer| *layer == name);
    // Any other name is one of the public types, which stand at the level of the engine.
    let public_rank = rank("engine").unwrap();

    let mut faults = Vec::new();
    for file in files_under(&source_folder()) {
        let relative = file.strip_prefix(source_folder()).unwrap().with_extension("");
        // Tests may run whole scripts, whichever module they are about.
        if relative.iter().any(|part| part == "tests") {
            continue;
        }
        let Some(own_rank) = rank(relative.iter().next().unwrap().to_str().unwrap()) else {
            continue;
        };
        for name in names_from_the_root(&read(&file)) {
            if name != "testing" && rank(&name).unwrap_or(public_rank) > own_rank {
                faults.push(format!("{} uses crate::{name}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "against the order of src/lib.rs:\n{}", faults.join("\n"));
}

#[test]
fn imports_are_found_in_every_form() {
    let text = "use crate::a::B;\n// crate::comment\nuse crate::{c::{D, E},\n F};\ncrate::g::h()";
    assert_eq!(names_from_the_root(text), ["a", "c", "F", "g"]);
}

#[test]
fn every_file_opens_by_saying_what_it_is_for() {
    let mut silent = files_under(&source_folder());
    silent.retain(|file| !read(file).starts_with("//! "));
    assert!(silent.is_empty(), "these lack a first line of `//! …`: {silent:#?}");
}
