//! A recursive-descent parser for Java's regex syntax.
//!
//! Start at [`parse`]. This file handles alternation, sequences, groups, inline flags and
//! quantifiers. `class.rs` handles `[…]`, `escape.rs` handles backslashes, and all three read the
//! pattern through `cursor.rs`.

mod class;
mod cursor;
mod escape;

use regex_syntax::hir::ClassUnicode;

use self::cursor::Cursor;
use self::escape::Escape;
use super::case::Case;
use super::classes::LineEnds;
use super::error::Problem;
use super::tree::{Anchor, Greediness, GroupKind, Repeat, Term, Tree};
use super::{Flags, MAX_ELEMENTS, MAX_NESTING, classes};
use crate::java::text::surrogate;

/// Towards `MAX_ELEMENTS`, a class counts as one extra element per this many ranges, because a
/// class such as `\p{L}` has hundreds of them.
const RANGES_PER_ELEMENT: usize = 4;

type Parsed<T> = Result<T, Problem>;

pub fn parse(pattern: &str, flags: Flags) -> Parsed<Tree> {
    let pattern = cursor::expand_quotes(pattern);
    let mut parser = Parser {
        cursor: Cursor::new(&pattern),
        mode: Mode { flags, ..Mode::default() },
        depth: 0,
        elements: 0,
        group_count: 1,
        group_names: foldhash::HashMap::default(),
    };
    let root = parser.alternatives()?;
    if parser.cursor.eat(')') {
        return Err(Problem::UnopenedGroup);
    }
    let Parser { group_count, group_names, .. } = parser;
    Ok(Tree { root, group_count, group_names })
}

/// The flags currently in effect. Inline flags such as `(?i)` change them until the end of the
/// enclosing group.
#[derive(Clone, Copy, Default)]
struct Mode {
    flags: Flags,
    unix_lines: bool,
    unicode_case: bool,
    unicode_classes: bool,
}

impl Mode {
    fn case(self) -> Case {
        match (self.flags.ignore_case, self.unicode_case) {
            (false, _) => Case::Exact,
            (true, false) => Case::IgnoreAscii,
            (true, true) => Case::IgnoreUnicode,
        }
    }

    fn line_ends(self) -> LineEnds {
        if self.unix_lines { LineEnds::Unix } else { LineEnds::All }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    mode: Mode,
    depth: usize,
    elements: usize,
    group_count: usize,
    group_names: foldhash::HashMap<String, usize>,
}

impl Parser<'_> {
    fn alternatives(&mut self) -> Parsed<Term> {
        let first = self.sequence()?;
        if self.cursor.peek() != Some('|') {
            return Ok(first);
        }
        let mut terms = vec![first];
        while self.cursor.eat('|') {
            self.count_elements(1)?;
            terms.push(self.sequence()?);
        }
        Ok(Term::Alternatives(terms))
    }

    fn sequence(&mut self) -> Parsed<Term> {
        let mut terms = Vec::new();
        while !matches!(self.cursor.peek(), None | Some('|' | ')')) {
            let elements_before = self.elements;
            let is_line_break = self.cursor.is_at(r"\R");
            let Some(mut atom) = self.atom()? else { continue };
            self.count_elements(1)?;
            terms.push(match self.repeat()? {
                None => atom,
                Some(repeat) => {
                    let copies = repeat.min.saturating_sub(1) as usize;
                    self.count_elements(copies.saturating_mul(self.elements - elements_before))?;
                    if is_line_break {
                        // A quantified `\R` is atomic in Java: `\R{2}` does not match the two
                        // halves of one `\r\n`.
                        atom = Term::Group(GroupKind::Atomic, Box::new(atom));
                    }
                    Term::Repeat(repeat, Box::new(atom))
                }
            });
        }
        Ok(Term::sequence(terms))
    }

    /// Parses an atom, which is anything that a quantifier can follow. Returns `None` for a group
    /// that only sets flags, such as `(?i)`.
    fn atom(&mut self) -> Parsed<Option<Term>> {
        // Java lets `{n}` quantify an empty atom, so the `{3}` in `a{2}{3}` has no effect.
        let Some(first) = self.cursor.take_if(|next| next != '{') else {
            return Ok(Some(Term::Sequence(Vec::new())));
        };
        let (flags, line_ends) = (self.mode.flags, self.mode.line_ends());
        Ok(Some(match first {
            '(' => return self.nested(Self::group),
            '[' => Term::Class(self.nested(Self::class)?),
            '.' => Term::Class(classes::dot((!flags.dot_all).then_some(line_ends))),
            '^' if flags.multi_line => Term::Anchor(Anchor::LineStart(line_ends)),
            '^' => Term::Anchor(Anchor::TextStart),
            '$' if flags.multi_line => Term::Anchor(Anchor::LineEnd(line_ends)),
            '$' => Term::Anchor(Anchor::LastLineEnd(line_ends)),
            '?' | '*' | '+' => return Err(Problem::NothingToRepeat(first)),
            '\\' => match self.escape()? {
                Escape::CodePoint(code_point) => self.code_point(code_point),
                Escape::Class(class) => Term::Class(class),
                Escape::Other(letter) => self.escape_outside_class(letter)?,
            },
            _ => self.literal(first),
        }))
    }

    fn literal(&self, character: char) -> Term {
        let case = self.mode.case();
        let variants = (case != Case::Exact).then(|| case.variants(character));
        let several = variants.filter(|class| class.literal().is_none());
        several.map_or_else(|| Term::Text(character.into()), Term::Class)
    }

    /// The term for a character written as a numeric escape. The code point may be a surrogate, or
    /// a character that our strings store as two placeholders (see [`surrogate`]).
    fn code_point(&self, code_point: u32) -> Term {
        let text = surrogate::from_code_point(code_point).unwrap_or_default();
        Term::sequence(text.chars().map(|character| self.literal(character)))
    }

    fn repeat(&mut self) -> Parsed<Option<Repeat>> {
        let (min, max) = match self.cursor.take_if(|next| matches!(next, '?' | '*' | '+' | '{')) {
            None => return Ok(None),
            Some('?') => (0, Some(1)),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some(_) => self.count().ok_or(Problem::BadCount)?,
        };
        let greed = match self.cursor.take_if(|next| matches!(next, '?' | '+')) {
            None => Greediness::Greedy,
            Some('?') => Greediness::Lazy,
            Some(_) => Greediness::Possessive,
        };
        Ok(Some(Repeat { min, max, greed }))
    }

    /// Parses `{2}`, `{2,}` or `{2,5}` after its `{`, and returns the minimum and maximum.
    fn count(&mut self) -> Option<(u32, Option<u32>)> {
        let min = self.cursor.number(10)?;
        let max = if self.cursor.eat(',') { self.cursor.number(10) } else { Some(min) };
        let largest = max.unwrap_or(min);
        (self.cursor.eat('}') && min <= largest && i32::try_from(largest).is_ok())
            .then_some((min, max))
    }

    /// Parses a group after its `(`. Returns `None` for a group that only sets flags.
    fn group(&mut self) -> Parsed<Option<Term>> {
        let outer = (self.mode, self.cursor.skips_comments);
        let Some(kind) = self.group_kind()? else { return Ok(None) };
        self.group_count += usize::from(matches!(kind, GroupKind::Capturing(_)));
        let body = self.alternatives()?;
        if !self.cursor.eat(')') {
            return Err(Problem::Unclosed('('));
        }
        (self.mode, self.cursor.skips_comments) = outer;
        Ok(Some(Term::Group(kind, Box::new(body))))
    }

    fn group_kind(&mut self) -> Parsed<Option<GroupKind>> {
        if !self.cursor.eat('?') {
            return Ok(Some(GroupKind::Capturing(self.group_count)));
        }
        Ok(Some(match self.cursor.take_if(|next| matches!(next, '=' | '!' | '>' | '<')) {
            None => return self.inline_flags(),
            Some('=') => GroupKind::Lookahead { negated: false },
            Some('!') => GroupKind::Lookahead { negated: true },
            Some('>') => GroupKind::Atomic,
            Some(_) if self.cursor.eat('=') => GroupKind::Lookbehind { negated: false },
            Some(_) if self.cursor.eat('!') => GroupKind::Lookbehind { negated: true },
            Some(_) => {
                let name = self.group_name()?;
                if self.group_names.insert(name.clone(), self.group_count).is_some() {
                    return Err(Problem::RepeatedGroupName(name));
                }
                GroupKind::Capturing(self.group_count)
            }
        }))
    }

    /// Parses a group's `<name>` after its `<`.
    fn group_name(&mut self) -> Parsed<String> {
        let name = self.cursor.take_while(|next| next.is_ascii_alphanumeric());
        let is_valid = name.starts_with(char::is_alphabetic) && self.cursor.eat('>');
        is_valid.then_some(name).ok_or(Problem::BadGroupName)
    }

    /// Parses and applies the flags after `(?`. Returns the kind of group opened by `(?i-s:` or
    /// `(?:`, or `None` for `(?i-s)`, which opens none.
    fn inline_flags(&mut self) -> Parsed<Option<GroupKind>> {
        let mut is_on = true;
        loop {
            match self.cursor.take().ok_or(Problem::Unclosed('('))? {
                ')' => return Ok(None),
                ':' => return Ok(Some(GroupKind::NonCapturing)),
                '-' if is_on => is_on = false,
                'i' => self.mode.flags.ignore_case = is_on,
                'm' => self.mode.flags.multi_line = is_on,
                's' => self.mode.flags.dot_all = is_on,
                'd' => self.mode.unix_lines = is_on,
                'u' => self.mode.unicode_case = is_on,
                'U' => (self.mode.unicode_classes, self.mode.unicode_case) = (is_on, is_on),
                'x' => self.cursor.skips_comments = is_on,
                'c' => return Err(Problem::Unsupported("canonical equivalence, (?c)".into())),
                unknown => return Err(Problem::UnknownFlag(unknown)),
            }
        }
    }

    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(Problem::TooDeep);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn count_elements(&mut self, count: usize) -> Parsed<()> {
        self.elements = self.elements.saturating_add(count);
        if self.elements > MAX_ELEMENTS { Err(Problem::TooManyElements) } else { Ok(()) }
    }

    fn counted(&mut self, class: ClassUnicode) -> Parsed<ClassUnicode> {
        self.count_elements(class.ranges().len() / RANGES_PER_ELEMENT)?;
        Ok(class)
    }
}
