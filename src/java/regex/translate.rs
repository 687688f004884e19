//! Writes a parsed pattern in the syntax that `regex-automata` and `fancy-regex` share.

use regex_syntax::hir::ClassUnicode;

use super::shape::{Alphabet, Shape};
use super::tree::{Anchor, Greed, GroupKind, LineEnds, Node, Repeat, Tree};

const NEVER: &str = "[a&&b]";
/// Always matches, and stops `fancy-regex` from handing what is around it to the linear engine.
const KEEP_BACKTRACKING: &str = "(?![a&&b])";
const LINE_BREAK: &str = r"(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])";
/// A repeated `\R` never splits `\r\n`, so `\R{2}` needs two line ends.
const WHOLE_LINE_BREAK: &str = r"(?:\r\n|\r(?mR:^)|[\n-\f\x{85}\x{2028}\x{2029}])";
/// A word is letters, digits and `_`, with the accents that follow its letters and digits.
const WORD_BOUNDARY: &str = concat!(
    r"(?<=[\p{L}\d]\p{Mn}*)(?![\p{L}\d_\p{Mn}])",
    r"|(?<=_)(?![\p{L}\d_])",
    r"|(?=[\p{L}\d_])(?<![\p{L}\d]\p{Mn}*|_)",
);

/// A pattern for `regex-automata` that matches as this one does in every text of the given shape,
/// if there is one. [`Node::may_loop_on_nothing`] tells where only the start of a match is sure.
pub fn for_linear_engine(tree: &Tree, shape: Shape) -> Option<String> {
    let writer = Writer::run(tree, shape, "");
    (!writer.needs_backtracking).then_some(writer.pattern)
}

/// The same for `fancy-regex`, which can run any pattern.
pub fn for_backtracking_engine(tree: &Tree, shape: Shape) -> String {
    let pattern = Writer::run(tree, shape, KEEP_BACKTRACKING).pattern;
    if shape.refuses_start { format!(r"(?!\G)(?:{pattern})") } else { pattern }
}

struct Writer {
    pattern: String,
    needs_backtracking: bool,
    shape: Shape,
    group_count: usize,
    /// Goes into each loop whose body may match nothing.
    loop_marker: &'static str,
}

impl Writer {
    fn run(tree: &Tree, shape: Shape, loop_marker: &'static str) -> Self {
        let group_count = tree.group_count;
        let mut writer = Self {
            pattern: String::new(),
            needs_backtracking: false,
            shape,
            group_count,
            loop_marker,
        };
        writer.node(&tree.root, false);
        writer
    }

    fn write(&mut self, syntax: &str) {
        self.pattern.push_str(syntax);
    }

    /// Writes syntax that only the backtracking engine has.
    fn write_backtracking(&mut self, syntax: &str) {
        self.needs_backtracking = true;
        self.write(syntax);
    }

    /// `text_follows` says that the match cannot succeed if this node ends at the end of the text.
    fn node(&mut self, node: &Node, text_follows: bool) {
        match node {
            Node::Literal(character) => self.character(*character),
            Node::Class(class) => self.class(class),
            Node::LineBreak => self.write(LINE_BREAK),
            Node::Anchor(anchor) => self.anchor(*anchor, text_follows),
            Node::BackReference { group, .. } if *group >= self.group_count => self.write(NEVER),
            Node::BackReference { group, ignore_case } => {
                let flag = if *ignore_case { "i" } else { "" };
                self.write_backtracking(&format!(r"(?{flag}:\k<{group}>)"));
            }
            Node::Sequence(nodes) => self.sequence(nodes, text_follows),
            Node::Alternatives(nodes) => {
                for (index, node) in nodes.iter().enumerate() {
                    self.write(if index == 0 { "" } else { "|" });
                    self.node(node, text_follows);
                }
            }
            Node::Group(kind, body) => self.group(*kind, body, text_follows),
            Node::Repeat(repeat, body) => {
                let marker = if node.may_loop_on_nothing() { self.loop_marker } else { "" };
                self.repeat(*repeat, body, marker);
            }
        }
    }

    fn sequence(&mut self, nodes: &[Node], text_follows: bool) {
        let last_to_advance = nodes.iter().rposition(Node::always_advances);
        for (index, node) in nodes.iter().enumerate() {
            self.node(node, text_follows || Some(index) < last_to_advance);
        }
    }

    fn character(&mut self, character: char) {
        if character.is_ascii_alphanumeric() {
            self.pattern.push(character);
        } else {
            self.write(&format!(r"\x{{{:X}}}", u32::from(character)));
        }
    }

    fn class(&mut self, class: &ClassUnicode) {
        let highest = if self.shape.alphabet == Alphabet::Ascii { '\x7F' } else { char::MAX };
        let ranges =
            &class.ranges()[..class.ranges().partition_point(|range| range.start() <= highest)];
        if ranges.is_empty() {
            return self.write(NEVER);
        }
        self.write("[");
        for range in ranges {
            self.character(range.start());
            self.write("-");
            self.character(range.end().min(highest));
        }
        self.write("]");
    }

    fn anchor(&mut self, anchor: Anchor, text_follows: bool) {
        use LineEnds::{All, Unix};
        let is_unrestricted = self.shape.alphabet == Alphabet::Unrestricted;
        match anchor {
            Anchor::TextStart => self.write(r"\A"),
            Anchor::TextEnd => self.write(r"\z"),

            // `fancy-regex` gives up the search when a bare `\G` fails, even one in a look-behind.
            Anchor::PreviousMatchEnd if self.pattern.is_empty() => self.write_backtracking(r"\G"),
            Anchor::PreviousMatchEnd => self.write_backtracking(&format!(r"(?:\G|{NEVER})")),

            Anchor::LastLineEnd(_) if !self.shape.last_line_is_empty => self.write(r"\z"),
            Anchor::LastLineEnd(Unix) => self.write_backtracking(r"(?=\n?\z)"),
            Anchor::LastLineEnd(All) => {
                self.write_backtracking(r"(?=(?:(?mR:$)(?:\r?\n|\r)?|[\x{85}\x{2028}\x{2029}])\z)");
            }

            Anchor::LineEnd(Unix) => self.write("(?m:$)"),
            Anchor::LineEnd(All) if !is_unrestricted => self.write("(?mR:$)"),
            Anchor::LineEnd(All) => {
                self.write_backtracking(r"(?:(?mR:$)|(?=[\x{85}\x{2028}\x{2029}]))");
            }

            Anchor::LineStart(line_ends) => {
                match line_ends {
                    Unix => self.write("(?m:^)"),
                    All if !is_unrestricted => self.write("(?mR:^)"),
                    All => self.write_backtracking(r"(?:(?mR:^)|(?<=[\x{85}\x{2028}\x{2029}]))"),
                }
                // No line starts at the very end.
                if self.shape.last_line_is_empty && !text_follows {
                    self.write_backtracking(r"(?!\z)");
                }
            }

            Anchor::WordBoundary { negated, unicode_classes: false } if is_unrestricted => {
                let kind = if negated { '!' } else { '=' };
                self.write_backtracking(&format!("(?{kind}{WORD_BOUNDARY})"));
            }
            Anchor::WordBoundary { negated, .. } => self.write(if negated { r"\B" } else { r"\b" }),
        }
    }

    fn group(&mut self, kind: GroupKind, body: &Node, text_follows: bool) {
        match kind {
            GroupKind::Capturing => self.write("("),
            GroupKind::Plain => self.write("(?:"),
            GroupKind::Atomic => self.write_backtracking("(?>"),
            GroupKind::Ahead => self.write_backtracking("(?="),
            GroupKind::NotAhead => self.write_backtracking("(?!"),
            GroupKind::Behind => self.write_backtracking("(?<="),
            GroupKind::NotBehind => self.write_backtracking("(?<!"),
        }
        self.node(body, text_follows && matches!(kind, GroupKind::Capturing | GroupKind::Plain));
        self.write(")");
    }

    fn repeat(&mut self, repeat: Repeat, body: &Node, marker: &str) {
        let is_possessive = repeat.greed == Greed::Possessive;
        if is_possessive {
            self.write_backtracking("(?>");
        }
        if body.never_advances() {
            self.repeat_in_place(repeat, body);
        } else {
            match body {
                Node::LineBreak => self.write(WHOLE_LINE_BREAK),
                Node::Sequence(_) => self.enclose("", body, ""),
                _ if marker.is_empty() => self.node(body, false),
                _ => self.enclose("", body, marker),
            }
            let max = repeat.max.map(|max| max.to_string()).unwrap_or_default();
            let laziness = if repeat.greed == Greed::Lazy { "?" } else { "" };
            self.write(&format!("{{{},{max}}}{laziness}", repeat.min));
        }
        if is_possessive {
            self.write(")");
        }
    }

    /// `fancy-regex` will not repeat what has no width, but once is as good as many times.
    fn repeat_in_place(&mut self, repeat: Repeat, body: &Node) {
        let (before, after) = match repeat {
            Repeat { min: 1.., .. } => ("", ""),
            // The body stays, for the sake of the group numbers.
            Repeat { max: Some(0), .. } => (NEVER, "|"),
            Repeat { greed: Greed::Lazy, .. } => ("|", ""),
            _ => ("", "|"),
        };
        self.enclose(before, body, after);
    }

    fn enclose(&mut self, before: &str, body: &Node, after: &str) {
        self.write("(?:");
        self.write(before);
        self.node(body, false);
        self.write(after);
        self.write(")");
    }
}
