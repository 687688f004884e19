//! The `Host` of the playground: the browser's clock and random numbers, limits, and no files.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use jactl::{Engine, Host, Limits};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::stacks;

const MEBIBYTE: usize = 1 << 20;
const WASM_PAGE: usize = 1 << 16;
const MAX_MEMORY: usize = 512 * MEBIBYTE;
const MAX_OUTPUT: usize = 1_000_000;

/// `page/worker.ts` provides these functions.
#[wasm_bindgen(js_namespace = jactlHost)]
extern "C" {
    fn write(text: &str);
    #[wasm_bindgen(js_name = sendOutput)]
    fn send_output(is_urgent: bool);
    fn sleep(milliseconds: f64);
    #[wasm_bindgen(js_name = timeZone)]
    fn time_zone() -> String;
    fn random() -> u64;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds_since_1970() -> f64;
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds_since_start() -> f64;
}

pub fn engine() -> Engine {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    limits.allocation = MAX_MEMORY / 2;
    engine.set_limits(limits);
    let output = OutputPane::default();
    engine.set_output(output.clone());
    let browser = Browser { output };
    engine.set_host(browser.clone());
    // A warning that does not fit in the output is not worth failing for.
    engine.set_warning_handler(move |warning| drop(browser.print_error(warning.trim_end())));
    // The executable always defines `args`, so scripts may use it.
    engine.set_global("args", Vec::<String>::new()).expect("`args` is a legal name");
    engine
}

#[derive(Clone)]
struct Browser {
    output: OutputPane,
}

impl Host for Browser {
    fn now(&self) -> Duration {
        Duration::from_millis(milliseconds_since_1970() as u64)
    }

    fn elapsed(&self) -> Duration {
        Duration::from_nanos((milliseconds_since_start() * 1e6) as u64)
    }

    fn time_zone(&self) -> String {
        time_zone()
    }

    fn random(&self) -> u64 {
        random()
    }

    fn sleep(&self, duration: Duration) {
        sleep(duration.as_secs_f64() * 1000.0);
    }

    fn review(&self) -> Result<(), String> {
        send_output(false);
        if std::arch::wasm32::memory_size::<0>() > MAX_MEMORY / WASM_PAGE {
            return Err(format!(
                "the script passed its memory limit of {} MiB",
                MAX_MEMORY / MEBIBYTE
            ));
        }
        Ok(())
    }

    fn on_new_stack(&self, work: &mut dyn FnMut()) -> Result<(), String> {
        stacks::on_new_stack(work)
    }

    fn class_file(&self, _: &Path) -> Option<io::Result<String>> {
        None
    }

    fn print_error(&self, line: &str) -> io::Result<()> {
        writeln!(self.output.clone(), "{line}")
    }

    fn permit_exit(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Passes output to the worker unbuffered, so that none is lost if this module crashes.
#[derive(Clone, Default)]
struct OutputPane {
    bytes_written: Rc<Cell<usize>>,
}

impl Write for OutputPane {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        let fitting = text.floor_char_boundary(MAX_OUTPUT - self.bytes_written.get());
        write(&text[..fitting]);
        self.bytes_written.update(|count| count + fitting);
        if fitting < text.len() {
            return Err(io::Error::other(format!(
                "it is cut off at the limit of {MAX_OUTPUT} bytes"
            )));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        send_output(true);
        Ok(())
    }
}
