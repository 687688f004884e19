//! `eval`: compiling and running a script from within another.

use std::rc::Rc;

use foldhash::HashMap;

use super::frame::Frame;
use super::interpreter::World;
use super::routine::Routine;
use crate::diagnostic::{Diagnostic, Severity};
use crate::resolve::Role;
use crate::source::Source;
use crate::text::Str;
use crate::value::{Fault, Map, Result, Value};

/// The key under which a failed `eval` leaves its message.
const ERROR_KEY: &str = "$error";
const MOST_CACHED: usize = 256;

/// Compiled texts, since one is often evaluated in a loop. Each is good for one set of names.
#[derive(Default)]
pub struct EvalCache(HashMap<String, (Vec<Str>, Rc<Routine>)>);

impl Frame<'_> {
    /// A mistake in the text gives null, and its message in the map. A limit stops everything.
    pub fn eval_text(&mut self, text: &str, variables: &Map) -> Result<Value> {
        let diagnostic = match self.compile_text(text, variables) {
            Err(diagnostic) => *diagnostic,
            Ok(routine) => match self
                .enter(&routine, &[], self.top(), |slots| slots[0] = variables.clone().into())
            {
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
        let names: Vec<Str> =
            variables.entries().filter_map(|(key, _)| key.into_string()).collect();
        if let Some((_, routine)) = self.vm.evals.0.get(text).filter(|(cached, _)| *cached == names)
        {
            return Ok(Rc::clone(routine));
        }
        let compiled =
            self.vm.compile(&Source::new("eval", text), Role::Eval { names: &names }, World::Open);
        let routine = compiled.map_err(|all| {
            let first = all.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            first.unwrap_or_else(|| Diagnostic::error("the text does not compile"))
        })?;
        if self.vm.evals.0.len() == MOST_CACHED {
            self.vm.evals.0.clear();
        }
        self.vm.evals.0.insert(text.to_owned(), (names, Rc::clone(&routine)));
        Ok(routine)
    }
}
