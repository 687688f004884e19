//! The functions that access the world outside the script: input, files, the environment and the
//! exit status.

use std::io::{self, Read};

use crate::java::text::{Str, surrogate};
use crate::language::diagnostic::io_error_text;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::{Builtin, Need};
use crate::runtime::builtins::sizes::int;
use crate::runtime::output::output_error;
use crate::runtime::value::display::to_text;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Error, Fault, Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the rest of the input as one string, with every newline converted to `\n`.
    fn Global.readInput() -> String =
        Value(|runtime, _| Ok(runtime.read_rest()?.into())), added, needs(Need::Input);
    example "readInput().paragraphs().size()" => "0";

    /// Returns the number of the last line read, which starts again at 1 in each file.
    fn Global.lineNumber() -> Int = Value(line_number), added, needs(Need::Input);
    example "lineNumber()" => "0";

    /// Returns the name of the file of the last line read, or null; standard input is `-`.
    fn Global.fileName() -> String = Value(file_name), added, needs(Need::Input);
    example "fileName() ?: 'none yet'" => "none yet";

    /// Returns the text of a file, in the same encoding as the input, with every newline converted
    /// to `\n`.
    fn Global.readFile(path: String) -> String = Value(read_file), added, needs(Need::Files);
    example "readFile('notes/knots.txt').words()" => "['reef', 'bowline']";

    /// Returns the lines of a file, which are read lazily.
    fn Global.readLines(path: String) -> Iterator = Source(read_lines), added, needs(Need::Files),
        flow(Flow::Texts);
    example "readLines('notes/knots.txt').first()" => "reef";

    /// Returns whether there is a file or a directory at `path`.
    fn Global.fileExists(path: String) -> Boolean = Value(file_exists), added, needs(Need::Files);
    example "fileExists('nowhere.txt')" => "false";

    /// Returns the sorted paths of the files and directories in the directory `folder`.
    fn Global.listFiles(folder: String) -> List = Value(list_files), added, needs(Need::Files),
        flow(Flow::Texts);
    example "listFiles('notes')" => "['notes/knots.txt']";

    /// Replaces the contents of a file with `text`. If that fails, the file is unchanged.
    fn Global.writeFile(path: String, text: String) -> Any =
        Value(write_file), added, needs(Need::Files);
    example "writeFile('answer.txt', '42'); readFile('answer.txt')" => "42";

    /// Appends `text` to a file, creating the file if necessary.
    fn Global.appendFile(path: String, text: String) -> Any =
        Value(append_file), added, needs(Need::Files);
    example "2.each{ appendFile('log.txt', \"$it\\n\") }; readLines('log.txt')" => "['0', '1']";

    /// Returns the value of an environment variable, or null.
    fn Global.env(name: String) -> String = Value(env), added, needs(Need::Environment);
    example "env('ROPE_KNOTS') ?: 'not set'" => "not set";

    /// Writes a line to standard error.
    fn Global.eprintln(value: Any) -> Any = Value(eprintln), added, needs(Need::ErrorOutput);
    example "eprintln('working'); 'done'" => "done";

    /// Ends the run with a `status` from 0 to 255, which defaults to 0. Output so far is kept, no
    /// `END` block runs, and `eval` does not catch it.
    fn Global.exit(status?: Int) -> Any = Value(exit), added, needs(Need::Exit);
    example "exit(2) unless fileExists('notes'); 'found'" => "found";

    /// Stops the script in the debugger. Without a terminal or an editor's debugger it does nothing.
    fn Global.breakpoint() -> Any = Value(breakpoint), added, needs(Need::Debugger);
    example "[4, 0].map{ breakpoint() if it < 0; it + 1 }" => "[5, 1]";
};

fn line_number(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    int(runtime.last_read().map_or(0, |(_, line)| line as i64))
}

fn file_name(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    Ok(runtime.last_read().map(|(file, _)| import(file)).into())
}

fn import(outside: &str) -> Value {
    surrogate::import(outside).as_ref().into()
}

/// Passes the first argument, a path or a name, to a request to the host. `verb` describes the
/// request in an error message.
fn ask<T>(call: Call, verb: &str, request: impl FnOnce(&str) -> io::Result<T>) -> Result<T> {
    let name: &Str = call.arg(0)?;
    request(&surrogate::export(name)).map_err(|error| match error.kind() {
        // A write to `/dev/stdout` ends the run as `println` does once its reader has gone.
        io::ErrorKind::BrokenPipe => output_error(error),
        _ => failure(&format!("{verb} `{name}`"), &error),
    })
}

#[cold]
fn failure(action: &str, error: &io::Error) -> Error {
    Error::new(format!("cannot {action}: {}", io_error_text(error)))
}

fn open(runtime: &mut dyn Runtime, call: Call) -> Result<Box<dyn Read>> {
    ask(call, "read", |path| runtime.host().open_file(path))
}

fn read_file(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let file = open(runtime, call)?;
    Ok(runtime.text_of(call.arg::<&Str>(0)?, file)?.into())
}

fn read_lines(runtime: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let file = open(runtime, call)?;
    Ok(runtime.lines_of(call.arg::<&Str>(0)?, file))
}

fn file_exists(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    Ok(ask(call, "look for", |path| runtime.host().file_exists(path))?.into())
}

fn list_files(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let mut paths = ask(call, "list", |folder| runtime.host().list_files(folder))?;
    count_work(paths.len())?;
    paths.sort_unstable();
    Ok(paths.iter().map(|path| import(path)).collect::<Vec<_>>().into())
}

fn write_file(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text = surrogate::export(call.arg::<&Str>(1)?);
    count_work(text.len())?;
    ask(call, "write", |path| runtime.host().replace_file(path, &text)).map(|()| Value::NULL)
}

fn append_file(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text = surrogate::export(call.arg::<&Str>(1)?);
    count_work(text.len())?;
    ask(call, "append to", |path| runtime.host().append_file(path, &text)).map(|()| Value::NULL)
}

fn env(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let value = ask(call, "read the variable", |name| runtime.host().variable(name))?;
    Ok(value.as_deref().map(import).into())
}

fn eprintln(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let line = to_text(runtime, &call.value(0))?;
    print_error(runtime, &line).map(|()| Value::NULL)
}

pub(super) fn print_error(runtime: &mut dyn Runtime, line: &str) -> Result<()> {
    // Flush first, so that the lines stay in order when both streams go to the same place.
    runtime.flush_output()?;
    let written = runtime.host().print_error(&surrogate::export(line));
    written.map_err(|error| failure("write to standard error", &error))
}

fn exit(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let status: i32 = call.optional(0).unwrap_or(0);
    let Ok(status) = u8::try_from(status) else {
        fail!("an exit status must be from 0 to 255, not {status}")
    };
    runtime.host().permit_exit().map_err(|error| failure("exit", &error))?;
    Err(Error::of(Fault::Exit(status), format!("the script exited with status {status}")))
}

/// Only asks for permission. In a debugged script, the evaluator stops after this call.
fn breakpoint(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    let permission = runtime.host().permit_breakpoint();
    permission.map(|()| Value::NULL).map_err(|error| failure("stop at a breakpoint", &error))
}
