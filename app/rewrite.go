package app

import (
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/tui/style"
)

// mostRewrites bounds what one command spends, and rewritesAtOnce how many agents it starts together.
const mostRewrites, rewritesAtOnce = 10, 4

// rewrite asks the user's agent for better descriptions, and adds them to the prescriptions.
func (c *console) rewrite(found *diagnosis.Case, prescriptions *diagnosis.Prescriptions, only []*evidence.Vitals, s scope) error {
	rewrites, left := found.Rewrites(prescriptions, only, mostRewrites, func(path string) *evidence.Document {
		if file, err := skillfile.Read(path); err == nil {
			return file.Document()
		}
		return nil
	})
	if len(rewrites) == 0 {
		notef("no description of your own needs rewriting; name one of your skills to have it rewritten anyway")
		return nil
	}
	asker, err := c.asker(s.Agent...)
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	runner, err := agents.NewRunner(ctx, asker, agents.Errand{})
	if err != nil {
		return err
	}
	defer runner.Close()
	notef("asking %s for better descriptions: %s on your account", asker.Title(), style.Count(len(rewrites), "paid call"))
	if left > 0 {
		notef("that leaves %d for another time; name a skill to choose", left)
	}
	var group errgroup.Group
	group.SetLimit(rewritesAtOnce)
	for _, r := range rewrites {
		group.Go(func() error {
			limited, cancel := withTimeLimit(ctx, questionTime)
			defer cancel()
			r.Take(runner.Answer(limited, r.Question))
			return nil
		})
	}
	if _ = group.Wait(); ctx.Err() != nil {
		return exitStatus(statusInterrupted)
	}
	if !slices.ContainsFunc(rewrites, func(r *diagnosis.Rewrite) bool { return r.Error == "" }) {
		return errors.New(asker.Title() + " gave no description: " + rewrites[0].Error)
	}
	for _, r := range rewrites {
		if r.Error != "" {
			notef("no description for %s: %s", r.Skill, r.Error)
		}
	}
	found.Propose(prescriptions, rewrites)
	return nil
}
