//! [`Shape`], the inferred type of a value and of its contents, and the operations on shapes.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::java::text::Str;
use crate::language::ir::{BuiltinId, FunctionId, Literal};
use crate::language::syntax::ast::Name;
use crate::language::types::Type;
use crate::runtime::value::{Value, View};

/// A shape with more nodes than this loses its contents when it is nested or joined. That bounds
/// the cost of every operation, also for a script such as `x = [x, x]`.
const MAX_SIZE: usize = 200;

/// What is inferred about a value. The default shape is that of a variable for which no value has
/// been seen yet.
#[derive(Clone, Default)]
pub struct Shape {
    /// `None` if no value but null has been seen, and `Any` for a mixture or an unknown value.
    ty: Option<Type>,
    /// Whether the value always has that type, or is null. If not, the type is only likely.
    is_certain: bool,
    /// Whether the types of the items are certain too. That holds only for a list that no variable
    /// has held, since any alias could add an item of another type.
    is_fresh: bool,
    contents: Option<Rc<Contents>>,
    /// The number of shapes in `contents`, at any depth.
    size: usize,
}

pub(super) enum Contents {
    /// The items of a list of any length.
    Items(Shape),
    /// The items of a short list, by position, as in `[name, count]`.
    Tuple(Vec<Shape>),
    /// A map's keys, all of its values, and the values of the keys that the script spells out.
    Entries {
        key: Shape,
        value: Shape,
        named: BTreeMap<Name, Shape>,
    },
    Function(FunctionId),
    Builtin(BuiltinId),
    /// What a global holds at the time of the analysis, as in the REPL.
    Value(Value),
}

impl From<&Type> for Shape {
    fn from(ty: &Type) -> Self {
        Self { ty: Some(ty.stored()), is_certain: !ty.is_any(), ..Self::default() }
    }
}

/// Constructors.
impl Shape {
    pub(super) fn unknown() -> Self {
        Self::from(&Type::Any)
    }

    /// The shape of null, and of an expression such as `return` that gives no value.
    pub(super) fn null() -> Self {
        Self { is_certain: true, ..Self::default() }
    }

    pub(super) fn with_contents(ty: &Type, contents: Contents) -> Self {
        let size = match &contents {
            Contents::Items(item) => item.size + 1,
            Contents::Tuple(items) => items.iter().map(|it| it.size + 1).sum(),
            Contents::Entries { key, value, named } => {
                named.values().chain([key, value]).map(|it| it.size + 1).sum()
            }
            Contents::Function(_) | Contents::Builtin(_) | Contents::Value(_) => 0,
        };
        Self { contents: Some(Rc::new(contents)), size, is_fresh: true, ..ty.into() }
    }

    pub(super) fn of_value(value: Value) -> Self {
        if value.is_null() || value.is_absent() {
            return Self::default();
        }
        Self::with_contents(&value.ty(), Contents::Value(value)).uncertain()
    }

    pub(super) fn list(item: Self) -> Self {
        Self::with_contents(&Type::List, Contents::Items(item.bounded()))
    }

    pub(super) fn tuple(items: Vec<Self>) -> Self {
        match items.len() {
            2..=8 => {
                let items = items.into_iter().map(Self::bounded).collect();
                Self::with_contents(&Type::List, Contents::Tuple(items))
            }
            _ => Self::list(Self::join_all(&items)),
        }
    }

    /// A map from its entries: for each, the key's text if it is a literal, the key and the value.
    pub(super) fn map(entries: impl IntoIterator<Item = (Option<Str>, Self, Self)>) -> Self {
        let (mut key, mut value, mut named) = (Self::default(), Self::default(), BTreeMap::new());
        for (name, entry_key, entry_value) in entries {
            (key, value) = (key.join(&entry_key), value.join(&entry_value));
            named.extend(name.map(|name| (name.as_str().into(), entry_value.bounded())));
        }
        Self::with_contents(&Type::Map, Contents::Entries { key, value, named })
    }

    fn bounded(self) -> Self {
        if self.size > MAX_SIZE { Self { contents: None, size: 0, ..self } } else { self }
    }

    pub(super) fn uncertain(self) -> Self {
        self.certain_only_if(false)
    }

    pub(super) fn certain_only_if(self, condition: bool) -> Self {
        Self { is_certain: self.is_certain && condition, ..self }
    }

    /// The shape once other code may hold a reference to the value.
    pub(super) fn aliased(self) -> Self {
        Self { is_fresh: false, ..self }
    }

    /// Replaces the inferred type by a proven one, and keeps the contents if the two agree.
    pub(super) fn proven_to_be(self, ty: &Type) -> Self {
        match ty.stored() {
            Type::Any => self,
            ty if self.ty.as_ref() == Some(&ty) => {
                Self { is_certain: true, is_fresh: self.is_fresh && self.is_certain, ..self }
            }
            ty => Self::from(&ty),
        }
    }
}

/// Queries.
impl Shape {
    /// The certain or likely type, or `Any` if there is neither.
    pub fn ty(&self) -> &Type {
        self.ty.as_ref().unwrap_or(&Type::Any)
    }

    /// Whether [`ty`](Self::ty) is a specific type, and holds on every run.
    pub fn is_certain(&self) -> bool {
        self.is_certain && !self.ty().is_any()
    }

    /// Whether no value but null has been seen.
    pub(super) fn is_empty(&self) -> bool {
        self.ty.is_none()
    }

    pub(super) fn is_function(&self) -> bool {
        *self.ty() == Type::Function
    }

    pub(super) fn contents(&self) -> Option<&Contents> {
        self.contents.as_deref()
    }

    /// Up to `limit` of the keys that a map is known to have, each with the type of its value.
    pub fn keys(&self, limit: usize) -> Vec<(Str, Type)> {
        match self.contents() {
            Some(Contents::Entries { named, .. }) => named
                .iter()
                .take(limit)
                .map(|(key, it)| (Str::from(&**key), it.ty().clone()))
                .collect(),
            Some(Contents::Value(value)) if let Some(map) = value.as_map() => {
                let entries = map.entries().take(limit);
                entries.filter_map(|(key, it)| Some((key.as_string()?.clone(), it.ty()))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The shape of what a `for` loop or a method such as `map` takes from this value.
    pub(super) fn item(&self) -> Self {
        let item = match (self.ty(), self.contents()) {
            _ if self.is_empty() => Self::default(),
            (Type::String, _) => Self::from(&Type::String),
            (Type::Array(element), _) => Self::from(&**element),
            (ty, _) if ty.is_numeric() => Self::from(&Type::Int),
            (Type::Map, _) => Self::tuple(self.key_and_value().into()),
            (_, Some(Contents::Items(item))) => item.clone().certain_only_if(self.is_fresh),
            (_, Some(Contents::Tuple(all))) => Self::join_all(all).certain_only_if(self.is_fresh),
            (_, Some(Contents::Value(_))) => self.at(Some(&Literal::Int(0))),
            _ => Self::unknown(),
        };
        item.aliased().certain_only_if(self.is_certain)
    }

    /// The likely shapes of a map's keys and values.
    pub(super) fn key_and_value(&self) -> [Self; 2] {
        let first_entry = |value: &Value| value.as_map()?.entries().next();
        let pair = match self.contents() {
            Some(Contents::Entries { key, value, .. }) => [key.clone(), value.clone()],
            Some(Contents::Value(map)) if let Some((key, value)) = first_entry(map) => {
                [key, value].map(Self::of_value)
            }
            _ => [Self::unknown(), Self::unknown()],
        };
        pair.map(Self::uncertain)
    }

    /// The likely shape of `value[key]`. The key is given if it is a literal.
    pub(super) fn at(&self, key: Option<&Literal>) -> Self {
        let known = match (self.contents(), key) {
            (Some(Contents::Tuple(items)), Some(Literal::Int(index))) => {
                usize::try_from(*index).ok().and_then(|index| items.get(index).cloned())
            }
            (Some(Contents::Entries { named, .. }), Some(Literal::String(name))) => {
                named.get(name.as_str()).cloned()
            }
            (Some(Contents::Value(owner)), Some(key)) => {
                Some(value_at(owner, key).map_or_else(Self::unknown, Self::of_value))
            }
            _ => None,
        };
        let any = || match (self.ty(), key) {
            (Type::Map, _) => self.key_and_value()[1].clone(),
            (_, Some(Literal::String(_))) if !self.is_empty() => Self::unknown(),
            _ => self.item(),
        };
        known.unwrap_or_else(any).uncertain()
    }
}

/// Joins: the shape of a value that may come from any of several places.
impl Shape {
    pub(super) fn join_all<'a>(shapes: impl IntoIterator<Item = &'a Self>) -> Self {
        shapes.into_iter().fold(Self::null(), |all, shape| all.join(shape))
    }

    pub(super) fn join(&self, other: &Self) -> Self {
        let joined = match (&self.ty, &other.ty) {
            (None, _) => other.clone().bounded(),
            (_, None) => self.clone().bounded(),
            (Some(ty), Some(same)) if ty == same => match self.join_contents(other) {
                Some(contents) => {
                    let is_fresh = self.is_fresh && other.is_fresh;
                    Self { is_fresh, ..Self::with_contents(ty, contents).bounded() }
                }
                None => ty.into(),
            },
            (Some(one), Some(other)) if one.is_numeric() && other.is_numeric() => {
                Self::from(&Type::Number)
            }
            (Some(one), Some(other)) => Self::from(&one.common(other)),
        };
        joined.certain_only_if(self.is_certain && other.is_certain)
    }

    fn join_contents(&self, other: &Self) -> Option<Contents> {
        use Contents::{Entries, Function, Items, Tuple, Value};

        Some(match (self.contents()?, other.contents()?) {
            _ if self.size.max(other.size) > MAX_SIZE => return None,
            (Function(one), Function(other)) if one == other => Function(*one),
            (Value(value), _) => Value(value.clone()),
            (Tuple(one), Tuple(other)) if one.len() == other.len() => {
                Tuple(one.iter().zip(other).map(|(one, other)| one.join(other)).collect())
            }
            (Items(_) | Tuple(_), Items(_) | Tuple(_)) => Items(self.item().join(&other.item())),
            (Entries { key, value, named }, Entries { key: k, value: v, named: more }) => {
                let mut named = named.clone();
                for (name, shape) in more {
                    let entry = named.entry(name.clone()).or_default();
                    *entry = entry.join(shape);
                }
                Entries { key: key.join(k), value: value.join(v), named }
            }
            _ => return None,
        })
    }
}

fn value_at(owner: &Value, key: &Literal) -> Option<Value> {
    match (owner.view(), key) {
        (View::Map(map), _) => map.get(&key.into()).ok()?,
        (View::List(list), Literal::Int(index)) => list.get(usize::try_from(*index).ok()?),
        (View::Instance(instance), Literal::String(name)) => {
            instance.entries().find(|(field, _)| *field == name).map(|(_, value)| value)
        }
        _ => None,
    }
}
