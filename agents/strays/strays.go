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
	Env      agents.Env
	Here     workdir.Place
	Survey   *scan.Survey
	Projects *workdir.ProjectResolver
	// Manifests are those of all agents, as one may hold another's plugin.
	Manifests []string

	found []evidence.Skill
	// seen has real paths, and explained the files of which more is known than that they lie in the wrong folder.
	seen, explained map[string]bool
}

// maxFolders bounds the search of a checkout or another folder, which can be huge.
const maxFolders = 5000

// Usual returns those in the places where installers and typing mistakes put them.
func (h *Search) Usual(present []agents.Agent) []evidence.Skill {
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
			h.found = append(h.found, finder.FindStrays(h.search())...)
		}
	}
	return h.found
}

// Named adds those that a person may mean by name in the homes, plugins and extensions of the agents that
// lack it. If all do, it also looks further afield. The user's own files come first.
func (h *Search) Named(name string, lacking []agents.Agent, allLack bool) []evidence.Skill {
	var inAgents []evidence.Skill
	h.explained = map[string]bool{}
	for _, agent := range lacking {
		data := h.Survey.Agent(agent.Name())
		home := &homeSearch{AgentData: data, userRoot: data.UserRoot(h.Env.Home), manifests: h.Manifests}
		if lister, ok := agent.(agents.PluginLister); ok {
			home.plugins = lister.Plugins(h.search())
		}
		for _, found := range home.find(name) {
			inAgents, h.explained[found.skill.Path] = append(inAgents, found.skill), found.kind != inHome
		}
	}
	if allLack {
		h.anywhere(name)
	}
	return append(h.found, inAgents...)
}

func (h *Search) search() *discover.Search {
	return &discover.Search{Places: []workdir.Place{h.Here}, Files: &skillfile.Cache{}, Projects: h.Projects}
}

// anywhere looks at the name as a path, in the folders of any tool in the home, and in the checkout.
func (h *Search) anywhere(name string) {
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
	if top := cmp.Or(h.Here.Worktree, h.Here.Dir); !evidence.Within(h.Env.Home, top) {
		for _, path := range filesBelow(top, map[string]bool{}) {
			h.add(skillfile.Found{Path: path})
		}
	}
}

// filesBelow lists the skill files in the first maxFolders folders below top that have not been entered yet.
func filesBelow(top string, entered map[string]bool) (files []string) {
	queue := []string{top}
	for i := 0; i < len(queue) && i < maxFolders; i++ {
		if entered[queue[i]] {
			continue
		}
		entered[queue[i]] = true
		entries, _ := reach.ReadDir(queue[i]) // what cannot be listed holds no answer
		for _, entry := range entries {
			switch path := filepath.Join(queue[i], entry.Name()); {
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				queue = append(queue, path)
			case strings.EqualFold(entry.Name(), evidence.SkillFile):
				files = append(files, path)
			}
		}
	}
	return files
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
	if found.RealPath != "" && h.seen[found.RealPath] || h.isRead(found.Path) || h.explained[found.Path] {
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
