// Package activity joins fires, subagents and self-reports into one tree for each session,
// and sums up the runs of skills in them.
package activity

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

// Activity is every execution on record, as one call tree per session.
type Activity struct {
	evidence.Window
	Agents   []health.Coverage
	Problems []evidence.Problem

	health *health.Health
	// sessions are the roots, and nodes everything: sessions too.
	sessions, nodes []*Trace
	threads         map[evidence.Thread]*Trace
	// logs has each thread's logs, the original first: an archive or a rewind adds more.
	logs map[evidence.Thread][]*evidence.Log
	// fires has each thread's skills, oldest first.
	fires map[*Trace][]*Trace
}

const (
	// DefaultLabel names the session of reports that give none.
	DefaultLabel = "default"
	// maxSilence is how long an unfinished turn may write nothing and still count as running.
	maxSilence = 15 * time.Minute
	// lookBack is how long before a stretch of time a run may have begun and still be reported in it.
	lookBack = 24 * time.Hour
)

// LookBackFrom is how far back fires and reports bear on the runs since a time. Zero stays zero.
func LookBackFrom(since time.Time) time.Time {
	if since.IsZero() {
		return since
	}
	return since.Add(-lookBack)
}

// New joins the fires that health counted with the survey's self-reports.
// With since set it is quicker, and knows only the runs from then on.
func New(survey *scan.Survey, health *health.Health, reports []*evidence.SelfReport, since time.Time) *Activity {
	a := &Activity{
		Window: health.Window, Agents: health.Agents, Problems: slices.Clone(health.Problems), health: health,
		threads: map[evidence.Thread]*Trace{}, logs: map[evidence.Thread][]*evidence.Log{}, fires: map[*Trace][]*Trace{},
	}
	since = LookBackFrom(since)
	a.addThreads(survey, since)
	for _, v := range health.Skills {
		for _, fire := range v.Activations {
			if fire.Kind != evidence.FailedCall && !fire.Time.Before(since) {
				a.addFire(v, fire)
			}
		}
	}
	for _, fires := range a.fires {
		slices.SortStableFunc(fires, startedFirst)
	}
	a.placeSubagents()
	a.addReports(reports, since)
	a.buildTrees()
	return a
}

// DropUnlogged leaves out the reports that belong to no agent's session.
func (a *Activity) DropUnlogged() {
	a.sessions = slices.DeleteFunc(a.sessions, func(session *Trace) bool { return !session.Logged })
}

func (a *Activity) add(t *Trace) *Trace {
	a.nodes = append(a.nodes, t)
	return t
}

func (a *Activity) addThreads(survey *scan.Survey, since time.Time) {
	var logs []*evidence.Log
	for _, data := range survey.Agents {
		for _, log := range data.Logs {
			if log.Session != "" && a.HasHappened(log.Started) && (since.IsZero() || !evidence.Later(log.Started, log.Written()).Before(since)) {
				logs = append(logs, log)
			}
		}
	}
	slices.SortFunc(logs, evidence.OriginalFirst)
	for _, log := range logs {
		a.logs[evidence.ThreadOf(log)] = append(a.logs[evidence.ThreadOf(log)], log)
		thread := a.threadFor(log)
		thread.Label, thread.Status = cmp.Or(thread.Label, log.Label), cmp.Or(log.Outcome, thread.Status)
	}
}

func (a *Activity) threadFor(log *evidence.Log) *Trace {
	t := a.threads[evidence.ThreadOf(log)]
	if t == nil {
		t = a.add(&Trace{log: log, Execution: Execution{
			ID: log.Session, Kind: TraceSession, Label: log.Label, Status: evidence.Unknown, Started: log.Started,
			Agent: log.Agent, Project: log.Project, Logged: true,
		}})
		if !log.Main() {
			t.ID, t.Kind = log.Thread, TraceSubagent
		}
		a.threads[evidence.ThreadOf(log)] = t
	}
	return t
}

func (a *Activity) addFire(v *health.SkillHealth, fire *evidence.Activation) {
	id := fnv.New64a()
	_, _ = id.Write([]byte(v.Agent + "\x00" + string(fire.Kind) + "\x00" + fire.ID))
	t := a.add(&Trace{parent: a.threadFor(fire.Log), log: fire.Log, fire: fire, skill: v, Execution: Execution{
		ID: strconv.FormatUint(id.Sum64()|1<<63, 16), Kind: TraceSkill, Skill: v.Name, Started: fire.Time,
		Agent: v.Agent, By: fire.By, Inferred: v.Infers(fire), Project: fire.Log.Project, Logged: true, Tools: mostCalledFirst(fire.Tools),
	}})
	t.host = t.parent
	if fire.Kind == evidence.Preload {
		t.Kind = TracePreload
	}
	end := evidence.Later(fire.Time, fire.End)
	t.Status, t.OwnTools = cmp.Or(fire.Outcome, a.unfinished(end)), t.Tools
	if !a.HasHappened(end) {
		t.Status, end = evidence.Running, a.Now
	}
	if !v.Inferred { // such a log dates only its prompts
		t.lastUntil(end)
	}
	t.spend(evidence.SumTokens(fire.Messages))
	a.fires[t.parent] = append(a.fires[t.parent], t)
}

// unfinished is the status of work whose log stops at last without an outcome.
func (a *Activity) unfinished(last time.Time) evidence.Outcome {
	if a.Now.Sub(last) < maxSilence {
		return evidence.Running
	}
	return evidence.Unknown
}

// placeSubagents puts each subagent below the skill that started it, or else below its parent thread.
func (a *Activity) placeSubagents() {
	forks := map[evidence.Thread]*Trace{}
	for _, t := range a.nodes {
		if t.fire != nil && t.fire.Child != "" {
			forks[evidence.Thread{Agent: t.Agent, Session: t.log.Session, ID: t.fire.Child}] = t
		}
	}
	for _, t := range a.nodes {
		if t.Kind != TraceSubagent {
			continue
		}
		parent := a.threads[evidence.Thread{Agent: t.Agent, Session: t.log.Session, ID: t.log.Parent}]
		if parent == nil || parent == t {
			// The session's own log may be gone, and then this stands in for it.
			parent = a.threadFor(&evidence.Log{Agent: t.Agent, Session: t.log.Session, Started: t.Started, Project: t.Project})
		}
		fork := forks[evidence.ThreadOf(t.log)]
		if fork != nil && fork.parent == t {
			// Only the subagent's own log shows this fire.
			fork.parent = a.skillAt(parent, t.Started)
			a.fires[t] = slices.DeleteFunc(a.fires[t], func(f *Trace) bool { return f == fork })
		}
		t.parent = cmp.Or(fork, a.skillAt(parent, t.Started))
	}
}

// skillAt returns the skill that a thread was working under at a time, or else the thread.
func (a *Activity) skillAt(thread *Trace, at time.Time) *Trace {
	for _, t := range slices.Backward(begunBy(a.fires[thread], at)) {
		if t.fire.Child != "" {
			continue // a forked skill works elsewhere, and ends nothing here
		}
		if t.working(at) {
			return t
		}
		break
	}
	return thread
}

// working reports whether a fire that had begun by a time was not yet over.
func (t *Trace) working(at time.Time) bool { return t.fire.Outcome == "" || !at.After(t.fire.End) }

// buildTrees turns the links to parents into trees. A trace that would close a cycle, or
// lie too deep, goes to the top of its session.
func (a *Activity) buildTrees() {
	slices.SortStableFunc(a.nodes, startedFirst)
	visited := make(map[*Trace]int, len(a.nodes))
	for i, t := range a.nodes {
		for t != nil && visited[t] == 0 {
			visited[t], t = i+1, t.parent
		}
		if t != nil && visited[t] == i+1 {
			oldest := t
			for member := t.parent; member != t; member = member.parent {
				if member.Started.Before(oldest.Started) {
					oldest = member
				}
			}
			oldest.parent = a.sessionOf(oldest)
		}
	}
	for _, t := range a.nodes {
		if t.parent != nil {
			t.parent.Children = append(t.parent.Children, t)
		} else {
			a.sessions = append(a.sessions, t)
		}
	}
	for _, session := range a.sessions {
		session.Session = session.ID
		tops := len(session.Children)
		// What limit cuts off joins the session's children, and is limited in its turn.
		for done := 0; done < len(session.Children); {
			pending := session.Children[done:]
			done += len(pending)
			for _, top := range pending {
				limit(top, session, 1)
			}
		}
		if cut := session.Children[tops:]; len(cut) > 0 {
			a.Problems = append(a.Problems, evidence.Problem{Message: fmt.Sprintf(
				"call trees are limited to %d levels, so trace %s starts a tree of its own", MaxTraceDepth, cut[0].ID)})
		}
	}
}

func limit(t, session *Trace, depth int) {
	t.Session = session.ID
	if depth == MaxTraceDepth {
		for _, child := range t.Children {
			child.parent = session
		}
		session.Children, t.Children = append(session.Children, t.Children...), nil
	}
	for _, child := range t.Children {
		limit(child, session, depth+1)
	}
}

// sessionOf returns the session that a trace belongs to when it has no other parent.
func (a *Activity) sessionOf(t *Trace) *Trace {
	if t.log != nil {
		return a.threadFor(&evidence.Log{Agent: t.Agent, Session: t.log.Session, Started: t.Started, Project: t.Project})
	}
	// A label such as "default" is used day after day, and each day's reports are a session.
	label := cmp.Or(t.report.Label, DefaultLabel)
	key := evidence.Thread{Session: label, ID: t.Started.In(a.Now.Location()).Format(time.DateOnly)}
	if a.threads[key] == nil {
		a.threads[key] = a.add(&Trace{Execution: Execution{
			ID: label, Kind: TraceSession, Label: label, Status: evidence.Unknown, Started: t.Started, Project: t.Project, Reported: true,
		}})
	}
	return a.threads[key]
}
