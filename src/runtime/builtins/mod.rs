//! The built-in functions and methods.
//!
//! Each is declared once, as a row beside its code. Dispatch, the fast paths, the static checks,
//! "did you mean", completion and the reference pages all read the same rows.

#[macro_use]
mod row;

mod advice;
mod call;
mod collection;
#[cfg(feature = "cli")]
pub mod docs;
mod global;
mod lazy;
mod number;
mod object;
mod receiver;
mod reduce;
mod sort;
mod string;
mod table;
#[cfg(test)]
mod tests;
mod time;

pub use self::advice::{function_hint, method_hint, name_hint};
pub use self::call::Call;
pub use self::receiver::Receiver;
pub use self::row::*;
pub use self::table::*;
