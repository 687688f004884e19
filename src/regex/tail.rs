//! Patterns that end in `(.*)`, the usual way to take the rest of a line.
//!
//! An engine that tracks groups is slow through such a tail. In a text of one line the tail always
//! matches all that is left, so only what comes before it need be run.

use super::classes::dot;
use super::tree::{Anchor, Greed, GroupKind, LineEnds, Node, Repeat};

/// What comes before a final `(.*)` or `(.*)$`, if the pattern ends so.
pub fn head(root: &Node) -> Option<&[Node]> {
    let Node::Sequence(nodes) = root else { return None };
    let (head, tail) = match nodes.as_slice() {
        [head @ .., tail, Node::Anchor(Anchor::LastLineEnd(_))] | [head @ .., tail] => (head, tail),
        [] => return None,
    };
    matches!(tail, Node::Group(GroupKind::Capturing, body) if is_dot_star(body)).then_some(head)
}

fn is_dot_star(node: &Node) -> bool {
    let Node::Sequence(nodes) = node else { return false };
    let [Node::Repeat(Repeat { min: 0, max: None, greed: Greed::Greedy }, item)] = &nodes[..]
    else {
        return false;
    };
    matches!(&**item, Node::Class(class) if *class == dot(Some(LineEnds::All)))
}

/// Whether `.` surely matches every character of the text.
#[inline]
pub fn is_one_line(text: &str) -> bool {
    // U+0085 starts with 0xC2, and U+2028 and U+2029 with 0xE2.
    !text.bytes().fold(false, |found, byte| found | matches!(byte, b'\n' | b'\r' | 0xC2 | 0xE2))
}

#[cfg(test)]
mod tests {
    use super::super::{Flags, parse::parse};
    use super::*;

    #[test]
    fn only_a_greedy_final_group_is_a_tail() {
        let head_len = |it| head(&parse(it, Flags::default()).ok()?.root).map(<[Node]>::len);
        assert_eq!(["a=(.*)", "^(.*)$"].map(head_len), [Some(2), Some(1)]);
        assert_eq!(["(.*)a", "(.*?)", "(.+)", "a|(.*)"].map(head_len), [None; 4]);
    }
}
