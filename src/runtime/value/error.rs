//! Run-time errors.
//!
//! Code that works on values gives a bare message. The node that called it adds its span, and
//! each function that the error leaves turns that span into a location in its own source.

use std::any::Any;
use std::sync::Arc;

use crate::java::number::NumberError;
use crate::java::sprintf::FormatError;
use crate::java::text::Str;
use crate::java::time::TimeError;
use crate::language::diagnostic::{Caller, Diagnostic};
use crate::language::source::{Location, Source, Span};

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an error whose message is formatted as by `format!`.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::runtime::value::Error::new(format!($($message)*)))
    };
}
pub(crate) use fail;

/// Boxed, so that a `Result<Value>` is no larger than a value.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    fault: Fault,
    diagnostic: Diagnostic,
    /// Where the error is in the function that it has reached.
    site: Option<Span>,
    /// The function that it last left.
    left: Option<Str>,
    /// How many circumstances stand before the message.
    contexts: u8,
    attachment: Option<Box<dyn Any>>,
}

/// What kind of thing went wrong, which decides who may catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A mistake of the script, which `eval` catches.
    Script,
    /// A null where a value was needed, which `?:`, `?=`, `??` and `stream` also catch.
    Null,
    /// The host's limit on time or steps was reached.
    Limit,
    Cancelled,
    /// Input or output failed.
    Io,
    /// Nobody reads the output any more.
    OutputClosed,
    /// The script called `exit` with this status.
    Exit(u8),
}

/// How many of the latest lines of a trace a new one may repeat: the longest cycle that folds.
const LONGEST_FOLDED_CYCLE: usize = 16;

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(Fault::Script, message)
    }

    #[cold]
    pub fn of(fault: Fault, message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::error(message);
        let (site, left, attachment) = (None, None, None);
        Self(Box::new(Details { fault, diagnostic, site, left, contexts: 0, attachment }))
    }

    /// An error about these operands, of the null kind if any of them is null.
    #[cold]
    pub fn about(operands: &[&super::Value], message: String) -> Self {
        let has_null = operands.iter().any(|operand| operand.is_null());
        Self::of(if has_null { Fault::Null } else { Fault::Script }, message)
    }

    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    /// Where the error is in the function that it has reached, once a node has placed it.
    pub fn site(&self) -> Option<Span> {
        self.0.site
    }

    /// Whether this is the place that the error's message points to.
    pub fn is_at(&self, location: &Location) -> bool {
        self.0.diagnostic.location.as_ref() == Some(location)
    }

    /// Data that the evaluator carries along with the error. It is always of one type.
    pub fn attachment<T: Any + Default>(&mut self) -> &mut T {
        let attachment = self.0.attachment.get_or_insert_with(|| Box::new(T::default()));
        attachment.downcast_mut().expect("an error has one type of attachment")
    }

    pub fn with_values(mut self, values: Vec<String>) -> Self {
        self.0.diagnostic.values = values;
        self
    }

    pub fn with_hints(mut self, hints: impl IntoIterator<Item = String>) -> Self {
        self.0.diagnostic.hints.extend(hints);
        self
    }

    /// Puts words that give the circumstances before the message.
    pub fn in_context(mut self, context: &str) -> Self {
        // Deep data would add one at every level.
        const MOST: u8 = 4;
        if self.0.left.is_none() && self.0.contexts < MOST {
            self.0.contexts += 1;
            self.0.diagnostic.message.insert_str(0, &format!("{context}: "));
        }
        self
    }

    /// Places the error, unless something nearer to its cause has.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.0.site.get_or_insert(span);
        self
    }

    /// Records that the error leaves a function.
    #[cold]
    pub fn leaving(mut self, function: &Str, source: &Arc<Source>) -> Self {
        let Some(site) = self.0.site.take() else { return self };
        let location = Location::new(source, site);
        match self.0.left.replace(function.clone()) {
            None => self.0.diagnostic.location = Some(location),
            Some(callee) => self.add_caller(&callee, location),
        }
        self
    }

    fn add_caller(&mut self, callee: &str, location: Location) {
        let trace = &mut self.0.diagnostic.trace;
        let mut latest = trace.iter_mut().rev().take(LONGEST_FOLDED_CYCLE);
        match latest.find(|caller| caller.location == location && caller.callee == callee) {
            Some(caller) => caller.repeats += 1,
            None => trace.push(Caller { callee: callee.to_owned(), location, repeats: 1 }),
        }
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.diagnostic
    }
}

/// The errors of the modules below this one, which are already worded for people.
macro_rules! from_message {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            #[cold]
            fn from(error: $source) -> Self {
                Self::new(error.to_string())
            }
        }
    )*};
}

from_message!(FormatError, NumberError, TimeError);
