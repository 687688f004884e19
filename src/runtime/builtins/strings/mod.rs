//! The methods of strings.

pub(super) mod basic;
pub(super) mod digest;
pub(super) mod extract;
pub(super) mod plain_text;
