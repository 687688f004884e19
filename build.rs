//! Generates the parser from `grammar/jactl.lalrpop`, and says how to link the executable.

use std::env;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if env::var("TARGET")?.ends_with("linux-gnu") && !is_static {
        // At a fixed address the loader need not adjust 14,000 pointers, a tenth of start-up. The
        // stack, the heap and the libraries are still placed at random.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, it need not load `libgcc_s`, which is another twentieth.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
    lalrpop::Configuration::new().set_in_dir("grammar").emit_rerun_directives(true).process()
}
