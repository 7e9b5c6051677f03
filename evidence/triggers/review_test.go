package triggers

import (
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
)

func TestWhichTurnsAreMisses(t *testing.T) {
	const asked = "write the release notes for this version"
	notes := &evidence.Skill{Name: "release-notes", Description: "Writes release notes for a version.", Path: "/s/SKILL.md", Entry: "listed"}
	other := &evidence.Skill{Name: "lint"}
	used := func(skill *evidence.Skill, kind evidence.UseKind, by evidence.Actor, at int) []use {
		return []use{{&evidence.Use{Kind: kind, By: by, Time: minute(at)}, skill, true}}
	}
	// The prompt comes in minute 10, and its answer in minute 11.
	for name, c := range map[string]struct {
		prompt      string
		uses        []use
		compactions []time.Time
		reads       []string
		installed   int
		unanswered  bool
		want        string
	}{
		"nothing fired":        {prompt: asked, want: "missed"},
		"it fired":             {prompt: asked, uses: used(notes, evidence.Fire, evidence.ByModel, 11), want: "fired"},
		"another fired":        {prompt: asked, uses: used(other, evidence.Fire, evidence.ByModel, 11), want: "missedlint"},
		"the user chose":       {prompt: asked, uses: used(other, evidence.Fire, evidence.ByUser, 10)},
		"its call failed":      {prompt: asked, uses: used(notes, evidence.FailedCall, evidence.ByModel, 11)},
		"still loaded":         {prompt: asked, uses: used(notes, evidence.Fire, evidence.ByModel, 2)},
		"lost in a compaction": {prompt: asked, uses: used(notes, evidence.Fire, evidence.ByModel, 2), compactions: []time.Time{minute(5)}, want: "missed"},
		"its file was opened":  {prompt: asked, reads: []string{notes.Path}},
		"installed later":      {prompt: asked, installed: 12},
		"no answer":            {prompt: asked, unanswered: true},
		"a command":            {prompt: "/ship " + asked},
		"a path is no command": {prompt: "/a/b " + asked, want: "missed"},
		"about something else": {prompt: "what is 17 times 23"},
	} {
		review := &Review{
			resolver: health.NewResolver(&evidence.Inventory{}),
			index:    rank.New([]rank.Document{Bodies{}.document(notes)}),
			skills:   []*evidence.Skill{notes}, rows: []*health.SkillHealth{{Since: minute(c.installed)}}, uses: map[string][]use{"": c.uses},
		}
		transcript := review.Follow(&evidence.Log{Compactions: c.compactions})
		prompt := evidence.Step{Kind: evidence.StepPrompt, Time: evidence.UnixMillisOf(minute(10))}
		prompt.Text = c.prompt
		transcript.Add(prompt)
		if !c.unanswered {
			transcript.Add(evidence.Step{Kind: evidence.StepTool, Time: evidence.UnixMillisOf(minute(11)), Reads: c.reads})
		}
		got := ""
		if turn := transcript.Turns()[0]; turn.miss != nil {
			got = "missed" + turn.miss.Rival
		} else if turn.fit != nil {
			got = "fired"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACopiedTurnCountsOnce(t *testing.T) {
	skill := &evidence.Skill{Name: "notes"}
	miss := Turn{id: "1", counts: true, fit: skill, miss: &Miss{Rival: "lint", NameOnly: true}}
	var missed Missed
	missed.Add([][]Turn{{miss, {id: "2", counts: true, fit: skill}, {id: "3"}}, {miss}})
	if s := missed.Skills[0]; missed.Prompts != 2 || s.Missed != 1 || s.Fired != 1 || s.NameOnly != 1 || s.Rivals[0] != (Rival{"lint", 1}) {
		t.Errorf("got %d prompts and %+v", missed.Prompts, s)
	}
}
