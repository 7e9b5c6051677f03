package triggers

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// Repository collects the skills that an author keeps, and that no agent has installed. Each competes
// with those of its own plugin or folder, which whoever installs it will have too.
type Repository struct {
	Project string

	rows   []*health.SkillHealth
	groups map[rivalGroup][]*evidence.Skill
}

type rivalGroup struct{ agent, dir, plugin string }

// Add adds one agent's view of a skill. Folder is the agent's own folder that holds it, and plugin the one around it; either may be empty.
func (r *Repository) Add(skill evidence.Skill, folder string, plugin evidence.PluginFolder) {
	if folder != "" && !evidence.Within(plugin.Dir, folder) {
		plugin = evidence.PluginFolder{} // a plugin's repository has skills of its own too
	}
	row, group := &health.SkillHealth{Skill: skill}, rivalGroup{skill.Agent, cmp.Or(folder, plugin.Dir), plugin.Name}
	row.Source, row.Project, row.Plugin = evidence.SourceProject, r.Project, plugin.Name
	if slices.ContainsFunc(r.groups[group], func(other *evidence.Skill) bool { return other.Name == skill.Name }) {
		group.dir = filepath.Dir(skill.Folder()) // no agent would have both
	}
	if r.groups == nil {
		r.groups = map[rivalGroup][]*evidence.Skill{}
	}
	r.rows, r.groups[group] = append(r.rows, row), append(r.groups[group], &row.Skill)
}

// Candidates returns the skills, and the candidates among which each competes. A name that several have gets its plugin's prefix.
func (r *Repository) Candidates() ([]*health.SkillHealth, map[*evidence.Skill]*Candidates) {
	type key struct{ agent, name string }
	named := map[key]int{}
	for _, row := range r.rows {
		named[key{row.Agent, row.Name}]++
	}
	for _, row := range r.rows {
		switch prefixed := row.Plugin + ":" + row.Name; {
		case row.Plugin == "" || row.Name != evidence.BareName(row.Name):
		case named[key{row.Agent, row.Name}] > 1:
			row.Name = prefixed
		default:
			row.Aliases = append(row.Aliases, prefixed)
		}
	}
	all := map[*evidence.Skill]*Candidates{}
	for group, skills := range r.groups {
		candidates := NewCandidates(group.agent, skills)
		for _, skill := range skills {
			all[skill] = candidates
		}
	}
	return r.rows, all
}
