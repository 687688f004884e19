//! Inline caches for members that are looked up by name.

use std::cell::Cell;

use crate::java::text::Str;
use crate::language::ir::{Class, Member};
use crate::runtime::value::ConstantKey;

/// Classes that are declared together have consecutive ids, so this many never evict each other.
const ENTRIES: usize = 16;

/// The position of a member in its class, if it is of the kind that the cache is for.
type Filter = fn(&Class, &Member) -> Option<usize>;

/// Where one name was last found in a map, and where each class keeps the field of that name.
pub struct NamedKey {
    pub key: ConstantKey,
    pub fields: MemberCache,
}

/// A polymorphic inline cache: where each class keeps the member of one name.
pub struct MemberCache {
    name: Str,
    filter: Filter,
    /// The id of a class and the member's position there.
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
