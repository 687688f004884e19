//! The `.name` or `[key]` that leads from a container to one of its members.
//!
//! Every method handles the common containers, and gives up on the rest without having done
//! anything, so that the plain definition can take over. Those with an `evaluated` parameter take
//! the key from there if the caller has evaluated it, and otherwise read it themselves.

use std::cell::{Ref, RefMut};
use std::hint::cold_path;

use super::direct::Direct;
use super::index::Index;
use super::term::Path;
use crate::eval::fast::caches::{MemberCache, NamedKey};
use crate::eval::fast::prelude::*;
use crate::eval::fast::type_check::coerce;

/// What a key means depends on the container, so a selector holds each meaning that its key has.
pub struct Selector {
    /// For a list, an array or a string.
    index: Index,
    /// For an instance whose class is known. It is `usize::MAX` otherwise.
    field: usize,
    /// For a map or any instance, if the key is a literal string.
    name: Option<Rc<NamedKey>>,
    /// For a map, if the key is a variable or another literal.
    key: Option<Direct>,
    is_dot: bool,
    is_cell: bool,
    /// Whether a null entry needs the plain definition: `map.size` may be a method, and to name a
    /// column that a record lacks is an error.
    checks_null: bool,
    /// Whether the key needs a node, so that only the methods given `evaluated` can succeed.
    pub needs_evaluation: bool,
}

/// A set of the kinds of selector below. A node that is generic over a shape has code for only those
/// kinds, and so is small enough to need no stack frame.
pub type Shape = u8;
/// `[2]`, `[i]` or `[i - 1]`.
pub const INDEXED: Shape = 1;
/// `[y * width + x]` or `[last - i]`.
pub const SCALED: Shape = 2;
/// `.name`, or the contents of a cell.
pub const NAMED: Shape = 4;

/// Lowering.
impl Selector {
    const NOTHING: Self = Self {
        index: Index::NONE,
        field: usize::MAX,
        name: None,
        key: None,
        is_dot: true,
        is_cell: false,
        checks_null: false,
        needs_evaluation: false,
    };

    pub fn of_cell() -> Self {
        Self { is_cell: true, ..Self::NOTHING }
    }

    pub fn shape(&self) -> Shape {
        match self.index.is_scaled() {
            _ if self.is_dot => NAMED,
            true => SCALED,
            false => INDEXED,
        }
    }

    pub fn for_read(lowerer: &Lowerer, place: &Place) -> Self {
        Self::new(lowerer, place, None)
    }

    /// `stored` is the type of the values that will be stored.
    pub fn for_write(lowerer: &Lowerer, place: &Place, stored: &Type) -> Self {
        Self::new(lowerer, place, Some(stored))
    }

    fn new(lowerer: &Lowerer, place: &Place, stored: Option<&Type>) -> Self {
        let access = match place {
            Place::Variable(_) => return Self::NOTHING,
            &Place::Field(_, field) => return Self { field, ..Self::NOTHING },
            Place::Member(access) => access,
        };
        if let Some((index, field)) = lowerer.facts.field_of(access)
            && stored.is_none_or(|ty| !field.is_final && ty.is_subtype_of(field.ty()))
        {
            return Self { field: index, ..Self::NOTHING };
        }
        let is_dot = access.style == AccessStyle::Dot;
        let may_be_column = lowerer.environment.records.is_data;
        if let Some(name) = access.key.as_text() {
            let name = lowerer.substitutes.intern(name);
            let is_method = builtins::method(&Type::Map, &name).is_some_and(|it| !it.is_added());
            let fields = match stored {
                Some(_) => MemberCache::of_assignable_field(&name),
                None => MemberCache::of_field(&name),
            };
            let mut shared = lowerer.substitutes.named_keys.borrow_mut();
            let key = Rc::new(NamedKey { key: ConstantKey::new(&name), fields });
            let name = Some(Rc::clone(shared.entry((&**access, stored.is_some())).or_insert(key)));
            let checks_null = may_be_column || (is_dot && is_method);
            return Self { name, checks_null, ..Self::NOTHING };
        }
        let key = Direct::of(lowerer, &access.key);
        let index = Index::of(lowerer, &access.key).filter(|_| !is_dot);
        let is_map = *lowerer.facts.type_of(&access.target) == Type::Map;
        let needs_evaluation = key.is_none() && (index.is_none() || is_map);
        let (index, checks_null) = (index.unwrap_or(Index::NONE), may_be_column || is_dot);
        Self { index, key, is_dot, checks_null, needs_evaluation, ..Self::NOTHING }
    }
}

/// Reading.
impl Selector {
    /// Borrows the member, without a call.
    #[inline(always)]
    pub fn borrow<'v, const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &'v Value,
    ) -> Option<Ref<'v, Value>> {
        if SHAPE == INDEXED || (SHAPE != NAMED && !self.is_dot) {
            let index = self.index.get(frame, false)?;
            let Some(list) = owner.as_list() else {
                cold_path();
                return Ref::filter_map(owner.as_array()?.objects()?, |it| it.get(index as usize))
                    .ok();
            };
            return list.item(index);
        }
        match (&self.name, owner.as_instance()) {
            (None, Some(instance)) => instance.field(self.field),
            (None, None) => owner.as_cell().filter(|_| self.is_cell)?.value(),
            (Some(name), Some(instance)) => instance.field(name.fields.cached(instance.class())?),
            (Some(name), None) => owner.as_map()?.entry(&name.key).filter(|it| self.is_data(it)),
        }
    }

    /// Copies the member with `copy`, without a call. `copy` must not look inside a container,
    /// because the owner is borrowed exclusively, which takes fewer instructions.
    #[inline(always)]
    pub fn peek<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &Value,
        copy: impl FnOnce(&Value) -> Option<Value>,
    ) -> Option<Value> {
        if SHAPE != NAMED {
            let index = self.index.get(frame, SHAPE == SCALED)?;
            let Some(list) = owner.as_list() else {
                cold_path();
                return owner.as_array()?.get_bare(index as usize);
            };
            return copy(&*list.item_mut(index)?);
        }
        match (&self.name, owner.as_instance()) {
            (None, Some(instance)) => copy(&*instance.field_mut(self.field)?),
            (None, None) => copy(&*owner.as_cell().filter(|_| self.is_cell)?.value_mut()?),
            (Some(name), Some(it)) => copy(&*it.field_mut(name.fields.cached(it.class())?)?),
            (Some(name), None) => {
                copy(&*owner.as_map()?.entry_mut(&name.key).filter(|it| self.is_data(it))?)
            }
        }
    }

    /// Reads the member, with whatever search or call that takes.
    #[inline(always)]
    pub fn get(&self, frame: &Frame, owner: &Value, evaluated: Option<&Value>) -> Option<Value> {
        if let Some(map) = owner.as_map() {
            let entry = match &self.name {
                Some(name) => map.get_and_remember(&name.key),
                None => map.get(self.key(frame, evaluated)?).ok()?,
            };
            return Some(entry.unwrap_or_default()).filter(|it| self.is_data(it));
        }
        match owner.as_instance() {
            Some(instance) => Some(instance.field(self.field(instance)?)?.clone()),
            None => element(owner, self.position(frame, evaluated)?),
        }
    }

    #[inline(always)]
    fn is_data(&self, entry: &Value) -> bool {
        !self.checks_null || !entry.is_null()
    }

    #[inline(always)]
    fn cached_field(&self, instance: &Instance) -> Option<usize> {
        self.name.as_ref().map_or(Some(self.field), |name| name.fields.cached(instance.class()))
    }

    #[inline(always)]
    fn field(&self, instance: &Instance) -> Option<usize> {
        self.name.as_ref().map_or(Some(self.field), |name| name.fields.position(instance.class()))
    }

    #[inline(always)]
    fn position(&self, frame: &Frame, evaluated: Option<&Value>) -> Option<i64> {
        match evaluated {
            Some(key) => key.as_int_or_long().filter(|_| !self.is_dot),
            None => self.index.get(frame, true),
        }
    }

    #[inline(always)]
    fn key<'a>(&'a self, frame: &'a Frame, evaluated: Option<&'a Value>) -> Option<&'a Value> {
        let key = evaluated.or_else(|| self.key.as_ref()?.get(frame))?;
        (!key.is_null() && key.as_cell().is_none()).then_some(key)
    }
}

/// Writing.
impl Selector {
    /// Stores a value in the member, or else returns the value.
    #[inline(always)]
    pub fn put(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        value: Value,
    ) -> Option<Value> {
        if let Some(list) = owner.as_list() {
            let Some(index) = self.position(frame, evaluated) else { return Some(value) };
            return list.replace(index, value);
        }
        if let Some(instance) = owner.as_instance().filter(|_| self.name.is_none()) {
            return instance.replace(self.field, value);
        }
        match owner.as_array() {
            Some(array) if let Some(index) = self.position(frame, evaluated) => {
                array.replace(in_array(array, index), value)
            }
            _ => self.put_by_key(owner, self.key(frame, evaluated), value),
        }
    }

    #[inline(never)]
    fn put_by_key(&self, owner: &Value, key: Option<&Value>, mut value: Value) -> Option<Value> {
        match (owner.as_map(), &self.name, key) {
            (Some(map), Some(name), _) => map.put_constant(&name.key, value),
            (Some(map), None, Some(key)) => map.put(key, value),
            (None, Some(name), _)
                if let Some(instance) = owner.as_instance()
                    && let Some(index) = name.fields.position(instance.class())
                    && let ty = instance.class().fields[index].ty()
                    && (value.fits(ty) || coerce(&mut value, ty)) =>
            {
                instance.replace(index, value)
            }
            _ => Some(value),
        }
    }

    /// Stores a scalar over another of the same type, without a call.
    #[inline(always)]
    pub fn put_scalar<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &Value,
        scalar: &Value,
    ) -> Option<()> {
        let mut old = if SHAPE == NAMED {
            owner.as_instance().and_then(|it| it.field_mut(self.cached_field(it)?))?
        } else {
            let index = self.index.get(frame, false)?;
            if let Some(array) = owner.as_array() {
                return array.set_bare(index as usize, scalar).then_some(());
            }
            owner.as_list()?.item_mut(index)?
        };
        let new = ManuallyDrop::new(scalar.copy_if_scalar().filter(|it| it.has_the_kind_of(&old))?);
        mem::forget(mem::replace(&mut *old, ManuallyDrop::into_inner(new)));
        Some(())
    }

    /// Lets `change` alter an existing member in place. It must keep the member's type, and must
    /// neither store a container nor look inside one.
    #[inline(always)]
    pub fn change<T>(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        change: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        let Some(array) = owner.as_array() else {
            return change(&mut *self.borrow_mut(frame, owner, evaluated)?);
        };
        let index = in_array(array, self.position(frame, evaluated)?);
        let mut element = ManuallyDrop::new(array.get_bare(index)?);
        change(&mut element).filter(|_| array.set_bare(index, &element))
    }

    #[inline(always)]
    fn borrow_mut<'v>(
        &self,
        frame: &Frame,
        owner: &'v Value,
        evaluated: Option<&Value>,
    ) -> Option<RefMut<'v, Value>> {
        match (&self.name, owner.as_instance()) {
            (None, Some(instance)) => instance.field_mut(self.field),
            (None, None) if let Some(list) = owner.as_list() => {
                list.item_mut(self.position(frame, evaluated)?)
            }
            (None, None) => owner.as_map()?.find_mut(self.key(frame, evaluated)?),
            (Some(name), Some(instance)) => {
                instance.field_mut(name.fields.cached(instance.class())?)
            }
            (Some(name), None) => owner.as_map()?.entry_mut(&name.key),
        }
    }
}

/// The item of a list or an array, or the character of a string, at an index that is in range.
#[inline(always)]
pub fn element(owner: &Value, index: i64) -> Option<Value> {
    if let Some(list) = owner.as_list() {
        return list_item(list, index);
    }
    match owner.as_string() {
        Some(text) => Some(Str::from_unit(text.unit(from_start(index, || text.size()))?).into()),
        None => owner.as_array().and_then(|array| array.get(in_array(array, index))),
    }
}

#[inline(always)]
pub fn list_item(list: &List, index: i64) -> Option<Value> {
    list.item_mut(index).map(|item| item.clone()).or_else(|| shared_item(list, index))
}

/// An item that `item_mut` cannot reach, because the list shares its items or is borrowed.
#[inline(never)]
fn shared_item(list: &List, index: i64) -> Option<Value> {
    list.get(from_start(index, || list.len()))
}

#[inline(always)]
fn in_array(array: &Array, index: i64) -> usize {
    from_start(index, || array.len())
}

/// A negative index counts from the end. One that is before the start becomes too large to exist.
#[inline(always)]
fn from_start(index: i64, len: impl FnOnce() -> usize) -> usize {
    let position = if index < 0 {
        cold_path();
        index + len() as i64
    } else {
        index
    };
    usize::try_from(position as u64).unwrap_or(usize::MAX)
}
