//! The options that say what a script means, such as `-n`, `--csv` and `--wrap`.
//!
//! They come from the command line, from a script's own `// options:` line, or from the
//! playground's options box. `table` defines them, `line` finds the line in a script, this file
//! parses and merges them, and `apply` turns them into an engine's settings.

mod apply;
mod line;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::line::{find_options_line, split_words};
use self::table::Settings;
pub(crate) use self::table::{ROWS, Row, Topic};
use super::{Error, Mode};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::{Source, Span};

/// The short options that only the command line has, and that take a value.
const OTHERS_WITH_A_VALUE: [&str; 3] = ["-e", "-g", "-C"];

/// The options that say what a script means. None of them grants the script anything.
///
/// ```
/// let (mut engine, text) = (jactl::Engine::new(), "// options: -V unit=kg\nit.weight += unit");
/// let options = jactl::ScriptOptions::parse("--csv -p")?.with_line_of("scale.jactl", text)?;
/// engine.apply_options(&options)?;
/// let script = engine.compile_as(options.mode(), "scale.jactl", text)?;
/// # Ok::<(), jactl::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ScriptOptions {
    /// Each option with its value, in order, so that they can be replayed over another set.
    given: Vec<(&'static Row, String)>,
    settings: Settings,
}

/// What the parser does with a word that is not in the table.
#[derive(Clone, Copy, PartialEq)]
enum UnknownOptions {
    Rejected,
    /// In an options line they are for `--test`, which hands the whole line to the executable.
    Skipped,
}

impl ScriptOptions {
    /// Parses options as they would be typed on a command line, such as `-p -F ';'`.
    ///
    /// # Errors
    /// If an option is unknown, is one that only the executable has, or has a bad value.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::from_text(text, UnknownOptions::Rejected).map_err(Error::new)
    }

    /// Adds the options of the script's `// options:` line. Where the two disagree, these win.
    ///
    /// `name` is the script's path, to which the directories of a `-P` in the line are relative.
    ///
    /// # Errors
    /// If the line is malformed, or its options do not fit together.
    pub fn with_line_of(&self, name: &str, text: &str) -> Result<Self, Error> {
        let merged = self.with_line_in(&Source::new(name, text));
        merged.map_err(|diagnostic| Error::compiling(vec![*diagnostic]))
    }

    /// How the script is to run: once, or once for each record.
    pub fn mode(&self) -> Mode {
        match &self.settings {
            it if it.prints || it.records.to.is_some() => Mode::EachLinePrinted,
            it if it.loops || it.records.implies_loop() => Mode::EachLine,
            _ => Mode::Command,
        }
    }

    pub(crate) fn roots(&self) -> &[PathBuf] {
        &self.settings.roots
    }

    pub(crate) fn has(&self, spelling: &str) -> bool {
        self.given.iter().any(|(row, _)| row.spelling == spelling)
    }

    /// The options as arguments for the executable.
    pub(crate) fn to_arguments(&self) -> impl Iterator<Item = String> {
        self.given.iter().flat_map(|(row, value)| {
            [row.spelling.to_owned()].into_iter().chain(row.value_name.map(|_| value.clone()))
        })
    }

    /// Adds one option. `value` is empty if it takes none.
    pub(crate) fn add(&mut self, row: &'static Row, value: &str) -> Result<(), String> {
        (row.set)(&mut self.settings, value).map_err(|expectation| {
            format!("`{value}` is not a valid value for {}: {expectation}", row.spelling)
        })?;
        self.given.push((row, value.to_owned()));
        Ok(())
    }

    /// Adds the options of a first line such as `#!/usr/bin/env -S jactl --csv`. In a run the system
    /// puts them on the command line, so only a tool that does not run the script needs this.
    pub(crate) fn with_shebang_of(&self, text: &str) -> Self {
        let line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
        let words = split_words(line).unwrap_or_default();
        let arguments = words.into_iter().skip_while(|word| !word.contains("jactl"));
        let shebang = Self::from_words(arguments, UnknownOptions::Skipped);
        shebang.and_then(|shebang| self.over(&shebang)).unwrap_or_else(|_| self.clone())
    }

    fn with_line_in(&self, source: &Arc<Source>) -> Result<Self, Box<Diagnostic>> {
        let Some(range) = find_options_line(&source.text) else { return Ok(self.clone()) };
        let span = Span::new(range.start, range.end);
        let merged =
            Self::from_text(&source.text[range], UnknownOptions::Skipped).and_then(|mut line| {
                let directory = Path::new(&source.name).parent().unwrap_or(Path::new(""));
                line.settings.roots.iter_mut().for_each(|root| *root = directory.join(&root));
                self.over(&line)
            });
        merged.map_err(|message| Diagnostic::error(message).at(source, span).into())
    }

    /// Merges two sets of options, giving these priority over the `weaker` ones.
    fn over(&self, weaker: &Self) -> Result<Self, String> {
        let is_about = |topic: Topic| self.given.iter().any(|(row, _)| row.topic == topic);
        let merge = |keeps_records: bool| {
            let kept = weaker.given.iter().filter(|(row, _)| match row.topic {
                Topic::Loop => !is_about(Topic::Loop),
                Topic::Records => keeps_records,
                Topic::Language => true,
            });
            let mut merged = Self::default();
            kept.chain(&self.given).try_for_each(|(row, value)| merged.add(row, value))?;
            // Unlike the other settings, the first root that has a class wins.
            let more_roots = weaker.roots().iter().filter(|root| !self.roots().contains(root));
            merged.settings.roots = self.roots().iter().chain(more_roots).cloned().collect();
            merged.check().map_err(|error| error.message().to_owned())?;
            Ok(merged)
        };
        // `-F ';'` refines a weaker `--csv`, but `--json` contradicts it and so replaces it.
        merge(true)
            .or_else(|error| if is_about(Topic::Records) { merge(false) } else { Err(error) })
    }

    fn from_text(text: &str, unknown: UnknownOptions) -> Result<Self, String> {
        Self::from_words(split_words(text)?.into_iter(), unknown)
    }

    fn from_words(
        words: impl Iterator<Item = String>,
        unknown: UnknownOptions,
    ) -> Result<Self, String> {
        let mut options = Self::default();
        let mut words =
            words.take_while(|word| word != "--" || unknown == UnknownOptions::Rejected);
        while let Some(word) = words.next() {
            for (spelling, attached) in options_in(&word) {
                let Some(row) = Row::spelled(&spelling) else {
                    reject_unknown(&spelling, unknown)?;
                    continue;
                };
                let value = match (row.value_name, attached) {
                    (None, None) => String::new(),
                    (None, Some(_)) => return Err(format!("{spelling} takes no value")),
                    (Some(_), Some(value)) => value.to_owned(),
                    (Some(name), None) => words
                        .next()
                        .ok_or(format!("{spelling} needs a value: {spelling} {name}"))?,
                };
                options.add(row, &value)?;
            }
        }
        Ok(options)
    }
}

/// The options in one word, each with any value that is attached to it: `--skip=2` holds one
/// option, and `-paF:` holds three.
fn options_in(word: &str) -> Vec<(String, Option<&str>)> {
    let Some(letters) = word.strip_prefix('-').filter(|it| !it.is_empty() && !it.starts_with('-'))
    else {
        let (name, value) = word.split_once('=').unzip();
        return vec![(name.unwrap_or(word).to_owned(), value)];
    };
    let mut options = Vec::new();
    for (offset, letter) in letters.char_indices() {
        let (spelling, rest) = (format!("-{letter}"), &letters[offset + letter.len_utf8()..]);
        let takes_value = Row::spelled(&spelling).is_some_and(|row| row.value_name.is_some())
            || OTHERS_WITH_A_VALUE.contains(&&*spelling);
        if takes_value && !rest.is_empty() {
            // As on the command line, `-V=x` is `-V x`, but the `=` of `-F=` is the separator.
            let value = rest.strip_prefix('=').filter(|_| letter != 'F').unwrap_or(rest);
            options.push((spelling, Some(value)));
            break;
        }
        options.push((spelling, None));
    }
    options
}

/// A misspelt option is an error even where others are skipped, since the script would otherwise
/// run with the wrong meaning.
fn reject_unknown(word: &str, unknown: UnknownOptions) -> Result<(), String> {
    let is_typo_of = |row: &&Row| {
        word.starts_with("--")
            && word.len().abs_diff(row.spelling.len()) <= 1
            && strsim::osa_distance(word, row.spelling) == 1
    };
    match ROWS.iter().find(is_typo_of) {
        Some(row) => Err(format!("unknown option `{word}`: did you mean `{}`?", row.spelling)),
        None if unknown == UnknownOptions::Skipped => Ok(()),
        None => Err(format!("`{word}` is not an option that can be used here")),
    }
}
