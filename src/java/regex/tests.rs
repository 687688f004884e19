//! Tests of patterns, searches and replacements.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::java::text::{Str, surrogate};

fn substitute(text: &str, pattern: &str, replacement: &str) -> Result<String, RegexError> {
    let pattern = Pattern::compile(pattern, Flags::default())?;
    let text = &Str::from(text);
    let (mut groups, mut out, mut copied) = (Groups::default(), String::new(), 0);
    while pattern.captures(text, groups.get(0), &mut groups)? {
        let whole = groups.get(0).unwrap();
        out.push_str(&text[copied..whole.start]);
        pattern.expand(replacement, text, &groups, &mut out)?;
        copied = whole.end;
    }
    Ok(out + &text[copied..])
}

/// Checks a pattern against a text in which each expected match is «marked».
#[track_caller]
fn check(pattern: &str, marked: &str) {
    assert_eq!(substitute(&marked.replace(['«', '»'], ""), pattern, "«$0»").unwrap(), marked);
}

#[track_caller]
fn check_error(pattern: &str, expected: &str) {
    let message = substitute("a", pattern, "").unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_final_group_takes_the_rest_of_its_line() {
    for (text, expected) in [("xa=b=c", "x[b=c|a]"), ("a=", "[|a]"), ("a=b\nc=d", "[b|a]\n[d|c]")] {
        assert_eq!(substitute(text, r"([a-c])=(.*)", "[$2|$1]").unwrap(), expected);
    }
    check("=(.*)$", "a=b\nc«=d»");
    check("=(.*)$", "a=b\u{2028}c");
    check("^=(.*)$", "a=b");
}

#[test]
fn named_classes_are_ascii_unless_asked_otherwise() {
    check(r"\w", "«a»é٣«1»");
    check(r"(?U)\w", "«a»«é»«٣»«1»");
    check(r"\p{Punct}", "a«+»¿«!»");
    check(r"\p{IsGreek}|\p{Lu}", "a«β»«É»");
    check(r"\h", "a«\u{A0}»\n");
}

#[test]
fn case_is_ignored_in_ascii_unless_asked_otherwise() {
    check("(?i)[ké]", "«K»\u{212A}É");
    check("(?iu)[ké]", "«K»«\u{212A}»«É»");
    check("(?i)[^a-z]", "Q«1»");
    check(r"(?i)(\S)\1", "«aA» éÉ");
    check(r"(?i)\p{Lower}", "«Q»");
}

#[test]
fn flags_last_to_the_end_of_their_group() {
    check("(a(?i)b)c", "«aBc» aBC ABc");
    check("(?x) a [ b ] # note\n c", "«abc» a c");
}

#[test]
fn dollar_matches_before_one_final_line_end() {
    check("$", "a«»\r\n«»");
    check("b$", "b\n\n");
    check("b$", "«b»\u{2028}");
    check("(?d)b$", "b\r");
}

#[test]
fn lines_end_in_six_ways_and_none_starts_at_the_end() {
    check("(?m)^", "«»a\r\n«»b\u{85}«»c\r");
    check("(?m)^", "");
    check("(?m)$", "a«»\r\nb«»\u{2029}«»");
    check(".+", "«a»\r«b»\u{2028}");
    check(r"\R{2}", "a\r\nb«\r\n\n»");
}

#[test]
fn words_include_all_letters_and_their_accents() {
    check(r"\b", "«»café_1«», «»x«»");
    check(r"\b", "«»e\u{301}«» ❤\u{FE0F}«»x«»");
}

#[test]
fn each_text_is_classified_afresh() {
    let pattern = Pattern::compile("(?m)^b", Flags::default()).unwrap();
    assert_eq!(pattern.find(&"é--b".into(), None), Ok(None));
    assert_eq!(pattern.find(&"é\u{85}b".into(), None), Ok(Some(4..5)));
}

#[test]
fn classes_follow_javas_syntax() {
    check(r"[\d-.]", "«1»«-»«.»/");
    check("[[:alpha:]]", "«:»«a»z");
    check("[]a]", "«]»«a»");
    check("[a-f&&[^c]]", "«b»c");
    check("[^a[b]]", "ab«c»");
}

#[test]
fn characters_can_be_quoted_or_given_by_number() {
    check(r"\Qa.\E+", "ab «a..»");
    check(r"\0101\x42\u0043\cA\<", "«ABC\u{1}<»");
    check(r"\uD83D\uDE00\x{1F600}", "«😀😀»");
}

#[test]
fn half_a_pair_matches_as_a_surrogate() {
    let half = surrogate::from_units([0xD83D]);
    check(r"\uD83D", &format!("😀«{half}»"));
    check(r"[\uD800-\uDBFF]", &format!("«{half}»"));
    check(r"[\x{10000}-\x{10FFFF}]", &format!("«😀»{half}"));
}

#[test]
fn backtracking_constructs_work() {
    check("a*+a", "aaa");
    check("(?>a|ab)c", "abc «ac»");
    check(r"(?<=\d)(?=(\d{3})+$)", "1«»234«»567");
    check("(?<=xa{1,3})y", "xaa«y» xy");
    check(r"(?<c>.)\k<c>", "a«bb»");
    check(r"(a)\11", "«aa1»");
    check(r"(a)\2", "aa");
    check("(?=a)*b", "«b»");
}

#[test]
fn an_empty_match_may_follow_a_match() {
    check("a*", "«»b«aaa»«»é«»");
    check("", "«»é«»");
}

#[test]
fn backslash_g_matches_where_the_last_match_ended() {
    check(r"\G ", "« »« »a b");
    check(r"\Ga*", "«aa»«»ba");
    check(r"(?<=\G..)", "ab«»cé«»e");
}

#[test]
fn replacements_refer_to_groups() {
    let replace = |replacement| substitute("ab", "(?<first>a)(x)?", replacement);
    assert_eq!(replace(r"$1x$12[$2]${first}\$\n").unwrap(), "axa2[]a$\nb");
    for bad in ["$", "$3", "$x", "${other}", "${first", "\\"] {
        assert!(replace(bad).is_err(), "{bad}");
    }
}

#[test]
fn errors_name_the_fault() {
    check_error("(a", "regex /(a/ has a '(' that is never closed");
    check_error("[[]", "'[' that is never closed");
    check_error("a{,2}", "starts no count");
    check_error("[ab&&]", "after '&&'");
    check_error("a**", "nothing to repeat");
    check_error(r"\y", r"unknown escape \y");
    check_error(r"\p{Greek}", "unknown property");
    check_error(r"\X", "grapheme cluster");
}

#[test]
fn nesting_and_size_are_limited() {
    let nested = |depth| "(b|c".repeat(depth) + &")*".repeat(depth);
    assert!(substitute("a", &nested(MAX_NESTING), "").is_ok());
    check_error(&nested(MAX_NESTING + 1), "limit of 250 levels");
    check_error(&(nested(64) + r"\1"), "limit of 63 levels");
    check_error("((a{999}){999}){999}", "limit of 1000000 elements");
}

#[test]
fn a_search_for_very_many_groups_is_refused_before_it_takes_gigabytes() {
    assert!(substitute("a", &"(a?)".repeat(1_000), "$1").is_ok());
    check_error(&"(a?)".repeat(20_000), "too large to capture 20000 groups");
}

#[test]
fn a_replacement_stops_growing_at_the_limit() {
    let (tree, mut out) = (parse::parse("a+", Flags::default()).unwrap(), String::new());
    let outcome = replacement::expand("$0$0$0", &tree, |_| Some("aaaa"), &mut out, 10);
    assert_eq!((outcome, out.len()), (Err(error::Problem::TooLongResult(10)), 8));
}

#[test]
fn nested_repeats_do_not_take_exponential_time() {
    check("(a+)+$", &("a".repeat(64) + "!"));
    check(r"^(\w*\s*)*$", &("a".repeat(64) + "!"));
}

#[test]
fn a_loop_ends_at_a_round_that_matches_nothing() {
    check(r"a(|\w)+[^a]", "«aa_»_");
    assert_eq!(substitute("ab", "^(.|)+", "[$1]").unwrap(), "[]");
}

const PIECES: &str = r"([ab1é😀.^$|*+?(){}\[\]&,-]|\\[dWbBRGZQEkpxuc012]|\(\?([:=!>]|<[=!]|[imsxU]\))|\{[0-2],?\}){0,9}";

/// Patterns in which only single characters repeat.
fn flat_pattern() -> impl Strategy<Value = String> {
    let leaves = r"(([ab .]|\\w|\[\^a\])(([*+?]|\{[0-2](,[23]?)?\})[?+]?)?|[$^]|\\[bB]){0,3}";
    leaves.prop_recursive(3, 8, 3, |inner| {
        let group = (inner.clone(), inner.clone(), 0..4).prop_map(|(a, b, form)| match form {
            0 => format!("({a}){b}"),
            1 => format!("{a}({b})?"),
            2 => format!("{a}|{b}"),
            _ => format!("(?:{a}|({b}))"),
        });
        prop::collection::vec(group, 1..3).prop_map(|groups| groups.concat())
    })
}

/// The groups of each match in turn.
fn all_groups(pattern: &Pattern, text: &Str) -> Vec<Vec<Option<std::ops::Range<usize>>>> {
    let mut groups = Groups::default();
    std::iter::from_fn(|| {
        let is_match = pattern.captures(text, groups.get(0), &mut groups).unwrap();
        is_match.then(|| (0..groups.count()).map(|index| groups.get(index)).collect())
    })
    .collect()
}

#[test]
fn a_flat_pattern_that_mostly_fails_yields_to_an_engine_and_keeps_its_groups() {
    let (source, miss) = (r"(\w+)@(\w+)?", Str::from("no address here ".repeat(10)));
    let flat = flat::Flat::new(&parse::parse(source, Flags::default()).ok().unwrap().root).unwrap();
    let pattern = Pattern::compile(source, Flags::default()).unwrap();
    for _ in 0..1000 {
        assert!(matches!(flat.find(miss.as_bytes(), 0, &mut []), Ok(None)));
        assert_eq!(pattern.is_match(&miss), Ok(false));
    }
    assert!(!flat.pays());
    assert_eq!(
        all_groups(&pattern, &"to a@b, c@".into()),
        [[Some(3..6), Some(3..4), Some(5..6)], [Some(8..10), Some(8..9), None]]
    );
}

#[test]
fn a_flat_search_that_runs_long_is_finished_by_an_engine() {
    let long = "a".repeat(5000);
    check("(a+)b", &format!("{long}c«{long}b»"));
    check("a*a*a*a*a*a*a*a*a*a*b", &format!("{}c«ab»", &long[..60]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn any_pattern_is_rejected_or_leaves_the_text_whole(
        pattern in PIECES,
        text in "[ab1é😀 \r\n\u{85}]{0,6}",
    ) {
        if let Ok(rebuilt) = substitute(&text, &pattern, "$0") {
            prop_assert_eq!(rebuilt, text);
        }
    }

    #[test]
    fn a_flat_search_finds_what_the_engines_do(source in flat_pattern(), text in "[ab \n]{0,8}") {
        // No pattern with a look-ahead is flat, and this one always holds.
        let [flat, general] = [source.clone(), format!("(?:{source})(?!x)")]
            .map(|source| Pattern::compile(&source, Flags::default()).unwrap());
        let text = Str::from(text);
        prop_assert_eq!(all_groups(&flat, &text), all_groups(&general, &text));
        prop_assert_eq!(flat.is_match(&text), general.is_match(&text));
    }

    #[test]
    fn any_replacement_is_rejected_or_keeps_the_rest(replacement in r"[$\\{}012né]{0,6}") {
        if let Ok(replaced) = substitute("<a>", "(?<n>a)", &replacement) {
            prop_assert!(replaced.starts_with('<') && replaced.ends_with('>'));
        }
    }
}
