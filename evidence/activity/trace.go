package activity

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// TraceKind is what a node of a call tree stands for.
type TraceKind string

// The kinds of trace. Only a TraceSkill counts as a run.
const (
	TraceSession  TraceKind = "session"
	TraceSubagent TraceKind = "subagent"
	TraceSkill    TraceKind = "skill"
	TracePreload  TraceKind = "preload"
	// TraceCron is a self-reported cron run, which other reports may name as their parent.
	TraceCron TraceKind = "cron"
)

// MaxTraceDepth is how deep a call tree may be. A trace below that starts a tree of its own.
const MaxTraceDepth = 1000

// Execution is one run of a skill, a subagent or a session.
type Execution struct {
	ID    string    `json:"id"`
	Kind  TraceKind `json:"kind"`
	Skill string    `json:"skill"`
	// Label is the name of a session, subagent or job; for a skill, the session label of its report.
	Label  string           `json:"label,omitzero"`
	Status evidence.Outcome `json:"status"`
	Error  string           `json:"error,omitzero"`

	Started time.Time `json:"started"`
	// DurationMS and CostUSD are nil where nothing says what they are.
	DurationMS *int64   `json:"duration_ms"`
	CostUSD    *float64 `json:"cost_usd"`
	// Tokens and Tools are a skill's engaged messages', and a thread's own without its subagents'.
	Tokens evidence.Tokens      `json:"tokens"`
	Tools  []evidence.ToolCount `json:"tools"`
	// OwnTools are the calls that no other node of the tree accounts for.
	OwnTools []evidence.ToolCount `json:"own_tools"`
	// StepsUnsaved is set for a thread whose log was gone before all its steps were saved. Its tools and tokens then fall short.
	StepsUnsaved bool `json:"steps_unsaved,omitzero"`

	// Agent is empty when no log shows the execution.
	Agent string         `json:"agent"`
	By    evidence.Actor `json:"by,omitzero"`
	// Inferred is set for a fire that the log shows only as a request to read the skill's file.
	Inferred bool   `json:"inferred,omitzero"`
	Project  string `json:"project"`
	Session  string `json:"session"`
	// Logged and Reported say who tells of it: the agent's log, a self-report, or both.
	Logged   bool `json:"logged"`
	Reported bool `json:"reported"`
}

// Name is the skill's, or else the label.
func (e *Execution) Name() string { return cmp.Or(e.Skill, e.Label) }

func (e *Execution) lastUntil(end time.Time) {
	if !e.Started.IsZero() && !end.IsZero() {
		e.DurationMS = new(max(0, end.Sub(e.Started).Milliseconds()))
	}
}

func (e *Execution) spend(tokens evidence.Tokens) {
	e.Tokens = tokens
	if tokens.CostUSD > 0 {
		e.CostUSD = new(tokens.CostUSD)
	}
}

// Trace is an execution with those that it started, oldest first.
type Trace struct {
	Execution
	Children []*Trace `json:"children"`

	// host is the thread in whose log a skill fired, which is mostly its parent too.
	parent, host *Trace
	// log is a thread's own, or the one in which a skill fired.
	log *evidence.Log
	// fire and skill are set for a logged skill, and report for a reported one.
	fire   *evidence.Activation
	skill  *health.SkillHealth
	report *evidence.SelfReport
}

// All yields the trace and everything below it, parents first.
func (t *Trace) All() iter.Seq[*Trace] {
	return func(yield func(*Trace) bool) { t.walk(yield) }
}

func (t *Trace) walk(yield func(*Trace) bool) bool {
	return yield(t) && !slices.ContainsFunc(t.Children, func(child *Trace) bool { return !child.walk(yield) })
}

// Labelled reports whether the trace's Session is a label of self-reports, and not an agent's id.
func (t *Trace) Labelled() bool {
	for t.parent != nil {
		t = t.parent
	}
	return !t.Logged
}

func (t *Trace) thread() bool { return t.Kind == TraceSession || t.Kind == TraceSubagent }

func depthOf(traces []*Trace) (depth int) {
	for _, t := range traces {
		depth = max(depth, 1+depthOf(t.Children))
	}
	return depth
}

func startedFirst(a, b *Trace) int { return a.Started.Compare(b.Started) }

// Totals sums up runs of skills.
type Totals struct {
	Executions int `json:"runs"`
	Successes  int `json:"successes"`
	Failures   int `json:"failures"`
	Aborted    int `json:"aborted"`
	Running    int `json:"running"`
	// SuccessRate is the share of successes among the runs that succeeded or failed.
	SuccessRate *float64 `json:"success_rate"`
	// MeanDurationMS is over the runs that are no longer running and have a duration.
	MeanDurationMS *int64   `json:"mean_duration_ms"`
	CostUSD        *float64 `json:"cost_usd"`
	// Tokens counts a message once, even if it was written under two skills.
	Tokens evidence.Tokens `json:"tokens"`
	Last   time.Time       `json:"last_run"`
}

func totalsOf(runs []*Trace) Totals {
	totals := Totals{Executions: len(runs)}
	var messages []evidence.Message
	var timed int
	var duration, reportedCost float64
	var costed bool
	for _, run := range runs {
		switch run.Status {
		case evidence.Success:
			totals.Successes++
		case evidence.Failed:
			totals.Failures++
		case evidence.Aborted:
			totals.Aborted++
		case evidence.Running:
			totals.Running++
		}
		if run.DurationMS != nil && run.Status != evidence.Running {
			timed, duration = timed+1, duration+float64(*run.DurationMS)
		}
		if run.fire != nil {
			messages = append(messages, run.fire.Messages...)
		}
		if run.CostUSD != nil {
			costed = true
			if run.Tokens.CostUSD == 0 {
				reportedCost += *run.CostUSD
			}
		}
		totals.Last = evidence.Later(totals.Last, run.Started)
	}
	totals.Tokens = evidence.SumTokens(evidence.DistinctMessages(messages))
	if judged := totals.Successes + totals.Failures; judged > 0 {
		totals.SuccessRate = new(float64(totals.Successes) / float64(judged))
	}
	if timed > 0 {
		totals.MeanDurationMS = new(int64(duration / float64(timed)))
	}
	if costed {
		totals.CostUSD = new(totals.Tokens.CostUSD + reportedCost)
	}
	return totals
}

// mostCalledFirst returns a sorted copy of counts, without those of zero.
func mostCalledFirst(counts []evidence.ToolCount) []evidence.ToolCount {
	counts = slices.DeleteFunc(slices.Clone(counts), func(c evidence.ToolCount) bool { return c.Count <= 0 })
	slices.SortFunc(counts, func(a, b evidence.ToolCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Tool, b.Tool)) })
	return counts
}
