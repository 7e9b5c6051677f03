package app

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/app/engine"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
	"example.com/st/evidence/wording"
	"example.com/st/store"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type unshareCmd struct {
	skillArg
	From []string `aliases:"to" placeholder:"AGENT" help:"Only the links of these agents."`
	consent
	output
}

func (*unshareCmd) Help() string {
	return "It removes links, and never a folder or a file.\n\nExample:\n\n  st unshare release-notes --from gemini"
}

func (cmd *unshareCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name the skill to unshare; `st scan` lists them")
	}
	noted, err := c.Store.SharedLinks()
	if err != nil {
		return err
	}
	plan, found, err := cmd.plan(c, noted)
	if err != nil {
		return err
	}
	links := plan.With(sharing.Unlinked)
	return c.showThenApply(cmd.output, &plan.Applied, plan, func(p *style.Page) { view.Unshare(p, plan) }, func() (bool, error) {
		if len(links) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Remove " + wording.Count(len(links), "link") + "?"); !approved {
			return false, err
		}
		err := c.removeLinks(links, found, noted)
		return err == nil, err
	})
}

// removeLinks removes the links that still lead where they did when they were found.
func (c *console) removeLinks(placements []sharing.Placement, found []sharing.Link, noted map[string]store.SharedLink) error {
	unlock, err := lockPlacements(placements)
	if err != nil {
		return err
	}
	defer unlock()
	var failures []error
	for _, link := range found {
		if !slices.ContainsFunc(placements, func(p sharing.Placement) bool { return p.Path == link.Path }) {
			continue
		}
		err := edit.Link{Path: link.Path, Target: link.Target, Made: noted[link.Path].Made}.Remove()
		if err == nil {
			notef("removed %s", c.shortPath(link.Path))
			err = c.Store.KeepSharedLink(link.Path, nil)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// plan also returns all the links to the skill that it found.
func (cmd *unshareCmd) plan(c *console, noted map[string]store.SharedLink) (*sharing.Plan, []sharing.Link, error) {
	hosts, err := c.hostsAround(cmd.From)
	if err != nil {
		return nil, nil, err
	}
	survey, err := c.surveyHosts(hosts, "")
	if err != nil {
		return nil, nil, err
	}
	plan, dirs := &sharing.Plan{Skill: filepath.Base(cmd.name())}, append([]string{""}, c.Here().Ancestors()...)
	// The skill may be gone, and have left its links behind.
	skill, unknown := c.oneSkill(survey, cmd.name())
	if unknown == nil {
		plan.Skill, plan.Folder, dirs = skill.Name, realFolder(skill), append(dirs, skill.Dir)
	}
	var links []sharing.Link
	seen := map[string]bool{}
	for _, host := range c.hosts() {
		named := slices.Contains(cmd.From, host.Name())
		for _, folder := range linkFolders(host, dirs, noted) {
			resolved := edit.Resolve(folder)
			if seen[resolved] || len(cmd.From) > 0 && !named {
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
		return nil, nil, fmt.Errorf("no link was removed: %w", unknown)
	}
	plan.Unshare(links, rootsOf(survey))
	return plan, links, nil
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
