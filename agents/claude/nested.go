package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// addNested adds the .claude/skills folders below the start folders. The client loads
// one when a session reads a file under it.
func (d *discovery) addNested() {
	all := slices.Concat(workdir.FoldersWith(d.starts, d.env.Home, ".claude")...)
	// Those beyond that search are found once a session has met them.
	for _, place := range d.search.Places {
		all = append(all, place.Ancestors()...)
	}
	for _, root := range d.search.Roots {
		if filepath.Base(root) == "skills" {
			all = append(all, filepath.Dir(filepath.Dir(root)))
		}
	}
	// A main worktree comes before its linked ones, so that its copy stands for a skill.
	slices.SortFunc(all, func(a, b string) int {
		return cmp.Or(workdir.MainFirst(d.search.Projects.Locate(a), d.search.Projects.Locate(b)), cmp.Compare(a, b))
	})
	belows := map[string]string{} // where each folder lies in its project
	for _, dir := range slices.Compact(all) {
		if path := filepath.Join(dir, ".claude", "skills"); !disk.SameDir(dir, d.env.Home) && !d.inventory.HasRoot(path) && disk.IsDir(path) {
			d.addNestedRoot(path, dir, belows)
		}
	}
	d.qualifyClashes(belows)
}

// qualifyClashes puts its subfolder before the name of each nested skill that shares it with another.
func (d *discovery) qualifyClashes(belows map[string]string) {
	if len(belows) == 0 {
		return
	}
	type claim struct{ project, name string }
	claims, counted := map[claim]int{}, map[[3]string]bool{}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		// Another worktree's copy is the same skill, not a rival.
		if location := [3]string{skill.Project, belows[skill.Dir], skill.Name}; skill.Loads() && !counted[location] {
			counted[location] = true
			claims[claim{skill.Project, skill.Name}]++
		}
	}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if skill.Source == evidence.SourceNested && claims[claim{skill.Project, skill.Name}]+claims[claim{"", skill.Name}] > 1 {
			skill.Name, skill.Aliases = belows[skill.Dir]+":"+skill.Name, append(skill.Aliases, skill.Name)
		}
	}
}

func (d *discovery) addNestedRoot(path, dir string, belows map[string]string) {
	place := d.search.Projects.Locate(dir)
	top, project := place.Worktree, place.Project
	if i := slices.IndexFunc(d.starts, func(p workdir.Place) bool { return evidence.Within(dir, p.Dir) }); top == "" && i >= 0 {
		top, project = d.starts[i].Dir, d.starts[i].Project
	}
	below, _ := filepath.Rel(cmp.Or(top, filepath.Dir(dir)), dir)
	belows[dir] = below
	first := len(d.inventory.Skills)
	d.addSkills(evidence.Root{Path: path, Source: evidence.SourceNested, Project: project, Dir: dir})
	for i := first; i < len(d.inventory.Skills); i++ {
		skill := &d.inventory.Skills[i]
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.OtherProject, Effect: evidence.Conditional, File: skill.Path,
			Evidence: fmt.Sprintf("It belongs to the subfolder %s, and is listed only once a session starts there or reads a file under it.", below),
			Fix:      "Move it to the .claude/skills at the top of the project to have it in every session.",
		})
	}
}
