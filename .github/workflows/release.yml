name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built against glibc 2.28, so that it runs on Debian 10, RHEL 8 and anything later.
          - os: ubuntu-latest
            target: x86_64-unknown-linux-gnu
            container: quay.io/pypa/manylinux_2_28_x86_64
          - { os: macos-latest, target: aarch64-apple-darwin }
          # With the C runtime linked in, it needs no Visual C++ Redistributable.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            suffix: .exe
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
      NAME: jactl-${{ github.ref_name }}-${{ matrix.target }}
      EXECUTABLE: target/${{ matrix.target }}/release/jactl${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      # This also installs rustup, which the container lacks.
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo build --release --locked --target ${{ matrix.target }}
      - name: Run the example programs
        run: '"$EXECUTABLE" --test scripts'
      - name: Pack
        run: |
          mkdir "$NAME"
          cp "$EXECUTABLE" README.md LICENSE-APACHE LICENSE-MIT "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "$NAME.zip" "$NAME"; else tar czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            jactl-*.tar.gz
            jactl-*.zip

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" jactl-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
