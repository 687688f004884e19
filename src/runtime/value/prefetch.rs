//! Walking a long list of maps without waiting for each cache miss in turn.
//!
//! Once a list has been sorted, its maps are scattered over memory, and reading one takes three
//! dependent cache misses: the map, its values and their strings. Touching each level for a whole
//! batch in a tight loop lets the processor overlap those misses.

use std::hint::black_box;

use super::Value;
use super::cycles::Container;

/// Small enough that a batch is still in the cache when it is used.
const BATCH_SIZE: usize = 64;

/// Iterates over `items`, and loads each batch of maps into the cache just before it is reached.
pub fn prefetched(items: &[Value]) -> impl Iterator<Item = &Value> {
    items.chunks(BATCH_SIZE).inspect(|batch| prefetch(batch)).flatten()
}

fn prefetch(batch: &[Value]) {
    let maps = || batch.iter().filter_map(Value::as_map);
    // The sum has no meaning. It keeps the compiler from removing the loads.
    let mut sum: usize = maps().map(|map| map.len()).sum();
    let mut touch = |load: fn(&Value) -> usize| {
        for map in maps() {
            map.0.visit(&mut |values| sum += values.iter().map(load).sum::<usize>());
        }
    };
    touch(|value| value.is_null().into());
    touch(|value| value.as_string().map_or(0, |text| text.size()));
    black_box(sum);
}
