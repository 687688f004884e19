//! The ways to search, from fastest to most general, behind one interface.

use std::ops::Range;

use fancy_regex::{CompileError, ParseError, RegexInput, RuntimeError};
use memchr::memmem::Finder;
use regex_automata::util::syntax;
use regex_automata::{Input, meta};

use super::error::Problem;
use super::groups::Groups;
use super::shape::Shape;
use super::tree::{Node, Tree};
use super::{MAX_BACKTRACKING, MAX_COMPILED_SIZE, translate};

/// The engines compile by recursion, and take about this much stack a level in a debug build.
const STACK_PER_LEVEL: usize = 40 << 10;
/// A search keeps the place of every group at every state, so this is shared among the groups.
const MAX_SIZE_TIMES_GROUPS: usize = 1 << 30;

pub enum Engine {
    Literal(Box<Finder<'static>>),
    Linear(meta::Regex),
    /// The linear engine finds where a match starts, in safe time, and the other how it goes on.
    Both(meta::Regex, Box<fancy_regex::Regex>),
    Backtracking(Box<fancy_regex::Regex>),
}

/// A text, and where in it to start looking.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Search<'a> {
    /// The search for the match after `previous`, if any text is left for one.
    #[inline]
    pub fn after(previous: Option<Range<usize>>, text: &'a str, shape: Shape) -> Option<Self> {
        let end = previous.as_ref().map_or(0, |previous| previous.end);
        let rest = text.get(end..)?;
        // An empty match may follow a match, but only a step further on can it follow itself.
        let was_empty = previous.is_some_and(|previous| previous.is_empty());
        let step =
            if was_empty && !shape.refuses_start { rest.chars().next()?.len_utf8() } else { 0 };
        Some(Self { text, start: end + step })
    }

    #[inline]
    fn linear(self) -> Input<'a> {
        Input::new(self.text).range(self.start..)
    }

    /// The same search, moved up to where `regex` first matches.
    fn skip_to_match(self, regex: &meta::Regex) -> Option<Self> {
        regex.search(&self.linear()).map(|found| Self { start: found.start(), ..self })
    }

    fn backtracking(self) -> RegexInput<'a, str> {
        RegexInput::new(self.text).from_pos(self.start)
    }
}

impl Engine {
    pub fn build(tree: &Tree, shape: Shape) -> Result<Self, Problem> {
        if let Some(literal) = tree.root.as_literal() {
            return Ok(Self::Literal(Box::new(Finder::new(&literal).into_owned())));
        }
        let stack = tree.depth * STACK_PER_LEVEL;
        let engine = stacker::maybe_grow(stack, 2 * stack, || {
            Ok(match translate::for_linear_engine(tree, shape) {
                None => Self::Backtracking(build_backtracking(tree, shape)?),
                Some(pattern) if tree.root.contains(&Node::may_loop_on_nothing) => {
                    Self::Both(build_linear(tree, &pattern)?, build_backtracking(tree, shape)?)
                }
                Some(pattern) => Self::Linear(build_linear(tree, &pattern)?),
            })
        });
        engine.map_err(|problem| match problem {
            Problem::TooLarge if size_limit(tree) < MAX_COMPILED_SIZE => {
                Problem::TooLargeForGroups(tree.group_count - 1)
            }
            other => other,
        })
    }

    #[inline]
    pub fn is_match(&self, search: Search<'_>) -> Result<bool, Problem> {
        match self {
            Self::Literal(_) => Ok(self.find(search)?.is_some()),
            Self::Linear(regex) | Self::Both(regex, _) => Ok(regex.is_match(search.linear())),
            Self::Backtracking(regex) => Ok(regex.is_match_input(search.backtracking())?),
        }
    }

    #[inline]
    pub fn find(&self, search: Search<'_>) -> Result<Option<Range<usize>>, Problem> {
        Ok(match self {
            Self::Literal(finder) => {
                let offset = finder.find(&search.text.as_bytes()[search.start..]);
                let start = offset.map(|offset| search.start + offset);
                start.map(|start| start..start + finder.needle().len())
            }
            Self::Linear(regex) => regex.search(&search.linear()).map(|found| found.range()),
            Self::Both(linear, regex) => match search.skip_to_match(linear) {
                Some(search) => regex.find_input(search.backtracking())?.map(Range::from),
                None => None,
            },
            Self::Backtracking(regex) => regex.find_input(search.backtracking())?.map(Range::from),
        })
    }

    /// Fills in the groups that take part in the match, and leaves the others alone.
    #[inline]
    pub fn captures(&self, search: Search<'_>, groups: &mut Groups) -> Result<bool, Problem> {
        let has_groups = groups.count() > 1;
        match self {
            Self::Linear(regex) if has_groups => {
                Ok(regex.search_slots(&search.linear(), &mut groups.slots).is_some())
            }
            Self::Both(linear, regex) if has_groups => match search.skip_to_match(linear) {
                Some(search) => backtracking_captures(regex, search, groups),
                None => Ok(false),
            },
            Self::Backtracking(regex) if has_groups => backtracking_captures(regex, search, groups),
            _ => Ok(self.find(search)?.map(|whole| groups.set(0, whole)).is_some()),
        }
    }
}

fn size_limit(tree: &Tree) -> usize {
    MAX_COMPILED_SIZE.min(MAX_SIZE_TIMES_GROUPS / tree.group_count)
}

fn build_linear(tree: &Tree, pattern: &str) -> Result<meta::Regex, Problem> {
    meta::Builder::new()
        .syntax(syntax::Config::new().nest_limit(u32::MAX))
        .configure(meta::Config::new().nfa_size_limit(Some(size_limit(tree))).pool_capacity(1))
        .build(pattern)
        // The translation is valid, so only its size can be at fault.
        .map_err(|_| Problem::TooLarge)
}

fn build_backtracking(tree: &Tree, shape: Shape) -> Result<Box<fancy_regex::Regex>, Problem> {
    let regex = fancy_regex::RegexBuilder::new(&translate::for_backtracking_engine(tree, shape))
        .backtrack_limit(MAX_BACKTRACKING)
        .delegate_size_limit(size_limit(tree))
        .backref_fold(Some(tree.back_reference_case.folding()))
        .build()?;
    Ok(Box::new(regex))
}

fn backtracking_captures(
    regex: &fancy_regex::Regex,
    search: Search<'_>,
    groups: &mut Groups,
) -> Result<bool, Problem> {
    let Some(captures) = regex.captures_input(search.backtracking())? else { return Ok(false) };
    for (index, group) in captures.iter().enumerate() {
        if let Some(group) = group {
            groups.set(index, group.range());
        }
    }
    Ok(true)
}

impl From<fancy_regex::Error> for Problem {
    fn from(error: fancy_regex::Error) -> Self {
        use fancy_regex::Error;
        match error {
            Error::RuntimeError(RuntimeError::StackOverflow) => Self::TooManyOpenChoices,
            Error::RuntimeError(_) => Self::TooMuchBacktracking,
            Error::ParseError(_, ParseError::RecursionExceeded) => Self::TooDeepToBacktrack,
            Error::CompileError(error) if matches!(*error, CompileError::InnerError(_)) => {
                Self::TooLarge
            }
            _ => Self::Unsupported("this mix of look-around, back references and repeats".into()),
        }
    }
}
