package engine

import (
	"errors"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
)

func TestARunOutlivesItsSt(t *testing.T) {
	started := time.Now().Add(-time.Minute)
	for name, c := range map[string]struct {
		held, savedBefore bool
		want              evidence.Verdict
	}{
		"in progress":               {held: true, want: evidence.VerdictRunning},
		"killed as its agent ran":   {want: evidence.VerdictInterrupted},
		"killed after it was saved": {savedBefore: true, want: evidence.VerdictCaptured},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t)
			live := beginRun(t, e, runs.Plan{Run: evidence.Run{Started: started}})
			if c.savedBefore {
				check(t, e.Store.KeepRun(&runs.Recording{Run: evidence.Run{ID: live.ID, Started: started, Result: evidence.VerdictCaptured}}))
			}
			if !c.held {
				live.Release()
			}
			all, err := e.Runs.List("")
			check(t, err)
			if len(all) != 1 || all[0].Result != c.want {
				t.Fatalf("got %+v, want one run that is %s", all, c.want)
			}
			if spooled := len(e.Store.LiveRuns()) > 0; spooled != c.held || e.Runs.Archived(live.ID) == c.held {
				t.Errorf("in the spool: %v, in the archive: %v", spooled, e.Runs.Archived(live.ID))
			}
		})
	}
}

func TestARunKilledBeforeItsAgentStartedIsDropped(t *testing.T) {
	e := newEngine(t)
	live, err := e.Store.Begin("run1")
	check(t, err)
	live.Release()
	if all, err := e.Runs.List(""); err != nil || len(all)+len(e.Store.LiveRuns()) > 0 {
		t.Errorf("it is still there: %+v, %v", all, err)
	}
}

func TestARunInProgressIsNotRemoved(t *testing.T) {
	e := newEngine(t)
	live := beginRun(t, e, runs.Plan{})
	if _, err := e.Runs.Remove([]string{"run"}); err == nil || !live.Held() {
		t.Errorf("it was removed: %v", err)
	}
}

func TestRunsInAScope(t *testing.T) {
	e, now := newEngine(t), time.Now()
	for _, run := range []evidence.Run{
		{ID: "new", Agent: "codex", Project: e.Dir, Started: now.Add(-time.Hour)},
		{ID: "script", Agent: "mytool", Project: "/other", Started: now.AddDate(0, 0, -3)},
		{ID: "old", Agent: "claude", Project: e.Dir, Started: now.AddDate(0, 0, -40)},
	} {
		check(t, e.Store.KeepRun(&runs.Recording{Run: run}))
	}
	for want, scope := range map[string]scan.Scope{
		"new script old": {},
		"new script":     {Days: 7},
		"script old":     {Now: new(now.AddDate(0, 0, -1))},
		"new old":        {Project: e.Dir},
		"script":         {Agents: []string{"mytool"}},
	} {
		found, err := e.Runs.In(scope)
		check(t, err)
		var ids []string
		for _, run := range found {
			ids = append(ids, run.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%+v has %q, want %q", scope, got, want)
		}
	}
	if _, err := e.Runs.In(scan.Scope{Agents: []string{"codx"}}); !errors.As(err, new(UsageError)) {
		t.Errorf("an unknown agent gives %v", err)
	}
}
