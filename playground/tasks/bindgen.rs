//! Generates the JavaScript bindings for the WebAssembly module: `bindgen MODULE DIRECTORY`.
//!
//! The `wasm-bindgen` command would do the same, but would have to be installed at exactly the
//! version in the lock file.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, directory] = &arguments[..] else {
        return Err("usage: bindgen MODULE DIRECTORY".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("jactl").web(true)?.typescript(true);
    Ok(bindgen.omit_default_module_path(true).remove_name_section(true).generate(directory)?)
}
