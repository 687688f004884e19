//! One collection, by trial deletion.
//!
//! It walks all that the watched containers reach, and counts the references that it meets. A
//! container with more references than that is held from outside. It is live, and so is everything
//! that it reaches. The other containers are emptied, and reference counting then frees them.
//!
//! An unwatched container with a single reference lives and dies with its owner. The walk treats it
//! as a part of that owner, so most of a tree or a table needs no node in the graph.

use std::mem;
use std::ops::Range;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::{Container, address, is_watched};
use crate::runtime::value::Value;

/// Looking at this many values costs about as much as visiting one container.
const VALUES_PER_CONTAINER: usize = 16;

/// What a collection found.
pub struct Survey {
    /// The cost of walking the live data, in containers.
    pub live_size: usize,
    pub found_garbage: bool,
}

pub fn free_unreachable(watched: &[Weak<dyn Container>]) -> Survey {
    let mut graph = Graph::default();
    graph.positions.reserve(watched.len());
    watched.iter().filter_map(Weak::upgrade).for_each(|container| _ = graph.position_of(container));
    graph.count_references();
    graph.mark_live();

    let (mut live_weight, mut found_garbage) = (0, false);
    for node in &graph.nodes {
        if node.is_live {
            live_weight += node.weight;
        } else {
            found_garbage = true;
            node.container.clear();
        }
    }
    Survey { live_size: live_weight / VALUES_PER_CONTAINER, found_garbage }
}

#[derive(Default)]
struct Graph {
    nodes: Vec<GraphNode>,
    /// The position in `nodes` of each container, by its address.
    positions: HashMap<usize, usize>,
    /// All edges, as positions in `nodes`. The edges from one node are contiguous.
    edges: Vec<usize>,
}

struct GraphNode {
    container: Rc<dyn Container>,
    references_seen: usize,
    edges: Range<usize>,
    /// The cost of walking the container and the parts that only it owns, in values.
    weight: usize,
    is_live: bool,
}

impl Graph {
    /// Adds a node for the container if it has none.
    fn position_of(&mut self, container: Rc<dyn Container>) -> usize {
        *self.positions.entry(address(&container)).or_insert_with(|| {
            // The count starts at 1 for the `Rc` that this node holds.
            let node =
                GraphNode { container, references_seen: 1, edges: 0..0, weight: 0, is_live: false };
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn count_references(&mut self) {
        let mut parts: Vec<Rc<dyn Container>> = Vec::new();
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            parts.push(Rc::clone(&node.container));
            let (first_edge, mut weight) = (self.edges.len(), 0);
            while let Some(part) = parts.pop() {
                weight += VALUES_PER_CONTAINER;
                part.visit(&mut |values| {
                    weight += values.len();
                    let held = values.iter().filter_map(Value::to_container);
                    held.for_each(|held| self.follow(held, &mut parts));
                });
                part.shared_part().into_iter().for_each(|held| self.follow(held, &mut parts));
            }
            self.nodes[next].edges = first_edge..self.edges.len();
            self.nodes[next].weight = weight;
            next += 1;
        }
    }

    /// Records a reference from the node that is being walked.
    #[inline(always)]
    fn follow(&mut self, held: Rc<dyn Container>, parts: &mut Vec<Rc<dyn Container>>) {
        // A count of 2 means a single owner, since `held` is a reference too.
        if Rc::strong_count(&held) == 2 && !is_watched(&held) {
            return parts.push(held);
        }
        let position = self.position_of(held);
        self.nodes[position].references_seen += 1;
        self.edges.push(position);
    }

    fn mark_live(&mut self) {
        let is_held = |node: &GraphNode| Rc::strong_count(&node.container) > node.references_seen;
        let mut pending: Vec<usize> =
            (0..self.nodes.len()).filter(|&position| is_held(&self.nodes[position])).collect();
        while let Some(position) = pending.pop() {
            let node = &mut self.nodes[position];
            if !mem::replace(&mut node.is_live, true) {
                pending.extend(&self.edges[node.edges.clone()]);
            }
        }
    }
}
