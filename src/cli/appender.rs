//! The files that a script appends to. They stay open and buffered, so that a million appends cost
//! about as much as printing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use foldhash::HashMap;

use crate::language::diagnostic::plain_words;

/// Well within the 256 open files that some systems allow a process.
const MOST_OPEN: usize = 128;

#[derive(Default)]
pub struct Appender {
    files: Vec<OpenFile>,
    /// Positions in `files`. `log` and `./log` share one, so that their lines stay in order.
    by_path: HashMap<String, usize>,
}

struct OpenFile {
    real_path: PathBuf,
    writer: BufWriter<File>,
}

impl Appender {
    pub fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let position = match self.by_path.get(path) {
            Some(&position) => position,
            None => self.open(path)?,
        };
        self.files[position].writer.write_all(bytes)
    }

    fn open(&mut self, path: &str) -> io::Result<usize> {
        if self.by_path.len() == MOST_OPEN {
            self.close_all()?;
        }
        let file = File::options().append(true).create(true).open(path)?;
        let real_path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let known = self.files.iter().position(|file| file.real_path == real_path);
        let position = known.unwrap_or_else(|| {
            self.files.push(OpenFile { real_path, writer: BufWriter::new(file) });
            self.files.len() - 1
        });
        self.by_path.insert(path.to_owned(), position);
        Ok(position)
    }

    /// Writes out every file, even after one has failed, and gives the first failure.
    pub fn close_all(&mut self) -> io::Result<()> {
        self.by_path.clear();
        let close = |OpenFile { real_path, mut writer }| {
            writer.flush().map_err(|error| {
                let message =
                    format!("cannot append to `{}`: {}", real_path.display(), plain_words(&error));
                io::Error::new(error.kind(), message)
            })
        };
        self.files.drain(..).map(close).fold(Ok(()), Result::and)
    }
}
