//! Persistent collections, which a subclass can copy from its parent in constant time.

use std::ops::Index;

use rpds::{HashTrieMap, Vector};

/// A map whose copies share their unchanged parts.
pub type SharedMap<K, V> = HashTrieMap<K, V, archery::RcK, foldhash::fast::FixedState>;

/// More fields or methods than nearly any class has.
const HEAD_LENGTH: usize = 64;

/// A list whose first items are as fast to index as a `Vec`. Copies share the remaining items.
#[derive(Clone, Debug)]
pub struct SharedVec<T> {
    head: Vec<T>,
    tail: Vector<T>,
}

impl<T> SharedVec<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.head.len() + self.tail.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.head.get(index).or_else(|| self.in_tail(index))
    }

    #[cold]
    fn in_tail(&self, index: usize) -> Option<&T> {
        self.tail.get(index.checked_sub(HEAD_LENGTH)?)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        (0..self.len()).map(|index| &self[index])
    }

    /// Returns the item's position.
    pub fn push(&mut self, item: T) -> usize {
        self.set(self.len(), item);
        self.len() - 1
    }

    /// Replaces an item, or adds one if the position is the next free one.
    pub fn set(&mut self, index: usize, item: T) {
        match (index.checked_sub(HEAD_LENGTH), index < self.len()) {
            (None, true) => self.head[index] = item,
            (None, false) => self.head.push(item),
            (Some(index), true) => _ = self.tail.set_mut(index, item),
            (Some(_), false) => self.tail.push_back_mut(item),
        }
    }
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        Self { head: Vec::new(), tail: Vector::new() }
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("positions come from the class's own layout")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_a_long_list_changes_alone() {
        let mut parent = SharedVec::default();
        (0..100).for_each(|item| assert_eq!(parent.push(item), item));
        let mut child = parent.clone();
        [3, 99, 100].into_iter().for_each(|index| child.set(index, 0));

        assert!(parent.iter().copied().eq(0..100));
        assert_eq!([2, 3, 64, 99, 100].map(|index| child[index]), [2, 0, 64, 0, 0]);
        assert_eq!(child.get(101), None);
    }
}
