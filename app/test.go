package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"example.com/st/app/engine"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type testCmd struct {
	skillArg
	All    bool   `help:"Test this folder's skills, and all others that the model is offered here except bundled ones."`
	Dir    string `placeholder:"DIR" help:"Test only the skills in this folder."`
	File   string `short:"f" aliases:"from" placeholder:"FILE" help:"Take the prompts from a JSON list of {query, should_trigger}."`
	N      int    `short:"n" default:"10" placeholder:"N" help:"Generate up to N prompts of each kind (default ${default})."`
	Missed bool   `aliases:"prompts" help:"Add your past prompts that matched the skill and did not fire it."`
	Save   bool   `help:"Write the prompts to triggers.json beside the skill, for you to edit and later tests to reuse."`

	Live     bool          `help:"Run the prompts through the real agent, on your account."`
	Model    string        `placeholder:"NAME" help:"The model for --live, if not the agent's default."`
	Parallel int           `short:"j" default:"4" placeholder:"N" help:"How many prompts run at once (default ${default})."`
	Timeout  time.Duration `default:"2m" placeholder:"TIME" help:"Give up on a live prompt after this long (default ${default})."`
	Yes      bool          `short:"y" help:"Do not ask before making paid calls."`

	MinRecall string `placeholder:"SHARE" help:"Fail if a skill fires on less than this share of the prompts that should fire it: 0.8 or 80%."`
	MaxFalse  string `placeholder:"N" help:"Fail if a skill fires on more than this many of the prompts that should not: a count, or a share such as 10%."`
	scopeFlags
	output
}

func (*testCmd) Help() string {
	return paragraphs(
		"It tries prompts that should fire the skill, and prompts that should not. By default it calls no model: it compares their words "+
			"with the descriptions that the model would see. --live asks your real agent, which costs money.",
		"st generates prompts if you have none. Those never count towards --min-recall and --max-false.",
		examples("st test release-notes --save", "st test release-notes --live", "st test --all --min-recall 80% --max-false 1"),
	)
}

func (cmd *testCmd) Run(c *console) error {
	thresholds, err := triggers.ParseThresholds(cmd.MinRecall, cmd.MaxFalse)
	if err != nil {
		err = engine.Usagef("%w", err)
	}
	if err := errors.Join(err, cmd.check()); err != nil {
		return err
	}
	plan := engine.TestPlan{Scope: cmd.scope, Skill: cmd.name(), File: cmd.File, Count: cmd.N, Missed: cmd.Missed, Thresholds: thresholds}
	if plan.Dir, err = folderFlag("--dir", cmd.Dir); err != nil {
		return err
	}
	if cmd.Save {
		plan.Save = c.sayWritten
	}
	results, err := cmd.test(c, plan)
	if err != nil {
		return err
	}
	err = c.report(cmd.output, results, func(p *style.Page) { view.Tests(p, results, cmd.name() != "") })
	return cmp.Or[error](err, results.Untested(), failedIf(!results.Passed))
}

// askAbove is the number of paid calls beyond which st asks first on a terminal.
const askAbove = 50

func (cmd *testCmd) test(c *console, plan engine.TestPlan) (*triggers.Results, error) {
	if !cmd.Live {
		return c.Tests.Offline(plan)
	}
	return c.Tests.Live(plan, engine.LiveOptions{
		Model: cmd.Model, Parallel: cmd.Parallel, Timeout: cmd.Timeout,
		Confirm: func(ctx context.Context, calls int) bool {
			return calls <= askAbove || cmd.Yes || !interactive() || confirmed(ctx, "Go ahead?")
		},
		Progress: func(calls int) engine.LiveProgress {
			return &view.TestProgress{To: os.Stderr, Terminal: isTerminal(os.Stderr), Total: calls}
		},
	})
}

const maxParallel = 32

func (cmd *testCmd) check() error {
	switch named := cmd.name() != ""; {
	case named && cmd.All:
		return engine.Usagef("name a skill or give --all, not both")
	case !named && !cmd.All && cmd.Dir == "":
		return engine.Usagef("name the skill to test, or give --all")
	case cmd.Dir != "" && cmd.Missed:
		return engine.Usagef("--dir tests skills that no agent has, so it cannot go with --missed")
	case cmd.N < 1 || cmd.N > engine.MaxGenerated:
		return engine.Usagef("-n must be between 1 and %d", engine.MaxGenerated)
	case cmd.Parallel < 1 || cmd.Parallel > maxParallel:
		return engine.Usagef("--parallel must be between 1 and %d", maxParallel)
	case cmd.Timeout <= 0 || cmd.Timeout > time.Hour:
		return engine.Usagef("--timeout must be a length of time up to an hour, such as 90s")
	case cmd.Model != "" && !cmd.Live:
		return engine.Usagef("--model needs --live")
	}
	return nil
}
