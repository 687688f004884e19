//! Editing support that the REPL, the language server and the playground share: diagnostics,
//! completion, hover, renaming and formatting. None of it runs a script.
//!
//! Start with [`Document`], which holds one version of a text and its analysis. Each other file
//! adds the methods for one feature. [`format()`] stands alone, since it needs only the syntax.

mod colours;
mod complete;
mod describe;
mod document;
mod folding;
mod format;
mod imports;
mod options;
mod outline;
mod problems;
mod recording;
mod references;
mod rename;
mod signature;
mod unsaved;

pub use self::colours::Colour;
pub use self::complete::{Completion, Completions};
pub use self::describe::Description;
pub use self::document::{Document, NameKind};
pub use self::folding::{Fold, FoldKind};
pub use self::format::format;
pub use self::imports::Import;
pub use self::outline::Heading;
pub use self::problems::Problem;
pub(crate) use self::recording::RecordingHost;
pub use self::references::Reference;
pub use self::rename::Renaming;
pub use self::signature::SignatureHelp;
pub use self::unsaved::Unsaved;
