//! Diagnostics as text for people.

use super::Diagnostic;

impl Diagnostic {
    pub fn render(&self) -> String {
        let mut text = format!("error: {}", self.message);
        if let Some(at) = &self.location {
            let line = &at.source.text[at.line_range()];
            text += &format!("\n --> {}:{}:{}\n{line}", at.source.name, at.line(), at.column());
        }
        self.hints.iter().fold(text, |text, hint| format!("{text}\nhelp: {hint}"))
    }
}
