package claude

import (
	"testing"

	"example.com/st/evidence"
)

func TestWorkflowMeta(t *testing.T) {
	for script, want := range map[string]string{
		`export const meta = {name: "a", description: "Does <it>."}` + "\nreturn 1":                      "- a: Does <it>.",
		"// It's a note.\nexport const meta = {\nname: 'a', // `\ndescription: `b`, whenToUse: 'c',\n};": "- a: b - c",
		`const x = 1; export const meta = {name: "a", description: "b"}`:                                 "",
		`export const meta = {name: "a", description: "b" + "c"}`:                                        "",
		`export const meta = {name: "a"}`:                                                                "",
		"":                                                                                               "",
	} {
		if got := loadWorkflow(evidence.Skill{Path: "/w.js"}, script); got.Entry != want || got.Loads() != (want != "") {
			t.Errorf("%q: got %q and %v, want %q", script, got.Entry, got.Obstacles, want)
		}
	}
}
