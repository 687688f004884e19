//! Inline caches for members that are looked up by name.

use std::cell::Cell;

use crate::java::text::Str;
use crate::language::ir::{Class, Member};
use crate::runtime::value::ConstantKey;

/// The number of entries in an inline cache, which is indexed by class id modulo this number.
/// Classes declared together have consecutive ids, so up to this many never evict each other.
const ENTRIES: usize = 16;

/// Selects the kind of member that a cache is for, such as assignable fields. Returns the member's
/// position in its class, or `None` for a member of another kind.
type Filter = fn(&Class, &Member) -> Option<usize>;

/// The inline caches for one `target.name`: `key` remembers where the name was last found in a map,
/// and `fields` holds the position of the field of that name in each class seen.
pub struct NamedKey {
    pub key: ConstantKey,
    pub fields: MemberCache,
}

/// A polymorphic inline cache for one member name. It maps a class to the position of that field or
/// method in the class.
pub struct MemberCache {
    name: Str,
    filter: Filter,
    /// Pairs of a class id and the member's position in that class, indexed by `id % ENTRIES`.
    entries: [Cell<(u32, u32)>; ENTRIES],
}

impl MemberCache {
    pub fn of_field(name: &Str) -> Self {
        Self::new(name, |_, member| if let Member::Field(it) = member { Some(*it) } else { None })
    }

    pub fn of_assignable_field(name: &Str) -> Self {
        Self::new(name, |class, member| match *member {
            Member::Field(index) if !class.fields[index].is_final => Some(index),
            _ => None,
        })
    }

    pub fn of_instance_method(name: &Str) -> Self {
        Self::new(name, |class, member| match *member {
            Member::Method(position) if !class.methods[position].is_static => Some(position),
            _ => None,
        })
    }

    fn new(name: &Str, filter: Filter) -> Self {
        Self { name: name.clone(), filter, entries: [const { Cell::new((u32::MAX, 0)) }; ENTRIES] }
    }

    /// The member's position, if it is in the cache.
    #[inline(always)]
    pub fn cached(&self, class: &Class) -> Option<usize> {
        let (id, position) = self.entries[class.id().0 % ENTRIES].get();
        (id as usize == class.id().0).then_some(position as usize)
    }

    #[inline(always)]
    pub fn position(&self, class: &Class) -> Option<usize> {
        self.cached(class).or_else(|| self.look_up(class))
    }

    #[cold]
    fn look_up(&self, class: &Class) -> Option<usize> {
        let position = (self.filter)(class, class.member(&self.name)?)?;
        self.entries[class.id().0 % ENTRIES].set((class.id().0 as u32, position as u32));
        Some(position)
    }
}
