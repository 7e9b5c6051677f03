package discover

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/scan"
)

func TestWinners(t *testing.T) {
	tests := []struct {
		first, second string
		loses         bool
		// onlyIn is the one project in which the second loses, if it does not in all.
		onlyIn string
	}{
		{"", "", true, ""},
		{"", "/other", true, ""},
		{"/other", "/other", true, ""},
		{"/here", "/other", false, ""},
		{"/here", "", true, "/here"},
		{"/other", "", false, ""},
	}
	for _, test := range tests {
		winners, first, second := Winners{Here: "/here"}, &evidence.Skill{Project: test.first}, &evidence.Skill{Project: test.second}
		winners.Claim(test.first, "a", first)
		winner := winners.Claim(test.second, "a", second)
		if (winner == first) != test.loses || winner != nil && winners.Shadowed(second, winner, "wins").Project != test.onlyIn || winners.Of(test.second, "b") != nil {
			t.Errorf("%+v: the winner is %+v", test, winner)
		}
	}
}

func TestOverBudget(t *testing.T) {
	for fit, want := range map[budget.Fit]evidence.Obstacle{
		budget.Cut:       {Cause: evidence.CutShort, Effect: evidence.Degraded},
		budget.BareEntry: {Cause: evidence.NameOnly, Effect: evidence.Degraded},
		budget.Omitted:   {Cause: evidence.CutShort, Effect: evidence.Unlisted},
	} {
		got := OverBudget(&budget.Budget{Raise: "Raise it"}, fit, "Why.")
		if got.Cause != want.Cause || got.Effect != want.Effect || !got.Predicted || !strings.Contains(got.Fix, "Raise it") {
			t.Errorf("%s: got %+v", fit, got)
		}
	}
}

func TestManualOnly(t *testing.T) {
	front := skillfile.New("/a/SKILL.md", "---\nname: a\n"+ManualKey+": Yes\n---\n").Frontmatter()
	for userMay, want := range map[bool]evidence.Effect{true: evidence.Unlisted, false: evidence.Disabled} {
		if got := ManualOnly("/a/SKILL.md", front, "naming it", userMay); got.Effect != want || got.Line != 3 || !front.IsTrue(ManualKey) {
			t.Errorf("%t: got %+v", userMay, got)
		}
	}
}

func TestDirAbove(t *testing.T) {
	for path, want := range map[string]string{"/p/.a/skills/x": "/p", "/p/q/.b/x": "/p/q", "/.b/x": "/", "/p/.a/x": "", "/p/not.b/x": ""} {
		if got := DirAbove(path, ".a/skills", ".b"); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestProjectRootsAreThoseThatExistAndTheCurrentOnes(t *testing.T) {
	home, here, with, without := t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	if err := errors.Join(os.Mkdir(home+"/skills", 0o700), os.Mkdir(with+"/skills", 0o700)); err != nil {
		t.Fatal(err)
	}
	search := NewSearch(here, &scan.AgentData{}, &skillfile.Cache{}, &workdir.ProjectResolver{})
	var got []string
	for _, root := range search.ProjectRoots([]string{home, search.Here().Dir, with, without}, home, "skills") {
		got = append(got, root.Dir)
	}
	if want := []string{search.Here().Dir, with}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONFilesDigestOnlyTheirKeysAndReportAFileOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "settings.json")
	read := func(text string) (digest string, problems int) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		files := JSONFiles{Inventory: &evidence.Inventory{}, Format: edit.JSON, Invalid: func(err error) error { return err }, Keys: []string{"skills"}}
		files.Text(path)
		files.Read(layers.Layer{Path: path})
		return files.Inventory.Settings[path].Digest, len(files.Inventory.Problems)
	}
	base, _ := read(`{"skills": 1}`)
	for text, want := range map[string]struct {
		same     bool
		problems int
	}{`{"theme": 2, "skills":1}`: {true, 0}, `{"skills": 2}`: {false, 0}, `{"skills": 1`: {false, 1}, " ": {false, 0}} {
		if digest, problems := read(text); (digest == base) != want.same || problems != want.problems {
			t.Errorf("%s: digest %s beside %s, and %d problems", text, digest, base, problems)
		}
	}
}
