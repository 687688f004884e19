//! Applies options, and the script's own `// options:` line, to a document.

use super::document::Document;
use crate::engine::ScriptOptions;

impl Document<'_> {
    /// Configures this document's analysis to match a run with `options`. The script's
    /// `// options:` line applies too, and a mistake in that line is one of the problems.
    pub fn with_options(mut self, options: &ScriptOptions) -> Self {
        options.prepare_analyser(&mut self.analyser, &self.source);
        self
    }
}
