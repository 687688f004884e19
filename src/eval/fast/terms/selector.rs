//! The `.name` or `[key]` that leads from a container to one of its members.
//!
//! The methods handle the common containers. On anything else they fail with no side effects, so
//! that the general evaluator can take over. A method with an `evaluated` parameter uses that as
//! the key if the caller has evaluated it, and otherwise reads the key itself.

use std::cell::{Ref, RefMut};

use super::direct::Direct;
use super::index::Index;
use super::term::Term;
use crate::eval::fast::prelude::*;
use crate::runtime::value::{MemberCache, MemberKind, NamedKey};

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
    pub shape: Shape,
}

/// A kind of selector, or a bit set of kinds. A node that takes one as a const parameter contains
/// code for only those kinds, and so needs no native stack frame.
pub type Shape = u8;
/// An index that is a constant, or a variable with a constant offset: `[2]`, `[i]` or `[i - 1]`.
pub const INDEXED: Shape = 1;
/// An index with a product or two variables, as in `[y * width + x]` or `[last - i]`.
pub const SCALED: Shape = 2;
/// `.name`. It also covers reading a variable out of the cell that it shares with closures.
pub const NAMED: Shape = 4;
/// A variable or a constant as the key of a map: `.(key)`, or `[key]` on what is proven to be one.
pub const HASHED: Shape = 8;
/// A key that the selector cannot read by itself, as in `xs[f(i)]`, so the caller must evaluate it.
pub const EVALUATED: Shape = 16;
/// An `INDEXED` store to what is proven to be an array of primitives.
pub const UNBOXED: Shape = 32;
pub const ANY: Shape = Shape::MAX;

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
        shape: NAMED,
    };

    pub fn of_cell() -> Self {
        Self { is_cell: true, ..Self::NOTHING }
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
            let kind = stored.map_or(MemberKind::Field, |_| MemberKind::AssignableField);
            let fields = MemberCache::new(&name, kind);
            let mut shared = lowerer.substitutes.named_keys.borrow_mut();
            let key = Rc::new(NamedKey { key: ConstantKey::new(&name), fields });
            let name = Some(Rc::clone(shared.entry((&**access, stored.is_some())).or_insert(key)));
            let checks_null = may_be_column || (is_dot && is_method);
            return Self { name, checks_null, ..Self::NOTHING };
        }
        let key = Direct::of(lowerer, &access.key);
        let index = Index::of(lowerer, &access.key).filter(|_| !is_dot);
        let is_map = *lowerer.facts.type_of(&access.target) == Type::Map;
        let shape = match (&index, &key) {
            (Some(index), _) if !is_map => [INDEXED, SCALED][usize::from(index.is_scaled())],
            (_, Some(_)) => HASHED,
            (_, None) => EVALUATED,
        };
        let (index, checks_null) = (index.unwrap_or(Index::NONE), may_be_column || is_dot);
        Self { index, key, is_dot, checks_null, shape, ..Self::NOTHING }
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
        if let Some(instance) = owner.as_instance() {
            return instance.field(self.cached_field(instance)?);
        }
        match &self.name {
            Some(name) => owner.as_map()?.entry(&name.key).filter(|it| self.is_data(it)),
            None => owner.as_cell().filter(|_| self.is_cell)?.value(),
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
        // `named_mut` handles an instance too, but a separate branch compiles to shorter code.
        match owner.as_instance() {
            Some(instance) => copy(&*instance.field_mut(self.cached_field(instance)?)?),
            None => copy(&*self.named_mut(owner)?),
        }
    }

    /// Mutably borrows what a `NAMED` selector selects, using only inline code.
    #[inline(always)]
    fn named_mut<'v>(&self, owner: &'v Value) -> Option<RefMut<'v, Value>> {
        if let Some(instance) = owner.as_instance() {
            return instance.field_mut(self.cached_field(instance)?);
        }
        match &self.name {
            Some(name) => owner.as_map()?.entry_mut(&name.key).filter(|it| self.is_data(it)),
            None => owner.as_cell().filter(|_| self.is_cell)?.value_mut(),
        }
    }

    #[inline(always)]
    fn cached_field(&self, instance: &Instance) -> Option<usize> {
        let Some(name) = &self.name else { return Some(self.field) };
        name.fields.cached(instance.class())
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
            None => elements::get(owner, self.position(frame, evaluated)?),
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

/// Writing the selected field or element.
impl Selector {
    /// Exchanges `value` with the selected field or element of `owner`, using only inline code. It
    /// returns `None`, having changed nothing, if the store needs a cast or the write barrier.
    #[inline(always)]
    pub fn swap<const SHAPE: Shape>(
        &self,
        frame: &Frame,
        owner: &Value,
        value: &mut Value,
    ) -> Option<()> {
        let mut member = if SHAPE == NAMED {
            // A field that is found by name may have any declared type.
            let fits = |old: &RefMut<Value>| value.is_scalar() && value.has_the_kind_of(old);
            self.named_mut(owner).filter(|old| self.name.is_none() || fits(old))?
        } else {
            let index = inlined!(|| self.index.get(frame, SHAPE == SCALED));
            if let Some(array) = owner.as_array() {
                return array.set_unboxed(index()? as usize, value).then_some(());
            }
            owner.as_list().filter(|_| SHAPE != UNBOXED)?.item_mut(index()?)?
        };
        (!owner.needs_barrier_for(value)).then(|| mem::swap(&mut *member, value))
    }

    /// Stores `value` in the selected field or element of `owner`, and returns `None` on success.
    /// Otherwise it hands the value back, for the general evaluator to store.
    #[inline(always)]
    pub fn put(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        mut value: Value,
    ) -> Option<Value> {
        if let Some(map) = owner.as_map() {
            return match &self.name {
                Some(name) => map.put_constant(&name.key, value),
                None if let Some(key) = self.key(frame, evaluated) => map.put(key, value),
                None => Some(value),
            };
        }
        if let Some(instance) = owner.as_instance() {
            let fits = |&index: &usize| {
                self.name.is_none() || coerce(&mut value, instance.class().fields[index].ty())
            };
            let Some(index) = self.field(instance).filter(fits) else { return Some(value) };
            return instance.replace(index, value);
        }
        match (owner.as_list(), owner.as_array(), self.position(frame, evaluated)) {
            (Some(list), _, Some(index)) => list.replace(index, value),
            (_, Some(array), Some(index)) => array.replace(elements::in_array(array, index), value),
            _ => Some(value),
        }
    }

    /// Lets `change` modify the selected field or element in place, if it exists. `change` must
    /// keep the value's type. It must not store a container, since the cycle collector is not told,
    /// nor look inside one, since `owner` is mutably borrowed. `SHAPE` is the selector's own if that
    /// is `INDEXED` or `NAMED`, for inline code only, or else `ANY`.
    #[inline(always)]
    pub fn change<const SHAPE: Shape, T>(
        &self,
        frame: &Frame,
        owner: &Value,
        evaluated: Option<&Value>,
        change: impl Fn(&mut Value) -> Option<T>,
    ) -> Option<T> {
        let position = inlined!(|| match SHAPE {
            INDEXED => self.index.get(frame, false),
            _ => self.position(frame, evaluated),
        });
        if SHAPE == NAMED || (SHAPE == ANY && self.shape == NAMED) {
            return change(&mut *self.named_mut(owner)?);
        }
        let member = match (owner.as_list(), owner.as_map()) {
            (Some(list), _) => list.item_mut(position()?),
            (_, Some(map)) if SHAPE == ANY => map.find_mut(self.key(frame, evaluated)?),
            _ => {
                let (array, index) = (owner.as_array()?, position()? as usize);
                let mut element = ManuallyDrop::new(array.get_unboxed(index)?);
                return change(&mut element).filter(|_| array.set_unboxed(index, &element));
            }
        };
        change(&mut *member?)
    }
}
