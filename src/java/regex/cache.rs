//! A cache of compiled patterns, so that a regex built from a string at run time is not recompiled
//! on every use.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Flags, KeepGoing, Pattern, RegexError};

/// The cache is cleared when it holds this many patterns. Those still in use are simply recompiled,
/// so no eviction policy is needed.
const CAPACITY: usize = 1000;

pub struct Cache {
    patterns: HashTable<Rc<Pattern>>,
    hasher: RandomState,
    keep_going: KeepGoing,
}

impl Cache {
    /// Creates an empty cache. Every pattern that it compiles reports its work to `keep_going`.
    pub fn new(keep_going: KeepGoing) -> Self {
        Self { patterns: HashTable::new(), hasher: RandomState::default(), keep_going }
    }

    pub fn get(&mut self, pattern: &str, flags: Flags) -> Result<Rc<Pattern>, RegexError> {
        let hash = self.hasher.hash_one((pattern, flags));
        if let Some(known) = self.patterns.find(hash, |known| key(known) == (pattern, flags)) {
            return Ok(Rc::clone(known));
        }
        let mut compiled = Pattern::compile(pattern, flags)?;
        compiled.keep_going = self.keep_going;
        let compiled = Rc::new(compiled);
        if self.patterns.len() == CAPACITY {
            self.patterns.clear();
        }
        self.patterns
            .insert_unique(hash, compiled.clone(), |known| self.hasher.hash_one(key(known)));
        Ok(compiled)
    }
}

fn key(pattern: &Pattern) -> (&str, Flags) {
    (pattern.source(), pattern.flags())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_compiled_once_for_each_set_of_flags() {
        let mut cache = Cache::new(|_| true);
        let first = cache.get("a+", Flags::default()).unwrap();
        let dot_all = Flags { dot_all: true, ..Flags::default() };
        assert!(!Rc::ptr_eq(&first, &cache.get("a+", dot_all).unwrap()));
        assert!(Rc::ptr_eq(&first, &cache.get("a+", Flags::default()).unwrap()));
    }

    #[test]
    fn the_cache_stays_within_its_capacity() {
        let mut cache = Cache::new(|_| true);
        for number in 0..=CAPACITY {
            cache.get(&number.to_string(), Flags::default()).unwrap();
        }
        assert!(cache.patterns.len() <= CAPACITY);
    }
}
