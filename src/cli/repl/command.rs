//! The commands of the prompt, which start with a colon.

use std::path::PathBuf;

use rustyline::completion::unescape;

use crate::Error;
use crate::language::diagnostic::did_you_mean;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Help,
    Quit,
    Load,
    Input,
    Doc,
    Type,
    Time,
    Vars,
    Show,
    Imports,
    Purge,
    Wrap,
    Clear,
    History,
    Recall,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    None,
    File,
    Builtin,
    Code,
    /// As the help shows it.
    Other(&'static str),
}

pub struct Command {
    pub action: Action,
    /// The help shows the first.
    pub names: &'static [&'static str],
    pub argument: Argument,
    summary: &'static str,
}

const fn command(
    action: Action,
    names: &'static [&'static str],
    argument: Argument,
    summary: &'static str,
) -> Command {
    Command { action, names, argument, summary }
}

#[rustfmt::skip]
pub const COMMANDS: &[Command] = &[
    command(Action::Load, &["load", "read"], Argument::File, "Run a script, and keep what it declares"),
    command(Action::Input, &["input"], Argument::File, "Feed a file to nextLine(), from its start"),
    command(Action::Doc, &["doc"], Argument::Builtin, "Describe a built-in, or list a type's methods"),
    command(Action::Type, &["type"], Argument::Code, "Run the code, and show the type of its value"),
    command(Action::Time, &["time"], Argument::Code, "Run the code, and show how long it took"),
    command(Action::Vars, &["vars"], Argument::None, "List the variables"),
    command(Action::Show, &["show"], Argument::None, "List the variables in full, with maps indented"),
    command(Action::Imports, &["imports"], Argument::None, "List the imports"),
    command(Action::Purge, &["purge"], Argument::None, "Forget the variables, functions and imports"),
    command(Action::Wrap, &["wrap"], Argument::Other(" [off]"), "Let ints and longs wrap around, as --wrap does"),
    command(Action::Clear, &["clear"], Argument::None, "Drop an unfinished entry"),
    command(Action::History, &["history"], Argument::Other(" [N]"), "List the last N entries, or 50"),
    command(Action::Recall, &["!"], Argument::Other("N"), "Run entry N of the history again"),
    command(Action::Help, &["help", "h", "?"], Argument::Other(""), "Show this help"),
    command(Action::Quit, &["quit", "exit", "x"], Argument::None, "Leave, as Ctrl-D does"),
];

const KEYS: &str = "\
Any unambiguous prefix will do, such as :q. The last result is _.
Tab completes, Ctrl-R searches the history, and Ctrl-C stops running code.";

impl Command {
    /// The command that a line names, and the rest of the line.
    pub fn find(line: &str) -> Result<(&'static Self, &str), Error> {
        let line = line.trim_start().trim_start_matches(':');
        let end = if line.starts_with('!') { Some(1) } else { line.find(char::is_whitespace) };
        let (word, argument) = line.split_at(end.unwrap_or(line.len()));
        if let Some(exact) = COMMANDS.iter().find(|command| command.names.contains(&word)) {
            return Ok((exact, argument.trim()));
        }
        let fits = |command: &&Self| command.names.iter().any(|name| name.starts_with(word));
        match COMMANDS.iter().filter(fits).collect::<Vec<_>>()[..] {
            [only] => Ok((only, argument.trim())),
            ref several if !several.is_empty() && !word.is_empty() => {
                let names: Vec<_> =
                    several.iter().map(|it| format!("`:{}`", it.names[0])).collect();
                Err(Error::new(format!("`:{word}` could be {}", names.join(" or "))))
            }
            _ => {
                let hint = did_you_mean(word, COMMANDS.iter().flat_map(|it| it.names).copied());
                let hint = hint.unwrap_or_else(|| "`:help` lists the commands".into());
                Err(Error::new(format!("unknown command `:{word}`")).with_hints([hint]))
            }
        }
    }

    pub fn check_argument(&self, argument: &str) -> Result<(), Error> {
        match self.argument {
            Argument::Other(_) => Ok(()),
            wanted if (wanted == Argument::None) == argument.is_empty() => Ok(()),
            _ => Err(Error::new(format!("this command is written `{}`", self.usage()))),
        }
    }

    fn usage(&self) -> String {
        let argument = match self.argument {
            Argument::None => "",
            Argument::File => " FILE",
            Argument::Builtin => " NAME",
            Argument::Code => " CODE",
            Argument::Other(text) => text,
        };
        format!(":{}{argument}", self.names[0])
    }
}

pub fn help() -> String {
    let lines = COMMANDS.iter().map(|it| format!("{:14}{}\n", it.usage(), it.summary));
    lines.collect::<String>() + KEYS
}

/// A file's name as a shell would take it, which is how Tab completes it.
pub fn path(argument: &str) -> PathBuf {
    let unquoted = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
    let name = match unquoted('"').or_else(|| unquoted('\'')) {
        Some(name) => name.into(),
        None => unescape(argument, cfg!(unix).then_some('\\')),
    };
    match (name.strip_prefix("~/"), etcetera::home_dir()) {
        (Some(rest), Ok(home)) => home.join(rest),
        _ => name.into_owned().into(),
    }
}

/// The argument of a command that turns something on, unless it says `off`.
pub fn is_on(argument: &str) -> Result<bool, Error> {
    match argument {
        "" | "on" => Ok(true),
        "off" => Ok(false),
        _ => Err(Error::new(format!("expected `on` or `off`, not `{argument}`"))),
    }
}

pub fn number(argument: &str) -> Result<usize, Error> {
    argument.parse().map_err(|_| Error::new(format!("expected a number, not `{argument}`")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(line: &str) -> Result<(Action, &str), String> {
        let found = Command::find(line).map_err(|error| error.message().to_owned())?;
        Ok((found.0.action, found.1))
    }

    #[test]
    fn a_prefix_names_a_command_unless_it_is_ambiguous() {
        assert_eq!(found(" :l  my file "), Ok((Action::Load, "my file")));
        assert_eq!(found(":h"), Ok((Action::Help, "")));
        assert_eq!(found(":!12"), Ok((Action::Recall, "12")));
        assert_eq!(found(":t 1"), Err("`:t` could be `:type` or `:time`".into()));
        assert_eq!(found(":"), Err("unknown command `:`".into()));
    }
}
