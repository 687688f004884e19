//! Lets a number literal of the subject's own type win in a `switch`.
//!
//! The pattern `3` matches the long 3 as well. But in `3 -> 'int'; 3L -> 'long'` the later case is
//! the better match for a long, so the earlier pattern is rewritten to let that value pass.

use foldhash::HashMap;

use crate::language::ir::{Literal, Pattern};
use crate::runtime::value::{Value, plain_whole};

/// One step from the subject of a `switch` to one of its parts.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Position(usize),
    Key(String),
}

/// The whole-number literals of the later patterns, by their path in the subject and their value.
#[derive(Default)]
struct LaterLiterals(HashMap<(Vec<Step>, i64), Vec<Literal>>);

/// `patterns` are all the patterns of one `switch`, in source order.
pub fn prefer_own_type<'a>(patterns: impl DoubleEndedIterator<Item = &'a mut Pattern>) {
    let mut later = LaterLiterals::default();
    patterns.rev().for_each(|pattern| later.visit(pattern, &mut Vec::new()));
}

impl LaterLiterals {
    fn visit(&mut self, pattern: &mut Pattern, path: &mut Vec<Step>) {
        let parts: Vec<(Step, &mut Pattern)> = match pattern {
            Pattern::List(items) => (0..).map(Step::Position).zip(items).collect(),
            Pattern::Instance(_, fields) => {
                fields.iter_mut().map(|(index, field)| (Step::Position(*index), field)).collect()
            }
            Pattern::Map { entries, .. } => {
                entries.iter_mut().map(|(key, entry)| (Step::Key(key.to_string()), entry)).collect()
            }
            _ => return self.visit_leaf(pattern, path),
        };
        for (step, part) in parts {
            path.push(step);
            self.visit(part, path);
            path.pop();
        }
    }

    fn visit_leaf(&mut self, pattern: &mut Pattern, path: &[Step]) {
        let Pattern::Equal(expected) = pattern else { return };
        let Some(literal) = expected.as_literal().cloned() else { return };
        // A cell such as 404 matches the number too, but prefers its own text.
        let spelt = if let Literal::String(text) = &literal { plain_whole(text) } else { None };
        let Some(number) = Value::from(&literal).as_exact_long().or(spelt) else { return };
        let later = self.0.entry((path.to_vec(), number)).or_default();
        let rivals: Vec<Literal> = later.iter().filter(|it| **it != literal).cloned().collect();
        if rivals.len() == later.len() {
            later.push(literal.clone());
        }
        if matches!(literal, Literal::Int(_) | Literal::Long(_)) && !rivals.is_empty() {
            *pattern = Pattern::WholeExcept(number, rivals);
        }
    }
}
