//! Macros that declare one built-in method for several date and time types at once:
//!
//! ```text
//! /// The method's description in the manual.
//! fn name(required: Int; optional: Int) -> Self = |this, call| body;
//! example ".name(1)" on LocalDate => "expected result", LocalDateTime => "expected result";
//! ```
//!
//! The method is declared on each type listed after `on`, with `Self` standing for that type. Its
//! example is appended to that type's `sample!` value. With `static` instead of `fn`, the example
//! is appended to the type's name, and the body receives the `TemporalKind` instead of a receiver.
//!
//! The methods are marked pure, unless the table starts with `needs Need::Clock, from host;`, which
//! also makes `host` available to the bodies.

macro_rules! temporal_rows {
    (needs $need:expr, from $host:ident; $($rows:tt)*) => {
        temporal_rows!(@ |row| row.needs($need), $host; $($rows)*)
    };
    (added; $($rows:tt)*) => { temporal_rows!(@ |row| row.added(), _host; $($rows)*) };
    (@ |$row:ident| $with_facts:expr, $host:ident; $(
        #[doc = $doc:literal]
        $form:ident $name:ident $params:tt -> $returns:ident =
            |$this:pat_param, $call:pat_param| $body:expr;
        example $example:literal on $($kind:ident => $shows:literal),+;
    )*) => {
        &[$($({
            let $row = row!(
                $form $kind, stringify!($name), $params -> $returns, $doc,
                $example => $shows, |$this, $call| $body, $host
            );
            $with_facts
        },)+)*]
    };
    ($($rows:tt)*) => { temporal_rows!(@ |row| row, _host; $($rows)*) };
}

/// Builds the [`Builtin`](crate::runtime::builtins::Builtin) table entry for one method of one
/// type.
macro_rules! row {
    (
        $form:ident $kind:ident, $name:expr,
        ($($required:ident: $required_ty:ident),* $(; $($optional:ident: $optional_ty:ident),*)?)
        -> $returns:ident, $doc:expr, $example:expr => $shows:expr,
        |$this:pat_param, $call:pat_param| $body:expr $(, $host:ident)?
    ) => {{
        use crate::java::time::TemporalKind;
        use crate::language::types::{Param, Type};
        use crate::runtime::builtins::receiver::Receiver;
        use crate::runtime::builtins::row::{Body, Manual};
        Builtin::new(
            by_form!($form, Receiver::Temporal, Receiver::Static)(TemporalKind::$kind),
            $name,
            const { &[
                $(Param::required(stringify!($required), ty!($required_ty, $kind)),)*
                $($(Param::optional(stringify!($optional), ty!($optional_ty, $kind)),)*)?
            ] as &[Param] },
            ty!($returns, $kind),
            Manual {
                text: $doc.trim_ascii_start(),
                example: concat!(by_form!($form, sample!($kind), stringify!($kind)), $example),
                shows: $shows,
            },
            Body::Value(|_runtime, call| {
                $(let $host = _runtime.host();)?
                let $this = by_form!($form, call.receiver::<&Temporal>()?, TemporalKind::$kind);
                let $call = call;
                Ok($body.into())
            }),
        )
        .pure()
    }};
}

macro_rules! by_form {
    (fn, $method:expr, $static:expr) => {
        $method
    };
    (static, $method:expr, $static:expr) => {
        $static
    };
}

#[rustfmt::skip]
macro_rules! ty {
    (Boolean, $kind:ident) => { Type::Boolean };
    (Int, $kind:ident) => { Type::Int };
    (Long, $kind:ident) => { Type::Long };
    (String, $kind:ident) => { Type::String };
    (List, $kind:ident) => { Type::List };
    (Temporal, $kind:ident) => { Type::TemporalFamily(crate::java::time::TemporalFamily::Point) };
    (TemporalAmount, $kind:ident) => { Type::TemporalFamily(crate::java::time::TemporalFamily::Amount) };
    (Self, $kind:ident) => { Type::Temporal(TemporalKind::$kind) };
    ($other:ident, $kind:ident) => { Type::Temporal(TemporalKind::$other) };
}

/// The source text of the receiver that the manual's examples use for each type.
#[rustfmt::skip]
macro_rules! sample {
    (LocalTime) => { "LocalTime.parse('14:30:45')" };
    (LocalDate) => { "LocalDate.parse('2024-03-15')" };
    (LocalDateTime) => { "LocalDateTime.parse('2024-03-15T14:30:45')" };
    (ZonedDateTime) => { "ZonedDateTime.parse('2024-03-15T14:30:45+01:00[Europe/Rome]')" };
    (Instant) => { "Instant.parse('2024-03-15T14:30:45Z')" };
    (Period) => { "Period.parse('P1Y6M10D')" };
    (Duration) => { "Duration.parse('PT50H30M')" };
    (ZoneId) => { "ZoneId.of('UTC+1')" };
}
