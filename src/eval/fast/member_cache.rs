//! Remembers where each class keeps the member of one name, for a node that meets several classes.

use std::cell::Cell;

use crate::java::text::Str;
use crate::language::ir::{Class, Member};

/// Classes that are declared together have consecutive ids, so this many never displace each other.
const ENTRIES: usize = 16;

pub struct MemberCache {
    name: Str,
    /// The position of a member, if it is of the kind that is wanted.
    position_of: fn(&Class, &Member) -> Option<usize>,
    /// Each has the id of a class, and the position there.
    entries: [Cell<(u32, u32)>; ENTRIES],
}

impl MemberCache {
    pub fn of_field(name: &Str) -> Self {
        Self::new(name, |_, member| if let Member::Field(it) = member { Some(*it) } else { None })
    }

    /// For a method that is not static.
    pub fn of_method(name: &Str) -> Self {
        Self::new(name, |class, member| match *member {
            Member::Method(position) if !class.methods[position].is_static => Some(position),
            _ => None,
        })
    }

    fn new(name: &Str, position_of: fn(&Class, &Member) -> Option<usize>) -> Self {
        let entries = [const { Cell::new((u32::MAX, 0)) }; ENTRIES];
        Self { name: name.clone(), position_of, entries }
    }

    /// The position, if it has been looked up before.
    #[inline(always)]
    pub fn recall(&self, class: &Class) -> Option<usize> {
        let (id, position) = self.entries[class.id().0 % ENTRIES].get();
        (id as usize == class.id().0).then_some(position as usize)
    }

    #[inline]
    pub fn position(&self, class: &Class) -> Option<usize> {
        self.recall(class).or_else(|| self.look_up(class))
    }

    #[cold]
    fn look_up(&self, class: &Class) -> Option<usize> {
        let position = (self.position_of)(class, class.member(&self.name)?)?;
        self.entries[class.id().0 % ENTRIES].set((class.id().0 as u32, position as u32));
        Some(position)
    }
}
