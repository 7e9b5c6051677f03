package cursor

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

const (
	ownFolder, commonFolder = ".cursor/skills", ".agents/skills"
	// builtInFolder lies in the user's home only.
	builtInFolder = ".cursor/skills-cursor"
)

// skillFolders are read in the user's home and in a project.
func skillFolders() []string {
	return []string{ownFolder, commonFolder, ".claude/skills", ".codex/skills"}
}

// layout stands for a search to any depth.
var layout = skillfile.Layout{Depth: 64, IntoSkills: true, Skip: []string{"node_modules"}}

// Discover implements agents.Agent. Which of two skills of one name wins is not known, so none is shadowed.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	var inventory evidence.Inventory
	for _, folder := range skillFolders() {
		search.Collect(&inventory, a, evidence.Root{Path: filepath.Join(a.env.Home, folder), Source: evidence.SourceUser}, layout)
	}
	search.Collect(&inventory, a, evidence.Root{Path: filepath.Join(a.env.Home, builtInFolder), Source: evidence.SourceBundled}, layout)
	places := search.Places
	if search.ProjectOnly {
		places = slices.DeleteFunc(slices.Clone(places), func(p workdir.Place) bool { return p.Project != search.Here().Project })
	}
	for _, place := range places {
		for _, root := range search.ProjectRoots(place.Ancestors(), a.env.Home, skillFolders()...) {
			search.Collect(&inventory, a, root, layout)
		}
	}
	for _, dirs := range workdir.FoldersWith(places, a.env.Home, ".cursor", ".agents") {
		for _, root := range search.ProjectRoots(dirs, a.env.Home, ownFolder, commonFolder) {
			root.Source = evidence.SourceNested
			discover.AddToAll(search.Collect(&inventory, a, root, layout), &evidence.Obstacle{
				Cause: evidence.OtherProject, Effect: evidence.Conditional, File: root.Path,
				Evidence: "By Cursor's documentation it applies only to files below " + root.Dir + ".",
				Fix:      "Link its folder into " + ownFolder + " at the top of the project to have it everywhere there.",
			})
		}
	}
	a.addFired(search, &inventory)
	inventory.Skills = joinPaths(inventory.Skills)
	for i := range inventory.Skills {
		markUntested(&inventory.Skills[i])
	}
	return inventory
}

// addFired adds the skills that only transcripts lead to: those of plugins, and of workspaces that were not found.
func (a *Agent) addFired(search *discover.Search, inventory *evidence.Inventory) {
	for _, path := range search.Strays(inventory) {
		dir := discover.DirAbove(path, skillFolders()...)
		switch {
		case inPlugin(path):
			search.AddStray(inventory, a, path, "").Source = evidence.SourcePlugin
		case dir == "" || disk.SameDir(dir, a.env.Home):
			search.AddStray(inventory, a, path, "").Source = evidence.SourceUnknown
		default:
			search.AddStray(inventory, a, path, dir)
		}
	}
}

// inPlugin reports whether a file lies where Cursor or Claude Code keeps plugins.
func inPlugin(file string) bool {
	return strings.Contains(file, "/.cursor/plugins/") || strings.Contains(file, "/.claude/plugins/")
}

// isSkillFile reports whether a file is a SKILL.md in a place that Cursor takes skills from.
func isSkillFile(file string) bool {
	return filepath.Base(file) == evidence.SkillFile && (inPlugin(file) || discover.DirAbove(file, append(skillFolders(), builtInFolder)...) != "")
}

// joinPaths makes one skill of the paths that lead to one file, as installers link a skill into each agent's folder.
func joinPaths(skills []evidence.Skill) []evidence.Skill {
	first, kept := map[[2]string]int{}, skills[:0]
	for _, skill := range skills {
		file := [2]string{skill.RealPath, skill.Project}
		if i, met := first[file]; met && skill.RealPath != "" && kept[i].Loads() {
			kept[i].Links = append(kept[i].Links, skill.Path)
			continue
		}
		first[file], kept = len(kept), append(kept, skill)
	}
	return kept
}

// markUntested keeps the rules of the search, too, from giving a certain finding.
func markUntested(skill *evidence.Skill) {
	skill.Obstacles = slices.Clone(skill.Obstacles)
	for i := range skill.Obstacles {
		skill.Obstacles[i].Untested = true
	}
}
