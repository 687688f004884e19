//! Reference counting: `Clone` and `Drop` for `Value`, which are the hottest operations of a
//! script.
//!
//! The derived implementations would use a jump table, with one entry for each kind of value. Here
//! a test before each `match` leaves all its arms with the same code, so that the compiler merges
//! them. A clone or a drop then costs one comparison of the tag and one change to a count.

use std::mem::{self, ManuallyDrop};
use std::rc::Rc;

use super::release::release;
use super::{Repr, Value};

/// A `match` on a `Repr` with two arms: `$then` for every reference-counted variant, with its
/// payload bound to `$held`, and `$otherwise` for the rest.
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
    fn reference_count(&self) -> usize;
}

impl<T> Counted for Rc<T> {
    #[inline]
    fn reference_count(&self) -> usize {
        Rc::strong_count(self)
    }
}

macro_rules! counted {
    ($($wrapper:ident),*) => {$(
        impl Counted for super::$wrapper {
            #[inline]
            fn reference_count(&self) -> usize {
                self.0.reference_count()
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
        } else if self.0.reference_count() < usize::MAX {
            Self::new(self.0.duplicate())
        } else {
            // `Rc` also aborts when its count overflows. No real memory can hold so many
            // references.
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
    /// Returns the reference count of a heap-allocated value, or 0 for a scalar.
    #[inline]
    pub fn reference_count(&self) -> usize {
        self.0.reference_count()
    }

    /// Whether the value owns nothing: it is null, a boolean, or a number other than a Decimal.
    #[inline(always)]
    pub fn is_scalar(&self) -> bool {
        !self.0.is_counted()
    }

    /// Clones the value if it is a scalar, which needs no reference counting.
    #[inline(always)]
    pub fn copy_if_scalar(&self) -> Option<Self> {
        if self.is_scalar() { Some(Self::new(self.0.duplicate())) } else { None }
    }

    /// Whether the two values have the same tag: both ints, both lists, and so on.
    #[inline(always)]
    pub fn has_the_kind_of(&self, other: &Self) -> bool {
        mem::discriminant(self.repr()) == mem::discriminant(other.repr())
    }

    #[inline(always)]
    pub fn take(&mut self) -> Self {
        mem::take(self)
    }

    /// Replaces the value. Unlike `=`, this drops the old value last, so the call that frees it is
    /// a tail call and no registers need saving.
    #[inline(always)]
    pub fn overwrite(&mut self, value: Self) {
        mem::replace(self, value).discard();
    }

    /// Drops the value. Unlike `drop`, this is inlined even on a path that the compiler considers
    /// cold.
    #[inline(always)]
    pub fn discard(self) {
        ManuallyDrop::new(self).clear();
    }

    /// Releases the value's reference, if it has one, and leaves null in its place. A scalar is
    /// unchanged.
    #[inline(always)]
    pub fn clear(&mut self) {
        if self.0.is_counted() {
            mem::replace(&mut *self.0, Repr::Null(0)).release_reference();
        }
    }
}

impl Repr {
    /// Equivalent to a derived `clone`, but always inlined.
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
    fn reference_count(&self) -> usize {
        match_counted!(self, held => held.reference_count(), _ => 0)
    }

    /// Decrements the reference count inline, and makes a function call only to free the value.
    #[inline(always)]
    fn release_reference(self) {
        if self.reference_count() > 1 { self.decrement() } else { release(self) }
    }

    /// Gives up a reference that is not the last. This is not `inline(always)`, so that the compiler
    /// merges the arms here first. Inside a caller's loop it may fail to.
    #[inline]
    fn decrement(self) {
        // The guard is always true. It lets the compiler remove the code that frees the payload.
        match_counted!(self, held if held.reference_count() > 1 => drop(held), it => mem::forget(it));
    }
}
