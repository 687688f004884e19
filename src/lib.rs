//! A native interpreter for the Jactl scripting language.

mod source;

mod text;

mod diagnostic;

mod syntax;
