//! Times one-liners against `mawk`, Miller and `jq`, and checks that their outputs agree.
//!
//! `cargo bench --bench data` runs it, and `-- --help` after that lists the options.

#[path = "../common/mod.rs"]
mod common;
mod inputs;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;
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
        name: "total-whole",
        format: Format::Columns,
        ours: &["-ae", "sums[fields[2]] += fields[6]; END { println sums.customer7 }"],
        peer: &["mawk", r#"{ sums[$3] += $7 } END { printf "%.0f\n", sums["customer7"] }"#],
    },
    Job {
        name: "total-decimal",
        format: Format::Prices,
        ours: &["-ae", "sums[fields[2]] += fields[6]; END { println sums.customer7 }"],
        peer: &["mawk", r#"{ sums[$3] += $7 } END { printf "%.2f\n", sums["customer7"] }"#],
    },
    Job {
        name: "sprintf",
        format: Format::Prices,
        ours: &["-ae", "println sprintf('%-20s %8.2f', fields[2], fields[6])"],
        peer: &["mawk", r#"{ printf "%-20s %8.2f\n", $3, $7 }"#],
    },
    Job {
        name: "split-files",
        format: Format::Columns,
        ours: &["-ae", r#"appendFile("${fields[2]}.log", "$it\n")"#],
        peer: &["mawk", r#"{ print >> ($3 ".log") }"#],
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
        name: "csv-to-json",
        format: Format::Csv,
        ours: &["--csv", "--to", "json", "-e", ""],
        peer: &["mlr", "--icsv", "--ojsonl", "--jvquoteall", "cat"],
    },
    Job {
        name: "csv-sort",
        format: Format::Csv,
        ours: &["--csv", "-e", "rows <<= it; END { print rows.sortBy{ it.cents }.toCsv() }"],
        peer: &["mlr", "--csv", "sort", "-nf", "cents"],
    },
    Job {
        name: "json-items",
        format: Format::JsonArray,
        ours: &["--json", "--items", "-pe", "continue unless it.cents > 9000"],
        peer: &["jq", "-c", ".[] | select(.cents > 9000)"],
    },
    Job {
        name: "json-field",
        format: Format::JsonLines,
        ours: &["--json", "-e", "println it.customer.city"],
        peer: &["jq", "-r", ".customer.city"],
    },
];

/// Times jactl against other data tools. They take turns, and the lowest CPU time counts.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    plan: Plan,
    /// How many records each input has
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    records: u64,
    /// Run no peer, for example to measure only the memory used on a larger input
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

/// Returns the best sample of `jactl`, and that of the peer if it is installed.
fn measure(job: &Job, options: &Options) -> io::Result<(Sample, Option<Sample>)> {
    let input = generated(|file| job.format.write(file, options.records))?;
    let run = |program: &str, arguments: &[&str]| {
        let (mut output, directory) = (tempfile::tempfile()?, tempfile::tempdir()?);
        let mut command = Command::new(program);
        command
            .args(arguments)
            .arg(input.path())
            .stdout(output.try_clone()?)
            .current_dir(&directory);
        let sample = Sample::of(&mut command)?;
        append_files(directory.path(), &mut output)?;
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

/// Adds the files that a job wrote to its output, in the order of their names.
fn append_files(directory: &Path, output: &mut File) -> io::Result<()> {
    let paths = fs::read_dir(directory)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| io::copy(&mut File::open(path)?, output).map(drop))
}

/// Compares line by line, because this program's own peak memory would count in its children's.
fn check_same(job: &Job, ours: File, theirs: File) -> io::Result<()> {
    // Miller puts a space after each colon and comma of JSON.
    let compact = |line: String| line.replace("\": ", "\":").replace(", \"", ",\"");
    let lines = |file| BufReader::new(file).lines().map(|line| line.ok().map(compact));
    match lines(ours).eq(lines(theirs)) {
        true => Ok(()),
        false => Err(io::Error::other(format!("jactl and {} differ on {}", job.peer[0], job.name))),
    }
}
