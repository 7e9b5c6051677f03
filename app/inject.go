package app

import (
	"cmp"
	"os"
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type injectCmd struct {
	Names  []string `arg:"" optional:"" name:"skill" help:"The skills that get the block (default: those chosen for this project)."`
	Skill  []string `sep:"none" placeholder:"NAME" help:"A skill, if not given as an argument."`
	All    bool     `help:"Add the block to every skill of the project, without asking."`
	Remove bool     `help:"Take the block out again: of the named skills, or of all in the project."`
	DryRun bool     `help:"Show what would change, and change nothing."`
	// Yes is taken because the other commands that write take it.
	Yes bool `short:"y" hidden:""`
}

func (*injectCmd) Help() string {
	return paragraphs(
		"It adds a block to each SKILL.md, with today's statistics and a request that the model report each use with st record. The first "+
			"time, it asks which skills get the block, and keeps your answer in .st.toml.",
		examples("st inject --all --dry-run"),
	)
}

func (cmd *injectCmd) Run(c *console) error {
	cmd.Names = append(cmd.Names, cmd.Skill...)
	if cmd.All && len(cmd.Names) > 0 {
		return engine.Usagef("name skills or give --all, not both")
	}
	options := engine.InjectOptions{Names: cmd.Names, All: cmd.All, Remove: cmd.Remove, DryRun: cmd.DryRun}
	if interactive() {
		options.Choose = func(own []health.Folder) []health.Folder {
			notef("wrapping adds run statistics, and a request to report each run, to the end of a skill's file")
			return slices.DeleteFunc(own, func(f health.Folder) bool { return !ask("Wrap " + f[0].Name + "?") })
		}
	}
	plan, err := c.Injector.Inject(options)
	if err != nil {
		return err
	}
	return cmd.report(c, plan)
}

// report says what a plan did, or in a dry run what it would do.
func (cmd *injectCmd) report(c *console, plan *engine.InjectPlan) error {
	for _, err := range plan.Refused {
		notef("%v", err)
	}
	var rows []view.Injection
	for _, w := range plan.Skills {
		rows = append(rows, view.Injection{Skill: w.Skill.Name, Path: w.Path, Changed: !w.Empty(), Tokens: w.Tokens})
	}
	err := c.print(os.Stdout, func(p *style.Page) {
		if cmd.DryRun {
			preview(p, plan.Changes)
		}
		view.Injections(p, rows, cmd.Remove)
		if !cmd.DryRun && !cmd.Remove {
			p.Next("st inject --remove", "takes it out again")
		}
	})
	if cmd.DryRun {
		notef("this was a dry run; nothing was changed")
	} else {
		c.sayWritten(plan.Changes)
	}
	return cmp.Or[error](err, failedIf(len(plan.Refused) > 0))
}
