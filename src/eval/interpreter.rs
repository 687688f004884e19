//! All that lasts from one run to the next: variables, code, classes, input and output.

use std::rc::Rc;
use std::sync::Arc;

use super::class::ClassCode;
use super::frame::{Frame, Reason};
use super::lower;
use super::nested::EvalCache;
use super::routine::{Routine, StaticFunction};
use super::stack::{self, Segments};
use crate::analysis::{self, Environment, Resolved, Role};
use crate::java::regex;
use crate::java::text::Str;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Source;
use crate::runtime::budget::Budget;
use crate::runtime::host::Host;
use crate::runtime::input::Input;
use crate::runtime::records::Records;
use crate::runtime::value::limits::{Depth, count_work};
use crate::runtime::value::{self, Result, Value};

pub struct Interpreter {
    pub environment: Environment,
    pub globals: Vec<Value>,
    pub input: Input,
    pub records: Records,
    /// Whether `print` or `println` has been used in this run.
    pub has_printed: bool,
    /// How many maps, one inside another, are being made into instances.
    pub construction_depth: Depth,
    pub budget: Budget,
    /// Without them a script runs by the plain definition of everything, to check them against.
    pub has_fast_paths: bool,

    /// Code is referred to by its position in these, so that recursion makes no cycle of `Rc`s.
    pub(super) functions: Vec<StaticFunction>,
    pub(super) classes: Vec<Rc<ClassCode>>,
    pub(super) reason: Reason,
    pub(super) segments: Segments,
    pub(super) patterns: regex::Cache,
    pub(super) evals: EvalCache,
    /// Reused for building text.
    pub(super) scratch: String,
}

/// Whether a script can meet instances of classes that are compiled after it.
#[derive(Clone, Copy, PartialEq)]
pub enum World {
    /// Nothing else will be compiled, unless the script itself uses `eval`.
    Closed,
    /// Later scripts may reach it through the engine's variables.
    Open,
}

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
            has_fast_paths: true,
            functions: Vec::new(),
            classes: Vec::new(),
            reason: Reason::None,
            segments: Segments::default(),
            patterns: regex::Cache::new(|work| count_work(work).is_ok()),
            evals: EvalCache::default(),
            scratch: String::new(),
        }
    }

    pub fn set_host(&mut self, host: Rc<dyn Host>) {
        self.environment.class_path.host = Rc::clone(&host);
        self.budget.host = host;
    }

    pub fn compile(
        &mut self,
        source: &Arc<Source>,
        role: Role,
        world: World,
    ) -> std::result::Result<Rc<Routine>, Vec<Diagnostic>> {
        stack::with_room_to_compile(|| {
            let Resolved { program, environment, .. } =
                analysis::resolve(source, role, &self.environment)?;
            self.environment = environment;
            let main = lower::load(self, &program, role, world);
            self.make_room_for_globals();
            Ok(main)
        })
    }

    /// Gives a place to each variable that has been declared since the last time.
    pub fn make_room_for_globals(&mut self) {
        self.globals.resize(self.environment.global_count, Value::ABSENT);
    }

    /// Does some work that runs script code, under the limits. The output is flushed whatever
    /// happens.
    pub fn run<T>(&mut self, work: impl FnOnce(&mut Frame) -> Result<T>) -> Result<T> {
        self.has_printed = false;
        let result = stack::on_large_stack(|stack| {
            self.budget.start(stack);
            work(&mut Frame::outermost(self))
        });
        if self.budget.went_deep() {
            stack::release_spare_stacks();
            self.segments = Segments::default();
        }
        let flushed = self.budget.finish();
        result.and_then(|value| flushed.map(|()| value))
    }

    pub fn print(&mut self, text: &Str, newline: bool) -> Result<()> {
        self.has_printed = true;
        match self.input.edited_file() {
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
