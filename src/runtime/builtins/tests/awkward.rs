//! Calls every built-in with edge-case values. Each call must return a value or an error with a
//! position, and never panic.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Select, select};
use proptest::test_runner::TestRunner;

use crate::java::time::TemporalKind;
use crate::language::types::{Param, Params, Presence, Type};
use crate::runtime::builtins::{Builtin, Receiver, all};
use crate::testing::seeded;
use crate::{Engine, Limits};

const CALLS_OF_EACH: u32 = 8;
const CLASSES: &str = "class Node { def next = null }; ";

/// Expressions for the values at the edges of each type.
#[rustfmt::skip]
fn values() -> Vec<(Type, &'static [&'static str])> {
    use TemporalKind::*;
    vec![
        (Type::Any, &["null", "{ def node = new Node(); node.next = node }()"]),
        (Type::Boolean, &["true", "false"]),
        (Type::Byte, &["(byte)0", "(byte)255"]),
        (Type::Int, &["0", "1", "-1", "2", "37", "2147483647", "-2147483647 - 1"]),
        (Type::Long, &["4294967296L", "9223372036854775807L", "-9223372036854775807L - 1"]),
        (Type::Double, &["0D / 0D", "1D / 0D", "-1D / 0D", "-0D", "0.5D", "2D.pow(-1074)"]),
        (Type::Decimal, &["0.0", "-1.5", "'9e400' as Decimal", "'-1e-400' as Decimal"]),
        (Type::String, &[
            "''", "'a b'", "'é😀'", "'😀'[0]", r"'\r\n'", "'-9223372036854775809'", "'(%s['",
            "'yyyy-MM-dd'", "'2024-02-29'", "'UTC'", "'DAYS'",
        ]),
        (Type::List, &[
            "[]", "[null]", "[3, 1, 2]", "[[], [[1]], [1, 2]]", "[1, 'a', 0D / 0D, [:]]",
            "{ def list = [1]; list <<= list }()", "ZoneId.getAvailableZoneIds()",
        ]),
        (Type::Iterator, &["3.map{ [it, it] }", "[].filter()"]),
        (Type::Map, &["[:]", "[a: null, (1): [b: 2]]", "{ def map = [:]; map.self = map }()"]),
        (Type::array_of(Type::Any), &["new int[0]", "[255, 0] as byte[]", "new String[2][1]"]),
        (Type::Function, &[
            "{ it }", "{ null }", "{ a, b -> 1 }", "{ -> true }", "{ die 'no' }", "{ [it, it] }",
            "'abc'.substring",
        ]),
        (Type::Temporal(LocalTime), &[
            "LocalTime.parse('00:00')", "LocalTime.parse('23:59:59.999999999')",
        ]),
        (Type::Temporal(LocalDate), &[
            "LocalDate.parse('-9999-01-01')", "LocalDate.parse('9999-12-31')",
            "LocalDate.parse('2024-02-29')",
        ]),
        (Type::Temporal(LocalDateTime), &[
            "LocalDateTime.parse('-9999-01-01T00:00')", "LocalDateTime.parse('2024-03-31T02:30')",
            "LocalDateTime.parse('9999-12-31T23:59:59.999999999')",
        ]),
        (Type::Temporal(ZonedDateTime), &[
            "ZonedDateTime.parse('-9999-01-04T00:00+18:00')",
            "ZonedDateTime.parse('9999-12-29T00:00-18:00')",
            "ZonedDateTime.parse('2024-10-27T02:30+01:00[Europe/Rome]')",
        ]),
        (Type::Temporal(Instant), &[
            "Instant.parse('-9999-01-03T00:00:00Z')", "Instant.parse('9999-12-30T00:00:00Z')",
            "Instant.ofEpochMilli(-1)",
        ]),
        (Type::Temporal(Period), &[
            "Period.parse('P0D')", "Period.parse('P2147483647Y2147483647M2147483647D')",
            "Period.parse('P-2147483648Y-2147483648M-2147483648D')",
        ]),
        (Type::Temporal(Duration), &[
            "Duration.parse('PT0S')", "Duration.parse('PT9223372036854775807.999999999S')",
            "Duration.parse('PT-9223372036854775808S')", "Duration.ofNanos(-1)",
        ]),
        (Type::Temporal(ZoneId), &["ZoneId.of('-18:00')", "ZoneId.of('Pacific/Apia')"]),
    ]
}

fn value_of(is_wanted: impl Fn(&Type) -> bool) -> Select<String> {
    let wanted = values().into_iter().filter(|(ty, _)| is_wanted(ty));
    select(wanted.flat_map(|(_, codes)| codes).map(|code| format!("({code})")).collect::<Vec<_>>())
}

/// Generates an argument. Most have the right type, since any other is rejected before the
/// built-in's own code runs.
fn argument(param: &Param) -> BoxedStrategy<String> {
    let fits = |ty: &Type| {
        ty.is_subtype_of(&param.ty)
            || (ty.is_numeric() && param.ty.is_numeric())
            || param.presence == Presence::Variadic
    };
    prop_oneof![5 => value_of(fits), 1 => value_of(|_| true)].boxed()
}

/// Generates the code before the method's name. Half of the time the receiver has a static type.
fn receiver(on: Receiver) -> BoxedStrategy<String> {
    match on {
        Receiver::Global => Just(String::new()).boxed(),
        Receiver::Static(kind) => Just(format!("{}.", kind.name())).boxed(),
        _ => (select(&["def", "var"]), value_of(|ty| on.accepts_type(ty)))
            .prop_map(|(keyword, value)| format!("{keyword} receiver = {value}; receiver."))
            .boxed(),
    }
}

fn call_of(builtin: &'static Builtin) -> impl Strategy<Value = String> {
    let arguments: Vec<_> = builtin.params.iter().map(argument).collect();
    let fewest = Params(builtin.params).minimum();
    (receiver(builtin.on), arguments, fewest..=builtin.params.len()).prop_map(
        |(receiver, arguments, count)| {
            format!("{receiver}{}({})", builtin.name, arguments[..count].join(", "))
        },
    )
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    // The time limit stops a long `sleep`.
    let time = Some(Duration::from_millis(100));
    engine.set_limits(Limits { time, steps: Some(1_000), depth: 100, allocation: 1 << 16 });
    engine
}

#[test]
fn every_awkward_value_can_be_made() {
    for code in values().into_iter().flat_map(|(_, codes)| codes) {
        Engine::new().eval(&format!("{CLASSES}def value = ({code}); null")).unwrap();
    }
}

#[test]
fn no_built_in_panics_on_awkward_values() {
    for builtin in all() {
        let outcome = TestRunner::new(seeded(CALLS_OF_EACH)).run(&call_of(builtin), |call| {
            // The final `null` avoids converting the result for the host, since errors in that
            // conversion have no position.
            if let Err(error) = engine().eval(&format!("{CLASSES}{call}; null")) {
                prop_assert!(error.to_string().contains("script:1:"), "{error}");
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
