//! The `Host` trait, through which a script reaches the clock, files and the environment, and the
//! search path for class files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};

use crate::java::time::Zone;
use crate::language::syntax::decode_script;

/// A script's interface to the outside world: the clock, random numbers, files and the environment.
///
/// Every method has a default, which a new [`Engine`](crate::Engine) uses. The defaults provide the
/// system's clock, random numbers and class files, and deny everything else.
///
/// ```
/// struct Staging;
///
/// impl jactl::Host for Staging {
///     fn variable(&self, name: &str) -> std::io::Result<Option<String>> {
///         Ok((name == "STAGE").then(|| "test".into()))
///     }
/// }
///
/// let mut engine = jactl::Engine::new();
/// engine.set_host(Staging);
/// ```
#[expect(unused_variables, reason = "a default that refuses has no use for its arguments")]
pub trait Host {
    /// The time since the Unix epoch.
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    /// A monotonic clock: the time since any fixed moment. Time limits are measured with it.
    fn elapsed(&self) -> Duration {
        static ORIGIN: OnceLock<Instant> = OnceLock::new();
        ORIGIN.get_or_init(Instant::now).elapsed()
    }

    /// The id of the local time zone, such as `Europe/Rome` or `+10:00`.
    fn time_zone(&self) -> String {
        Zone::system().id().to_owned()
    }

    /// Sixty-four random bits.
    fn random(&self) -> u64 {
        fastrand::u64(..)
    }

    /// Sleeps. A script's long `sleep` arrives as many short calls, so that it can be cancelled
    /// between them.
    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    /// Called every few hundred steps, and during long operations. Returning an error stops the run
    /// with that message, so a host can enforce its own limits, such as one on total memory.
    fn review(&self) -> Result<(), String> {
        Ok(())
    }

    /// Calls `work` on a new call stack. WebAssembly cannot enlarge its own call stack, so a deep
    /// recursion asks for another every few hundred calls. An error stops the run as a limit does,
    /// with that message.
    #[cfg(target_family = "wasm")]
    fn on_new_stack(&self, work: &mut dyn FnMut()) -> Result<(), String> {
        work();
        Ok(())
    }

    /// The text of a file under a package root, or `None` if there is no such file.
    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        path.is_file().then(|| decode_script(&std::fs::read(path)?))
    }

    /// Whether this directory exists under a package root, for `import shop.*`.
    fn is_class_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    /// Opens a file for `readFile` or `readLines`, which decode its bytes.
    fn open_file(&self, path: &str) -> io::Result<Box<dyn Read>> {
        refuse()
    }

    /// Whether a file or directory exists, for `fileExists`.
    fn file_exists(&self, path: &str) -> io::Result<bool> {
        refuse()
    }

    /// The paths of a directory's entries, in any order, for `listFiles`.
    fn list_files(&self, folder: &str) -> io::Result<Vec<String>> {
        refuse()
    }

    /// Replaces a file's contents atomically, for `writeFile`.
    fn replace_file(&self, path: &str, text: &str) -> io::Result<()> {
        refuse()
    }

    /// Appends to a file, for `appendFile`. The text may be buffered until [`flush`](Self::flush).
    fn append_file(&self, path: &str, text: &str) -> io::Result<()> {
        refuse()
    }

    /// The value of an environment variable, for `env`.
    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        refuse()
    }

    /// Writes a line to standard error, for `eprintln`.
    fn print_error(&self, line: &str) -> io::Result<()> {
        refuse()
    }

    /// Lets `exit` end the run, which then gives [`ErrorKind::Exit`](crate::ErrorKind::Exit).
    fn permit_exit(&self) -> io::Result<()> {
        refuse()
    }

    /// Lets a script call `breakpoint`, which does nothing unless a debugger is attached.
    fn permit_breakpoint(&self) -> io::Result<()> {
        refuse()
    }

    /// Writes out anything that the host has buffered. It is called at the end of every run, among
    /// other times.
    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}

fn refuse<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "the script runs in a sandbox"))
}

/// The host of a new engine, with the default for every method.
pub struct Sandbox;

impl Host for Sandbox {}

/// The directories that classes are loaded from. `shop.Order` is `shop/Order.jactl` under the first
/// root that has that file.
#[derive(Clone)]
pub struct ClassPath {
    pub roots: Vec<PathBuf>,
    /// The script's own directory. It is searched last, and only for a name that has no other
    /// meaning.
    pub script_folder: Option<PathBuf>,
    pub host: Rc<dyn Host>,
}

impl ClassPath {
    /// Finds a class's file under the roots, and returns its path and its text.
    pub fn find_class(&self, full_name: &str) -> Option<(PathBuf, io::Result<String>)> {
        let mut files = self.places_of(full_name).map(|place| place.with_extension("jactl"));
        files.find_map(|path| self.host.class_file(&path).map(|text| (path, text)))
    }

    /// A class path whose only root is the script's directory.
    pub fn beside_script(&self) -> Self {
        let roots = self.script_folder.iter().cloned().collect();
        Self { roots, script_folder: None, host: Rc::clone(&self.host) }
    }

    pub fn has_package(&self, package: &str) -> bool {
        let has = |path: &Self| path.places_of(package).any(|it| self.host.is_class_folder(&it));
        has(self) || has(&self.beside_script())
    }

    fn places_of(&self, dotted_name: &str) -> impl Iterator<Item = PathBuf> {
        let relative: PathBuf = dotted_name.split('.').collect();
        self.roots.iter().map(move |root| root.join(&relative))
    }
}

impl Default for ClassPath {
    fn default() -> Self {
        Self { roots: Vec::new(), script_folder: None, host: Rc::new(Sandbox) }
    }
}
