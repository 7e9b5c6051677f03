package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

var layout = skillfile.Layout{Depth: 6, AtRoot: true, IntoSkills: true, ExactName: true}

// ambiguousName is the cause for skills that share a name, which Codex lists side by side.
const ambiguousName evidence.Cause = "ambiguous-name"

// discovery is one search for skills.
type discovery struct {
	*Agent
	search    *discover.Search
	inventory evidence.Inventory
	// global is the configuration of every project, and here that of the current folder.
	global, here config
	// dirs are the folders whose skills a session in the current folder gets.
	dirs []string
	// namespaces remembers, by folder, the name of the plugin at or above it.
	namespaces sync.Map
	// foundIn has the root of each path to a skill.
	foundIn map[string]*loadedRoot
	// policy reads the administrator's requirements, which only plugins need.
	policy func() policy
}

// discovery starts a search by reading the configuration.
func (a *Agent) discovery(search *discover.Search) *discovery {
	d := &discovery{Agent: a, search: search, foundIn: map[string]*loadedRoot{}, policy: sync.OnceValue(readPolicy)}
	d.inventory.Planned = search.Planned
	d.global = a.readConfig(&d.inventory)
	d.dirs = d.projectDirs(search.Here())
	d.here = d.global.within(&d.inventory, search.Here(), d.dirs)
	return d
}

// Discover implements agents.Agent. No skill shadows another in Codex.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := a.discovery(search)
	d.collect(evidence.Root{Path: filepath.Join(a.home, "skills"), Source: evidence.SourceUser})
	d.collect(evidence.Root{Path: filepath.Join(a.env.Home, ".agents", "skills"), Source: evidence.SourceUser})
	d.addBundled()
	d.collect(evidence.Root{Path: filepath.Join(adminDir, "skills"), Source: evidence.SourceAdmin})
	d.addPlugins()
	d.addProjects()
	d.mergeLinks()
	d.addStrays()

	d.applyRules()
	d.applyRefusals()
	d.markAmbiguous()
	d.predictListing()
	return d.inventory
}

func (d *discovery) collect(root evidence.Root) []evidence.Skill {
	skills := d.collectAs(root, layout)
	parallel.For(len(skills), func(i int) { d.qualify(&skills[i]) })
	return skills
}

// collectAs adds a root's skills under their own names, and notes where each was found.
func (d *discovery) collectAs(root evidence.Root, layout skillfile.Layout) []evidence.Skill {
	skills := d.search.Collect(&d.inventory, d, root, layout)
	if len(skills) == 0 {
		return nil
	}
	in := &loadedRoot{Root: root, real: skillfile.RealPath(root.Path), order: len(d.inventory.Roots)}
	if root.Path == filepath.Join(root.Dir, ".codex", "skills") {
		in.order = -len(root.Path)
	}
	for i := range skills {
		d.foundIn[skills[i].Path] = cmp.Or(d.foundIn[skills[i].Path], in)
	}
	return skills
}

// loadedRoot is a root as Codex lists it: with links resolved, and a project's .codex/skills before all others, the innermost first.
type loadedRoot struct {
	evidence.Root
	real  string
	order int
}

func (d *discovery) addBundled() {
	skills := d.collect(evidence.Root{Path: filepath.Join(d.home, "skills", ".system"), Source: evidence.SourceBundled})
	if off := d.here.switchedOff(func(l *layer) *bool { return l.Skills.Bundled.Enabled }); off != nil {
		discover.AddToAll(skills, new(off.turnedOff("skills.bundled.enabled is false, which switches off every skill that ships with Codex.", "Remove that setting.", "bundled", "enabled")))
	}
}

// projectDirs lists a place's folder and those above it, up to the project's root marker.
func (d *discovery) projectDirs(place workdir.Place) []string {
	markers, from := setting(d.global, func(l *layer) *[]string { return l.RootMarkers })
	if from == nil {
		return place.Ancestors()
	}
	var dirs []string
	for dir := place.Dir; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if slices.ContainsFunc(markers, func(marker string) bool { return disk.Exists(filepath.Join(dir, marker)) }) {
			return dirs
		}
	}
	return dirs[:1]
}

func (d *discovery) addProjects() {
	var dirs []string
	for _, place := range d.search.Places {
		for _, dir := range slices.Backward(d.projectDirs(place)) {
			if !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	for _, root := range d.search.ProjectRoots(dirs, d.env.Home, d.Traits().Folders...) {
		d.collect(root)
	}
}

// mergeLinks keeps one skill for each file that a session reaches by several paths, as Codex does.
func (d *discovery) mergeLinks() {
	byFile := map[string][]int{}
	kept := d.inventory.Skills[:0]
	for _, skill := range d.inventory.Skills {
		if skill.Loads() {
			owners := byFile[skill.RealPath]
			if i := slices.IndexFunc(owners, func(i int) bool { return d.comesWith(&skill, &kept[i]) }); i >= 0 {
				owner := &kept[owners[i]]
				if owner.Name == skill.Name || d.foundIn[skill.Path].order >= 0 {
					owner.Links = append(owner.Links, skill.Path)
					continue
				}
				// A plugin's skill has another name in a project's .codex/skills, which Codex reads first.
				if slices.Contains(d.dirs, skill.Dir) {
					owner.AddObstacle(evidence.Obstacle{
						Cause: evidence.ShadowedBy, Effect: evidence.Shadowed, File: skill.Path, Project: skill.Project, Fix: "None is needed.",
						Evidence: fmt.Sprintf("Codex finds the same file first at %s, and lists it as %s.", skill.Path, skill.Name),
					})
				}
			}
			byFile[skill.RealPath] = append(owners, len(kept))
		}
		kept = append(kept, skill)
	}
	d.inventory.Skills = kept
}

// comesWith reports whether the sessions that get a skill get another one too.
func (d *discovery) comesWith(skill, other *evidence.Skill) bool {
	return other.Dir == "" || evidence.Within(skill.Dir, other.Dir) && slices.Contains(d.projectDirs(d.search.Projects.Locate(skill.Dir)), other.Dir)
}

// addStrays adds the skills that sessions got from, or reached in, a folder that is no root of theirs.
func (d *discovery) addStrays() {
	for _, path := range d.search.Strays(&d.inventory) {
		if evidence.Within(path, d.pluginCache()) {
			continue // a superseded version of a plugin
		}
		dir := projectOf(path)
		if disk.SameDir(dir, d.env.Home) {
			dir = ""
		}
		skill := d.search.AddStray(&d.inventory, d, path, dir)
		if d.qualify(skill); dir == "" {
			const why = "A session loaded it, but it lies outside the folders in which Codex now looks for skills."
			skill.AddObstacle(discover.Outside(path, why, filepath.Join(d.env.Home, ".agents", "skills")))
		}
	}
}

// projectOf returns the folder whose .agents/skills or .codex/skills holds a file, or nothing.
func projectOf(file string) string { return discover.DirAbove(file, ".agents/skills", ".codex/skills") }

// applyRules applies the [[skills.config]] entries, of which Codex heeds only the user's own.
func (d *discovery) applyRules() {
	user := d.global[len(d.global)-1]
	if slices.ContainsFunc(user.Skills.Config, skillRule.incomplete) {
		return
	}
	byName, byFile := map[string]int{}, map[string]int{}
	for i, rule := range user.Skills.Config {
		// An entry with both a name and a path is ignored.
		if rule.Path == "" {
			byName[strings.TrimSpace(rule.Name)] = i + 1
		} else if file, err := reach.EvalSymlinks(shell.Abs(rule.Path, d.home, d.env.Home)); err == nil && rule.Name == "" {
			byFile[file] = i + 1
		}
	}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		last := max(byName[skill.Name], byFile[skill.RealPath])
		if last == 0 {
			continue
		}
		if rule := user.Skills.Config[last-1]; !*rule.Enabled {
			o := user.turnedOff("A [[skills.config]] entry sets enabled = false for it.", "Remove that entry, or set enabled = true.", "config", cmp.Or(rule.Path, `"`+rule.Name+`"`))
			skill.AddObstacle(discover.Switchable(o, skill.Name))
		}
	}
}

// markAmbiguous notes the skills that a bare $name cannot reach, because a session has two of that name.
func (d *discovery) markAmbiguous() {
	byName := map[string][]*evidence.Skill{}
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; skill.Loads() && !skill.Has(evidence.Conditional) {
			byName[skill.Name] = append(byName[skill.Name], skill)
		}
	}
	for name, skills := range byName {
		for _, skill := range skills {
			i := slices.IndexFunc(skills, func(other *evidence.Skill) bool { return other != skill && d.comesWith(skill, other) })
			if i >= 0 {
				skill.AddObstacle(evidence.Obstacle{
					Cause: ambiguousName, Effect: evidence.Degraded, File: skills[i].Path,
					Evidence: fmt.Sprintf("The skill at %s has the same name. Codex offers both, and a typed $%s loads neither.", skills[i].Path, name),
					Fix:      discover.FixClash(skill, skills[i]),
				})
			}
		}
	}
}
