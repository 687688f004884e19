//! Lets a number literal of the subject's own type win in a `switch`.
//!
//! The pattern `3` matches the long 3 as well. But a `switch` that has `3` in one pattern and `3L`
//! in another tells the two apart, so each is rewritten to reject the other's value.

use foldhash::HashMap;

use crate::language::ir::{Literal, Pattern};
use crate::runtime::value::{Value, plain_whole};

/// One way of writing a number, such as `3L`, and the first and last patterns that have it.
struct Spelling {
    literal: Literal,
    patterns: [usize; 2],
}

/// `patterns` are all the patterns of one `switch`.
pub fn prefer_own_type<'a>(patterns: impl Iterator<Item = &'a mut Pattern>) {
    let mut numbers = Vec::new();
    let mut spellings: HashMap<i64, Vec<Spelling>> = HashMap::default();
    for (position, pattern) in patterns.enumerate() {
        let mut leaves = Vec::new();
        add_leaves(pattern, &mut leaves);
        for leaf in leaves {
            let Some((number, literal)) = whole_number_in(leaf) else { continue };
            let known = spellings.entry(number).or_default();
            match known.iter_mut().find(|it| it.literal == literal) {
                Some(spelling) => spelling.patterns[1] = position,
                None => known.push(Spelling { literal: literal.clone(), patterns: [position; 2] }),
            }
            numbers.push((leaf, position, number, literal));
        }
    }
    for (leaf, position, number, literal) in numbers {
        let is_rival = |it: &&Spelling| it.literal != literal && it.patterns != [position; 2];
        let rivals = spellings[&number].iter().filter(is_rival).map(|it| it.literal.clone());
        let rivals: Vec<Literal> = rivals.collect();
        if matches!(literal, Literal::Int(_) | Literal::Long(_)) && !rivals.is_empty() {
            *leaf = Pattern::WholeExcept(number, rivals);
        }
    }
}

fn add_leaves<'a>(pattern: &'a mut Pattern, leaves: &mut Vec<&'a mut Pattern>) {
    match pattern {
        Pattern::List(items) => items.iter_mut().for_each(|it| add_leaves(it, leaves)),
        Pattern::Instance(_, fields) => {
            fields.iter_mut().for_each(|(_, it)| add_leaves(it, leaves))
        }
        Pattern::Map { entries, .. } => {
            entries.iter_mut().for_each(|(_, it)| add_leaves(it, leaves))
        }
        leaf => leaves.push(leaf),
    }
}

/// If the pattern is a literal that spells a whole number, returns that number and the literal.
fn whole_number_in(pattern: &Pattern) -> Option<(i64, Literal)> {
    let Pattern::Equal(expected) = pattern else { return None };
    let literal = expected.as_literal()?;
    // A cell such as 404 matches the number too, but prefers its own text.
    let spelt = if let Literal::String(text) = literal { plain_whole(text) } else { None };
    Some((Value::from(literal).as_exact_long().or(spelt)?, literal.clone()))
}
