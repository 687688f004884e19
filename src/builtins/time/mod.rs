//! The methods of the date and time types.

use super::Builtin;

pub(super) const ROWS: &[Builtin] = &[];
