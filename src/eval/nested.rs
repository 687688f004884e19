//! Implements `eval`, which compiles and runs a script from within another.

use std::rc::Rc;

use super::eval_cache::Vocabulary;
use super::machine::{Frame, Routine};
use crate::analysis::Role;
use crate::analysis::passes::globals::LaterScripts;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::source::Source;
use crate::runtime::value::{Fault, Map, Result, Value};

/// The key under which a failed `eval` stores its error message.
const ERROR_KEY: &str = "$error";

impl Frame<'_> {
    /// Implements `eval(text, variables)`. If the text fails to compile or run, this returns null
    /// and stores the message in `variables` under `$error`. Exceeding a limit still ends the whole
    /// run.
    pub(super) fn eval_text(&mut self, text: &str, variables: &Map) -> Result<Value> {
        let diagnostic = match self.compile_text(text, variables) {
            Err(diagnostic) => *diagnostic,
            Ok(main) => match self.enter(&main, &[], |slots| slots[0] = variables.clone().into()) {
                Err(error) if matches!(error.fault(), Fault::Script | Fault::Null) => {
                    error.into_diagnostic()
                }
                other => return other,
            },
        };
        variables.insert(ERROR_KEY.into(), diagnostic.summary().into())?;
        Ok(Value::NULL)
    }

    fn compile_text(
        &mut self,
        text: &str,
        variables: &Map,
    ) -> std::result::Result<Rc<Routine>, Box<Diagnostic>> {
        if let Some(main) = self.interpreter.evals.get(text, variables) {
            return Ok(Rc::clone(main));
        }
        let vocabulary = Vocabulary::new(text, variables);
        let (source, role) = (Source::new("eval", text), Role::Eval { names: &vocabulary.present });
        let main = self.interpreter.compile(&source, role, LaterScripts::ReceiveResult).map_err(
            |all| {
                let first =
                    all.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
                first.unwrap_or_else(|| Diagnostic::error("the text does not compile"))
            },
        )?;
        self.interpreter.evals.insert(text, vocabulary, Rc::clone(&main));
        Ok(main)
    }
}
