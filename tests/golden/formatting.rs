//! Formatter checks on real scripts. Examples that users read must already be formatted, and test
//! scripts must at least be formattable.

use std::fs;
use std::path::Path;

use jactl::tools::format;
use libtest_mimic::Failed;

use crate::outcome::compare;

pub fn check_is_formatted(script: &str) -> Result<(), Failed> {
    // Some examples in the manual have deliberate syntax errors, and cannot be formatted.
    let Some(formatted) = formatted(script)? else { return Ok(()) };
    compare(&formatted, script).map_err(|diff| format!("jactl --format changes it:\n{diff}").into())
}

/// Checks that a test script, whatever its layout, can be formatted, and that formatting it again
/// changes nothing.
pub fn check_can_be_formatted(script: &Path) -> Result<(), Failed> {
    let text = String::from_utf8_lossy(&fs::read(script)?).into_owned();
    formatted(&text)?.map_or(Ok(()), |once| check_is_formatted(&once))
}

/// Formats a script, or returns `None` if it has a syntax error. Those are recognised as the only
/// formatter errors with a position.
fn formatted(script: &str) -> Result<Option<String>, Failed> {
    match format("the script", script) {
        Err(error) if error.position().is_some() => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
