//! An engine as the REPL uses it: each entry is compiled as a script whose declarations persist.

use std::time::Duration;

use super::inspect::analyser;
use super::{Canceller, Engine, Error, print_final_value, store};
use crate::analysis::{Analyser, Environment, Global, Mutability, Role};
use crate::eval::{Debugger, Interpreter, LaterScripts};
use crate::java::text::Str;
use crate::language::source::Source;
use crate::language::syntax::ast::Name;
use crate::language::syntax::is_identifier;
use crate::runtime::input::Input;
use crate::runtime::value::{self, Overflow, Runtime, Value, View};

/// The variable that holds the last result.
pub const LAST_RESULT: &str = "_";

pub struct Session<'a> {
    pub(super) interpreter: &'a mut Interpreter,
}

impl<'a> Session<'a> {
    pub fn new(engine: &'a mut Engine) -> Self {
        Self { interpreter: &mut engine.interpreter }
    }

    pub fn canceller(&self) -> Canceller {
        Canceller(self.interpreter.budget.interrupt.clone())
    }

    /// Discards a cancellation that arrived after the last entry had ended, so that it does not
    /// stop the next one.
    pub fn forget_late_request(&self) {
        self.interpreter.budget.interrupt.take_request();
    }

    pub fn debugger(&mut self) -> Debugger<'_> {
        Debugger(self.interpreter)
    }

    /// Runs an entry and returns its value. If it fails, its side effects so far remain, except
    /// that in the debugger the variables get their old values back.
    pub fn enter(&mut self, name: &str, text: &str) -> Result<Value, Error> {
        self.forget_late_request();
        self.interpreter.in_selected_call(|interpreter| {
            let before = interpreter.environment.clone();
            let main = interpreter.compile(
                &Source::new(name, text),
                Role::Prompt,
                LaterScripts::ShareGlobals,
            );
            let main = main.map_err(Error::compiling)?;
            let outcome = interpreter.run(|frame| frame.run_script(&main));
            Ok(outcome
                .inspect_err(|_| Session { interpreter }.undo_unreached_declarations(&before))?)
        })
    }

    /// Limits the time of later entries. At a stop, the script keeps its own limit.
    pub fn limit_time(&mut self, time: Duration) {
        self.interpreter.budget.limits.time = Some(time);
    }

    /// Runs a script with the output that `jactl FILE` would give.
    pub fn run_as_command(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let value = self.enter(name, text)?;
        if !self.interpreter.has_printed {
            self.interpreter.run(|frame| print_final_value(frame, &value))?;
        }
        self.remember(value);
        Ok(())
    }

    /// Whether to show the value of the entry just run. The `true` of a `println` is not shown, and
    /// null is shown only in the debugger, where it is often the answer.
    pub fn is_worth_showing(&self, value: &Value) -> bool {
        match value.view() {
            View::Null => self.interpreter.debug.is_inspecting() && !self.interpreter.has_printed,
            View::Boolean(true) => !self.interpreter.has_printed,
            _ => true,
        }
    }

    pub fn remember(&mut self, result: Value) {
        store(self.interpreter, LAST_RESULT, result, Mutability::Mutable);
    }

    /// Runs `work` under the engine's limits, for work that may call script code, such as a
    /// `toString()`.
    pub fn with_runtime<T>(
        &mut self,
        work: impl FnOnce(&mut dyn Runtime) -> value::Result<T>,
    ) -> Result<T, Error> {
        self.forget_late_request();
        Ok(self.interpreter.run(|frame| work(frame))?)
    }

    pub fn set_input(&mut self, input: Input) {
        self.interpreter.input = input;
    }

    /// Whether `nextLine()` is partway through the input.
    pub fn is_reading_input(&self) -> bool {
        self.interpreter.input.position().is_some()
    }

    /// The variables, constants and functions, in the order of their names.
    pub fn variables(&self) -> Vec<(Name, Value)> {
        let value = |global: &Global| match global {
            Global::Variable { index, .. } => self.interpreter.globals[*index].clone(),
            Global::Constant(literal) => literal.into(),
        };
        let named =
            self.interpreter.environment.globals.iter().filter(|(name, _)| is_identifier(name));
        let mut variables: Vec<_> = named.map(|(name, it)| (name.clone(), value(it))).collect();
        variables.sort_by(|(left, _), (right, _)| left.cmp(right));
        variables
    }

    /// The script's top-level variables and constants, without those that the selected call hides.
    pub fn top_level_variables(&mut self) -> Vec<(Str, Value)> {
        let locals = self.debugger().locals();
        let variables =
            self.variables().into_iter().map(|(name, value)| (Str::from(&*name), value));
        let is_own =
            |name: &str| name != LAST_RESULT && !locals.iter().any(|it| it.0.as_str() == name);
        let is_declared_function = |name: &str| {
            let global = self.interpreter.environment.globals.get(name);
            matches!(global, Some(Global::Variable { mutability: Mutability::Function, .. }))
        };
        variables.filter(|(name, _)| is_own(name) && !is_declared_function(name)).collect()
    }

    /// An analyser that sees the names that the next entry would see.
    pub fn analyser(&self) -> Analyser<'_> {
        analyser(self.interpreter, Role::Prompt)
    }

    pub fn imports(&self) -> &[String] {
        self.interpreter.environment.session_imports()
    }

    pub fn set_wrapping(&mut self, wraps: bool) {
        self.interpreter.environment.overflow = Overflow::wrapping_if(wraps);
    }

    /// Forgets the variables, functions and imports. Classes stay.
    pub fn purge(&mut self) {
        for global in self.interpreter.environment.globals.values() {
            if let Global::Variable { index, .. } = *global {
                self.interpreter.globals[index] = Value::NULL;
            }
        }
        self.interpreter.environment.forget_session();
        value::collect_cycles();
    }

    /// After a failed entry, restores the previous meaning of each name whose new declaration never
    /// ran.
    fn undo_unreached_declarations(&mut self, before: &Environment) {
        let Interpreter { environment, globals: values, .. } = &mut *self.interpreter;
        for (name, global) in &environment.globals.clone() {
            if matches!(*global, Global::Variable { index, .. } if values[index].is_absent()) {
                match before.globals.get(name) {
                    Some(earlier) => environment.globals.insert_mut(name.clone(), earlier.clone()),
                    None => _ = environment.globals.remove_mut(name),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::FastPath;

    /// In how many places the last of the entries uses the fast path.
    fn sites_in_last(entries: &[&str], path: FastPath) -> usize {
        let mut engine = Engine::new();
        let mut session = Session::new(&mut engine);
        for entry in entries {
            session.interpreter.options.sites.fill(0);
            session.enter("entry", entry).unwrap();
        }
        session.interpreter.options.sites[path as usize]
    }

    #[test]
    fn an_entry_inlines_a_function_and_a_method_of_earlier_entries() {
        let entries =
            ["def f(x) { x + 1 }", "class P { def g(x) { x * 2 } }", "f(1) + new P().g(3)"];
        assert_eq!(sites_in_last(&entries, FastPath::Inlining), 2);
    }

    #[test]
    fn an_entry_borrows_only_the_globals_that_no_function_uses() {
        let borrowed = |entry| sites_in_last(&["def a, b, f = { b }", entry], FastPath::Globals);
        assert_eq!(borrowed("a"), borrowed("1") + 1);
        assert_eq!(borrowed("b"), borrowed("1"));
    }
}
