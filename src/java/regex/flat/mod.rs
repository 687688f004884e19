//! Flat patterns, in which nothing but single characters repeats, on ASCII text.
//!
//! That is most of what scripts match. A direct search needs nothing built, starts at once and
//! finds groups for free, but it backtracks, and the general engines are quicker to pass over text
//! that does not match. So it works to a budget, beyond which it leaves the search to them.

mod search;

use std::cell::Cell;

use memchr::memmem::Finder;

use self::search::FULL_CREDIT;
pub use self::search::{Found, GaveUp};
use super::tree::{Anchor, Greed, GroupKind, Node, Repeat};

/// The search recurses once for each, at worst.
const MOST_STEPS: usize = 100;

pub struct Flat {
    steps: Box<[Step]>,
    start: Start,
    /// How much more work its searches may do than an engine would have.
    credit: Cell<usize>,
}

enum Step {
    Text(Box<[u8]>),
    Run(Run),
    Edge(Edge),
    /// Notes the position in this slot of the groups.
    Mark(usize),
    /// Goes on, and if that fails, goes on from this later step.
    Fork(usize),
    Jump(usize),
}

/// Some number of bytes from one set.
struct Run {
    set: Box<ByteSet>,
    min: usize,
    max: usize,
    greed: Greed,
    /// What can come next, so that the other ends of the run need not be tried.
    followers: Option<Box<ByteSet>>,
}

type ByteSet = [bool; 256];

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
    Word { negated: bool },
}

/// Where a match may start.
enum Start {
    Anchored,
    AtText(Box<Finder<'static>>),
    AtOneOf(Box<ByteSet>),
    Anywhere,
}

impl Flat {
    /// Gives `None` if the pattern is not flat.
    pub fn new(root: &Node) -> Option<Self> {
        let mut builder = Builder { steps: Vec::new(), groups: 1 };
        builder.add(root)?;
        let mut steps: Box<[Step]> = builder.steps.into();
        let firsts = first_bytes(&steps);
        let last = steps.iter().rposition(|step| !matches!(step, Step::Mark(_)));
        for (index, step) in steps.iter_mut().enumerate() {
            if let Step::Run(run) = step {
                run.set_followers(firsts[index + 1], Some(index) == last);
            }
        }
        let is_word_edge = |step: &&Step| matches!(step, Step::Edge(Edge::Word { .. }));
        let start = match without_marks(&steps).find(|step| !is_word_edge(step)) {
            Some(Step::Edge(Edge::Start)) => Start::Anchored,
            Some(Step::Text(text)) => Start::AtText(Box::new(Finder::new(text).into_owned())),
            _ => firsts[0].map(Box::new).map_or(Start::Anywhere, Start::AtOneOf),
        };
        Some(Self { steps, start, credit: Cell::new(FULL_CREDIT) })
    }
}

impl Run {
    /// A greedy run need give nothing back if nothing follows it, or nothing that it could hold.
    fn set_followers(&mut self, followers: Option<ByteSet>, is_last: bool) {
        let is_apart = |set: ByteSet| set.iter().zip(&*self.set).all(|(a, b)| !(a & b));
        if self.greed == Greed::Greedy && (is_last || followers.is_some_and(is_apart)) {
            self.greed = Greed::Possessive;
        }
        self.followers = followers.map(Box::new);
    }
}

fn without_marks(steps: &[Step]) -> impl Iterator<Item = &Step> {
    steps.iter().filter(|step| !matches!(step, Step::Mark(_)))
}

/// For each step, and for the end, the bytes with which the rest of a match can begin, or `None`
/// if that rest can be empty.
fn first_bytes(steps: &[Step]) -> Vec<Option<ByteSet>> {
    let union = |a: Option<ByteSet>, b: Option<ByteSet>| {
        a.zip(b).map(|(a, b)| std::array::from_fn(|byte| a[byte] | b[byte]))
    };
    let mut firsts = vec![None; steps.len() + 1];
    for (index, step) in steps.iter().enumerate().rev() {
        let next = firsts[index + 1];
        firsts[index] = match step {
            Step::Text(text) => Some(std::array::from_fn(|byte| byte == usize::from(text[0]))),
            Step::Run(run) if run.min > 0 => Some(*run.set),
            Step::Run(run) => union(Some(*run.set), next),
            Step::Edge(_) | Step::Mark(_) => next,
            Step::Fork(other) => union(next, firsts[*other]),
            Step::Jump(target) => firsts[*target],
        };
    }
    firsts
}

struct Builder {
    steps: Vec<Step>,
    /// How many have been opened, counting group 0.
    groups: usize,
}

impl Builder {
    const ONCE: Repeat = Repeat { min: 1, max: Some(1), greed: Greed::Possessive };

    fn add(&mut self, node: &Node) -> Option<()> {
        match node {
            Node::Literal(_) | Node::Class(_) => self.run(Self::ONCE, node),
            Node::Anchor(anchor) => self.push(Step::Edge(match *anchor {
                Anchor::TextStart => Edge::Start,
                Anchor::TextEnd | Anchor::LastLineEnd(_) => Edge::End,
                Anchor::WordBoundary { negated, .. } => Edge::Word { negated },
                Anchor::LineStart(_) | Anchor::LineEnd(_) | Anchor::PreviousMatchEnd => {
                    return None;
                }
            })),
            Node::Sequence(nodes) => self.sequence(nodes),
            Node::Alternatives(nodes) => self.alternatives(nodes),
            Node::Group(GroupKind::Plain, body) => self.add(body),
            Node::Group(GroupKind::Capturing, body) => {
                let slot = 2 * self.groups;
                self.groups += 1;
                self.push(Step::Mark(slot))?;
                self.add(body)?;
                self.push(Step::Mark(slot + 1))
            }
            Node::Repeat(Repeat { min: 0, max: Some(1), greed: Greed::Greedy }, body)
                if matches!(**body, Node::Group(..)) =>
            {
                self.skippable(Step::Fork, |this| this.add(body))
            }
            Node::Repeat(repeat, body) => self.run(*repeat, body),
            Node::Group(..) | Node::LineBreak | Node::BackReference { .. } => None,
        }
    }

    fn push(&mut self, step: Step) -> Option<()> {
        (self.steps.len() < MOST_STEPS).then(|| self.steps.push(step))
    }

    fn sequence(&mut self, nodes: &[Node]) -> Option<()> {
        let is_text = |node: &Node| matches!(node, Node::Literal(_));
        nodes.chunk_by(|a, b| is_text(a) && is_text(b)).try_for_each(|chunk| match chunk {
            [node] if !is_text(node) => self.add(node),
            _ => {
                let text: String = chunk.iter().filter_map(Node::as_literal).collect();
                self.push(Step::Text(text.into_bytes().into()))
            }
        })
    }

    fn alternatives(&mut self, nodes: &[Node]) -> Option<()> {
        let (first, others) = nodes.split_first()?;
        if others.is_empty() {
            return self.add(first);
        }
        let fork = self.steps.len();
        self.push(Step::Fork(0))?;
        self.add(first)?;
        self.steps[fork] = Step::Fork(self.steps.len() + 1);
        self.skippable(Step::Jump, |this| this.alternatives(others))
    }

    /// Adds some steps, after one that leads past them.
    fn skippable(
        &mut self,
        skip: fn(usize) -> Step,
        add: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let index = self.steps.len();
        self.push(skip(0))?;
        add(self)?;
        self.steps[index] = skip(self.steps.len());
        Some(())
    }

    fn run(&mut self, Repeat { min, max, greed }: Repeat, item: &Node) -> Option<()> {
        let mut set = Box::new([false; 256]);
        let mut include = |first: char, last: char| {
            (first..=last.min('\x7F')).for_each(|character| set[character as usize] = true);
        };
        match item {
            Node::Literal(character) => include(*character, *character),
            Node::Class(class) => class.iter().for_each(|it| include(it.start(), it.end())),
            _ => return None,
        }
        let (min, max) = (min as usize, max.map_or(usize::MAX, |max| max as usize));
        self.push(Step::Run(Run { set, min, max, greed, followers: None }))
    }
}
