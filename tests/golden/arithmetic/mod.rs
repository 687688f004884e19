//! Seeded property tests of arithmetic, on generated expressions.
//!
//! Each expression is written three ways: with literals, which are folded, with typed variables,
//! and with untyped ones. `expression` generates them, and `model` says what they should give.

mod expression;
mod model;

use std::process::Command;

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};

use self::expression::{Expression, Spelling};
use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome};

const SEEDS: u64 = 4;
const EXPRESSIONS_PER_SEED: usize = 100;

type Property = fn(&mut Rng) -> Result<(), Failed>;

pub fn trials() -> Vec<Trial> {
    let properties: [(&str, Property); 3] = [
        ("whole_numbers_are_exact_or_overflow", exact_or_overflow),
        ("whole_numbers_wrap_as_in_java", wraps_as_in_java),
        ("folding_never_changes_a_result", folding_changes_nothing),
    ];
    let trials = properties.into_iter().flat_map(|(name, property)| {
        (0..SEEDS).map(move |seed| {
            let name = format!("arithmetic/{name}/seed_{seed}");
            Trial::test(name, move || property(&mut Rng::with_seed(seed)))
        })
    });
    trials.collect()
}

fn exact_or_overflow(rng: &mut Rng) -> Result<(), Failed> {
    check_whole_numbers(rng, &[], |expression, result| {
        let java = model::java(expression);
        match result {
            "overflow" => java.has_overflowed,
            _ => result == model::exact(expression),
        }
    })
}

fn wraps_as_in_java(rng: &mut Rng) -> Result<(), Failed> {
    check_whole_numbers(rng, &["--wrap"], |expression, result| {
        result == model::java(expression).result
    })
}

fn check_whole_numbers(
    rng: &mut Rng,
    options: &[&str],
    is_right: fn(&Expression, &str) -> bool,
) -> Result<(), Failed> {
    let expressions: Vec<_> = (0..EXPRESSIONS_PER_SEED).map(|_| Expression::whole(rng)).collect();
    let plain = [options, &[NO_FAST_PATHS]].concat();
    let expected = results(&expressions, Spelling::Untyped, &plain)?;
    if let Some((wrong, result)) =
        expressions.iter().zip(&expected).find(|(it, result)| !is_right(it, result))
    {
        return Err(format!("`{}` gave {result}", wrong.script(Spelling::Untyped)).into());
    }
    [Spelling::Literal, Spelling::Typed, Spelling::Untyped]
        .into_iter()
        .try_for_each(|spelling| check_agreement(&expressions, spelling, options, &expected))
}

fn folding_changes_nothing(rng: &mut Rng) -> Result<(), Failed> {
    let expressions: Vec<_> = (0..EXPRESSIONS_PER_SEED).map(|_| Expression::mixed(rng)).collect();
    let expected = results(&expressions, Spelling::Typed, &[])?;
    check_agreement(&expressions, Spelling::Literal, &[], &expected)?;
    check_agreement(&expressions, Spelling::PartlyLiteral, &[], &expected)
}

fn check_agreement(
    expressions: &[Expression],
    spelling: Spelling,
    options: &[&str],
    expected: &[String],
) -> Result<(), Failed> {
    let actual = results(expressions, spelling, options)?;
    let Some(at) = (0..expressions.len()).find(|&at| actual[at] != expected[at]) else {
        return Ok(());
    };
    let script = expressions[at].script(spelling);
    Err(format!("`{script}` gave {}, and not {}", actual[at], expected[at]).into())
}

/// For each expression, its value and type, or the first word of its error.
fn results(
    expressions: &[Expression],
    spelling: Spelling,
    options: &[&str],
) -> Result<Vec<String>, Failed> {
    let mut script = String::from(
        r#"def show(code) {
          def variables = [:], result = eval(code, variables), error = variables['$error']
          println(error ? error.split(/\W/)[0] : "$result ${result.className()}")
        }
        "#,
    );
    script.extend(expressions.iter().map(|it| format!("show('{}')\n", it.script(spelling))));
    let outcome = Outcome::of(Command::new(JACTL).args(options), script.as_bytes())?;
    let results: Vec<_> = outcome.stdout.lines().map(str::to_owned).collect();
    if results.len() == expressions.len() { Ok(results) } else { Err(outcome.transcript().into()) }
}
