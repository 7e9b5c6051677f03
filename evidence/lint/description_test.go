package lint

import "testing"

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
