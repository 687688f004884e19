//! `target.name`: a field of an instance, or an entry of a map.

use super::{QuickPlace, Step, set_entry};
use crate::eval::fast::member_cache::MemberCache;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::place::{Address, Place};
use crate::java::text::Str;
use crate::runtime::value::{ConstantKey, Instance, Value};

/// A field of an instance whose class is known.
pub struct Field(pub usize);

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
    pub fn new(name: &Str) -> Self {
        Self { key: ConstantKey::new(name), fields: MemberCache::of_field(name) }
    }

    #[inline]
    fn put_in_field(&self, instance: &Instance, value: Value) -> Option<Value> {
        match self.fields.position(instance.class()) {
            Some(index)
                if let field = &instance.class().fields[index]
                    && !field.is_final
                    && value.fits(field.ty()) =>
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
