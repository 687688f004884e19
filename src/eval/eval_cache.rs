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

    /// Returns the code for a text, if it was compiled with matching variables.
    pub fn get(&self, text: &str, variables: &Map) -> Option<&Code> {
        let (vocabulary, code) = self.0.get(text)?;
        vocabulary.suits(variables).then_some(code)
    }

    pub fn insert(&mut self, text: &str, vocabulary: Vocabulary, code: Code) {
        if self.0.len() == MOST_CACHED {
            self.0.clear();
        }
        self.0.insert(text.to_owned(), (vocabulary, code));
    }
}

/// The words in a text, split by whether they are keys of the variable map. No other key affects
/// the code.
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

    fn suits(&self, variables: &Map) -> bool {
        self.present.iter().all(|word| has_key(variables, word))
            && !self.missing.iter().any(|word| has_key(variables, word))
    }
}

fn has_key(variables: &Map, word: &Str) -> bool {
    matches!(variables.get(&word.clone().into()), Ok(Some(_)))
}
