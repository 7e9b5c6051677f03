package app

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type watchCmd struct {
	Agent   []string `placeholder:"NAME" help:"Only this agent: claude, codex, gemini or openclaw."`
	Project string   `placeholder:"DIR" help:"The project to watch (default: this one)."`
	traceFlags
}

func (*watchCmd) Help() string {
	return "It is for agents that an editor starts. The model is told nothing.\n\nExample:\n\n  st watch --note 'after the rewrite'"
}

func (cmd *watchCmd) Run(c *console) error {
	dir, err := folderFlag("--project", cmd.Project)
	if err != nil {
		return err
	}
	picked, err := c.PickAgents(cmd.Agent)
	if err != nil {
		return err
	}
	place := c.Place(scan.Scope{Project: dir})
	c.Dir = place.Dir
	ended, stop := interruptible()
	defer stop()
	t, err := c.beginTracing("watch", evidence.ModePassive, cmd.traceFlags)
	if err != nil {
		return err
	}
	t.plan.Watching = true
	// An agent that has never run here may yet be started, but its rules should not count until it has.
	if present := slices.DeleteFunc(slices.Clone(picked), func(a agents.Agent) bool { return !agents.Present(a) }); len(present) > 0 {
		picked = present
	}
	t.start(picked, nil)
	notef("watching %s; Ctrl-C ends the run", place.Project)
	t.printUses(ended)
	t.stop(nil)
	recording := t.finish(c.Runs.Gather(t.live, t.plan))
	stop()
	c.showFinished(recording, cmd.NoTUI)
	return nil
}

// printUses prints each use of a skill soon after it happens, until ended.
func (t *tracing) printUses(ended context.Context) {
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
		recording := matrix.Judge(t.console.Runs.Gather(t.live, t.plan))
		// However large the logs, looking takes a twentieth of the time at most.
		pause = max(time.Second, 20*time.Since(began))
		var news []runs.Event
		for _, event := range recording.Timeline {
			if id := (identity{event.Time.UnixNano(), event.Skill, event.File}); event.Skill != "" && !told[id] {
				told[id] = true
				news = append(news, event)
			}
		}
		_ = t.console.print(os.Stderr, func(p *style.Page) { view.EventLines(p, &recording.Run, news) })
	}
}
