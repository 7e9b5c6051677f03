package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/evidence"
)

// A checkout can be huge, so the search for nested skills stops after so many folders,
// nearest first. Those beyond are found once a session has met them.
const foldersHere, foldersElsewhere = 3000, 40

// addNested adds the .claude/skills folders below the start folders. The client loads
// one when a session reads a file under it.
func (d *discovery) addNested() {
	dirs := make([][]string, len(d.starts))
	agents.Parallel(len(d.starts), func(i int) {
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
		all = append(all, filepath.Dir(filepath.Dir(root)))
	}
	slices.Sort(all)
	for _, dir := range slices.Compact(all) {
		if path := filepath.Join(dir, ".claude", "skills"); dir != d.env.Home && !d.hasRoot(path) && agents.IsDir(path) {
			d.addNestedRoot(path, dir)
		}
	}
}

func (d *discovery) addNestedRoot(path, dir string) {
	place := d.search.Atlas.Locate(dir)
	top, project := place.Worktree, place.Project
	if i := slices.IndexFunc(d.starts, func(p agents.Place) bool { return evidence.Within(dir, p.Dir) }); top == "" && i >= 0 {
		top, project = d.starts[i].Dir, d.starts[i].Project
	}
	below, _ := filepath.Rel(cmp.Or(top, filepath.Dir(dir)), dir)
	first := len(d.inventory.Skills)
	d.addSkills(evidence.Root{Path: path, Source: evidence.SourceNested, Project: project, Dir: dir})
	for i := first; i < len(d.inventory.Skills); i++ {
		skill := &d.inventory.Skills[i]
		if slices.ContainsFunc(d.inventory.Skills[:first], func(other evidence.Skill) bool {
			return other.Name == skill.Name && other.Source != evidence.SourceNested && other.Loads() && (other.Project == "" || other.Project == project)
		}) {
			skill.Aliases = append(skill.Aliases, skill.Name)
			skill.Name = below + ":" + skill.Name
		}
		skill.Obstruct(evidence.Obstacle{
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
	for i := 0; i < min(limit, len(queue)); i++ {
		entries, _ := os.ReadDir(queue[i]) // what cannot be listed, the client cannot read under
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
