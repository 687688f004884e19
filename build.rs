//! Generates the parser from `grammar/jactl.lalrpop`, and says how to link the executable.

use std::env;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // At a fixed address the loader need not adjust 14,000 pointers, a tenth of start-up. The stack,
    // the heap and the libraries are still placed at random.
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if env::var("TARGET")?.ends_with("linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()
}
