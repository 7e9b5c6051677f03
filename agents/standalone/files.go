// Package standalone reads skills at given paths, outside any agent's own search for them.
package standalone

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
)

// anywhere finds skills at any depth that a repository would have.
var anywhere = skillfile.Layout{Depth: 24, AtRoot: true, Hidden: true, ExactName: true, Originals: true, Skip: []string{"node_modules", ".venv"}}

// SkillsAt lists the skill files that absolute paths mean, each once: a file itself, or all below a folder.
func SkillsAt(paths []string) ([]skillfile.Found, error) {
	var all []skillfile.Found
	var failures []error
	for _, path := range paths {
		info, err := reach.Stat(path)
		switch {
		case err != nil:
			failures = append(failures, err)
		case info.IsDir():
			found := skillfile.Walk(path, anywhere, func(_ string, err error) { failures = append(failures, err) })
			all = append(all, slices.DeleteFunc(found, func(f skillfile.Found) bool { return !meantAsSkill(f) })...)
		default:
			all = append(all, FileAt(path))
		}
	}
	for i := range all {
		all[i] = checkCase(all[i])
	}
	slices.SortFunc(all, func(a, b skillfile.Found) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b skillfile.Found) bool { return a.Path == b.Path }), errors.Join(failures...)
}

// FileAt is the skill file at a path, under the name that it has on disk.
func FileAt(path string) skillfile.Found {
	return checkCase(skillfile.Found{Path: filepath.Join(filepath.Dir(path), reach.NameOnDisk(path))})
}

func checkCase(found skillfile.Found) skillfile.Found {
	if name := filepath.Base(found.Path); name != evidence.SkillFile && strings.EqualFold(name, evidence.SkillFile) {
		found.Fault = skillfile.WrongCase
	}
	return found
}

// meantAsSkill reports whether a file is meant as a skill. Outside a folder of skills, loose
// files and dead links are anything.
func meantAsSkill(found skillfile.Found) bool {
	switch dir := filepath.Dir(found.Path); {
	case found.Fault == skillfile.Dangling:
		return filepath.Base(filepath.Dir(dir)) == "skills"
	case found.Fault != skillfile.Loose, strings.EqualFold(filepath.Base(found.Path), evidence.SkillFile):
		return true
	case filepath.Base(dir) != "skills":
		return false
	}
	file, err := skillfile.Read(found.Path)
	return err == nil && file.Frontmatter().Has("description")
}

// Load reads a file, and puts it through each agent's loader. The obstacle, if any, holds for all of them.
func Load(found skillfile.Found, readers []agents.Agent) (*skilldoc.Document, []evidence.Skill, *evidence.Obstacle) {
	var obstacle *evidence.Obstacle
	if found.Fault != skillfile.NoFault {
		obstacle = new(discover.Misplaced("an agent", filepath.Dir(found.Path), found))
	}
	if found.Fault == skillfile.Dangling {
		return nil, nil, obstacle
	}
	file, err := new(skillfile.Cache).Read(found)
	if err != nil {
		return nil, nil, new(discover.Unreadable(found.Path, err))
	}
	views := make([]evidence.Skill, len(readers))
	for i, agent := range readers {
		views[i] = agent.Load(file)
	}
	document := file.Document()
	skillfile.CheckOwnFiles(document)
	return document, views, obstacle
}

// ListRoots lists the skills below folders by the names of their own, without reading them.
func ListRoots(roots []string) *evidence.Inventory {
	inventory := &evidence.Inventory{}
	for _, root := range roots {
		inventory.Roots = append(inventory.Roots, evidence.Root{Path: root})
		for _, found := range skillfile.Walk(root, skillfile.Layout{Depth: 4}, func(string, error) {}) {
			if target, err := reach.EvalSymlinks(found.Path); err == nil && found.Fault == skillfile.NoFault {
				inventory.Skills = append(inventory.Skills, evidence.Skill{Name: filepath.Base(filepath.Dir(found.Path)), Path: found.Path, RealPath: target})
			}
		}
	}
	return inventory
}
