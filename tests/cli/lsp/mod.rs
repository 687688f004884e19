//! The language server, driven over its protocol.

mod editor;
mod features;
mod imports;
mod inference;
mod project;
mod protocol;
mod renaming;
mod seeded;
