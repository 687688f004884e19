//! The list of benchmarks, and the generators of their inputs.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The benchmarks of one folder under `benches`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Suite {
    /// Programs that Jactl on the JVM can run too
    Programs,
    /// Puzzles that use the additions to the library, compared with Python only
    Puzzles,
    /// Large sorts, compared with Python only
    Sorting,
    /// Small programs that each show the gain of one fast path, with `--without`
    Shapes,
}

pub struct Benchmark {
    pub suite: Suite,
    /// Also names the `.out` file that holds its expected output.
    pub name: &'static str,
    /// The name of its source files. With `None`, it runs a one-liner that prints 1.
    pub program: Option<&'static str>,
    pub arguments: &'static [&'static str],
    pub input: Input,
    /// Whether start-up takes much of its time.
    pub is_short: bool,
}

pub enum Input {
    Empty,
    Log,
    Moves(u64),
}

const TWO_KNOTS: &[&str] = &["--", "2"];
const TEN_KNOTS: &[&str] = &["--", "10"];

pub const BENCHMARKS: &[Benchmark] = &[
    plain("fib"),
    plain("sieve"),
    plain("nbody"),
    plain("trees"),
    plain("pipeline"),
    plain("grid"),
    plain("closures"),
    plain("numeric"),
    plain("objects"),
    plain("patterns"),
    plain("search"),
    plain("strings"),
    plain("machine"),
    plain("life"),
    plain("parser"),
    plain("queens"),
    plain("trie"),
    plain("edits"),
    plain("forest"),
    plain("matrix"),
    plain("digits"),
    plain("huffman"),
    plain("ledger"),
    plain("routes"),
    plain("sudoku"),
    plain("lzw"),
    plain("bookings"),
    plain("regions"),
    Benchmark { input: Input::Log, ..plain("words") },
    rope("rope1-200k", TWO_KNOTS, 200_000),
    rope("rope2-200k", TEN_KNOTS, 200_000),
    Benchmark { is_short: true, ..rope("rope1-2k", TWO_KNOTS, 2_000) },
    Benchmark { is_short: true, ..rope("rope2-2k", TEN_KNOTS, 2_000) },
    Benchmark { is_short: true, program: None, ..plain("startup") },
    puzzle("search"),
    puzzle("seating"),
    puzzle("handshake"),
    puzzle("mining"),
    puzzle("vents"),
    puzzle("wires"),
    Benchmark { suite: Suite::Sorting, ..plain("decimals") },
    Benchmark { suite: Suite::Sorting, ..plain("keys") },
    shape("appends"),
    shape("distance"),
    shape("lookups"),
    shape("matches"),
    shape("paths"),
    shape("skips"),
];

const fn plain(name: &'static str) -> Benchmark {
    let (suite, input) = (Suite::Programs, Input::Empty);
    Benchmark { suite, name, program: Some(name), arguments: &[], input, is_short: false }
}

const fn puzzle(name: &'static str) -> Benchmark {
    Benchmark { suite: Suite::Puzzles, ..plain(name) }
}

const fn shape(name: &'static str) -> Benchmark {
    Benchmark { suite: Suite::Shapes, ..plain(name) }
}

const fn rope(name: &'static str, arguments: &'static [&'static str], moves: u64) -> Benchmark {
    Benchmark { program: Some("rope"), arguments, input: Input::Moves(moves), ..plain(name) }
}

impl Suite {
    /// The path of a program or of an expected output.
    pub fn file(self, name: &str, extension: &str) -> PathBuf {
        let folder = match self {
            Self::Programs => "programs",
            Self::Puzzles => "puzzles",
            Self::Sorting => "sorting",
            Self::Shapes => "shapes",
        };
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/{folder}/{name}.{extension}"))
    }
}

impl Input {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match *self {
            Self::Empty => Ok(()),
            Self::Log => write_log(out),
            Self::Moves(count) => write_moves(out, count),
        }
    }
}

/// Log records with skewed word frequencies. One line in twenty is a comment.
fn write_log(out: &mut impl Write) -> io::Result<()> {
    const VOCABULARY: u64 = 20_000;
    const LEVELS: [&str; 6] = ["INFO", "INFO", "INFO", "WARN", "ERROR", "DEBUG"];
    let mut random = Random::new();
    let words: Vec<String> = (0..VOCABULARY).map(|_| random.word()).collect();
    for _ in 0..150_000 {
        let length = 4 + random.below(9);
        let chosen = (0..length).map(|_| words[random.skewed_below(VOCABULARY) as usize].as_str());
        let text = chosen.collect::<Vec<_>>().join(" ");
        match random.below(20) {
            0 => writeln!(out, "# {text}")?,
            _ => writeln!(out, "{} {}ms {text}", random.pick(&LEVELS), random.below(1000))?,
        }
    }
    Ok(())
}

/// Moves such as `R 4`, whose longest step grows from 1 to 19 as in the real puzzle.
fn write_moves(out: &mut impl Write, count: u64) -> io::Result<()> {
    let mut random = Random::new();
    (0..count).try_for_each(|line| {
        let way = random.pick(&["R", "L", "U", "D"]);
        writeln!(out, "{way} {}", 1 + random.below(1 + 19 * line / count))
    })
}

/// A linear congruential generator. The expected outputs depend on its exact sequence, which
/// no crate promises to keep stable.
struct Random(u64);

impl Random {
    fn new() -> Self {
        Self(2022)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % bound
    }

    fn skewed_below(&mut self, bound: u64) -> u64 {
        (0..3).fold(bound - 1, |largest, _| self.below(largest + 1))
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn word(&mut self) -> String {
        (0..2 + self.below(9)).map(|_| char::from(b'a' + self.below(26) as u8)).collect()
    }
}
