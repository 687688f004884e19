//! Times one-liners on data beside `mawk`, Miller and `jq`, and checks that they print the same.
//!
//! `cargo bench --bench data` runs it, and `-- --help` after that lists the options.

#[path = "../common/mod.rs"]
mod common;
mod inputs;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::process::{Command, ExitCode};

use clap::Parser;

use self::common::{Plan, Sample, generated};
use self::inputs::Format;

struct Job {
    name: &'static str,
    format: Format,
    ours: &'static [&'static str],
    /// A program and its arguments.
    peer: &'static [&'static str],
}

const JOBS: &[Job] = &[
    Job {
        name: "print-column",
        format: Format::Columns,
        ours: &["-ae", "println fields[2]"],
        peer: &["mawk", "{ print $3 }"],
    },
    Job {
        name: "sum-column",
        format: Format::Columns,
        ours: &["-ae", "total += fields[6] as long; END { println total }"],
        peer: &["mawk", r#"{ total += $7 } END { printf "%.0f\n", total }"#],
    },
    Job {
        name: "count-by-key",
        format: Format::Columns,
        ours: &["-ae", "n[fields[2]]++; END { println n.customer7 }"],
        peer: &["mawk", r#"{ n[$3]++ } END { print n["customer7"] }"#],
    },
    Job {
        name: "csv-total",
        format: Format::Csv,
        ours: &[
            "--csv",
            "-e",
            "sums[it.city] += it.cents as long
             END { sums.each{ city, sum -> println \"$city $sum\" } }",
        ],
        peer: &["mlr", "--icsv", "--onidx", "stats1", "-a", "sum", "-f", "cents", "-g", "city"],
    },
    Job {
        name: "json-field",
        format: Format::JsonLines,
        ours: &["--json", "-e", "println it.customer.city"],
        peer: &["jq", "-r", ".customer.city"],
    },
];

/// Times jactl beside other tools for data. They take turns, and the lowest CPU time counts.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    plan: Plan,
    /// How many records each input has
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    records: u64,
    /// Run no peer, as when only the memory on a larger input is of interest
    #[arg(long)]
    alone: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    options.plan.carry_out(|| compare(&options))
}

fn compare(options: &Options) -> io::Result<()> {
    let units = format!("{:>10}{:>7}", "CPU ms", "MiB");
    println!("{:14}{units} | {:5}{units}{:>8}", "job", "peer", "ratio");
    for job in JOBS.iter().filter(|job| options.plan.includes(job.name)) {
        let (ours, peer) = measure(job, options)?;
        print!("{:14}{ours}", job.name);
        match peer {
            Some(peer) => {
                println!(" | {:5}{peer}{:8.3}", job.peer[0], ours.cpu.div_duration_f64(peer.cpu));
            }
            None => println!(),
        }
    }
    Ok(())
}

/// Our best sample, and that of the peer if it is installed.
fn measure(job: &Job, options: &Options) -> io::Result<(Sample, Option<Sample>)> {
    let input = generated(|file| job.format.write(file, options.records))?;
    let run = |program: &str, arguments: &[&str]| {
        let mut output = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command.args(arguments).arg(input.path()).stdout(output.try_clone()?);
        let sample = Sample::of(&mut command)?;
        output.rewind().map(|()| (sample, output))
    };
    let (mut best, mut peer_best) = (Sample::WORST, None);
    for _ in 0..options.plan.runs {
        let (sample, printed) = run(env!("CARGO_BIN_EXE_jactl"), job.ours)?;
        best = best.best(sample);
        match (!options.alone).then(|| run(job.peer[0], &job.peer[1..])).transpose() {
            Ok(Some((sample, expected))) => {
                check_same(job, printed, expected)?;
                peer_best = Some(sample.best(peer_best.unwrap_or(sample)));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok((best, peer_best))
}

/// By lines, since this program's own peak of memory would count in its children's.
fn check_same(job: &Job, ours: File, theirs: File) -> io::Result<()> {
    let lines = |file| BufReader::new(file).lines().map(Result::ok);
    match lines(ours).eq(lines(theirs)) {
        true => Ok(()),
        false => Err(io::Error::other(format!("jactl and {} differ on {}", job.peer[0], job.name))),
    }
}
