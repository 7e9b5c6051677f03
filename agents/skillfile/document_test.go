package skillfile

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFaultsArePlacedWhereTheyWereMade(t *testing.T) {
	for header, want := range map[string][2]int{
		"description: Revue é: style":           {3, 21},
		"argument-hint: [file] [format]":        {3, 23},
		"description: one\ntwo\nlicense: MIT":   {4, 1},
		"description: \"open\nlicense: MIT":     {3, 14},
		"description: 'it's'":                   {3, 18},
		"description: one\n  two: three":        {4, 6},
		"description: x\n\tlicense: MIT":        {4, 1},
		"description: *bold* text":              {3, 14},
		"description: é\x01":                    {3, 15},
		"allowed-tools: [Read, Write\nmodel: x": {3, 16},
	} {
		fault := New("/a/SKILL.md", "---\nname: a\n"+header+"\n---\n").Document().SyntaxError
		if fault == nil || [2]int{fault.Line, fault.Column} != want {
			t.Errorf("%q: got %+v, want %v", header, fault, want)
		}
	}
}

func TestOnlyQuotingIsRepaired(t *testing.T) {
	for _, header := range []string{"<<<<<<< HEAD\nlicense: MIT", "description: x\n\n# Title\nSome text", "allowed-tools: [Read, Write"} {
		if d := New("/a/SKILL.md", "---\nname: a\n"+header+"\n---\n").Document(); d.SyntaxError == nil || d.Repairs != nil {
			t.Errorf("%q: fault %+v, repairs %+v", header, d.SyntaxError, d.Repairs)
		}
	}
}

func TestRepairsGiveValidYAML(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	piece := rapid.SampledFrom([]string{"\n", "\n", "\n  ", "description: ", "key:", "word", " ", ": ", `"`, "'", "[", "]", "{", "#", "|", "*", "\t", "- ", "\\", "é", "\r", "\u2028", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		file := New("/a/SKILL.md", "---\n"+strings.Join(rapid.SliceOfN(piece, 0, 14).Draw(t, "header"), "")+"\n---\nBody\n")
		d := file.Document()
		lines := strings.Split(file.Text, "\n")
		for _, edit := range slices.Backward(d.Repairs) {
			lines = slices.Replace(lines, edit.Line-1, edit.Line-1+edit.Count, edit.Lines...)
		}
		if repaired := New(file.Path, strings.Join(lines, "\n")).Document(); d.Repairs != nil && (repaired.SyntaxError != nil || repaired.Body != d.Body) {
			t.Fatalf("%q became %q: %+v", file.Text, repaired.Text, repaired.SyntaxError)
		}
	})
}
