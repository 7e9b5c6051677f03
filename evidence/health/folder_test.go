package health

import (
	"testing"

	"example.com/st/evidence"
)

func TestCostsOfAFolderAreOneAgents(t *testing.T) {
	record := func(agent string, status Status, tokens int) *SkillHealth {
		return &SkillHealth{Skill: evidence.Skill{Agent: agent, RealPath: "/notes"}, Status: status, AlwaysTokens: tokens, Inferred: status == StatusUnknown}
	}
	for name, c := range map[string]struct {
		other  *SkillHealth
		status Status
		want   Cost
	}{
		"the one that uses it":     {record("beta", StatusHealthy, 10), StatusHealthy, Cost{"beta", 10}},
		"the costliest of an idle": {record("beta", StatusDormant, 10), StatusDormant, Cost{"alpha", 50}},
		"never a silent one":       {record("beta", StatusUnknown, 90), StatusNeverFired, Cost{"alpha", 50}},
	} {
		folder := Folders([]*SkillHealth{record("alpha", StatusNeverFired, 50), c.other}, false)[0]
		if got := (Cost{folder.Main().Agent, folder.Sum().AlwaysTokens}); got != c.want || folder.Sum().Status != c.status {
			t.Errorf("%s: got %v, %s; want %v, %s", name, got, folder.Sum().Status, c.want, c.status)
		}
	}
}
