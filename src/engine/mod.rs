//! The public API: compile scripts, run them, and exchange values with them.
//!
//! Start at [`Engine`], a thin layer over the interpreter in `eval`. `value`, `function` and `error`
//! convert between the interpreter's types and the public ones, and `options` parses the options
//! that say what a script means. The other modules are not public: they serve the executable's
//! REPL (`session`), debugger (`debugging`), `--check` (`inspect`) and hidden options (`settings`).

mod debugging;
mod error;
mod function;
mod inspect;
pub(crate) mod options;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod value;

use std::fmt;
use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub use self::error::{Error, ErrorKind};
pub use self::function::HostFunction;
pub use self::options::ScriptOptions;
pub(crate) use self::session::{LAST_RESULT, Session};
pub use self::value::Value;
use crate::analysis::{Global, Mutability, Role};
use crate::eval::{Frame, Interpreter, LaterScripts, Routine, host_function};
use crate::language::diagnostic::{self, Style};
use crate::language::source::Source;
use crate::language::syntax::is_identifier;
use crate::language::types::Type;
use crate::runtime::budget::{Interrupt, Limits};
use crate::runtime::host::Host;
use crate::runtime::input::Input;
use crate::runtime::output::Output;
use crate::runtime::value::Overflow;
use crate::runtime::value::display::{Notation, describe, to_text_in};
use crate::runtime::value::{self as inner, fail};

/// Compiles and runs scripts, and holds what they share: globals, functions, input and output.
///
/// A new engine gives scripts no input and discards their output, and a script has no way to reach
/// a file, the network or a process. Two engines share nothing. An engine stays on the thread
/// that made it, and keeps the functions and classes of its scripts until it is dropped.
///
/// ```
/// let mut engine = jactl::Engine::new();
/// engine.set_global("count", 0)?;
/// let script = engine.compile("double.jactl", "count * 2")?;
/// for count in 1..=3 {
///     engine.set_global("count", count)?;
///     assert_eq!(i32::try_from(engine.run(&script)?)?, count * 2);
/// }
/// # Ok::<(), jactl::Error>(())
/// ```
pub struct Engine {
    interpreter: Interpreter,
}

/// A compiled script, which the engine that compiled it can run any number of times.
#[derive(Clone)]
pub struct Script {
    main: Rc<Routine>,
    mode: Mode,
    /// Identifies the engine that compiled the script, by pointer equality.
    engine: Arc<Interrupt>,
}

/// How a script is run, and what happens to its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The script runs once, and its final value is returned.
    #[default]
    Value,
    /// The script runs once, as under `jactl FILE`: its final value is printed, unless it printed
    /// something itself.
    Command,
    /// The script runs for each line of input, which is `it`, as under `jactl -n`.
    EachLine,
    /// Like `EachLine`, and `it` is printed after each line, as under `jactl -p`.
    EachLinePrinted,
    /// The script runs once and returns a map, whose entries become globals, as under `jactl -g`.
    Globals,
}

impl Mode {
    fn role(self) -> Role<'static> {
        match self {
            Self::Value | Self::Command | Self::Globals => Role::Script,
            Self::EachLine => Role::Filter { prints: false },
            Self::EachLinePrinted => Role::Filter { prints: true },
        }
    }
}

/// Stops an engine's script from another thread.
///
/// ```
/// let mut engine = jactl::Engine::new();
/// let canceller = engine.canceller();
/// std::thread::spawn(move || canceller.cancel("the user left"));
/// let error = engine.eval("while (true) {}").unwrap_err();
/// assert_eq!(error.kind(), jactl::ErrorKind::Cancelled);
/// ```
#[derive(Clone, Debug)]
pub struct Canceller(Arc<Interrupt>);

impl Canceller {
    /// Ends the run in progress, or else the next one, with an error whose message is `reason`.
    pub fn cancel(&self, reason: &str) {
        self.0.request(reason);
    }

    /// Whether ending the process now would lose the script's output or its error message.
    pub(crate) fn has_more_to_say(&self) -> bool {
        self.0.has_more_to_say()
    }
}

impl Engine {
    /// An engine with no globals, no input and no output.
    pub fn new() -> Self {
        Self { interpreter: Interpreter::new() }
    }

    /// Sets what `nextLine()` reads.
    pub fn set_input(&mut self, input: Input) {
        self.interpreter.input = input;
    }

    /// Sets where `print` and `println` write. The output is flushed before a script waits for
    /// input, sleeps or starts a long operation, and when a run ends.
    pub fn set_output(&mut self, output: impl Write + 'static) {
        self.interpreter.budget.output.replace(Output::new(output));
    }

    /// Sets the [`Host`], which gives scripts the clock, files and the environment.
    pub fn set_host(&mut self, host: impl Host + 'static) {
        self.interpreter.set_host(Rc::new(host));
    }

    /// Sets a function that receives warnings, as text: those about a script when it is compiled,
    /// and those about its input as it runs. Without one, warnings are discarded.
    pub fn set_warning_handler(&mut self, handler: impl Fn(&str) + 'static) {
        self.on_warnings(move |warnings| handler(&diagnostic::render(warnings, Style::default())));
    }

    /// Sets the limits on each later run.
    pub fn set_limits(&mut self, limits: Limits) {
        self.interpreter.budget.limits = limits;
    }

    /// Makes ints and longs wrap around, as in Java, in the scripts that are compiled from now on.
    /// By default an overflow is an error.
    pub fn set_wrapping(&mut self, wraps: bool) {
        self.interpreter.environment.overflow = Overflow::wrapping_if(wraps);
    }

    /// Lets scripts load classes: `a.b.C` comes from `a/b/C.jactl` in the first directory that has
    /// it.
    pub fn set_package_roots(&mut self, roots: impl IntoIterator<Item = PathBuf>) {
        self.interpreter.environment.class_path.roots = roots.into_iter().collect();
    }

    /// Sets the package of later scripts that declare none.
    pub fn set_package(&mut self, package: &str) {
        package.clone_into(&mut self.interpreter.environment.package);
    }

    /// A handle with which any thread can stop this engine's scripts.
    pub fn canceller(&self) -> Canceller {
        Canceller(Arc::clone(&self.interpreter.budget.interrupt))
    }

    /// Sets a variable that scripts can read and assign. It must be set before a script that uses
    /// it is compiled.
    ///
    /// # Errors
    /// If `name` is not a legal name, or `value` holds a `Decimal` that is not a number.
    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let value = value.into().to_inner()?;
        Ok(define(&mut self.interpreter, name, value, Mutability::Mutable)?)
    }

    /// The current value of a global.
    ///
    /// # Errors
    /// If there is no such global, or its value is cyclic.
    pub fn global(&self, name: &str) -> Result<Value, Error> {
        let limit = self.interpreter.budget.limits.allocation;
        match self.interpreter.environment.globals.get(name) {
            Some(Global::Variable { index, .. }) => {
                Ok(Value::from_inner(&self.interpreter.globals[*index], limit)?)
            }
            Some(Global::Constant(literal)) => Ok(Value::from_inner(&literal.into(), limit)?),
            None => Err(Error::new(format!("there is no global named `{name}`"))),
        }
    }

    /// Registers a Rust closure of up to six parameters as a function that later scripts can call.
    ///
    /// ```
    /// let mut engine = jactl::Engine::new();
    /// engine.register("shout", |text: String| Ok(text.to_uppercase()))?;
    /// assert_eq!(engine.eval("shout('hi') + '!'")?, "HI!".into());
    /// # Ok::<(), jactl::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `name` is not a legal name.
    pub fn register<Params: 'static>(
        &mut self,
        name: &str,
        function: impl HostFunction<Params>,
    ) -> Result<(), Error> {
        let value = host_function(name, function::adapt(name, function));
        Ok(define(&mut self.interpreter, name, value, Mutability::HostFunction)?)
    }

    /// Compiles a script. Error messages refer to it as `name`.
    ///
    /// # Errors
    /// All the compile errors of the script.
    pub fn compile(&mut self, name: &str, text: &str) -> Result<Script, Error> {
        self.compile_as(Mode::Value, name, text)
    }

    /// Compiles a script to run in one of the ways that the command line offers.
    ///
    /// # Errors
    /// All the compile errors of the script.
    pub fn compile_as(&mut self, mode: Mode, name: &str, text: &str) -> Result<Script, Error> {
        let later = match mode {
            Mode::Globals => LaterScripts::ReceiveResult,
            _ if self.interpreter.options.is_last_script => LaterScripts::None,
            _ => LaterScripts::ShareGlobals,
        };
        let main = self.interpreter.compile(&Source::new(name, text), mode.role(), later);
        let engine = Arc::clone(&self.interpreter.budget.interrupt);
        Ok(Script { main: main.map_err(Error::compiling)?, mode, engine })
    }

    /// Runs a script. Returns its final value under [`Mode::Value`], and null in the other modes.
    ///
    /// # Errors
    /// If the script fails, passes a limit or is cancelled, or if another engine compiled it.
    pub fn run(&mut self, script: &Script) -> Result<Value, Error> {
        if !Arc::ptr_eq(&script.engine, &self.interpreter.budget.interrupt) {
            return Err(Error::new("this script was compiled by another engine"));
        }
        let limit = self.interpreter.budget.limits.allocation;
        let result = self.interpreter.run(|frame| {
            let outcome = frame.run_script(&script.main);
            // `exit` leaves the loop over records before it can print the rows of `--to table`.
            if outcome.as_ref().is_err_and(|error| matches!(error.fault(), inner::Fault::Exit(_)))
                && let Some(rest) = frame.interpreter.records.finish()?
            {
                frame.interpreter.print(&rest, false)?;
            }
            let value = outcome?;
            match script.mode {
                Mode::Value => return Value::from_inner(&value, limit),
                Mode::Command => print_final_value(frame, &value)?,
                Mode::Globals => define_all(frame.interpreter, &value)?,
                Mode::EachLine | Mode::EachLinePrinted => {}
            }
            Ok(Value::Null)
        });
        result.map_err(|error| match script.mode.role() {
            Role::Filter { .. } => Error::from(error).in_filter(&self.interpreter.input),
            _ => error.into(),
        })
    }

    /// Compiles a script and runs it once.
    ///
    /// # Errors
    /// As [`compile`](Self::compile) and [`run`](Self::run).
    pub fn eval(&mut self, text: &str) -> Result<Value, Error> {
        let script = self.compile("script", text)?;
        self.run(&script)
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Script").field("mode", &self.mode).finish_non_exhaustive()
    }
}

fn define(
    interpreter: &mut Interpreter,
    name: &str,
    value: inner::Value,
    how: Mutability,
) -> inner::Result<()> {
    if !is_identifier(name) {
        fail!("`{name}` cannot be the name of a variable or function");
    }
    store(interpreter, name, value, how);
    Ok(())
}

fn store(interpreter: &mut Interpreter, name: &str, value: inner::Value, how: Mutability) {
    let index = interpreter.environment.declare_global(&name.into(), Type::Any, how);
    interpreter.make_room_for_globals();
    interpreter.globals[index] = value;
}

fn define_all(interpreter: &mut Interpreter, globals: &inner::Value) -> inner::Result<()> {
    let entries = match globals.as_map() {
        Some(map) => map.entries(),
        None if globals.is_null() => return Ok(()),
        None => fail!("a script of globals must give a Map, not {}", describe(globals)),
    };
    // Skip keys that are not identifiers, since no script could refer to them.
    let named = entries.filter_map(|(key, value)| Some((key.into_string()?, value)));
    named
        .filter(|(name, _)| is_identifier(name))
        .try_for_each(|(name, value)| define(interpreter, &name, value, Mutability::Mutable))
}

fn print_final_value(frame: &mut Frame, value: &inner::Value) -> inner::Result<()> {
    if value.is_null() || frame.interpreter.has_printed {
        return Ok(());
    }
    let text = to_text_in(frame, value, Notation::Java)?;
    frame.interpreter.print(&text.into(), true)
}
