//! Gives clap the options that a script can also state for itself, from the engine's table.

use std::env;
use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint, value_parser};

use crate::ScriptOptions;
use crate::engine::options::{ROWS, Row, Topic};

impl Args for ScriptOptions {
    fn augment_args(command: Command) -> Command {
        command.args(ROWS.iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

/// The argument's id, by which other options name it in a conflict, is its spelling.
fn argument(row: &Row) -> Arg {
    let argument = Arg::new(row.spelling).help(row.help).hide_short_help(!row.is_common);
    let argument = match row.spelling.strip_prefix("--") {
        Some(name) => argument.long(name),
        None => argument.short(row.spelling.chars().last()),
    };
    let argument = match row.topic {
        Topic::Loop | Topic::Records => argument.conflicts_with("interactive"),
        Topic::Language => argument,
    };
    let Some(value_name) = row.value_name else {
        return argument.action(ArgAction::SetTrue).overrides_with(row.spelling);
    };
    argument
        .action(ArgAction::Append)
        .value_name(value_name)
        .value_parser(value_parser!(OsString))
        .value_hint(if value_name.starts_with("DIR") {
            ValueHint::DirPath
        } else {
            ValueHint::Other
        })
        .allow_hyphen_values(row.spelling == "-F")
}

impl FromArgMatches for ScriptOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    /// Adds the options in the order in which they were typed, so that the last one wins.
    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let mut given = Vec::new();
        for row in ROWS {
            if matches.value_source(row.spelling) == Some(ValueSource::CommandLine) {
                let positions = matches.indices_of(row.spelling).into_iter().flatten();
                let values = matches.get_raw(row.spelling).into_iter().flatten();
                given.extend(positions.zip(values).map(|(position, value)| (position, row, value)));
            }
        }
        given.sort_by_key(|(position, ..)| *position);
        for (_, row, value) in given {
            let value = match (row.spelling, value.to_string_lossy()) {
                _ if row.value_name.is_none() => String::new(),
                ("-F", separator) if had_equals_sign(&separator) => format!("={separator}"),
                (_, value) => value.into_owned(),
            };
            self.add(row, &value).map_err(|it| clap::Error::raw(ErrorKind::InvalidValue, it))?;
        }
        Ok(())
    }
}

/// Clap drops the `=` of `-F=` as punctuation, although here it is part of the separator.
fn had_equals_sign(separator: &str) -> bool {
    env::args_os().any(|argument| {
        let parts = argument.to_str().and_then(|it| it.split_once("F="));
        parts.is_some_and(|(flags, value)| flags.starts_with('-') && value == separator)
    })
}
