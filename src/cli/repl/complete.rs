//! Tab completion, for code, commands and their arguments.

use super::command::{Argument, Command, Context, commands};
use super::{entry, keywords};
use crate::analysis::Analyser;
use crate::engine::LAST_RESULT;
use crate::language::syntax::is_name_character;
use crate::runtime::builtins::{self, Builtin};
use crate::tools::Document;

pub enum Completion {
    /// The candidates, each of which replaces the text from this byte offset to the cursor.
    Words(usize, Vec<String>),
    FileName,
}

/// `typed` is the entry up to the cursor.
pub fn complete(analyser: Analyser, context: Context, typed: &str) -> Completion {
    let (before, prefix) = typed.split_at(typed.trim_end_matches(is_name_character).len());
    let mut words = match Command::find(typed, context).map(|(command, _)| command.argument) {
        _ if !entry::is_command(typed) => in_code(analyser, typed),
        _ if before.trim_start() == ":" => command_names(context),
        Ok(Argument::File | Argument::OptionalFile) => return Completion::FileName,
        Ok(Argument::Code | Argument::OptionalCode) => {
            in_code(analyser, typed.trim_start().split_once(' ').map_or("", |(_, code)| code))
        }
        Ok(Argument::Builtin) => builtins::all()
            .flat_map(Builtin::names)
            .chain(keywords::names())
            .map(str::to_owned)
            .collect(),
        _ => Vec::new(),
    };
    words.retain(|word| word.starts_with(prefix));
    words.sort();
    words.dedup();
    Completion::Words(before.len(), words)
}

fn command_names(context: Context) -> Vec<String> {
    let names = commands(context).flat_map(|command| command.names).filter(|name| name.len() > 1);
    names.map(|&name| name.to_owned()).collect()
}

/// The completions for a cursor at the end of `code`.
fn in_code(analyser: Analyser, code: &str) -> Vec<String> {
    let receiver = if code.trim_start().starts_with('.') { LAST_RESULT } else { "" };
    let code = format!("{receiver}{code}");
    let offers = Document::seen_by(analyser, "", &code).completions(code.len());
    offers.items.into_iter().map(|offer| offer.name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Session};

    const DECLARATIONS: &str = "
        class Point { int across; def mirror() { this }; static def origin() { new Point(0) } }
        def point = new Point(1), greeting = 'hi', config = [server: [port: 80], names: ['a']]";

    fn offered(typed: &str) -> Vec<String> {
        let mut engine = Engine::new();
        let mut session = Session::new(&mut engine);
        session.enter("test", DECLARATIONS).unwrap();
        match complete(session.analyser(), Context::TopLevel, typed) {
            Completion::Words(_, words) => words,
            Completion::FileName => vec!["(a file)".into()],
        }
    }

    #[test]
    fn names_come_from_the_session_the_language_and_the_entry() {
        assert_eq!(offered("1 + gre"), ["greeting"]);
        assert_eq!(offered("new Poi"), ["Point"]);
        assert_eq!(offered("nextL"), ["nextLine"]);
        assert_eq!(offered("unl"), ["unless"]);
        assert_eq!(offered("def f(width) { wid"), ["width"]);
    }

    #[test]
    fn methods_fit_the_value_of_the_receiver() {
        assert_eq!(offered("println greeting.toUp"), ["toUpperCase"]);
        assert_eq!(offered("config.names[0]?.toUp"), ["toUpperCase"]);
        assert!(offered("config.names.toUp").is_empty());
        assert_eq!(offered("f(config.server.po"), ["port"]);
        assert_eq!(offered("point.acr"), ["across"]);
    }

    #[test]
    fn methods_fit_the_result_of_a_call_that_is_not_run() {
        assert_eq!(offered("greeting.map{ die 'ran' }.join().toUp"), ["toUpperCase"]);
        assert!(offered("greeting.size().toUp").is_empty());
        assert_eq!(offered("1 + new Point(2).mir"), ["mirror"]);
        assert_eq!(offered("LocalDate.now().plusW"), ["plusWeeks"]);
    }

    #[test]
    fn a_class_offers_its_static_members() {
        assert_eq!(offered("Point."), ["fromJson", "origin"]);
        assert_eq!(offered("LocalDate.pa"), ["parse", "parseWithFormat"]);
    }

    #[test]
    fn an_unknown_receiver_offers_the_everyday_methods() {
        assert_eq!(offered("def f(text) { text.toUp"), ["toUpperCase"]);
    }

    #[test]
    fn a_command_and_its_argument_are_completed() {
        assert_eq!(offered(":i"), ["imports", "input"]);
        assert_eq!(offered(":load ro"), ["(a file)"]);
        assert_eq!(offered(":doc groupe"), ["grouped"]);
        assert_eq!(offered(":time greeting.toUp"), ["toUpperCase"]);
    }
}
