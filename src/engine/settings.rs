//! The settings of an engine that only the command line offers.

use std::path::Path;

use super::Engine;
use crate::eval::{Switches, Trace};
use crate::runtime::records::Records;

impl Engine {
    /// Sets what a filter reads for each turn, if not lines. It holds for scripts compiled later.
    pub(crate) fn set_records(&mut self, records: Records) {
        self.interpreter.environment.records = records.kind();
        self.interpreter.records = records;
    }

    pub(crate) fn trap_overflow(&mut self) {
        self.interpreter.environment.traps_overflow = true;
    }

    pub(crate) fn trace(&mut self) -> &mut Option<Trace> {
        &mut self.interpreter.trace
    }

    pub(crate) fn switches(&mut self) -> &mut Switches {
        &mut self.interpreter.switches
    }

    /// Makes the use of one of our additions to the library an error.
    pub(crate) fn forbid_additions(&mut self) {
        self.interpreter.environment.is_portable = true;
    }

    /// Says where the script is, so that classes are found beside it. That is an addition too.
    pub(crate) fn set_script_path(&mut self, path: Option<&Path>) {
        let environment = &mut self.interpreter.environment;
        let folder = path.and_then(Path::parent).filter(|_| !environment.is_portable);
        environment.class_path.script_folder = folder.map(Path::to_owned);
    }
}
