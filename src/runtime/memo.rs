//! The table of the results of a recursion that is memoised automatically, and the policy for when to use it.
//!
//! Most recursions never repeat a call, so the cache is tried in rounds, each of which lasts until
//! the table reaches a larger size. After a round with few hits, the cache is bypassed for many
//! times as many calls as that round stored.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use crate::runtime::value::Value;

/// The most parameters that may vary between the calls of a memoised function.
pub const LONGEST_MEMO_KEY: usize = 6;
/// The number of cached results at which the first round ends and the hit rate is reviewed. Each
/// later round ends at four times the size of the one before.
const FIRST_ROUND: usize = 224;
/// The most results that the cache holds, which keeps it under 20 MiB. When it is full, the half
/// that were cheapest to compute are evicted.
const MOST_RESULTS: usize = FIRST_ROUND << 10;
/// The most cached results per hit at which caching is still worthwhile. If a round of caching has
/// fewer hits than that, the cache is bypassed for a while.
const RESULTS_PER_HIT: usize = 32;
/// How many calls bypass the cache after a round with too few hits, for each result in the table.
const PAUSE_PER_ROUND: usize = 32;

/// A cache key: the raw bits of each primitive argument that varies, padded with zeros.
#[derive(Default, PartialEq, Eq)]
pub struct Key(pub [u64; LONGEST_MEMO_KEY]);

impl Hash for Key {
    /// Hashes word by word, which is faster than hashing bytes.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

struct Entry {
    result: Value,
    /// How many nested calls it took to compute the result. Cheap results are evicted first.
    cost: usize,
}

pub struct Memo {
    results: HashMap<Key, Entry>,
    /// How many more calls will bypass the memo.
    pause: usize,
    round: usize,
    hits: usize,
}

impl Memo {
    /// Creates an empty cache. The first few thousand calls bypass it, so that a short recursion
    /// does not pay for hashing.
    pub fn new() -> Self {
        let pause = FIRST_ROUND * PAUSE_PER_ROUND;
        Self { results: HashMap::default(), pause, round: FIRST_ROUND, hits: 0 }
    }

    /// Counts a call, and returns whether that call should bypass the memo.
    #[inline(always)]
    pub fn skips_call(&mut self) -> bool {
        let is_paused = self.pause > 0;
        self.pause -= usize::from(is_paused);
        is_paused
    }

    pub fn recall(&mut self, key: &Key) -> Option<Value> {
        self.results.get(key).map(|known| known.result.clone()).inspect(|_| self.hits += 1)
    }

    pub fn record(&mut self, key: Key, result: Value, cost: usize) {
        // A result that needed no nested call is as fast to recompute as to look up.
        if cost == 0 {
            return;
        }
        if self.results.len() == self.round {
            self.end_round();
        }
        self.results.insert(key, Entry { result, cost });
    }

    fn end_round(&mut self) {
        if std::mem::take(&mut self.hits) * RESULTS_PER_HIT < self.round {
            self.pause = self.round * PAUSE_PER_ROUND;
        }
        // Allow more results even after a low hit rate, since repeats may be too far apart for a
        // table of the current size to catch.
        if self.round < MOST_RESULTS {
            self.round *= 4;
        } else {
            self.forget_cheaper_half();
        }
    }

    fn forget_cheaper_half(&mut self) {
        let mut costs: Vec<usize> = self.results.values().map(|known| known.cost).collect();
        let (_, &mut median, _) = costs.select_nth_unstable(MOST_RESULTS / 2);
        // Drain and refill instead of using `retain`, whose tombstones would make the table grow.
        let kept: Vec<_> = self.results.drain().filter(|(_, known)| known.cost > median).collect();
        self.results.extend(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u64) -> Key {
        Key([number, 0, 0, 0, 0, 0])
    }

    /// Makes calls with these arguments, and counts those that looked in the memo.
    fn lookups(memo: &mut Memo, arguments: impl Iterator<Item = u64>) -> usize {
        let mut count = 0;
        for argument in arguments {
            if !memo.skips_call() {
                count += 1;
                if memo.recall(&key(argument)).is_none() {
                    memo.record(key(argument), 1.into(), 1);
                }
            }
        }
        count
    }

    #[test]
    fn only_the_same_key_recalls_a_result() {
        let mut memo = Memo::new();
        memo.record(key(1), 7.into(), 1);
        assert_eq!(memo.recall(&key(1)).and_then(|it| it.as_int()), Some(7));
        assert!((0..1000).filter(|&it| it != 1).all(|it| memo.recall(&key(it)).is_none()));
    }

    #[test]
    fn calls_that_never_repeat_mostly_pass_it_by() {
        assert!(lookups(&mut Memo::new(), 0..2_000_000) < 100_000);
    }

    #[test]
    fn calls_that_repeat_keep_it_at_work_within_its_size() {
        let mut memo = Memo::new();
        memo.record(key(u64::MAX), 1.into(), 100);
        assert!(lookups(&mut memo, (0..600_000).map(|it| it / 2)) > 590_000);
        assert!(memo.recall(&key(u64::MAX)).is_some(), "a costly result outlasts cheap ones");
        assert!(memo.results.capacity() <= MOST_RESULTS);
    }
}
