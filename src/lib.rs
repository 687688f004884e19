//! A native interpreter for the Jactl scripting language.

mod source;

mod text;

mod time;

mod diagnostic;

mod syntax;
