//! Passes that rewrite a whole program before it is lowered. They add no nodes of their own.

pub mod functions;
pub mod globals;
pub mod regexes;
