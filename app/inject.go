package app

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/edit"
	"example.com/st/agents/inject"
	"example.com/st/agents/skillfile"
	"example.com/st/app/config"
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
	var everyAgent scope
	for _, agent := range c.agents {
		everyAgent.Agent = append(everyAgent.Agent, agent.Name())
	}
	survey, err := c.survey(everyAgent)
	if err != nil {
		return err
	}
	health := evidence.Judge(survey)
	root := cmp.Or(c.atlas.Locate(c.dir).Worktree, c.dir)
	own := c.projectSkills(health, root)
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
			if block, err = inject.Block(w.skill.Name, activity.RunTotals(folder, health.Project, midnight), health.Now); err == nil {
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

// projectSkills returns the skill files that lie in the checkout: those that an agent
// loads, and those in the folders that ClawTrace looks in.
func (c *console) projectSkills(health *evidence.Health, root string) []evidence.Folder {
	skills := slices.DeleteFunc(slices.Clone(health.Skills), func(v *evidence.Vitals) bool {
		return v.Version == "" || v.Folder() == "" || v.Project == "" || !evidence.Within(v.RealPath, root) || v.Has(evidence.Rejected)
	})
	for _, dir := range clawtrace.SkillFolders(root) {
		for _, found := range skillfile.Walk(dir, skillfile.Layout{Depth: 2}, func(string, error) {}) {
			file, err := skillfile.Read(found.Path)
			if err != nil || !evidence.Within(file.RealPath, root) || slices.ContainsFunc(skills, func(v *evidence.Vitals) bool { return v.RealPath == file.RealPath }) {
				continue
			}
			if found.Fault == skillfile.Sound || found.Fault == skillfile.Loose && file.HasBlock() {
				v := &evidence.Vitals{Skill: file.Skill("")}
				v.Name = cmp.Or(file.Frontmatter().Text("name"), v.Name)
				skills = append(skills, v)
			}
		}
	}
	evidence.SortVitals(skills, evidence.ByName)
	return evidence.Folders(skills, false)
}

// choose returns the skills to change, and the change that remembers the choice.
func (cmd *injectCmd) choose(health *evidence.Health, own []evidence.Folder, settings config.Config, root string) ([]evidence.Folder, edit.Change, error) {
	remembered := settings.Inject
	if remembered == nil && !cmd.Remove && !cmd.All {
		names, chosen, err := clawtrace.Wrapped(root)
		if err != nil && len(cmd.Names) == 0 {
			return nil, edit.Change{}, err
		} else if chosen {
			remembered = append([]string{}, names...)
		}
	}
	var skills []evidence.Folder
	switch {
	case len(cmd.Names) > 0:
		var err error
		if skills, err = health.Wrappable(cmd.Names, own); err != nil {
			return nil, edit.Change{}, err
		}
	case cmd.All || cmd.Remove || len(own) == 0:
		skills = own
	case remembered != nil:
		skills = slices.DeleteFunc(slices.Clone(own), func(f evidence.Folder) bool { return !slices.ContainsFunc(remembered, f.AnswersTo) })
	case !interactive():
		return nil, edit.Change{}, usagef("no skills are chosen for this project yet, and there is no terminal to ask on; name them, or give --all")
	default:
		notef("wrapping adds run statistics, and a request to report each run, to the end of a skill's file")
		skills = slices.DeleteFunc(slices.Clone(own), func(f evidence.Folder) bool { return !ask("Wrap " + f[0].Name + "?") })
		remembered = []string{}
	}

	for _, folder := range skills {
		if cmd.Remove {
			remembered = slices.DeleteFunc(slices.Clone(remembered), folder.AnswersTo)
		} else if evidence.Within(folder[0].RealPath, root) && !slices.ContainsFunc(remembered, folder.AnswersTo) {
			remembered = append(slices.Clip(remembered), folder[0].Name)
		}
	}
	if cmd.Remove && (len(cmd.Names) == 0 || len(remembered) == 0) {
		remembered = nil
	}
	if remembered == nil && settings.Inject == nil {
		return skills, edit.Change{}, nil
	}
	choice, err := settings.PlanInject(remembered)
	return skills, choice, err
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
