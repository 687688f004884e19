//! Applies options, and the script's own `// options:` line, to a document.

use super::document::Document;
use crate::engine::ScriptOptions;

impl Document<'_> {
    /// The same document, analysed as a run under `options` would compile it. The script's
    /// `// options:` line applies too, and a mistake in that line is one of the problems.
    pub fn with_options(mut self, options: &ScriptOptions) -> Self {
        options.prepare_analyser(&mut self.analyser, &self.source);
        self
    }
}
