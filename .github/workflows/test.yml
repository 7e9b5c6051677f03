# The tests that need no agent. .ci/run has every check.
name: test

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install the shells whose completion is tested
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends zsh fish
      - name: Install the shell whose completion is tested
        if: runner.os == 'macOS'
        run: brew install fish
      - run: go vet ./...
      - run: go test -timeout 30m ./...
