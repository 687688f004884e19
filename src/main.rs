//! The `jactl` executable.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const NO_CLEANING_UP: std::ffi::c_long = 2;

fn main() -> std::process::ExitCode {
    let status = jactl::cli::main();
    // Otherwise the allocator hands its pages back one by one, which is 3% of a short run.
    mimalloc::option_set(mimalloc::sys::mi_option_destroy_on_exit, NO_CLEANING_UP);
    status
}
