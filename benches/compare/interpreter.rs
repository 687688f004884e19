//! The interpreters that can be timed, and how each is started.

use std::env;
use std::process::Command;

use crate::benchmarks::Benchmark;

pub const PEERS: [&str; 5] = ["python3", "lua5.4", "luajit", "luajit-joff", "jvm"];

pub struct Interpreter {
    pub name: String,
    /// The executable and its first arguments.
    words: Vec<String>,
    language: &'static Language,
}

struct Language {
    extension: &'static str,
    print_one: [&'static str; 2],
}

const JACTL: Language = Language { extension: "jactl", print_one: ["-e", "1"] };
const PYTHON: Language = Language { extension: "py", print_one: ["-c", "print(1)"] };
const LUA: Language = Language { extension: "lua", print_one: ["-e", "print(1)"] };

impl Interpreter {
    pub fn ours() -> Self {
        let words = vec![env!("CARGO_BIN_EXE_jactl").to_owned()];
        Self { name: "jactl".to_owned(), words, language: &JACTL }
    }

    /// `jactl` with one of its fast paths turned off.
    pub fn without(fast_path: &str) -> Self {
        let mut ours = Self::ours();
        ours.name = format!("without {fast_path}");
        ours.words.push(format!("--without-fast-path={fast_path}"));
        ours
    }

    /// Returns one of [`PEERS`], if it is installed.
    pub fn peer(name: &str) -> Option<Self> {
        let (words, language) = match name {
            "jvm" => {
                let command = env::var("JACTL_JVM").ok()?;
                (command.split_whitespace().map(str::to_owned).collect(), &JACTL)
            }
            // A version manager's shim would add its own start-up to Python's time.
            "python3" => (vec![ask(name, &["-c", "import sys; print(sys.executable)"])?], &PYTHON),
            // LuaJIT without its compiler: an interpreter that is written in assembly.
            "luajit-joff" => {
                ([Self::peer("luajit")?.words, vec!["-joff".to_owned()]].concat(), &LUA)
            }
            _ => (ask(name, &["-v"]).map(|_| vec![name.to_owned()])?, &LUA),
        };
        (!words.is_empty()).then(|| Self { name: name.to_owned(), words, language })
    }

    pub fn command(&self, benchmark: &Benchmark) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        match benchmark.program {
            Some(program) => command.arg(benchmark.suite.file(program, self.language.extension)),
            None => command.args(self.language.print_one),
        };
        command.args(benchmark.arguments);
        command
    }
}

/// What a program prints, if it exists and succeeds.
fn ask(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
