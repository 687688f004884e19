//! The words that Tab offers.

use super::command::{Argument, COMMANDS, Command};
use super::entry;
use crate::engine::{LAST_RESULT, Session};
use crate::java::time::TemporalKind;
use crate::language::source::Span;
use crate::language::syntax::{KEYWORDS, TokenClass, classify, is_name_character};
use crate::runtime::builtins::{self, Builtin, Receiver};

pub enum Completion {
    /// Each may replace the text from this position to the cursor.
    Words(usize, Vec<String>),
    FileName,
}

/// `typed` is the entry up to the cursor.
pub fn complete(session: &Session, typed: &str) -> Completion {
    let (before, prefix) = typed.split_at(typed.trim_end_matches(is_name_character).len());
    let mut words = match Command::find(typed) {
        _ if !entry::is_command(typed) => in_code(session, before),
        _ if before.trim_start() == ":" => command_names(),
        Ok((command, _)) if command.argument == Argument::File => return Completion::FileName,
        Ok((command, _)) if command.argument == Argument::Code => {
            in_code(session, before.trim_start().split_once(' ').map_or("", |(_, code)| code))
        }
        Ok((command, _)) if command.argument == Argument::Builtin => builtin_names(|_| true),
        _ => Vec::new(),
    };
    words.retain(|word| word.starts_with(prefix));
    words.sort();
    words.dedup();
    Completion::Words(before.len(), words)
}

fn command_names() -> Vec<String> {
    let names = COMMANDS.iter().flat_map(|command| command.names).filter(|name| name.len() > 1);
    names.map(|&name| name.to_owned()).collect()
}

fn builtin_names(is_wanted: impl Fn(Receiver) -> bool) -> Vec<String> {
    let builtins = builtins::all().filter(|builtin| is_wanted(builtin.on));
    builtins.flat_map(Builtin::names).map(str::to_owned).collect()
}

/// The words that may come after this code.
fn in_code(session: &Session, before: &str) -> Vec<String> {
    if let Some(code) = before.strip_suffix('.') {
        let code = code.strip_suffix('?').unwrap_or(code);
        let receiver = if code.trim().is_empty() { LAST_RESULT } else { last_operand(code) };
        return session.members_of(receiver);
    }
    // The entry's own declarations are not yet known to the session.
    let tokens = classify(before).into_iter();
    let own = tokens.filter(|it| it.1 == TokenClass::Name).map(|(span, _)| &before[span.range()]);
    let known = KEYWORDS.iter().copied().chain(TemporalKind::ALL.map(TemporalKind::name));
    let known = known.map(str::to_owned).chain(session.names().chain(own).map(str::to_owned));
    known.chain(builtin_names(|on| on == Receiver::Global)).collect()
}

/// The chain of calls, fields and indexes that the code ends with, such as `a.b(c)[0]`.
fn last_operand(code: &str) -> &str {
    use TokenClass::*;

    let is_dot = |span: Span| matches!(&code[span.range()], "." | "?.");
    let (mut start, mut depth) = (code.len(), 0_usize);
    // Whether the token to the right takes what is on its left even across a space.
    let mut is_bound = true;
    for (span, class) in classify(code).into_iter().rev() {
        let touches = is_bound || span.end() == start;
        let is_link = is_dot(span) || &code[span.range()] == "new";
        match class {
            ClosingBracket if depth > 0 || touches => depth += 1,
            OpeningBracket if depth > 0 => depth -= 1,
            Name | Type | Number | String | Regex if touches => {}
            _ if depth > 0 || is_link => {}
            _ => break,
        }
        start = span.start();
        is_bound = is_dot(span) || &code[span.range()] == "{";
    }
    &code[start..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Engine;

    const DECLARATIONS: &str = "
        class Point { int across; def mirror() { this }; static def origin() { new Point(0) } }
        def point = new Point(1), greeting = 'hi', config = [server: [port: 80], names: ['a']]";

    fn offered(typed: &str) -> Vec<String> {
        let mut engine = Engine::new();
        let mut session = Session::new(&mut engine);
        session.enter("test", DECLARATIONS).unwrap();
        match complete(&session, typed) {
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
        assert_eq!(offered("[1].map{ it.toUp"), ["toUpperCase"]);
    }

    #[test]
    fn a_command_and_its_argument_are_completed() {
        assert_eq!(offered(":i"), ["imports", "input"]);
        assert_eq!(offered(":load ro"), ["(a file)"]);
        assert_eq!(offered(":doc groupe"), ["grouped"]);
        assert_eq!(offered(":time greeting.toUp"), ["toUpperCase"]);
    }
}
