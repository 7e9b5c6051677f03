package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// A checkout can be huge, so the search for nested skills stops after so many folders,
// nearest first. Those beyond are found once a session has met them.
const foldersHere, foldersElsewhere = 3000, 40

// addNested adds the .claude/skills folders below the start folders. The client loads
// one when a session reads a file under it.
func (d *discovery) addNested() {
	dirs := make([][]string, len(d.starts))
	parallel.For(len(d.starts), func(i int) {
		limit := foldersElsewhere
		if i == 0 {
			limit = foldersHere
		}
		if top := cmp.Or(d.starts[i].Worktree, d.starts[i].Dir); !evidence.Within(d.env.Home, top) {
			dirs[i] = foldersWithSkills(top, limit)
		}
	})
	all := slices.Concat(dirs...)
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

// foldersWithSkills lists the folders below top that have a .claude, leaving out other checkouts.
func foldersWithSkills(top string, limit int) []string {
	var found []string
	queue := []string{top}
	for i := 0; i < limit && i < len(queue); i++ {
		entries, _ := reach.ReadDir(queue[i]) // what cannot be listed, the client cannot read under
		if i > 0 && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
			continue
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case name == ".claude":
				found = append(found, queue[i])
			case !entry.IsDir(), name[0] == '.', name == "node_modules", name == "vendor", name == "target", name == "__pycache__", name == "venv":
			default:
				queue = append(queue, filepath.Join(queue[i], name))
			}
		}
	}
	return found
}
