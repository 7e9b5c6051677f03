package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

func TestWhatASkillNeedsOnceItHasFired(t *testing.T) {
	known := []Agent{
		{Agent: "alpha", Title: "Alpha", Traits: evidence.Traits{
			Folders: []string{".alpha/skills"}, Depth: 1, BuiltIns: evidence.BuiltIns{Commands: []string{"help", "h"}, Aliases: []string{"h"}, Skills: []string{"tidy", "kept"}, Reserved: []string{"kept"}},
			Syntax: evidence.BodySyntax{Inline: &evidence.InlineCommands{}, Placeholders: []evidence.Placeholder{
				{Text: "${OWN}", Folder: true}, {Text: "${KIT}", Folder: true, PluginOnly: true},
			}},
		}},
		{Agent: "beta", Title: "Beta", Traits: evidence.Traits{
			Folders: []string{".beta/skills"}, Depth: 1, BuiltIns: evidence.BuiltIns{Commands: []string{"help"}, Suffix: "1"},
			Syntax: evidence.BodySyntax{Placeholders: []evidence.Placeholder{{Text: "{base}", Folder: true}}},
		}},
	}
	const alpha, beta, kit = ".alpha/skills/notes", ".beta/skills/notes", "kit/skills/notes"
	sh := func(code string) string { return "```sh\n" + code + "\n```\n" }
	for _, test := range []struct{ dir, body, want string }{
		{alpha, sh("${OWN}/scripts/plain.sh"), "not-executable warning 6"},
		{alpha, sh("cd x\n$ ./scripts/plain.sh <file> [--all]"), "not-executable warning 7"},
		{alpha, sh(`A=1 timeout 5 "$HOME/.alpha/skills/notes/scripts/plain.py" | head`), "not-executable warning 6"},
		{alpha, "Run `scripts/plain.sh`.", "not-executable warning 5"},
		{alpha, "State: !`${OWN}/scripts/plain.sh`", "not-executable warning 5"},
		{alpha, sh("${OWN}/scripts/ready.sh"), ""},
		{alpha, sh("bash -e scripts/plain.sh; . scripts/plain.sh; uv run scripts/plain.py; python3 scripts/plain.py; cat scripts/plain.sh"), ""},
		{alpha, sh("chmod +x scripts/plain.sh && scripts/plain.sh"), ""},
		{alpha, "See `scripts/plain.sh`, and run `scripts/plain.py`.\n```\nscripts/plain.sh   # does it\n```\n```json\nscripts/plain.sh\n```", ""},
		{alpha, "Run `scripts/plain.sh`:\n" + sh("sh scripts/plain.sh"), ""},
		{alpha, sh("scripts/crlf.sh"), "crlf-shebang warning 6"},
		{alpha, sh("sh ${OWN}/scripts/gone.sh"), "missing-script warning 6"},
		{alpha, sh("sh scripts/gone.sh"), "missing-script info 6"},
		{alpha, sh("sh tools/build.sh; $OUT/run.sh"), ""},
		{kit, sh("${KIT}/top.sh"), "foreign-syntax info 6"},
		{kit, sh("${OWN}/top.sh"), "missing-script warning 6; foreign-syntax info 6"},

		{beta, sh("sh ${OWN}/scripts/plain.sh"), "foreign-syntax warning 6"},
		{beta, "Read [this](${OWN}/scripts/plain.sh).", "foreign-syntax warning 5"},
		{beta, "State: !`git status`", "foreign-syntax warning 5"},
		{beta, "`${OWN}` is this folder.\n" + sh("sh ${OWN}/scripts/plain.sh"), "foreign-syntax info 7"},
		{alpha, sh("sh ${KIT}/scripts/plain.sh"), "foreign-syntax warning 6"},
		{alpha, sh("sh $OWN/scripts/plain.sh"), "foreign-syntax warning 6"},
		{alpha, sh("sh {base}/scripts/plain.sh"), "foreign-syntax info 6"},
		{beta, sh("sh {base}/scripts/plain.sh"), ""},
		{beta, sh(`sh "${OWN:-.}/scripts/plain.sh"`), ""},
		{beta, sh("OWN=$(pwd)\nsh ${OWN}/scripts/plain.sh"), ""},
		{beta, "Authors write `${KIT}` for the root:\n" + sh("${KIT}/hooks/example.sh"), ""},
		{beta, "Write `${OWN}/example.md`, or `` !`date` ``, as in:\n```md\nDate: !`date`\n```\nMind `.gitignore !`-rules and `x`.", ""},

		{".alpha/skills/help", "", "alpha name-clash warning 1"},
		{".alpha/skills/h", "", "alpha name-clash info 1"},
		{".alpha/skills/tidy", "", "alpha name-clash info 1"},
		{".alpha/skills/kept", "", "alpha name-clash warning 1"},
		{".beta/skills/help", "", "beta name-clash info 1"},
		{"kit/skills/help", "", ""},
	} {
		dir := filepath.Join(t.TempDir(), test.dir)
		if err := os.MkdirAll(dir+"/scripts", 0o700); err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{
			"scripts/plain.sh": "echo\n", "scripts/plain.py": "#!/usr/bin/env python3\n", "scripts/ready.sh": "#!/bin/sh\n", "scripts/crlf.sh": "#!/bin/sh\r\n", "../../top.sh": "#!/bin/sh\n",
		} {
			mode := os.FileMode(0o700)
			if strings.Contains(name, "plain") {
				mode = 0o600
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), mode); err != nil {
				t.Fatal(err)
			}
		}
		f := file(dir+"/SKILL.md", fenced(strings.Replace(sound, "notes", filepath.Base(dir), 1), test.body))
		skillfile.CheckOwnFiles(f.Document)
		rules := Rules{Readers: known, Known: known}
		check(&rules, &f)
		if got := describe(t, rules.Report([]File{f})); got != test.want {
			t.Errorf("%q in %s gives %q, want %q", test.body, test.dir, got, test.want)
		}
	}
}
