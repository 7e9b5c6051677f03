package activity

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

func noon() time.Time { return time.Date(2027, 3, 14, 12, 0, 0, 0, time.FixedZone("", -8*3600)) }

func minute(n int) time.Time { return noon().Add(time.Duration(n) * time.Minute) }

func firedAt(name string, from, to int) evidence.Use {
	return evidence.Use{ID: fmt.Sprint(name, from), Kind: evidence.Fire, Name: name, Time: minute(from), End: minute(to), Outcome: evidence.Success}
}

func reportedAt(id, name string, at int) evidence.SelfReport {
	return evidence.SelfReport{ID: id, Time: evidence.UnixMillisOf(minute(at)), Subject: evidence.OfSkill, Name: name, Status: evidence.Failed, Dir: "/p", Project: "/p"}
}

func sessionWith(id string, uses ...evidence.Use) *evidence.Log {
	return &evidence.Log{Agent: "a", Key: id, Session: id, Dir: "/p", Project: "/p", Started: minute(-1000), Uses: uses}
}

func activityOf(logs []*evidence.Log, reports ...evidence.SelfReport) *Activity {
	survey := &scan.Survey{Window: evidence.Window{Now: minute(600), Days: 14}, Agents: []*scan.AgentData{{Inventory: evidence.Inventory{Agent: "a"}, Logs: logs}}}
	return New(survey, health.Judge(survey), SelfReports(survey, reports), time.Time{})
}

// outline writes trees as "skill@session:status(children)".
func outline(traces []*Trace) string {
	var words []string
	for _, t := range traces {
		word := fmt.Sprintf("%s@%s:%s", t.Skill, t.Session, t.Status)
		if len(t.Children) > 0 {
			word += "(" + outline(t.Children) + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestWhichFireAReportDescribes(t *testing.T) {
	with := func(r evidence.SelfReport, change func(*evidence.SelfReport)) evidence.SelfReport {
		change(&r)
		return r
	}
	one := []*evidence.Log{sessionWith("s", firedAt("kit:x", 0, 5))}
	open := firedAt("x", 0, 1)
	open.Outcome = ""
	for _, c := range []struct {
		name   string
		logs   []*evidence.Log
		report evidence.SelfReport
		want   string
	}{
		{"in its turn, by its bare name", one, reportedAt("r", "x", 3), "kit:x@s:failed"},
		{"before it", one, reportedAt("r", "x", -1), "x@default:failed kit:x@s:success"},
		{"long after it", one, reportedAt("r", "x", 30), "kit:x@s:success x@default:failed"},
		{"in another project", one, with(reportedAt("r", "x", 3), func(r *evidence.SelfReport) { r.Dir, r.Project = "/q", "/q" }), "kit:x@s:success x@default:failed"},
		{"of another skill, from the session", one, with(reportedAt("r", "y", 3), func(r *evidence.SelfReport) { r.Caller = "s" }), "kit:x@s:success(y@s:failed)"},
		{"of another skill, from the agent", one, with(reportedAt("r", "y", 3), func(r *evidence.SelfReport) { r.Caller = "a" }), "kit:x@s:success(y@s:failed)"},
		{"after a slow command", []*evidence.Log{sessionWith("s", open)}, reportedAt("r", "x", 40), "x@s:failed"},
		{"after a second skill", []*evidence.Log{sessionWith("s", firedAt("x", 0, 1), firedAt("y", 1, 30))}, reportedAt("r", "x", 29), "x@s:failed y@s:success"},
		{
			"the caller's of two", []*evidence.Log{sessionWith("s", firedAt("x", 0, 5)), sessionWith("t", firedAt("x", 1, 5))},
			with(reportedAt("r", "x", 3), func(r *evidence.SelfReport) { r.Caller = "s" }), "x@s:failed x@t:success",
		},
	} {
		if got := outline(activityOf(c.logs, c.report).Today(time.Time{}).Traces); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTodayStartsAtLocalMidnight(t *testing.T) {
	a := activityOf([]*evidence.Log{sessionWith("s", firedAt("late", -721, -721), firedAt("early", -720, -720))})
	if got := outline(a.Today(a.Midnight(1)).Traces); got != "early@s:success" {
		t.Errorf("got %s", got)
	}
	if got := a.Today(a.Midnight(2)).Totals.Executions; got != 2 {
		t.Errorf("two days have %d runs", got)
	}
}

func TestSubagentsThatNameEachOtherStayInTheSession(t *testing.T) {
	first, second := sessionWith("s", firedAt("x", 0, 1)), sessionWith("s", firedAt("y", 2, 3))
	first.Thread, first.Parent, second.Thread, second.Parent = "1", "2", "2", "1"
	if got := outline(activityOf([]*evidence.Log{first, second}).Today(time.Time{}).Traces); got != "x@s:success y@s:success" {
		t.Errorf("got %s", got)
	}
}

func TestTooDeepATreeIsCutAndNothingLost(t *testing.T) {
	var chain []evidence.SelfReport
	for i := range 2*MaxTraceDepth + 1 {
		report := reportedAt(strconv.Itoa(i), "x", 0)
		report.Parent = strconv.Itoa(i - 1)
		chain = append(chain, report)
	}
	if today := activityOf(nil, chain[:MaxTraceDepth]...).Today(time.Time{}); len(today.Traces) != 1 || len(today.Problems) != 0 {
		t.Errorf("at the limit: %d trees, %v", len(today.Traces), today.Problems)
	}
	if today := activityOf(nil, chain...).Today(time.Time{}); len(today.Traces) != 3 || today.Totals.Executions != len(chain) || len(today.Problems) != 1 {
		t.Errorf("past it: %d trees of %d runs, %v", len(today.Traces), today.Totals.Executions, today.Problems)
	}
}
