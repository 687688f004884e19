//! What is said of a name, when the pointer rests on it or it is offered as a completion.

use std::ops::Range;

use super::document::Document;
use crate::analysis::{Definition, DefinitionKind};
use crate::language::source::Location;
use crate::language::types::{Param, Presence, Type};
use crate::runtime::value::Value;
use crate::runtime::value::display::append_scalar;

/// The words about one name. All of it is plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// As a script would declare it: `int area(int width, height?)`.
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
        Some((occurrence.at.span.range(), Description::of(self.candidates(occurrence).first()?)))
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

    /// `head` and then the parameters. An optional one ends in `?`.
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

fn spelt(ty: &Type) -> String {
    if ty.is_any() { "def".into() } else { ty.to_string() }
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
