// Package strays looks for skills that lie in no folder that an agent reads.
package strays

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// Search looks for the skills that lie in none of the folders that the surveyed agents read.
type Search struct {
	Env    agents.Env
	Here   workdir.Place
	Survey *scan.Survey

	found []evidence.Skill
	seen  map[string]bool
}

// maxFolders bounds the search of a checkout, which can be huge.
const maxFolders = 5000

// Usual returns those in the places where installers and typing mistakes put them.
func (h *Search) Usual(present []agents.Agent, projects *workdir.ProjectResolver) []evidence.Skill {
	for _, dir := range slices.Compact([]string{h.Here.Dir, cmp.Or(h.Here.Worktree, h.Here.Dir), h.Env.Home}) {
		h.walk(filepath.Join(dir, ".agents", "skills"))
		for _, agent := range present {
			for _, folder := range agents.TraitsOf(agent).Folders {
				h.walk(filepath.Join(dir, strings.TrimSuffix(folder, "s")))
			}
		}
	}
	for _, agent := range present {
		if finder, ok := agent.(agents.StrayFinder); ok {
			h.found = append(h.found, finder.FindStrays(&discover.Search{Places: []workdir.Place{h.Here}, Files: &skillfile.Cache{}, Projects: projects})...)
		}
	}
	return h.found
}

// Named adds those that a person may mean by name: at that path, in the folders of
// any tool in the home, or anywhere in the checkout.
func (h *Search) Named(name string) []evidence.Skill {
	if path, err := filepath.Abs(name); err == nil && strings.Contains(name, "/") {
		if disk.IsDir(path) {
			path = filepath.Join(path, evidence.SkillFile)
		}
		h.add(skillfile.Found{Path: path})
	}
	for _, parent := range []string{h.Env.Home, filepath.Join(h.Env.Home, ".config")} {
		entries, _ := reach.ReadDir(parent) // what cannot be listed holds no answer
		for _, entry := range entries {
			if parent != h.Env.Home || entry.Name()[0] == '.' {
				h.walk(filepath.Join(parent, entry.Name(), "skills"))
				h.add(skillfile.Found{Path: filepath.Join(parent, entry.Name(), name, evidence.SkillFile)})
			}
		}
	}
	h.walk(filepath.Join(h.Env.Home, "skills"))
	queue := []string{cmp.Or(h.Here.Worktree, h.Here.Dir)}
	for i := 0; i < min(maxFolders, len(queue)) && !evidence.Within(h.Env.Home, queue[0]); i++ {
		entries, _ := reach.ReadDir(queue[i])
		for _, entry := range entries {
			switch path := filepath.Join(queue[i], entry.Name()); {
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				queue = append(queue, path)
			case strings.EqualFold(entry.Name(), evidence.SkillFile):
				h.add(skillfile.Found{Path: path})
			}
		}
	}
	return h.found
}

func (h *Search) walk(root string) {
	if h.isRead(root) {
		return
	}
	for _, found := range skillfile.Walk(root, skillfile.Layout{Depth: 1}, func(string, error) {}) {
		if found.Fault != skillfile.Loose {
			h.add(found)
		}
	}
}

func (h *Search) isRead(path string) bool {
	return slices.ContainsFunc(h.Survey.Agents, func(a *scan.AgentData) bool { return a.InRoot(path) })
}

// add keeps a file unless an agent reaches it, by that path or through a link.
func (h *Search) add(found skillfile.Found) {
	if h.seen == nil {
		h.seen = map[string]bool{}
		for _, data := range h.Survey.Agents {
			for i := range data.Skills {
				h.seen[data.Skills[i].RealPath] = true
			}
		}
	}
	if found.RealPath != "" && h.seen[found.RealPath] || h.isRead(found.Path) {
		return
	}
	file, err := skillfile.Read(found.Path)
	if err != nil || h.seen[file.RealPath] {
		return
	}
	h.seen[file.RealPath] = true
	skill := file.Skill("")
	if name := file.Frontmatter().Text("name"); name != "" {
		skill.Aliases = []string{name}
	}
	h.found = append(h.found, skill)
}
