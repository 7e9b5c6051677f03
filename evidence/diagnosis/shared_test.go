package diagnosis

import (
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// withRival has notes lose its name to a copy in the folder of the agent beta, and returns that copy.
func withRival(w *world) *evidence.Skill {
	rival := w.SkillAt("notes", "/h/.beta/skills/notes/SKILL.md")
	w.Describe(rival, "Use for something else.")
	o := w.block(evidence.ShadowedBy, evidence.Shadowed)
	o.File, o.Fix = rival.Path, "Rename or remove one of the two."
	return rival
}

func TestAdviceTakesNoFileFromAnotherAgent(t *testing.T) {
	reads := func(w *world, agent string, skills ...*evidence.Skill) {
		other := w.AddAgent(agent)
		for _, skill := range skills {
			other.SkillAt(skill.Name, skill.Path)
		}
	}
	for name, c := range map[string]struct {
		setup      func(w *world)
		unsurveyed []evidence.Inventory
		cause      evidence.Cause
		want       string
	}{
		"no other agent": {setup: func(w *world) { withRival(w) }, cause: evidence.ShadowedBy, want: "Rename or remove one of the two."},
		"another has both, and uses neither": {
			setup: func(w *world) { reads(w, "beta", w.notes, withRival(w)) }, cause: evidence.ShadowedBy, want: "Rename or remove one of the two.",
		},
		"another has the loser": {
			setup: func(w *world) { withRival(w); reads(w, "gamma", w.notes) }, cause: evidence.ShadowedBy, want: "Keep this file, which serves Gamma.",
		},
		"another has the winner": {
			setup: func(w *world) { reads(w, "beta", withRival(w)) }, cause: evidence.ShadowedBy, want: "Keep the other file, which serves Beta.",
		},
		"each has one": {
			setup: func(w *world) { reads(w, "beta", withRival(w)); reads(w, "gamma", w.notes) },
			cause: evidence.ShadowedBy, want: "Keep both files: this one serves Gamma, and the other Beta.",
		},
		"one that was not asked about": {
			setup: func(w *world) { withRival(w) }, cause: evidence.ShadowedBy, want: "Keep the other file, which serves Beta.",
			unsurveyed: []evidence.Inventory{{Title: "Beta", Traits: evidence.Traits{Folders: []string{".beta/skills"}}}},
		},
		"too deep for this agent alone": {
			setup: func(w *world) {
				w.block(evidence.WrongLayout, evidence.Rejected).Fix = "Move its folder up."
				reads(w, "beta", w.notes)
			},
			cause: evidence.WrongLayout, want: "But it serves Beta where it is",
		},
		"the same job": {
			setup: func(w *world) { sameJobAsNotes(w); reads(w, "beta", w.notes) }, cause: evidence.Redundant, want: "Remove neither file, for the sake of Beta",
		},
	} {
		t.Run(name, func(t *testing.T) {
			diagnosis := newWorld(c.setup).open("notes")
			diagnosis.Survey.Unsurveyed = c.unsurveyed
			why, err := diagnosis.Why("notes")
			if err != nil {
				t.Fatal(err)
			}
			i := slices.IndexFunc(why.Findings, func(f finding.Finding) bool { return f.Agent == "alpha" && f.Cause == c.cause })
			if i < 0 || !strings.Contains(why.Findings[i].Fix, c.want) {
				t.Errorf("no %s finding says %q: %+v", c.cause, c.want, why.Findings)
			}
		})
	}
}
