//! How the numbers of a record were written, so that those which pass through come out the same.
//!
//! A Decimal prints `1.10` as it was read, but would print `1e3` as `1000` and `-0.0` as `0.0`.

use std::ptr;

use foldhash::HashMap;

use crate::java::number::Decimal;
use crate::runtime::value::{Value, View};

/// By the address of each Decimal, which is kept alive so that no other can take that address.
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
