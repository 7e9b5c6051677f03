package engine

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
	"example.com/st/store"
)

// UnsharePlan is a plan to remove links.
type UnsharePlan struct {
	*sharing.Plan
	// found are all the links to the skill, and noted those that st made.
	found []sharing.Link
	noted map[string]store.SharedLink
}

// PlanUnshare plans to remove the links to a skill: those of the named agents, or else all.
func (h *Sharing) PlanUnshare(name string, from []string) (*UnsharePlan, error) {
	noted, err := h.Store.SharedLinks()
	if err != nil {
		return nil, err
	}
	_, survey, err := h.surveyAround(from)
	if err != nil {
		return nil, err
	}
	plan, dirs := &sharing.Plan{Skill: filepath.Base(name)}, append([]string{""}, h.Here().Ancestors()...)
	// The skill may be gone, and have left its links behind.
	skill, unknown := h.oneSkill(survey, name)
	if unknown == nil {
		plan.Skill, plan.Folder, dirs = skill.Name, realFolder(skill), append(dirs, skill.Dir)
	}
	var links []sharing.Link
	seen := map[string]bool{}
	for _, host := range h.hosts() {
		named := slices.Contains(from, host.Name())
		for _, folder := range linkFolders(host, dirs, noted) {
			resolved := edit.Resolve(folder)
			if seen[resolved] || len(from) > 0 && !named {
				continue
			}
			seen[resolved] = true
			for _, link := range edit.LinksIn(folder) {
				dead := !disk.IsDir(link.Path) && !disk.Exists(link.Target) && filepath.Base(link.Path) == plan.Skill
				if dead || edit.Resolve(link.Path) == plan.Folder {
					links = append(links, sharing.Link{
						Agent: host.Name(), Title: host.Title(), Path: link.Path, Target: link.Target,
						Ours: noted[link.Path].Folder == link.Target, Named: named,
					})
				}
			}
		}
	}
	if unknown != nil && len(links) == 0 {
		return nil, fmt.Errorf("no link was removed: %w", unknown)
	}
	plan.Unshare(links, rootsOf(survey))
	return &UnsharePlan{plan, links, noted}, nil
}

// Unshare removes the links that still lead where they did when they were found, and calls removed for each.
func (h *Sharing) Unshare(plan *UnsharePlan, removed func(path string)) error {
	placements := plan.With(sharing.Unlinked)
	unlock, err := lockPlacements(placements)
	if err != nil {
		return err
	}
	defer unlock()
	var failures []error
	for _, link := range plan.found {
		if !slices.ContainsFunc(placements, func(p sharing.Placement) bool { return p.Path == link.Path }) {
			continue
		}
		err := edit.Link{Path: link.Path, Target: link.Target, Made: plan.noted[link.Path].Made}.Remove()
		if err == nil {
			removed(link.Path)
			err = h.Store.KeepSharedLink(link.Path, nil)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// linkFolders are where an agent's links may be: its own folders, and those in which st has made one.
func linkFolders(host agents.Host, dirs []string, noted map[string]store.SharedLink) (folders []string) {
	for _, path := range slices.Sorted(maps.Keys(noted)) {
		if noted[path].Agent == host.Name() {
			folders = append(folders, filepath.Dir(path))
		}
	}
	for _, dir := range dirs {
		if folder := host.Hosting(dir).Folder; folder != "" {
			folders = append(folders, folder)
		}
	}
	return slices.Compact(folders)
}

func rootsOf(survey *scan.Survey) (roots []string) {
	for _, data := range survey.Agents {
		for _, root := range data.Roots {
			roots = append(roots, root.Path)
		}
	}
	return roots
}
