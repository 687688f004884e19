//! The names that can stand at the cursor.
//!
//! The text is analysed with a letter put in at the cursor. That turns `words.` into something that
//! parses, and the index then knows what is before the dot, or which names are in view.

use std::ops::Range;

use super::describe::Description;
use super::document::{Document, NameKind};
use crate::analysis::{Analysis, Definition, DefinitionKind, Guess, Referent};
use crate::eval::with_room_to_compile;
use crate::language::ir::{Class, Member};
use crate::language::source::Source;
use crate::language::syntax::{
    KEYWORDS, TokenClass, classify, is_identifier, is_name_character, parse,
};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

/// A capital, so that it will also do where only a class can stand, as after `new`.
const PLACEHOLDER: &str = "X";
/// What a line may still lack, for which the parser would pass over it: `if (words.`, `a ? words.`.
const ENDINGS: [&str; 6] = ["", ") {}", ")) {}", ";) {}", "}\"", " : 0"];
/// A map may be huge, and nobody reads a list of completions that long.
const MOST_KEYS: usize = 1000;

/// What may be typed at one place.
pub struct Completions {
    /// The part of a name that has been typed, which the chosen one replaces.
    pub typed: Range<usize>,
    /// In the order of their names. They are not filtered by what has been typed.
    pub items: Vec<Completion>,
}

/// One name that may be typed.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Completion {
    pub name: String,
    pub kind: NameKind,
    pub description: Description,
}

impl Document<'_> {
    /// The names that may stand at a position. There are none in a comment or a string's text,
    /// or where a new name is being declared.
    pub fn completions(&self, offset: usize) -> Completions {
        let (before, after) =
            self.source.text.split_at(self.source.text.floor_char_boundary(offset));
        let typed = before.trim_end_matches(is_name_character).len()..before.len();
        // `new Poi` does not parse without its arguments.
        let args = if before[..typed.start].trim_end().ends_with("new") { "()" } else { "" };
        let after = after.trim_start_matches(is_name_character);
        let before = format!("{before}{PLACEHOLDER}{args}");
        let offers = self.offers(&format!("{before}{after}"), typed.end);
        let mut items = offers
            .or_else(|| self.offers(&finish_line(&before, after), typed.end))
            .unwrap_or_default();
        // The sort is stable, so of two with one name the one that hides the other stays.
        items.sort_by(|one, other| one.name.cmp(&other.name));
        items.dedup_by(|one, other| one.name == other.name);
        Completions { typed, items }
    }

    /// Gives `None` if the analysis did not look up the name at the cursor.
    fn offers(&self, text: &str, cursor: usize) -> Option<Vec<Completion>> {
        let tokens = classify(text);
        let mut up_to_cursor = tokens.iter().rev().skip_while(|(span, _)| span.start() > cursor);
        let (word, _) =
            up_to_cursor.next().filter(|it| it.1 == TokenClass::Name && it.0.end() > cursor)?;
        let previous = up_to_cursor.next().map_or("", |(span, _)| &text[span.range()]);

        let analysis = self.analyse(&Source::new(&self.source.name, text), Some(cursor));
        let referent = analysis.occurrence_at(cursor).map(|it| &it.referent);
        let (definitions, keywords): (Vec<Definition>, &[&str]) = match (previous, referent) {
            (_, Some(Referent::Member(owner))) if previous.ends_with('.') => {
                (members_of_value(&analysis, owner), &[])
            }
            (_, Some(Referent::StaticMember(class))) => (static_members(&analysis, class), &[]),
            _ if previous.ends_with('.') || analysis.in_view().next().is_none() => return None,
            ("new" | "extends", _) => {
                (analysis.in_view().filter(|it| NameKind::of(it) == NameKind::Class).collect(), &[])
            }
            _ => {
                let functions = builtins::all().filter(|row| row.on == Receiver::Global);
                (analysis.in_view().chain(definitions_of(functions)).collect(), KEYWORDS)
            }
        };
        let is_offered =
            |it: &&Definition| is_identifier(&it.name) && *it.name != text[word.range()];
        let offer =
            |name: &str, kind, description| Completion { name: name.into(), kind, description };
        let names = definitions.iter().filter(is_offered);
        let names = names.map(|it| offer(&it.name, NameKind::of(it), Description::of(it)));
        let keywords =
            keywords.iter().map(|it| offer(it, NameKind::Keyword, Description::default()));
        Some(names.chain(keywords).collect())
    }
}

/// The text, with the ending that suits the cursor's line best in place of the rest of that line.
fn finish_line(before: &str, after: &str) -> String {
    let line =
        before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start_matches([' ', '\t', '}']);
    let errors =
        |ending: &&str| parse(&format!("{}{ending}", line.trim_start_matches("else"))).errors.len();
    let ending =
        with_room_to_compile(|| ENDINGS.into_iter().min_by_key(errors)).unwrap_or_default();
    format!("{before}{ending}{}", after.trim_start_matches(|it| it != '\n' && it != '\r'))
}

/// Fields, methods, and the keys of a map whose value is known.
fn members_of_value(analysis: &Analysis, Guess { ty, value }: &Guess) -> Vec<Definition> {
    if ty.is_any() {
        // The hundreds of date methods would hide the rest.
        let is_everyday = |row: &&Builtin| {
            !matches!(row.on, Receiver::Global | Receiver::Static(_) | Receiver::Temporal(_))
        };
        let declared = analysis.environment.classes().flat_map(|it| members(analysis, it, false));
        return declared.chain(definitions_of(builtins::all().filter(is_everyday))).collect();
    }
    let class = ty.class().map(|class| analysis.environment.class(class.id));
    let declared = class.into_iter().flat_map(|class| members(analysis, class, false));
    let entries = value.iter().filter_map(|it| it.as_map()).flat_map(|map| map.entries());
    let keys = entries.take(MOST_KEYS).filter_map(|(key, value)| {
        Some(Definition::new(key.as_string()?, DefinitionKind::Field, value.ty(), None))
    });
    declared.chain(keys).chain(definitions_of(builtins::methods_of(ty))).collect()
}

fn static_members(analysis: &Analysis, ty: &Type) -> Vec<Definition> {
    match ty.class() {
        Some(class) => members(analysis, analysis.environment.class(class.id), true).collect(),
        None => definitions_of(builtins::statics_of(ty)).collect(),
    }
}

fn members(
    analysis: &Analysis,
    class: &Class,
    wants_static: bool,
) -> impl Iterator<Item = Definition> {
    let is_static = |name: &str| match class.member(name) {
        Some(Member::Method(index)) => class.methods[*index].is_static,
        other => matches!(other, Some(Member::Constant(_))),
    };
    let names = class.member_names().filter(move |name| is_static(name) == wants_static);
    names.filter_map(|name| analysis.member(&class.ty(), name))
}

fn definitions_of(
    rows: impl Iterator<Item = &'static Builtin>,
) -> impl Iterator<Item = Definition> {
    rows.flat_map(|row| row.names().map(move |name| Definition::builtin(name, row)))
}
