# st checks all the skills at every commit, since one can break when another file is added or deleted.
- id: st-lint
  name: st lint
  description: Check the repository's agent skills. pre-commit builds st with Go.
  entry: st lint
  language: golang
  pass_filenames: false
  always_run: true

- id: st-lint-system
  name: st lint
  description: Check the repository's agent skills, with the st on your PATH.
  entry: st lint
  language: system
  pass_filenames: false
  always_run: true
