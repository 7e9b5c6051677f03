package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/st/agents/edit"
	"example.com/st/agents/inject"
	"example.com/st/agents/skillfile"
	"example.com/st/app/config"
	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type injectCmd struct {
	Names  []string `arg:"" optional:"" name:"skill" help:"The skills to wrap (default: those chosen for this project)."`
	Skill  []string `sep:"none" placeholder:"NAME" help:"A skill, if not given as an argument."`
	All    bool     `help:"Wrap every skill of the project without asking."`
	Remove bool     `help:"Take the block out again: of the named skills, or of all in the project."`
	DryRun bool     `help:"Show what would change, and change nothing."`
	// Yes is taken because the other commands that write take it.
	Yes bool `short:"y" hidden:""`
}

func (*injectCmd) Help() string {
	return "The block has today's statistics, and asks the model to report each run with st record. " +
		"The first time, st asks which skills to wrap and keeps the answer in .st.toml.\n\nExample:\n\n  st inject --all --dry-run"
}

func (cmd *injectCmd) Run(c *console) error {
	cmd.Names = append(cmd.Names, cmd.Skill...)
	if cmd.All && len(cmd.Names) > 0 {
		return engine.Usagef("name skills or give --all, not both")
	}
	settings, err := c.Config()
	if err != nil {
		return err
	}
	// A project's skills are its own whichever agents this machine has.
	survey, report, err := c.judge(scan.Scope{Agents: c.AgentNames()}.WithLogs())
	if err != nil {
		return err
	}
	choice, err := cmd.choose(report, settings, cmp.Or(c.Here().Worktree, c.Dir))
	if err != nil {
		return err
	}
	activity, err := c.activity(survey, report, time.Time{})
	if err != nil {
		return err
	}
	block := func(folder health.Folder) (string, error) {
		return inject.Block(folder[0].Name, activity.Totals(folder, report.Project, report.Midnight(1)), report.Now)
	}
	files := []string{settings.ProjectFile}
	for _, folder := range choice.skills {
		files = append(files, folder[0].Path)
	}
	var plan *injectPlan
	err = edit.WithLock(files, func(apply edit.ApplyFunc) (err error) {
		if plan, err = cmd.plan(c, choice, block); err != nil || cmd.DryRun {
			return err
		}
		return c.writeBlocks(plan, cmd.Remove, apply)
	})
	if err != nil {
		return err
	}
	return cmd.report(c, plan)
}

// injectPlan is all that one `st inject` changes.
type injectPlan struct {
	wraps   []skillEdit
	changes []edit.FileChange
	// displaced has the blocks to keep in the store, by file. An empty one is dropped from it.
	displaced map[string]string
	// refused has an error for each file that is left as it is.
	refused []error
}

// skillEdit is the plan for one skill's file.
type skillEdit struct {
	inject.Plan
	skill *health.SkillHealth
}

// plan reads the files, the settings and the store afresh, since another st may have changed them.
func (cmd *injectCmd) plan(c *console, choice injectChoice, block func(health.Folder) (string, error)) (*injectPlan, error) {
	settings, err := config.Load(c.Env, c.Here())
	if err != nil {
		return nil, err
	}
	remember, err := cmd.remember(choice, settings)
	if err != nil {
		return nil, err
	}
	displaced, err := c.Store.Displaced()
	if err != nil {
		return nil, err
	}
	plan := &injectPlan{changes: []edit.FileChange{remember}, displaced: map[string]string{}}
	for _, folder := range choice.skills {
		w := skillEdit{skill: folder[0]}
		if cmd.Remove {
			w.Plan, err = inject.Remove(w.skill.Path, displaced[w.skill.RealPath])
		} else {
			var text string
			if text, err = block(folder); err == nil {
				w.Plan, err = inject.Write(w.skill.Path, text)
			}
		}
		if err != nil {
			plan.refused = append(plan.refused, fmt.Errorf("left %s as it is: %w", w.skill.Path, err))
			continue
		}
		if cmd.Remove && w.Empty() {
			continue
		}
		plan.wraps, plan.changes = append(plan.wraps, w), append(plan.changes, w.FileChange)
		// What an earlier block displaced is no part of a file that has lost that block.
		if w.Displaced != "" || displaced[w.skill.RealPath] != "" && (cmd.Remove || !skillfile.New(w.Path, w.Before).HasBlock()) {
			plan.displaced[w.skill.RealPath] = w.Displaced
		}
	}
	plan.changes = edit.Pending(plan.changes)
	return plan, nil
}

// report says what a plan did, or in a dry run what it would do.
func (cmd *injectCmd) report(c *console, plan *injectPlan) error {
	for _, err := range plan.refused {
		notef("%v", err)
	}
	var rows []view.Injection
	for _, w := range plan.wraps {
		before, after := skillfile.New(w.Path, w.Before), skillfile.New(w.Path, w.After)
		rows = append(rows, view.Injection{Skill: w.skill.Name, Path: w.Path, Changed: !w.Empty(), Tokens: c.blockTokens(w.skill, before, after, cmd.Remove)})
	}
	err := c.print(os.Stdout, func(p *style.Page) {
		if cmd.DryRun {
			preview(p, plan.changes)
		}
		view.Injections(p, rows, cmd.Remove)
		if !cmd.DryRun && !cmd.Remove {
			p.Next("st inject --remove", "takes it out again")
		}
	})
	if cmd.DryRun {
		notef("this was a dry run; nothing was changed")
	} else {
		c.sayWritten(plan.changes)
	}
	if err == nil && len(plan.refused) > 0 {
		return exitStatus(statusFailed)
	}
	return err
}

func (c *console) writeBlocks(plan *injectPlan, removing bool, apply edit.ApplyFunc) error {
	// A displaced block is in the store for as long as it may be missing from its file.
	if !removing {
		if err := c.Store.KeepDisplaced(plan.displaced); err != nil {
			return err
		}
	}
	// The skill itself stays as it was, and a newer time would make every recorded listing look stale.
	modified := map[string]time.Time{}
	for _, w := range plan.wraps {
		if info, err := os.Stat(w.Path); err == nil && !w.Empty() {
			modified[w.Path] = info.ModTime()
		}
	}
	if err := apply(plan.changes...); err != nil {
		return err
	}
	var errs []error
	for path, at := range modified {
		// Only its owner may set a file's time.
		if err := os.Chtimes(path, time.Time{}, at); !os.IsPermission(err) {
			errs = append(errs, err)
		}
	}
	if removing {
		errs = append(errs, c.Store.KeepDisplaced(plan.displaced))
	}
	return errors.Join(errs...)
}

// blockTokens is what st's block costs each time the skill fires, by the estimate of an agent that loads it.
func (c *console) blockTokens(skill *health.SkillHealth, before, after *skillfile.File, removing bool) int {
	agent, err := c.Agent(skill.Agent)
	if err != nil {
		agent = c.Agents[0]
	}
	if removing {
		after = before
	}
	return agent.Load(skillfile.New(after.Path, after.Text)).BodyTokens - agent.Load(after.WithoutBlocks()).BodyTokens
}
