//! Inline caches for members that are looked up by name.

use std::cell::Cell;

use super::ConstantKey;
use crate::java::text::Str;
use crate::language::ir::{Class, Member};

/// The number of entries in an inline cache, which is indexed by class id modulo this number.
/// Classes declared together have consecutive ids, so up to this many never evict each other.
const ENTRIES: usize = 16;

#[derive(Clone, Copy)]
pub enum MemberKind {
    Field,
    AssignableField,
    InstanceMethod,
}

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
    kind: MemberKind,
    /// Pairs of a class id and the member's position in that class, indexed by `id % ENTRIES`.
    entries: [Cell<(u32, u32)>; ENTRIES],
}

impl MemberCache {
    pub fn new(name: &Str, kind: MemberKind) -> Self {
        Self { name: name.clone(), kind, entries: [const { Cell::new((u32::MAX, 0)) }; ENTRIES] }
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
        let position = match (self.kind, class.member(&self.name)?) {
            (MemberKind::Field, &Member::Field(it)) => it,
            (MemberKind::AssignableField, &Member::Field(it)) if !class.fields[it].is_final => it,
            (MemberKind::InstanceMethod, &Member::Method(it)) if !class.methods[it].is_static => it,
            _ => return None,
        };
        self.entries[class.id().0 % ENTRIES].set((class.id().0 as u32, position as u32));
        Some(position)
    }
}
