//! Writes to standard output and standard error, either of which may be closed or full.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};

use super::data::progress;
use crate::language::diagnostic::{self, Diagnostic, Style, io_error_text};
use crate::runtime::encoder::Charset;
use crate::runtime::output::output_error;
use crate::{Engine, Error};

const BUFFER_SIZE: usize = 64 << 10;

thread_local! {
    static HAS_WARNED: Cell<bool> = const { Cell::new(false) };
    /// The message of the first write that lost data.
    static FAILED_WRITE: RefCell<Option<String>> = const { RefCell::new(None) };
    /// Whether a script has left a line of the terminal unfinished.
    static IS_LINE_OPEN: Cell<bool> = const { Cell::new(false) };
}

/// Connects `print` to standard output, which is line-buffered on a terminal and block-buffered
/// otherwise.
pub fn connect_output(engine: &mut Engine, mut charset: Charset) -> Result<(), Error> {
    if io::stdout().is_terminal() {
        engine.set_output(CheckedOutput(TrackedStdout));
    } else {
        let stdout = unbuffered_stdout().map_err(output_error)?;
        // After `>>`, a byte order mark would land in the middle of the file.
        charset.has_mark = charset.has_mark && stdout.metadata().is_ok_and(|it| it.len() == 0);
        engine.set_output(BufWriter::with_capacity(BUFFER_SIZE, CheckedOutput(stdout)));
    }
    engine.set_output_charset(charset);
    Ok(())
}

/// Standard output, whose failures are remembered however the script handles them.
struct CheckedOutput<W>(W);

impl<W: Write> Write for CheckedOutput<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(note_output_error)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect_err(note_output_error)
    }
}

fn note_output_error(error: &io::Error) {
    if !matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::Interrupted) {
        note_failed_write(format!("cannot write the output: {}", io_error_text(error)));
    }
}

/// Records that data was lost, so that the command fails even if the error is caught.
pub fn note_failed_write(message: String) {
    FAILED_WRITE.with_borrow_mut(|first| _ = first.get_or_insert(message));
}

pub fn has_failed_write() -> bool {
    FAILED_WRITE.with_borrow(Option::is_some)
}

pub fn take_failed_write() -> Option<String> {
    FAILED_WRITE.take()
}

/// A duplicate of the standard output handle. Rust's `Stdout` is always line-buffered, so it would
/// split each block into two writes.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// Writes to standard output at once.
pub fn print(text: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut stdout = io::stdout();
    let written = stdout.write_all(text.as_ref()).and_then(|()| stdout.flush());
    Ok(written.map_err(output_error)?)
}

/// Writes diagnostics to standard error, in colour if that is a terminal and `NO_COLOR` is not set.
pub fn report(diagnostics: &[Diagnostic], is_full: bool) {
    remark(&diagnostic::render(diagnostics, Style { has_colour: true, is_full }));
}

/// Reports warnings, and remembers that there were some.
pub fn warn(warnings: &[Diagnostic]) {
    HAS_WARNED.set(true);
    report(warnings, false);
}

/// Whether any warning has been reported. `--in-place` then changes no file.
pub fn has_warned() -> bool {
    HAS_WARNED.get()
}

/// Writes a line to standard error.
pub fn remark(text: &str) {
    if cfg!(test) {
        // The test harness captures only this macro.
        return eprintln!("{text}");
    }
    progress::erase();
    // `anstream` strips the colours where they are not wanted. If the write fails, there is nowhere
    // to report it.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Ends a line that a script has left unfinished on the terminal, which a prompt would draw over.
pub fn end_open_line() -> Result<(), Error> {
    if IS_LINE_OPEN.take() { print("\n") } else { Ok(()) }
}

/// Standard output, which notes whether the last byte written to it ended a line.
struct TrackedStdout;

impl Write for TrackedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = io::stdout().write(bytes)?;
        if let Some(&last) = bytes[..count].last() {
            IS_LINE_OPEN.set(last != b'\n');
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
