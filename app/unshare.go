package app

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/evidence"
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
		return usagef("name the skill to unshare; `st scan` lists them")
	}
	noted, err := c.store.SharedLinks()
	if err != nil {
		return err
	}
	plan, err := cmd.plan(c, noted)
	if err != nil {
		return err
	}
	links := plan.With(sharing.Unlinked)
	return c.settle(cmd.output, &plan.Applied, plan, func(p *style.Page) { view.Unshare(p, plan) }, func() (bool, error) {
		if len(links) == 0 {
			return false, nil
		}
		if approved, err := cmd.approve("Remove " + wording.Count(len(links), "link") + "?"); !approved {
			return false, err
		}
		var failures []error
		for _, link := range links {
			err := edit.Link{Path: link.Path, Made: noted[link.Path].Made}.Remove()
			if err == nil {
				notef("removed %s", c.shortPath(link.Path))
				err = c.store.KeepSharedLink(link.Path, nil)
			}
			failures = append(failures, err)
		}
		err := errors.Join(failures...)
		return err == nil, err
	})
}

func (cmd *unshareCmd) plan(c *console, noted map[string]store.SharedLink) (*sharing.Plan, error) {
	hosts, err := c.hostsAround(cmd.From)
	if err != nil {
		return nil, err
	}
	survey, err := c.surveyHosts(hosts, "")
	if err != nil {
		return nil, err
	}
	plan, dirs := &sharing.Plan{Skill: filepath.Base(cmd.name())}, append([]string{""}, c.atlas.Locate(c.dir).Ancestors()...)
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
				dead := !agents.IsDir(link.Path) && !agents.Exists(link.Target) && filepath.Base(link.Path) == plan.Skill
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
	return plan, nil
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

func rootsOf(survey *evidence.Survey) (roots []string) {
	for _, account := range survey.Agents {
		for _, root := range account.Roots {
			roots = append(roots, root.Path)
		}
	}
	return roots
}
