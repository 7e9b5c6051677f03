package view

import (
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
)

func TestWording(t *testing.T) {
	join := func(items []string) string { return strings.Join(items, "") }
	abc := []string{"a", "b", "c"}
	recall, falseFires := scores(&triggers.Test{
		Score:    triggers.Score{Fired: 3, ShouldFire: 4, ShouldNotFire: 2},
		Previous: &triggers.Previous{Score: triggers.Score{Fired: 1, ShouldFire: 4, ShouldNotFire: 2}},
	})
	newestFirst := []schedule.ExecutionRow{
		{Status: evidence.Running}, {Status: evidence.Success, FailedCommands: 1}, {Status: evidence.Aborted}, {Status: evidence.Success}, {Status: "skipped"},
	}
	check := func(outcome evidence.Outcome) runs.Event {
		return runs.Event{Commands: []evidence.Command{{Name: "ls"}, {Name: "go test", Check: evidence.CheckTest, Outcome: outcome}}}
	}
	cost := func(own, other int) string {
		return tracingLine(&evidence.Run{Mode: evidence.ModeFull, Tracing: evidence.TracingCost{TokensPerRequest: 443, Requests: own, RequestTokens: 78016, OtherRequests: other}})
	}
	remark := func(words bool) string {
		event := &runs.Event{Kind: runs.EventRemark, Skill: "tidy", Details: []runs.Detail{{Name: runs.DetailEventType, Values: []string{"paused"}}}}
		_, what := describeEvent(&style.Page{}, &evidence.Run{}, event, words)
		return what
	}
	for _, c := range [][2]string{
		{cost(0, 1), "Tracing added no request, and about 443 tokens to the agent's 1 request."},
		{cost(4, 19), "Tracing added 4 requests (78k tokens), and about 443 tokens to each of the other 19."},
		{cost(1, 0), "Tracing added 1 request (78k tokens)."},
		{remark(true), "tidy · paused · not taken as a start, read or finish"}, {remark(false), "not taken as a start, read or finish"},
		{join(First(abc, 2)), "ab"}, {join(First(abc, 0)), "abc"}, {join(Last(abc, 2)), "bc"}, {join(Last(abc, 0)), "abc"}, {join(Last(abc, 9)), "abc"},
		{Dollars(nil), ""}, {Dollars(new(0.0)), "$0.00"}, {Dollars(new(0.00001)), "<$0.0001"}, {Dollars(new(0.05)), "$0.0500"}, {Dollars(new(1.239)), "$1.24"},
		{ShortID("0c33029c-1b2a-4c3d"), "0c33029c"}, {ShortID("019a029c-1b2a-7c3d"), "019a029c-1b2a"}, {ShortID("main"), "main"},
		{ListedCounts(health.ListedCounts{SessionsListed: 1}), "1 session"},
		{ListedCounts(health.ListedCounts{SessionsListed: 2, SessionsUnrecorded: 1, SessionsNameOnly: 2}), "~3 sessions (2 by name only)"},
		{ExecutionTotals(activity.Totals{Executions: 4, Successes: 2, Aborted: 1, MeanDurationMS: new(int64(1500))}), "2 succeeded, 1 aborted, 1 unknown; 1.5s on average"},
		{recall, "1/4 → 3/4"}, {falseFires, "0/2"},
		{strip(newestFirst).Text, "·✓✗!…"},
		{trouble(&schedule.ExecutionRow{FailedPrograms: []string{"git", "curl", "git"}, Error: "late"}).Text, "3 failed commands (curl, git); late"},
		{checksLine([]runs.Event{check(evidence.Failed), check(evidence.Success)}), "go test: success (the last of 2)"},
		{markdownWords("a_b _c_ [x](http://y) <b>|\n#"), `a_b \_c\_ \[x\](http\://y) &lt;b\>\| \#`},
		{Reading(0, 0), "Reading skills…"}, {Reading(3<<20, 2<<20), "Reading logs: 100% of 2 MiB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestLimitsSayWhatIsLeftOut(t *testing.T) {
	for want, draw := range map[string]func(*style.Page){
		"": func(p *style.Page) { earlierLeftOut(p, "run", 0) },
		"1 earlier run left out; --limit 0 shows all.\n":  func(p *style.Page) { earlierLeftOut(p, "run", 1) },
		"2 earlier runs left out; --limit 0 shows all.\n": func(p *style.Page) { earlierLeftOut(p, "run", 2) },
		"1 run of 1 job.\n": func(p *style.Page) { shownOf(p, 1, 1, "run", "of 1 job") },
		"The newest 1 of 3 runs of 1 job; --limit 0 shows all.\n": func(p *style.Page) { shownOf(p, 1, 3, "run", "of 1 job") },
	} {
		if got := PlainText("", draw); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFoldMatrix(t *testing.T) {
	for _, c := range []struct {
		swept, stray int
		full         bool
		shown        int
		folded       string
	}{
		{0, 8, false, 9, ""},
		{1, 0, false, 1, "Left out: 1 file that the agent opened only while searching for skills."},
		{2, 9, false, 9, "Something read 1 more file that the log does not show. Left out: 2 files that the agent opened only while searching for skills."},
		{2, 9, true, 12, ""},
	} {
		rows := slices.Concat(slices.Repeat([]runs.MatrixRow{{Verdict: evidence.VerdictDiscovered}}, c.swept),
			slices.Repeat([]runs.MatrixRow{{Verdict: evidence.VerdictUnattributed}}, c.stray), []runs.MatrixRow{{Verdict: evidence.VerdictError}})
		if shown, folded := FoldMatrix(rows, c.full); len(shown) != c.shown || folded != c.folded {
			t.Errorf("%+v: got %d rows and %q", c, len(shown), folded)
		}
	}
}

func TestBranches(t *testing.T) {
	leaf := &activity.Trace{}
	middle := &activity.Trace{Children: []*activity.Trace{leaf}}
	middle.OwnTools = []evidence.ToolCount{{Tool: "read", Count: 1}}
	root := []*activity.Trace{{Children: []*activity.Trace{middle, leaf}}}
	for want, lines := range map[string][]Branch{
		",├─ ,│  └─ ,└─ ":        Branches(root, false, nil),
		",├─ ,│  ├─ ,│  └─ ,└─ ": Branches(root, true, nil),
		",├─ ,└─ ":               Branches(root, true, func(t *activity.Trace) bool { return t == middle }),
	} {
		if got := strings.Join(textsOf(lines, func(b Branch) string { return b.Guide }), ","); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProgressOfALiveTest(t *testing.T) {
	const erase = "\r\x1b[K"
	for terminal, want := range map[bool]string{
		false: "1/2 notes: false fire\n2/2 notes: error\n",
		true:  erase + "Tested 1 of 2: 1 wrong, 0 errors" + erase + "Tested 2 of 2: 1 wrong, 1 error" + erase,
	} {
		var got strings.Builder
		progress, test := &TestProgress{To: &got, Terminal: terminal, Total: 2}, &triggers.Test{Skill: "notes"}
		progress.Done(test, &triggers.Attempt{Fired: true})
		progress.Done(test, &triggers.Attempt{Error: "timed out"})
		if progress.Close(); got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}

func TestShortIDsTellApartSessionsThatStartTogether(t *testing.T) {
	for one, other := range map[string]string{
		"ses_d2125681affeJGeUbZYjH8TPjd":       "ses_d21256715ffeS6STTV0ELi0Dnf",
		"01a00000-0001-7000-8000-000000000000": "01a00000-0002-7000-8000-000000000000",
	} {
		if ShortID(one) == ShortID(other) {
			t.Errorf("%s and %s are both %s", one, other, ShortID(one))
		}
	}
}
