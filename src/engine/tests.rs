//! Property tests: any text either compiles, or gives errors that have valid spans and can be
//! rendered.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Engine, Mode};
use crate::language::syntax::KEYWORDS;
use crate::testing::seeded;

const DECLARATIONS: &str = "class A { int n = 1; def m(x) { x } }\ndef d; int i; def f(x = 1) {}\n";

#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "d", "i", "f", "A", "é", "it", "this", "super", "$1", "_", "null", "true", "1", "2L", "0.5",
    "'😀'", "\"$i\"", "/(a)/r", "[]", "[:]", "new A()", "int",
];

/// Templates for random code. Each `@` is replaced by another random fragment.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "(@)", "-@", "!@", "@++", "@ + @", "@ < @", "@ && @", "@ = @", "@ += @", "@ ?= @", "@ in @",
    "@ =~ @", "@ ? @ : @", "@ as A", "(int)@", "@.n", "@?.m(@)", "@[@]", "@(@)", "f(x: @)",
    "[@, @]", "[a: @]", "{ @ }", "{ x -> @ }", "\"${@}\"", "new int[@]", "new A(n: @)",
    "do { @; @ }", "do { var v = @ }", "do { if (@) return @ }", "do { for (e in @) { @ } }",
    "switch (@) { [a, *] -> @; default -> @ }", "switch (@) { @ -> @ }", "@ or break",
];

fn token_soup() -> impl Strategy<Value = String> {
    let marks = select(FORMS).prop_map(|form| form.replace('@', " "));
    let word = prop_oneof![select(OPERANDS), select(KEYWORDS)].prop_map(str::to_owned);
    prop::collection::vec(prop_oneof![marks, word], 0..6).prop_map(|tokens| tokens.join(" "))
}

/// Generates code that usually parses, and so reaches the resolver, but is seldom valid.
fn nonsense() -> impl Strategy<Value = String> {
    select(OPERANDS).prop_map(str::to_owned).prop_recursive(3, 12, 3, |inner| {
        (select(FORMS), prop::array::uniform3(inner)).prop_map(|(form, parts)| {
            parts.iter().fold(form.to_owned(), |code, part| code.replacen('@', part, 1))
        })
    })
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn any_text_compiles_or_its_errors_point_into_it(
        code in prop_oneof![1 => any::<String>(), 1 => token_soup(), 3 => nonsense()],
        mode in select(&[Mode::Value, Mode::Command, Mode::EachLinePrinted]),
    ) {
        let text = format!("{DECLARATIONS}{code}");
        if let Err(error) = Engine::new().compile_as(mode, "test.jactl", &text) {
            for diagnostic in error.diagnostics() {
                let related = diagnostic.related.iter().map(|(span, _)| *span);
                for span in related.chain([diagnostic.location.as_ref().unwrap().span]) {
                    prop_assert!(text.get(span.range()).is_some());
                }
            }
            prop_assert!(error.to_string().contains("test.jactl:"));
        }
    }
}
