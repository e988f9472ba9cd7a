# Builds the program and the CheckerBoard library for each platform. A version tag also drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, files: crownhead libcrownhead.so }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, files: crownhead libcrownhead.so }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, files: crownhead libcrownhead.dylib }
          - { runner: macos-15, target: aarch64-apple-darwin, files: crownhead libcrownhead.dylib }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, files: crownhead.exe crownhead.dll }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc, files: crownhead.exe crownhead.dll }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      FILES: ${{ matrix.files }}
      # So that players need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable build --release --locked --target "$TARGET"
      - name: Run the benchmark
        run: |
          "target/$TARGET/release/crownhead" bench | tail -n 1 | cut -d ' ' -f 1 > "$TARGET.signature"
      - name: Pack
        run: |
          name="crownhead-$TARGET"
          mkdir "$name"
          for file in $FILES; do cp "target/$TARGET/release/$file" "$name"; done
          cp -R LICENSE README.md protocol.md docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            crownhead-*.zip
            crownhead-*.tar.gz
            *.signature
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that every platform searches alike
        run: |
          grep . ./*.signature
          test "$(sort -u ./*.signature | wc -l)" = 1
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum crownhead-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes crownhead-* SHA256SUMS
