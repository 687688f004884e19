//! Implements `Runtime`, the interface through which operators and built-ins use the evaluator.

use std::io::Read;
use std::rc::Rc;
use std::time::Duration;

use super::arguments::Values;
use super::function::{FunctionCode, call_back};
use super::machine::{Frame, Interpreter};
use super::memoize::memoize;
use crate::java::regex::{Flags, Pattern};
use crate::java::text::Str;
use crate::language::ir::Class;
use crate::language::types::ClassId;
use crate::runtime::host::Host;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{
    Function, Instance, List, Map, Overflow, RecordLoop, RecordUses, Result, Runtime, Sequence,
    Value,
};

impl Runtime for Frame<'_> {
    fn call_with_none(&mut self, function: &Function) -> Result<Value> {
        call_back(&*FunctionCode::of(function).callable, self, function, Values::new())
    }

    fn call_with_one(&mut self, function: &Function, argument: Value) -> Result<Value> {
        FunctionCode::of(function).callable.call_with_one(self, function, argument)
    }

    fn call_with_pair(&mut self, function: &Function, pair: [Value; 2]) -> Result<Value> {
        FunctionCode::of(function).callable.call_with_pair(self, function, pair)
    }

    fn memoize(&self, function: &Function) -> Value {
        memoize(function.clone())
    }

    fn class(&self, id: ClassId) -> Rc<Class> {
        Rc::clone(&self.interpreter.classes[id.0].layout)
    }

    fn construct(&mut self, class: ClassId, fields: &Map) -> Result<Value> {
        self.construct_by_name(class, fields)
    }

    fn call_to_string(&mut self, instance: &Instance) -> Result<Option<Value>> {
        self.call_own_to_string(instance)
    }

    fn pattern(&mut self, pattern: &str, flags: Flags) -> Result<Rc<Pattern>> {
        Ok(self.interpreter.patterns.get(pattern, flags)?)
    }

    fn step(&mut self) -> Result<()> {
        self.interpreter.budget.step()
    }

    fn overflow(&self) -> Overflow {
        self.interpreter.environment.overflow
    }

    fn case_sensitive_keys(&self) -> Vec<Str> {
        self.interpreter
            .environment
            .case_sensitive_keys
            .keys()
            .map(|key| Str::from(&**key))
            .collect()
    }

    fn host(&self) -> &dyn Host {
        &*self.interpreter.budget.host
    }

    fn flush_output(&mut self) -> Result<()> {
        self.interpreter.budget.flush()
    }

    fn read_line(&mut self) -> Result<Option<Str>> {
        let interpreter = &mut *self.interpreter;
        interpreter.input.read_line(|| interpreter.budget.before_waiting())
    }

    fn read_rest(&mut self) -> Result<Str> {
        let interpreter = &mut *self.interpreter;
        interpreter.input.read_rest(|| interpreter.budget.before_waiting())
    }

    fn last_read(&self) -> Option<(&str, u64)> {
        self.interpreter.input.last_read().map(|position| (position.file, position.line))
    }

    fn text_of(&mut self, name: &str, file: Box<dyn Read>) -> Result<Str> {
        let mut file = self.interpreter.input.sibling(name, file);
        file.read_rest(|| self.interpreter.budget.before_waiting())
    }

    fn lines_of(&mut self, name: &str, file: Box<dyn Read>) -> Sequence {
        let mut file = self.interpreter.input.sibling(name, file);
        Sequence::from_fn(move |runtime| {
            let line = file.read_line(|| runtime.step().and_then(|()| runtime.flush_output()))?;
            count_work(line.as_ref().map_or(0, |line| line.len()))?;
            Ok(line.map(Value::from))
        })
    }

    fn sleep(&mut self, duration: Duration) -> Result<()> {
        self.interpreter.budget.sleep(duration)
    }
}

impl RecordLoop for Frame<'_> {
    fn begin_records(&mut self, uses: RecordUses) {
        self.interpreter.records.begin(uses);
    }

    fn read_record(&mut self) -> Result<Option<Value>> {
        let Interpreter { records, input, budget, .. } = &mut *self.interpreter;
        records.read(input, &mut || budget.before_waiting())
    }

    fn fields(&self) -> List {
        self.interpreter.records.fields()
    }

    fn replace_field(&mut self, line: &Str, index: i64, text: &str) -> Result<Str> {
        self.interpreter.records.replace_field(line, index, text)
    }

    fn write_record(&mut self, record: &Value) -> Result<()> {
        // Move the output format out of the interpreter while it writes, because writing needs the
        // whole frame: it may call a script's own `toString()`.
        let Some(mut format) = self.interpreter.records.format.take() else { return Ok(()) };
        let written = format.write(self, record);
        self.interpreter.records.format = Some(format);
        written
    }

    fn end_records(&mut self) -> Result<bool> {
        self.interpreter.input.abandon_edits();
        if let Some(rest) = self.interpreter.records.finish()? {
            self.interpreter.print(&rest, false)?;
        }
        Ok(self.interpreter.input.current().is_none())
    }

    fn allows_formulas(&self) -> bool {
        self.interpreter.records.allows_formulas
    }

    fn print(&mut self, text: &Str, ends_line: bool) -> Result<()> {
        self.interpreter.print(text, ends_line)
    }
}
