package app

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/st/app/engine"
)

func TestScopeFlags(t *testing.T) {
	for now, want := range map[string]string{
		"2027-01-31":                "2027-01-31T23:59:59.999Z",
		"2027-01-31T09:00:00+01:00": "2027-01-31T08:00:00Z",
	} {
		flags := scopeFlags{Now: now}
		if check(t, flags.AfterApply()); flags.scope.Now.Format(time.RFC3339Nano) != want {
			t.Errorf("--now %s is %v, want %s", now, flags.scope.Now, want)
		}
	}
	for flag, flags := range map[string]scopeFlags{
		"--days": {Days: new(0)}, "--now": {Now: "yesterday"}, "--project": {Project: filepath.Join(t.TempDir(), "gone")},
	} {
		if err := flags.AfterApply(); !errors.As(err, new(engine.UsageError)) || !strings.HasPrefix(err.Error(), flag) {
			t.Errorf("a bad %s gives %v", flag, err)
		}
	}
}
