//! A property test of the formatter on random programs, with comments and newlines inserted between
//! arbitrary tokens.

use fastrand::Rng;
use proptest::prelude::*;

use super::formatted;
use crate::language::syntax::parse;
use crate::testing::seeded;

// Templates for generating programs. `E` expands to an expression, `A` to an operand, `S` to a
// statement, `B` to a block and `P` to a pattern.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "E", "x = E", "x += E", "println E", "println ( E )", "E if E", "A and return E", "B", "Box",
    "if ( E ) B", "if ( E ) x = E else E", "if ( E ) B else if ( E ) E else B", "while ( E ) B",
    "while ( ) ;", "outer : for ( P in E ) B", "for ( int i = 0 , j = E ; E ; i ++ , j -- ) E",
    "for ( ; ; ) break outer", "do B until ( E )", "( x , y ) = E", "def x = E , y",
    "final int [ ] x = E", "def ( x , Box y ) = E", "a . Box f ( x , int y = E ) B",
];
const TOP_LEVEL: &[&str] =
    &["S", "S", "S", "BEGIN B", "class Box extends Base { int x = E ; static def f ( ) B }"];
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "A", "A + E", "A - E", "A / A * A", "A && E", "A ?: E", "A < A", "A ? E : E", "- E", "! E",
    "~ x ++", "-- x", "( int ) E", "A as Box", "A !instanceof int [ ]", "A =~ /a b/r",
];
#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "A . field", "A ?. call ( E , E )", "A . map B . sum ( )", "A . reduce ( E ) { x , y -> S }",
    "A [ E ]", "A ?[ E , E ]", "A . ( E )", "f ( key : E , other : E )", "( E )", "[ E , E , E ]",
    "[ key : E , ( E ) : E ]", "{ key : E }", "{ -> S ; S }", "do B", "eval ( E , E )",
    "new Box ( E )", "( new int [ E ] [ ] )", "switch ( E ) { P , P if A -> E ; default -> B }",
];
#[rustfmt::skip]
const ATOMS: &[&str] = &[
    "x", "aNameThatTakesUpAGoodPartOfTheLine", "12", "- 1.5", "[ ]", "[ : ]", "'é  //'", "$1",
    "\"${x/*kept*/+1}\"", "'''two\nlines'''", "null",
];
const BLOCKS: &[&str] = &["{ }", "{ S }", "{ S ; S }", "{ \n S \n S ; \n }"];
const PATTERNS: &[&str] =
    &["x", "_", "int x", "[ P , * rest ]", "[ key : P , * ]", "Box ( P )", "${x}", "/a/r"];

#[rustfmt::skip]
const ODD_GAPS: &[&str] = &[
    "", "", "    ", "\t", "\n", "\n", "\n\n\n", " // after\n", "\n// above\n", "/* in */",
    "\n/* before */ ", " /* at end */\n", " /* two\n * lines */ ", "/*1*//*2*/",
];

fn expand(template: &'static str, depth: usize, random: &mut Rng, tokens: &mut Vec<&'static str>) {
    // Do not split a string literal at its spaces.
    let is_whole = template.starts_with('\'');
    for part in template.split(|it| it == ' ' && !is_whole) {
        let choices = match (part, depth) {
            ("S" | "E" | "A", 0) => ATOMS,
            ("B", 0) => &BLOCKS[..1],
            ("P", 0) => &PATTERNS[..1],
            ("S", _) => STATEMENTS,
            ("E", _) => EXPRESSIONS,
            ("A", _) => OPERANDS,
            ("B", _) => BLOCKS,
            ("P", _) => PATTERNS,
            _ => {
                tokens.push(part);
                continue;
            }
        };
        let depth = depth.saturating_sub(random.usize(1..=2));
        expand(choices[random.usize(..choices.len())], depth, random, tokens);
    }
}

/// Generates a valid program, then replaces some of its spaces with unusual whitespace or comments,
/// keeping each change only if the program still parses.
fn program(random: &mut Rng) -> String {
    let is_valid = |pieces: &[&str]| parse(&pieces.concat()).errors.is_empty();
    let mut pieces = loop {
        let mut tokens = Vec::new();
        for _ in 0..2 {
            expand(TOP_LEVEL[random.usize(..TOP_LEVEL.len())], 6, random, &mut tokens);
            tokens.push(if random.bool() { "\n" } else { ";" });
        }
        let pieces: Vec<&str> = tokens.into_iter().flat_map(|token| [" ", token]).collect();
        if is_valid(&pieces) {
            break pieces;
        }
    };
    for _ in 0..random.usize(..16) {
        let gap = 2 * random.usize(..pieces.len() / 2);
        let old = std::mem::replace(&mut pieces[gap], ODD_GAPS[random.usize(..ODD_GAPS.len())]);
        if !is_valid(&pieces) {
            pieces[gap] = old;
        }
    }
    pieces.concat()
}

fn comments(text: &str) -> Vec<String> {
    let without_blanks = |comment: &str| comment.split_whitespace().collect();
    parse(text).comments.iter().map(|span| without_blanks(&text[span.range()])).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(400) })]

    #[test]
    fn the_tree_and_the_comments_survive_and_a_second_run_changes_nothing(seed: u64) {
        let text = program(&mut Rng::with_seed(seed));
        prop_assert_eq!(comments(&formatted(&text)), comments(&text), "for:\n{}", text);
    }
}
