//! The recorded answers that a deliberate difference contradicts.

/// Each row is a difference from `docs/compatibility.md`, and the keys of the cases it affects.
const DIFFERENCES: &[(&str, &[&str])] = &[];

/// Why we give another answer to this case, if we do.
pub fn reason(key: &str) -> Option<&'static str> {
    DIFFERENCES.iter().find(|(_, keys)| keys.contains(&key)).map(|(reason, _)| *reason)
}
