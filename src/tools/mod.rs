//! What the prompt, an editor and the playground share. None of it runs a script.

mod complete;
mod describe;
mod document;
mod format;
mod problems;

pub use self::complete::{Completion, Completions};
pub use self::describe::Description;
pub use self::document::{Document, NameKind};
pub use self::format::format;
pub use self::problems::Problem;
pub use crate::java::text::decode;
