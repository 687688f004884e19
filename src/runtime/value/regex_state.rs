//! The regex state of a scope: the groups of its last match, for `$1`, and the progress of a `/g`
//! loop.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::limits::count_work;
use super::{Error, Result, Value};
use crate::java::number::Decimal;
use crate::java::regex::{Groups, Pattern, Provenance, RegexError};
use crate::java::text::Str;

#[derive(Clone, Default)]
pub struct RegexState(pub(super) Rc<RefCell<Memory>>);

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// The string that was searched, if the last match succeeded.
    matched: Option<Str>,
    groups: Groups,
    numeric_groups: bool,
    /// The latest match of an unfinished `/g` loop.
    progress: Option<(Str, Rc<Pattern>, Range<usize>)>,
}

impl RegexState {
    /// A state with the same contents, which later matches change separately.
    pub fn copy(&self) -> Self {
        Self(Rc::new(RefCell::new(self.0.borrow().clone())))
    }

    /// Finds and remembers the next match after `previous`.
    pub fn find(
        &self,
        pattern: &Pattern,
        text: &Str,
        previous: Option<Range<usize>>,
        numeric_groups: bool,
    ) -> Result<Option<Range<usize>>> {
        let memory = &mut *self.0.borrow_mut();
        memory.matched = None;
        if !pattern.captures(text, previous, &mut memory.groups)? {
            return Ok(None);
        }
        memory.matched = Some(text.clone());
        memory.numeric_groups = numeric_groups;
        Ok(memory.groups.get(0))
    }

    /// Finds the next match of a `/g` loop. The loop restarts if the text or the pattern has
    /// changed.
    pub fn find_next(&self, pattern: &Rc<Pattern>, text: &Str, numeric: bool) -> Result<bool> {
        let previous = match self.0.borrow_mut().progress.take() {
            Some((old_text, old, place)) if old_text == *text && Rc::ptr_eq(&old, pattern) => {
                Some(place)
            }
            _ => None,
        };
        let Some(found) = self.find(pattern, text, previous, numeric)? else { return Ok(false) };
        self.0.borrow_mut().progress = Some((text.clone(), Rc::clone(pattern), found));
        Ok(true)
    }

    /// Writes one part of a replacement for the last match, with references such as `$1` expanded.
    pub fn expand(
        &self,
        pattern: &Pattern,
        part: (&str, Provenance),
        write: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let memory = self.0.borrow();
        pattern.expand(part, (memory.matched.as_deref().unwrap_or_default(), &memory.groups), write)
    }

    /// Returns the group `$index`, or null if the match failed or the group did not take part in
    /// it.
    pub fn group(&self, index: usize) -> Value {
        let memory = self.0.borrow();
        let (Some(text), Some(range)) = (&memory.matched, memory.groups.get(index)) else {
            return Value::NULL;
        };
        let number = memory.numeric_groups.then(|| parse_number(&text[range.clone()])).flatten();
        number.unwrap_or_else(|| text.slice(range).into())
    }
}

impl From<RegexError> for Error {
    /// Returns the reason why a search was interrupted. The regex engine does not know it, but
    /// `count_work` fails again with the same error.
    #[cold]
    fn from(error: RegexError) -> Self {
        let reason = error.was_stopped().then(|| count_work(1).err()).flatten();
        reason.unwrap_or_else(|| Self::new(error.to_string()))
    }
}

fn parse_number(text: &str) -> Option<Value> {
    // Most groups that are not numbers start with a letter.
    if text.as_bytes().first()?.is_ascii_alphabetic() {
        return None;
    }
    match text.parse::<i64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) if text.contains('.') => Decimal::parse(text).map(Value::from),
        Err(_) => None,
    }
}
