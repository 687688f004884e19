//! The host that the command line gives a script, unless `--sandbox` is given.

use std::env;
use std::io::{self, Write};

use crate::Host;

/// Lets a script reach whatever its user can.
#[derive(Default)]
pub struct System {}

impl Host for System {
    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        Ok(env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }

    fn print_error(&self, line: &str) -> io::Result<()> {
        io::stderr().write_all(format!("{line}\n").as_bytes())
    }

    fn permit_exit(&self) -> io::Result<()> {
        Ok(())
    }
}
