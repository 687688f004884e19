//! Times what a host pays to run a small compiled script again: `cargo bench --bench rerun`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use jactl::{Engine, Error, Limits};

const RULE: &str = "quantity >= 10 ? quantity * 9 : quantity * 10";
const RUNS: i32 = 10_000;
/// Only the fastest round counts, since slower rounds include interference from other processes.
const ROUNDS: usize = 100;

fn main() -> Result<(), Error> {
    // `cargo bench` passes this option. `cargo test --all-targets` does not, and should time
    // nothing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut limits = Limits::default();
    println!("with no limits:    {:?} a run", time_of_one_run(limits.clone())?);
    limits.time = Some(Duration::from_secs(1));
    println!("with a time limit: {:?} a run", time_of_one_run(limits)?);
    Ok(())
}

fn time_of_one_run(limits: Limits) -> Result<Duration, Error> {
    let mut engine = Engine::new();
    engine.set_limits(limits);
    engine.set_global("quantity", 0)?;
    let script = engine.compile("rule.jactl", RULE)?;

    let mut quickest = Duration::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for quantity in 0..RUNS {
            engine.set_global("quantity", quantity)?;
            black_box(engine.run(&script)?);
        }
        quickest = quickest.min(start.elapsed());
    }
    Ok(quickest / RUNS.unsigned_abs())
}
