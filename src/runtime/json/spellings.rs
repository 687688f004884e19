//! The original spelling of a record's numbers, so that an untouched number is written as it was read.
//!
//! A Decimal prints `1.10` as it was read, but would print `1e3` as `1000` and `-0.0` as `0.0`.

use std::ptr;

use foldhash::HashMap;

use crate::java::number::Decimal;
use crate::runtime::value::{Value, View};

/// Spellings by the address of their Decimal. Each entry also holds the Decimal, so that its address
/// cannot be reused by another.
#[derive(Default)]
pub struct Spellings(HashMap<*const Decimal, (Value, Box<str>)>);

impl Spellings {
    #[inline]
    pub fn note(&mut self, number: &Value, spelling: &str) {
        if let View::Decimal(decimal) = number.view()
            && (decimal.is_zero() && spelling.starts_with('-') || spelling.contains(['e', 'E']))
        {
            self.0.insert(ptr::from_ref(decimal), (number.clone(), spelling.into()));
        }
    }

    pub fn of(&self, decimal: &Decimal) -> Option<&str> {
        self.0.get(&ptr::from_ref(decimal)).map(|(_, spelling)| &**spelling)
    }

    pub fn clear(&mut self) {
        if !self.0.is_empty() {
            self.0 = HashMap::default();
        }
    }
}
