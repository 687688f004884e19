//! The interpreter as the page's workers call it. `page/worker.ts` is the other side.

#![cfg(target_family = "wasm")]

mod answers;
mod browser;

use std::io::Cursor;

use jactl::{ErrorKind, Input, Mode};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// What messages call the script.
const SCRIPT_NAME: &str = "script.jactl";

/// Runs a script, and gives its `Ending` as JSON.
#[wasm_bindgen]
pub fn run(script: &str, input: String, mode: &str) -> String {
    // The worker ends with the run, so there is no need to free anything.
    let engine = Box::leak(Box::new(browser::engine()));
    engine.set_input(Input::new().then("the input", Cursor::new(input)));
    let compiled = engine.compile_as(mode_named(mode), SCRIPT_NAME, script);
    match compiled.and_then(|script| engine.run(&script)) {
        Ok(_) => json!({ "status": 0 }),
        Err(error) => match error.kind() {
            ErrorKind::Exit(status) => json!({ "status": status }),
            _ => json!({ "status": 1, "error": error.to_string(), "place": error.position() }),
        },
    }
    .to_string()
}

/// The text of a file, as the executable would read it.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    jactl::tools::decode(bytes)
}

fn mode_named(name: &str) -> Mode {
    match name {
        "each-line" => Mode::EachLine,
        "each-line-printed" => Mode::EachLinePrinted,
        _ => Mode::Command,
    }
}
