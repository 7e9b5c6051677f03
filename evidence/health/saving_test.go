package health_test

import (
	"testing"

	"example.com/st/evidence/budget"
	"example.com/st/evidence/health"
	"example.com/st/fixtures/facts"
)

func TestSaving(t *testing.T) {
	// Each of three skills wants 300 characters, and its name takes 30.
	for name, test := range map[string]struct {
		limit, entryTokens int
		want               string
	}{
		"with room to spare":          {900, 100, "saves about 100 tokens"},
		"when the room is filled":     {630, 100, "saves about 0 tokens; 1 skill gets its description back"},
		"when nothing else fits":      {90, 10, "saves about 10 tokens"},
		"when a description now fits": {330, 10, "adds about 80 tokens; 1 skill gets its description back"},
	} {
		m := facts.New()
		skills := []string{m.Skill("a").Path, m.Skill("b").Path, m.Skill("c").Path}
		m.Budget = budget.Budget{Chars: test.limit, TokensPerChar: func(string) float64 { return 1.0 / 3 }}
		m.Budget.Fit = func(room int, without map[string]bool) (shares []budget.Share) {
			room -= 30 * (len(skills) - len(without))
			for _, path := range skills {
				if share := (budget.Share{Path: path, Wants: 300, Gets: 30, Fit: budget.BareEntry}); !without[path] {
					if room >= 270 {
						room, share.Gets, share.Fit = room-270, 300, budget.InFull
					}
					shares = append(shares, share)
				}
			}
			return shares
		}
		report := m.Judge()
		a, _ := report.Named("a")
		a[0].AlwaysTokens, a[0].EntryTokens = test.entryTokens, test.entryTokens
		if got := report.Saving("alpha", []*health.SkillHealth{a[0], a[0]}); got.String() != test.want {
			t.Errorf("%s: it %s; want that it %s", name, got, test.want)
		}
		if a[0].Project = facts.Other; report.Saving("alpha", a).Tokens != 0 {
			t.Errorf("%s: another project's skill saves something here", name)
		}
	}
}
