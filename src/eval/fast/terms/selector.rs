//! The `.name` or `[key]` that leads from a container to one of its members.
//!
//! The methods handle the common containers. On anything else they fail with no side effects, so
//! that the general evaluator can take over. A method with an `evaluated` parameter uses that as
//! the key if the caller has evaluated it, and otherwise reads the key itself.

use std::cell::{Ref, RefMut};
use std::hint::cold_path;

use super::direct::Direct;
use super::elements::{change_element, element, in_array};
use super::index::Index;
use super::term::Path;
use crate::eval::fast::caches::{MemberCache, NamedKey};
use crate::eval::fast::prelude::*;
use crate::eval::fast::type_check::coerce;

/// The `.name` or `[key]` of an access. The container's type may be unknown until run time, so the
/// key is prepared in each form that may be needed: as a list index, a field position and a map
/// key.
pub struct Selector {
    /// The key as an index into a list, an array or a string, or `Index::NONE` if it has no such
    /// form.
    index: Index,
    /// The field's position, if the instance's class is known at compile time, or else
    /// `usize::MAX`.
    field: usize,
    /// If the key is a literal string, the inline caches for finding it in a map or an instance.
    name: Option<Rc<NamedKey>>,
    /// The key for a lookup in a map, if it is a variable or a literal other than a string.
    key: Option<Direct>,
    is_dot: bool,
    is_cell: bool,
    /// Whether a map lookup that gives null must be redone by the general evaluator, because a
    /// missing key may not mean null: `map.size` may be a method, and a missing column is an error.
    checks_null: bool,
    /// Whether the key is too complex for the selector to read by itself, as in `xs[f(i)]`. The
    /// caller must then evaluate it, and pass it as the `evaluated` argument.
    pub needs_evaluation: bool,
}

/// A bit set of the kinds of selector: `INDEXED`, `SCALED` and `NAMED`. A node that takes one as a
/// const parameter contains code for only those kinds, and so needs no native stack frame.
pub type Shape = u8;
/// The kind of selector whose index is a constant, or a variable with an optional constant offset:
/// `[2]`, `[i]` or `[i - 1]`.
pub const INDEXED: Shape = 1;
/// The kind of selector whose index has a product, a negated variable or two variables, as in
/// `[y * width + x]` or `[last - i]`.
pub const SCALED: Shape = 2;
/// The kind of selector that is written `.name`. It also covers reading a variable out of the cell
/// that it shares with closures.
pub const NAMED: Shape = 4;
/// Any kind of selector, with a key that the caller has evaluated.
pub const EVALUATED: Shape = INDEXED | SCALED | NAMED;

/// Building a selector from the resolved tree.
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

    /// Builds the selector for assigning to `place`. `stored` is the static type of the assigned
    /// values, which decides whether a typed field can be written without a cast.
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

/// Reading the selected field or element.
impl Selector {
    /// Borrows the selected field or element of `owner`, using only inline code. Returns `None` if
    /// that is not enough, as on a miss in an inline cache.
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

    /// Copies the selected field or element with `copy`, using only inline code, or returns `None`.
    /// `owner` is borrowed mutably, which takes fewer instructions than a shared borrow, so `copy`
    /// must not look inside a container: it might be `owner` itself.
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
                return owner.as_array()?.get_unboxed(index as usize);
            };
            return copy(&*list.item_mut(index)?);
        }
        // A field of a known class is copied apart from the rest, which gives it shorter code.
        match (&self.name, owner.as_instance()) {
            (None, Some(instance)) => copy(&*instance.field_mut(self.field)?),
            _ => copy(&*self.named_mut(owner)?),
        }
    }

    /// Mutably borrows what a `NAMED` selector selects, using only inline code.
    #[inline(always)]
    fn named_mut<'v>(&self, owner: &'v Value) -> Option<RefMut<'v, Value>> {
        match (&self.name, owner.as_instance()) {
            (None, Some(instance)) => instance.field_mut(self.field),
            (None, None) => owner.as_cell().filter(|_| self.is_cell)?.value_mut(),
            (Some(name), Some(it)) => it.field_mut(name.fields.cached(it.class())?),
            (Some(name), None) => {
                owner.as_map()?.entry_mut(&name.key).filter(|it| self.is_data(it))
            }
        }
    }

    /// Reads the selected field or element of `owner`. Unlike `peek`, this does hash lookups and
    /// fills the inline caches. Returns `None` if the general evaluator must do the read.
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
            None => element(owner, self.position::<EVALUATED>(frame, evaluated)?),
        }
    }

    #[inline(always)]
    fn is_data(&self, entry: &Value) -> bool {
        !self.checks_null || !entry.is_null()
    }

    #[inline(always)]
    fn field(&self, instance: &Instance) -> Option<usize> {
        self.name.as_ref().map_or(Some(self.field), |name| name.fields.position(instance.class()))
    }

    #[inline(always)]
    fn position<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        evaluated: Option<&Value>,
    ) -> Option<i64> {
        match evaluated {
            Some(key) => key.as_int_or_long().filter(|_| !self.is_dot),
            None if SHAPE == NAMED => None,
            None => self.index.get(frame, SHAPE & SCALED != 0),
        }
    }

    #[inline(always)]
    fn key<'a>(&'a self, frame: &'a Frame, evaluated: Option<&'a Value>) -> Option<&'a Value> {
        let key = evaluated.or_else(|| self.key.as_ref()?.get(frame))?;
        (!key.is_null() && key.as_cell().is_none()).then_some(key)
    }
}

/// Writing the selected field or element.
impl Selector {
    /// Stores `value` in the selected field or element of `owner`, and returns `None` on success.
    /// Otherwise it hands the value back, for the general evaluator to store.
    #[inline(always)]
    pub fn put<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        value: Value,
    ) -> Option<Value> {
        if SHAPE != NAMED
            && let Some(list) = owner.as_list()
        {
            let Some(index) = self.position::<SHAPE>(frame, evaluated) else { return Some(value) };
            return list.replace(index, value);
        }
        if SHAPE & NAMED != 0
            && let Some(instance) = owner.as_instance().filter(|_| self.name.is_none())
        {
            return instance.replace(self.field, value);
        }
        match (owner.as_array(), owner.as_map()) {
            (Some(array), _) if let Some(index) = self.position::<SHAPE>(frame, evaluated) => {
                array.replace(in_array(array, index), value)
            }
            (_, Some(map))
                if self.name.is_none()
                    && let Some(key) = self.key(frame, evaluated) =>
            {
                map.put(key, value)
            }
            _ => self.put_by_name(owner, value),
        }
    }

    #[inline(never)]
    fn put_by_name(&self, owner: &Value, mut value: Value) -> Option<Value> {
        match (owner.as_map(), &self.name) {
            (Some(map), Some(name)) => map.put_constant(&name.key, value),
            (None, Some(name))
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

    /// Overwrites the selected field or element with a scalar (a value with no reference count),
    /// using only inline code. Returns `None`, having stored nothing, unless the old value has the
    /// same type.
    #[inline(always)]
    pub fn put_scalar<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &Value,
        scalar: &Value,
    ) -> Option<()> {
        let mut old = if SHAPE == NAMED {
            self.named_mut(owner)?
        } else {
            let index = self.index.get(frame, false)?;
            if let Some(array) = owner.as_array() {
                return array.set_unboxed(index as usize, scalar).then_some(());
            }
            owner.as_list()?.item_mut(index)?
        };
        let new = ManuallyDrop::new(scalar.copy_if_scalar().filter(|it| it.has_the_kind_of(&old))?);
        mem::forget(mem::replace(&mut *old, ManuallyDrop::into_inner(new)));
        Some(())
    }

    /// Lets `change` modify the selected field or element in place, if it exists. `change` must
    /// keep the value's type. It must not store a container, since the cycle collector is not told,
    /// nor look inside one, since `owner` is mutably borrowed.
    #[inline(always)]
    pub fn change<T>(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        change: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        let member = match (owner.as_list(), owner.as_map()) {
            _ if self.name.is_some() || owner.as_instance().is_some() => self.named_mut(owner),
            (Some(list), _) => list.item_mut(self.position::<EVALUATED>(frame, evaluated)?),
            (_, Some(map)) => map.find_mut(self.key(frame, evaluated)?),
            _ => {
                return change_element(
                    owner.as_array()?,
                    self.position::<EVALUATED>(frame, evaluated)?,
                    change,
                );
            }
        };
        change(&mut *member?)
    }

    /// Like `change`, but uses only inline code, and only that for selectors of this shape.
    #[inline(always)]
    pub fn change_inline<const SHAPE: Shape, T>(
        &self,
        frame: &Frame,
        owner: &Value,
        change: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        if SHAPE == NAMED {
            return change(&mut *self.named_mut(owner)?);
        }
        let index = self.index.get(frame, false)?;
        match owner.as_list() {
            Some(list) => change(&mut *list.item_mut(index)?),
            None => change_element(owner.as_array()?, index, change),
        }
    }
}
