//! Replacing the clock, random numbers and class files with a custom `Host`.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::time::Duration;

use jactl::{Engine, ErrorKind, Host};

use crate::common::Outcome;

/// A host with a simulated clock, which advances only during a sleep.
#[derive(Default)]
struct Simulation(Cell<Duration>);

impl Host for Simulation {
    fn now(&self) -> Duration {
        self.0.get()
    }

    fn elapsed(&self) -> Duration {
        self.0.get()
    }

    fn sleep(&self, duration: Duration) {
        self.0.update(|now| now + duration);
    }

    fn time_zone(&self) -> String {
        "Asia/Tokyo".into()
    }

    fn random(&self) -> u64 {
        4
    }

    fn class_file(&self, path: &Path) -> Option<io::Result<String>> {
        (path == Path::new("memory/Tax.jactl")).then(|| Ok("class Tax { const RATE = 20 }".into()))
    }
}

fn simulated() -> Engine {
    let mut engine = Engine::new();
    engine.set_host(Simulation::default());
    engine
}

#[test]
fn supplies_the_clock_and_the_time_zone() -> Outcome {
    let shown = simulated().eval("sleep(3600000); \"${timestamp()} ${LocalDateTime.now()}\"")?;
    assert_eq!(shown, "3600000 1970-01-01T10:00".into());
    Ok(())
}

#[test]
fn supplies_random_numbers() -> Outcome {
    let draw = || simulated().eval("[random(1000000), uuid()]");
    assert_eq!(draw()?, draw()?);
    Ok(())
}

#[test]
fn can_keep_a_limit_of_its_own() {
    struct Impatient(Cell<u32>);

    impl Host for Impatient {
        fn review(&self) -> Result<(), String> {
            self.0.update(|count| count + 1);
            if self.0.get() < 5 { Ok(()) } else { Err("enough".into()) }
        }
    }

    let mut engine = Engine::new();
    engine.set_host(Impatient(Cell::new(0)));
    let error = engine.eval("while (true) eval('while (true) {}')").unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Limit, "enough"));
}

#[test]
fn supplies_class_files() -> Outcome {
    let mut engine = simulated();
    engine.set_package_roots(["memory".into()]);
    assert_eq!(engine.eval("Tax.RATE")?, 20.into());
    Ok(())
}

#[test]
fn a_failed_flush_is_not_hidden_by_exit() {
    struct FullDisk;

    impl Host for FullDisk {
        fn permit_exit(&self) -> std::io::Result<()> {
            Ok(())
        }

        fn flush(&self) -> std::io::Result<()> {
            Err(std::io::ErrorKind::StorageFull.into())
        }
    }

    let mut engine = Engine::new();
    engine.set_host(FullDisk);
    assert_eq!(engine.eval("exit(0)").unwrap_err().kind(), ErrorKind::Io);
}
