package activity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// SessionTrees is the call trees of some sessions.
type SessionTrees struct {
	Now time.Time `json:"now"`
	// Trees has a root for each session, oldest first.
	Trees []*Trace `json:"-"`
	// Sessions are those roots on their own, and Traces what lies directly below them.
	Sessions []*Execution       `json:"sessions"`
	Traces   []*Trace           `json:"traces"`
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Depth is that of the deepest tree.
func (s *SessionTrees) Depth() int { return depthOf(s.Traces) }

// Trees makes a result of sessions.
func (a *Activity) Trees(sessions []*Trace) *SessionTrees {
	trees := &SessionTrees{Now: a.Now, Trees: sessions, Agents: a.Agents, Problems: a.Problems}
	for _, session := range sessions {
		trees.Sessions, trees.Traces = append(trees.Sessions, &session.Execution), append(trees.Traces, session.Children...)
	}
	return trees
}

func (a *Activity) sessionsWith(fits func(*Trace) bool) (found []*Trace) {
	for _, session := range a.sessions {
		if !session.walk(func(t *Trace) bool { return !fits(t) }) {
			found = append(found, session)
		}
	}
	slices.SortStableFunc(found, startedFirst)
	return found
}

// Recent returns the sessions in which something began since from, oldest first, or else the last one.
func (a *Activity) Recent(from time.Time) []*Trace {
	found := a.sessionsWith(func(t *Trace) bool { return t.since(from) })
	if len(found) == 0 && len(a.sessions) > 0 {
		return []*Trace{slices.MaxFunc(a.sessions, startedFirst)}
	}
	return found
}

// Labelled returns the sessions that have a label, or hold a report or subagent that has it.
// The last part of a label such as agent:main:pipeline will do.
func (a *Activity) Labelled(label string) ([]*Trace, error) {
	for _, fits := range []func(*Trace) bool{
		func(t *Trace) bool { return t.Label == label },
		func(t *Trace) bool { return t.Label != "" && evidence.BareName(t.Label) == label },
	} {
		if found := a.sessionsWith(fits); len(found) > 0 {
			return found, nil
		}
	}
	var labels []string
	for _, t := range a.nodes {
		if t.Label != "" {
			labels = append(labels, t.Label)
		}
	}
	return nil, wording.UnknownName("session", label, slices.Compact(slices.Sorted(slices.Values(labels))), "`st session --days 30` lists the recent ones")
}

// Identified returns the session that an id, or the start of one, leads to: its own, a
// subagent's or a trace's. Failing that, the id is taken for a label.
func (a *Activity) Identified(id string) ([]*Trace, error) {
	if found := a.sessionsWith(func(t *Trace) bool { return t.ID == id }); len(found) > 0 {
		return found, nil
	}
	labelled, err := a.Labelled(id)
	if err == nil {
		return labelled, nil
	}
	found := a.sessionsWith(func(t *Trace) bool { return t.Kind == TraceSession && strings.HasPrefix(t.ID, id) })
	if len(found) == 0 {
		found = a.sessionsWith(func(t *Trace) bool { return strings.HasPrefix(t.ID, id) })
	}
	switch len(found) {
	case 0:
		return nil, err
	case 1:
		return found, nil
	}
	return nil, wording.AmbiguousID("session", id, found[0].ID, found[1].ID)
}

// LogsOf returns the logs whose steps complete the trees: those of their threads, and
// of any session that they may have been forked from, so that copied steps can be told.
func (a *Activity) LogsOf(trees []*Trace) []*evidence.Log {
	var logs []*evidence.Log
	taken := map[evidence.Thread]bool{}
	take := func(root *Trace) {
		for t := range root.All() {
			if t.thread() && t.log != nil && !taken[evidence.ThreadOf(t.log)] {
				taken[evidence.ThreadOf(t.log)], logs = true, append(logs, a.logs[evidence.ThreadOf(t.log)]...)
			}
		}
	}
	for _, tree := range trees {
		take(tree)
		if tree.Kind != TraceSession || tree.log == nil {
			continue
		}
		// A fork keeps the times of what it copies, so it seems to start while its origin was being written.
		origins := 0
		for _, other := range slices.Backward(a.sessions) {
			if log := other.log; log != nil && log.Agent == tree.Agent && log.Dir == tree.log.Dir &&
				evidence.OriginalFirst(log, tree.log) < 0 && !log.Written().Before(tree.Started) {
				take(other)
				if origins == maxOrigins {
					break
				}
				origins++
			}
		}
	}
	return logs
}

// maxOrigins bounds the search in a home that was copied, where every log seems just written.
const maxOrigins = 8

// Complete gives the threads of trees what only their steps tell: tools, tokens, cost
// and duration. It drops the subagents that are mere copies of another session's.
func (a *Activity) Complete(trees []*Trace, stepLogs []*evidence.StepLog) {
	steps := map[evidence.Thread][]evidence.Step{}
	turns, spawns := map[evidence.Thread]evidence.Outcome{}, map[evidence.Thread]evidence.Step{}
	// busy has the threads that took a step, in whichever session.
	busy, unsaved := map[evidence.Thread]bool{}, evidence.UnsavedSteps{}
	for _, stepLog := range stepLogs {
		key := evidence.ThreadOf(stepLog.Log)
		unsaved.Add(stepLog)
		if len(stepLog.Steps) > 0 {
			steps[key], busy[evidence.Thread{Agent: key.Agent, ID: key.ID}] = append(steps[key], stepLog.Steps...), true
		}
		if n := len(stepLog.Steps); n > 0 && stepLog.Steps[n-1].Kind != evidence.StepPrompt && (n > 1 || stepLog.Turn != evidence.Success) {
			turns[key] = stepLog.Turn
		}
		for i := range stepLog.Steps {
			if step := &stepLog.Steps[i]; step.Child != "" {
				spawns[evidence.Thread{Agent: key.Agent, Session: key.Session, ID: step.Child}] = *step
			}
		}
	}
	var complete func(t *Trace)
	complete = func(t *Trace) {
		for _, child := range t.Children {
			complete(child)
		}
		t.Children = slices.DeleteFunc(t.Children, func(c *Trace) bool {
			return c.Kind == TraceSubagent && c.Logged && len(c.Children) == 0 &&
				len(steps[evidence.ThreadOf(c.log)]) == 0 && busy[evidence.Thread{Agent: c.Agent, ID: c.ID}]
		})
		switch {
		case t.thread() && t.Logged:
			// That a spawn succeeded says only that the subagent started.
			spawn, ended := spawns[evidence.ThreadOf(t.log)], turns[evidence.ThreadOf(t.log)]
			t.Label, t.StepsUnsaved = cmp.Or(t.Label, spawn.ChildLabel), unsaved[evidence.ThreadOf(t.log)]
			if spawn.Outcome == evidence.Failed || spawn.Outcome == evidence.Aborted {
				ended = spawn.Outcome
			}
			a.completeThread(t, steps[evidence.ThreadOf(t.log)], ended)
		case t.Kind == TraceSession:
			t.sumReports()
		case t.fire != nil && slices.ContainsFunc(t.Children, func(c *Trace) bool { return c.Kind == TraceSubagent && c.Logged }):
			t.OwnTools = mostCalledFirst(t.toolsInThread())
		}
	}
	for _, tree := range trees {
		complete(tree)
	}
}

func (a *Activity) completeThread(t *Trace, steps []evidence.Step, ended evidence.Outcome) {
	var tokens evidence.Tokens
	var tools []evidence.ToolCount
	var first, last evidence.UnixMillis
	var cut bool
	for i := range steps {
		step := &steps[i]
		if !a.HasHappened(step.Time.Time()) {
			cut = true
			continue
		}
		if first == 0 || step.Time != 0 && step.Time < first {
			first = step.Time
		}
		last = max(last, step.Time, step.End)
		tokens.Add(step.Tokens)
		if step.Kind == evidence.StepTool {
			tools = evidence.CountTool(tools, toolName(step), 1)
		}
	}
	// A fork's log starts with its origin's history.
	if t.Kind == TraceSession {
		t.Started = evidence.Later(t.Started, first.Time())
	}
	if coverage := a.health.Coverage(t.Agent); coverage == nil || !coverage.Inferred { // such a log dates only its prompts
		t.lastUntil(last.Time())
	}
	t.spend(tokens)
	if t.CostUSD == nil && t.log.CostUSD > 0 && !cut {
		t.CostUSD = new(t.log.CostUSD)
	}
	t.Tools = mostCalledFirst(tools)
	if cut {
		t.Status = a.unfinished(last.Time())
	} else if t.Status == evidence.Unknown {
		t.Status = cmp.Or(ended, a.unfinished(last.Time()))
	}
	var before *Trace
	for _, skill := range a.fires[t] {
		// Skills that one message loaded share their calls.
		if before == nil || !before.sharesSpan(skill) {
			for _, count := range skill.toolsInThread() {
				subtractTools(tools, count)
			}
		}
		before = skill
	}
	t.OwnTools = mostCalledFirst(tools)
}

func (t *Trace) sharesSpan(other *Trace) bool {
	mine, theirs := t.fire.Messages, other.fire.Messages
	return len(mine) > 0 && len(theirs) > 0 && mine[0].ID == theirs[0].ID
}

// toolsInThread is a fire's calls without those that subagents made under it.
func (t *Trace) toolsInThread() []evidence.ToolCount {
	if t.fire.Child != "" {
		return nil
	}
	for i := range t.log.Uses {
		if use := &t.log.Uses[i]; use.ID == t.fire.ID && use.Kind == t.fire.Kind {
			return use.Tools
		}
	}
	return t.fire.Tools
}

func toolName(f *evidence.Step) string {
	if f.Server != "" {
		return f.Server + "/" + f.Tool
	}
	return f.Tool
}

// subtractTools takes a skill's calls off its thread's. The skill has an MCP tool as the agent spells it.
func subtractTools(tools []evidence.ToolCount, count evidence.ToolCount) {
	i := slices.IndexFunc(tools, func(c evidence.ToolCount) bool {
		server, tool, mcp := strings.Cut(c.Tool, "/")
		return c.Tool == count.Tool || mcp && (count.Tool == tool || strings.Contains(count.Tool, server) && strings.HasSuffix(count.Tool, tool))
	})
	if i >= 0 {
		tools[i].Count -= count.Count
	}
}

// sumReports describes a session that only reports make up.
func (t *Trace) sumReports() {
	t.Status = evidence.Success
	var end time.Time
	for _, child := range t.Children {
		t.Started, end = evidence.Earlier(t.Started, child.Started), evidence.Later(end, child.Started)
		if child.DurationMS != nil {
			end = evidence.Later(end, child.Started.Add(time.Duration(*child.DurationMS)*time.Millisecond))
		}
		if child.Status == evidence.Running || child.Status == evidence.Failed && t.Status != evidence.Running {
			t.Status = child.Status
		}
	}
	t.lastUntil(end)
}

// Spent sums the tokens and dollars of a session's whole tree. The cost is nil if nothing gives one.
func (t *Trace) Spent() (tokens evidence.Tokens, costUSD *float64) {
	var cost float64
	whole := t.log != nil && t.log.CostUSD > 0 && t.CostUSD != nil
	for node := range t.All() {
		if node.thread() {
			tokens.Add(node.Tokens)
		}
		// A skill's own cost is part of its thread's, unless it was reported.
		if node.CostUSD != nil && (node == t || !whole && (node.thread() || node.Tokens.CostUSD == 0)) {
			cost, costUSD = cost+*node.CostUSD, &cost
		}
	}
	return tokens, costUSD
}
