package finding

import (
	"testing"

	"example.com/st/evidence"
)

func TestASubagentsLogIsShownAsItsFile(t *testing.T) {
	const file = "/logs/events.jsonl"
	if f := (Finding{File: evidence.ThreadKey(file, "7")}).Of(&evidence.Skill{}); f.File != file {
		t.Errorf("the finding points to %s", f.File)
	}
}
