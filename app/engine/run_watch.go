package engine

import (
	"context"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/scan"
)

// Watch traces the sessions that others start in the scope's project, until ended. That project becomes the current folder.
func (r *Runs) Watch(ended context.Context, scope scan.Scope, options TraceOptions, onUses func(*evidence.Run, []runs.Event)) (*runs.Recording, error) {
	picked, err := r.PickAgents(scope.Agents)
	if err != nil {
		return nil, err
	}
	r.Dir = r.Place(scope).Dir
	t, err := r.beginTracing("watch", evidence.ModePassive, options)
	if err != nil {
		return nil, err
	}
	t.plan.Watching = true
	// An agent that has never run here may yet be started, but its rules should not count until it has.
	if present := slices.DeleteFunc(slices.Clone(picked), func(a agents.Agent) bool { return !agents.Present(a) }); len(present) > 0 {
		picked = present
	}
	t.start(picked, nil)
	options.Started(&t.plan)
	t.followUses(ended, onUses)
	t.stop(nil)
	return t.finish(r.gather(t.live, t.plan)), nil
}

// followUses passes on each use of a skill soon after it happens, until ended.
func (t *tracing) followUses(ended context.Context, onUses func(*evidence.Run, []runs.Event)) {
	type identity struct {
		time        int64
		skill, file string
	}
	told := map[identity]bool{}
	for pause := time.Second; ; {
		select {
		case <-ended.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		recording := matrix.Judge(t.runs.gather(t.live, t.plan))
		// However large the logs, looking takes a twentieth of the time at most.
		pause = max(time.Second, 20*time.Since(began))
		var news []runs.Event
		for _, event := range recording.Timeline {
			if id := (identity{event.Time.UnixNano(), event.Skill, event.File}); event.Skill != "" && !told[id] {
				told[id] = true
				news = append(news, event)
			}
		}
		onUses(&recording.Run, news)
	}
}
