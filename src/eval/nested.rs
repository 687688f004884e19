//! `eval`: compiling and running a script from within another.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::frame::Frame;
use super::interpreter::World;
use super::routine::Routine;
use crate::analysis::Role;
use crate::java::text::Str;
use crate::language::diagnostic::{Diagnostic, Severity};
use crate::language::source::Source;
use crate::language::syntax::is_name_character;
use crate::runtime::value::{Fault, Map, Result, Value};

/// The key under which a failed `eval` leaves its message.
const ERROR_KEY: &str = "$error";
const MOST_CACHED: usize = 256;

/// Compiled texts, since one is often evaluated in a loop.
#[derive(Default)]
pub struct EvalCache(HashMap<String, (Vocabulary, Rc<Routine>)>);

/// The words of a text, by whether its map has them as keys. Its code depends on no other key.
struct Vocabulary {
    present: Vec<Str>,
    missing: Vec<Str>,
}

impl Vocabulary {
    fn new(text: &str, variables: &Map) -> Self {
        // A regex or a `switch` can use `it` without naming it.
        let words = text.split(|character| !is_name_character(character)).chain(["it"]);
        let words: HashSet<&str> = words.filter(|word| !word.is_empty()).collect();
        let (present, missing) =
            words.into_iter().map(Str::from).partition(|word| has_key(variables, word));
        Self { present, missing }
    }

    fn suits(&self, variables: &Map) -> bool {
        self.present.iter().all(|word| has_key(variables, word))
            && !self.missing.iter().any(|word| has_key(variables, word))
    }
}

fn has_key(variables: &Map, word: &Str) -> bool {
    matches!(variables.get(&word.clone().into()), Ok(Some(_)))
}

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
        if let Some((vocabulary, routine)) = self.interpreter.evals.0.get(text)
            && vocabulary.suits(variables)
        {
            return Ok(Rc::clone(routine));
        }
        let vocabulary = Vocabulary::new(text, variables);
        let role = Role::Eval { names: &vocabulary.present };
        let compiled = self.interpreter.compile(&Source::new("eval", text), role, World::Open);
        let routine = compiled.map_err(|all| {
            let first = all.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            first.unwrap_or_else(|| Diagnostic::error("the text does not compile"))
        })?;
        if self.interpreter.evals.0.len() == MOST_CACHED {
            self.interpreter.evals.0.clear();
        }
        self.interpreter.evals.0.insert(text.to_owned(), (vocabulary, Rc::clone(&routine)));
        Ok(routine)
    }
}
