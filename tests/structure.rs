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

/// The modules that a file declares, from the top.
fn declared_modules(file: &Path) -> Vec<String> {
    let name = |line: &str| Some(line.split_once("mod ")?.1.strip_suffix(';')?.to_owned());
    read(file).lines().filter_map(name).collect()
}

/// The groups that are split into layers, whose order is that of their `mod.rs`.
const LAYERED_GROUPS: [&str; 3] = ["java", "language", "runtime"];

/// Every layer, from the lowest: `java::text`, …, `analysis`, `eval` and so on.
fn layers() -> Vec<String> {
    let layers_of = |group: String| match LAYERED_GROUPS.contains(&&*group) {
        true => declared_modules(&source_folder().join(&group).join("mod.rs"))
            .iter()
            .map(|layer| format!("{group}::{layer}"))
            .collect(),
        false => vec![group],
    };
    declared_modules(&source_folder().join("lib.rs")).into_iter().flat_map(layers_of).collect()
}

/// The paths that follow `crate::` in code, with each item of a `{…}` group as a path of its own.
fn paths_from_the_root(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    code.split("crate::").skip(1).flat_map(expand).collect()
}

fn expand(text: &str) -> Vec<String> {
    let text = text.trim_start();
    let end = text.find(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
    let (path, rest) = text.split_at(end.unwrap_or(text.len()));
    match rest.strip_prefix('{') {
        Some(group) => {
            let items = group_items(group).into_iter().flat_map(expand);
            items.filter(|item| !item.is_empty()).map(|item| format!("{path}{item}")).collect()
        }
        None => vec![path.to_owned()],
    }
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
    let layers = layers();
    let rank = |path: &str| {
        layers.iter().position(|layer| format!("{path}::").starts_with(&format!("{layer}::")))
    };
    // Any other name is one of the public types, which stand at the level of the engine.
    let public_rank = rank("engine").unwrap();

    let mut faults = Vec::new();
    for file in files_under(&source_folder()) {
        let relative = file.strip_prefix(source_folder()).unwrap().with_extension("");
        let parts: Vec<&str> = relative.iter().map(|part| part.to_str().unwrap()).collect();
        // Tests may run whole scripts, whichever module they are about.
        let Some(own_rank) = rank(&parts.join("::")).filter(|_| !parts.contains(&"tests")) else {
            continue;
        };
        for path in paths_from_the_root(&read(&file)) {
            if !path.starts_with("testing") && rank(&path).unwrap_or(public_rank) > own_rank {
                faults.push(format!("{} uses crate::{path}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "against the order of src/lib.rs:\n{}", faults.join("\n"));
}

#[test]
fn imports_are_found_in_every_form() {
    let text = "use crate::a::B;\n// crate::comment\nuse crate::{c::{D, E},\n F};\ncrate::g::h()";
    assert_eq!(paths_from_the_root(text), ["a::B", "c::D", "c::E", "F", "g::h"]);
}

#[test]
fn every_file_opens_by_saying_what_it_is_for() {
    let mut silent = files_under(&source_folder());
    silent.retain(|file| !read(file).starts_with("//! "));
    assert!(silent.is_empty(), "these lack a first line of `//! …`: {silent:#?}");
}
