//! What the prompt, an editor and the playground share. None of it runs a script.

mod colours;
mod complete;
mod describe;
mod document;
mod format;
mod options;
mod outline;
mod problems;
mod references;
mod rename;
mod signature;
mod unsaved;
mod witness;

pub use self::colours::Colour;
pub use self::complete::{Completion, Completions};
pub use self::describe::Description;
pub use self::document::{Document, NameKind};
pub use self::format::format;
pub use self::outline::Heading;
pub use self::problems::Problem;
pub use self::references::Reference;
pub use self::rename::Renaming;
pub use self::signature::SignatureHelp;
pub use self::unsaved::Unsaved;
pub(crate) use self::witness::Witness;
pub use crate::java::text::decode;
