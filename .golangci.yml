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
    - forbidigo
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
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print.*|os\.Std(in|out|err))$', msg: the engine prints nothing and asks nothing}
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
        engine:
          files: ["${base-path}/app/engine/**"]
          deny:
            - {pkg: example.com/st/tui, desc: the engine draws nothing}
            - {pkg: github.com/alecthomas/kong, desc: the engine knows no flag}
            - {pkg: charm.land, desc: the engine draws nothing}
            - {pkg: flag, desc: the engine knows no flag}
        tui:
          files: ["${base-path}/tui/**", "!$test"]
          deny:
            - {pkg: example.com/st/agents, desc: only app joins the layers}
            - {pkg: example.com/st/probe, desc: only app joins the layers}
            - {pkg: example.com/st/store, desc: only app joins the layers}
            - {pkg: example.com/st/app, desc: only app joins the layers}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path-except: ^app/engine/, linters: [forbidigo]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
