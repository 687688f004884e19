//! `Builtin`, the row that holds every fact about one built-in, and the macro that declares rows.

use std::cmp::Ordering;

use super::call::Call;
use super::flow::Flow;
use super::receiver::Receiver;
use crate::language::types::{Param, Type};
use crate::runtime::value::{Result, Runtime, Sequence, Value};

/// Declares built-ins.
///
/// ```text
/// /// The sentence that documents it.
/// fn Receiver.name(required: Int, optional?: Int) -> Int = Sink(body), pure, alias(&["other"]);
/// example "a script" => "what it shows";
/// ```
///
/// The body comes in one of the roles of [`Body`]. The facts after it are the `const` methods of
/// [`Builtin`], and leaving one out is always safe.
macro_rules! rows {
    ($(
        $(#[doc = $doc:literal])+
        fn $on:ident.$name:ident($($param:ident $(: $ty:ident)? $(?: $optional:ident)?),*)
            -> $returns:ident = $role:ident($body:expr) $(, $fact:ident $(($value:expr))?)*;
        example $code:literal => $shows:literal;
    )*) => {{
        use crate::language::types::Type;
        #[allow(unused_imports, reason = "not every table has a row with a flow")]
        use crate::runtime::builtins::flow::Flow;
        use crate::runtime::builtins::receiver::Receiver;
        use crate::runtime::builtins::row::{Body, Manual};
        &[$(
            Builtin::new(
                Receiver::$on,
                stringify!($name),
                const { &[$(param!($param $(: $ty)? $(?: $optional)?)),*] },
                Type::$returns,
                Manual { text: concat!($($doc),+).trim_ascii_start(), example: $code, shows: $shows },
                Body::$role($body),
            )$(.$fact($($value)?))*,
        )*]
    }};
}

#[rustfmt::skip]
macro_rules! param {
    ($name:ident: Rest) => { crate::language::types::Param::variadic(stringify!($name)) };
    ($name:ident: $ty:ident) => { crate::language::types::Param::required(stringify!($name), Type::$ty) };
    ($name:ident?: $ty:ident) => { crate::language::types::Param::optional(stringify!($name), Type::$ty) };
}

/// A built-in function or method.
pub struct Builtin {
    pub on: Receiver,
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub params: &'static [Param],
    /// The static type of the result. Here `Number` means the receiver's own numeric type.
    pub returns: Type,
    pub body: Body,
    /// Whether the built-in has no side effects, and runs no script code except the closures passed
    /// to it.
    pub is_pure: bool,
    /// Whether a closure argument may escape the call, as in `list.add{ … }`. If not, the closure
    /// is only called, either during the call or from the lazy chain that the call returns.
    pub may_keep_closure: bool,
    pub quick: Option<Quick>,
    pub flow: Option<Flow>,
    pub needs: Option<Need>,
    pub portability: Portability,
    pub quoting: Option<Quoting>,
    pub pitfalls: &'static [Pitfall],
    pub manual: Manual,
}

/// The code of a built-in, in one of the four roles that it can have in a chain of calls.
#[derive(Clone, Copy)]
pub enum Body {
    /// Takes a value and returns a value.
    Value(ValueBody),
    /// Starts a lazy chain.
    Source(fn(&mut dyn Runtime, Call) -> Result<Sequence>),
    /// Continues a lazy chain: takes the receiver's items and returns other items.
    Stage(fn(Sequence, Call) -> Result<Sequence>),
    /// Ends a lazy chain: consumes the receiver's items and returns a value.
    Sink(fn(&mut dyn Runtime, Sequence, Call) -> Result<Value>),
}

pub type ValueBody = fn(&mut dyn Runtime, Call) -> Result<Value>;

/// Identifies a built-in that has a fast path, so that the evaluator need not match on names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quick {
    Size,
    Abs,
    Sqrt,
    First,
    Last,
    Add,
    Remove,
    Get,
    Min,
    Max,
    Each,
    Map,
    MapWithIndex,
    Filter,
    Reduce,
    Sum,
    Count,
    Find,
    Collect,
    Limit,
    /// Returns `answer` at the first item whose predicate result equals `stops_at`, and otherwise
    /// `!answer`.
    Search {
        stops_at: bool,
        answer: bool,
    },
}

impl Quick {
    /// For `min` and `max`, how the item that they return compares with the others.
    pub fn wanted_order(self) -> Option<Ordering> {
        match self {
            Self::Min => Some(Ordering::Less),
            Self::Max => Some(Ordering::Greater),
            _ => None,
        }
    }
}

/// The capability that a built-in needs from the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Input,
    Clock,
    Random,
    Files,
    Environment,
    ErrorOutput,
    Exit,
    Debugger,
}

/// Whether Jactl on the JVM has the built-in too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portability {
    Jactl,
    /// Only this implementation has it, so any name that a script or a host declares takes
    /// precedence.
    Added,
    /// Jactl has it, but without its last parameter, as with the closure of `sum{ it.price }`.
    Extended,
    /// Jactl has it, but requires its first parameter, as with the initial value of `reduce`.
    Shortened,
}

/// A built-in that prints the source text of its argument, so the analysis must rewrite its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Assertion,
    Show,
}

/// A common mistake with a built-in, which the analysis warns about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pitfall {
    /// `lines.filter{ /x/ }`, where the regex is only a string, and so always true.
    RegexAsTest,
    /// `words.sort{ it.size() }`, where a comparator is needed.
    KeyAsComparator,
    /// `[1, 2, 1].unique()`, which drops only neighbours.
    DistantRepeats,
    /// `name.split('.')` or `split('|')`, where the separator is a regex.
    RegexAsSeparator,
    /// `list.sort()` as a statement, as if it changed the list.
    DroppedResult,
    /// `list.size > 1`, as if it were a field.
    NotCalled,
}

/// What the documentation says of a built-in.
#[derive(Clone, Copy)]
pub struct Manual {
    pub text: &'static str,
    /// A short script that uses the built-in.
    pub example: &'static str,
    /// What `println` shows for the example's value.
    pub shows: &'static str,
}

/// The builder methods with which a row states its facts.
impl Builtin {
    pub(super) const fn new(
        on: Receiver,
        name: &'static str,
        params: &'static [Param],
        returns: Type,
        manual: Manual,
        body: Body,
    ) -> Self {
        Self {
            on,
            name,
            aliases: &[],
            params,
            returns,
            body,
            is_pure: false,
            may_keep_closure: true,
            quick: None,
            flow: None,
            needs: None,
            portability: Portability::Jactl,
            quoting: None,
            pitfalls: &[],
            manual,
        }
    }

    pub(super) const fn alias(mut self, names: &'static [&'static str]) -> Self {
        self.aliases = names;
        self
    }

    pub(super) const fn pure(mut self) -> Self {
        self.is_pure = true;
        self
    }

    pub(super) const fn only_calls(mut self) -> Self {
        self.may_keep_closure = false;
        self
    }

    pub(super) const fn quick(mut self, node: Quick) -> Self {
        self.quick = Some(node);
        self
    }

    pub(super) const fn flow(mut self, flow: Flow) -> Self {
        self.flow = Some(flow);
        self
    }

    pub(super) const fn needs(mut self, need: Need) -> Self {
        (self.needs, self.is_pure) = (Some(need), false);
        self
    }

    pub(super) const fn added(mut self) -> Self {
        self.portability = Portability::Added;
        self
    }

    pub(super) const fn extended(mut self) -> Self {
        self.portability = Portability::Extended;
        self
    }

    pub(super) const fn shortened(mut self) -> Self {
        self.portability = Portability::Shortened;
        self
    }

    pub(super) const fn quotes(mut self, quoting: Quoting) -> Self {
        self.quoting = Some(quoting);
        self
    }

    pub(super) const fn warns(mut self, pitfalls: &'static [Pitfall]) -> Self {
        self.pitfalls = pitfalls;
        self
    }
}

impl Builtin {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    pub fn is_added(&self) -> bool {
        self.portability == Portability::Added
    }

    /// The error message if `--portable` forbids a call with `given` arguments.
    pub fn portability_error(&self, given: usize) -> Option<String> {
        let addition = match (self.portability, self.params.last()) {
            (Portability::Added, _) => format!("`{}`", self.name),
            (Portability::Extended, Some(last)) if given >= self.params.len() => {
                format!("the `{}` of `{}`", last.name, self.name)
            }
            (Portability::Shortened, _) if given < self.params.len() => {
                format!("`{}` without `{}`", self.name, self.params[0].name)
            }
            _ => return None,
        };
        Some(format!("{addition} is not in Jactl 2.9.2, so --portable forbids it"))
    }

    /// The hint for a call with wrong arguments, which shows the example.
    #[cold]
    pub fn usage_hint(&self) -> String {
        format!("it is used like this: `{}`", self.manual.example)
    }
}
