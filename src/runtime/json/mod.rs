//! JSON text to values, and back.
//!
//! `read.rs` has one parser with two sets of rules: those of `fromJson()`, which accepts `007` and
//! raw tabs as the reference does, and the strict RFC 8259 of `--json`. No crate does this for us,
//! because a number must keep its scale and its spelling. `write.rs` is the way back.

mod read;
mod spellings;
#[cfg(test)]
mod tests;
mod typed;
mod write;

pub use self::read::{Stream, read};
pub use self::spellings::Spellings;
pub use self::typed::read_as;
pub use self::write::{Style, write};
