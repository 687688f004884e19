//! Opens and reads the scripts and input files that the command line names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::{GzEncoder, MultiGzDecoder};

use super::open_inputs::OpenInput;
use super::replacement::StandardStream;
use crate::Error;
use crate::language::diagnostic::io_error_text;
use crate::language::syntax::decode_script;
pub use crate::runtime::input::STANDARD_INPUT;
use crate::runtime::input::mention_file;

/// A script's text, and the name that error messages use for it.
pub struct ScriptText {
    pub name: String,
    pub text: String,
}

impl ScriptText {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (name, bytes) = read_script(path)?;
        Ok(Self { name, text: decode_script(&bytes).map_err(|error| cannot_read(path, &error))? })
    }
}

/// Returns the name that error messages use for a script, and its bytes.
pub fn read_script(path: &Path) -> Result<(String, Vec<u8>), Error> {
    let mut bytes = Vec::new();
    let outcome = open(path).and_then(|mut reader| reader.read_to_end(&mut bytes));
    outcome.map_err(|error| cannot_read(path, &error))?;
    Ok((on_disk(path).map_or("stdin".into(), name_of), bytes))
}

/// Returns the path, or `None` if it is `-`, which means standard input.
pub fn on_disk(path: &Path) -> Option<&Path> {
    (path != STANDARD_INPUT).then_some(path)
}

/// Checks now that an input file is usable, but opens it only on the first read. There may be more
/// input files than file descriptors.
pub fn open_later(path: &Path) -> Result<impl Read + use<>, Error> {
    check_readable(path).map_err(|error| cannot_read(path, &error))?;
    let file = on_disk(path).unwrap_or("/dev/stdin".as_ref());
    if file.is_file() && StandardStream::at(file) == Some(StandardStream::Output) {
        return Err(input_is_output(path));
    }
    Ok(OpenInput::new(file, LazyFile { path: path.to_owned(), reader: None }))
}

/// Whether the file's name ends in `.gz`.
pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Wraps the bytes of the file at `path` in a gzip decoder, if its name calls for one.
pub fn decompressed(path: &Path, bytes: impl Read + 'static) -> Box<dyn Read> {
    if is_compressed(path) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }
}

/// Compresses bytes for the file at `path`, if its name calls for it. Gzip streams can be
/// concatenated, so the result may also be appended to the file.
pub fn compressed(path: &Path, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !is_compressed(path) {
        return Ok(bytes);
    }
    let mut stream = Vec::new();
    GzEncoder::new(&bytes[..], Compression::default()).read_to_end(&mut stream)?;
    Ok(stream)
}

pub fn check_class_directory(path: &Path) -> Result<(), Error> {
    fs::read_dir(path).map(drop).map_err(|error| {
        Error::new(format!(
            "cannot load classes from {}: {}",
            path.display(),
            io_error_text(&error)
        ))
    })
}

fn check_readable(path: &Path) -> io::Result<()> {
    if path == STANDARD_INPUT {
        return Ok(());
    }
    match fs::metadata(path)? {
        kind if kind.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        kind if kind.is_file() => File::open(path).map(drop),
        // Opening a FIFO and closing it again would disconnect its writer.
        _ => Ok(()),
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == STANDARD_INPUT { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn name_of(path: &Path) -> String {
    path.display().to_string()
}

/// The error for `jactl -p … f >> f`, which would read its own output until the disk was full.
pub fn input_is_output(path: &Path) -> Error {
    let message = format!("{} is both an input and the output", mention_file(&name_of(path)));
    Error::new(message).with_hints(["write to another file, or use --in-place alone".into()])
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {}", mention_file(&name_of(path)), io_error_text(error)))
}

struct LazyFile {
    path: PathBuf,
    reader: Option<Box<dyn Read>>,
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.reader {
            Some(reader) => reader.read(buffer),
            None => self.reader.insert(open(&self.path)?).read(buffer),
        }
    }
}
