//! The progress bar of a long run over files, which shows how many of their bytes have been read.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::files::STANDARD_INPUT;

/// A run that ends sooner shows no bar.
const DELAY: Duration = Duration::from_secs(2);
const TEMPLATE: &str = "{bytes} of {total_bytes} {wide_bar} {eta} left";

thread_local! {
    /// Global, like the terminal itself, so that whoever writes a message can erase the bar first.
    static PROGRESS: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

struct Progress {
    started: Instant,
    read: u64,
    total: u64,
    /// `None` while nothing is drawn.
    bar: Option<ProgressBar>,
}

/// Starts the clock, if the size of every input is known and a bar would not mix with the output.
pub fn start(inputs: &[PathBuf]) {
    let size_of = |path: &PathBuf| {
        let metadata = path.metadata().ok().filter(|_| path != STANDARD_INPUT)?;
        metadata.is_file().then_some(metadata.len())
    };
    if io::stderr().is_terminal()
        && !io::stdout().is_terminal()
        && let Some(total) = inputs.iter().map(size_of).sum()
    {
        PROGRESS.set(Some(Progress { started: Instant::now(), read: 0, total, bar: None }));
    }
}

/// Removes the bar from the terminal. The next read draws it again.
pub fn erase() {
    if let Some(bar) = PROGRESS.with_borrow_mut(|progress| progress.as_mut()?.bar.take()) {
        bar.finish_and_clear();
    }
}

/// An input whose reads advance the bar.
pub struct Counted<R>(pub R);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        PROGRESS.with_borrow_mut(|it| it.iter_mut().for_each(|it| it.advance(count as u64)));
        Ok(count)
    }
}

impl Progress {
    fn advance(&mut self, count: u64) {
        self.read += count;
        if self.read >= self.total {
            self.bar.take().inspect(ProgressBar::finish_and_clear);
        } else if self.started.elapsed() > DELAY {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template(TEMPLATE);
                let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
                let bar = ProgressBar::new(self.total).with_style(style).with_position(self.read);
                bar.reset_eta();
                bar
            });
            bar.set_position(self.read);
        }
    }
}
