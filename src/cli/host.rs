//! The host that the command line gives a script, unless `--sandbox` is given.

use std::cell::RefCell;
use std::env;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::appender::Appender;
use super::{data, files, replacement};
use crate::Host;
use crate::runtime::encoder::Charset;

/// Lets a script reach whatever its user can.
pub struct System {
    appender: RefCell<Appender>,
    /// The encoding of the files that the script writes.
    charset: Charset,
}

impl System {
    pub fn new(charset: Charset) -> Self {
        Self { appender: RefCell::new(Appender::new(charset)), charset }
    }
}

impl Host for System {
    fn open_file(&self, path: &str) -> io::Result<Box<dyn Read>> {
        self.flush()?;
        let file = File::open(path)?;
        match file.metadata()?.is_dir() {
            true => Err(ErrorKind::IsADirectory.into()),
            false => Ok(files::decompressed(path.as_ref(), file)),
        }
    }

    fn file_exists(&self, path: &str) -> io::Result<bool> {
        match fs::exists(path) {
            Err(error) if error.kind() == ErrorKind::NotADirectory => Ok(false),
            answer => answer,
        }
    }

    fn list_files(&self, folder: &str) -> io::Result<Vec<String>> {
        let path_of = |entry: DirEntry| entry.path().to_string_lossy().into_owned();
        fs::read_dir(folder)?.map(|entry| entry.map(path_of)).collect()
    }

    fn replace_file(&self, path: &str, text: &str) -> io::Result<()> {
        self.appender.borrow_mut().close_all()?;
        replacement::write(Path::new(path), &self.charset.encode(text)?)
    }

    fn append_file(&self, path: &str, text: &str) -> io::Result<()> {
        self.appender.borrow_mut().append(path, text)
    }

    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        Ok(env::var_os(name).map(|value| value.to_string_lossy().into_owned()))
    }

    fn print_error(&self, line: &str) -> io::Result<()> {
        data::progress::erase();
        io::stderr().write_all(format!("{line}\n").as_bytes())
    }

    fn permit_exit(&self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        self.appender.borrow_mut().flush()
    }
}
