# docs/releasing.md says how to use this.
version: 2
project_name: st

builds:
  - targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X example.com/st/app/engine.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}.g{{ .ShortCommit }}"

archives:
  - wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE*
      - docs/*
      - {src: app/completion/st.bash, dst: completions/st.bash}
      - {src: app/completion/st.fish, dst: completions/st.fish}
      - {src: app/completion/st.zsh, dst: completions/_st}

checksum:
  name_template: checksums.txt

nfpms:
  # Other distributions call the suckless terminal st, and would upgrade a package of that name to it.
  - package_name: st-skills
    formats: [deb, rpm]
    maintainer: '{{ envOrDefault "ST_MAINTAINER" "not set" }}'
    section: devel
    description: |-
      See which skills your coding agent used
      st shows which skills a coding agent really used, what each costs,
      and why one never fires. It is not the terminal of the same name.
    mtime: "{{ .CommitDate }}"
    scripts:
      postremove: .ci/postremove
    contents:
      - {src: app/completion/st.bash, dst: /usr/share/bash-completion/completions/st}
      - {src: app/completion/st.fish, dst: /usr/share/fish/vendor_completions.d/st.fish}
      - {src: app/completion/st.zsh, dst: /usr/share/zsh/vendor-completions/_st, packager: deb}
      - {src: app/completion/st.zsh, dst: /usr/share/zsh/site-functions/_st, packager: rpm}
      - {src: README.md, dst: /usr/share/doc/st-skills/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/st-skills/CHANGELOG.md}
      - {src: docs, dst: /usr/share/doc/st-skills/docs, type: tree}
    # That terminal owns /usr/bin/st, and x-terminal-emulator and its desktop entry lead there.
    # A diversion or an alternative would make them start this program.
    overrides:
      deb:
        conflicts: [stterm]
      rpm:
        conflicts: [st]

# Nothing is published until the project has a public repository.
release:
  disable: true
changelog:
  disable: true
