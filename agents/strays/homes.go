package strays

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// The kinds of strays in an agent's folders. Of several copies of a name, the one of the earliest kind explains most.
const (
	installable = iota
	unread
	oldVersion
	inOtherPlugin
	inSkillsFolder
	inHome
)

type stray struct {
	skill evidence.Skill
	kind  int
	// plugin is the index of its plugin.
	plugin int
}

// homeSearch looks through all that belongs to one agent.
type homeSearch struct {
	*scan.AgentData
	userRoot  string
	plugins   []agents.Plugin
	manifests []string
}

// find returns the skills that may be meant by name and have no row, each with the reason that it does not load.
func (h *homeSearch) find(name string) (found []stray) {
	known := map[string]bool{}
	for i := range h.Skills {
		known[h.Skills[i].Path], known[h.Skills[i].RealPath] = true, true
	}
	bare := evidence.BareName(strings.TrimLeft(name, "/$"))
	for _, path := range h.files() {
		file, err := skillfile.Read(path)
		if err != nil || known[path] || known[file.RealPath] {
			continue
		}
		s := stray{skill: file.Skill(h.Agent)}
		if given := file.Frontmatter().Text("name"); given != "" {
			s.skill.Aliases = []string{given}
		}
		if path == name || s.skill.Folder() == name || slices.ContainsFunc(append(s.skill.Aliases, s.skill.Name), func(own string) bool { return evidence.Folded(own) == evidence.Folded(bare) }) {
			h.explain(&s)
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b stray) int { return cmp.Or(a.kind-b.kind, a.plugin-b.plugin) })
	// A plugin whose files are not here may still be the answer.
	for _, p := range h.plugins {
		if strings.HasPrefix(name, p.Name+":") && p.Fault != nil {
			found = append(found, stray{skill: evidence.Skill{Agent: h.Agent, Name: name, Source: evidence.SourcePlugin, Plugin: p.Key, Obstacles: []evidence.Obstacle{*p.Fault}}})
		}
	}
	return found
}

// files lists the skill files in the agent's plugins, roots and home. Each of those, and each folder
// of the home, has a bound of its own, so that a huge one such as that of the logs hides no other.
func (h *homeSearch) files() (files []string) {
	var tops []string
	for _, p := range h.plugins {
		tops = append(tops, p.Dir, p.Versions)
	}
	for _, root := range h.Roots {
		tops = append(tops, root.Path)
	}
	entries, _ := reach.ReadDir(h.Home) // what cannot be listed holds no answer
	for _, entry := range entries {
		tops = append(tops, filepath.Join(h.Home, entry.Name()))
	}
	entered := map[string]bool{"": true}
	for _, top := range tops {
		files = append(files, filesBelow(top, entered)...)
	}
	return files
}

func (h *homeSearch) explain(s *stray) {
	if h.explainInPlugin(s) {
		return
	}
	folder := s.skill.Folder()
	o := evidence.Obstacle{
		Cause: evidence.WrongFolder, Effect: evidence.Rejected, File: s.skill.Path,
		Evidence: fmt.Sprintf("It lies in %s, where %s does not look for skills.", filepath.Dir(folder), h.Title),
		Fix:      fmt.Sprintf("If you want it, copy its folder into %s.", h.userRoot),
	}
	s.kind = inSkillsFolder
	outer := slices.IndexFunc(h.Skills, func(other evidence.Skill) bool { return evidence.Within(folder, other.Folder()) })
	switch dir, name := h.pluginAbove(folder); {
	case strings.Contains(strings.ToLower(folder), "/.trash/"):
		o.Evidence = fmt.Sprintf("It lies in %s, among the skills that were removed.", filepath.Dir(folder))
		o.Fix = "Add it again where it came from. Or copy its folder into " + h.userRoot + "."
	case dir != "":
		s.kind, o.Cause, o.Effect, o.Untested = inOtherPlugin, evidence.NotInstalled, evidence.Disabled, true
		o.Evidence = fmt.Sprintf("It lies in a copy of the plugin %s at %s, which is not one that %s loads.", name, dir, h.Title)
		o.Fix = "Install and enable that plugin, or update it if you have it."
		s.inPlugin(name, name)
	case outer >= 0:
		o.Cause, o.Evidence = evidence.WrongLayout, fmt.Sprintf("It lies inside the skill %s, where %s does not look for further ones.", h.Skills[outer].Name, h.Title)
	case !h.InRoot(folder):
		s.kind = inHome
	}
	s.skill.AddObstacle(o)
}

// explainInPlugin asks the innermost of the agent's plugins that hold the file. Several may share a folder.
func (h *homeSearch) explainInPlugin(s *stray) bool {
	var best *evidence.Obstacle
	for i, p := range h.plugins {
		var o evidence.Obstacle
		kind := unread
		switch {
		case evidence.Within(s.skill.Path, p.Dir):
			if o = p.Explain(s.skill.Path); o.Cause == evidence.NotInstalled || o.Cause == evidence.StaleCopy {
				kind = installable
			}
		case evidence.Within(s.skill.Path, p.Versions):
			kind, o = oldVersion, evidence.Obstacle{
				Cause: evidence.StaleCopy, Effect: evidence.Disabled, File: s.skill.Path,
				Evidence: fmt.Sprintf("It lies in a version of the plugin %s that is left over in the cache. The one in use, %s, does not have it.", p.Key, p.Dir),
				Fix:      fmt.Sprintf("Look for what replaces it in the plugin. To keep it as it was, copy its folder into %s.", h.userRoot),
			}
		default:
			continue
		}
		if best == nil || cmp.Or(kind-s.kind, len(h.plugins[s.plugin].Dir)-len(p.Dir)) < 0 {
			best, s.kind, s.plugin = &o, kind, i
		}
	}
	if best != nil {
		s.inPlugin(h.plugins[s.plugin].Key, h.plugins[s.plugin].Name)
		s.skill.AddObstacle(*best)
	}
	return best != nil
}

// inPlugin names the skill as one of a plugin. People take the prefix from the key as well.
func (s *stray) inPlugin(key, name string) {
	short, _, _ := strings.Cut(key, "@")
	for _, own := range append(slices.Clone(s.skill.Aliases), s.skill.Name) {
		s.skill.Aliases = append(s.skill.Aliases, name+":"+own, short+":"+own)
	}
	s.skill.Name, s.skill.Source, s.skill.Plugin = name+":"+s.skill.Name, evidence.SourcePlugin, key
}

// pluginAbove returns the nearest of the agent's folders that has any agent's manifest, or lies at
// cache/marketplace/plugin/version, and that plugin's name.
func (h *homeSearch) pluginAbove(dir string) (found, name string) {
	for ; dir != h.Home && (evidence.Within(dir, h.Home) || h.InRoot(dir)); dir = filepath.Dir(dir) {
		for _, manifest := range h.manifests {
			if text, err := disk.ReadFile(filepath.Join(dir, manifest)); err == nil {
				return dir, cmp.Or(gjson.Get(text, "id").Str, gjson.Get(text, "name").Str, filepath.Base(dir))
			}
		}
		if plugin := filepath.Dir(dir); filepath.Base(filepath.Dir(filepath.Dir(plugin))) == "cache" {
			return dir, filepath.Base(plugin)
		}
	}
	return "", ""
}
