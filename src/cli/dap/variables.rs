//! Values as trees that the editor opens one level at a time.

use serde_json::{Value as Json, json};

use super::client::Request;
use crate::Error;
use crate::java::text::{Str, surrogate};
use crate::runtime::preview::{children, preview};
use crate::runtime::value::Value;

/// About how many bytes a value may take on its own row.
pub const PREVIEW_LENGTH: usize = 200;
/// The most children in one answer, since some editors do not ask for pages.
const MOST_CHILDREN: usize = 10_000;

/// What the editor can open during this stop. A `variablesReference` is a position here, plus 1.
#[derive(Default)]
pub struct Variables(Vec<Parent>);

#[derive(Clone)]
enum Parent {
    Scope(Vec<(Str, Value)>),
    /// A container, with an expression that gives it if there is one.
    Value(Value, Option<String>),
}

impl Variables {
    pub fn scope(&mut self, name: &str, variables: Vec<(Str, Value)>) -> Json {
        let count = variables.len();
        let reference = self.add(Parent::Scope(variables));
        json!({ "name": name, "variablesReference": reference, "namedVariables": count, "expensive": false })
    }

    fn add(&mut self, parent: Parent) -> usize {
        self.0.push(parent);
        self.0.len()
    }

    /// The fields that every answer about a value has. Its text goes under the key `text_key`.
    pub fn describe(&mut self, value: &Value, text_key: &str, expression: Option<String>) -> Json {
        let ty = if value.is_null() { "null".into() } else { value.ty().to_string() };
        let text = preview(value, PREVIEW_LENGTH);
        let mut fields =
            json!({ text_key: surrogate::export(&text), "type": ty, "variablesReference": 0 });
        if let Some((count @ 1.., _)) = children(value, 0) {
            fields[if is_indexed(value) { "indexedVariables" } else { "namedVariables" }] =
                count.into();
            fields["variablesReference"] =
                self.add(Parent::Value(value.clone(), expression)).into();
        }
        fields
    }

    /// Answers the `variables` request.
    pub fn children(&mut self, request: &Request) -> Result<Json, Error> {
        let position = request.number("variablesReference")?.and_then(|it| it.checked_sub(1));
        let parent = position.and_then(|position| self.0.get(position)).cloned();
        let parent =
            parent.ok_or_else(|| Error::new("this `variablesReference` is not from this stop"))?;
        let has_indexes = matches!(&parent, Parent::Value(value, _) if is_indexed(value));
        if request.text("filter")? == Some(if has_indexes { "named" } else { "indexed" }) {
            return Ok(json!({ "variables": [] }));
        }
        let start = request.number("start")?.unwrap_or(0);
        let wanted = request.number("count")?.filter(|&count| count > 0).unwrap_or(usize::MAX);
        let count = wanted.min(MOST_CHILDREN);
        let (total, mut rows): (usize, Vec<Json>) = match &parent {
            Parent::Scope(variables) => {
                let page = variables.iter().skip(start).take(count);
                let rows = page.map(|(name, value)| self.row(name, value, Some(name.to_string())));
                (variables.len(), rows.collect())
            }
            Parent::Value(container, expression) => {
                let (total, items) =
                    children(container, start).expect("only a container has a reference");
                let rows = items.take(count).enumerate().map(|(offset, (key, value))| {
                    let (name, access) = name_and_access(container, key, start + offset);
                    self.row(&name, &value, expression.clone().zip(access).map(|(a, b)| a + &b))
                });
                (total, rows.collect())
            }
        };
        let left_out = total.saturating_sub(start).min(wanted) - rows.len();
        rows.extend((left_out > 0).then(|| json!({ "name": "...", "value": format!("{left_out} more"), "variablesReference": 0 })));
        Ok(json!({ "variables": rows }))
    }

    fn row(&mut self, name: &str, value: &Value, expression: Option<String>) -> Json {
        let mut row = self.describe(value, "value", expression.clone());
        row["name"] = surrogate::export(name).into();
        if let Some(expression) = expression {
            row["evaluateName"] = expression.into();
        }
        row
    }
}

/// A map counts as indexed, since editors ask only for indexed children in pages.
fn is_indexed(container: &Value) -> bool {
    container.as_instance().is_none()
}

/// What a child is called, and the code that reads it from its container if that is simple.
fn name_and_access(
    container: &Value,
    key: Option<Value>,
    index: usize,
) -> (String, Option<String>) {
    let Some(key) = key else { return (index.to_string(), Some(format!("[{index}]"))) };
    if let Some(field) = key.as_string().filter(|_| container.as_instance().is_some()) {
        return (field.to_string(), Some(format!(".{field}")));
    }
    let name = preview(&key, PREVIEW_LENGTH);
    let is_exact = key.to_literal().is_some() && name.len() < PREVIEW_LENGTH;
    let access = is_exact.then(|| format!("[{name}]"));
    (name, access)
}
