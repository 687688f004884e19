//! The formatter on real scripts: those that users read are formatted, and any other can be.

use std::fs;
use std::path::Path;

use jactl::tools::format;
use libtest_mimic::Failed;

use crate::outcome::compare;

pub fn check_is_formatted(script: &str) -> Result<(), Failed> {
    // The manual also shows scripts with syntax errors, and their output is checked.
    let Some(formatted) = formatted(script)? else { return Ok(()) };
    compare(&formatted, script).map_err(|diff| format!("jactl --format changes it:\n{diff}").into())
}

/// A test script may be laid out in any way, but it must come out of the formatter formatted.
pub fn check_can_be_formatted(script: &Path) -> Result<(), Failed> {
    let text = String::from_utf8_lossy(&fs::read(script)?).into_owned();
    formatted(&text)?.map_or(Ok(()), |once| check_is_formatted(&once))
}

/// `None` for a script with a syntax error, which is the only error that has a position.
fn formatted(script: &str) -> Result<Option<String>, Failed> {
    match format("the script", script) {
        Err(error) if error.position().is_some() => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}
