//! The new version of a file that is edited in place, to which the script's output goes.

use std::mem;

use crate::java::text::surrogate;
use crate::runtime::value::Result;

/// Where the new version is stored. If it is dropped unfinished, the file stays as it was.
pub trait Draft {
    fn write(&mut self, text: &str) -> Result<()>;

    /// Puts what was written in the place of the file.
    fn finish(self: Box<Self>) -> Result<()>;
}

pub(super) struct Edit {
    draft: Box<dyn Draft>,
    /// Whether the loop over records has reached the file. What `BEGIN` prints is no part of it.
    pub has_begun: bool,
    /// A line end that is written only if more follows, because the file's last line has none.
    held_back: &'static str,
    /// Half of a surrogate pair, whose other half the next print may bring.
    first_half: Option<char>,
}

impl Edit {
    pub fn new(draft: Box<dyn Draft>) -> Self {
        Self { draft, has_begun: false, held_back: "", first_half: None }
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        if !self.held_back.is_empty() {
            self.draft.write(mem::take(&mut self.held_back))?;
        }
        if self.first_half.is_none() && !surrogate::may_occur_in(text) {
            return self.draft.write(text);
        }
        let mut text: String = self.first_half.take().into_iter().chain(text.chars()).collect();
        if let Some(0xD800..0xDC00) = surrogate::units(&text).last() {
            self.first_half = text.pop();
        }
        self.draft.write(&surrogate::export(&text))
    }

    pub fn hold_back(&mut self, line_end: &'static str) {
        self.held_back = line_end;
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(half) = self.first_half {
            self.draft.write(&surrogate::export(&half.to_string()))?;
        }
        self.draft.finish()
    }
}
