//! `sprintf`, compatible with Java's `String.format`.
//!
//! Start at [`format()`]. `template.rs` splits the format, and `specifier.rs` parses each `%`. Then
//! `integer.rs`, `float.rs`, `hex_float.rs` or `text.rs` converts the argument, and `layout.rs`
//! adds signs, separators and padding.

mod error;
mod float;
mod hex_float;
mod integer;
mod layout;
mod specifier;
mod template;
mod text;

use std::borrow::Cow;

pub use error::FormatError;

use self::specifier::{ArgumentIndex, Conversion, Radix, Specifier, Style};
use self::template::Template;
use crate::java::number::{Decimal, format_double};

/// The limit on a specifier's width and precision.
pub const MAX_WIDTH: usize = 10_000_000;
/// The limit on the length of the result, in bytes.
pub const MAX_LENGTH: usize = 1 << 30;

/// A value to format.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Null,
    Boolean(bool),
    Byte(u8),
    Int(i32),
    Long(i64),
    Double(f64),
    Decimal(&'a Decimal),
    Text(&'a str),
    /// Any other value, such as a list, map or date, which the caller has already converted to
    /// text.
    Other {
        text: &'a str,
        type_name: &'a str,
    },
    Untyped(&'a dyn Untyped),
}

/// A value read from data, which is formatted as whatever type the specifier needs.
pub trait Untyped {
    /// The value for a specifier that needs no number, such as `%s`.
    fn plain(&self) -> Argument<'_>;

    /// The value for `%d`, `%f` and the like, or else a description of it for the error message.
    fn number(&self) -> Result<Decimal, String>;
}

impl<'a> Argument<'a> {
    /// The argument's text under `%s`.
    fn text(self) -> Cow<'a, str> {
        match self {
            Self::Null => "null".into(),
            Self::Boolean(boolean) => boolean.to_string().into(),
            Self::Byte(byte) => byte.to_string().into(),
            Self::Int(int) => int.to_string().into(),
            Self::Long(long) => long.to_string().into(),
            Self::Double(double) => format_double(double).into(),
            Self::Decimal(decimal) => decimal.scientific().into(),
            Self::Text(text) | Self::Other { text, .. } => text.into(),
            Self::Untyped(value) => value.plain().text(),
        }
    }

    fn type_name(self) -> &'a str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "boolean",
            Self::Byte(_) => "byte",
            Self::Int(_) => "int",
            Self::Long(_) => "long",
            Self::Double(_) => "double",
            Self::Decimal(_) => "Decimal",
            Self::Text(_) => "String",
            Self::Other { type_name, .. } => type_name,
            Self::Untyped(value) => value.plain().type_name(),
        }
    }
}

/// Replaces each `%` specifier in `format` with a formatted argument. Extra arguments are ignored.
pub fn format(format: &str, args: &[Argument<'_>]) -> Result<String, FormatError> {
    let mut out = String::with_capacity(format.len() + 32 * args.len());
    let mut arguments = Arguments { all: args, next: 0, previous: None };
    let template = Template::of(format)?;
    for (literal, specifier) in &template.parts {
        out.push_str(literal);
        match specifier.conversion {
            Conversion::Percent => layout::pad(&mut out, "%", specifier),
            Conversion::Newline => out.push('\n'),
            _ => append(&mut out, arguments.take(specifier)?, specifier)?,
        }
        if out.len() > MAX_LENGTH {
            return Err(FormatError::TooLong);
        }
    }
    Ok(out + &template.ending)
}

struct Arguments<'a> {
    all: &'a [Argument<'a>],
    next: usize,
    previous: Option<usize>,
}

impl<'a> Arguments<'a> {
    fn take(&mut self, specifier: &Specifier) -> Result<Argument<'a>, FormatError> {
        let index = match specifier.position {
            ArgumentIndex::Next => Some(self.next),
            ArgumentIndex::Previous => self.previous,
            ArgumentIndex::Numbered(number) => number.checked_sub(1),
        };
        self.next += usize::from(specifier.position == ArgumentIndex::Next);
        self.previous = index;
        let argument = index.and_then(|index| self.all.get(index));
        argument.copied().ok_or_else(|| FormatError::NoArgument(specifier.source.as_str().into()))
    }
}

/// Formats one argument and appends it to `out`. The common cases, a plain `%d`, `%s` or `%f`, are
/// written without allocating an intermediate string.
fn append(
    out: &mut String,
    argument: Argument<'_>,
    specifier: &Specifier,
) -> Result<(), FormatError> {
    let (mut digits, mut fixed_digits) = (itoa::Buffer::new(), float::ShortBuffer::default());
    let text = match (specifier.conversion, argument) {
        (_, Argument::Untyped(value)) => return append_untyped(out, value, specifier),
        _ if !specifier.is_plain() => &convert(argument, specifier)?,
        (Conversion::Float(Style::Fixed), _)
            if let Some(text) = float::short_fixed(argument, specifier, &mut fixed_digits) =>
        {
            text
        }
        (Conversion::Integer(Radix::Decimal), Argument::Int(int)) => digits.format(int),
        (Conversion::Integer(Radix::Decimal), Argument::Long(long)) => digits.format(long),
        (Conversion::Text, Argument::Text(text)) if specifier.precision.is_none() => text,
        _ => &convert(argument, specifier)?,
    };
    layout::pad(out, text, specifier);
    Ok(())
}

fn append_untyped(
    out: &mut String,
    value: &dyn Untyped,
    specifier: &Specifier,
) -> Result<(), FormatError> {
    let is_integer = match specifier.conversion {
        Conversion::Integer(_) => true,
        Conversion::Float(_) => false,
        _ => return append(out, value.plain(), specifier),
    };
    let number = value.number().map_err(|found| wrong_type(specifier, found))?;
    let whole = is_integer.then(|| number.to_exact_long()).flatten();
    append(out, whole.map_or(Argument::Decimal(&number), Argument::Long), specifier)
}

#[cold]
fn wrong_type(specifier: &Specifier, found: String) -> FormatError {
    let wanted = specifier.conversion.accepted_types();
    FormatError::WrongType { specifier: specifier.source.as_str().into(), wanted, found }
}

/// Converts an argument to text as `specifier` asks, except for padding it with spaces.
fn convert<'a>(argument: Argument<'a>, specifier: &Specifier) -> Result<Cow<'a, str>, FormatError> {
    let cut = |text| Some(text::truncate(text, specifier.precision));
    let converted = match (specifier.conversion, argument) {
        (Conversion::Boolean, Argument::Null | Argument::Boolean(false)) => cut("false".into()),
        (Conversion::Boolean, _) => cut("true".into()),
        (Conversion::Text, _) | (_, Argument::Null) => cut(argument.text()),
        (Conversion::Hash, _) => text::hash(argument).map(Cow::from).and_then(cut),
        (Conversion::Character, _) => text::character(argument)?.map(Cow::from),
        (Conversion::Integer(radix), _) => {
            integer::format(argument, radix, specifier).map(Cow::from)
        }
        (Conversion::Float(style), _) => float::format(argument, style, specifier).map(Cow::from),
        (Conversion::Percent | Conversion::Newline, _) => None,
    };
    let converted = converted.ok_or_else(|| wrong_type(specifier, argument.type_name().into()))?;
    Ok(if specifier.is_upper_case { converted.to_uppercase().into() } else { converted })
}

#[cfg(test)]
mod tests;
