package lint

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestTriggerWording(t *testing.T) {
	for description, want := range map[string]bool{
		"Use this skill whenever a PDF is involved": true,
		"Triggers on requests for slides":           true,
		"Erstellt die Versionshinweise":             true,
		"リリースノートを作成する":                              true,
		"A library for plotting charts":             false,
	} {
		if hasTriggerWording(description) != want {
			t.Errorf("%q: want %t", description, want)
		}
	}
}
func TestWeakness(t *testing.T) {
	for description, want := range map[string]string{
		"Use when asked.": "short-description 52",
		"A library for plotting charts and drawing graphs":                            "no-trigger-wording 41",
		"A library for charts (such as bars, lines, pies) " + strings.Repeat("1", 40): "no-trigger-wording 75",
		"Plots charts. Use when the user wants a graph.":                              "",
		"リリースノートを作成して公開する":                                                            "",
	} {
		got := ""
		if f, weak := Weakness(&evidence.Skill{Description: description}); weak {
			got = fmt.Sprint(f.Rule, " ", *f.Score)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", description, got, want)
		}
	}
}
