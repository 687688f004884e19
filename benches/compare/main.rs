//! Times `jactl` beside other interpreters on the programs in `benches`.
//!
//! `cargo bench` runs one suite, and `cargo bench -- --help` lists the options. The peers are
//! `python3`, `lua5.4` and `luajit` where they are installed, and `jvm` where `JACTL_JVM` holds a
//! command that runs Jactl on the JVM. Every output is checked against what Jactl 2.9.2 printed,
//! or Python for a program that needs our additions to the library.

mod benchmarks;
#[path = "../common/cost.rs"]
mod cost;
mod interpreter;
mod measure;
mod table;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::benchmarks::{BENCHMARKS, Suite};
use self::interpreter::Interpreter;

/// Times jactl beside other interpreters. They take turns, and the lowest CPU time counts.
#[derive(Parser)]
struct Options {
    /// Run only the benchmarks whose names contain one of these
    names: Vec<String>,
    /// Which benchmarks to run
    #[arg(long, value_enum, default_value_t = Suite::Programs)]
    suite: Suite,
    /// Compare with this peer only; may be repeated
    #[arg(long, value_name = "NAME", value_parser = interpreter::PEERS)]
    peer: Vec<String>,
    /// Compare with jactl itself, less this fast path; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "peer")]
    without: Vec<String>,
    /// How many turns each interpreter gets
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Given by `cargo bench`, but not by `cargo test --all-targets`, which should time nothing.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match options.bench.then(|| compare(&options)) {
        Some(Err(error)) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn compare(options: &Options) -> io::Result<()> {
    let is_named = |name: &str| options.names.iter().any(|part| name.contains(part));
    let in_suite = BENCHMARKS.iter().filter(|it| it.suite == options.suite);
    let chosen: Vec<_> =
        in_suite.filter(|it| options.names.is_empty() || is_named(it.name)).collect();
    if chosen.is_empty() {
        return Err(io::Error::other("no benchmark has such a name"));
    }
    let interpreters = match options.suite {
        _ if !options.without.is_empty() => {
            let lesser = options.without.iter().map(|name| Interpreter::without(name));
            [Interpreter::ours()].into_iter().chain(lesser).collect()
        }
        Suite::Programs => interpreters(&options.peer)?,
        Suite::Puzzles | Suite::Sorting => interpreters(&["python3".to_owned()])?,
        Suite::Shapes => vec![Interpreter::ours()],
    };

    table::print_header(&interpreters[1..]);
    let mut rows = Vec::new();
    for benchmark in chosen {
        let row = measure::row(benchmark, &interpreters, options.runs)?;
        table::print_row(&row);
        rows.push(row);
    }
    table::print_means(&rows, &interpreters[1..]);
    Ok(())
}

/// Ours, and then the named peers, or else all that are installed.
fn interpreters(peers: &[String]) -> io::Result<Vec<Interpreter>> {
    let mut interpreters = vec![Interpreter::ours()];
    if peers.is_empty() {
        interpreters.extend(interpreter::PEERS.into_iter().filter_map(Interpreter::peer));
    }
    for name in peers {
        let missing = || io::Error::other(format!("{name} is not installed"));
        interpreters.push(Interpreter::peer(name).ok_or_else(missing)?);
    }
    Ok(interpreters)
}
