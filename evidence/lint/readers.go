package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Reader is an agent that gets a skill.
type Reader struct {
	Agent
	// InPlugin is set if the file is a plugin's, or may become one's.
	InPlugin bool
	// Folder is the agent's own folder of skills that holds the file, and Plugin the plugin from which
	// it takes the file. With neither, the agent is one of several that the file may be meant for.
	Folder string
	Plugin *evidence.PluginFolder
}

func (r Reader) certain() bool { return r.Folder != "" || r.Plugin != nil }

// ReadersOf returns those of the Readers that get a file where it lies. One in an agent's own folder is
// for the agents that look there, and one in a plugin for those that it has a manifest for. Any other is for all.
func (r *Rules) ReadersOf(path string) (readers []Reader) {
	folder, kind := r.agentFolder(path)
	inPlugin := slices.ContainsFunc(r.Plugins, func(p evidence.PluginFolder) bool { return provides(&p, path) })
	skill := r.CommandName(path) == ""
	forAll := folder == "" && (!inPlugin || r.Named && skill)
	for _, agent := range r.Readers {
		reader := Reader{Agent: agent, InPlugin: true}
		if skill && (slices.Contains(agent.Traits.Folders, kind) || kind == "."+agent.Agent+"/skills") {
			reader.Folder, reader.InPlugin = folder, strings.Contains(path[len(folder):], "/skills/")
		}
		for i := range r.Plugins {
			// A plugin that lies in one agent's folder of skills is installed for no other.
			if p := &r.Plugins[i]; p.Agent == agent.Agent && provides(p, path) && (slices.Contains(agent.Traits.Folders, kind) || !evidence.Within(p.Dir, folder)) {
				reader.Plugin, reader.InPlugin = p, p.Name != ""
			}
		}
		if forAll || reader.certain() {
			readers = append(readers, reader)
		}
	}
	// Whoever names an agent, and a path in another's folder, asks how the skill would do in the first.
	if readers == nil && folder != "" && r.Named && skill && slices.ContainsFunc(r.Paths, func(named string) bool { return evidence.Within(named, folder) }) {
		return r.AsIfElsewhere().ReadersOf(path)
	}
	return readers
}

// AsIfElsewhere returns the same rules for files that lie in no agent's own folder.
func (r *Rules) AsIfElsewhere() *Rules {
	plain := *r
	plain.Elsewhere = true
	return &plain
}

func provides(p *evidence.PluginFolder, path string) bool {
	if p.Commands[path] != "" {
		return true
	}
	// A folder of skills may also hold another agent's commands.
	return evidence.Within(path, p.Dir) && (slices.Contains(p.Skills, path) || strings.EqualFold(filepath.Base(path), evidence.SkillFile) && evidence.WithinAny(path, p.Skills))
}

// CommandName is empty unless the file is a command, and no skill.
func (r *Rules) CommandName(path string) string {
	for _, p := range r.Plugins {
		if name := p.Commands[path]; name != "" && filepath.Base(path) != evidence.SkillFile {
			return name
		}
	}
	return ""
}

// agentFolder returns the innermost folder such as .name/skills that holds a file, and those last two parts of it.
// It is some agent's own, whether or not st knows that agent.
func (r *Rules) agentFolder(path string) (folder, kind string) {
	for dir := filepath.Dir(path); !r.Elsewhere && strings.Contains(dir, "/."); dir = filepath.Dir(dir) {
		kind := filepath.Base(filepath.Dir(dir)) + "/" + filepath.Base(dir)
		if kind[0] == '.' && (filepath.Base(dir) == "skills" || slices.ContainsFunc(r.Known, func(a Agent) bool { return slices.Contains(a.Traits.Folders, kind) })) {
			return dir, kind
		}
	}
	return "", ""
}

// PluginAround returns the innermost plugin whose folder holds a file, or else the zero value.
func (r *Rules) PluginAround(path string) (plugin evidence.PluginFolder) {
	for _, p := range r.Plugins {
		if evidence.Within(path, p.Dir) && (len(p.Dir) > len(plugin.Dir) || p.Dir == plugin.Dir && !provides(&plugin, path) && provides(&p, path)) {
			plugin = p
		}
	}
	return plugin
}
