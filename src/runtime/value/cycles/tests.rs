//! The collector frees exactly what is unreachable, and runs soon enough.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::*;

use super::collect_cycles;
use crate::runtime::value::limits::check_whole;
use crate::runtime::value::{List, Map, Value};
use crate::testing::seeded;

#[test]
fn few_dead_cycles_wait_to_be_freed() {
    let dead_cycle = |_| {
        let list = List::default();
        list.push(list.clone().into()).unwrap();
        Rc::downgrade(&list.0)
    };
    let cycles: Vec<_> = (0..1000).map(dead_cycle).collect();
    assert!(cycles.iter().filter(|cycle| cycle.strong_count() > 0).count() < 100);
}

/// Builds a cycle by pushing the values that `close` derives from a list onto that list. Returns
/// whether a collection then frees it.
fn is_freed(close: impl Fn(Value) -> [Value; 2]) -> bool {
    let list = List::default();
    close(list.clone().into()).into_iter().for_each(|held| list.push(held).unwrap());
    let weak = Rc::downgrade(&list.0);
    drop(list);
    collect_cycles();
    weak.strong_count() == 0
}

#[test]
fn a_cycle_through_the_keys_of_copied_maps_is_freed() {
    assert!(is_freed(|list| {
        let map = Map::default();
        map.insert(list, Value::NULL).unwrap();
        [map.copy().into(), map.into()]
    }));
}

#[test]
fn a_cycle_through_shared_items_is_freed_once_no_list_shows_them() {
    let halves = |list| {
        let whole = List::from(vec![list; 40]);
        [whole.part(1..40), whole]
    };
    assert!(is_freed(|list| halves(list).map(Value::from)));
    let kept = RefCell::new(None);
    assert!(!is_freed(|list| {
        let [rest, whole] = halves(list);
        kept.replace(Some(rest));
        [whole.into(), Value::NULL]
    }));
    let first = kept.take().and_then(|rest| rest.get(0)).unwrap();
    assert_eq!(first.as_list().map(List::len), Some(2));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn exactly_the_unreachable_lists_are_freed(
        edges in prop::collection::vec((0..12usize, 0..12usize), 0..24),
        roots in prop::collection::vec(0..12usize, 0..3),
    ) {
        let lists: Vec<List> = (0..12).map(|_| List::default()).collect();
        for &(from, to) in &edges {
            lists[from].push(lists[to].clone().into()).unwrap();
        }
        let mut reachable = roots.clone();
        for _ in 0..12 {
            let found = edges.iter().filter(|(from, to)| {
                reachable.contains(from) && !reachable.contains(to)
            });
            reachable.extend(found.map(|edge| edge.1).collect::<Vec<_>>());
        }
        let _held: Vec<List> = roots.iter().map(|&root| lists[root].clone()).collect();
        let weak: Vec<_> = lists.into_iter().map(|list| Rc::downgrade(&list.0)).collect();

        collect_cycles();

        for (index, list) in weak.iter().enumerate() {
            let size = edges.iter().filter(|edge| edge.0 == index).count();
            let expected = reachable.contains(&index).then_some(size);
            prop_assert_eq!(list.upgrade().map(|it| List(it).len()), expected);
        }
    }
}

#[test]
fn large_dead_cycles_do_not_wait_for_a_count() {
    let watched_holding = |payload: Value| {
        let list = List::from(vec![payload]);
        list.push(list.clone().into()).unwrap();
        list
    };
    let _live: Vec<List> = (0..2000).map(|_| watched_holding(Value::NULL)).collect();
    collect_cycles();
    let dead_cycle = |_| {
        check_whole::<u8>(1 << 20).unwrap();
        Rc::downgrade(&watched_holding("x".repeat(1 << 20).into()).0)
    };
    let cycles: Vec<_> = (0..100).map(dead_cycle).collect();
    assert!(cycles.iter().filter(|cycle| cycle.strong_count() > 0).count() < 20);
}

#[test]
fn a_store_that_cannot_close_a_cycle_is_not_watched() {
    let (target, record) = (List::default(), Map::default());
    record.insert_while_new("tags".into(), List::default().into()).unwrap();
    target.push(record.into()).unwrap();

    let large = Value::from(vec![Value::from(List::default()); 100]);
    let holder = List::from(vec![large.clone()]);
    holder.set(0, large).unwrap();
    assert_eq!([target, holder].map(|list| Rc::weak_count(&list.0)), [0, 0]);
}
