//! The hosts that the command line gives a script: [`System`], or [`Sandbox`] under `--sandbox`.

use std::cell::RefCell;
use std::env;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, is_separator};
use std::rc::Rc;

use foldhash::HashMap;

use super::appender::Appender;
use super::open_inputs::OpenInput;
use super::replacement::{self, StandardStream};
use super::watch::access_log::{self, Access};
use super::{data, files, streams};
use crate::Host;
use crate::language::diagnostic::io_error_text;
use crate::runtime::encoder::Charset;
use crate::runtime::host::Sandbox as DefaultHost;
use crate::runtime::output::Output;

/// How many paths of `appendFile` are cached, which keeps memory flat however many there are.
const MOST_CACHED_PATHS: usize = 1 << 16;

/// Lets a script load class files, and nothing else.
pub struct Sandbox;

impl Host for Sandbox {
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        access_log::record(Access::Read, path);
        DefaultHost.class_file(path)
    }
}

/// Lets a script reach whatever its user can.
pub struct System {
    appender: RefCell<Appender>,
    /// The encoding of the files that the script writes.
    charset: Charset,
    /// The buffer that `print` writes to.
    output: Rc<RefCell<Output>>,
    /// Which standard stream, if any, each path of `appendFile` refers to. This cache spares every
    /// append several system calls.
    appended_streams: RefCell<HashMap<String, Option<StandardStream>>>,
    /// Takes what would go to standard error.
    error_output: Option<fn(&str)>,
}

impl System {
    pub fn new(charset: Charset, output: Rc<RefCell<Output>>) -> Self {
        let appender = RefCell::new(Appender::new(charset));
        Self { appender, charset, output, appended_streams: RefCell::default(), error_output: None }
    }

    pub fn with_error_output(self, write: fn(&str)) -> Self {
        Self { error_output: Some(write), ..self }
    }

    fn appended_stream(&self, path: &str) -> Option<StandardStream> {
        let mut cache = self.appended_streams.borrow_mut();
        if let Some(&stream) = cache.get(path) {
            return stream;
        }
        if cache.len() == MOST_CACHED_PATHS {
            cache.clear();
        }
        access_log::record(Access::Write, path.as_ref());
        *cache.entry(path.to_owned()).or_insert(StandardStream::at(path.as_ref()))
    }

    /// Writes in order with what the script has printed.
    fn write_to(&self, stream: StandardStream, text: &str) -> io::Result<()> {
        let mut output = self.output.borrow_mut();
        match stream {
            StandardStream::Output => output.write(text),
            StandardStream::Error => {
                output.flush()?;
                if let Some(write) = self.error_output {
                    write(text);
                    return Ok(());
                }
                data::progress::erase();
                stream.write(text.as_bytes())
            }
        }
    }
}

/// Whether a write was turned down because of its path or its text, before anything was written.
/// A script may handle such an error with `eval`. Any other, such as a full disk, fails the command.
fn is_refusal(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        NotFound
            | PermissionDenied
            | ReadOnlyFilesystem
            | IsADirectory
            | NotADirectory
            | InvalidFilename
            | InvalidInput
            | Other
    )
}

impl Host for System {
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        Sandbox.class_file(path)
    }

    fn open_file(&self, path: &str) -> io::Result<Box<dyn Read>> {
        self.flush()?;
        access_log::record(Access::Read, path.as_ref());
        let file = File::open(path)?;
        match file.metadata()?.is_dir() {
            true => Err(ErrorKind::IsADirectory.into()),
            false => Ok(files::decompressed(path.as_ref(), OpenInput::new(path.as_ref(), file))),
        }
    }

    fn file_exists(&self, path: &str) -> io::Result<bool> {
        match fs::exists(path) {
            Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(false),
            answer => answer,
        }
    }

    fn list_files(&self, directory: &str) -> io::Result<Vec<String>> {
        // Windows accepts `/` too, so a script gets the same paths on every system.
        let separator = if directory.ends_with(is_separator) { "" } else { "/" };
        let path_of =
            |entry: DirEntry| format!("{directory}{separator}{}", entry.file_name().display());
        fs::read_dir(directory)?.map(|entry| entry.map(path_of)).collect()
    }

    fn replace_file(&self, path: &str, text: &str) -> io::Result<()> {
        if let Some(stream) = StandardStream::at(path.as_ref()) {
            return self.write_to(stream, text);
        }
        self.appender.borrow_mut().close_all()?;
        access_log::record(Access::Write, path.as_ref());
        let bytes = files::compressed(path.as_ref(), self.charset.encode(text)?)?;
        replacement::write(path.as_ref(), &bytes).inspect_err(|error| {
            if !is_refusal(error) {
                streams::note_failed_write(format!(
                    "cannot write `{path}`: {}",
                    io_error_text(error)
                ));
            }
        })
    }

    fn append_file(&self, path: &str, text: &str) -> io::Result<()> {
        match self.appended_stream(path) {
            Some(stream) => self.write_to(stream, text),
            None => self.appender.borrow_mut().append(path, text),
        }
    }

    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        Ok(env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }

    fn print_error(&self, line: &str) -> io::Result<()> {
        self.write_to(StandardStream::Error, &format!("{line}\n"))
    }

    fn permit_exit(&self) -> io::Result<()> {
        Ok(())
    }

    fn permit_breakpoint(&self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        self.appender.borrow_mut().flush()
    }
}
