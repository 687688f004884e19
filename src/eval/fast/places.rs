//! Quick ways to reach a field or an element, for the nodes that read, store and update.

use std::mem::ManuallyDrop;

use super::context::Lowerer;
use super::member_cache::MemberCache;
use super::terms::{self, Index, Local, Term};
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::place::{Address, Place};
use crate::java::text::Str;
use crate::language::ir::{self, AccessStyle, Literal};
use crate::runtime::value::{ConstantKey, Instance, Map, Value};

/// A kind of place. It deals with the commonest targets, and gives up on the rest, having done
/// nothing, so that the plain [`Place`] can take over.
pub trait QuickPlace: 'static {
    #[inline(always)]
    fn locate(&self, plain: &Place, frame: &mut Frame) -> Flow<Address> {
        Ok(Address { target: plain.target.eval(frame)?, key: plain.key.eval(frame)? })
    }

    fn get(&self, frame: &Frame, target: &Value, key: &Value) -> Option<Value>;

    /// Gives the value back if it has not stored it.
    fn set(&self, frame: &mut Frame, at: &Address, value: Value) -> Option<Value>;
}

/// The `.x` or `[i]` that leads from a target to a place, when the key needs no evaluating.
pub trait Step: QuickPlace {
    fn look<T>(
        &self,
        frame: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T>;

    /// A copy of what takes a call to find, as an entry or a character does.
    #[inline(always)]
    fn fetch(&self, frame: &Frame, target: &Value) -> Option<Value> {
        self.get(frame, target, const { &Value::NULL })
    }

    /// Gives the value back if it has not stored it.
    fn put(&self, frame: &Frame, target: &Value, value: Value) -> Option<Value>;

    /// Lets `change` turn a number into another of the same type, where it lies.
    fn change(
        &self,
        frame: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()>;
}

/// Something to be made once the last step of its place has a type.
pub trait WithStep {
    type Output;

    fn make(self, lowerer: &mut Lowerer, target: &ir::Expr, step: impl Step) -> Self::Output;
}

/// Gives `None` for a variable, and for `target."$name"`.
pub fn with_step<W: WithStep>(
    lowerer: &mut Lowerer,
    place: &ir::Place,
    maker: W,
) -> Option<W::Output> {
    let (target, key, style) = match place {
        ir::Place::Variable(_) => return None,
        ir::Place::Field(owner, index) => return Some(maker.make(lowerer, owner, Field(*index))),
        ir::Place::Member(access) => (&access.target, &access.key, access.style),
    };
    Some(match key.as_literal() {
        Some(Literal::String(name)) => {
            let step = Named::new(&lowerer.substitutes.intern(name));
            maker.make(lowerer, target, step)
        }
        _ if style == AccessStyle::Dot => return None,
        Some(&Literal::Int(index)) => maker.make(lowerer, target, Element(index as usize)),
        _ if let Some(local) = terms::local(lowerer, key) => {
            maker.make(lowerer, target, Element(local))
        }
        _ => {
            let index = terms::index(lowerer, key);
            maker.make(lowerer, target, Element(index))
        }
    })
}

/// A variable has no operands.
pub const NOWHERE: Address = Address { target: Value::NULL, key: Value::NULL };

impl QuickPlace for Storage {
    #[inline]
    fn locate(&self, _: &Place, _: &mut Frame) -> Flow<Address> {
        Ok(NOWHERE)
    }

    #[inline]
    fn get(&self, frame: &Frame, _: &Value, _: &Value) -> Option<Value> {
        Some(frame.read(*self))
    }

    #[inline]
    fn set(&self, frame: &mut Frame, _: &Address, value: Value) -> Option<Value> {
        frame.write(*self, value);
        None
    }
}

/// A field of an instance whose class is known.
pub struct Field(usize);

impl QuickPlace for Field {
    #[inline(always)]
    fn locate(&self, plain: &Place, frame: &mut Frame) -> Flow<Address> {
        Ok(Address { target: plain.target.eval(frame)?, key: Value::NULL })
    }

    #[inline(always)]
    fn get(&self, _: &Frame, target: &Value, _: &Value) -> Option<Value> {
        Some(target.as_instance()?.get(self.0))
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, at: &Address, value: Value) -> Option<Value> {
        self.put(frame, &at.target, value)
    }
}

impl Step for Field {
    #[inline(always)]
    fn look<T>(
        &self,
        _: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        target.as_instance()?.look_at(self.0, look)
    }

    #[inline(always)]
    fn put(&self, _: &Frame, target: &Value, value: Value) -> Option<Value> {
        let Some(instance) = target.as_instance() else { return Some(value) };
        instance.replace(self.0, value)
    }

    #[inline(always)]
    fn change(
        &self,
        _: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()> {
        target.as_instance()?.change_at(self.0, change)
    }
}

/// `target.name` or `target['name']`: a field of an instance, or an entry of a map.
pub struct Named {
    key: ConstantKey,
    fields: MemberCache,
}

impl Named {
    fn new(name: &Str) -> Self {
        Self { key: ConstantKey::new(name), fields: MemberCache::of_field(name) }
    }

    #[inline]
    fn put_in_field(&self, instance: &Instance, value: Value) -> Option<Value> {
        match self.fields.position(instance.class()) {
            Some(index)
                if let field = &instance.class().fields[index]
                    && !field.is_final
                    && (field.ty().is_any() || value.is_a(field.ty())) =>
            {
                instance.replace(index, value)
            }
            _ => Some(value),
        }
    }
}

/// Where a map has null or nothing, `map.size` may still be a method, so that case is left.
impl QuickPlace for Named {
    #[inline(always)]
    fn get(&self, _: &Frame, target: &Value, _: &Value) -> Option<Value> {
        match target.as_instance() {
            Some(instance) => Some(instance.get(self.fields.position(instance.class())?)),
            None => target.as_map()?.get_and_remember(&self.key).filter(|it| !it.is_null()),
        }
    }

    #[inline(always)]
    fn set(&self, _: &mut Frame, at: &Address, value: Value) -> Option<Value> {
        match at.target.as_instance() {
            Some(instance) => self.put_in_field(instance, value),
            None => set_entry(at, value),
        }
    }
}

impl Step for Named {
    #[inline(always)]
    fn look<T>(
        &self,
        _: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        match target.as_instance() {
            Some(instance) => instance.look_at(self.fields.recall(instance.class())?, look),
            None => target.as_map()?.look_at(
                &self.key,
                #[inline(always)]
                |it| if it.is_null() { None } else { look(it) },
            ),
        }
    }

    #[inline(always)]
    fn put(&self, _: &Frame, target: &Value, value: Value) -> Option<Value> {
        match (target.as_instance(), target.as_map()) {
            (Some(instance), _) => self.put_in_field(instance, value),
            (_, Some(map)) => map.replace_constant(&self.key, value),
            _ => Some(value),
        }
    }

    #[inline(always)]
    fn change(
        &self,
        _: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()> {
        let Some(instance) = target.as_instance() else {
            return target.as_map()?.change_constant(&self.key, change);
        };
        let index = self.fields.recall(instance.class())?;
        (!instance.class().fields.get(index)?.is_final)
            .then(|| instance.change_at(index, change))?
    }
}

/// `target[key]`: an item of a list or an array, an entry of a map, or a character of a string.
pub struct Element<K>(K);

/// A key that may be had as a position without evaluating it.
pub trait Position: 'static {
    fn position(&self, frame: &Frame) -> Option<usize>;

    /// The key itself, if it is in a variable.
    #[inline]
    fn key<'f>(&'f self, _: &'f Frame) -> Option<&'f Value> {
        None
    }
}

impl Position for usize {
    #[inline(always)]
    fn position(&self, _: &Frame) -> Option<usize> {
        Some(*self)
    }
}

impl Position for Local {
    #[inline(always)]
    fn position(&self, frame: &Frame) -> Option<usize> {
        self.look(frame, position)
    }

    #[inline]
    fn key<'f>(&'f self, frame: &'f Frame) -> Option<&'f Value> {
        frame.slots.get(self.0)
    }
}

impl Position for Option<Index> {
    #[inline(always)]
    fn position(&self, frame: &Frame) -> Option<usize> {
        self.as_ref()?.position(frame)
    }

    #[inline]
    fn key<'f>(&'f self, frame: &'f Frame) -> Option<&'f Value> {
        self.as_ref()?.bare(frame)
    }
}

/// A negative index becomes too large, and so is never found.
#[inline(always)]
fn position(key: &Value) -> Option<usize> {
    key.as_int_or_long().map(|index| index as usize)
}

#[inline(always)]
pub fn element(target: &Value, key: &Value) -> Option<Value> {
    if let Some(list) = target.as_list() {
        list.get(position(key)?)
    } else if let Some(text) = target.as_string() {
        character(text, position(key)?)
    } else if let Some(map) = target.as_map() {
        entry(map, key)
    } else {
        target.as_array()?.get(position(key)?)
    }
}

#[inline(always)]
fn character(text: &Str, position: usize) -> Option<Value> {
    Some(Str::from_unit(text.unit(position)?).into())
}

#[inline(always)]
fn entry(map: &Map, key: &Value) -> Option<Value> {
    if key.is_null() { None } else { map.get(key).ok().map(Value::from) }
}

impl<K: Position> QuickPlace for Element<K> {
    #[inline(always)]
    fn get(&self, _: &Frame, target: &Value, key: &Value) -> Option<Value> {
        element(target, key)
    }

    #[inline(always)]
    fn set(&self, _: &mut Frame, at: &Address, value: Value) -> Option<Value> {
        match position(&at.key) {
            Some(position) if at.target.as_map().is_none() => put_item(&at.target, position, value),
            _ => set_entry(at, value),
        }
    }
}

impl<K: Position> Step for Element<K> {
    #[inline(always)]
    fn look<T>(
        &self,
        frame: &Frame,
        target: &Value,
        look: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let position = self.0.position(frame)?;
        if let Some(list) = target.as_list() {
            return list.look_at(position, look);
        }
        let array = target.as_array()?;
        match array.objects() {
            Some(objects) => look(objects.get(position)?),
            None => look(&ManuallyDrop::new(array.get_bare(position)?)),
        }
    }

    #[inline(always)]
    fn fetch(&self, frame: &Frame, target: &Value) -> Option<Value> {
        match target.as_string() {
            Some(text) => character(text, self.0.position(frame)?),
            None => entry(target.as_map()?, self.0.key(frame)?),
        }
    }

    #[inline(always)]
    fn put(&self, frame: &Frame, target: &Value, value: Value) -> Option<Value> {
        match (target.as_map(), self.0.position(frame)) {
            (Some(map), _) if let Some(key) = self.0.key(frame) => map.replace(key, value),
            (_, Some(position)) => put_item(target, position, value),
            _ => Some(value),
        }
    }

    #[inline(always)]
    fn change(
        &self,
        frame: &Frame,
        target: &Value,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<()> {
        if let Some(map) = target.as_map() {
            return map.change_at(self.0.key(frame)?, change);
        }
        let position = self.0.position(frame)?;
        if let Some(list) = target.as_list() {
            return list.change_at(position, change);
        }
        let array = target.as_array()?;
        let mut element = ManuallyDrop::new(array.get_bare(position)?);
        change(&mut element)?;
        array.set_bare(position, &element).then_some(())
    }
}

#[inline(always)]
fn put_item(target: &Value, position: usize, value: Value) -> Option<Value> {
    match (target.as_list(), target.as_array()) {
        (Some(list), _) => list.replace(position, value),
        (_, Some(array)) => array.replace(position, value),
        _ => Some(value),
    }
}

/// If the map refuses, the plain definition tries again, and reports why.
#[inline]
fn set_entry(at: &Address, value: Value) -> Option<Value> {
    match at.target.as_map() {
        Some(map) if !at.key.is_null() && map.insert(at.key.clone(), value.clone()).is_ok() => None,
        _ => Some(value),
    }
}
