package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/runlog"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

func (r *Runs) newFacts(plan runs.Plan) *matrix.Facts {
	known := map[string]string{}
	return &matrix.Facts{Plan: plan, Home: r.Env.Home, Real: func(path string) string {
		if _, ok := known[path]; !ok {
			known[path] = realPath(path)
		}
		return known[path]
	}}
}

func spooledEvents(live *store.LiveRun) []runs.Event {
	events, err := live.Events()
	if err != nil {
		events = append(events, notice(fmt.Sprintf("The run's spool could not be read: %v.", err)))
	}
	return events
}

// gather joins what a run has spooled with its part of the agents' logs.
func (r *Runs) gather(live *store.LiveRun, plan runs.Plan) *matrix.Facts {
	facts := r.newFacts(plan)
	run := &facts.Plan.Run
	facts.Events = spooledEvents(live)
	if skills, err := live.Skills(); err == nil {
		facts.OnDisk = *skills
	}
	if run.Result == evidence.VerdictInterrupted {
		run.Ended = runs.LastActivity(live.LastHeartbeat(), facts.Events)
	}
	var excerpts []*runlog.Excerpt
	stepLog, sole := runlog.SessionsOf(run, facts.Events), true
	for _, name := range plan.Agents {
		agent, _ := r.Agent(name)
		switch tracer, traced := agent.(agents.Tracer); {
		case plan.Watching && agent != nil:
			excerpts = append(excerpts, runlog.ProjectExcerpts(agent, run, r.Projects)...)
		case traced:
			excerpts = runlog.ReadExcerpts(agent, tracer.RunLogs(stepLog), run.Started, run.Ended)
			if len(stepLog.Sessions) == 0 {
				excerpts, sole = runlog.SoleSession(excerpts, &plan, r.sessionsOfOthers(facts.Events))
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
		earlier, _ := r.Store.Runs("") // a store that cannot be read is reported when the run is saved
		run.ResumesInstructed = run.ResumesInstructed || runs.ResumesInstructed(run, earlier)
	}
	return facts
}

// sessionsOfOthers lists the sessions that are known to belong to runs that overlapped.
func (r *Runs) sessionsOfOthers(events []runs.Event) (sessions []string) {
	for _, event := range events {
		if event.Kind != runs.EventOverlap {
			continue
		}
		theirs, _ := r.Store.LiveRun(event.ID).Events()
		for _, session := range runlog.SessionsOf(&evidence.Run{}, theirs).Sessions {
			sessions = append(sessions, session.ID)
		}
		if finished, _ := r.Store.Runs(event.ID); len(finished) > 0 {
			sessions = append(sessions, finished[0].Sessions...)
		}
	}
	return sessions
}

// sessionRecording makes a recording of any logged session, from its log alone. It is nil if no id starts with prefix.
func (r *Runs) sessionRecording(prefix string) (*runs.Recording, error) {
	var agent agents.Agent
	var logs []*evidence.Log
	for _, candidate := range r.Agents {
		archive, err := r.logsSince(candidate, time.Time{})
		if err != nil {
			return nil, err
		}
		for _, log := range archive.Logs {
			if !log.Understood || !strings.HasPrefix(log.Session, prefix) {
				continue
			} else if len(logs) > 0 && logs[0].Session != log.Session {
				return nil, wording.AmbiguousID("session", prefix, logs[0].Session, log.Session)
			}
			agent, logs = candidate, append(logs, log)
		}
	}
	if agent == nil {
		return nil, nil
	}
	// Of a session that several machines have read, one reading is enough: this machine's, or else the fullest.
	best := slices.MaxFunc(logs, func(a, b *evidence.Log) int {
		if a.Imported() != b.Imported() {
			return strings.Compare(evidence.OriginOf(b.Home), evidence.OriginOf(a.Home))
		}
		return cmp.Or(cmp.Compare(a.Cursor.Size, b.Cursor.Size), strings.Compare(a.Key, b.Key))
	})
	logs = slices.DeleteFunc(logs, func(log *evidence.Log) bool { return evidence.OriginOf(log.Home) != evidence.OriginOf(best.Home) })
	slices.SortFunc(logs, func(a, b *evidence.Log) int {
		return cmp.Or(strings.Compare(a.Thread, b.Thread), a.Started.Compare(b.Started))
	})
	main := logs[0]
	facts := r.newFacts(runs.Plan{Agents: []string{agent.Name()}, Run: evidence.Run{
		ID: main.Session, Agent: agent.Name(), Model: main.Model, Mode: evidence.ModePassive, Started: main.Started,
		Dir: main.Dir, Project: main.Project, Probe: evidence.NoProbe,
	}})
	run := &facts.Plan.Run
	stepLogs, problems, err := r.scanner.StepLogs(logs)
	if err != nil {
		return nil, err
	}
	excerpts := runlog.SessionExcerpts(agent, stepLogs)
	facts.Events = append(runlog.FillRun(run, excerpts), notice("This session was not traced: all that is shown comes from its log."))
	for _, problem := range problems {
		facts.Events = append(facts.Events, notice(strings.TrimSpace(problem.Path+" "+problem.Message)))
	}
	unsaved := evidence.UnsavedSteps{}
	for _, stepLog := range stepLogs {
		unsaved.Add(stepLog)
	}
	if unsaved.Sessions() > 0 {
		facts.Events = append(facts.Events, notice("Some of its log was deleted before st saved its steps, and of that only the fires are on record."))
	} else if slices.ContainsFunc(excerpts, func(e *runlog.Excerpt) bool { return e.Gone }) {
		facts.Events = append(facts.Events, notice("Some of its log has been deleted, and that part is shown from the saved steps."))
	}
	run.Ended = slices.MaxFunc(excerpts, func(a, b *runlog.Excerpt) int { return a.Last.Compare(b.Last) }).Last
	if main.Imported() {
		facts.Events = append(facts.Events, notice(importedNotice(main.Dir)))
		return matrix.Judge(facts), nil
	}
	dir := main.Dir
	if !filepath.IsAbs(dir) {
		dir = r.Dir // discovery walks up to the root, which it never reaches from a relative path
	}
	facts.OnDisk, _ = r.runSkills(dir, []agents.Agent{agent}, nil)
	return matrix.Judge(facts), nil
}
func notice(text string) runs.Event {
	return runs.Event{Time: time.Now(), Source: runs.FromRun, Kind: runs.EventNotice, Text: secret.Mask(text)}
}

// runSkills finds the skills that a session in dir can load. It needs no history, so its time does not grow with that.
func (r *Runs) runSkills(dir string, known []agents.Agent, roots []string) (skills runs.Skills, all []*evidence.Skill) {
	files := &skillfile.Cache{}
	add := func(inventory *evidence.Inventory) {
		skills.Add(inventory)
		for i := range inventory.Skills {
			if inventory.Skills[i].UnreachableObstacle() == nil {
				all = append(all, &inventory.Skills[i])
			}
		}
	}
	for _, agent := range known {
		inventory := agents.Discover(agent, discover.NewSearch(dir, &scan.AgentData{}, files, r.Projects))
		if tracer, ok := agent.(agents.Tracer); ok && !tracer.OpensSkills() {
			skills.Cached = true
			// Every session on the machine sweeps the agent's own package, and no fire shows there.
			inventory.Roots = slices.DeleteFunc(inventory.Roots, func(root evidence.Root) bool { return root.Source == evidence.SourceBundled })
			inventory.Skills = slices.DeleteFunc(inventory.Skills, func(s evidence.Skill) bool { return s.Source == evidence.SourceBundled })
		}
		add(&inventory)
	}
	add(standalone.ListRoots(roots))
	return skills, all
}
