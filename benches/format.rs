//! Times the formatter on the programs in `scripts/`, repeated and stripped of their indentation.
//!
//! `cargo bench --bench format`

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

const SIZES_IN_LINES: [usize; 2] = [2_000, 20_000];
const RUNS: usize = 20;

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo test --all-targets` runs this too, and should time nothing.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let sample = untidy_scripts()?;
    for size in SIZES_IN_LINES {
        let text = sample.repeat(size.div_ceil(sample.lines().count()));
        let mut best = Duration::MAX;
        for _ in 0..RUNS {
            let start = Instant::now();
            jactl::tools::format("sample", &text)?;
            best = best.min(start.elapsed());
        }
        println!("{:>6} lines: {best:.1?}, the best of {RUNS} runs", text.lines().count());
    }
    Ok(())
}

fn untidy_scripts() -> Result<String, Box<dyn Error>> {
    let mut text = String::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "jactl") {
            let script = fs::read_to_string(path)?;
            text.extend(script.lines().flat_map(|line| [line.trim_start(), "\n"]));
        }
    }
    Ok(text)
}
