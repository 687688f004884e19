//! A compiled pattern, and the searches that it offers.

use std::cell::OnceCell;
use std::ops::Range;

use super::engine::{Engine, Search};
use super::error::{Problem, RegexError};
use super::flat::{Flat, Found, GaveUp};
use super::groups::{Groups, Slot};
use super::shape::{Alphabet, Classifier, Shape};
use super::tree::Tree;
use super::{Flags, MAX_SUBSTITUTED, parse, replacement};
use crate::java::text::Str;

/// A regular expression in Java's dialect. All positions are byte offsets.
pub struct Pattern {
    source: Box<str>,
    flags: Flags,
    tree: Tree,
    only_byte: Option<u8>,
    flat: Option<Flat>,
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
            flat: Flat::new(&tree.root),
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

    pub fn is_match(&self, text: &Str) -> Result<bool, RegexError> {
        let Some((search, shape)) = self.search(text, None) else { return Ok(false) };
        match self.try_flat(search, shape, &mut []) {
            Ok(found) => Ok(found.is_some()),
            Err(GaveUp) => self.on_engine(shape, |engine| engine.is_match(search)),
        }
    }

    /// The match after `previous`, or the first one.
    #[inline]
    pub fn find(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
    ) -> Result<Option<Range<usize>>, RegexError> {
        let Some((search, shape)) = self.search(text, previous) else { return Ok(None) };
        self.try_flat(search, shape, &mut [])
            .or_else(|GaveUp| self.on_engine(shape, |engine| engine.find(search)))
    }

    /// Like [`Pattern::find`], but puts the match and its groups in `groups`, replacing whatever
    /// was there even if nothing matches.
    pub fn captures(
        &self,
        text: &Str,
        previous: Option<Range<usize>>,
        groups: &mut Groups,
    ) -> Result<bool, RegexError> {
        groups.reset(self.group_count());
        let Some((search, shape)) = self.search(text, previous) else { return Ok(false) };
        let found = match self.flat_for(shape) {
            // An engine is quicker to find the match, but still not to find its groups.
            Some(flat) if !flat.pays() && self.group_count() > 1 => {
                match self.on_engine(shape, |engine| engine.find(search))? {
                    Some(whole) => flat.find(text.as_bytes(), whole.start, &mut groups.slots),
                    None => Ok(None),
                }
            }
            _ => self.try_flat(search, shape, &mut groups.slots),
        };
        if let Ok(found) = found {
            return Ok(found.map(|whole| groups.set(0, whole)).is_some());
        }
        let is_match = self.on_engine(shape, |engine| engine.captures(search, groups))?;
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

    /// The search that follows `previous`, if any text is left for one.
    #[inline(always)]
    fn search<'a>(
        &self,
        text: &'a Str,
        previous: Option<Range<usize>>,
    ) -> Option<(Search<'a>, Shape)> {
        let shape = self.classifier.classify(text, previous.as_ref());
        Some((Search::after(previous, text, shape)?, shape))
    }

    #[inline(always)]
    fn flat_for(&self, shape: Shape) -> Option<&Flat> {
        self.flat
            .as_ref()
            .filter(|_| shape.alphabet == Alphabet::Ascii && !shape.last_line_is_empty)
    }

    #[inline(always)]
    fn try_flat(&self, search: Search<'_>, shape: Shape, slots: &mut [Slot]) -> Found {
        let flat = self.flat_for(shape).filter(|flat| flat.pays()).ok_or(GaveUp)?;
        flat.find(search.text.as_bytes(), search.start, slots)
    }

    #[inline(never)]
    fn on_engine<T>(
        &self,
        shape: Shape,
        run: impl FnOnce(&Engine) -> Result<T, Problem>,
    ) -> Result<T, RegexError> {
        let engine = self.engines[shape.index()].get_or_init(|| Engine::build(&self.tree, shape));
        let result = engine.as_ref().map_err(Problem::clone).and_then(run);
        result.map_err(|problem| RegexError::in_pattern(&self.source, problem))
    }
}
