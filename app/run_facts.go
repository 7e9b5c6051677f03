package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/runlog"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/store"
)

func (c *console) newFacts(plan runs.Plan) *matrix.Facts {
	known := map[string]string{}
	return &matrix.Facts{Plan: plan, Home: c.env.Home, Real: func(path string) string {
		if _, ok := known[path]; !ok {
			known[path] = realPath(path)
		}
		return known[path]
	}}
}

// gather joins what a run has spooled with its part of the agents' logs.
func (c *console) gather(live *store.LiveRun, plan runs.Plan) *matrix.Facts {
	facts := c.newFacts(plan)
	run := &facts.Plan.Run
	var err error
	if facts.Events, err = live.Events(); err != nil {
		facts.Events = append(facts.Events, notice(fmt.Sprintf("The run's spool could not be read: %v.", err)))
	}
	if skills, err := live.Skills(); err == nil {
		facts.OnDisk = *skills
	}
	if run.Result == evidence.VerdictInterrupted {
		run.Ended = runs.LastActivity(live.LastHeartbeat(), facts.Events)
	}
	var excerpts []*runlog.Excerpt
	stepLog, sole := runlog.SessionsOf(run, facts.Events), true
	for _, name := range plan.Agents {
		agent, _ := c.agent(name)
		switch tracer, traced := agent.(agents.Tracer); {
		case plan.Watching && agent != nil:
			excerpts = append(excerpts, runlog.ProjectExcerpts(agent, run, c.projects)...)
		case traced:
			excerpts = runlog.ReadExcerpts(agent, tracer.RunLogs(stepLog), run.Started, run.Ended)
			if len(stepLog.Sessions) == 0 {
				excerpts, sole = runlog.SoleSession(excerpts, &plan, c.sessionsOfOthers(facts.Events))
			}
		}
	}
	facts.Events = append(facts.Events, runlog.FillRun(run, excerpts)...)
	if !sole {
		run.Log = evidence.LogAmbiguous
	}
	if plan.Watching {
		run.Agent = cmp.Or(strings.Join(runlog.AgentNames(excerpts), "+"), run.Agent)
	}
	if !run.Mode.Instructs() && !plan.Fresh && slices.ContainsFunc(excerpts, func(e *runlog.Excerpt) bool { return e.Older }) {
		earlier, _ := c.store.Runs("") // a store that cannot be read is reported when the run is saved
		run.ResumesInstructed = run.ResumesInstructed || runs.ResumesInstructed(run, earlier)
	}
	return facts
}

// sessionsOfOthers lists the sessions that are known to belong to runs that overlapped.
func (c *console) sessionsOfOthers(events []runs.Event) (sessions []string) {
	for _, event := range events {
		if event.Kind != runs.EventOverlap {
			continue
		}
		theirs, _ := c.store.LiveRun(event.ID).Events()
		for _, session := range runlog.SessionsOf(&evidence.Run{}, theirs).Sessions {
			sessions = append(sessions, session.ID)
		}
		if finished, _ := c.store.Runs(event.ID); len(finished) > 0 {
			sessions = append(sessions, finished[0].Sessions...)
		}
	}
	return sessions
}

// sessionRecording makes a recording of any logged session, from its log alone. It is nil if no id starts with prefix.
func (c *console) sessionRecording(prefix string) (*runs.Recording, error) {
	var agent agents.Agent
	var logs []*evidence.Log
	for _, candidate := range c.agents {
		archive, err := c.logsSince(candidate, time.Time{})
		if err != nil {
			return nil, err
		}
		for _, log := range archive.Logs {
			if !log.Understood || !strings.HasPrefix(log.Session, prefix) {
				continue
			} else if len(logs) > 0 && logs[0].Session != log.Session {
				return nil, fmt.Errorf("%q starts the ids of several sessions, such as %s and %s; give more of it", prefix, logs[0].Session, log.Session)
			}
			agent, logs = candidate, append(logs, log)
		}
	}
	if agent == nil {
		return nil, nil
	}
	slices.SortFunc(logs, func(a, b *evidence.Log) int {
		return cmp.Or(strings.Compare(a.Thread, b.Thread), a.Started.Compare(b.Started))
	})
	main := logs[0]
	facts := c.newFacts(runs.Plan{Agents: []string{agent.Name()}, Run: evidence.Run{
		ID: main.Session, Agent: agent.Name(), Model: main.Model, Mode: evidence.ModePassive, Started: main.Started,
		Dir: main.Dir, Project: main.Project, Probe: evidence.NoProbe,
	}})
	run := &facts.Plan.Run
	excerpts, gone := runlog.SessionExcerpts(agent, logs)
	facts.Events = append(runlog.FillRun(run, excerpts), notice("This session was not traced: all that is shown comes from its log."))
	if gone {
		facts.Events = append(facts.Events, notice("Some of its log has been deleted, and of that only the fires are on record."))
	}
	run.Ended = slices.MaxFunc(excerpts, func(a, b *runlog.Excerpt) int { return a.Last.Compare(b.Last) }).Last
	facts.OnDisk, _ = c.runSkills(cmp.Or(main.Dir, c.dir), []agents.Agent{agent}, nil)
	return matrix.Judge(facts), nil
}
