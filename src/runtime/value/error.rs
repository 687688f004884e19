//! Run-time errors.
//!
//! Code that works on values creates an error with only a message. The node that called it adds a
//! span. As the error propagates, each function that it leaves turns that span into a source
//! location.

use std::any::Any;
use std::sync::Arc;

use crate::java::number::NumberError;
use crate::java::sprintf::FormatError;
use crate::java::text::Str;
use crate::java::time::TimeError;
use crate::language::diagnostic::{Caller, Diagnostic};
use crate::language::source::{Location, Source, Span};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an error whose message is formatted as by `format!`.
macro_rules! fail {
    ($($message:tt)*) => {
        return Err($crate::runtime::value::Error::new(format!($($message)*)))
    };
}
pub(crate) use fail;

/// A run-time error. It is boxed so that a `Result<Value>` is no larger than a value.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    fault: Fault,
    diagnostic: Diagnostic,
    /// The span of the failing expression or call, in the function that the error is now passing
    /// through.
    site: Option<Span>,
    /// The name of the function that the error most recently propagated out of.
    left: Option<Str>,
    /// How many prefixes `in_context` has added to the message.
    contexts: u8,
    attachment: Option<Box<dyn Any>>,
}

/// The category of an error, which decides what can catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An ordinary error in the script, which `eval` catches.
    Script,
    /// A null where a value was needed, which `?:`, `?=`, `??` and `stream` also catch.
    Null,
    /// The host's limit on time or steps was reached.
    Limit,
    Cancelled,
    /// Input or output failed.
    Io,
    /// The reader of standard output has closed it, as `head` does.
    OutputClosed,
    /// The script called `exit` with this status.
    Exit(u8),
}

/// A repeated call in a stack trace is merged with an identical one among this many recent entries,
/// so that recursion does not fill the trace.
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

    /// Creates an error caused by these operands. Its category is `Fault::Null` if any of them is
    /// null.
    #[cold]
    pub fn about(operands: &[&super::Value], message: String) -> Self {
        let has_null = operands.iter().any(|operand| operand.is_null());
        Self::of(if has_null { Fault::Null } else { Fault::Script }, message)
    }

    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    /// Returns the span of the failing expression in the current function, once a node has added
    /// one.
    pub fn site(&self) -> Option<Span> {
        self.0.site
    }

    /// Whether the error is reported at `location`.
    pub fn is_at(&self, location: &Location) -> bool {
        self.0.diagnostic.location.as_ref() == Some(location)
    }

    /// Data that the evaluator attaches to the error. The evaluator always uses the same type for
    /// it.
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

    /// Prefixes the message with some context, such as the name of the argument being converted.
    pub fn in_context(mut self, context: &str) -> Self {
        // Without a limit, converting deeply nested data would add a prefix at every level.
        const MOST: u8 = 4;
        if self.0.left.is_none() && self.0.contexts < MOST {
            self.0.contexts += 1;
            self.0.diagnostic.message.insert_str(0, &format!("{context}: "));
        }
        self
    }

    /// Sets the error's span, unless a more deeply nested expression already has.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.0.site.get_or_insert(span);
        self
    }

    /// Records that the error propagates out of a function, which adds an entry to its stack trace.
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

/// Converts the error types of the `java` modules, whose messages are already written for users.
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
