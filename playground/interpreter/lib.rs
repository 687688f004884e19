//! The interpreter as a WebAssembly module, which `page/worker.ts` loads.
//!
//! This file runs scripts. `browser` is the host that they run in, `stacks` makes deep recursion
//! possible, and `answers` serves the editor.

#![cfg(target_family = "wasm")]

mod answers;
mod browser;
mod stacks;

use std::io::Cursor;

use jactl::{Error, ErrorKind, Input, ScriptOptions};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// The script's name in messages.
const SCRIPT_NAME: &str = "script.jactl";

/// Runs a script under command-line options. Returns the JSON of an `Ending`, without its time.
#[wasm_bindgen]
pub fn run(script: &str, input: String, options: &str) -> String {
    match execute(script, input, options) {
        Ok(()) => json!({ "status": 0 }),
        Err(error) => match error.kind() {
            ErrorKind::Exit(status) => json!({ "status": status }),
            _ => json!({ "status": 1, "error": error.to_string(), "place": error.position() }),
        },
    }
    .to_string()
}

fn execute(script: &str, input: String, options: &str) -> Result<(), Error> {
    let options = ScriptOptions::parse(options)?.with_line_of(SCRIPT_NAME, script)?;
    // The worker ends with the run, so freeing the script's data would only waste time.
    let engine = Box::leak(Box::new(browser::engine()));
    engine.apply_options(&options)?;
    engine.set_input(Input::new().then("the input", Cursor::new(input)));
    let script = engine.compile_as(options.mode(), SCRIPT_NAME, script)?;
    engine.run(&script).map(drop)
}

/// Decodes a file as the executable does: as UTF-8, unless a byte order mark says UTF-16. Returns
/// `None` if the bytes are not valid.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (!has_errors).then(|| text.into_owned())
}
