//! The traits through which operators and built-ins call back into the evaluator, which they cannot
//! import.

use std::io::Read;
use std::rc::Rc;
use std::time::Duration;

use super::{Error, Function, Instance, List, Map, Overflow, RecordUses, Result, Sequence, Value};
use crate::java::regex::{Flags, Pattern};
use crate::java::text::Str;
use crate::language::ir::Class;
use crate::language::source::Span;
use crate::language::types::ClassId;
use crate::runtime::host::Host;

pub trait Runtime: RecordLoop {
    fn call_with_none(&mut self, function: &Function) -> Result<Value>;

    fn call_with_one(&mut self, function: &Function, argument: Value) -> Result<Value>;

    /// Calls `function` with the list of the two values. If the function would spread that list
    /// over two parameters, the list is never built.
    fn call_with_pair(&mut self, function: &Function, pair: [Value; 2]) -> Result<Value>;

    /// Returns a function that caches the results of `function`.
    fn memoize(&self, function: &Function) -> Value;

    fn class(&self, id: ClassId) -> Rc<Class>;

    /// Makes an instance from values for its fields, by name.
    fn construct(&mut self, class: ClassId, fields: &Map) -> Result<Value>;

    /// The result of the instance's own `toString()`, if its class declares one.
    fn call_to_string(&mut self, instance: &Instance) -> Result<Option<Value>>;

    fn pattern(&mut self, pattern: &str, flags: Flags) -> Result<Rc<Pattern>>;

    /// Counts a unit of work, and fails if the script must stop.
    fn step(&mut self) -> Result<()>;

    fn overflow(&self) -> Overflow;

    /// The column names that the rows of `fromCsv` must not find in another letter case.
    fn case_sensitive_keys(&self) -> Vec<Str>;

    fn host(&self) -> &dyn Host;

    /// Flushes the buffer of printed output.
    fn flush_output(&mut self) -> Result<()>;

    fn read_line(&mut self) -> Result<Option<Str>>;

    /// Reads all the remaining input.
    fn read_rest(&mut self) -> Result<Str>;

    /// Returns the file name and line number of the last line that was read from the input.
    fn last_read(&self) -> Option<(&str, u64)>;

    /// Reads the whole of a file that the script opened, in the same encoding as the input.
    fn text_of(&mut self, name: &str, file: Box<dyn Read>) -> Result<Str>;

    /// Reads a file that the script opened as a lazy sequence of lines, in the same encoding as the
    /// input.
    fn lines_of(&mut self, name: &str, file: Box<dyn Read>) -> Sequence;

    fn sleep(&mut self, duration: Duration) -> Result<()>;
}

/// The steps of the implicit loop over records, under `-n`, `-p` and the data modes.
pub trait RecordLoop {
    fn begin_records(&mut self, uses: RecordUses);

    fn read_record(&mut self) -> Result<Option<Value>>;

    /// Returns the `fields` of the current record.
    fn fields(&self) -> List;

    /// Gives `line` with `text` in place of one of its fields.
    fn replace_field(&mut self, line: &Str, index: i64, text: &str) -> Result<Str>;

    fn write_record(&mut self, record: &Value) -> Result<()>;

    /// Prints any output that was held back, and returns whether the input was read to its end.
    fn end_records(&mut self) -> Result<bool>;

    /// Whether `--formulas` was given.
    fn allows_formulas(&self) -> bool;

    /// Prints as the script's own `print` or `println` would. The record writers use it.
    fn print(&mut self, text: &Str, ends_line: bool) -> Result<()>;
}

/// A function passed to a built-in, with the span of that call. A lazy stage calls the function
/// later, from the end of the chain, and its errors should still point at the stage.
pub struct Callback {
    pub function: Function,
    pub site: Option<Span>,
}

impl Callback {
    #[cold]
    fn place(&self, error: Error) -> Error {
        self.site.into_iter().fold(error, Error::at)
    }

    pub fn call_bare(&self, runtime: &mut dyn Runtime) -> Result<Value> {
        runtime.call_with_none(&self.function).map_err(|error| self.place(error))
    }

    #[inline]
    pub fn call(&self, runtime: &mut dyn Runtime, argument: Value) -> Result<Value> {
        runtime.call_with_one(&self.function, argument).map_err(|error| self.place(error))
    }

    #[inline]
    pub fn test(&self, runtime: &mut dyn Runtime, argument: Value) -> Result<bool> {
        Ok(self.call(runtime, argument)?.into_truth())
    }

    #[inline]
    pub fn call_pair(&self, runtime: &mut dyn Runtime, a: Value, b: Value) -> Result<Value> {
        runtime.call_with_pair(&self.function, [a, b]).map_err(|error| self.place(error))
    }
}
