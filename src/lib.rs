//! A native interpreter for the Jactl scripting language.

mod source;

mod text;

mod time;

mod number;

mod diagnostic;

mod syntax;

mod regex;

mod format;
