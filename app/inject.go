package app

import (
	"cmp"
	"errors"
	"os"
	"time"

	"example.com/st/agents/edit"
	"example.com/st/agents/inject"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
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
		return usagef("name skills or give --all, not both")
	}
	settings, err := c.config()
	if err != nil {
		return err
	}
	// A project's skills are its own whichever agents this machine has.
	survey, health, err := c.judge(scope{Agent: c.agentNames()})
	if err != nil {
		return err
	}
	root := cmp.Or(c.atlas.Locate(c.dir).Worktree, c.dir)
	own := inject.ProjectSkills(health, root)
	skills, choice, err := cmd.choose(health, own, settings, root)
	if err != nil {
		return err
	}
	midnight := health.Midnight(1)
	activity, err := c.activity(survey, health, time.Time{})
	if err != nil {
		return err
	}
	displaced, err := c.store.Displaced()
	if err != nil {
		return err
	}
	var wraps []wrap
	var refused error
	for _, folder := range skills {
		w := wrap{skill: folder[0]}
		if cmd.Remove {
			w.Plan, err = inject.Remove(w.skill.Path, displaced[w.skill.RealPath])
		} else {
			var block string
			block, err = inject.Block(w.skill.Name, activity.RunTotals(folder, health.Project, midnight), health.Now)
			if err == nil {
				w.Plan, err = inject.Write(w.skill.Path, block)
			}
		}
		if err != nil {
			notef("left %s as it is: %v", w.skill.Path, err)
			refused = exitStatus(statusFailed)
			continue
		}
		wraps = append(wraps, w)
	}
	return cmp.Or(cmd.apply(c, wraps, choice, displaced), refused)
}

// wrap is the plan for one skill's file.
type wrap struct {
	inject.Plan
	skill *evidence.Vitals
}

// apply writes the plans, unless it is a dry run, and says what they do.
func (cmd *injectCmd) apply(c *console, wraps []wrap, choice edit.Change, displaced map[string]string) error {
	changes, notes := []edit.Change{choice}, map[string]string{}
	var rows []view.Injection
	for _, w := range wraps {
		changes = append(changes, w.Change)
		if cmd.Remove && w.Empty() {
			continue
		}
		before, after := skillfile.New(w.Path, w.Before), skillfile.New(w.Path, w.After)
		rows = append(rows, view.Injection{Skill: w.skill.Name, Path: w.Path, Changed: !w.Empty(), Tokens: c.blockTokens(w.skill, before, after, cmd.Remove)})
		// What an earlier block displaced is no part of a file that has lost that block.
		if w.Displaced != "" || displaced[w.skill.RealPath] != "" && (cmd.Remove || !before.HasBlock()) {
			notes[w.skill.RealPath] = w.Displaced
		}
	}
	changes = edit.Pending(changes)
	if !cmd.DryRun {
		if err := c.writeBlocks(wraps, changes, notes, cmd.Remove); err != nil {
			return err
		}
	}
	err := c.print(os.Stdout, func(p *style.Page) {
		if cmd.DryRun {
			preview(p, changes)
		}
		view.Injections(p, rows, cmd.Remove)
		if !cmd.DryRun && !cmd.Remove {
			p.Next("st inject --remove", "takes it out again")
		}
	})
	if cmd.DryRun {
		notef("this was a dry run; nothing was changed")
	} else {
		c.sayWritten(changes)
	}
	return err
}

func (c *console) writeBlocks(wraps []wrap, changes []edit.Change, displaced map[string]string, removing bool) error {
	// A displaced block is in the store for as long as it may be missing from its file.
	if !removing {
		if err := c.store.KeepDisplaced(displaced); err != nil {
			return err
		}
	}
	// The skill itself stays as it was, and a newer time would make every recorded listing look stale.
	modified := map[string]time.Time{}
	for _, w := range wraps {
		if info, err := os.Stat(w.Path); err == nil && !w.Empty() {
			modified[w.Path] = info.ModTime()
		}
	}
	if err := edit.Apply(changes...); err != nil {
		return err
	}
	var errs []error
	for path, at := range modified {
		errs = append(errs, os.Chtimes(path, time.Time{}, at))
	}
	if removing {
		errs = append(errs, c.store.KeepDisplaced(displaced))
	}
	return errors.Join(errs...)
}

// blockTokens is what st's block costs each time the skill fires, by the estimate of an agent that loads it.
func (c *console) blockTokens(skill *evidence.Vitals, before, after *skillfile.File, removing bool) int {
	agent, err := c.agent(skill.Agent)
	if err != nil {
		agent = c.agents[0]
	}
	if removing {
		after = before
	}
	return agent.Load(skillfile.New(after.Path, after.Text)).BodyTokens - agent.Load(after.WithoutBlocks()).BodyTokens
}
