package discover

import (
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestFixClashChangesOnlyTheUsersFiles(t *testing.T) {
	own, bundled := &evidence.Skill{Source: evidence.SourceUser}, &evidence.Skill{Source: evidence.SourceBundled}
	ofKit := &evidence.Skill{Source: evidence.SourcePlugin, Plugin: "kit"}
	for want, pair := range map[string][2]*evidence.Skill{
		"one of the two": {own, own}, "Rename this one": {own, bundled}, "Rename the other": {bundled, own},
		"Neither is yours": {bundled, ofKit}, "Both belong to kit": {ofKit, ofKit},
	} {
		if got := FixClash(pair[0], pair[1]); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
