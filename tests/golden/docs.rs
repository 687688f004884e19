//! One test for each example in `README.md` and `docs/*.md`. A block's language says how it runs:
//!
//! - `jactl`: as the file `example.jactl`. It must print the `output` block that comes next, or
//!   succeed if there is none. It must also be as `--format` leaves it.
//! - `console`: each line after `$ ` is run by `sh`, beside a copy of `scripts/`, and must print
//!   the lines below it.
//! - `repl`: the lines after `> `, with the indented ones that continue them, are fed to
//!   `jactl -i`, which must print the rest.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, iter};

use libtest_mimic::{Failed, Trial};
use tempfile::TempDir;

use crate::formatting;
use crate::outcome::{JACTL, Outcome, compare, interleaved, root};

/// A fenced code block in a Markdown page.
struct CodeBlock {
    language: String,
    text: String,
    line: usize,
}

pub fn trials() -> io::Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for page in pages()? {
        let mut blocks = blocks(&fs::read_to_string(&page)?).into_iter().peekable();
        while let Some(CodeBlock { language, text, line }) = blocks.next() {
            let name = format!("docs/{}:{line}", page.file_name().unwrap_or_default().display());
            trials.push(match language.as_str() {
                "jactl" => {
                    let output = blocks.next_if(|next| next.language == "output");
                    Trial::test(name, move || check_script(&text, output))
                }
                "console" => {
                    Trial::test(name, move || check_console(&text)).with_ignored_flag(!cfg!(unix))
                }
                "repl" => Trial::test(name, move || check_repl(&text)),
                "output" => Trial::test(name, || Err("this output follows no script".into())),
                _ => continue,
            });
        }
    }
    Ok(trials)
}

fn pages() -> io::Result<Vec<PathBuf>> {
    let mut pages = vec![root().join("README.md")];
    for entry in fs::read_dir(root().join("docs"))? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|it| it == "md"));
    pages.sort();
    Ok(pages)
}

fn blocks(page: &str) -> Vec<CodeBlock> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines().zip(1..));
    while let Some((fence, line)) = lines.next() {
        if let Some(language) = fence.strip_prefix("```") {
            let body = lines.by_ref().map(|(text, _)| text).take_while(|text| *text != "```");
            let text = body.flat_map(|text| [text, "\n"]).collect();
            blocks.push(CodeBlock { language: language.to_owned(), text, line });
        }
    }
    blocks
}

fn check_script(script: &str, output: Option<CodeBlock>) -> Result<(), Failed> {
    formatting::check_is_formatted(script)?;
    let folder = TempDir::new()?;
    fs::write(folder.path().join("example.jactl"), script)?;
    let outcome = Outcome::of(Command::new(JACTL).arg("example.jactl").current_dir(&folder), b"")?;
    match output {
        Some(expected) => Ok(compare(&expected.text, &outcome.printed())?),
        None if outcome.status.success() => Ok(()),
        None => Err(outcome.transcript().into()),
    }
}

fn check_console(session: &str) -> Result<(), Failed> {
    let folder = folder_with_scripts()?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let ours = Path::new(JACTL).with_file_name("");
    let path = env::join_paths(iter::once(ours).chain(env::split_paths(&inherited)))?;

    let mut actual = String::new();
    for line in session.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("PATH", &path).current_dir(&folder);
        actual += &format!("$ {line}\n{}", Outcome::of(&mut shell, b"")?.printed());
    }
    Ok(compare(session, &actual)?)
}

fn check_repl(session: &str) -> Result<(), Failed> {
    let (mut typed, mut expected, mut is_typing) = (String::new(), String::new(), false);
    for line in session.split_inclusive('\n') {
        let entry = line.strip_prefix("> ").or(line.strip_prefix("  ").filter(|_| is_typing));
        is_typing = entry.is_some();
        match entry {
            Some(entry) => typed += entry,
            None => expected += line,
        }
    }
    let folder = folder_with_scripts()?;
    let mut repl = Command::new(JACTL);
    repl.arg("-i").current_dir(&folder);
    Ok(compare(&expected, &interleaved(repl, typed.as_bytes())?)?)
}

fn folder_with_scripts() -> io::Result<TempDir> {
    let folder = TempDir::new()?;
    let copy = folder.path().join("scripts");
    fs::create_dir(&copy)?;
    for entry in fs::read_dir(root().join("scripts"))? {
        let entry = entry?;
        if entry.path().is_file() {
            fs::copy(entry.path(), copy.join(entry.file_name()))?;
        }
    }
    Ok(folder)
}
