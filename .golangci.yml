version: "2"

run:
  build-tags: [real, shared]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports point one way: app joins agents, probe, store and tui, which
      # share only evidence.
      rules:
        evidence:
          files: ["${base-path}/evidence/**", "!$test"]
          deny:
            - {pkg: example.com/st/agents, desc: evidence imports no other layer}
            - {pkg: example.com/st/probe, desc: evidence imports no other layer}
            - {pkg: example.com/st/store, desc: evidence imports no other layer}
            - {pkg: example.com/st/tui, desc: evidence imports no other layer}
            - {pkg: example.com/st/app, desc: evidence imports no other layer}
            - {pkg: os, desc: evidence does no I/O}
            - {pkg: net, desc: evidence does no I/O}
            - {pkg: syscall, desc: evidence does no I/O}
        agents:
          files: ["${base-path}/agents/**", "!$test"]
          deny:
            - {pkg: example.com/st/probe, desc: only app joins the layers}
            - {pkg: example.com/st/store, desc: only app joins the layers}
            - {pkg: example.com/st/tui, desc: only app joins the layers}
            - {pkg: example.com/st/app, desc: only app joins the layers}
        probe:
          files: ["${base-path}/probe/**", "!$test"]
          deny:
            - {pkg: example.com/st/agents, desc: only app joins the layers}
            - {pkg: example.com/st/store, desc: only app joins the layers}
            - {pkg: example.com/st/tui, desc: only app joins the layers}
            - {pkg: example.com/st/app, desc: only app joins the layers}
        store:
          files: ["${base-path}/store/**", "!$test"]
          deny:
            - {pkg: example.com/st/agents, desc: only app joins the layers}
            - {pkg: example.com/st/probe, desc: only app joins the layers}
            - {pkg: example.com/st/tui, desc: only app joins the layers}
            - {pkg: example.com/st/app, desc: only app joins the layers}
        tui:
          files: ["${base-path}/tui/**", "!$test"]
          deny:
            - {pkg: example.com/st/agents, desc: only app joins the layers}
            - {pkg: example.com/st/probe, desc: only app joins the layers}
            - {pkg: example.com/st/store, desc: only app joins the layers}
            - {pkg: example.com/st/app, desc: only app joins the layers}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
