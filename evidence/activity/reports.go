package activity

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// commandTime is how long a turn that has not ended may be waiting for the command that reports.
const commandTime = time.Hour

// addReports merges each report with the fire that it describes, or else gives it a trace of its own.
func (a *Activity) addReports(reports []*evidence.SelfReport, since time.Time) {
	if len(reports) == 0 {
		return
	}
	byID, byName, byAgent := map[string]*Trace{}, map[string][]*Trace{}, map[string][]*Trace{}
	for _, t := range a.nodes {
		if byID[t.ID] == nil {
			byID[t.ID] = t
		}
		if t.Kind == TraceSkill {
			byAgent[t.Agent] = append(byAgent[t.Agent], t)
			for _, name := range slices.Compact(append([]string{plainName(t.Skill)}, t.skill.Aliases...)) {
				byName[plainName(name)] = append(byName[plainName(name)], t)
			}
		}
	}
	for _, index := range []map[string][]*Trace{byName, byAgent} {
		for _, fires := range index {
			slices.SortStableFunc(fires, startedFirst)
		}
	}
	turnEnds := a.turnEnds()
	var traces []*Trace
	for _, report := range reports {
		switch {
		case report.Subject == evidence.OfMemory || report.Time.Time().Before(since):
			continue
		case report.Name == "":
			if t := byID[report.ID]; t != nil && t.fire != nil {
				t.mergeReport(report)
			} else if a.Contains(report.Time.Time()) {
				a.Problems = append(a.Problems, evidence.Problem{Message: fmt.Sprintf("`st record --id %s` finished nothing: no trace has that id", wording.ShellQuote(report.ID))})
			}
			continue
		}
		t := describedBy(report, byName[plainName(report.Name)], turnEnds)
		if t != nil {
			t.mergeReport(report)
		} else {
			t = a.add(traceOf(report))
		}
		byID[report.ID], traces = t, append(traces, t)
	}
	for _, t := range traces {
		caller := byID[t.report.Caller]
		if caller == nil && !t.Logged {
			caller = callerAmong(byAgent[t.report.Caller], t.report, turnEnds)
		}
		switch parent := byID[t.report.Parent]; {
		case parent != nil && parent != t:
			t.parent = parent
		case t.Logged:
		case caller != nil && caller.thread() && caller.Logged && t.report.Label == "":
			t.parent = a.skillAt(caller, t.report.First())
		default:
			t.parent = a.sessionOf(t)
		}
	}
}

// plainName is what is left of a skill's name however a reporter writes it.
func plainName(name string) string {
	return strings.ToLower(evidence.BareName(strings.TrimLeft(name, "/$")))
}

// turnEnds says for each fire until when a report may describe it. A skill that
// loads another often reports only when that one is done too.
func (a *Activity) turnEnds() map[*Trace]time.Time {
	ends := map[*Trace]time.Time{}
	for _, fires := range a.fires {
		var next *Trace
		for _, t := range slices.Backward(fires) {
			end := evidence.Later(t.Started, t.fire.End).Add(evidence.ReportLag)
			if t.fire.Outcome == "" {
				end = end.Add(commandTime)
			}
			if next != nil && next.Started.Before(end) {
				end = evidence.Later(end, ends[next])
			}
			ends[t], next = end, t
		}
	}
	return ends
}

// describedBy picks, from the fires of a report's skill, the latest whose turn the report
// was made in and that has no report yet. One in the calling session comes first.
func describedBy(report *evidence.SelfReport, fires []*Trace, turnEnds map[*Trace]time.Time) *Trace {
	if report.Subject != evidence.OfSkill {
		return nil
	}
	at := report.First()
	var nearby *Trace
	for _, t := range slices.Backward(begunBy(fires, at)) {
		if t.Reported || at.After(turnEnds[t]) {
			continue
		}
		if report.Caller != "" && (report.Caller == t.log.Thread || report.Caller == t.log.Session) {
			return t
		}
		if nearby == nil && madeNear(report, t) {
			nearby = t
		}
	}
	return nearby
}

// callerAmong finds the thread that made a report, for an agent that does not say: the
// one that was working under a skill at that time and place.
func callerAmong(fires []*Trace, report *evidence.SelfReport, turnEnds map[*Trace]time.Time) *Trace {
	at := report.First()
	for _, t := range slices.Backward(begunBy(fires, at)) {
		if t.working(at) && !at.After(turnEnds[t]) && madeNear(report, t) {
			return t.host
		}
	}
	return nil
}

// begunBy returns the traces, which are oldest first, that began within lookBack before a time.
func begunBy(traces []*Trace, at time.Time) []*Trace {
	after := func(at time.Time) int {
		return sort.Search(len(traces), func(i int) bool { return traces[i].Started.After(at) })
	}
	return traces[after(at.Add(-lookBack)):after(at)]
}

// madeNear reports whether the report was made in a fire's project, or in or above its skill's folder.
func madeNear(r *evidence.SelfReport, fire *Trace) bool {
	folder := fire.skill.Folder()
	return r.Project == fire.Project || evidence.Within(r.Dir, fire.log.Dir) || evidence.Within(r.Dir, folder) || path.Dir(path.Dir(folder)) == r.Dir
}

// mergeReport adds what a report says to a logged fire. The log only knows that the turn
// ended, so the report decides how; what the agent measured itself stands.
func (t *Trace) mergeReport(report *evidence.SelfReport) {
	t.report, t.Reported = report, true
	t.ID, t.Label, t.Error = report.ID, report.Label, report.Text
	if report.Status != evidence.Running && report.Status != evidence.Unknown {
		t.Status = cmp.Or(report.Status, t.Status)
	}
	t.DurationMS, t.CostUSD = cmp.Or(report.DurationMS, t.DurationMS), cmp.Or(t.CostUSD, report.CostUSD)
	for _, count := range report.Tools {
		if !slices.ContainsFunc(t.Tools, func(c evidence.ToolCount) bool { return strings.EqualFold(c.Tool, count.Tool) }) {
			t.Tools = mostCalledFirst(append(t.Tools, count))
		}
	}
	t.OwnTools = t.Tools
}

// traceOf describes a report that no log bears out.
func traceOf(r *evidence.SelfReport) *Trace {
	t := &Trace{report: r, Execution: Execution{
		ID: r.ID, Kind: TraceSkill, Skill: r.Name, Label: r.Label, Status: cmp.Or(r.Status, evidence.Unknown), Error: r.Text,
		Started: r.Started.Time(), DurationMS: r.DurationMS, CostUSD: r.CostUSD, Project: r.Project, Reported: true,
		Tools: mostCalledFirst(r.Tools),
	}}
	t.OwnTools = t.Tools
	if r.Subject != evidence.OfSkill {
		t.Kind, t.Skill, t.Label = TraceCron, "", r.Name
		if r.Subject == evidence.OfSubagent {
			t.Kind = TraceSubagent
		}
	}
	return t
}
