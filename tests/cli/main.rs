//! End-to-end tests of the executable, with one file for each subject.

#![cfg(feature = "cli")]

mod common;
mod convert;
mod csv;
mod dap;
mod debugger;
mod encodings;
mod error_values;
mod errors;
mod fast_paths;
mod files;
mod format;
mod golden;
mod help;
mod in_place;
mod json;
mod layout_kept;
mod limits;
mod lost_output;
mod lsp;
mod options;
mod options_line;
mod permissions;
mod pipes;
mod profile;
mod progress;
mod reach;
mod records;
mod repl;
mod signals;
mod terminal;
mod warnings;
mod watch;
