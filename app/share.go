package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
	"example.com/st/evidence/wording"
	"example.com/st/store"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type shareCmd struct {
	skillArg
	To     []string `placeholder:"AGENT" help:"Only these: claude, codex, gemini, openclaw, cursor, windsurf, continue, aider (default: all found)."`
	Global bool     `help:"Link a project's skill for every project, not only its own."`
	consent
	output
}

func (*shareCmd) Help() string {
	return "It links the skill's folder, so one edit reaches every agent, and it replaces nothing. " +
		"The skill may be a name or a folder.\n\nExample:\n\n  st share release-notes --to codex,gemini"
}

func (cmd *shareCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name the skill to share; `st scan` lists them")
	}
	plan, lint, err := cmd.plan(c)
	if err != nil {
		return err
	}
	links := plan.With(sharing.Linked)
	err = c.showThenApply(cmd.output, &plan.Applied, plan, func(p *style.Page) { view.Share(p, plan, lint, c.Dir) }, func() (bool, error) {
		if len(links) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Make " + wording.Count(len(links), "link") + "?"); !approved {
			return false, err
		}
		if err := c.makeLinks(plan); err != nil {
			return false, err
		}
		c.checkLinks(plan)
		notef("this holds from the next session; `st unshare %s` takes it back", wording.ShellQuote(plan.Skill))
		return true, nil
	})
	if err == nil && len(plan.With(sharing.Refused)) > 0 {
		return exitStatus(statusFailed)
	}
	return err
}

func (cmd *shareCmd) plan(c *console) (*sharing.Plan, *lint.Report, error) {
	hosts, err := c.hostsAround(cmd.To)
	if err != nil {
		return nil, nil, err
	}
	survey, err := c.surveyHosts(hosts, "")
	if err != nil {
		return nil, nil, err
	}
	skill, err := c.oneSkill(survey, cmd.name())
	if err == nil {
		err = sharing.Shareable(skill)
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := skillfile.Read(skill.Path)
	if err != nil {
		return nil, nil, err
	}
	plan := &sharing.Plan{Skill: sharing.FolderName(file.Document()), Folder: realFolder(skill)}
	if !cmd.Global {
		plan.Project = sharing.ProjectOf(skill, c.AgentHomes())
	}
	if plan.Project != "" && plan.Project != c.Dir {
		// Agents look in more folders of the place that they start in.
		if survey, err = c.surveyHosts(hosts, plan.Project); err != nil {
			return nil, nil, err
		}
	}
	targets := make([]*sharing.Target, len(hosts))
	for i, host := range hosts {
		targets[i] = shareTarget(host, &survey.Agents[i].Inventory, plan)
		targets[i].Asked, targets[i].Loaded = len(cmd.To) == 0 || slices.Contains(cmd.To, host.Name()), host.Load(file)
	}
	plan.Share(skill, targets)
	var readers []agents.Agent
	for _, host := range hosts {
		if slices.ContainsFunc(plan.With(sharing.Linked), func(p sharing.Placement) bool { return p.Agent == host.Name() }) {
			readers = append(readers, host)
		}
	}
	if len(readers) == 0 {
		return plan, &lint.Report{}, nil
	}
	return plan, c.lintElsewhere(skill, readers), nil
}

func shareTarget(host agents.Host, inventory *evidence.Inventory, plan *sharing.Plan) *sharing.Target {
	target := &sharing.Target{Inventory: inventory, Hosting: host.Hosting(plan.Project)}
	for _, root := range inventory.Roots {
		target.Reads = append(target.Reads, edit.Resolve(root.Path))
	}
	if target.Folder != "" {
		_, err := os.Lstat(filepath.Join(target.Folder, plan.Skill))
		target.Taken, target.RealFolder = err == nil, edit.Resolve(target.Folder)
	}
	return target
}

// makeLinks makes all of a plan's links or none.
func (c *console) makeLinks(plan *sharing.Plan) error {
	var made []edit.Link
	var owners []string
	placements := plan.With(sharing.Linked)
	unlock, err := lockPlacements(placements)
	if err != nil {
		return err
	}
	defer unlock()
	for _, placement := range placements {
		link := edit.PlanLink(placement.Path, plan.Folder, plan.Project)
		if link.Exists() {
			continue // another st has just made it, and noted it
		}
		if err := link.Make(); err != nil {
			for _, done := range slices.Backward(made) {
				err = errors.Join(err, done.Remove())
			}
			return fmt.Errorf("no link was made; leave %s out with --to, or mend this: %w", placement.Title, err)
		}
		made, owners = append(made, link), append(owners, placement.Agent)
	}
	for i, link := range made {
		notef("linked %s", c.shortPath(link.Path))
		if err := c.Store.KeepSharedLink(link.Path, &store.SharedLink{Agent: owners[i], Folder: plan.Folder, Made: link.Made}); err != nil {
			notef("that link could not be noted, so `st unshare` may need --from: %v", err)
		}
	}
	return nil
}

func lockPlacements(placements []sharing.Placement) (unlock func(), err error) {
	var paths []string
	for _, placement := range placements {
		paths = append(paths, placement.Path)
	}
	return edit.LockFolders(paths)
}

// checkLinks looks again, and says if an agent's settings keep the skill out all the same.
func (c *console) checkLinks(plan *sharing.Plan) {
	survey, err := c.Scanner.Survey(scan.Scope{Project: plan.Project, Agents: c.AgentNames(), StoredOnly: true})
	if err != nil {
		return // it has just been taken once
	}
	for _, placement := range plan.With(sharing.Linked) {
		for _, data := range survey.Agents {
			i := slices.IndexFunc(data.Skills, func(s evidence.Skill) bool { return s.Agent == placement.Agent && s.Folder() == placement.Path })
			if i >= 0 && !data.Skills[i].Loads() {
				o := data.Skills[i].Obstacle(evidence.Rejected, evidence.Shadowed, evidence.Disabled)
				notef("%s does not load it yet. %s %s", data.Title, o.Evidence, o.Fix)
			}
		}
	}
}
