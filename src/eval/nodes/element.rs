//! Fast paths for `target[key]`. Each tries the commonest cases, and leaves the rest, and every
//! error, to the plain [`Member`].

use super::assign::Place;
use super::member::{Lookup, Member};
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::java::text::Str;
use crate::language::ir::Container;
use crate::runtime::ops::access;
use crate::runtime::value::{Array, Map, Result, Value};

/// An int or long as a position. A negative one becomes too large, and so is never found.
#[inline(always)]
pub(super) fn position(key: &Value) -> Option<usize> {
    key.as_int_or_long().map(|index| index as usize)
}

#[inline(always)]
pub(super) fn quick_get(target: &Value, key: &Value) -> Option<Value> {
    if let Some(list) = target.as_list() {
        list.get(position(key)?)
    } else if let Some(array) = target.as_array() {
        array.get(position(key)?)
    } else {
        entry_or_character(target, key)
    }
}

#[inline(always)]
pub(super) fn ready_position(key: &impl Node, frame: &Frame) -> Option<usize> {
    key.ready_int(frame).map(|index| index as usize)
}

#[inline(never)]
fn entry_or_character(target: &Value, key: &Value) -> Option<Value> {
    match target.as_map() {
        Some(map) if !key.is_null() => map.get(key).ok().map(Option::unwrap_or_default),
        _ => Some(Str::from_unit(target.as_string()?.unit(position(key)?)?).into()),
    }
}

/// Gives the value back if it was not stored.
#[inline(always)]
pub(super) fn quick_set(target: &Value, key: &Value, value: Value) -> Option<Value> {
    let Some(index) = position(key) else { return Some(value) };
    match (target.as_list(), target.as_array()) {
        (Some(list), _) => list.replace(index, value),
        (_, Some(array)) => array.replace(index, value),
        _ => Some(value),
    }
}

/// `target[key]` on any operands.
pub struct Index(pub Member);

impl Node for Index {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (target, key) = self.0.locate(frame)?;
        let Some(element) = quick_get(&target, &key) else {
            return self.0.lookup.read(frame, target, key);
        };
        Member::leave((target, key));
        Ok(element)
    }
}

impl Place for Index {
    type Address = (Value, Value);

    const COUNTS_FROM_NULL: bool = true;

    #[inline(always)]
    fn locate(&self, frame: &mut Frame) -> Flow<Self::Address> {
        self.0.locate(frame)
    }

    #[inline(always)]
    fn get(&self, frame: &Frame, address: &Self::Address) -> Result<Value> {
        quick_get(&address.0, &address.1).map_or_else(|| self.0.get(frame, address), Ok)
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, address: &Self::Address, value: Value) -> Result<()> {
        quick_set(&address.0, &address.1, value)
            .map_or(Ok(()), |value| self.0.set(frame, address, value))
    }

    #[inline(always)]
    fn leave(address: Self::Address) {
        Member::leave(address);
    }

    fn create(&self, frame: &mut Frame, address: &Self::Address, kind: Container) -> Result<Value> {
        self.0.create(frame, address, kind)
    }
}

/// `variable[key]`, which looks at the variable where it lies, after the key.
pub struct IndexVariable<K> {
    pub variable: Operand,
    pub key: K,
    pub plain: PlainTarget,
}

/// The target of an access as the script wrote it, for a fast path that has only found the key.
pub struct PlainTarget {
    pub target: Operand,
    pub lookup: Lookup,
}

impl PlainTarget {
    #[inline(never)]
    fn read(&self, frame: &mut Frame, key: Value) -> Flow<Value> {
        let target = self.target.eval(frame)?;
        self.lookup.read(frame, target, key)
    }

    #[inline(never)]
    fn write(&self, frame: &mut Frame, key: Value, value: Value) -> Flow<()> {
        let (target, Lookup { style, span, .. }) = (self.target.eval(frame)?, self.lookup);
        frame.attempt(span, |frame| access::set(frame, &target, &key, style, value))
    }
}

impl<K: Node> Node for IndexVariable<K> {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.key.eval(frame)?;
        if let Ok(target) = self.variable.peek(frame)
            && let Some(element) = quick_get(target, &key)
        {
            key.discard();
            return Ok(element);
        }
        self.plain.read(frame, key)
    }
}

impl<K: Node> IndexVariable<K> {
    /// The array and the position in it, if both lie ready.
    #[inline(always)]
    fn ready_in_array<'a>(&'a self, frame: &'a Frame) -> Option<(&'a Array, usize)> {
        Some((self.variable.peek(frame).ok()?.as_array()?, ready_position(&self.key, frame)?))
    }
}

/// `variable[key]` where the variable is declared to be an array of a primitive type.
pub struct BareElement<K>(pub IndexVariable<K>);

impl<K: Node> BareElement<K> {
    #[inline(always)]
    fn read<T>(&self, frame: &mut Frame, convert: impl Fn(Value) -> T) -> Flow<T> {
        match self.0.ready_in_array(frame).and_then(|(array, index)| array.get_bare(index)) {
            Some(element) => Ok(convert(element)),
            None => self.in_turn(frame).map(convert),
        }
    }

    #[inline(never)]
    fn in_turn(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame)
    }
}

impl<K: Node> Node for BareElement<K> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.read(frame, |element| element)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.read(frame, Value::into_truth)
    }

    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        self.read(frame, |element| element.consume(Value::as_int).unwrap_or_default())
    }
}

/// An assignment to an `IndexVariable`.
pub struct AssignElement<K> {
    pub element: IndexVariable<K>,
    pub value: Operand,
}

impl<K: Node> AssignElement<K> {
    #[inline(always)]
    fn store(&self, frame: &mut Frame, value: Value) -> Flow<()> {
        let IndexVariable { variable, key, plain } = &self.element;
        let key = key.eval(frame)?;
        let unstored = match variable.peek(frame) {
            Ok(target) if let Some(map) = target.as_map().filter(|_| !key.is_null()) => {
                let stored = map.insert(key, value);
                return frame.attempt(plain.lookup.span, |_| stored);
            }
            Ok(target) => quick_set(target, &key, value),
            Err(_) => Some(value),
        };
        match unstored {
            Some(value) => plain.write(frame, key, value),
            None => {
                key.discard();
                Ok(())
            }
        }
    }
}

impl<K: Node> Node for AssignElement<K> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        self.store(frame, value.clone()).map(|()| value)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        self.store(frame, value)
    }
}

/// An assignment to a `BareElement`.
pub struct AssignBareElement<K>(pub AssignElement<K>);

impl<K: Node> Node for AssignBareElement<K> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let is_stored = (self.0.value.peek(frame).ok().zip(self.0.element.ready_in_array(frame)))
            .is_some_and(|(value, (array, index))| array.set_bare(index, value));
        if is_stored { Ok(()) } else { self.0.exec(frame) }
    }
}

/// `local[0]`, as a kind of operand: an int in a list, such as a coordinate of a point.
pub struct SlotItem {
    pub slot: usize,
    pub index: usize,
    pub plain: Box<dyn Node>,
}

impl Node for SlotItem {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.ready_int(frame).map_or_else(|| self.plain.eval(frame), |number| Ok(number.into()))
    }

    #[inline(always)]
    fn ready_int(&self, frame: &Frame) -> Option<i32> {
        frame.slot(self.slot).as_list()?.items().get(self.index)?.as_int()
    }
}

/// `[a: …, b: …][key]`, which makes only the value that is chosen.
pub struct Choose {
    /// From each key to the position of its value.
    pub positions: Map,
    pub values: Box<[Operand]>,
    pub key: Operand,
    pub plain: PlainTarget,
}

impl Node for Choose {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.key.eval(frame)?;
        let found = self.positions.get(&key).unwrap_or_default();
        let Some(position) = found.as_ref().and_then(position) else {
            return self.plain.read(frame, key);
        };
        key.discard();
        self.values[position].eval(frame)
    }
}
