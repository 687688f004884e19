//! Converts source locations to the protocol's form. The editor chooses to count from 0 or from 1.

use std::path::{self, Path};

use serde_json::{Value as Json, json};

use crate::language::source::Location;

/// The numbers that the editor gives to the first line and the first column.
#[derive(Clone, Copy)]
pub struct Origins {
    pub line: u32,
    pub column: u32,
}

impl Default for Origins {
    fn default() -> Self {
        Self { line: 1, column: 1 }
    }
}

impl Origins {
    /// Reads the arguments of the `initialize` request.
    pub fn of(arguments: &Json) -> Self {
        let origin = |name| u32::from(arguments[name] != false);
        Self { line: origin("linesStartAt1"), column: origin("columnsStartAt1") }
    }

    /// The `source`, `line` and `column` of a stack frame or a breakpoint.
    pub fn place(self, at: &Location) -> Json {
        let (line, column) = at.source.editor_position(at.span.start());
        let path = Path::new(&at.source.name);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let path = path::absolute(path).unwrap_or(path.to_owned());
        let source = json!({ "name": name, "path": path.to_string_lossy() });
        json!({ "source": source, "line": line + self.line, "column": column + self.column })
    }
}
