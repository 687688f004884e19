//! The table of the REPL's commands, which start with a colon, and the parsing of their arguments.

use std::path::PathBuf;

use rustyline::completion::unescape;

use crate::Error;
use crate::eval::Resume;
use crate::language::diagnostic::did_you_mean;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Help,
    Quit,
    Load,
    Edit,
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
    Debugger(DebugAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DebugAction {
    Open,
    Where,
    Up,
    Down,
    List,
    Resume(Resume),
    Break,
    Delete,
}

/// Where entries run, which decides the prompt's text and the available commands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    TopLevel,
    /// In a call of a script that the debugger has stopped, and that can be resumed.
    Stopped,
    /// In a call that an error has ended.
    Failed,
}

impl Context {
    pub fn prompt(self) -> &'static str {
        if self == Self::TopLevel { "> " } else { "debug> " }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    None,
    File,
    OptionalFile,
    Builtin,
    Code,
    OptionalCode,
    OptionalNumber,
    /// Any text or none. The string is the placeholder that `:help` shows.
    Other(&'static str),
}

pub struct Command {
    pub action: Action,
    /// The help shows the first name.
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
const COMMANDS: &[Command] = &[
    command(Action::Load, &["load", "read", "l"], Argument::OptionalFile, "Run a script, or the last one again"),
    command(Action::Edit, &["edit"], Argument::OptionalFile, "Edit and run a script, or else the last entry"),
    command(Action::Input, &["input"], Argument::File, "Feed a file to nextLine(), from its start"),
    command(Action::Doc, &["doc", "d"], Argument::Builtin, "Describe a built-in, type, keyword or operator"),
    command(Action::Type, &["type"], Argument::Code, "Run the code, and show the type of its value"),
    command(Action::Time, &["time"], Argument::OptionalCode, "Time the code, or turn timing on or off"),
    command(Action::Debugger(DebugAction::Open), &["debug"], Argument::None, "Open the call in which the last entry failed"),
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

/// The debugger's commands. At the top level they are not listed, and must be typed in full.
#[rustfmt::skip]
const DEBUGGER_COMMANDS: &[Command] = {
    use DebugAction::{Break, Delete, Down, List, Up, Where};
    const fn debugger(action: DebugAction, names: &'static [&'static str], argument: Argument, summary: &'static str) -> Command {
        command(Action::Debugger(action), names, argument, summary)
    }
    &[
        debugger(Where, &["where", "w"], Argument::None, "List the calls, from the innermost out"),
        debugger(Up, &["up", "u"], Argument::OptionalNumber, "Move to the caller"),
        debugger(Down, &["down", "d"], Argument::OptionalNumber, "Move back towards the innermost call"),
        debugger(List, &["list", "l"], Argument::None, "Show the code around the current line"),
        debugger(DebugAction::Resume(Resume::StepIn), &["step", "s"], Argument::None, "Run to the next line, entering calls"),
        debugger(DebugAction::Resume(Resume::StepOver), &["next", "n"], Argument::None, "Run to the next line of this call"),
        debugger(DebugAction::Resume(Resume::StepOut), &["finish", "f"], Argument::None, "Run until this call returns"),
        debugger(DebugAction::Resume(Resume::Continue), &["continue", "c"], Argument::None, "Run to the next breakpoint, or leave a failed call"),
        debugger(Break, &["break", "b"], Argument::Other(" LINE"), "Set a breakpoint, as in :break 9 if n > 2, or list them"),
        debugger(Delete, &["delete"], Argument::OptionalNumber, "Remove breakpoint N, or all of them"),
    ]
};

const KEYS: &str = "\
Any unambiguous prefix will do, such as :q. The last result is _.
Tab completes, Ctrl-R searches the history, and Ctrl-C stops running code.";
const DEBUGGER_KEYS: &str = "\
Any other entry runs in this call. Most commands go by their first letter, as :n does.
Enter repeats :step or :next, and Ctrl-C pauses the script.";

/// The commands that Tab offers and that a prefix can stand for.
pub fn commands(context: Context) -> impl Iterator<Item = &'static Command> + Clone {
    DEBUGGER_COMMANDS.iter().filter(move |_| context != Context::TopLevel).chain(COMMANDS)
}

impl Command {
    /// The command that a line names, and the rest of the line.
    pub fn find(line: &str, context: Context) -> Result<(&'static Self, &str), Error> {
        let line = line.trim_start().trim_start_matches(':');
        let end = if line.starts_with('!') { Some(1) } else { line.find(char::is_whitespace) };
        let (word, argument) = line.split_at(end.unwrap_or(line.len()));
        let argument = argument.trim();
        // In the debugger, `:l` means `:list` but `:l day9.jactl` means `:load`, so the argument
        // breaks the tie.
        let spelt_out = DEBUGGER_COMMANDS.iter().filter(|it| it.names[0] == word);
        let exact = commands(context).filter(|it| it.names.contains(&word)).chain(spelt_out);
        if let Some(best) = exact.min_by_key(|it| it.check_argument(argument).is_err()) {
            return Ok((best, argument));
        }
        let fits = |command: &&Self| command.names.iter().any(|name| name.starts_with(word));
        match commands(context).filter(fits).collect::<Vec<_>>()[..] {
            [only] => Ok((only, argument)),
            ref several if !several.is_empty() && !word.is_empty() => {
                let names: Vec<_> =
                    several.iter().map(|it| format!("`:{}`", it.names[0])).collect();
                Err(Error::new(format!("`:{word}` could be {}", names.join(" or "))))
            }
            _ => {
                let hint = did_you_mean(word, commands(context).flat_map(|it| it.names).copied());
                let hint = hint.unwrap_or_else(|| "`:help` lists the commands".into());
                Err(Error::new(format!("unknown command `:{word}`")).with_hints([hint]))
            }
        }
    }

    pub fn check_argument(&self, argument: &str) -> Result<(), Error> {
        match self.argument {
            Argument::Other(_) | Argument::OptionalFile | Argument::OptionalCode => Ok(()),
            Argument::OptionalNumber if argument.is_empty() => Ok(()),
            Argument::OptionalNumber => number(argument).map(drop),
            wanted if (wanted == Argument::None) == argument.is_empty() => Ok(()),
            _ => Err(Error::new(format!("this command is written `{}`", self.usage()))),
        }
    }

    fn usage(&self) -> String {
        let argument = match self.argument {
            Argument::None => "",
            Argument::File => " FILE",
            Argument::OptionalFile => " [FILE]",
            Argument::OptionalCode => " [CODE]",
            Argument::OptionalNumber => " [N]",
            Argument::Builtin => " NAME",
            Argument::Code => " CODE",
            Argument::Other(text) => text,
        };
        format!(":{}{argument}", self.names[0])
    }
}

pub fn help(context: Context) -> String {
    let is_useful_in_call = |it: &&Command| {
        use Action::{Debugger, Doc, Help, Quit, Type, Vars};
        matches!(it.action, Debugger(_) | Vars | Type | Doc | Help | Quit)
            && it.action != Debugger(DebugAction::Open)
    };
    let listed =
        commands(context).filter(|it| context == Context::TopLevel || is_useful_in_call(it));
    let lines = listed.map(|it| format!("{:14}{}\n", it.usage(), it.summary));
    lines.collect::<String>() + if context == Context::TopLevel { KEYS } else { DEBUGGER_KEYS }
}

/// A file's name, with quotes, backslashes and `~` read as a shell would. Tab completes in that form.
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
        let found =
            Command::find(line, Context::TopLevel).map_err(|error| error.message().to_owned())?;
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
