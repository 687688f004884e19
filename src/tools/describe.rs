//! The description of a name, for hover, completion and signature help.

use std::ops::Range;

use super::document::Document;
use crate::analysis::{Definition, DefinitionKind};
use crate::language::source::Location;
use crate::language::types::{Param, Presence, Type};
use crate::runtime::value::Value;
use crate::runtime::value::display::append_scalar;

/// The documentation of one name, without markup.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The declaration, such as `int area(int width, height?)`. Where a name may mean several
    /// things, each has a line.
    pub declaration: String,
    /// Where each parameter is in the declaration.
    pub params: Vec<Range<usize>>,
    /// A built-in's sentence, or the comment above a declaration. It may be empty.
    pub text: String,
    /// Code that uses a built-in, with its result in a comment. It may be empty.
    pub example: String,
}

impl Document<'_> {
    /// The name at a position, and its description.
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, Description)> {
        let occurrence = self.analysis().occurrence_at(offset)?;
        let description = match self.analysis().definition(occurrence) {
            Some(definition) => Description::of(&definition),
            None => Description::of_all(self.possible_members(occurrence))?,
        };
        Some((occurrence.at.span.range(), description))
    }
}

impl Description {
    pub(super) fn of(Definition { name, kind, ty, at, .. }: &Definition) -> Self {
        let declared = |declaration: String| Self { declaration, ..Self::default() };
        let description = match kind {
            DefinitionKind::Parameter(_) => return declared(format!("{} {name}", spelt(ty))),
            DefinitionKind::Builtin(row) => {
                let manual = row.manual;
                let example = format!("{}  // {}", manual.example, manual.shows.replace('\n', " "));
                let call = Self::of_call(&format!("{} {name}", spelt(&row.returns)), row.params);
                let origin =
                    if row.is_added() { " Jactl on the JVM does not have it." } else { "" };
                return Self { text: format!("{}{origin}", manual.text), example, ..call };
            }
            DefinitionKind::Variable | DefinitionKind::Field => {
                declared(format!("{} {name}", spelt(ty)))
            }
            DefinitionKind::Constant(literal) => {
                let mut value = String::new();
                append_scalar(&mut value, &Value::from(literal));
                let quote = if *ty == Type::String { "'" } else { "" };
                declared(format!("const {} {name} = {quote}{value}{quote}", spelt(ty)))
            }
            DefinitionKind::Function(signature) | DefinitionKind::Method(signature) => {
                Self::of_call(&format!("{} {name}", spelt(&signature.returns)), &signature.params)
            }
            DefinitionKind::Class => match ty.class().and_then(|class| class.parent.get()) {
                Some(parent) => declared(format!("class {ty} extends {}", parent.name)),
                None => declared(format!("class {ty}")),
            },
        };
        Self { text: at.as_ref().map(comment_above).unwrap_or_default(), ..description }
    }

    /// Lists the members that a name may mean, each qualified by its type, as in `int List.size()`.
    fn of_all(members: Vec<(String, Definition)>) -> Option<Self> {
        if let [(_, only)] = &members[..] {
            return Some(Self::of(only));
        }
        let (mut declarations, mut texts, mut example) = (Vec::new(), Vec::new(), None);
        for (owner, member) in members {
            let name = format!("{owner}.{}", member.name).into();
            let description = Self::of(&Definition { name, ..member });
            declarations.push(description.declaration);
            // A built-in's sentence is Markdown and a script's comment is not, so they cannot mix.
            if !description.example.is_empty()
                && texts.iter().all(|(_, it)| *it != description.text)
            {
                texts.push((owner, description.text));
                example.get_or_insert(description.example);
            }
        }
        let texts: Vec<String> =
            texts.iter().map(|(owner, text)| format!("{owner}: {text}")).collect();
        (!declarations.is_empty()).then(|| Self {
            declaration: declarations.join("\n"),
            text: texts.join("\n\n"),
            example: example.unwrap_or_default(),
            ..Self::default()
        })
    }

    /// Describes a call: `head` followed by the parameters, with `?` after each optional one.
    pub(super) fn of_call(head: &str, params: &[Param]) -> Self {
        let (mut declaration, mut ranges) = (format!("{head}("), Vec::new());
        for Param { name, ty, presence } in params {
            declaration += if ranges.is_empty() { "" } else { ", " };
            let start = declaration.len();
            let ty = if ty.is_any() { String::new() } else { format!("{ty} ") };
            declaration += &match presence {
                Presence::Required => format!("{ty}{name}"),
                Presence::Optional => format!("{ty}{name}?"),
                Presence::Variadic => format!("{name}..."),
            };
            ranges.push(start..declaration.len());
        }
        Self { declaration: declaration + ")", params: ranges, ..Self::default() }
    }
}

/// A type as a declaration spells it. A lazy chain is a List to the script that keeps it.
fn spelt(ty: &Type) -> String {
    if ty.is_any() { "def".into() } else { ty.stored().to_string() }
}

/// The comment that fills the lines just above a declaration, without its `//` or `/* */`.
fn comment_above(declaration: &Location) -> String {
    let above = declaration.source.text[..declaration.line_range().start].lines().rev();
    let is_comment = |line: &&str| ["//", "/*", "* ", "*/"].iter().any(|it| line.starts_with(it));
    let comment = above.map(str::trim).take_while(|line| is_comment(line) || *line == "*");
    let words = comment.map(|line| line.trim_end_matches("*/").trim_start_matches(['/', '*']));
    let mut lines: Vec<&str> = words.map(str::trim).collect();
    lines.reverse();
    lines.join("\n").trim().to_owned()
}
