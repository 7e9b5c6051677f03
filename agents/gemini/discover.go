package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

var layout = skillfile.Layout{Depth: 1, AtRoot: true, Skip: []string{"node_modules"}}

// rootsIn lists the skill folders of a home or a workspace, the stronger first.
func rootsIn(dir string) []string {
	return []string{filepath.Join(dir, ".agents", "skills"), filepath.Join(dir, ".gemini", "skills")}
}

// discovery is one search for skills.
type discovery struct {
	*configuration
	search *discover.Search
	// trusted has the workspaces whose skills and settings count.
	trusted map[string]bool
}

// Discover implements agents.Agent. Roots are added in order of precedence.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := &discovery{configuration: a.configuration(), search: search, trusted: map[string]bool{}}
	d.inventory.Planned = search.Planned
	here := search.Here()
	d.addWorkspace(here)
	if here.Worktree != "" {
		d.addWorkspace(search.Projects.Locate(here.Worktree))
	}
	for _, place := range search.Places[1:] {
		d.addWorkspace(place)
	}
	for _, root := range rootsIn(a.base) {
		d.collect(evidence.Root{Path: root, Source: evidence.SourceUser})
	}
	clash := d.addExtensions()
	d.addBuiltins()
	d.shadow()
	d.addStrays()
	d.applySettings()
	d.applyRefusals(clash)
	d.inventory.RetentionDays = retentionDays(d.settingsIn(here.Dir))
	return *d.inventory
}

// collect adds a root's skills, the stronger first. A SKILL.md in the root itself is the weakest.
func (d *discovery) collect(root evidence.Root) []evidence.Skill {
	skills := d.search.Collect(d.inventory, d, root, layout)
	if len(skills) > 0 && skills[0].Folder() == root.Path {
		weakest := skills[0]
		copy(skills, skills[1:])
		skills[len(skills)-1] = weakest
	}
	return skills
}

// addWorkspace adds the skills of a folder that sessions start in. The CLI looks neither above nor below it.
func (d *discovery) addWorkspace(place workdir.Place) {
	if _, seen := d.trusted[place.Dir]; seen || disk.SameDir(place.Dir, d.base) {
		return
	}
	here, roots := d.search.Here(), rootsIn(place.Dir)
	if place != here {
		if roots = slices.DeleteFunc(roots, func(root string) bool { return !disk.IsDir(root) }); len(roots) == 0 {
			return
		}
	}
	distrust := d.untrusted(place.Dir)
	// A fire shows that a flag, a variable or an editor trusts the folder where no rule does.
	if distrust != nil && distrust.undecided && slices.ContainsFunc(d.search.Fired, func(path string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return evidence.Within(path, root) })
	}) {
		distrust = nil
	}
	d.trusted[place.Dir] = distrust == nil
	for _, root := range roots {
		skills := d.collect(evidence.Root{Path: root, Source: evidence.SourceProject, Project: place.Project, Dir: place.Dir})
		for i := range skills {
			if distrust != nil {
				skills[i].AddObstacle(distrust.obstacle())
			}
			if place != here && evidence.Within(here.Dir, place.Dir) {
				// It keeps its entry, which the sessions that start in its own folder pay for.
				skills[i].Obstacles = append(skills[i].Obstacles, evidence.Obstacle{
					Cause: evidence.OtherProject, Effect: evidence.Conditional, File: skills[i].Path,
					Evidence: fmt.Sprintf("Gemini CLI reads the skills of the folder that it starts in, so a session started in %s lacks this one.", here.Dir),
					Fix:      fmt.Sprintf("Start Gemini CLI in %s.", place.Dir),
				})
			}
		}
	}
}

// shadow marks each skill that loses its name to one found before it. A skill of every
// project is judged in the current folder.
func (d *discovery) shadow() {
	winners := discover.Winners{Here: d.search.Here().Dir}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if !skill.Loads() {
			continue
		}
		winner := winners.Claim(skill.Dir, skill.Name, skill)
		if winner == nil {
			continue
		}
		o := winners.Shadowed(skill, winner, "replaces this copy")
		// Within one root the winner is the one that the CLI happens to find last.
		o.Untested = filepath.Dir(winner.Folder()) == filepath.Dir(skill.Folder())
		if winner.RealPath == skill.RealPath && !o.Untested {
			o.Evidence = fmt.Sprintf("It is the same file as %s, which Gemini CLI loads instead, with a warning at every start.", winner.Path)
			o.Fix = "Remove the link: Gemini CLI reads both folders."
		}
		skill.AddObstacle(o)
	}
}

// addStrays adds skills that fired from a folder that is no longer read, such as an unlinked extension's.
func (d *discovery) addStrays() {
	for _, path := range d.search.Strays(d.inventory) {
		if d.inventory.InRoot(path) {
			continue
		}
		d.search.AddStray(d.inventory, d, path, "").AddObstacle(evidence.Obstacle{
			Cause: evidence.WrongFolder, Effect: evidence.Conditional, File: path,
			Evidence: "It once fired, but lies outside the folders that Gemini CLI reads now.",
			Fix:      fmt.Sprintf("Run `gemini skills link %s`.", wording.ShellQuote(filepath.Dir(path))),
		})
	}
}

func (d *discovery) settingsIn(dir string) layers.Stack {
	if !d.trusted[dir] {
		dir = ""
	}
	return d.settings(dir)
}

// applySettings judges a workspace's skills by its settings, and all others by those of the current folder.
func (d *discovery) applySettings() {
	here := d.search.Here()
	byDir, policy := map[string]*switches{}, d.skillRules()
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		dir := cmp.Or(skill.Dir, here.Dir)
		if byDir[dir] == nil {
			byDir[dir] = switchesIn(d.settingsIn(dir), d.search.Projects.Locate(dir).Project)
		}
		byDir[dir].apply(skill)
		policy.apply(skill)
	}
}
