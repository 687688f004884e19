//! The files that a script appends to.
//!
//! Text is buffered by file and written in large batches, so a million appends cost about as much
//! as printing. A regular file is open only while its batch is written, so any number of files can
//! be in use at once.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem;
use std::path::{Path, PathBuf};

use encoding_rs::ISO_2022_JP;
use foldhash::HashMap;

use super::{files, open_inputs, streams};
use crate::language::diagnostic::io_error_text;
use crate::runtime::encoder::{Charset, Encoder};

/// How many bytes may be buffered, over all files.
const BATCH_SIZE: usize = 4 << 20;
/// How many paths are remembered. The limit keeps memory flat if every record gets its own file.
const MOST_PATHS: usize = 1 << 16;

pub struct Appender {
    charset: Charset,
    files: Vec<BufferedFile>,
    /// Positions in `files`, by the path as the script wrote it.
    by_path: HashMap<String, usize>,
    /// `log` and `./log` share one position, so that their lines stay in order.
    by_real_path: HashMap<PathBuf, usize>,
    /// The positions of the files that have buffered bytes.
    waiting: Vec<usize>,
    buffered_bytes: usize,
}

struct BufferedFile {
    real_path: PathBuf,
    /// A FIFO or a device stays open, since its reader would take a close for the end.
    stream: Option<File>,
    encoder: Encoder,
    buffer: Vec<u8>,
}

impl Appender {
    pub fn new(charset: Charset) -> Self {
        let (files, by_path, by_real_path, waiting) = Default::default();
        Self { charset, files, by_path, by_real_path, waiting, buffered_bytes: 0 }
    }

    pub fn append(&mut self, path: &str, text: &str) -> io::Result<()> {
        let position = match self.by_path.get(path) {
            Some(&position) => position,
            None => self.add(path)?,
        };
        let BufferedFile { real_path, stream, encoder, buffer } = &mut self.files[position];
        let before = buffer.len();
        // One check for each batch is enough, since opening a file to read it flushes every buffer.
        if before == 0 && stream.is_none() && open_inputs::is_being_read(real_path) {
            return Err(io::Error::other("the script has not finished reading it"));
        }
        encoder.encode(text, buffer)?;
        self.waiting.extend((before == 0 && !buffer.is_empty()).then_some(position));
        self.buffered_bytes += buffer.len() - before;
        if self.buffered_bytes > BATCH_SIZE { self.flush() } else { Ok(()) }
    }

    /// Creates the file at once, so that a bad path fails at the call that names it.
    fn add(&mut self, path: &str) -> io::Result<usize> {
        if self.by_path.len() == MOST_PATHS {
            self.close_all()?;
        }
        let file = open(path.as_ref())?;
        let is_regular = file.metadata()?.is_file();
        let real_path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let position = *self.by_real_path.entry(real_path.clone()).or_insert_with(|| {
            let head = if is_regular { head_of(&real_path) } else { Vec::new() };
            let encoder = Encoder::new(self.charset.continuing(&head));
            let stream = (!is_regular).then_some(file);
            self.files.push(BufferedFile { real_path, stream, encoder, buffer: Vec::new() });
            self.files.len() - 1
        });
        self.by_path.insert(path.to_owned(), position);
        Ok(position)
    }

    /// Writes every buffer, even after one has failed, and returns the first failure.
    pub fn flush(&mut self) -> io::Result<()> {
        self.buffered_bytes = 0;
        let write = |position: usize| {
            let file = &mut self.files[position];
            file.write(self.charset).map_err(|error| {
                let (path, reason) = (file.real_path.display(), io_error_text(&error));
                let message = format!("cannot append to `{path}`: {reason}");
                // The call that gets this error may be an unrelated one, inside an `eval`.
                streams::note_failed_write(message.clone());
                io::Error::new(error.kind(), message)
            })
        };
        self.waiting.drain(..).map(write).fold(Ok(()), Result::and)
    }

    /// Flushes, and forgets what is known about each file, as when one is about to be replaced.
    pub fn close_all(&mut self) -> io::Result<()> {
        mem::replace(self, Self::new(self.charset)).flush()
    }
}

impl BufferedFile {
    fn write(&mut self, charset: Charset) -> io::Result<()> {
        self.encoder.finish(&mut self.buffer);
        let bytes = files::compressed(&self.real_path, mem::take(&mut self.buffer))?;
        if let Some(stream) = &mut self.stream {
            return stream.write_all(&bytes);
        }
        if charset.encoding == ISO_2022_JP && bytes.starts_with(b"\x1B") {
            remove_final_escape(&self.real_path)?;
        }
        open(&self.real_path)?.write_all(&bytes)
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Enough of a file to hold a byte order mark, or nothing if the file may only be written.
fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(path)
        .and_then(|file| files::decompressed(path, file).take(3).read_to_end(&mut head));
    head
}

/// ISO-2022-JP forbids two escape sequences in a row. So the one that ends a file must go before
/// text that starts with another is appended.
fn remove_final_escape(path: &Path) -> io::Result<()> {
    let (mut file, mut tail) = (File::options().read(true).write(true).open(path)?, [0; 3]);
    let Ok(start) = file.seek(SeekFrom::End(-3)) else { return Ok(()) };
    file.read_exact(&mut tail)?;
    if tail == *b"\x1B(B" { file.set_len(start) } else { Ok(()) }
}
