//! Copying and dropping values, which is most of what a script does.
//!
//! The derived `Clone` and `Drop` jump through a table, one entry for each kind of value. Here a
//! test before each `match` leaves its arms with the same code, so that the compiler merges them:
//! a copy or a drop is then a comparison of the tag and a change to a count.

use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use super::release::release;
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
        if !self.0.is_counted() {
            Self::new(self.0.duplicate())
        } else if self.0.holders() < usize::MAX {
            Self::new(self.0.duplicate())
        } else {
            // As `Rc` itself does. No memory can hold so many references.
            std::process::abort()
        }
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        self.clear();
    }
}

impl Value {
    /// How many references there are to this very string or container. A number has none.
    #[inline]
    pub fn holders(&self) -> usize {
        self.0.holders()
    }

    /// Whether the value owns nothing: it is null, a boolean, or a number other than a Decimal.
    #[inline(always)]
    pub fn is_scalar(&self) -> bool {
        !self.0.is_counted()
    }

    /// A copy, if that takes no counting: of null, a boolean, or a number that is no Decimal.
    #[inline(always)]
    pub fn copy_if_scalar(&self) -> Option<Self> {
        if self.is_scalar() { Some(Self::new(self.0.duplicate())) } else { None }
    }

    /// Whether both are ints, say, or both are lists.
    #[inline(always)]
    pub fn has_the_kind_of(&self, other: &Self) -> bool {
        mem::discriminant(self.repr()) == mem::discriminant(other.repr())
    }

    #[inline(always)]
    pub fn take(&mut self) -> Self {
        mem::take(self)
    }

    /// Assigns. Unlike `=` it lets go of the old value last, which leaves nothing to be done after
    /// the call that frees it.
    #[inline(always)]
    pub fn overwrite(&mut self, value: Self) {
        mem::replace(self, value).discard();
    }

    /// Drops the value. Unlike `drop` it is inlined even on a path that the compiler thinks rare.
    #[inline(always)]
    pub fn discard(self) {
        ManuallyDrop::new(self).clear();
    }

    /// Lets go of whatever the value owns.
    #[inline(always)]
    pub fn clear(&mut self) {
        if self.0.is_counted() {
            mem::replace(&mut *self.0, Repr::Null(0)).let_go();
        }
    }
}

impl Repr {
    /// What `derive(Clone)` gives, except that it is always inlined.
    #[inline(always)]
    fn duplicate(&self) -> Self {
        match self {
            Self::Null(zero) => Self::Null(*zero),
            Self::Absent(zero) => Self::Absent(*zero),
            Self::Boolean(bit) => Self::Boolean(*bit),
            Self::Byte(number) => Self::Byte(*number),
            Self::Int(number) => Self::Int(*number),
            Self::Long(number) => Self::Long(*number),
            Self::DataLong(number) => Self::DataLong(*number),
            Self::Double(bits) => Self::Double(*bits),
            Self::Decimal(number) => Self::Decimal(number.clone()),
            Self::String(text) => Self::String(text.clone()),
            Self::Temporal(temporal) => Self::Temporal(temporal.clone()),
            Self::RegexState(state) => Self::RegexState(state.clone()),
            Self::List(list) => Self::List(list.clone()),
            Self::Map(map) => Self::Map(map.clone()),
            Self::Array(array) => Self::Array(array.clone()),
            Self::Instance(instance) => Self::Instance(instance.clone()),
            Self::Function(function) => Self::Function(function.clone()),
            Self::Cell(cell) => Self::Cell(cell.clone()),
        }
    }

    #[inline]
    fn is_counted(&self) -> bool {
        match_counted!(self, _held => true, _ => false)
    }

    #[inline]
    fn holders(&self) -> usize {
        match_counted!(self, held => held.holders(), _ => 0)
    }

    /// It makes a call only to free something.
    #[inline(always)]
    fn let_go(self) {
        if self.holders() > 1 {
            // The guard always holds, and tells the compiler so.
            match_counted!(self, held if held.holders() > 1 => drop(held), it => mem::forget(it));
        } else {
            release(self);
        }
    }
}
