//! Enforces the architecture: modules depend on each other in one direction only, with no import
//! cycles, and every file starts with a module comment.

use std::collections::{BTreeMap, BTreeSet};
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

/// The names of the submodules that a file declares, in order.
fn declared_modules(file: &Path) -> Vec<String> {
    let name = |line: &str| Some(line.split_once("mod ")?.1.strip_suffix(';')?.to_owned());
    read(file).lines().filter_map(name).collect()
}

/// The top-level modules whose submodules are also layers, ordered as their `mod.rs` declares them.
const LAYERED_GROUPS: [&str; 3] = ["java", "language", "runtime"];

/// All the layers, lowest first: `java::text`, …, `analysis`, `eval` and so on. A layer may use
/// only those before it.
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

/// Every path that follows `crate::` in the code, with `{…}` groups expanded into separate paths.
fn paths_from_the_root(text: &str) -> Vec<String> {
    paths_after("crate::", text)
}

fn paths_after(start: &str, text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let rests = code.match_indices(start).filter(|(offset, _)| !code[..*offset].ends_with("::"));
    rests.flat_map(|(offset, _)| expand(&code[offset + start.len()..])).collect()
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

/// Splits a `{…}` import group, given the text after its `{`. Each result starts at one item and
/// runs to the end of the text.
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
    // A path in no layer is a re-export from `lib.rs`, which ranks with `engine`.
    let public_rank = rank("engine").unwrap();

    let mut faults = Vec::new();
    for file in files_under(&source_folder()) {
        let module = module_of(&file);
        // Tests are exempt, because the tests of any layer may run whole scripts.
        let is_test = module.iter().any(|part| part == "tests");
        let Some(own_rank) = rank(&module.join("::")).filter(|_| !is_test) else {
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

/// A module's path from the crate root, such as `["java", "text"]`.
type Module = Vec<String>;

fn module_of(file: &Path) -> Module {
    let relative = file.strip_prefix(source_folder()).unwrap().with_extension("");
    let parts = relative.iter().map(|part| part.to_str().unwrap().to_owned());
    parts.filter(|part| !["mod", "lib"].contains(&&**part)).collect()
}

/// The import graph: for each module, the modules that it imports from. Imports from a module's own
/// ancestors are ignored, since submodules routinely use their parent's declarations.
fn imports(files: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let imports_of = |(module, text): (&Module, &String)| {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut imported = BTreeSet::new();
        for (start, levels_up) in [("crate::", module.len()), ("super::", 1), ("self::", 0)] {
            for path in paths_after(start, code) {
                let mut target = module[..module.len().saturating_sub(levels_up)].to_vec();
                for part in path.split("::") {
                    match part {
                        "super" => drop(target.pop()),
                        _ => target.push(part.to_owned()),
                    }
                }
                while !files.contains_key(&target) && target.pop().is_some() {}
                imported.extend(Some(target).filter(|target| !module.starts_with(target)));
            }
        }
        (module.clone(), imported)
    };
    files.iter().map(imports_of).collect()
}

/// Finds the modules involved in import cycles, by repeatedly removing those with no remaining
/// imports or no remaining importers.
fn in_cycles(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, imported| {
            imported.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(module))
        });
        if imports.len() == before.len() {
            return imports.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let files =
        files_under(&source_folder()).into_iter().map(|file| (module_of(&file), read(&file)));
    let files = files.filter(|(module, _)| !module.iter().any(|part| part == "tests")).collect();
    let cycles = in_cycles(imports(&files));
    assert!(cycles.is_empty(), "these import each other: {cycles:#?}");
}

#[test]
fn a_cycle_is_found_through_every_form_of_import() {
    let files = [
        ("a", "use self::b::B;"),
        ("a::b", "use super::{A, c::C};"),
        ("a::c", "super::super::d::f()"),
        ("d", "use crate::{a::b::B, e::E};"),
        ("e", ""),
    ];
    let files =
        files.map(|(name, text)| (name.split("::").map(String::from).collect(), text.into()));
    assert_eq!(in_cycles(imports(&files.into())), ["a::b", "a::c", "d"]);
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
