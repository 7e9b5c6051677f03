package memory

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

const file = "/p/MEMORY.md"

func minute(n int) evidence.UnixMillis { return evidence.UnixMillis(1e12 + n*60_000) }

func logged(at int, outcome evidence.Outcome, edit evidence.Edit) []*evidence.StepLog {
	log := &evidence.Log{Agent: "agent", Project: "/p"}
	return []*evidence.StepLog{{Log: log, Steps: []evidence.Step{{Time: minute(at), Outcome: outcome, Edits: []evidence.Edit{edit}}}}}
}

func reported(at, added, removed int) []*evidence.SelfReport {
	return []*evidence.SelfReport{{Subject: evidence.OfMemory, Time: minute(at), Name: "MEMORY.md", Dir: "/p", By: "job", Added: added, Removed: removed}}
}

// found is a change between snapshots at minutes 0 and 20.
func found(added, removed int) []*evidence.MemoryChange {
	return []*evidence.MemoryChange{{Agent: "agent", Path: file, Root: "/p", From: minute(0), To: minute(20), Added: added, Removed: removed}}
}

func historyOf(sources Sources) *History {
	sources.Matchers = []Matcher{func(path string, _ *evidence.Log) (string, bool) { return "/p", path == file }}
	return NewHistory(&scan.Survey{}, sources, time.Time{})
}

func TestWhoMadeAChange(t *testing.T) {
	const success = evidence.Success
	edit, write := evidence.Edit{Path: file, Added: 3, Removed: 1}, evidence.Edit{Path: file, Added: 9, BeforeUnknown: true}
	for name, c := range map[string]struct {
		sources Sources
		want    string
	}{
		"a logged edit":                   {Sources{StepLogs: logged(5, success, edit)}, "agent+3-1;"},
		"a failed edit":                   {Sources{StepLogs: logged(5, evidence.Failed, edit)}, ""},
		"an edit of another file":         {Sources{StepLogs: logged(5, success, evidence.Edit{Path: "/p/x.md", Added: 1})}, ""},
		"a report of the edit":            {Sources{StepLogs: logged(5, success, edit), Reports: reported(6, 3, 1)}, "job+3-1;"},
		"a report long after it":          {Sources{StepLogs: logged(5, success, edit), Reports: reported(15, 3, 1)}, "job+3-1;agent+3-1;"},
		"a report of other lines":         {Sources{StepLogs: logged(5, success, edit), Reports: reported(6, 2, 1)}, "job+2-1;agent+3-1;"},
		"a change that nothing explains":  {Sources{Changes: found(3, 1)}, "unknown+3-1;"},
		"one that the log explains":       {Sources{StepLogs: logged(5, success, edit), Changes: found(3, 1)}, "agent+3-1;"},
		"one that it explains in part":    {Sources{StepLogs: logged(5, success, edit), Changes: found(5, 1)}, "unknown+2-0;agent+3-1;"},
		"an edit that somebody took back": {Sources{StepLogs: logged(5, success, edit), Changes: found(1, 1)}, "unknown+0-2;agent+3-1;"},
		"an edit after the snapshots":     {Sources{StepLogs: logged(25, success, edit), Changes: found(3, 1)}, "agent+3-1;unknown+3-1;"},
		"a write over unknown lines":      {Sources{StepLogs: logged(5, success, write), Changes: found(2, 4)}, "agent+9-0;"},
	} {
		var got strings.Builder
		for _, change := range historyOf(c.sources).Changes {
			fmt.Fprintf(&got, "%s+%d-%d;", change.By, change.Added, change.Removed)
		}
		if got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, &got, c.want)
		}
	}
}

func TestNarrow(t *testing.T) {
	for _, c := range []struct {
		agents  []string
		project string
		want    int
	}{{nil, "", 1}, {[]string{"agent"}, "/p", 1}, {[]string{"other"}, "", 0}, {nil, "/q", 0}} {
		history := historyOf(Sources{Changes: found(1, 0)})
		if history.Narrow(c.agents, c.project); len(history.Changes) != c.want {
			t.Errorf("%+v: %d changes are left", c, len(history.Changes))
		}
	}
}

func TestUnsavedStepsAreNamed(t *testing.T) {
	gone := &evidence.StepLog{Log: &evidence.Log{Understood: true, Cursor: evidence.Cursor{Size: 9}}}
	if problems := historyOf(Sources{StepLogs: []*evidence.StepLog{gone}}).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "1 session") {
		t.Errorf("the problems are %v", problems)
	}
}
