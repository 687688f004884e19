//! The function that `f.memoize()` returns.
//!
//! The cache is keyed by a byte encoding of the arguments, and not by the arguments themselves.
//! The encoding is a snapshot, so a list that changes after the call cannot corrupt the cache. It
//! also records types, so `f(1)` and `f(1L)` are separate entries although a map would merge them.

use std::cell::RefCell;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::arguments::Arguments;
use super::function::{Callable, function_value};
use super::machine::Frame;
use crate::runtime::value::limits::{Depth, check_size};
use crate::runtime::value::{Function, List, Map, Outcome, Result, Value, View};

/// The encoded arguments of one call. Two small integers or a short string fit without allocating.
type Key = SmallVec<[u8; 24]>;

/// The longest string or encoded container, in bytes, that is copied into a cache key. A longer one
/// is interned and the key holds its id, so that a large argument which every call shares does not
/// take memory in every entry.
const LONGEST_INLINE: usize = 64;

/// The code of a memoised function, and the index of its cache. The script values that it needs are
/// kept as captures of the function value, where the cycle collector can see them: the wrapped
/// function, the list of results, and the map for `Encoder::leaves`.
#[derive(Default)]
struct Memoized {
    /// For each encoded argument list, the index of its result in the captured list of results.
    positions: RefCell<HashMap<Key, u32>>,
    containers: RefCell<HashMap<Box<[u8]>, u32>>,
}

pub fn memoize(function: Function) -> Value {
    let captures = [function.into(), List::default().into(), Map::default().into()];
    function_value(Memoized::default(), captures.into())
}

impl Callable for Memoized {
    fn name(&self) -> &str {
        "memoize"
    }

    fn call(&self, frame: &mut Frame, it: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let [function, results, leaves] = it.captures() else { unreachable!("see `memoize`") };
        let (Some(results), Some(leaves)) = (results.as_list(), leaves.as_map()) else {
            unreachable!("see `memoize`")
        };
        let mut encoder = Encoder { key: Key::new(), containers: &self.containers, leaves };
        let names = arguments.names.iter().map(|name| name.clone().into());
        encoder.tagged(b'(', arguments.names.len() as i64);
        encoder.all(names, Depth::default())?;
        arguments.values.iter().try_for_each(|value| encoder.value(value, Depth::default()))?;

        let known = self.positions.borrow().get(&encoder.key).copied();
        if let Some(result) = known.and_then(|position| results.get(position as usize)) {
            return Ok(Outcome::Value(result));
        }
        let result = frame.call_value(function, arguments)?.into_value(frame)?;
        let position = results.len();
        check_size::<(Key, Value)>(position + 1)?;
        results.push(result.clone())?;
        self.positions.borrow_mut().insert(encoder.key, position as u32);
        Ok(Outcome::Value(result))
    }
}

/// Serialises arguments into a cache key. Each value is written as a tag byte and a variable-length
/// integer, followed by any contents.
struct Encoder<'a> {
    key: Key,
    /// Interns the encodings of large containers: maps each to the id that stands for it in a key.
    containers: &'a RefCell<HashMap<Box<[u8]>, u32>>,
    /// Interns immutable values that are not copied into a key (long strings, Decimals, dates and
    /// functions): maps each to the id that stands for it.
    leaves: &'a Map,
}

impl Encoder<'_> {
    #[inline]
    fn value(&mut self, value: &Value, depth: Depth) -> Result<()> {
        // Input data, such as a CSV cell or a `--json` number, behaves differently from the
        // ordinary value that it equals, so it must get a different key.
        if value.is_data() {
            let kind = value.as_string().and_then(|text| text.origin()).map(|it| it.kind());
            self.tagged(b'*', kind.map_or(0, |kind| kind as i64));
        }
        match value.view() {
            View::Null => self.tagged(b'0', 0),
            View::Boolean(truth) => self.tagged(b'?', truth.into()),
            View::Byte(number) => self.tagged(b'b', number.into()),
            View::Int(number) => self.tagged(b'i', number.into()),
            View::Long(number) => self.tagged(b'l', number),
            View::Double(number) => self.tagged(b'd', number.to_bits().cast_signed()),
            View::String(text) if text.len() <= LONGEST_INLINE => self.text(text),
            View::Decimal(number) => {
                self.tagged(b'D', number.scale().into());
                self.leaf(value)?;
            }
            View::String(_) | View::Temporal(_) | View::Function(_) => self.leaf(value)?,
            View::List(_) | View::Map(_) | View::Array(_) | View::Instance(_) => {
                self.container(value, depth)?;
            }
        }
        Ok(())
    }

    fn all(&mut self, mut values: impl Iterator<Item = Value>, depth: Depth) -> Result<()> {
        values.try_for_each(|value| self.value(&value, depth))
    }

    fn container(&mut self, value: &Value, depth: Depth) -> Result<()> {
        let start = self.key.len();
        match value.view() {
            View::List(list) => {
                self.tagged(b'[', list.len() as i64);
                self.all(list.items().iter().cloned(), depth.into_items(list.len())?)?;
            }
            View::Map(map) => {
                self.tagged(b'{', map.len() as i64);
                let entries = map.entries().flat_map(|(key, value)| [key, value]);
                self.all(entries, depth.into_items(map.len())?)?;
            }
            View::Array(array) => {
                self.tagged(b'A', array.len() as i64);
                self.text(&array.element_type().to_string());
                self.all(array.iter(), depth.into_items(array.len())?)?;
            }
            View::Instance(instance) => {
                self.tagged(b'C', instance.class().id().0 as i64);
                self.all(instance.entries().map(|(_, field)| field), depth.deeper()?)?;
            }
            _ => {}
        }
        if self.key.len() - start > LONGEST_INLINE {
            let number = self.number_of_container(&self.key[start..]);
            self.key.truncate(start);
            self.key.shrink_to_fit();
            self.tagged(b'#', number.into());
        }
        Ok(())
    }

    fn number_of_container(&self, encoding: &[u8]) -> u32 {
        let mut numbers = self.containers.borrow_mut();
        numbers.get(encoding).copied().unwrap_or_else(|| {
            let number = numbers.len() as u32;
            *numbers.entry(encoding.into()).or_insert(number)
        })
    }

    fn leaf(&mut self, value: &Value) -> Result<()> {
        let number = match self.leaves.get(value)?.and_then(|number| number.as_long()) {
            Some(number) => number,
            None => {
                let number = self.leaves.len() as i64;
                self.leaves.insert(value.clone(), number.into())?;
                number
            }
        };
        self.tagged(b'@', number);
        Ok(())
    }

    fn text(&mut self, text: &str) {
        self.tagged(b'"', text.len() as i64);
        self.key.extend_from_slice(text.as_bytes());
    }

    /// Appends a tag byte and a number to the key. The number is in zigzag LEB128, so that a small
    /// one of either sign takes one byte.
    #[inline]
    fn tagged(&mut self, tag: u8, number: i64) {
        self.key.push(tag);
        let mut rest = (number << 1 ^ number >> 63).cast_unsigned();
        while rest >= 0x80 {
            self.key.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.key.push(rest as u8);
    }
}
