package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/evidence"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
	"example.com/st/store"
)

// PlanShare plans to link a skill into the named agents, or all that are here, and lints it for them.
// With global, a project's skill is linked for every project.
func (h *Sharing) PlanShare(name string, to []string, global bool) (*sharing.Plan, *lint.Report, error) {
	hosts, survey, err := h.surveyAround(to)
	if err != nil {
		return nil, nil, err
	}
	skill, file, err := h.readSkill(survey, name, sharing.Shareable)
	if err != nil {
		return nil, nil, err
	}
	plan := &sharing.Plan{Skill: sharing.FolderName(file.Document()), Folder: realFolder(skill)}
	if !global {
		plan.Project = sharing.ProjectOf(skill, h.agentHomes())
	}
	if plan.Project != "" && plan.Project != h.Dir {
		// Agents look in more folders of the place that they start in.
		if survey, err = h.surveyHosts(hosts, plan.Project); err != nil {
			return nil, nil, err
		}
	}
	targets := make([]*sharing.Target, len(hosts))
	for i, host := range hosts {
		targets[i] = shareTarget(host, &survey.Agents[i].Inventory, plan)
		targets[i].Asked, targets[i].Loaded = len(to) == 0 || slices.Contains(to, host.Name()), host.Load(file)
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
	return plan, h.lintElsewhere(skill, readers), nil
}

func shareTarget(host agents.Host, inventory *evidence.Inventory, plan *sharing.Plan) *sharing.Target {
	target := &sharing.Target{Inventory: inventory, Hosting: host.Hosting(plan.Project)}
	for _, root := range inventory.Roots {
		target.Reads = append(target.Reads, edit.Resolve(root.Path))
	}
	if target.Folder != "" {
		link := filepath.Join(target.Folder, plan.Skill)
		_, err := os.Lstat(link)
		// Another st may have made this very link since the survey.
		target.Taken, target.RealFolder = err == nil && !edit.PlanLink(link, plan.Folder, plan.Project).Exists(), edit.Resolve(target.Folder)
	}
	return target
}

// Share makes all of a plan's links or none, and calls linked for each.
func (h *Sharing) Share(plan *sharing.Plan, linked func(path string)) error {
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
			return fmt.Errorf("no link was made; leave %s out with --to, or fix this: %w", placement.Title, err)
		}
		made, owners = append(made, link), append(owners, placement.Agent)
	}
	for i, link := range made {
		linked(link.Path)
		if err := h.Store.KeepSharedLink(link.Path, &store.SharedLink{Agent: owners[i], Folder: plan.Folder, Made: link.Made}); err != nil {
			h.notef("that link could not be noted, so `st unshare` may need --from: %v", err)
		}
	}
	h.checkLinks(plan)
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
func (h *Sharing) checkLinks(plan *sharing.Plan) {
	survey, err := h.scanner.Survey(scan.Scope{Project: plan.Project, Agents: h.AgentNames(), StoredOnly: true})
	if err != nil {
		return // it has just been taken once
	}
	for _, placement := range plan.With(sharing.Linked) {
		for _, data := range survey.Agents {
			i := slices.IndexFunc(data.Skills, func(s evidence.Skill) bool { return s.Agent == placement.Agent && s.Folder() == placement.Path })
			if i >= 0 && !data.Skills[i].Loads() {
				o := data.Skills[i].Obstacle(evidence.Rejected, evidence.Shadowed, evidence.Disabled)
				h.notef("%s does not load it yet. %s %s", data.Title, o.Evidence, o.Fix)
			}
		}
	}
}
