package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/edit"
	"example.com/st/agents/inject"
	"example.com/st/agents/skillfile"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

// Injector keeps st's block of statistics, with its request to report each run, in skills' files.
type Injector struct {
	*Machine
	scanner  *Scanner
	activity *Activity
}

// InjectOptions say which skills get or lose the block. With no names and no All, they are those chosen for the project.
type InjectOptions struct {
	Names               []string
	All, Remove, DryRun bool
	// Choose picks among the project's skills, the first time. It is nil if there is nobody to ask.
	Choose func([]health.Folder) []health.Folder
}

// Inject writes or removes the blocks, and returns what it did or, in a dry run, would do.
func (j *Injector) Inject(o InjectOptions) (*InjectPlan, error) {
	settings, err := j.Config()
	if err != nil {
		return nil, err
	}
	// A project's skills are its own whichever agents this machine has.
	report, err := j.scanner.Scan(scan.Scope{Agents: j.AgentNames()}.WithLogs())
	if err != nil {
		return nil, err
	}
	choice, err := o.choose(report, settings, cmp.Or(j.Here().Worktree, j.Dir))
	if err != nil {
		return nil, err
	}
	activity, err := j.activity.Of(report, time.Time{})
	if err != nil {
		return nil, err
	}
	block := func(folder health.Folder) (string, error) {
		return inject.Block(folder[0].Name, activity.Totals(folder, report.Project, report.Midnight(1)), report.Now)
	}
	files := []string{settings.ProjectFile}
	for _, folder := range choice.skills {
		files = append(files, folder[0].Path)
	}
	var plan *InjectPlan
	err = edit.WithLock(files, func(apply edit.ApplyFunc) (err error) {
		if plan, err = j.plan(o, choice, block); err != nil || o.DryRun {
			return err
		}
		return j.writeBlocks(plan, o.Remove, apply)
	})
	return plan, err
}

// InjectPlan is all that one `st inject` changes.
type InjectPlan struct {
	Skills  []SkillEdit
	Changes []edit.FileChange
	// displaced has the blocks to keep in the store, by file. An empty one is dropped from it.
	displaced map[string]string
	// Refused has an error for each file that is left as it is.
	Refused []error
}

// SkillEdit is the plan for one skill's file.
type SkillEdit struct {
	inject.Plan
	Skill *health.SkillHealth
	// Tokens is what the block costs each time the skill fires.
	Tokens int
}

// plan reads the files, the settings and the store afresh, since another st may have changed them.
func (j *Injector) plan(o InjectOptions, choice injectChoice, block func(health.Folder) (string, error)) (*InjectPlan, error) {
	settings, err := config.Load(j.Env, j.Here())
	if err != nil {
		return nil, err
	}
	remember, err := o.remember(choice, settings)
	if err != nil {
		return nil, err
	}
	displaced, err := j.Store.Displaced()
	if err != nil {
		return nil, err
	}
	plan := &InjectPlan{Changes: []edit.FileChange{remember}, displaced: map[string]string{}}
	for _, folder := range choice.skills {
		w := SkillEdit{Skill: folder[0]}
		if o.Remove {
			w.Plan, err = inject.Remove(w.Skill.Path, displaced[w.Skill.RealPath])
		} else {
			var text string
			if text, err = block(folder); err == nil {
				w.Plan, err = inject.Write(w.Skill.Path, text)
			}
		}
		if err != nil {
			plan.Refused = append(plan.Refused, fmt.Errorf("left %s as it is: %w", w.Skill.Path, err))
			continue
		}
		if o.Remove && w.Empty() {
			continue
		}
		w.Tokens = j.blockTokens(w, o.Remove)
		plan.Skills, plan.Changes = append(plan.Skills, w), append(plan.Changes, w.FileChange)
		// What an earlier block displaced is no part of a file that has lost that block.
		if w.Displaced != "" || displaced[w.Skill.RealPath] != "" && (o.Remove || !skillfile.New(w.Path, w.Before).HasBlock()) {
			plan.displaced[w.Skill.RealPath] = w.Displaced
		}
	}
	plan.Changes = edit.Pending(plan.Changes)
	return plan, nil
}

func (j *Injector) writeBlocks(plan *InjectPlan, removing bool, apply edit.ApplyFunc) error {
	// A displaced block is in the store for as long as it may be missing from its file.
	if !removing {
		if err := j.Store.KeepDisplaced(plan.displaced); err != nil {
			return err
		}
	}
	// The skill itself stays as it was, and a newer time would make every recorded listing look stale.
	modified := map[string]time.Time{}
	for _, w := range plan.Skills {
		if info, err := os.Stat(w.Path); err == nil && !w.Empty() {
			modified[w.Path] = info.ModTime()
		}
	}
	if err := apply(plan.Changes...); err != nil {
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
		errs = append(errs, j.Store.KeepDisplaced(plan.displaced))
	}
	return errors.Join(errs...)
}

// blockTokens is what st's block costs each time the skill fires, by the estimate of an agent that loads it.
func (j *Injector) blockTokens(w SkillEdit, removing bool) int {
	agent, err := j.Agent(w.Skill.Agent)
	if err != nil {
		agent = j.Agents[0]
	}
	file := skillfile.New(w.Path, w.After)
	if removing {
		file = skillfile.New(w.Path, w.Before)
	}
	return agent.Load(skillfile.New(file.Path, file.Text)).BodyTokens - agent.Load(file.WithoutBlocks()).BodyTokens
}

// injectChoice is the skills that one `st inject` changes.
type injectChoice struct {
	skills []health.Folder
	// root is the project's folder.
	root string
	// initial stands for the remembered names while the settings have none: ClawTrace's choice,
	// an empty list if the user was asked, and otherwise nil.
	initial []string
}

// choose picks the skills to change.
func (o InjectOptions) choose(report *health.Health, settings config.Config, root string) (choice injectChoice, err error) {
	choice.root = root
	own, remembered := inject.ProjectSkills(report, root), settings.Inject
	if remembered == nil && !o.Remove && !o.All {
		names, chosen, err := clawtrace.Wrapped(root)
		if err != nil && len(o.Names) == 0 {
			return choice, err
		} else if chosen {
			choice.initial = append([]string{}, names...)
			remembered = choice.initial
		}
	}
	switch {
	case len(o.Names) > 0:
		choice.skills, err = report.Injectable(o.Names, own)
	case o.All || o.Remove || len(own) == 0:
		choice.skills = own
	case remembered != nil:
		choice.skills = slices.DeleteFunc(own, func(f health.Folder) bool { return !slices.ContainsFunc(remembered, f.HasName) })
	case o.Choose == nil:
		err = Usagef("no skills are chosen for this project yet, and there is no terminal to ask on; name them, or give --all")
	default:
		choice.skills, choice.initial = o.Choose(own), []string{}
	}
	return choice, err
}

// remember plans to keep a choice in the project's settings.
func (o InjectOptions) remember(choice injectChoice, settings config.Config) (edit.FileChange, error) {
	remembered := settings.Inject
	if remembered == nil {
		remembered = choice.initial
	}
	for _, folder := range choice.skills {
		if o.Remove {
			remembered = slices.DeleteFunc(slices.Clone(remembered), folder.HasName)
		} else if evidence.Within(folder[0].RealPath, choice.root) && !slices.ContainsFunc(remembered, folder.HasName) {
			remembered = append(slices.Clip(remembered), folder[0].Name)
		}
	}
	if o.Remove && (len(o.Names) == 0 || len(remembered) == 0) {
		remembered = nil
	}
	if remembered == nil && settings.Inject == nil {
		return edit.FileChange{}, nil
	}
	return settings.PlanInject(remembered)
}
