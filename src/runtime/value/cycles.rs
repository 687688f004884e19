//! Frees the cycles that reference counting cannot.
//!
//! Only storing one container in another that already exists can close a cycle, so the targets
//! of such stores are watched. Now and then we walk all that they reach and count the references
//! we meet. A container with more references than that is held from outside, and it lives, with
//! all that it reaches. The rest are emptied. A reference that the walk misses can only leak.

use std::cell::RefCell;
use std::mem;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::{Repr, Value};

/// The fewest newly watched containers that are worth a collection. Few, since each may hold much.
const SMALLEST_BATCH: usize = 64;
/// Looking at this many values costs about as much as meeting one container.
const VALUES_PER_CONTAINER: usize = 16;
/// Lists and instances up to this size are looked into before their new holder is watched.
const LARGEST_INSPECTED: usize = 8;

pub(super) trait Container {
    /// Shows each value held. It shows none if they are being changed, which is safe.
    fn visit(&self, visit: &mut dyn FnMut(&Value));

    /// Further values, which it holds together with other containers.
    fn shared_part(&self) -> Option<Rc<dyn Container>> {
        None
    }

    /// Drops the values held.
    fn clear(&self);
}

struct Watched {
    containers: Vec<Weak<dyn Container>>,
    collect_at: usize,
}

thread_local! {
    static WATCHED: RefCell<Watched> =
        const { RefCell::new(Watched { containers: Vec::new(), collect_at: SMALLEST_BATCH }) };
}

impl Value {
    fn container(&self) -> Option<Rc<dyn Container>> {
        Some(match self.repr() {
            Repr::List(list) => list.0.clone(),
            Repr::Map(map) => map.0.clone(),
            Repr::Array(array) => array.0.clone(),
            Repr::Instance(instance) => instance.0.clone(),
            Repr::Function(function) => function.0.clone(),
            Repr::Cell(cell) => cell.0.clone(),
            _ => return None,
        })
    }

    /// Tells a container from all others that are alive.
    #[inline]
    pub fn address(&self) -> Option<usize> {
        match self.repr() {
            Repr::List(list) => Some(address(&list.0)),
            Repr::Map(map) => Some(address(&map.0)),
            Repr::Array(array) => Some(address(&array.0)),
            Repr::Instance(instance) => Some(address(&instance.0)),
            Repr::Function(function) => Some(address(&function.0)),
            Repr::Cell(cell) => Some(address(&cell.0)),
            _ => None,
        }
    }

    /// Whether the two are one container, and not merely equal.
    #[inline]
    pub fn is_same_object(&self, other: &Self) -> bool {
        self.is_container() && self.address() == other.address()
    }
}

#[inline]
fn address<T: ?Sized>(container: &Rc<T>) -> usize {
    Rc::as_ptr(container).addr()
}

/// To be called before `value` is stored in `target`.
#[inline(always)]
pub(super) fn note_store<T: Container + 'static>(target: &Rc<T>, value: &Value) {
    // Only the list of watched containers holds weak references.
    if value.is_container() && Rc::weak_count(target) == 0 && may_reach(value, address(target)) {
        watch(target.clone());
    }
}

/// Rules out the commonest cases, which hold no container: a point, or a new node of a list.
fn may_reach(value: &Value, target: usize) -> bool {
    let leads_on =
        |held: &[Value]| held.len() > LARGEST_INSPECTED || held.iter().any(Value::is_container);
    match value.repr() {
        Repr::List(list) => address(&list.0) == target || leads_on(&list.items()),
        Repr::Instance(it) => address(&it.0) == target || leads_on(&it.fields()),
        _ => true,
    }
}

fn watch(container: Rc<dyn Container>) {
    let is_due = WATCHED.with_borrow_mut(|watched| {
        watched.containers.push(Rc::downgrade(&container));
        watched.containers.len() >= watched.collect_at
    });
    if is_due {
        collect_cycles();
    }
}

/// Frees every cycle on this thread that nothing else holds.
pub fn collect_cycles() {
    let taken = WATCHED.try_with(|watched| mem::take(&mut watched.borrow_mut().containers));
    let Ok(mut containers) = taken else { return };
    let mut graph = Graph::default();
    for container in containers.iter().filter_map(Weak::upgrade) {
        graph.add(container);
    }
    graph.count_references();
    let live_work = graph.mark_live();
    graph.nodes.iter().filter(|node| !node.is_live).for_each(|node| node.container.clear());
    drop(graph);

    containers.retain(|container| container.strong_count() > 0);
    // Waiting in proportion to the work done keeps the total cost linear.
    let collect_at = containers.len() + SMALLEST_BATCH.max(2 * live_work);
    WATCHED.set(Watched { containers, collect_at });
}

#[derive(Default)]
struct Graph {
    nodes: Vec<GraphNode>,
    positions: HashMap<usize, usize>,
}

struct GraphNode {
    container: Rc<dyn Container>,
    references_seen: usize,
    is_live: bool,
}

impl Graph {
    fn add(&mut self, container: Rc<dyn Container>) -> &mut GraphNode {
        let position = *self.positions.entry(address(&container)).or_insert_with(|| {
            // The one reference seen so far is the graph's own.
            self.nodes.push(GraphNode { container, references_seen: 1, is_live: false });
            self.nodes.len() - 1
        });
        &mut self.nodes[position]
    }

    fn count_references(&mut self) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            let container = Rc::clone(&node.container);
            let mut see = |held| self.add(held).references_seen += 1;
            container.visit(&mut |value| value.container().into_iter().for_each(&mut see));
            container.shared_part().into_iter().for_each(see);
            next += 1;
        }
    }

    /// Gives a measure of how much is live.
    fn mark_live(&mut self) -> usize {
        let is_held = |node: &GraphNode| Rc::strong_count(&node.container) > node.references_seen;
        let mut pending: Vec<usize> =
            (0..self.nodes.len()).filter(|&position| is_held(&self.nodes[position])).collect();
        let (mut containers, mut values) = (0, 0);
        while let Some(position) = pending.pop() {
            if mem::replace(&mut self.nodes[position].is_live, true) {
                continue;
            }
            containers += 1;
            let container = &self.nodes[position].container;
            let mut reach =
                |held: Option<usize>| pending.extend(held.and_then(|it| self.positions.get(&it)));
            container.visit(&mut |value| {
                values += 1;
                reach(value.address());
            });
            reach(container.shared_part().as_ref().map(address));
        }
        containers + values / VALUES_PER_CONTAINER
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::runtime::value::{List, Map};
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

    /// Whether a list that comes to hold what `close` makes of it is then freed.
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
}
