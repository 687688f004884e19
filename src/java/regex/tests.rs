//! Tests of patterns, searches and replacements.

use proptest::prelude::*;

use super::*;
use crate::java::text::{Str, surrogate};

fn substitute(text: &str, pattern: &str, replacement: &str) -> Result<String, RegexError> {
    substitute_as(Provenance::Written, text, pattern, replacement)
}

fn substitute_as(
    provenance: Provenance,
    text: &str,
    pattern: &str,
    replacement: &str,
) -> Result<String, RegexError> {
    let pattern = Pattern::compile(pattern, Flags::default())?;
    let text = &Str::from(text);
    let (mut groups, mut out, mut copied) = (Groups::default(), String::new(), 0);
    while pattern.captures(text, groups.get(0), &mut groups)? {
        let whole = groups.get(0).unwrap();
        out.push_str(&text[copied..whole.start]);
        pattern.expand((replacement, provenance), (text, &groups), |piece| {
            out.push_str(piece);
            Ok::<_, RegexError>(())
        })?;
        copied = whole.end;
    }
    Ok(out + &text[copied..])
}

/// Asserts that `pattern` matches exactly the parts of `marked` that are enclosed in «».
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
fn unicode_case_follows_javas_rule_and_not_simple_folding() {
    check("(?iu)i", "«I»«İ»«ı»");
    check("(?iu)σ", "«Σ»«ς»");
    check("(?iu)[À-ſ]", "sS«é»");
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
    check_error("a{,2}", "not a repetition count");
    check_error("[ab&&]", "after '&&'");
    check_error("a**", "nothing to repeat");
    check_error(r"\y", r"unknown escape \y");
    check_error(r"\p{Greek}", "unknown property");
    check_error(r"\X", "grapheme cluster");
}

#[test]
fn nesting_and_size_are_limited() {
    // The regex compiler is recursive. At the nesting limit it needs more stack than a test thread
    // has, though far less than scripts run with.
    let thread = std::thread::Builder::new().stack_size(32 << 20);
    thread.spawn(check_nesting_and_size).unwrap().join().unwrap();
}

fn check_nesting_and_size() {
    let nested = |depth| "(b|c".repeat(depth) + &")*".repeat(depth);
    assert!(substitute("a", &nested(MAX_NESTING), "").is_ok());
    check_error(&nested(MAX_NESTING + 1), "limit of 250 levels");
    assert!(substitute("a", &("(?=a".repeat(MAX_NESTING) + &")".repeat(MAX_NESTING)), "").is_ok());
    check_error("(ab){0,999999999}", "limit of 64 MiB");
    check_error("((a{999}){999}){999}", "limit of 1000000 elements");
}

#[test]
fn there_may_be_very_many_groups() {
    assert_eq!(substitute("a", &"(a?)".repeat(20_000), "[$1]").unwrap(), "[a][]");
}

#[test]
fn an_interpolated_value_is_text_but_for_real_groups() {
    let replace = |value| substitute_as(Provenance::Interpolated, "a", "(?<n>a)", value).unwrap();
    assert_eq!(replace(r"$1${n}\$1"), "aa$1");
    for text in [r"C:\temp\new\", r"\\host", "$5", "$", "${other}", "${n"] {
        assert_eq!(replace(text), text);
    }
}

#[test]
fn ordinary_patterns_miss_on_long_lines() {
    let (words, letters) = ("word food ".repeat(20_000), "x".repeat(3000) + "-y");
    for pattern in
        [".*foo(?!d)", r".*w.*o.*f(?=x)", r"(\w+ )*(?!.)x", r".*?d.*?(?<!o)od!", r"(?<!\w+)o"]
    {
        check(pattern, &words);
    }
    check(r"(\w+)-\1", &letters);
    check(r".*(-x).*\1", &letters);
}

#[test]
fn a_deterministic_loop_does_not_grow_the_backtrack_stack() {
    let pattern = Pattern::compile("^(a|b)*(?!x)$", Flags::default()).unwrap();
    assert_eq!(pattern.is_match(&"ab".repeat(MAX_BACKTRACK_STACK / 5).into()), Ok(true));
}

#[test]
fn a_long_search_can_be_stopped() {
    let pattern = Cache::new(|_| false).get(r"^(a|aa)+\1$", Flags::default()).unwrap();
    assert_eq!(pattern.is_match(&"aaa".into()), Ok(true));
    assert!(pattern.is_match(&("a".repeat(64) + "!").into()).unwrap_err().was_stopped());
}

#[test]
fn nested_repeats_do_not_take_exponential_time() {
    check("(a+)+$", &("a".repeat(64) + "!"));
    check(r"^(\w*\s*)*$", &("a".repeat(64) + "!"));
    check(r"^(?=a)(\w+\s?)*$", &("a".repeat(64) + "!"));
    check(r"^(.)\1(a|aa)*$", &("a".repeat(64) + "!"));
    check(&("a?".repeat(40) + &"a".repeat(40)), &format!("«{}»", "a".repeat(40)));
}

#[test]
fn a_loop_exits_after_an_empty_iteration() {
    check(r"a(|\w)+[^a]", "«aa_»_");
    assert_eq!(substitute("ab", "^(.|)+", "[$1]").unwrap(), "[]");
}

const PIECES: &str = r"([ab1é😀.^$|*+?(){}\[\]&,-]|\\[dWbBRGZQEkpxuc012]|\(\?([:=!>]|<[=!]|[imsxU]\))|\{[0-2],?\}){0,9}";

/// Generates patterns that use every construct, weighted towards those that the automaton supports.
fn any_pattern() -> impl Strategy<Value = String> {
    let repeat = r"(([*+?]|\{[0-2](,[23]?)?\})\??|[*+]\+)?";
    let leaves = r"(([abé .]|\\w|\[\^a\])(([*+?]|\{[0-2](,[23]?)?\})\??)?|[$^]|\\[bB]){0,3}";
    leaves.prop_recursive(3, 8, 3, move |inner| {
        let opening = r"\(|\(|\(\?:|\(\?m:|\(|\(\?:|\(\?([>=!]|<[=!])";
        let group = (opening, inner.clone(), r"\|?", inner, repeat, r"|||||||\\1");
        let group = group.prop_map(|(open, a, or, b, repeat, reference)| {
            format!("{open}{a}{or}{b}){repeat}{reference}")
        });
        prop::collection::vec(group, 1..3).prop_map(|groups| groups.concat())
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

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
    fn the_automaton_finds_what_the_backtracker_does(
        source in any_pattern(),
        text in "[aab é\r\n]{0,8}",
    ) {
        let (pattern, text) = (Pattern::compile(&source, Flags::default()).unwrap(), text.into());
        let automaton = automaton::Automaton::new(&pattern.tree);
        if let Some(search) = automaton.as_ref().and_then(|it| it.search(&text, 0)) {
            let whole_text = backtrack::SearchInput::after(None, &text).unwrap();
            prop_assert_eq!(Ok(search.find()), pattern.backtrack(whole_text, &mut Groups::default()));
        }
    }

    #[test]
    fn memoizing_failures_changes_no_match(source in any_pattern(), text in "[aab é\n]{0,8}") {
        let first_match = |prefix: &str| {
            let pattern = Pattern::compile(&format!("{prefix}|{source}"), Flags::default()).unwrap();
            let mut groups = Groups::default();
            pattern.captures(&text.as_str().into(), None, &mut groups).unwrap();
            (0..groups.count()).map(|index| groups.get(index)).collect::<Vec<_>>()
        };
        // Both prefixes always fail, but the second takes enough work to switch memoization on.
        prop_assert_eq!(first_match("(?!)"), first_match(r"(?:|){12}(?!)"));
    }

    #[test]
    fn any_replacement_is_rejected_or_keeps_the_rest(replacement in r"[$\\{}012né]{0,6}") {
        if let Ok(replaced) = substitute("<a>", "(?<n>a)", &replacement) {
            prop_assert!(replaced.starts_with('<') && replaced.ends_with('>'));
        }
    }
}
