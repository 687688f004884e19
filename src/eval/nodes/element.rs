//! Fast paths for `target[key]`. Each tries the commonest cases, and leaves the rest, and every
//! error, to the plain [`Member`].

use super::assign::{Assign, Place};
use super::member::Member;
use crate::eval::frame::{Flow, Frame};
use crate::eval::node::{Node, Operand};
use crate::ir::Container;
use crate::text::Str;
use crate::value::{Map, Result, Value};

/// An int or long as a position. A negative one becomes too large, and so is never found.
#[inline(always)]
fn position(key: &Value) -> Option<usize> {
    key.as_int_or_long().map(|index| index as usize)
}

#[inline(always)]
fn quick_get(target: &Value, key: &Value) -> Option<Value> {
    if let Some(list) = target.as_list() {
        list.get(position(key)?)
    } else if let Some(array) = target.as_array() {
        array.get(position(key)?)
    } else {
        entry_or_character(target, key)
    }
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
fn quick_set(target: &Value, key: &Value, value: Value) -> Option<Value> {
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
            return self.0.in_full(frame, target, key);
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
///
/// The key of `plain` is not used. Its target is the same variable, as the script wrote it.
pub struct IndexVariable<K> {
    pub variable: Operand,
    pub key: K,
    pub plain: Member,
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
        read_in_full(&self.plain, frame, key)
    }
}

#[inline(never)]
fn read_in_full(plain: &Member, frame: &mut Frame, key: Value) -> Flow<Value> {
    let target = plain.target.eval(frame)?;
    plain.in_full(frame, target, key)
}

/// `variable[key] = value`, likewise.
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
            Ok(target) => quick_set(target, &key, value),
            Err(_) => Some(value),
        };
        match unstored {
            Some(value) => write_in_full(plain, frame, key, value),
            None => {
                key.discard();
                Ok(())
            }
        }
    }
}

#[inline(never)]
fn write_in_full(plain: &Member, frame: &mut Frame, key: Value, value: Value) -> Flow<()> {
    let address = (plain.target.eval(frame)?, key);
    let stored = frame.attempt(plain.span, |frame| plain.set(frame, &address, value));
    Member::leave(address);
    stored
}

impl<K: Node> Node for AssignElement<K> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        self.store(frame, value.clone()).map(|()| value)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        self.store(frame, value)
    }
}

/// `variable[row][column]`, which looks into the row where it lies. Evaluating the keys has no
/// effect, so `plain`, the whole expression, may do it again.
pub struct Grid<Plain> {
    pub variable: Operand,
    pub row: Operand,
    pub column: Operand,
    pub plain: Plain,
}

impl<Plain> Grid<Plain> {
    /// Calls `look` with the row and the column, if the variable has such a row.
    #[inline(always)]
    fn with_row<T>(
        &self,
        frame: &mut Frame,
        look: impl FnOnce(&Value, &Value) -> T,
    ) -> Flow<Option<T>> {
        let (row, column) = (self.row.inspect(frame, position)?, self.column.eval(frame)?);
        let found =
            self.variable.peek(frame).ok().zip(row).and_then(|(rows, row)| match rows.as_list() {
                Some(list) => Some(look(list.items().get(row)?, &column)),
                None => Some(look(rows.as_array()?.objects()?.get(row)?, &column)),
            });
        column.discard();
        Ok(found)
    }
}

impl Node for Grid<Operand> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.with_row(frame, quick_get)?.flatten().map_or_else(|| self.plain.eval(frame), Ok)
    }
}

/// `variable[row][column] = value`, likewise.
impl Node for Grid<Assign<Index>> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.plain.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let mut unstored = Some(self.plain.value.eval(frame)?);
        self.with_row(frame, |row, column| {
            unstored = unstored.take().and_then(|it| quick_set(row, column, it))
        })?;
        unstored.map_or(Ok(()), |value| self.plain.store(frame, value))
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
        match frame
            .slot(self.slot)
            .as_list()
            .and_then(|list| list.items().get(self.index)?.as_int())
        {
            Some(number) => Ok(number.into()),
            None => self.plain.eval(frame),
        }
    }
}

/// `[a: …, b: …][key]`, which makes only the value that is chosen.
pub struct Choose {
    /// From each key to the position of its value.
    pub positions: Map,
    pub values: Box<[Operand]>,
    /// Its target is the whole map.
    pub plain: Member,
}

impl Node for Choose {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.plain.key.eval(frame)?;
        let Ok(Some(Some(position))) =
            self.positions.get(&key).map(|found| found.as_ref().map(position))
        else {
            return read_in_full(&self.plain, frame, key);
        };
        key.discard();
        self.values[position].eval(frame)
    }
}
