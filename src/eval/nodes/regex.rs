//! Regex matches, substitutions and `$1`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::java::regex::{Flags, Pattern, Provenance};
use crate::java::text::Str;
use crate::language::source::Span;
use crate::runtime::value::limits::{check_size, count_work};
use crate::runtime::value::{Error, Fault, RegexState, Result, Runtime, Value};

pub struct Regex {
    pub subject: Operand,
    pub pattern: Operand,
    pub flags: Flags,
    pub is_global: bool,
    pub numeric_groups: bool,
    /// The hidden variable that saves the match for `$1` and `/g`, or `None` if nothing reads it.
    pub state: Option<Storage>,
    /// A cache of the last pattern that this node compiled, with its text. Patterns are compiled on
    /// first use, so an invalid one that never runs is not an error.
    pub last: RefCell<Option<(Str, Rc<Pattern>)>>,
    pub span: Span,
}

impl Regex {
    /// Evaluates the subject and the pattern. Returns `None` if the subject is null.
    #[inline]
    fn operands(&self, frame: &mut Frame) -> Flow<(Option<Str>, Rc<Pattern>)> {
        let subject = self.subject.eval(frame)?.into_string();
        let pattern = self.pattern.eval(frame)?.into_string();
        let pattern = frame.attempt(self.span, |frame| self.compiled(frame, pattern))?;
        Ok((subject, pattern))
    }

    #[inline]
    fn compiled(&self, frame: &mut Frame, text: Option<Str>) -> Result<Rc<Pattern>> {
        let text = text.ok_or_else(|| Error::of(Fault::Null, "a regex cannot be null"))?;
        match &mut *self.last.borrow_mut() {
            Some((last, pattern)) if *last == text => Ok(Rc::clone(pattern)),
            last => {
                let pattern = frame.pattern(&text, self.flags)?;
                Ok(Rc::clone(&last.insert((text, pattern)).1))
            }
        }
    }

    fn state(&self, frame: &mut Frame) -> Option<RegexState> {
        let storage = self.state?;
        Some(frame.read(storage).as_regex_state().cloned().unwrap_or_else(|| {
            let state = RegexState::default();
            frame.write(storage, state.clone().into());
            state
        }))
    }
}

pub struct Match(pub Regex);

impl Node for Match {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let regex = &self.0;
        let (Some(text), pattern) = regex.operands(frame)? else { return Ok(false) };
        frame.attempt(regex.span, |frame| match regex.state(frame) {
            None => Ok(pattern.is_match(&text)?),
            Some(state) if regex.is_global => {
                state.find_next(&pattern, &text, regex.numeric_groups)
            }
            Some(state) => Ok(state.find(&pattern, &text, None, regex.numeric_groups)?.is_some()),
        })
    }
}

pub struct Substitute {
    pub regex: Regex,
    /// The parts of the replacement text. They are evaluated again for each match, since they may
    /// use that match's groups.
    pub replacement: Box<[(Operand, Provenance)]>,
}

impl Node for Substitute {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Regex { is_global, numeric_groups, span, .. } = self.regex;
        let (Some(text), pattern) = self.regex.operands(frame)? else {
            return Err(frame.raise(Error::of(Fault::Null, "cannot substitute in null"), span));
        };
        let state = self.regex.state(frame);
        let mut result = String::new();
        let mut previous = None;
        while previous.is_none() || is_global {
            let copied = previous.as_ref().map_or(0, |found: &std::ops::Range<usize>| found.end);
            let found = frame.attempt(span, |_| {
                count_work(1)?;
                match &state {
                    Some(state) => state.find(&pattern, &text, previous.clone(), numeric_groups),
                    None => Ok(pattern.find(&text, previous.clone())?),
                }
            })?;
            let Some(found) = found else { break };
            result.reserve(text.len() - copied);
            result.push_str(&text[copied..found.start]);
            for (part, provenance) in &self.replacement {
                let part = part.eval(frame)?.into_string();
                let part = part.as_deref().unwrap_or_default();
                let mut write = |piece: &str| {
                    let size = result.len() + piece.len() + text.len() - found.end;
                    check_size::<u8>(size).map(|()| result.push_str(piece))
                };
                frame.attempt(span, |_| match &state {
                    Some(state) => state.expand(&pattern, (part, *provenance), write),
                    None => write(part),
                })?;
            }
            previous = Some(found);
        }
        Ok(match previous {
            Some(last) => (result + &text[last.end..]).into(),
            None => text.into(),
        })
    }
}

pub struct Group {
    pub state: Operand,
    pub index: usize,
}

impl Node for Group {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.state
            .inspect(frame, |state| state.as_regex_state().map(|it| it.group(self.index)).into())
    }
}
