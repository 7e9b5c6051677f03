package app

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
	"example.com/st/agents/headless"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
	"example.com/st/tui/view"
)

type liveOptions struct {
	model    string
	parallel int
	timeout  time.Duration
	yes      bool
}

// askAbove is the number of paid calls beyond which st asks first on a terminal.
const askAbove = 50

// testLive runs every prompt through its real agent, and concludes the tests.
func (c *console) testLive(results *triggers.Results, options liveOptions) error {
	ctx, stop := interruptible()
	defer stop()
	runners, calls := map[*triggers.Candidates]*headless.Runner{}, map[agents.HeadlessAgent]int{}
	var titles []string
	total := 0
	for _, test := range results.Tests {
		agent, err := c.headlessAgent(test.Agent)
		if err != nil {
			return err
		}
		if runners[test.Candidates] == nil {
			runner, err := headless.New(ctx, agent, agents.HeadlessTask{TriggerTest: true, Dir: test.Candidates.Dir, Model: options.model})
			if err != nil {
				return err
			}
			defer runner.Close()
			runners[test.Candidates] = runner
		}
		if _, met := calls[agent]; !met {
			titles = append(titles, agent.Title())
			sayRestriction(runners[test.Candidates])
		}
		n := test.RejectCommands()
		calls[agent], total = calls[agent]+n, total+n
	}
	notef("this makes %s to %s on your account: one short read-only session for each prompt, %d at a time",
		wording.Count(total, "paid call"), strings.Join(titles, " and "), min(options.parallel, total))
	if total > askAbove && !options.yes && interactive() && !confirmed(ctx, "Go ahead?") {
		return errors.New("no call was made")
	}
	for agent, n := range calls {
		// Each round of launches may take the whole timeout, and a moment more to stop.
		longest := time.Duration(total/options.parallel+1) * (options.timeout + 10*time.Second)
		end, err := c.beginLiveTest(agent, triggers.LiveTest{ID: rand.Text(), Launches: n, Until: time.Now().Add(longest)})
		if err != nil {
			return fmt.Errorf("no call was made, because st could not keep the test out of the health figures: %w", err)
		}
		defer end()
	}
	tryAll(ctx, results, runners, options, total)
	if ctx.Err() != nil {
		notef("interrupted; the agents were stopped, and no result was kept")
		return exitStatus(statusInterrupted)
	}
	c.conclude(results, "live "+options.model)
	return nil
}

func tryAll(ctx context.Context, results *triggers.Results, runners map[*triggers.Candidates]*headless.Runner, options liveOptions, total int) {
	var group errgroup.Group
	group.SetLimit(options.parallel)
	progress := &view.TestProgress{To: os.Stderr, Terminal: isTerminal(os.Stderr), Total: total}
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
				limited, cancel := withTimeLimit(ctx, options.timeout)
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
			realPath := ""
			if load.Path != "" {
				realPath, _ = filepath.EvalSymlinks(load.Path)
			}
			test.Loaded(attempt, cmp.Or(load.Name, filepath.Base(filepath.Dir(load.Path))), realPath)
		}
		output.Loaded = nil
		return attempt.Fired || output.Calls >= triggers.MaxToolCalls && len(output.Pending) == 0
	})
	if err != nil {
		attempt.Error = err.Error()
	}
}
