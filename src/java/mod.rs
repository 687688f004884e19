//! Rust versions of the parts of Java's standard library whose behaviour Jactl scripts can observe.
//! Nothing here depends on the rest of the interpreter, and each module can be read on its own.
//!
//! | Module | Java counterpart |
//! |---|---|
//! | [`text`] | `String`, indexed by UTF-16 code unit |
//! | [`number`] | `BigDecimal`, and the parsing and printing of `double` |
//! | [`regex`] | `java.util.regex` |
//! | [`sprintf`] | `String.format` |
//! | [`time`] | `java.time` |

pub mod text;

pub mod time;

pub mod number;

pub mod regex;

pub mod sprintf;
