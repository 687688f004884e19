//! Parses a character class, such as `[^a-z\d&&[^x]]`.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::escape::{Escape, code_point_of};
use super::{Parsed, Parser};
use crate::java::regex::classes;
use crate::java::regex::error::Problem;

const VERTICAL_TAB: u32 = 0x0B;

impl Parser<'_> {
    /// Parses a character class after its `[`.
    pub(super) fn class(&mut self) -> Parsed<ClassUnicode> {
        let negated = self.cursor.is_at("^") && self.cursor.eat('^');
        let mut class = self.union()?;
        while self.cursor.eat('&') && self.cursor.eat('&') {
            // Java accepts `[ab&&]` and `[a&&&b]` but gives inconsistent results, so reject them.
            if matches!(self.cursor.peek(), Some(']' | '&')) {
                return Err(Problem::BadIntersection);
            }
            class.intersect(&self.union()?);
        }
        self.cursor.take();
        Ok(classes::negate_if(negated, class))
    }

    /// Parses class members up to the next `&&` or the closing `]`. An empty operand, as in
    /// `[&&a]`, gives the class of all characters, so the intersection ignores it.
    fn union(&mut self) -> Parsed<ClassUnicode> {
        let mut ranges: Option<Vec<ClassUnicodeRange>> = None;
        loop {
            // A class cannot be empty, so the first `]` of `[]a]` is a literal member.
            if (self.cursor.peek() == Some(']') && ranges.is_some()) || self.cursor.is_at("&&") {
                return Ok(ranges.map_or_else(|| classes::dot(None), ClassUnicode::new));
            }
            let member =
                if self.cursor.eat('[') { self.nested(Self::class)? } else { self.member()? };
            self.count_elements(1)?;
            ranges.get_or_insert_default().extend(member.ranges());
        }
    }

    /// Parses one member of a class: a character, a range, or a predefined class such as `\d`.
    fn member(&mut self) -> Parsed<ClassUnicode> {
        let first = match self.range_end(self.cursor.is_at(r"\v-"))? {
            Escape::CodePoint(first) => first,
            Escape::Class(class) => return Ok(class),
            Escape::Other(letter) => return Err(Problem::EscapeInClass(letter)),
        };
        let case = self.mode.case();
        let has_dash = self.cursor.peek() == Some('-');
        if !has_dash || self.cursor.is_at("-]") || self.cursor.is_at("-[") {
            let single = classes::code_points(first, first);
            let character = single.ranges().first().map(ClassUnicodeRange::start);
            return Ok(character.map_or(single, |only| case.variants(only)));
        }
        self.cursor.take();
        match self.range_end(self.cursor.is_at(r"\v"))? {
            Escape::CodePoint(last) if first <= last => {
                self.counted(case.widen(classes::code_points(first, last)))
            }
            _ => Err(Problem::BadRange),
        }
    }

    /// Parses a character or escape that may be an endpoint of a range. `is_vertical_tab` is set
    /// when the next item is a `\v` in that role, where it means U+000B and not the class of
    /// vertical whitespace.
    fn range_end(&mut self, is_vertical_tab: bool) -> Parsed<Escape> {
        match self.cursor.take().ok_or(Problem::Unclosed('['))? {
            '\\' if is_vertical_tab && self.cursor.eat('v') => Ok(Escape::CodePoint(VERTICAL_TAB)),
            '\\' => self.escape(),
            character => Ok(Escape::CodePoint(code_point_of(character))),
        }
    }
}
