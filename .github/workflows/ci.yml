name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      # The oldest Rust that Cargo.toml allows, so that a new lint cannot fail an old commit.
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # `.ci/editors` installs tree-sitter, Helix and Neovim with it.
      - uses: mamba-org/setup-micromamba@v2
      - name: Clone the reference, whose test scripts the conformance suite runs
        run: git clone --bare https://github.com/jaccomoc/jactl "$RUNNER_TEMP/upstream"
      - run: .ci/run
        env:
          JACTL_UPSTREAM: ${{ runner.temp }}/upstream
