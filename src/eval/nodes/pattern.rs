//! The patterns of `switch` and `for`.

use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::Literal;
use crate::language::types::Type;
use crate::runtime::ops::compare;
use crate::runtime::value::{List, Map, Value, View};

pub struct Switch {
    pub subject: Storage,
    pub cases: Box<[Case]>,
    pub otherwise: Operand,
}

pub struct Case {
    /// The nodes that reset the variables of this `switch` case to zero, false or null, according
    /// to their types. They run before each alternative is tried, so that a variable which the
    /// matching pattern does not bind keeps nothing from an earlier attempt.
    pub blanks: Box<[Box<dyn Node>]>,
    /// The case's comma-separated patterns, each with its `if` condition (constant true if it has
    /// none).
    pub alternatives: Box<[(Pattern, Operand)]>,
    pub result: Operand,
}

impl Node for Switch {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        for case in &self.cases {
            for (pattern, guard) in &case.alternatives {
                case.blanks.iter().try_for_each(|blank| blank.exec(frame))?;
                let subject = frame.read(self.subject);
                if pattern.matches(frame, &subject)? && guard.test(frame)? {
                    return case.result.eval(frame);
                }
            }
        }
        self.otherwise.eval(frame)
    }
}

pub struct Matches {
    pub subject: Operand,
    pub pattern: Pattern,
}

impl Node for Matches {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        let subject = self.subject.eval(frame)?;
        self.pattern.matches(frame, &subject)
    }
}

pub enum Pattern {
    Type(Type, Option<Storage>),
    Equal(Operand),
    WholeExcept(i64, Box<[Literal]>),
    /// Matches a string for which the operand, such as a regex match, is true. The string is first
    /// stored in the variable, from which the operand reads it.
    Text(Storage, Operand),
    /// A list pattern such as `[a, *, z]`. `head` and `tail` are the patterns before and after the
    /// `*`. `rest` is `Some` if there is a `*`, and holds the variable that it binds, if any.
    List {
        head: Box<[Self]>,
        rest: Option<Option<Storage>>,
        tail: Box<[Self]>,
    },
    Map {
        entries: Box<[(Value, Self)]>,
        is_open: bool,
    },
    Instance(Type, Box<[(usize, Self)]>),
}

impl Pattern {
    pub fn matches(&self, frame: &mut Frame, value: &Value) -> Flow<bool> {
        match (self, value.view()) {
            (Self::List { .. }, View::Array(array)) => {
                self.matches(frame, &array.iter().collect::<Vec<_>>().into())
            }
            (Self::Type(ty, variable), _) if ty.is_any() || value.is_a(ty) => {
                variable.inspect(|&variable| frame.write(variable, value.declared_as(ty)));
                Ok(true)
            }
            (Self::Equal(expected), _) => expected.inspect(frame, |it| compare::matches(value, it)),
            (Self::WholeExcept(number, rivals), _) => Ok(compare::matches_whole(value, *number)
                && !value.to_literal().is_some_and(|literal| rivals.contains(&literal))),
            (Self::Text(variable, test), View::String(_)) => {
                frame.write(*variable, value.to_plain());
                test.test(frame)
            }
            (Self::List { head, rest, tail }, View::List(list)) => {
                match_list(frame, list, head, *rest, tail)
            }
            (Self::Map { entries, is_open }, View::Map(map)) => {
                Ok((*is_open || map.len() == entries.len()) && match_entries(frame, map, entries)?)
            }
            (Self::Instance(ty, fields), View::Instance(instance)) if value.is_a(ty) => match_all(
                frame,
                fields.iter().map(|(index, pattern)| (pattern, Some(instance.get(*index)))),
            ),
            _ => Ok(false),
        }
    }
}

/// Whether every value matches its pattern. A value of `None`, as for a missing key, never matches.
#[inline]
fn match_all<'a>(
    frame: &mut Frame,
    parts: impl Iterator<Item = (&'a Pattern, Option<Value>)>,
) -> Flow<bool> {
    for (pattern, part) in parts {
        if !part.map_or(Ok(false), |part| pattern.matches(frame, &part))? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn match_list(
    frame: &mut Frame,
    list: &List,
    head: &[Pattern],
    rest: Option<Option<Storage>>,
    tail: &[Pattern],
) -> Flow<bool> {
    let Some(spare) = list.len().checked_sub(head.len() + tail.len()) else { return Ok(false) };
    let from = |start: usize| (start..).map(|index| list.get(index));
    if (spare > 0 && rest.is_none()) || !match_all(frame, head.iter().zip(from(0)))? {
        return Ok(false);
    }
    if let Some(Some(variable)) = rest {
        // Matching the leading items may have run code that shortened the list.
        let [start, end] = [head.len(), head.len() + spare].map(|index| index.min(list.len()));
        frame.write(variable, list.part(start..end).into());
    }
    match_all(frame, tail.iter().zip(from(head.len() + spare)))
}

fn match_entries(frame: &mut Frame, map: &Map, entries: &[(Value, Pattern)]) -> Flow<bool> {
    // The keys are strings, so a lookup cannot fail.
    match_all(frame, entries.iter().map(|(key, pattern)| (pattern, map.get(key).ok().flatten())))
}
