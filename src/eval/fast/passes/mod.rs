//! Passes that change a resolved program before it is lowered, so that ordinary nodes do less work.

pub mod functions;
pub mod globals;
pub mod regexes;
