// Builds the interpreter as WebAssembly into generated/, or with --lint checks its Rust.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
const toolchain = resolve(".toolchain");

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: "inherit" });
}

/** Puts a Rust that has the WebAssembly target on the PATH, and installs one if necessary. */
function findToolchain(): void {
  const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (existsSync(String(libraries.stdout).trim())) return;

  if (!existsSync(toolchain)) {
    if (spawnSync("micromamba", ["--version"]).error) {
      run("rustup", "target", "add", TARGET);
      return;
    }
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    run("micromamba", "create", "-qy", "-p", toolchain, "-c", "conda-forge", ...packages);
  }
  process.env.PATH = resolve(toolchain, "bin") + delimiter + process.env.PATH;
}

function build(): void {
  const shared = ["--locked", "--target-dir", "target"];
  run("cargo", "build", ...shared, "--lib", "--target", TARGET, "--release");
  const module = `target/${TARGET}/release/jactl_playground.wasm`;
  run("cargo", "test", ...shared, "--test", "bindgen", "--", module, "generated");
}

function lint(): void {
  run("cargo", "fmt", "--check");
  // The release profile lets Clippy reuse the parser that the build generated.
  const strictly = ["--locked", "--", "-D", "warnings"];
  run("cargo", "clippy", "--lib", "--target", TARGET, "--release", ...strictly);
  run("cargo", "clippy", "--test", "bindgen", ...strictly);
}

findToolchain();
if (process.argv.includes("--lint")) lint();
else build();
