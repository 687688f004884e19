//! Completion: the names that can be typed at the cursor.
//!
//! The text is analysed with a placeholder letter inserted at the cursor. That makes `words.` parse,
//! and the index then has the type before the dot, or the names that are in scope. Where the
//! cached analysis of the unchanged text already has the answer, it is used instead.

use std::cell::LazyCell;
use std::ops::Range;

use super::describe::Description;
use super::document::{Document, NameKind};
use super::imports::{Header, Import, simple_name};
use crate::analysis::{Analysis, Definition, DefinitionKind, Referent, Shape};
use crate::eval::with_room_to_compile;
use crate::language::ir::{Class, Member};
use crate::language::source::Source;
use crate::language::syntax::{
    KEYWORDS, TokenClass, classify, is_class_name, is_identifier, is_name_character, parse,
};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Builtin, Receiver};

/// A capital letter, so that it also parses where a class is required, as after `new`.
const PLACEHOLDER: &str = "X";
/// Endings to try on an unfinished line such as `if (words.`, which the parser would otherwise skip.
const ENDINGS: [&str; 6] = ["", ") {}", ")) {}", ";) {}", "}\"", " : 0"];
/// The most keys of a map that are offered. A map in the REPL may have millions.
const MAX_KEYS: usize = 1000;

/// The completions at one position.
pub struct Completions {
    /// The part of a name that has been typed, which the chosen one replaces.
    pub typed: Range<usize>,
    /// Sorted by name. The caller filters them by what has been typed.
    pub items: Vec<Completion>,
}

/// One name that may be typed.
#[expect(missing_docs, reason = "the names say it all")]
pub struct Completion {
    pub name: String,
    pub kind: NameKind,
    pub description: Description,
    /// The edit that must go with the name of a class that is not yet imported.
    pub import: Option<Import>,
}

impl Completion {
    fn new(name: &str, kind: NameKind, description: Description) -> Self {
        Self { name: name.to_owned(), kind, description, import: None }
    }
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
        let text = format!("{before}{after}");
        let mut items = (self.package_contents(&text, typed.end))
            .or_else(|| self.members_from_cache(&typed))
            .or_else(|| self.names_from_cache(&typed))
            .or_else(|| self.offers(&text, typed.end))
            .or_else(|| self.offers(&finish_line(&before, after), typed.end))
            .unwrap_or_default();
        // The sort is stable, so where names clash the innermost declaration comes first and is
        // kept. Classes of one name from different packages are all kept.
        items.sort_by(|one, other| one.name.cmp(&other.name));
        items.dedup_by(|later, first| later.name == first.name && first.import.is_none());
        Completions { typed, items }
    }

    /// Completes a member from the analysis of the unchanged text, if the diagnostics have already
    /// paid for that analysis and it has the member's owner.
    fn members_from_cache(&self, typed: &Range<usize>) -> Option<Vec<Completion>> {
        let analysis =
            self.cached_analysis().filter(|_| self.source.text[..typed.start].ends_with('.'))?;
        let occurrence = analysis.occurrence_at(typed.start)?;
        let Referent::Member(owner) = &occurrence.referent else { return None };
        // The inference skips an unfinished `a.b.`, so there an unknown owner may yet be found.
        let is_settled = !occurrence.name.is_empty() || !owner.ty().is_any();
        (is_settled && occurrence.at.span.start() == typed.start)
            .then(|| completions_of(&members_of_value(analysis, owner)).collect())
    }

    /// Completes an unqualified name from the analysis of the unchanged text, if that analysis
    /// recorded the names in scope at this one.
    fn names_from_cache(&self, typed: &Range<usize>) -> Option<Vec<Completion>> {
        let cursor = self.last_typed.filter(|offset| typed.contains(offset))?;
        let (_, previous) = word_at(&self.source.text, cursor)?;
        self.offers_from(
            self.cached_analysis().filter(|_| !previous.ends_with('.'))?,
            cursor,
            previous,
        )
    }

    /// The packages and classes that can continue a path such as `import shop.` or `new shop.`.
    /// Gives `None` if the cursor is not in such a path.
    fn package_contents(&self, text: &str, cursor: usize) -> Option<Vec<Completion>> {
        let line = text[..cursor].rsplit(['\n', '\r']).next()?;
        let before_path = line.trim_end_matches(|it| it == '.' || is_name_character(it));
        let typed_path = line[before_path.len()..].trim_end_matches(is_name_character);
        let is_path = match before_path.split_whitespace().collect::<Vec<_>>()[..] {
            ["import"] | ["import", "static"] => true,
            [.., word] => matches!(word, "new" | "extends") && !typed_path.is_empty(),
            [] => false,
        };
        if !is_path || typed_path.split('.').any(is_class_name) {
            return None;
        }
        word_at(text, cursor)?;
        let next_name = |class: &String| {
            let name = class.strip_prefix(typed_path)?.split('.').next()?;
            let kind = if is_class_name(name) { NameKind::Class } else { NameKind::Package };
            Some(Completion::new(name, kind, Description::default()))
        };
        Some(self.nearby_classes().iter().filter_map(next_name).collect())
    }

    /// The classes in nearby files, each with the import that it needs.
    fn importable_classes(&self) -> Vec<Completion> {
        let (classes, header) =
            (self.nearby_classes(), LazyCell::new(|| Header::of(&self.source.text)));
        let offer = |class: &String| {
            let description =
                Description { declaration: format!("class {class}"), ..Description::default() };
            let name = Completion::new(simple_name(class), NameKind::Class, description);
            Completion { import: header.import(class), ..name }
        };
        let mut offers: Vec<Completion> = classes.iter().map(offer).collect();
        offers.sort_by_key(|it| it.import.is_some());
        offers
    }

    /// Analyses `text`, which has the placeholder at the cursor, and completes the name there.
    fn offers(&self, text: &str, cursor: usize) -> Option<Vec<Completion>> {
        let (word, previous) = word_at(text, cursor)?;
        let analysis = self.analyse(&Source::new(&self.source.name, text), Some(cursor));
        let mut offers = self.offers_from(&analysis, cursor, previous)?;
        offers.retain(|it| it.name != word);
        Some(offers)
    }

    /// The completions for the name at the cursor, or `None` if the analysis never reached it.
    /// `previous` is the token before the name.
    fn offers_from(
        &self,
        analysis: &Analysis,
        cursor: usize,
        previous: &str,
    ) -> Option<Vec<Completion>> {
        let referent = analysis.occurrence_at(cursor).map(|it| &it.referent);
        let (definitions, keywords): (Vec<Definition>, &[&str]) = match (previous, referent) {
            (_, Some(Referent::Member(owner))) if previous.ends_with('.') => {
                (members_of_value(analysis, owner), &[])
            }
            (_, Some(Referent::StaticMember(class))) => (static_members(analysis, class), &[]),
            _ if previous.ends_with('.') || analysis.names_at_cursor().next().is_none() => {
                return None;
            }
            ("new" | "extends", _) => (
                analysis
                    .names_at_cursor()
                    .filter(|it| NameKind::of(it) == NameKind::Class)
                    .collect(),
                &[],
            ),
            _ => {
                let functions = builtins::all().filter(|row| row.on == Receiver::Global);
                (analysis.names_at_cursor().chain(definitions_of(functions)).collect(), KEYWORDS)
            }
        };
        let keywords = keywords
            .iter()
            .map(|it| Completion::new(it, NameKind::Keyword, Description::default()));
        let classes = if previous.ends_with('.') { Vec::new() } else { self.importable_classes() };
        Some(completions_of(&definitions).chain(keywords).chain(classes).collect())
    }
}

fn completions_of(definitions: &[Definition]) -> impl Iterator<Item = Completion> {
    let names = definitions.iter().filter(|it| is_identifier(&it.name));
    names.map(|it| Completion::new(&it.name, NameKind::of(it), Description::of(it)))
}

/// The name that the cursor is in, and the token before it. Gives `None` in a comment or a string.
fn word_at(text: &str, cursor: usize) -> Option<(&str, &str)> {
    let tokens = classify(text);
    let mut up_to_cursor = tokens.iter().rev().skip_while(|(span, _)| span.start() > cursor);
    let (word, _) =
        up_to_cursor.next().filter(|it| it.1 == TokenClass::Name && it.0.end() > cursor)?;
    Some((&text[word.range()], up_to_cursor.next().map_or("", |(span, _)| &text[span.range()])))
}

/// Replaces the rest of the cursor's line with whichever of the [`ENDINGS`] parses best.
fn finish_line(before: &str, after: &str) -> String {
    let line =
        before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start_matches([' ', '\t', '}']);
    let errors =
        |ending: &&str| parse(&format!("{}{ending}", line.trim_start_matches("else"))).errors.len();
    let ending =
        with_room_to_compile(|| ENDINGS.into_iter().min_by_key(errors)).unwrap_or_default();
    format!("{before}{ending}{}", after.trim_start_matches(|it| it != '\n' && it != '\r'))
}

/// The fields and methods of a value, and the keys that it is known to have if it is a map.
fn members_of_value(analysis: &Analysis, owner: &Shape) -> Vec<Definition> {
    let ty = owner.ty();
    if ty.is_any() {
        // The hundreds of date methods would hide the rest.
        let is_everyday = |row: &&Builtin| {
            !matches!(row.on, Receiver::Global | Receiver::Static(_) | Receiver::Temporal(_))
        };
        let declared = analysis.environment.classes().flat_map(|it| members(analysis, it, false));
        return declared.chain(definitions_of(builtins::all().filter(is_everyday))).collect();
    }
    let class = analysis.environment.class_of(ty);
    let declared = class.into_iter().flat_map(|class| members(analysis, class, false));
    let keys = owner.keys(MAX_KEYS).into_iter();
    let keys = keys.map(|(key, ty)| Definition::new(&key, DefinitionKind::Field, ty, None));
    // An inferred width is only a hint, so a number of unknown width is offered every method.
    let ty = if *ty == Type::Number { &Type::Int } else { ty };
    declared.chain(keys).chain(definitions_of(builtins::methods_of(ty))).collect()
}

fn static_members(analysis: &Analysis, ty: &Type) -> Vec<Definition> {
    match analysis.environment.class_of(ty) {
        Some(class) => members(analysis, class, true).collect(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Mode};

    #[test]
    fn the_name_just_typed_is_completed_from_the_cached_analysis() {
        let engine = Engine::new();
        for marked in [
            "def total = 1; [1].each{ item -> println tot| }; def later = 2",
            "def total = 1; def f(int n) { total| + n }",
            "class Box { int width; def area() { wid| } }",
            "class Box {}; new Bo|()",
        ] {
            let (text, cursor) = (marked.replace('|', ""), marked.find('|').unwrap());
            let document = || Document::new(&engine, Mode::Command, "a.jactl", &text);
            let (plain, mut edited) = (document(), document());
            edited.last_typed = Some(cursor - 1);
            assert_eq!(edited.analysis().diagnostics.len(), plain.analysis().diagnostics.len());

            let shown = |items: Vec<Completion>| -> std::collections::BTreeSet<_> {
                items.into_iter().map(|it| it.name).collect()
            };
            let Completions { typed, items } = plain.completions(cursor);
            assert_eq!(edited.names_from_cache(&typed).map(shown), Some(shown(items)), "{marked}");
        }
    }
}
