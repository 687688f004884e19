//! The new version of a file that is edited in place. It receives the script's output.

use std::mem;

use encoding_rs::Encoding;

use super::original_bytes::{self, OriginalBytes};
use crate::java::text::surrogate;
use crate::runtime::output::PendingSurrogate;
use crate::runtime::value::Result;

/// Storage for a file's new version. Dropping a draft without `finish` leaves the file unchanged.
pub trait Draft {
    fn write(&mut self, text: &str) -> Result<()>;

    /// Writes bytes of the old version as they are, without encoding them.
    fn copy(&mut self, bytes: &[u8]) -> Result<()>;

    /// Replaces the file with what was written.
    fn finish(self: Box<Self>) -> Result<()>;
}

pub(super) struct Edit {
    draft: Box<dyn Draft>,
    /// Whether the loop over records has reached the file. Until then, as in `BEGIN`, the script
    /// prints to standard output.
    pub has_begun: bool,
    /// A newline that is written only if more text follows, because the old file ended without one.
    held_line_end: &'static str,
    held_half: PendingSurrogate,
    pub original: Option<OriginalBytes>,
}

impl Edit {
    pub fn new(draft: Box<dyn Draft>, encoding: &'static Encoding) -> Self {
        let original = OriginalBytes::for_encoding(encoding);
        Self {
            draft,
            has_begun: false,
            held_line_end: "",
            held_half: PendingSurrogate::default(),
            original,
        }
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        if !self.held_line_end.is_empty() {
            self.draft.write(mem::take(&mut self.held_line_end))?;
        }
        if self.held_half.is_empty() && !surrogate::may_occur_in(text) {
            return self.write_exported(text);
        }
        let text = self.held_half.export(text, false);
        self.write_exported(&text)
    }

    fn write_exported(&mut self, text: &str) -> Result<()> {
        let Some(original) = &self.original else { return self.draft.write(text) };
        original_bytes::lines(text).try_for_each(|(line, terminator)| {
            match original.of(line) {
                Some(bytes) => self.draft.copy(bytes)?,
                None => self.draft.write(line)?,
            }
            self.draft.write(terminator)
        })
    }

    pub fn hold_line_end(&mut self, line_end: &'static str) {
        self.held_line_end = line_end;
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.held_half.is_empty() {
            self.draft.write(&self.held_half.export("", true))?;
        }
        self.draft.finish()
    }
}
