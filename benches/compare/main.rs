//! Times `jactl` against other interpreters on the programs in `benches`.
//!
//! `cargo bench` runs one suite, and `cargo bench -- --help` lists the options. The peers are
//! `python3`, `lua5.4`, `luajit` and `luajit-joff` if they are installed, and `jvm` if `JACTL_JVM`
//! holds a command that runs Jactl on the JVM. Every output is checked against the `.out` file.

mod benchmarks;
#[path = "../common/mod.rs"]
mod common;
mod interpreter;
mod measure;
mod table;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::benchmarks::{BENCHMARKS, Suite};
use self::common::Plan;
use self::interpreter::Interpreter;

/// Times jactl against other interpreters. They take turns, and the lowest CPU time counts.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    plan: Plan,
    /// Which benchmarks to run
    #[arg(long, value_enum, default_value_t = Suite::Programs)]
    suite: Suite,
    /// Compare with this peer only; may be repeated
    #[arg(long, value_name = "NAME", value_parser = interpreter::PEERS)]
    peer: Vec<String>,
    /// Compare with jactl itself, without this fast path; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "peer")]
    without: Vec<String>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    options.plan.carry_out(|| compare(&options))
}

fn compare(options: &Options) -> io::Result<()> {
    let in_suite = BENCHMARKS.iter().filter(|it| it.suite == options.suite);
    let chosen: Vec<_> = in_suite.filter(|it| options.plan.includes(it.name)).collect();
    if chosen.is_empty() {
        return Err(io::Error::other("no benchmark has such a name"));
    }
    let interpreters = match options.suite {
        _ if !options.without.is_empty() => {
            let variants = options.without.iter().map(|name| Interpreter::without(name));
            [Interpreter::ours()].into_iter().chain(variants).collect()
        }
        Suite::Programs => interpreters(&options.peer)?,
        Suite::Puzzles | Suite::Sorting => interpreters(&["python3".to_owned()])?,
        Suite::Shapes => vec![Interpreter::ours()],
    };

    table::print_header(&interpreters[1..]);
    let mut rows = Vec::new();
    for benchmark in chosen {
        let row = measure::row(benchmark, &interpreters, options.plan.runs)?;
        table::print_row(&row);
        rows.push(row);
    }
    table::print_means(&rows, &interpreters[1..]);
    Ok(())
}

/// Returns `jactl` followed by the named peers, or by all the installed peers if none is named.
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
