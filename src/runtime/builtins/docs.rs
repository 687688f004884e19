//! The table of built-ins as documentation, for `:doc` and for `docs/builtins.md`.

use std::collections::BTreeSet;

use super::receiver::Receiver;
use super::row::Builtin;
use super::table::{methods_of, named, statics_of};
use crate::java::time::TemporalKind;
use crate::language::types::{Presence, Type};

/// What `:doc` shows for `name`, `Type.name` or `Type`, if that is built in.
pub fn describe(topic: &str) -> Option<String> {
    let (owner, name) = topic.rsplit_once('.').unwrap_or(("", topic));
    let mut found = articles(named(name).filter(|row| receiver_name(row.on) == owner));
    if found.is_empty() {
        found = articles(named(name));
    }
    let texts: Vec<String> = found.iter().map(Article::for_prompt).collect();
    if texts.is_empty() { methods_of_type(topic) } else { Some(texts.join("\n\n")) }
}

/// The names of the methods of the built-in type that is called `name`, if there is one.
fn methods_of_type(name: &str) -> Option<String> {
    use Type::*;

    let everyday = [Boolean, Byte, Int, Long, Double, Decimal, String, List, Iterator, Map];
    let mut types = everyday.into_iter().chain(TemporalKind::ALL.map(Temporal));
    let ty = types.find(|ty| ty.to_string() == name)?;
    let rows = methods_of(&ty).chain(statics_of(&ty));
    let names: BTreeSet<&str> = rows.flat_map(Builtin::names).collect();
    Some(Vec::from_iter(names).join(" "))
}

/// The rows that say the same of different receivers, as those of the date types do.
struct Article {
    first: &'static Builtin,
    rows: Vec<&'static Builtin>,
}

fn articles(rows: impl Iterator<Item = &'static Builtin>) -> Vec<Article> {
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
        (self.first.name, self.first.manual().text) == (row.name, row.manual().text)
            && names(self.first).eq(names(row))
    }

    fn for_prompt(&self) -> String {
        let place = match self.first.on {
            Receiver::Global => "A global function".to_owned(),
            Receiver::Static(_) => format!("A static method of {}", self.receivers()),
            _ => format!("A method of {}", self.receivers()),
        };
        let (signature, example) = (self.signature(), self.first.manual());
        let (text, code, shows) =
            (self.text(), example.example, example.shows.replace('\n', "\n  "));
        format!("{signature}\n  {place}.\n  {text}\n  > {code}\n  {shows}")
    }

    /// As a script would declare it. An optional parameter ends in `?`.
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

    /// A type that differs among the rows is that of each one's receiver.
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

    fn text(&self) -> String {
        match self.first.aliases {
            [] => self.first.manual().text.to_owned(),
            aliases => {
                format!("{} Also called `{}`.", self.first.manual().text, aliases.join("`, `"))
            }
        }
    }
}

fn receiver_name(receiver: Receiver) -> &'static str {
    match receiver {
        Receiver::Global => "",
        Receiver::Static(kind) | Receiver::Temporal(kind) => kind.name(),
        Receiver::List => "List",
        Receiver::Map => "Map",
        Receiver::Array => "arrays",
        Receiver::String => "String",
        Receiver::Byte => "byte",
        Receiver::Int => "byte, int",
        Receiver::Whole => "byte, int, long",
        Receiver::Number => "numbers",
        Receiver::Iterable => "collections",
        Receiver::Any => "every value",
    }
}

/// The reference page, which the test here keeps up to date.
#[cfg(test)]
mod page {
    use super::*;
    use crate::runtime::builtins::table::all;

    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
    const INTRODUCTION: &str = "\
<!-- Made from the table in src/builtins. To rewrite it: BLESS=1 cargo test --lib docs -->

# Built-in functions and methods

At the prompt, `:doc NAME` shows any one of these. Arguments can be given by name, and a parameter
that ends in `?` can be left out. `Self` is the type of the receiver. Each example shows what
`println` would.

A collection is a List, an array, a Map (its `[key, value]` pairs), a String (its characters) or a
number (those from 0 up to it). An `Iterator` is a lazy collection, which becomes a List when it is
stored or printed.
";

    fn section_of(receiver: Receiver) -> &'static str {
        use Receiver::*;

        match receiver {
            Global => "Global functions",
            Iterable => "Collections",
            List | Map | Array => "Lists, maps and arrays",
            String => "Strings",
            Byte | Int | Whole | Number => "Numbers",
            Any => "Every value",
            Static(_) => "Dates and times: static methods",
            Temporal(_) => "Dates and times: methods",
        }
    }

    fn page() -> String {
        let mut page = INTRODUCTION.to_owned();
        let mut titles = Vec::new();
        for title in all().map(|row| section_of(row.on)) {
            if !titles.contains(&title) {
                titles.push(title);
                page += &section(title);
            }
        }
        page
    }

    fn section(title: &str) -> String {
        let mut articles = articles(all().filter(|row| section_of(row.on) == title));
        articles.sort_by_key(|article| article.first.name);
        let names_receivers = articles.iter().any(|it| it.receivers() != articles[0].receivers());
        let line = |call: &str, on: &str, text: &str, example: &str| {
            let cells = [call, on, text, example].map(|cell| cell.replace('|', "\\|"));
            let shown =
                cells.iter().enumerate().filter(|(index, _)| names_receivers || *index != 1);
            shown.map(|(_, cell)| format!("| {cell} ")).collect::<String>() + "|\n"
        };
        let mut section = format!("\n## {title}\n\n");
        section += &line("Call", "On", "What it does", "Example");
        section += &line("---", "---", "---", "---");
        for it in &articles {
            let example =
                format!("`{}` → `{}`", it.first.manual().example, it.first.manual().shows);
            section +=
                &line(&format!("`{}`", it.signature()), &it.receivers(), &it.text(), &example);
        }
        section
    }

    #[test]
    fn is_up_to_date() {
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(PATH, page()).unwrap();
        }
        let is_current = std::fs::read_to_string(PATH).unwrap() == page();
        assert!(is_current, "docs/builtins.md is stale: run BLESS=1 cargo test --lib docs");
    }
}
