package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/headless"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// LiveOptions say how a live test runs.
type LiveOptions struct {
	// Model is empty for the agent's default.
	Model string
	// Parallel is how many prompts run at once, and Timeout how long each may take.
	Parallel int
	Timeout  time.Duration
	// Confirm says whether to make so many paid calls.
	Confirm func(ctx context.Context, calls int) bool
	// Progress makes what follows so many calls.
	Progress func(calls int) LiveProgress
}

// LiveProgress is told of each prompt that is done, one at a time.
type LiveProgress interface {
	Start()
	Done(*triggers.Test, *triggers.Attempt)
	Close()
}

// Live runs every prompt through its real agent, in paid calls.
func (t *Tests) Live(plan TestPlan, options LiveOptions) (*triggers.Results, error) {
	plan.live = true
	results, err := t.prepare(plan)
	if err == nil && len(results.Tests) > 0 {
		err = t.runLive(results, options)
	}
	if err == nil {
		results.Judge(plan.Thresholds)
	}
	return results, err
}

func (t *Tests) runLive(results *triggers.Results, options LiveOptions) error {
	ctx, stop := Interruptible()
	defer stop()
	runners, calls := map[*triggers.Candidates]*headless.Runner{}, map[agents.HeadlessAgent]int{}
	var titles []string
	total := 0
	for _, test := range results.Tests {
		agent, err := t.headlessAgent(test.Agent)
		if err != nil {
			return err
		}
		if runners[test.Candidates] == nil {
			task := agents.HeadlessTask{TriggerTest: true, Dir: test.Candidates.Dir, Trusted: !test.Candidates.Installed(), Model: options.Model}
			if task.Trusted {
				task.Dir, err = temporaryProject(agent, test.Candidates.Skills())
				defer func() { _ = os.RemoveAll(task.Dir) }()
				if err != nil {
					return err
				}
			}
			runner, err := headless.New(ctx, agent, task)
			if err != nil {
				return err
			}
			defer runner.Close()
			runners[test.Candidates] = runner
		}
		if _, met := calls[agent]; !met {
			titles = append(titles, agent.Title())
			t.sayRestriction(runners[test.Candidates])
		}
		n := test.RejectCommands()
		calls[agent], total = calls[agent]+n, total+n
	}
	t.notef("this makes %s to %s on your account: one short read-only session for each prompt, %d at a time",
		wording.Count(total, "paid call"), strings.Join(titles, " and "), min(options.Parallel, total))
	if !options.Confirm(ctx, total) {
		return errors.New("no call was made")
	}
	for agent, n := range calls {
		// Each round of launches may take the whole timeout, and a moment more to stop.
		longest := time.Duration(total/options.Parallel+1) * (options.Timeout + 10*time.Second)
		end, err := t.beginLiveTest(agent, triggers.LiveTest{ID: rand.Text(), Launches: n, Until: time.Now().Add(longest)})
		if err != nil {
			return fmt.Errorf("no call was made, because st could not keep the test out of the health figures: %w", err)
		}
		defer end()
	}
	tryAll(ctx, results, runners, options, total)
	if ctx.Err() != nil {
		t.notef("interrupted; the agents were stopped, and no result was kept")
		return ErrInterrupted
	}
	t.conclude(results, liveJudge+options.Model)
	return nil
}

func tryAll(ctx context.Context, results *triggers.Results, runners map[*triggers.Candidates]*headless.Runner, options LiveOptions, total int) {
	var group errgroup.Group
	group.SetLimit(options.Parallel)
	progress := options.Progress(total)
	defer progress.Close()
	progress.Start()
	var drawing sync.Mutex
	for _, test := range results.Tests {
		for i := range test.Prompts {
			attempt := &test.Prompts[i]
			if attempt.Error != "" || ctx.Err() != nil {
				continue
			}
			group.Go(func() error {
				limited, cancel := withTimeLimit(ctx, options.Timeout)
				defer cancel()
				try(limited, runners[test.Candidates], test, attempt)
				if ctx.Err() == nil {
					drawing.Lock()
					defer drawing.Unlock()
					progress.Done(test, attempt)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // each attempt holds its own error
}

func try(ctx context.Context, runner *headless.Runner, test *triggers.Test, attempt *triggers.Attempt) {
	_, err := runner.Run(ctx, attempt.Query, func(output *agents.HeadlessOutput) bool {
		for _, load := range output.Loaded {
			var path string
			if load.Path != "" {
				path, _ = AbsRealPath(load.Path)
			}
			test.Loaded(attempt, cmp.Or(load.Name, filepath.Base(filepath.Dir(load.Path))), path)
		}
		output.Loaded = nil
		return attempt.Fired || output.Calls >= triggers.MaxToolCalls && len(output.Pending) == 0
	})
	if err != nil {
		attempt.Error = err.Error()
	}
}

// beginLiveTest notes the agent's own usage counter before a live test. The returned function notes it after.
func (t *Tests) beginLiveTest(agent agents.Agent, test triggers.LiveTest) (end func(), err error) {
	change := func(do func(*triggers.LedgerCorrection, triggers.Ledger)) error {
		ledger := t.scanner.Discover(agent, discover.NewSearch(t.Dir, &scan.AgentData{}, &skillfile.Cache{}, t.Projects)).Ledger
		return t.Store.ChangeLedgerCorrection(agent.Name(), func(d *triggers.LedgerCorrection) { do(d, ledger) })
	}
	return func() {
		// If this fails the live test stays open, and a later command closes it.
		_ = change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.End(ledger, test.ID, time.Now()) })
	}, change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.Begin(ledger, test) })
}
