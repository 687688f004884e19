//! Creates an interpreter and runs code on it.

use std::rc::Rc;

use super::debug::state::DebugState;
use super::eval_cache::EvalCache;
use super::machine::{Frame, Interpreter, Reason};
use super::options::Options;
use super::stack::{self, Segments};
use crate::analysis::Environment;
use crate::java::regex;
use crate::java::text::Str;
use crate::runtime::budget::Budget;
use crate::runtime::host::Host;
use crate::runtime::input::Input;
use crate::runtime::records::Records;
use crate::runtime::value::limits::{Depth, count_work};
use crate::runtime::value::{self, Fault, Result, Value};

/// The largest capacity, in bytes, of a string buffer that is kept in `scratch` for reuse.
const LARGEST_SCRATCH: usize = 1 << 16;

impl Interpreter {
    pub fn new() -> Self {
        Self {
            environment: Environment::default(),
            globals: Vec::new(),
            input: Input::new(),
            records: Records::default(),
            has_printed: false,
            construction_depth: Depth::default(),
            budget: Budget::new(),
            options: Options::default(),
            trace: None,
            debug: DebugState::default(),
            on_stop: None,
            functions: Vec::new(),
            classes: Vec::new(),
            reason: Reason::None,
            segments: Segments::default(),
            patterns: regex::Cache::new(|work| count_work(work).is_ok()),
            evals: EvalCache::new(),
            scratch: String::new(),
        }
    }

    pub fn set_host(&mut self, host: Rc<dyn Host>) {
        self.environment.class_path.host = Rc::clone(&host);
        self.budget.host = host;
    }

    /// Grows `globals` to cover every global declared so far. New ones start as `Value::ABSENT`.
    pub fn make_room_for_globals(&mut self) {
        self.globals.resize(self.environment.global_count, Value::ABSENT);
    }

    /// Runs `work`, which executes script code, on the large native stack and under the run's
    /// limits, such as its timeout. The output is flushed afterwards, even on an error.
    pub fn run<T>(&mut self, work: impl FnOnce(&mut Frame) -> Result<T>) -> Result<T> {
        self.has_printed = false;
        let result = stack::on_large_stack(|stack| {
            self.budget.start(stack);
            work(&mut Frame::outermost(self)).map_err(|error| self.explain(error))
        });
        if self.budget.went_deep() {
            stack::release_spare_stacks();
            self.segments = Segments::default();
        }
        match (result, self.budget.finish()) {
            // `exit()` and a closed output pipe end a run without failing it, so an I/O error from
            // flushing the output takes precedence over them.
            (Err(ending), Err(lost))
                if matches!(ending.fault(), Fault::Exit(_) | Fault::OutputClosed)
                    && lost.fault() == Fault::Io =>
            {
                Err(lost)
            }
            (result, flushed) => result.and_then(|value| flushed.map(|()| value)),
        }
    }

    /// Puts a string buffer back in `scratch` for reuse, unless it has grown too large to keep.
    #[inline]
    pub(super) fn recycle(&mut self, mut buffer: String) {
        if buffer.capacity() <= LARGEST_SCRATCH {
            buffer.clear();
            self.scratch = buffer;
        }
    }

    pub fn print(&mut self, text: &Str, newline: bool) -> Result<()> {
        self.has_printed = true;
        // Under `--in-place`, output goes to the file being edited, except for output from code
        // that is typed into the debugger.
        match self.input.edited_file().filter(|_| !self.debug.is_inspecting()) {
            Some(file) => file.write_back(text, newline),
            None => self.budget.print(text, newline),
        }
    }
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        self.globals.clear();
        value::collect_cycles();
    }
}
