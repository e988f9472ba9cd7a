# Builds each platform's archive and wheel, and the npm package. A version tag also drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: .ci/build-native
      - if: matrix.runner == 'ubuntu-24.04'
        uses: actions/setup-node@v6
        with:
          node-version: 24
      - if: matrix.runner == 'ubuntu-24.04'
        run: |
          .ci/test-wheel
          .ci/build-npm
          .ci/test-npm target/packages/crownhead-x86_64-unknown-linux-gnu/crownhead
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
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
