//! Answers the editor's questions, in the JSON that `page/messages.ts` describes.
//!
//! `jactl::tools` counts positions in bytes and the editor in UTF-16 units, so they are converted.

use std::ops::Range;

use jactl::tools::{self, Colour, Description, Document};
use jactl::{Mode, ScriptOptions};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{SCRIPT_NAME, browser};

#[wasm_bindgen]
pub fn colours(script: &str, options: &str) -> String {
    answer(script, options, |document, positions| {
        let span = |(range, colour): (Range<usize>, Colour)| {
            let name = match colour {
                Colour::Word(kind) => format!("{kind:?}"),
                Colour::BuiltinType => "type".into(),
                other => format!("{other:?}"),
            };
            json!({ "range": positions.range(range), "colour": name.to_lowercase() })
        };
        document.colours().into_iter().map(span).collect()
    })
}

#[wasm_bindgen]
pub fn problems(script: &str, options: &str) -> String {
    answer(script, options, |document, positions| {
        let fix = |(range, insert)| json!({ "range": positions.range(range), "insert": insert });
        let problems = document.problems().into_iter().map(|problem| {
            json!({
                "range": positions.range(problem.range),
                "isError": problem.is_error,
                "message": problem.message,
                "hints": problem.hints,
                "fix": problem.fix.map(fix),
            })
        });
        problems.collect()
    })
}

#[wasm_bindgen]
pub fn completions(script: &str, options: &str, cursor: usize) -> String {
    answer(script, options, |document, positions| {
        let found = document.completions(positions.byte(cursor));
        let items = found.items.into_iter().map(|item| {
            let kind = format!("{:?}", item.kind).to_lowercase();
            json!({ "name": item.name, "kind": kind, "description": describe(item.description) })
        });
        json!({ "range": positions.range(found.typed), "items": items.collect::<Value>() })
    })
}

#[wasm_bindgen]
pub fn hover(script: &str, options: &str, cursor: usize) -> String {
    answer(script, options, |document, positions| {
        document.hover(positions.byte(cursor)).map_or(Value::Null, |(range, description)| {
            json!({ "range": positions.range(range), "description": describe(description) })
        })
    })
}

#[wasm_bindgen]
pub fn format(script: &str) -> String {
    match tools::format(SCRIPT_NAME, script) {
        Ok(text) => json!({ "text": text }),
        Err(error) => json!({ "refusal": error.message(), "place": error.position() }),
    }
    .to_string()
}

fn answer(script: &str, options: &str, ask: impl FnOnce(&Document, &Positions) -> Value) -> String {
    let engine = browser::engine();
    // The options may be half typed. A run reports what is wrong with them.
    let options = ScriptOptions::parse(options).unwrap_or_default();
    let document =
        Document::new(&engine, Mode::Command, SCRIPT_NAME, script).with_options(&options);
    ask(&document, &Positions::of(script)).to_string()
}

fn describe(Description { declaration, text, example, .. }: Description) -> Value {
    json!({ "declaration": declaration, "text": text, "example": example })
}

/// The byte offset of the character at each UTF-16 offset of a text, followed by the text's length.
struct Positions(Vec<usize>);

impl Positions {
    fn of(text: &str) -> Self {
        let starts =
            text.char_indices().flat_map(|(at, it)| std::iter::repeat_n(at, it.len_utf16()));
        Self(starts.chain([text.len()]).collect())
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn range(&self, bytes: Range<usize>) -> Value {
        let unit = |byte| self.0.partition_point(|&start| start < byte).min(self.0.len() - 1);
        json!({ "from": unit(bytes.start), "to": unit(bytes.end) })
    }
}
