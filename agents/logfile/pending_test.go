package logfile

import (
	"testing"

	"example.com/st/evidence"
)

func TestEachPendingCallIsGivenOutOnce(t *testing.T) {
	var pending Pending[int]
	for i, id := range []string{"a", "b", "c", "b"} {
		pending.Start(evidence.Step{ID: id}, i)
	}
	if call := pending.Take("b"); call.Extra != 3 || pending.Take("b") != nil {
		t.Errorf("took %+v, and %d calls are left", call, len(pending))
	}
	left := ""
	if pending.Flush(func(step evidence.Step) { left += step.ID }); left != "ac" {
		t.Errorf("%q were left", left)
	}
}
