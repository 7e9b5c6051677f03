# The version stamped into the binary.
version := `git describe --tags --always --dirty 2>/dev/null || echo dev`

[private]
default:
    @just --list

# Build ./st
build:
    CGO_ENABLED=0 go build -trimpath -ldflags '-X example.com/st/app/engine.version={{ version }}' -o st .

# Run the tests that need only Go
test *flags:
    go test ./... {{ flags }}

# Report the statement coverage of `just test`, the binary's own runs included, and write cover.out
cover:
    #!/usr/bin/env bash
    set -euo pipefail
    export ST_TEST_COVER=$(mktemp -d)
    trap 'rm -rf "$ST_TEST_COVER"' EXIT
    product=$(go list ./... | grep -v /fixtures | paste -sd, -)
    status=0
    go test -count=1 -timeout 30m -coverpkg="$product" ./... -args -test.gocoverdir="$ST_TEST_COVER" | sed 's/coverage: .*//' || status=$?
    go tool covdata textfmt -i "$ST_TEST_COVER" -pkg "$product" -o cover.out
    go tool covdata percent -i "$ST_TEST_COVER" -pkg "$product" | grep -oE '[^[:space:]]+[[:space:]]+coverage: [0-9.]+%'
    go tool cover -func cover.out | tail -1 | tr -s '\t'
    exit $status

# Drive the real agents against the scripted model (Linux, npm)
[positional-arguments]
e2e *flags:
    go test -tags real -count=1 -timeout 30m ./fixtures/real/... "$@"

# Check formatting, go vet and golangci-lint
lint:
    @files=$(gofmt -l .); test -z "$files" || { echo "gofmt would change: $files" >&2; exit 1; }
    go vet -tags real,shared ./...
    golangci-lint run

# Time st beside its peers on generated homes; see `just bench -h`
[positional-arguments]
bench *flags:
    go run ./fixtures/bench "$@"

# Build archives, packages and checksums in dist/, from a tag or with --snapshot (needs GoReleaser)
release *flags:
    @# GoReleaser reads no version from a checkout that has no remote, so git is told of one.
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.url GIT_CONFIG_VALUE_0=. goreleaser release --clean {{ flags }}

# Redraw the README's picture from the demo (needs tmux)
picture: build
    #!/usr/bin/env bash
    set -euo pipefail
    tmux=(tmux -u -f /dev/null -L st-picture)
    trap '"${tmux[@]}" kill-server' EXIT
    await() { for _ in $(seq 150); do "${tmux[@]}" capture-pane -p | grep -q "$1" && return; sleep 0.2; done; return 1; }
    "${tmux[@]}" start-server \; set -g window-style 'bg=#16181d' \; new-session -d -x 160 -y 29 env -i TERM=xterm-256color LANG=C.UTF-8 PATH="$PATH" ./st demo
    await 'Pruning saves'
    "${tmux[@]}" capture-pane -e -p | go run ./fixtures/picture -width 160 > docs/health.svg
