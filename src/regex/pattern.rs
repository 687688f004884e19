//! A compiled pattern, and the searches that it offers.

use std::cell::OnceCell;
use std::ops::Range;

use super::engine::{Engine, Search};
use super::error::{Problem, RegexError};
use super::groups::Groups;
use super::shape::{Classifier, Shape};
use super::tree::Tree;
use super::{Flags, MAX_SUBSTITUTED, parse, replacement};

/// A regular expression in Java's dialect. All positions are byte offsets.
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    tree: Tree,
    only_byte: Option<u8>,
    classifier: Classifier,
    /// One for each shape of text, built when such a text first turns up.
    engines: [OnceCell<Result<Engine, Problem>>; Shape::COUNT],
}

impl Pattern {
    /// Checks the syntax. A pattern too large for its engine is reported by the first search.
    pub fn compile(source: &str, flags: Flags) -> Result<Self, RegexError> {
        let tree = parse::parse(source, flags)
            .map_err(|problem| RegexError::in_pattern(source, problem))?;
        let classifier = Classifier::new(&tree.root);
        let only_byte =
            tree.root.as_literal().filter(|it| it.len() == 1).map(|it| it.as_bytes()[0]);
        Ok(Self {
            source: source.into(),
            flags,
            tree,
            only_byte,
            classifier,
            engines: Default::default(),
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// How many groups there are, counting group 0.
    pub fn group_count(&self) -> usize {
        self.tree.group_count
    }

    /// The ASCII character that the pattern matches, if it matches nothing else.
    pub fn as_byte(&self) -> Option<u8> {
        self.only_byte
    }

    pub fn is_match(&self, text: &str) -> Result<bool, RegexError> {
        self.search(text, None, Engine::is_match)
    }

    /// The match after `previous`, or the first one.
    pub fn find(
        &self,
        text: &str,
        previous: Option<Range<usize>>,
    ) -> Result<Option<Range<usize>>, RegexError> {
        self.search(text, previous, Engine::find)
    }

    /// Like [`Pattern::find`], but puts the match and its groups in `groups`, replacing whatever
    /// was there even if nothing matches.
    pub fn captures(
        &self,
        text: &str,
        previous: Option<Range<usize>>,
        groups: &mut Groups,
    ) -> Result<bool, RegexError> {
        groups.reset(self.group_count());
        let is_match =
            self.search(text, previous, |engine, search| engine.captures(search, groups))?;
        if !is_match {
            // An attempt that failed part of the way may have left groups behind.
            groups.reset(self.group_count());
        }
        Ok(is_match)
    }

    /// Appends `replacement` to `out`, with `$1` and `${name}` standing for the groups of a match.
    pub fn expand(
        &self,
        replacement: &str,
        text: &str,
        groups: &Groups,
        out: &mut String,
    ) -> Result<(), RegexError> {
        let group_text = |index| groups.get(index).and_then(|range| text.get(range));
        replacement::expand(replacement, &self.tree, group_text, out, MAX_SUBSTITUTED)
            .map_err(|problem| RegexError::in_replacement(replacement, problem))
    }

    /// Runs a search on the engine for this text. The default of `T` means that nothing matched.
    #[inline]
    fn search<'a, T: Default>(
        &self,
        text: &'a str,
        previous: Option<Range<usize>>,
        run: impl FnOnce(&Engine, Search<'a>) -> Result<T, Problem>,
    ) -> Result<T, RegexError> {
        let shape = self.classifier.classify(text, previous.as_ref());
        let Some(search) = Search::after(previous, text, shape) else { return Ok(T::default()) };
        let engine = self.engines[shape.index()].get_or_init(|| Engine::build(&self.tree, shape));
        let result = engine.as_ref().map_err(Problem::clone).and_then(|engine| run(engine, search));
        result.map_err(|problem| RegexError::in_pattern(&self.source, problem))
    }
}
