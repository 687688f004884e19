//! Values as the host sees them: plain data, copied in and out.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use super::Error;
use crate::java::number::Decimal;
use crate::java::text::surrogate;
use crate::runtime::value::display::{abbreviate, append_scalar};
use crate::runtime::value::limits::{MAX_ALLOCATION, check_bytes, count_work};
use crate::runtime::value::{self as inner, Map, View, fail};

/// The deepest data that a script may hand to the host. The host's code walks and drops a `Value`
/// recursively, perhaps on a small stack.
const MAX_DEPTH: usize = 500;

/// A value that is passed to a script or returned from one. It is a deep copy, so it shares nothing
/// with the script.
///
/// When a script returns a value, a byte becomes an `Int`, an array a `List`, an instance a `Map`
/// of its fields, and a date or function its text. Data nested more than 500 deep is an error.
///
/// ```
/// let value = jactl::Engine::new().eval("[1, 2].map{ it * 1.5 }")?;
/// assert_eq!(Vec::<f64>::try_from(value)?, [1.5, 3.0]);
/// # Ok::<(), jactl::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `null`
    #[default]
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `double`.
    Double(f64),
    /// A `Decimal`, as its exact digits, such as `"19.90"`.
    Decimal(String),
    /// A `String`.
    String(String),
    /// A `List`.
    List(Vec<Value>),
    /// A `Map`, as its keys and values in order.
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// Copies an internal value, and fails if the copy would take more than `limit` bytes.
    pub(super) fn from_inner(value: &inner::Value, limit: usize) -> inner::Result<Self> {
        Copier { bytes: 0, limit: limit.min(MAX_ALLOCATION) }.copy(value, 0)
    }

    pub(super) fn to_inner(&self) -> inner::Result<inner::Value> {
        Ok(match self {
            Self::Null => inner::Value::NULL,
            Self::Boolean(truth) => (*truth).into(),
            Self::Int(number) => (*number).into(),
            Self::Long(number) => (*number).into(),
            Self::Double(number) => (*number).into(),
            Self::Decimal(digits) => match Decimal::parse(digits) {
                Some(number) => number.into(),
                None => fail!("'{}' is not a decimal number", abbreviate(digits)),
            },
            Self::String(text) => (*surrogate::import(text)).into(),
            Self::List(items) => {
                items.iter().map(Self::to_inner).collect::<inner::Result<Vec<_>>>()?.into()
            }
            Self::Map(entries) => {
                let map = Map::with_capacity(entries.len());
                for (key, value) in entries {
                    map.insert_while_new(key.to_inner()?, value.to_inner()?)?;
                }
                map.into()
            }
        })
    }

    fn is_not(&self, wanted: &str) -> Error {
        let found = match self {
            Self::Null => "null",
            Self::Boolean(_) => "a boolean",
            Self::Int(_) => "an int",
            Self::Long(_) => "a long",
            Self::Double(_) => "a double",
            Self::Decimal(_) => "a Decimal",
            Self::String(_) => "a String",
            Self::List(_) => "a List",
            Self::Map(_) => "a Map",
        };
        Error::new(format!("expected {wanted}, but found {found}"))
    }

    fn into_entries<T, All>(self) -> Result<All, Error>
    where
        T: TryFrom<Self, Error: Into<Error>>,
        All: FromIterator<(String, T)>,
    {
        let Self::Map(entries) = self else { return Err(self.is_not("a Map")) };
        entries
            .into_iter()
            .map(|(key, value)| Ok((key.try_into()?, value.try_into().map_err(Into::into)?)))
            .collect()
    }

    fn of_entries<K: Into<Self>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

/// Copies internal values within a size limit. Data that shares its parts can be exponentially
/// larger when copied as a tree.
struct Copier {
    bytes: usize,
    limit: usize,
}

impl Copier {
    fn copy(&mut self, value: &inner::Value, depth: usize) -> inner::Result<Value> {
        self.count(size_of::<Value>())?;
        if depth > MAX_DEPTH {
            fail!("this data contains itself, or is nested more than {MAX_DEPTH} deep");
        }
        Ok(match value.view() {
            View::Null => Value::Null,
            View::Boolean(truth) => Value::Boolean(truth),
            View::Byte(number) => Value::Int(number.into()),
            View::Int(number) => Value::Int(number),
            View::Long(number) => Value::Long(number),
            View::Double(number) => Value::Double(number),
            View::Decimal(_) => Value::Decimal(self.text(value)?),
            View::String(_) | View::Temporal(_) | View::Function(_) => {
                Value::String(self.text(value)?)
            }
            View::List(list) => self.items(list.items().iter().cloned(), depth + 1)?,
            View::Array(array) => self.items(array.iter(), depth + 1)?,
            View::Map(map) => self.entries(map.entries(), depth + 1)?,
            View::Instance(instance) => self.entries(
                instance.entries().map(|(name, it)| (name.clone().into(), it)),
                depth + 1,
            )?,
        })
    }

    fn count(&mut self, bytes: usize) -> inner::Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        check_bytes(self.bytes, self.limit)?;
        count_work(1)
    }

    fn text(&mut self, value: &inner::Value) -> inner::Result<String> {
        let mut text = String::new();
        append_scalar(&mut text, value);
        self.count(text.len())?;
        Ok(surrogate::export(&text).into_owned())
    }

    fn items(
        &mut self,
        items: impl IntoIterator<Item = inner::Value>,
        depth: usize,
    ) -> inner::Result<Value> {
        items
            .into_iter()
            .map(|item| self.copy(&item, depth))
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn entries(
        &mut self,
        entries: impl Iterator<Item = (inner::Value, inner::Value)>,
        depth: usize,
    ) -> inner::Result<Value> {
        let pairs =
            entries.map(|(key, value)| Ok((self.copy(&key, depth)?, self.copy(&value, depth)?)));
        pairs.collect::<Result<_, _>>().map(Value::Map)
    }
}

macro_rules! into_value {
    ($($ty:ty => $variant:ident,)*) => {$(
        impl From<$ty> for Value {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

into_value! {
    bool => Boolean,
    i32 => Int,
    i64 => Long,
    f64 => Double,
    &str => String,
    String => String,
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Null
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<K: Into<Self>, V: Into<Self>, S> From<HashMap<K, V, S>> for Value {
    fn from(entries: HashMap<K, V, S>) -> Self {
        Self::of_entries(entries)
    }
}

impl<K: Into<Self>, V: Into<Self>> From<BTreeMap<K, V>> for Value {
    fn from(entries: BTreeMap<K, V>) -> Self {
        Self::of_entries(entries)
    }
}

macro_rules! try_from_value {
    ($($ty:ty, $wanted:literal { $($pattern:pat $(if let $bound:pat = $guard:expr)? => $result:expr,)* })*) => {$(
        impl TryFrom<Value> for $ty {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self, Error> {
                match value {
                    $($pattern $(if let $bound = $guard)? => Ok($result),)*
                    other => Err(other.is_not($wanted)),
                }
            }
        }
    )*};
}

try_from_value! {
    bool, "a boolean" {
        Value::Boolean(truth) => truth,
    }
    i32, "a whole number that fits in an int" {
        Value::Int(number) => number,
        Value::Long(long) if let Ok(number) = i32::try_from(long) => number,
    }
    i64, "a whole number" {
        Value::Int(number) => number.into(),
        Value::Long(number) => number,
    }
    f64, "a number" {
        Value::Int(number) => number.into(),
        Value::Long(number) => number as f64,
        Value::Double(number) => number,
        Value::Decimal(ref digits) if let Ok(number) = digits.parse() => number,
    }
    String, "a String" {
        Value::String(text) => text,
    }
}

impl<T: TryFrom<Value, Error: Into<Error>>> TryFrom<Value> for Vec<T> {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self, Error> {
        let Value::List(items) = value else { return Err(value.is_not("a List")) };
        items.into_iter().map(|item| item.try_into().map_err(Into::into)).collect()
    }
}

impl<T: TryFrom<Value, Error: Into<Error>>, S: BuildHasher + Default> TryFrom<Value>
    for HashMap<String, T, S>
{
    type Error = Error;

    fn try_from(value: Value) -> Result<Self, Error> {
        value.into_entries()
    }
}

impl<T: TryFrom<Value, Error: Into<Error>>> TryFrom<Value> for BTreeMap<String, T> {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self, Error> {
        value.into_entries()
    }
}
