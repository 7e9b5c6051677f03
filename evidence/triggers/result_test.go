package triggers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
)

// tested has a prompt for each letter: h is a hit, m a miss, f a false fire, and q rightly fires nothing.
func tested(version, outcomes string) *Test {
	test := &Test{Version: version}
	for i, letter := range outcomes {
		prompt := Prompt{Query: fmt.Sprint(i), ShouldTrigger: letter == 'h' || letter == 'm'}
		test.Prompts = append(test.Prompts, Attempt{Prompt: prompt, Fired: letter == 'h' || letter == 'f'})
	}
	return test
}

func TestThresholds(t *testing.T) {
	for _, c := range []struct{ minRecall, maxFalse, want string }{
		{"", "", "[]"},
		{"0.5", "1", "[]"},
		{"51%", "", "[recall 1/2 is below 51%]"},
		{"", "0", "[false fires 1/4 are more than 0]"},
		{"", "25%", "[]"},
		{"", "0.2", "[false fires 1/4 are more than 20%]"},
		{"80", "", "--min-recall"},
		{"NaN", "", "--min-recall"},
		{"", "-1", "--max-false"},
	} {
		test := tested("v1", "hmfqqq")
		test.Conclude(nil, minute(1))
		thresholds, err := ParseThresholds(c.minRecall, c.maxFalse)
		got := fmt.Sprint(thresholds.failures(test))
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), " ")
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWhichTestIsComparedWith(t *testing.T) {
	series := tested("v2", "hh").Conclude(tested("v1", "hm").Conclude(nil, minute(1)), minute(2))
	for _, c := range []struct {
		version, outcomes, previous string
		flipped, samePrompts        bool
		kept                        int
	}{
		{"v2", "hh", "v1", true, true, 2},
		{"v2", "hm", "v2", true, true, 2},
		{"v3", "hh", "v2", false, true, 3},
		{"v3", "hhq", "v2", false, false, 3},
	} {
		test := tested(c.version, c.outcomes)
		kept := test.Conclude(series, minute(3))
		if p := test.Previous; p.Version != c.previous || p.SamePrompts != c.samePrompts || test.Prompts[1].Flipped != c.flipped || len(kept) != c.kept {
			t.Errorf("%+v: compared with %+v, giving %+v; %d kept", c, p, test.Prompts, len(kept))
		}
	}
}

func TestListedPart(t *testing.T) {
	for entry, want := range map[string]string{
		"- notes: Reads  Q&A files.":   "Reads  Q&A files.",
		"<d>Reads Q&amp;A\nfiles.</d>": "Reads Q&A files.",
		"- notes: Reads Q&A fi…":       "Reads Q&A",
		"- notes":                      "",
	} {
		if got := listedPart(&evidence.Skill{Description: "Reads  Q&A files.", Entry: entry}); got != want {
			t.Errorf("%q shows %q, want %q", entry, got, want)
		}
	}
}

func TestCommandsAreNotTried(t *testing.T) {
	for query, want := range map[string]int{"/notes now": 0, "use $notes.": 0, "use $notes-too": 1, "/tmp/notes is full": 1} {
		test := &Test{Skill: "notes", Prompts: []Attempt{{Prompt: Prompt{Query: query}}}}
		if got := test.RejectCommands(); got != want {
			t.Errorf("%q leaves %d to try, want %d", query, got, want)
		}
	}
}

func TestWhichSkillALiveTestLoaded(t *testing.T) {
	own := &evidence.Skill{Name: "kit:notes", Aliases: []string{"jot"}, Path: "/a", RealPath: "/real/a"}
	candidates := NewCandidates("", []*evidence.Skill{own, {Name: "notes", Path: "/b", RealPath: "/real/b"}})
	for _, c := range []struct {
		name, realPath string
		want           Attempt
	}{
		{"kit:notes", "", Attempt{Fired: true}},
		{"jot", "", Attempt{Fired: true}},
		{"notes", "", Attempt{Rival: "notes"}},
		{"notes", "/real/a", Attempt{Fired: true}},
		{"kit:notes", "/real/c", Attempt{Rival: "kit:notes"}},
	} {
		var got Attempt
		if candidates.NewTest(own, "", nil).Loaded(&got, c.name, c.realPath); got != c.want {
			t.Errorf("%q at %q gave %+v", c.name, c.realPath, got)
		}
	}
}
