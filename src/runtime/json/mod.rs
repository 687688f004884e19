//! JSON text to values, and back.
//!
//! No crate does this for us, because Jactl's JSON is its own: a number keeps its scale and
//! picks its type by size, `007` and raw tabs are accepted, and a repeated key is not.

mod read;
mod spellings;
#[cfg(test)]
mod tests;
mod typed;
mod write;

pub use self::read::{Stream, read};
pub use self::typed::read_as;
pub use self::write::{Style, write};
