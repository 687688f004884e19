//! The command's descriptions of itself: `-h`, `--help`, `--man` and `--completions`.
//!
//! All four come from the definition in `options`. `-h` lists the common options on one screen.
//! `--help` and the manual page list every option, under the headings of this file.

use std::env;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

use super::options::Options;
use super::streams;
use crate::Error;
use crate::engine::options::{Row, Topic};
use crate::runtime::output::output_error;

const LONG_TEMPLATE: &str = "{about}\n\n{usage-heading} {usage}\n\n{all-args}{after-help}";
const RECORDS: &str = "Processing text, CSV and JSON, like awk, sed and jq";

/// Each heading with the spellings of its options, in order. The options that a script can state
/// for itself are placed by their topic, unless they are listed here.
#[rustfmt::skip] // One option to a line would take a page.
const SECTIONS: [(&str, &[&str]); 5] = [
    ("Running a script", &["-e", "-i", "--script", "-V", "-g", "-P", "-k"]),
    (RECORDS, &["--in-place", "--encoding", "--lossy"]),
    ("Errors, limits and safety", &[
        "-E", "--no-warnings", "--wrap", "--trap-overflow", "--portable", "--timeout",
        "--max-memory", "--sandbox",
    ]),
    ("Tools", &[
        "--check", "--test", "--bless", "--watch", "--format", "--debug", "--profile", "-d",
        "--lsp", "--dap",
    ]),
    ("Help", &["-h", "-v", "--man", "--completions"]),
];

const NOTES: &str = "\
Examples:
  jactl rope.jactl moves.txt                 Run a script on an input file
  jactl --watch rope.jactl moves.txt         Run it again on every save
  jactl -ae 'println fields[0]' a.log        Print the first column, as awk would
  jactl --in-place -pe 's/a/b/g' a.txt       Search and replace in a file, as sed -i would
  jactl --csv --to json -e '' a.csv          Convert CSV to JSON Lines
  jactl                                      Start the REPL

A script can state its own options in a comment, such as `// options: --csv -p`.

The exit status is 0, or 1 after an error, or the number that the script gives to exit().";

/// Shows what clap has to say instead of a parsed command line: the help, the version or an error.
pub fn show_usage(usage: &clap::Error) -> Result<ExitCode, Error> {
    if usage.use_stderr() {
        // If standard error is closed, the exit status is the only report possible.
        let _ = usage.print();
        return Ok(ExitCode::FAILURE);
    }
    let is_long = usage.kind() == ErrorKind::DisplayHelp && env::args_os().any(|it| it == "--help");
    let printed = if is_long { full_command().print_long_help() } else { usage.print() };
    printed.map_err(output_error)?;
    Ok(ExitCode::SUCCESS)
}

pub fn print_man_page() -> Result<(), Error> {
    let mut page = Vec::new();
    clap_mangen::Man::new(full_command()).render(&mut page).map_err(output_error)?;
    // The notes come out under a vague heading, as a paragraph whose lines would be joined.
    streams::print(
        String::from_utf8_lossy(&page).replace(".SH EXTRA\nExamples:", ".SH EXAMPLES\n.nf"),
    )
}

pub fn print_completions(shell: Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Options::command(), "jactl", &mut script);
    streams::print(script)
}

/// The definition with every option visible, and under its heading.
fn full_command() -> Command {
    let command = Options::command().help_template(LONG_TEMPLATE).after_long_help(NOTES);
    // Clap orders headings by their first use, so the options are moved to the end section by section.
    let mut placed: Vec<_> = command
        .get_arguments()
        .filter_map(|it| Some((place_of(it)?, it.get_id().clone())))
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().enumerate().fold(command, |command, (order, ((section, _), id))| {
        let heading = SECTIONS[section].0;
        command
            .mut_arg(id, |it| it.help_heading(heading).display_order(order).hide_short_help(false))
    })
}

/// The index of an option's section, and its position there. A record option comes before any that
/// its section lists.
fn place_of(argument: &Arg) -> Option<(usize, Option<usize>)> {
    let short = argument.get_short().map(|letter| format!("-{letter}"));
    let spelling = short.or_else(|| argument.get_long().map(|name| format!("--{name}")))?;
    let is_about_records = Row::spelled(&spelling).is_some_and(|row| row.topic != Topic::Language);
    SECTIONS.iter().enumerate().find_map(|(section, (heading, spellings))| {
        let position = spellings.iter().position(|it| *it == spelling);
        (position.is_some() || is_about_records && *heading == RECORDS)
            .then_some((section, position))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_visible_option_has_a_section() {
        for argument in Options::command().get_arguments() {
            let is_listed = !argument.is_hide_set() && !argument.is_positional();
            assert!(!is_listed || place_of(argument).is_some(), "{}", argument.get_id());
        }
    }
}
