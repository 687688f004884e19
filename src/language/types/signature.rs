//! Function signatures, and the rules for matching arguments to parameters. Built-ins and script
//! functions share them.

use std::borrow::Cow;
use std::fmt;

use super::Type;
use crate::language::diagnostic::did_you_mean;

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Cow<'static, str>,
    pub ty: Type,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Collects all the remaining arguments into a list.
    Variadic,
}

impl Param {
    pub const fn required(name: &'static str, ty: Type) -> Self {
        Self { name: Cow::Borrowed(name), ty, presence: Presence::Required }
    }

    pub const fn optional(name: &'static str, ty: Type) -> Self {
        Self { name: Cow::Borrowed(name), ty, presence: Presence::Optional }
    }

    pub const fn variadic(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), ty: Type::List, presence: Presence::Variadic }
    }
}

/// The parameters and return type of a function or method declared in a script.
#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Param>,
    pub returns: Type,
}

/// A parameter list, with methods that check a call's arguments against it.
#[derive(Clone, Copy)]
pub struct Params<'a>(pub &'a [Param]);

impl Params<'_> {
    /// The minimum number of positional arguments: enough to reach the last required parameter.
    pub fn minimum(self) -> usize {
        let last_required = self.0.iter().rposition(|param| param.presence == Presence::Required);
        last_required.map_or(0, |index| index + 1)
    }

    pub fn is_variadic(self) -> bool {
        self.0.last().is_some_and(|param| param.presence == Presence::Variadic)
    }

    /// Whether a single list argument is spread over the parameters, so that `f([1, 2])` means
    /// `f(1, 2)`. It is not if the function has exactly one parameter, or requires exactly one.
    pub fn spreads_a_list(self) -> bool {
        self.0.len() != 1 && self.minimum() != 1
    }

    pub fn check_count(self, given: usize) -> Result<(), ArgumentError> {
        if given > self.0.len() && !self.is_variadic() {
            return Err(ArgumentError::TooMany { given, most: self.0.len() });
        }
        self.check_none_missing(|index| index < given)
    }

    /// Maps each named argument to the index of its parameter. Fails on an unknown name or a
    /// missing required argument.
    pub fn match_names(self, names: &[impl AsRef<str>]) -> Result<Vec<usize>, ArgumentError> {
        let position_of = |name: &str| {
            self.0.iter().position(|param| param.name == name).ok_or_else(|| {
                let hint = did_you_mean(name, self.0.iter().map(|param| &*param.name));
                ArgumentError::UnknownName { name: name.to_owned(), hint }
            })
        };
        let positions: Vec<usize> =
            names.iter().map(|name| position_of(name.as_ref())).collect::<Result<_, _>>()?;
        self.check_none_missing(|index| positions.contains(&index))?;
        Ok(positions)
    }

    fn check_none_missing(self, is_given: impl Fn(usize) -> bool) -> Result<(), ArgumentError> {
        let params = self.0.iter().enumerate();
        let missing: Vec<String> = params
            .filter(|(index, param)| param.presence == Presence::Required && !is_given(*index))
            .map(|(_, param)| format!("`{}`", param.name))
            .collect();
        if missing.is_empty() { Ok(()) } else { Err(ArgumentError::Missing(missing)) }
    }
}

/// A mismatch between a call's arguments and the parameters. Its message is a predicate ("takes no
/// arguments…"), which the caller prefixes with the function's name.
#[derive(Debug, PartialEq)]
pub enum ArgumentError {
    TooMany { given: usize, most: usize },
    Missing(Vec<String>),
    UnknownName { name: String, hint: Option<String> },
}

impl ArgumentError {
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::UnknownName { hint, .. } => hint.clone(),
            Self::TooMany { .. } | Self::Missing(_) => None,
        }
    }
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMany { given, most: 0 } => {
                write!(formatter, "takes no arguments, but was given {given}")
            }
            Self::TooMany { given, most } => {
                let plural = if *most == 1 { "" } else { "s" };
                write!(formatter, "takes at most {most} argument{plural}, but was given {given}")
            }
            Self::Missing(names) => write!(formatter, "needs a value for {}", names.join(", ")),
            Self::UnknownName { name, .. } => write!(formatter, "takes no argument named `{name}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: Param = Param::required("a", Type::Any);
    const B: Param = Param::required("b", Type::Any);
    const EXTRA: Param = Param::optional("extra", Type::Any);

    #[test]
    fn a_list_is_spread_unless_it_could_be_the_only_argument() {
        assert!(Params(&[A, B]).spreads_a_list());
        assert!(!Params(&[A, EXTRA]).spreads_a_list());
        assert!(!Params(&[EXTRA]).spreads_a_list());
    }

    #[test]
    fn names_match_in_any_order() {
        assert_eq!(Params(&[A, B, EXTRA]).match_names(&["b", "a"]), Ok(vec![1, 0]));
    }

    #[test]
    fn a_missing_argument_is_named() {
        assert_eq!(Params(&[A, B]).check_count(1), Err(ArgumentError::Missing(vec!["`b`".into()])));
    }
}
