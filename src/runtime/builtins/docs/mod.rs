//! Turns the rows of the built-ins into documentation, for `:doc` and the reference pages.

#[cfg(test)]
mod pages;

use std::collections::BTreeSet;

use super::receiver::Receiver;
use super::row::{Builtin, Need, Portability};
use super::table::{methods_of, named, statics_of};
use crate::java::time::TemporalKind;
use crate::language::types::{Presence, Type};

/// What `:doc` shows for `name`, `Type.name` or `Type`, if that is built in.
pub fn describe(topic: &str) -> Option<String> {
    let (owner, name) = topic.rsplit_once('.').unwrap_or(("", topic));
    let own = type_named(owner).and_then(|ty| members_of(&ty).find(|row| row.is_named(name)));
    let found = own.map_or_else(|| articles(named(name)), |row| articles([row]));
    if found.is_empty() {
        let names: BTreeSet<&str> =
            members_of(&type_named(topic)?).flat_map(Builtin::names).collect();
        return Some(Vec::from_iter(names).join(" "));
    }
    Some(found.iter().map(Article::for_prompt).collect::<Vec<_>>().join("\n\n"))
}

fn type_named(name: &str) -> Option<Type> {
    use Type::*;

    let everyday =
        [Boolean, Byte, Int, Long, Double, Decimal, String, List, Iterator, Map, Function];
    everyday.into_iter().chain(TemporalKind::ALL.map(Temporal)).find(|ty| ty.to_string() == name)
}

fn members_of(ty: &Type) -> impl Iterator<Item = &'static Builtin> {
    methods_of(ty).chain(statics_of(ty))
}

/// One entry of the documentation. It covers all the rows that have the same name and description
/// but different receivers, as the methods of the date types do.
struct Article {
    first: &'static Builtin,
    rows: Vec<&'static Builtin>,
}

fn articles(rows: impl IntoIterator<Item = &'static Builtin>) -> Vec<Article> {
    let mut articles: Vec<Article> = Vec::new();
    for row in rows {
        match articles.iter_mut().find(|article| article.covers(row)) {
            Some(article) => article.rows.push(row),
            None => articles.push(Article { first: row, rows: vec![row] }),
        }
    }
    articles
}

impl Article {
    fn covers(&self, row: &Builtin) -> bool {
        let names = |row: &Builtin| row.params.iter().map(|param| &param.name);
        (self.first.name, self.first.manual.text) == (row.name, row.manual.text)
            && names(self.first).eq(names(row))
    }

    fn for_prompt(&self) -> String {
        let place = match self.first.on {
            Receiver::Global => "A global function".to_owned(),
            Receiver::Static(_) => format!("A static method of {}", self.receivers()),
            _ => format!("A method of {}", self.receivers()),
        };
        let (signature, example) = (self.signature(), self.first.manual);
        let (text, code, shows) =
            (self.text(), example.example, example.shows.replace('\n', "\n  "));
        format!("{signature}\n  {place}.\n  {text}\n  > {code}\n  {shows}")
    }

    /// The signature as a script would declare it. An optional parameter ends in `?`.
    fn signature(&self) -> String {
        let params = self.first.params.iter().enumerate().map(|(index, param)| {
            let ty = self.shared_type(|row| &row.params[index].ty);
            let typed =
                if ty == "def" { param.name.to_string() } else { format!("{ty} {}", param.name) };
            match param.presence {
                Presence::Required => typed,
                Presence::Optional => typed + "?",
                Presence::Variadic => format!("{}...", param.name),
            }
        });
        let returns = self.shared_type(|row| &row.returns);
        format!("{returns} {}({})", self.first.name, params.collect::<Vec<_>>().join(", "))
    }

    /// The type that `of` selects from the rows, or `Self` if it varies with the receiver.
    fn shared_type(&self, of: impl Fn(&'static Builtin) -> &'static Type) -> String {
        match of(self.first) {
            ty if self.rows.iter().any(|row| of(row) != ty) => "Self".into(),
            Type::Any => "def".into(),
            ty => ty.to_string(),
        }
    }

    fn receivers(&self) -> String {
        self.rows.iter().map(|row| receiver_name(row.on)).collect::<Vec<_>>().join(", ")
    }

    /// The row's description, followed by notes on its aliases, the sandbox and portability.
    fn text(&self) -> String {
        let row = self.first;
        let mut text = row.manual.text.to_owned();
        if !row.aliases.is_empty() {
            text += &format!(" Also called `{}`.", row.aliases.join("`, `"));
        }
        if let Some(
            Need::Files | Need::Environment | Need::ErrorOutput | Need::Exit | Need::Debugger,
        ) = row.needs
        {
            text += " Denied in a sandbox.";
        }
        match (row.portability, row.params.last()) {
            (Portability::Added, _) => text + " An addition to Jactl.",
            (Portability::Extended, Some(last)) => {
                format!("{text} `{}` is an addition to Jactl.", last.name)
            }
            (Portability::Shortened, _) => {
                format!("{text} Leaving out `{}` is an addition to Jactl.", row.params[0].name)
            }
            _ => text,
        }
    }
}

pub(super) fn receiver_name(receiver: Receiver) -> &'static str {
    match receiver {
        Receiver::Global => "",
        Receiver::Static(kind) | Receiver::Temporal(kind) => kind.name(),
        Receiver::List => "List",
        Receiver::Map => "Map",
        Receiver::Array => "arrays",
        Receiver::Indexed => "List, arrays, String",
        Receiver::String => "String",
        Receiver::Byte => "byte",
        Receiver::Int => "byte, int",
        Receiver::Whole => "byte, int, long",
        Receiver::Number => "numbers",
        Receiver::Iterable => "collections",
        Receiver::Function => "functions",
        Receiver::Any => "every value",
    }
}
