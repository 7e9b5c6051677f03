package matrix

import (
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func TestReflectIsAdvisedOnlyWhereItWorks(t *testing.T) {
	for _, cannot := range []bool{false, true} {
		f := facts(evidence.ModeFull, evidence.LogUnderstood, []string{"a"}, at(10, runs.Event{Source: runs.FromRun, Kind: runs.EventConnected}, fire(runs.FromLog, "1")))
		f.Plan.CannotReflect = cannot
		if notices := strings.Join(Judge(f).Notices, " "); strings.Contains(notices, "--reflect") == cannot {
			t.Errorf("with CannotReflect %v: %s", cannot, notices)
		}
	}
}

func TestAFireThatWasRewoundStillHappened(t *testing.T) {
	hooked, later := fire(runs.FromHook, ""), fire(runs.FromLog, "1")
	hooked.By, later.Skill = evidence.ByModel, "b"
	rows := Judge(facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a", "b"}, at(10, hooked), at(20, later))).Matrix
	if len(rows) != 2 || rows[0].Fires != 1 || rows[1].Fires != 1 {
		t.Errorf("want one fire of each in %+v", rows)
	}
}

func TestAPrefixThatTheAgentDropsMakesNoFalseClaim(t *testing.T) {
	rows := Judge(facts(evidence.ModeReflection, evidence.LogUnderstood, []string{"a"}, at(10, fire(runs.FromLog, "1")), at(20, reflected([]string{"kit:a"})))).Matrix
	if len(rows) != 1 || rows[0].Reflected != runs.Seen {
		t.Errorf("want a alone, reflected, in %+v", rows)
	}
}
