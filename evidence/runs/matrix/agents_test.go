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
