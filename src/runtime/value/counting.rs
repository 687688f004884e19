//! Copying and dropping values, which is most of what a script does.
//!
//! The derived `Clone` and `Drop` jump through a table, one entry for each kind of value. Here a
//! test before each `match` leaves its arms with the same code, so that the compiler merges them:
//! a copy or a drop is then a comparison of the tag and a change to a count.

use std::mem;
use std::rc::Rc;

use super::{Repr, Value};

/// Matches a `Repr` whose payload is counted, as `$held`, against one arm for all such kinds.
macro_rules! match_counted {
    ($repr:expr, $held:ident $(if $guard:expr)? => $then:expr, $other:pat => $otherwise:expr) => {
        match $repr {
            Repr::Decimal($held) $(if $guard)? => $then,
            Repr::String($held) $(if $guard)? => $then,
            Repr::Temporal($held) $(if $guard)? => $then,
            Repr::RegexState($held) $(if $guard)? => $then,
            Repr::List($held) $(if $guard)? => $then,
            Repr::Map($held) $(if $guard)? => $then,
            Repr::Array($held) $(if $guard)? => $then,
            Repr::Instance($held) $(if $guard)? => $then,
            Repr::Function($held) $(if $guard)? => $then,
            Repr::Cell($held) $(if $guard)? => $then,
            $other => $otherwise,
        }
    };
}

trait Counted {
    fn holders(&self) -> usize;
}

impl<T> Counted for Rc<T> {
    #[inline]
    fn holders(&self) -> usize {
        Rc::strong_count(self)
    }
}

macro_rules! counted {
    ($($wrapper:ident),*) => {$(
        impl Counted for super::$wrapper {
            #[inline]
            fn holders(&self) -> usize {
                self.0.holders()
            }
        }
    )*};
}

counted!(RegexState, List, Map, Array, Instance, Function, SharedCell);

impl Clone for Value {
    #[inline]
    #[expect(clippy::if_same_then_else, reason = "each branch compiles to different code")]
    fn clone(&self) -> Self {
        if self.is_plain() {
            self.duplicate()
        } else if self.holders() < usize::MAX {
            self.duplicate()
        } else {
            // As `Rc` itself does. No memory can hold so many references.
            std::process::abort()
        }
    }
}

impl Value {
    /// What `derive(Clone)` gives, except that it is always inlined.
    #[inline(always)]
    fn duplicate(&self) -> Self {
        Self(match &self.0 {
            Repr::Null(zero) => Repr::Null(*zero),
            Repr::Absent(zero) => Repr::Absent(*zero),
            Repr::Boolean(bit) => Repr::Boolean(*bit),
            Repr::Byte(number) => Repr::Byte(*number),
            Repr::Int(number) => Repr::Int(*number),
            Repr::Long(number) => Repr::Long(*number),
            Repr::Double(bits) => Repr::Double(*bits),
            Repr::Decimal(number) => Repr::Decimal(number.clone()),
            Repr::String(text) => Repr::String(text.clone()),
            Repr::Temporal(temporal) => Repr::Temporal(temporal.clone()),
            Repr::RegexState(state) => Repr::RegexState(state.clone()),
            Repr::List(list) => Repr::List(list.clone()),
            Repr::Map(map) => Repr::Map(map.clone()),
            Repr::Array(array) => Repr::Array(array.clone()),
            Repr::Instance(instance) => Repr::Instance(instance.clone()),
            Repr::Function(function) => Repr::Function(function.clone()),
            Repr::Cell(cell) => Repr::Cell(cell.clone()),
        })
    }

    /// Whether the value owns nothing, and so can be forgotten.
    #[inline]
    fn is_plain(&self) -> bool {
        match_counted!(&self.0, _held => false, _ => true)
    }

    #[inline]
    fn holders(&self) -> usize {
        match_counted!(&self.0, held => held.holders(), _ => 0)
    }

    /// Drops the value. Unlike an implicit drop, it makes a call only to free something.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_plain() { mem::forget(self) } else { self.let_go() }
    }

    #[inline]
    fn let_go(self) {
        if self.holders() > 1 {
            // The guard always holds, and tells the compiler so. Only a plain value is forgotten.
            match_counted!(self.0, held if held.holders() > 1 => drop(held), it => mem::forget(it));
        } else {
            self.free();
        }
    }

    /// With no more than three kinds to tell apart, it still needs no table.
    #[inline(never)]
    fn free(self) {
        match self.0 {
            Repr::List(list) => drop(list),
            Repr::String(text) => drop(text),
            Repr::Instance(instance) => drop(instance),
            other => free_any(other),
        }
    }

    /// Looks at the value, and discards it.
    #[inline(always)]
    pub fn consume<T>(self, look: impl FnOnce(&Self) -> T) -> T {
        let result = look(&self);
        self.discard();
        result
    }

    /// Lets go of whatever the value owns.
    #[inline(always)]
    pub fn clear(&mut self) {
        if !self.is_plain() {
            self.take().discard();
        }
    }

    /// Assigns, and discards the old value.
    #[inline(always)]
    pub fn overwrite(&mut self, value: Self) {
        mem::replace(self, value).discard();
    }

    #[inline(always)]
    pub fn take(&mut self) -> Self {
        mem::take(self)
    }
}

#[inline(never)]
fn free_any(repr: Repr) {
    drop(repr);
}
