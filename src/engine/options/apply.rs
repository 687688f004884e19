//! Turns options into the settings of an engine, or of an analysis that runs nothing.

use std::rc::Rc;
use std::slice;
use std::sync::Arc;

use super::{ScriptOptions, find_options_line};
use crate::analysis::{Analyser, Environment, Mutability};
use crate::engine::{Engine, Error, Mode, Session, Value, define};
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Source;
use crate::language::syntax::is_identifier;
use crate::language::types::Type;
use crate::runtime::records::{Loop, Records};
use crate::runtime::value::{self as inner, Overflow};

impl Engine {
    /// Applies the options to the scripts that are compiled from now on. Call it after
    /// [`set_warning_handler`](Self::set_warning_handler), and compile in the options'
    /// [`mode`](ScriptOptions::mode).
    ///
    /// # Errors
    /// If the options do not fit together, or a name in them is not legal.
    pub fn apply_options(&mut self, options: &ScriptOptions) -> Result<(), Error> {
        self.interpreter.records = options.configure(&mut self.interpreter.environment)?;
        options.variables().try_for_each(|(name, value)| self.set_global(name, value))
    }
}

impl Session<'_> {
    /// Runs a script in the REPL session, for `:load`. `options` already include the script's `//
    /// options:` comment. Its `-V` and `-P` stay in effect for the session, but `--wrap` and the
    /// like apply only to this script.
    pub fn load(
        &mut self,
        options: &ScriptOptions,
        name: &str,
        text: &str,
    ) -> Result<inner::Value, Error> {
        if find_options_line(&Source::new(name, text).text).is_none() {
            return self.enter(name, text);
        }
        let before = self.interpreter.environment.clone();
        options.configure(&mut self.interpreter.environment)?;
        for (name, value) in options.variables() {
            define(self.interpreter, name, value.to_inner()?, Mutability::Mutable)?;
        }
        let outcome = self.enter(name, text);
        let now = &mut self.interpreter.environment;
        (now.overflow, now.is_portable) = (before.overflow, before.is_portable);
        (now.hides_warnings, now.package) = (before.hides_warnings, before.package);
        now.class_path.script_folder = before.class_path.script_folder;
        outcome
    }
}

impl ScriptOptions {
    /// Makes an analyser see the script as a run under these options and its own line would.
    pub(crate) fn prepare_analyser(&self, analyser: &mut Analyser, source: &Arc<Source>) {
        let options = self.with_line_in(source).unwrap_or_else(|error| {
            analyser.options_error = Some(*error);
            self.clone()
        });
        if options.configure(&mut analyser.environment).is_ok() && options.mode() != Mode::Command {
            analyser.role = options.mode().role();
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.configure(&mut Environment::default()).map(drop)
    }

    /// Sets everything that affects compilation, and returns the reader and writer of records.
    fn configure(&self, environment: &mut Environment) -> Result<Records, Error> {
        let settings = &self.settings;
        if let Some(package) = &settings.package {
            if !package.split('.').all(is_identifier) {
                return Err(Error::new(format!("`{package}` cannot be the name of a package")));
            }
            environment.package.clone_from(package);
        }
        for (name, _) in self.variables() {
            if !is_identifier(name) {
                return Err(Error::new(format!("`{name}` cannot be the name of a variable")));
            }
            environment.declare_global(&name.into(), Type::Any, Mutability::Mutable);
        }
        if !settings.roots.is_empty() {
            environment.class_path.roots.clone_from(&settings.roots);
        }
        if let Some(wraps) = settings.wraps {
            environment.overflow = Overflow::wrapping_if(wraps);
        }
        if settings.is_portable {
            // Jactl on the JVM does not load classes from the script's directory, so `--portable`
            // turns that off.
            (environment.is_portable, environment.class_path.script_folder) = (true, None);
        }
        environment.hides_warnings |= settings.hides_warnings;
        let records = self.records(environment)?;
        environment.records = records.kind();
        Ok(records)
    }

    fn records(&self, environment: &Environment) -> Result<Records, Error> {
        let handler = environment.warning_handler.clone().filter(|_| !environment.hides_warnings);
        let warn = move |warning: Diagnostic| {
            handler.iter().for_each(|handler| handler(slice::from_ref(&warning)));
        };
        let looping = match self.mode() {
            Mode::EachLinePrinted => Loop::Printed,
            Mode::EachLine => Loop::Silent,
            _ => Loop::None,
        };
        Ok(self.settings.records.build(looping, Rc::new(warn))?)
    }

    fn variables(&self) -> impl Iterator<Item = (&str, Value)> {
        self.settings.variables.iter().map(|definition| match definition.split_once('=') {
            Some((name, value)) => (name, value.into()),
            None => (&**definition, true.into()),
        })
    }
}
