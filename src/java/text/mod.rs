//! Strings with Java's semantics: indexed and compared by UTF-16 code unit, but stored as UTF-8.
//!
//! Start with `string.rs`, which defines [`Str`]. `index.rs` maps code units to byte offsets in
//! non-ASCII text, `surrogate.rs` represents lone surrogates, and `fingerprint.rs` hashes map keys.

mod fingerprint;
mod index;
mod origin;
mod string;
pub mod surrogate;

pub use self::fingerprint::Fingerprint;
pub use self::origin::{CellKind, Origin};
pub use self::string::Str;

/// The text of a script's file: UTF-8, or UTF-16 with a byte-order mark. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
