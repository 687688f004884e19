//! The cycle collector, which frees the garbage that reference counting cannot.
//!
//! Only storing a container in another one that already exists can close a cycle. `barrier` sees
//! every such store, and has the target watched unless a short search rules a cycle out. Every
//! cycle therefore has a watched member. When `schedule` says that a collection is due, `graph`
//! walks everything that the watched containers reach and frees what nothing outside refers to.
//!
//! The collector needs no list of roots, and a reference that it misses can only cause a leak.
//! Start reading at `graph`.

mod barrier;
mod graph;
mod schedule;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub(super) use self::barrier::note_store;
pub use self::schedule::collect_cycles;
use super::{Repr, Value};

/// A value on the heap that holds other values.
pub(super) trait Container {
    /// Calls `visit` with the container's values, in one or more slices. Returns false if some were
    /// left out, because they are mutably borrowed or are in the `shared_part`.
    fn visit(&self, visit: &mut dyn FnMut(&[Value])) -> bool;

    /// Returns the copy-on-write buffer that this container shares with others, if it has one.
    fn shared_part(&self) -> Option<Rc<dyn Container>> {
        None
    }

    /// Drops the container's values, to break a cycle.
    fn clear(&self);
}

/// Evaluates `$then` with `$rc` bound to the `Rc` of any kind of container.
macro_rules! with_container {
    ($value:expr, $rc:ident => $then:expr) => {
        match $value.repr() {
            Repr::List(super::List($rc)) => Some($then),
            Repr::Map(super::Map($rc)) => Some($then),
            Repr::Array(super::Array($rc)) => Some($then),
            Repr::Instance(super::Instance($rc)) => Some($then),
            Repr::Function(super::Function($rc)) => Some($then),
            Repr::Cell(super::SharedCell($rc)) => Some($then),
            _ => None,
        }
    };
}

impl Value {
    fn as_container(&self) -> Option<&dyn Container> {
        with_container!(self, rc => &**rc)
    }

    fn to_container(&self) -> Option<Rc<dyn Container>> {
        with_container!(self, rc => rc.clone())
    }

    /// The identity of a container, which is unique among those that are alive.
    #[inline]
    pub fn address(&self) -> Option<usize> {
        with_container!(self, rc => address(rc))
    }

    /// Whether storing `value` in this container must go through the write barrier. The answer is
    /// exact for a list or an instance, and cautious for any other.
    #[inline(always)]
    pub fn needs_barrier_for(&self, value: &Self) -> bool {
        value.is_container()
            && match self.repr() {
                Repr::List(list) => !is_watched(&list.0),
                Repr::Instance(instance) => !is_watched(&instance.0),
                _ => true,
            }
    }

    /// Whether changing the container `other` might change this value. The answer is exact for a
    /// list of scalars and strings, such as `[x, y]`, and cautious for other containers.
    #[inline]
    pub fn may_hold(&self, other: &Self) -> bool {
        let is_flat = |list: &super::List| !list.items().iter().any(Self::is_container);
        self.is_container()
            && other.is_container()
            && (self.is_same_object(other) || !self.as_list().is_some_and(is_flat))
    }

    /// Whether the two values are the same container, and not merely equal.
    #[inline]
    pub fn is_same_object(&self, other: &Self) -> bool {
        self.is_container() && self.address() == other.address()
    }
}

#[inline]
fn address<T: ?Sized>(container: &Rc<T>) -> usize {
    Rc::as_ptr(container).addr()
}

/// Whether the write barrier has flagged the container as a possible member of a cycle. Only the
/// collector's list of those holds weak references, so the weak count serves as the flag.
#[inline(always)]
fn is_watched<T: ?Sized>(container: &Rc<T>) -> bool {
    Rc::weak_count(container) > 0
}
