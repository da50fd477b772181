name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@latest && echo "$HOME/go/bin" >> "$GITHUB_PATH"
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - run: .ci/run

  compile:
    strategy:
      matrix:
        os: [macos-26, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo check --locked
