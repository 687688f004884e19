//! A native interpreter for the Jactl scripting language.

// A module uses only those above it. The blank lines keep rustfmt from sorting them.

mod source;

mod text;

mod time;

mod number;

mod diagnostic;

mod syntax;

mod regex;

mod format;

mod types;

mod ir;

mod value;

mod ops;

mod json;

mod builtins;

#[cfg(test)]
mod testing;
