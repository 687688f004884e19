//! Caches the code that `eval` has compiled, since a loop often evaluates the same text many times.

use foldhash::{HashMap, HashSet};

use crate::java::text::Str;
use crate::language::syntax::is_name_character;
use crate::runtime::value::Map;

const MOST_CACHED: usize = 256;

pub struct EvalCache<Code>(HashMap<String, (Vocabulary, Code)>);

impl<Code> EvalCache<Code> {
    pub fn new() -> Self {
        Self(HashMap::default())
    }

    /// Returns the cached code for `eval(text, variables)`, provided that the same words of the
    /// text name variables now as when it was compiled.
    pub fn get(&self, text: &str, variables: &Map) -> Option<&Code> {
        let (vocabulary, code) = self.0.get(text)?;
        vocabulary.is_valid_for(variables).then_some(code)
    }

    pub fn insert(&mut self, text: &str, vocabulary: Vocabulary, code: Code) {
        if self.0.len() == MOST_CACHED {
            self.0.clear();
        }
        self.0.insert(text.to_owned(), (vocabulary, code));
    }
}

/// The words in the text of an `eval`, split by whether they are keys of its map of variables. The
/// compiled code depends only on that split, so it decides whether cached code can be reused.
pub struct Vocabulary {
    pub present: Vec<Str>,
    missing: Vec<Str>,
}

impl Vocabulary {
    pub fn new(text: &str, variables: &Map) -> Self {
        // A regex or a `switch` can use `it` without naming it.
        let words = text.split(|character| !is_name_character(character)).chain(["it"]);
        let words: HashSet<&str> = words.filter(|word| !word.is_empty()).collect();
        let (present, missing) =
            words.into_iter().map(Str::from).partition(|word| has_key(variables, word));
        Self { present, missing }
    }

    fn is_valid_for(&self, variables: &Map) -> bool {
        self.present.iter().all(|word| has_key(variables, word))
            && !self.missing.iter().any(|word| has_key(variables, word))
    }
}

fn has_key(variables: &Map, word: &Str) -> bool {
    matches!(variables.get(&word.clone().into()), Ok(Some(_)))
}
