//! A randomised test that no text crashes the server: every request is made in truncated scripts.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::project::Project;

const REQUESTS: [&str; 13] = [
    "completion",
    "signatureHelp",
    "hover",
    "definition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "documentSymbol",
    "foldingRange",
    "formatting",
    "semanticTokens/full",
    "codeAction",
];
const REQUEST_FAILED: i32 = -32803;

fn scripts_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files =
        paths.flat_map(|path| if path.is_dir() { scripts_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "jactl")).collect()
}

/// `SEEDS=5000 cargo test --test cli lsp::seeded` tries more.
#[test]
fn every_request_is_answered_anywhere_in_a_script_that_is_cut_short() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["scripts", "tests/scripts/language", "tests/scripts/errors"];
    let mut scripts = folders.map(|folder| scripts_under(&root.join(folder))).concat();
    scripts.sort();
    let mut project = Project::with(&[], &[]);
    for seed in 0..env::var("SEEDS").map_or(150, |it| it.parse().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let script = fs::read(random.choice(&scripts).unwrap()).unwrap();
        let mut characters: Vec<char> = String::from_utf8_lossy(&script).chars().collect();
        // Typing goes on at the end of a text, or in its middle.
        let cut = random.usize(..=characters.len());
        let resumed =
            if random.bool() { characters.len() } else { random.usize(cut..=characters.len()) };
        characters.splice(cut..resumed, random.choice(['😀', '.', '(', ' ', ' ']));
        for cursor in [cut, random.usize(..=characters.len())] {
            let mut marked = characters.clone();
            marked.insert(cursor, '‸');
            // A test's output is shown only if it fails, and then its last seed is the culprit.
            println!("seed {seed}");
            project.edit("main.jactl", &String::from_iter(marked));
            for request in REQUESTS {
                let error = &project.respond(request, "Renamed")["error"];
                assert!(
                    error.is_null() || request == "rename" && error["code"] == REQUEST_FAILED,
                    "{error}"
                );
            }
        }
    }
}
