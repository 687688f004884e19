//! The reference pages in `docs/builtins`, which the test here keeps up to date.

use super::articles;
use crate::runtime::builtins::receiver::Receiver;
use crate::runtime::builtins::table::all;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins");
const NOTICE: &str = "<!-- Made from src/runtime/builtins by: BLESS=1 cargo test --lib pages -->";

/// The name of each page's file, its title, and the titles of its sections.
const PAGES: [(&str, &str, &[&str]); 5] = [
    (
        "functions",
        "Functions",
        &["Global functions", "Methods of every value", "Methods of functions"],
    ),
    ("strings", "Strings", &["Methods of strings"]),
    ("collections", "Collections", &["Every collection", "Lists, maps and arrays"]),
    ("numbers", "Numbers", &["Methods of numbers"]),
    ("dates", "Dates and times", &["Static methods", "Methods"]),
];

fn section_of(receiver: Receiver) -> &'static str {
    use Receiver::*;

    match receiver {
        Global => "Global functions",
        Any => "Methods of every value",
        Function => "Methods of functions",
        String => "Methods of strings",
        Iterable => "Every collection",
        List | Map | Array | Indexed => "Lists, maps and arrays",
        Byte | Int | Whole | Number => "Methods of numbers",
        Static(_) => "Static methods",
        Temporal(_) => "Methods",
    }
}

fn section(title: &str) -> String {
    let mut articles = articles(all().filter(|row| section_of(row.on) == title));
    articles.sort_by_key(|article| article.first.name);
    let names_receivers = articles.iter().any(|it| it.receivers() != articles[0].receivers());
    let line = |call: &str, on: &str, text: &str, example: &str| {
        let cells = [call, on, text, example].map(|cell| cell.replace('|', "\\|"));
        let shown = cells.iter().enumerate().filter(|(index, _)| names_receivers || *index != 1);
        shown.map(|(_, cell)| format!("| {cell} ")).collect::<String>() + "|\n"
    };
    let mut section = format!("\n## {title}\n\n");
    section += &line("Call", "On", "What it does", "Example");
    section += &line("---", "---", "---", "---");
    for it in &articles {
        let manual = it.first.manual;
        let example = format!("`{}` → `{}`", manual.example, manual.shows.replace('\n', "⏎"));
        section += &line(&format!("`{}`", it.signature()), &it.receivers(), &it.text(), &example);
    }
    section
}

#[test]
fn are_up_to_date() {
    for (name, title, sections) in PAGES {
        let sections: String = sections.iter().map(|title| section(title)).collect();
        let guide = "[Built-ins](../builtins.md) explains the notation, and what an addition is.";
        let (path, page) = (
            format!("{FOLDER}/{name}.md"),
            format!("{NOTICE}\n\n# {title}\n\n{guide}\n{sections}"),
        );
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, &page).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).unwrap() == page;
        assert!(is_current, "{path} is stale: run BLESS=1 cargo test --lib pages");
    }
}

#[test]
fn the_page_on_compatibility_names_every_addition() {
    let page = std::fs::read_to_string(format!("{FOLDER}/../compatibility.md")).unwrap();
    for row in all().filter(|row| row.is_added()) {
        assert!(page.contains(&format!("`{}`", row.name)), "it lacks `{}`", row.name);
    }
}
