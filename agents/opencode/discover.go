package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// anyDepth is further down than a skill is likely to lie. OpenCode has no limit.
const anyDepth = 32

// discovery is one search for skills.
type discovery struct {
	*configuration
	search *discover.Search
	scopes map[string]*scope
}

// Discover implements agents.Agent. Roots are searched in the order in which OpenCode loads them, so the weakest first.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := &discovery{configuration: a.configuration(), search: search, scopes: map[string]*scope{}}
	d.inventory.Planned, d.inventory.Bundled = search.Planned, []string{builtInName}
	var dirs []string
	for _, place := range search.Places {
		dirs = append(dirs, upward(place)...)
	}
	user := func(path string) evidence.Root { return evidence.Root{Path: path, Source: evidence.SourceUser} }
	// The first roots of their kinds are those that st suggests for a new skill.
	usual := append(search.ProjectRoots([]string{cmp.Or(search.Here().Worktree, search.Here().Dir)}, a.env.Home, ownFolder+"/skills"), user(filepath.Join(a.config, "skills")))

	shared, own := []string{".claude/skills", ".agents/skills"}, []string{ownFolder + "/skill", ownFolder + "/skills"}
	for _, path := range agents.Paths(a.env.Home, shared...) {
		d.collectShared(user(path))
	}
	for _, root := range search.ProjectRoots(dirs, a.env.Home, shared...) {
		d.collectShared(root)
	}
	for i, folder := range a.ownDirs(workdir.Place{}) {
		for _, path := range agents.Paths(folder.path, "skill", "skills") {
			d.collect(user(path), false)
		}
		if i == 0 {
			for _, root := range search.ProjectRoots(dirs, a.env.Home, own...) {
				d.switchOffBy(d.collect(root, false), noProjectFlag)
			}
		}
	}
	d.addConfigured()
	slices.SortStableFunc(d.inventory.Roots, func(x, y evidence.Root) int { return cmp.Compare(slices.Index(usual, y), slices.Index(usual, x)) })
	slices.Reverse(d.inventory.Skills)
	d.inventory.Skills = append(d.inventory.Skills, a.builtIn())
	d.shadow()
	d.joinLinked()
	for _, path := range search.Strays(d.inventory) {
		if !d.inventory.InRoot(path) {
			why := "It once fired, but lies outside the folders that OpenCode reads now."
			search.AddStray(d.inventory, d, path, "").AddObstacle(discover.Outside(path, why, filepath.Join(a.config, "skills")))
		}
	}
	for i := range d.inventory.Skills {
		d.scopeIn(d.judgedIn(&d.inventory.Skills[i])).apply(&d.inventory.Skills[i])
	}
	return *d.inventory
}

func (d *discovery) collect(root evidence.Root, hidden bool) []evidence.Skill {
	// Its glob library ignores case by the system, and not by the disk.
	layout := skillfile.Layout{Depth: anyDepth, AtRoot: true, IntoSkills: true, Originals: true, Hidden: hidden, ExactName: runtime.GOOS != "darwin"}
	return d.search.Collect(d.inventory, d, root, layout)
}

// collectShared adds a root that belongs to other agents too.
func (d *discovery) collectShared(root evidence.Root) {
	flags := []string{"OPENCODE_DISABLE_EXTERNAL_SKILLS"}
	if strings.HasSuffix(root.Path, "/.claude/skills") {
		flags = append(flags, "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS")
	}
	d.switchOffBy(d.collect(root, true), flags...)
}

func (d *discovery) switchOffBy(skills []evidence.Skill, flags ...string) {
	if i := slices.IndexFunc(flags, d.flag); i >= 0 {
		discover.AddToAll(skills, &evidence.Obstacle{
			Cause: evidence.TurnedOff, Effect: evidence.Disabled, Evidence: flags[i] + " is set, so OpenCode does not read its folder.", Fix: "Unset that variable.",
		})
	}
}

func (d *discovery) scopeIn(dir string) *scope {
	if d.scopes[dir] == nil {
		d.scopes[dir] = d.scope(d.search.Projects.Locate(dir))
	}
	return d.scopes[dir]
}

// addConfigured adds the roots that settings name. A relative one starts from where the session does.
func (d *discovery) addConfigured() {
	for _, place := range d.search.Places {
		paths, downloads := d.skillPaths(d.scopeIn(place.Dir).stack)
		for _, path := range paths {
			root := evidence.Root{Path: shell.Abs(path.Str, place.Dir, d.env.Home), Source: evidence.SourceUser}
			if isRelative(path.Str) {
				root.Source, root.Project, root.Dir = evidence.SourceProject, place.Project, place.Dir
			} else if path.Layer.Name == projectLayer {
				root.Source, root.Project, root.Dir = evidence.SourceProject, place.Project, cmp.Or(place.Worktree, place.Dir)
			}
			if disk.IsDir(root.Path) {
				d.collect(root, false)
			}
		}
		if downloads {
			d.collect(evidence.Root{Path: filepath.Join(d.env.Path("XDG_CACHE_HOME", ".cache"), "opencode", "skills"), Source: evidence.SourceSynced}, false)
		}
		if place == d.search.Here() {
			d.addReplaced()
		}
	}
}

func isRelative(path string) bool { return !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") }

// addReplaced adds the user's roots that the current project lacks, because its list of them takes the place of the user's.
func (d *discovery) addReplaced() {
	stack := d.scopeIn(d.search.Here().Dir).stack
	paths, _ := d.skillPaths(d.settings(workdir.Place{}))
	for _, path := range paths {
		root := evidence.Root{Path: shell.Abs(path.Str, "/", d.env.Home), Source: evidence.SourceUser}
		if by := stack.Get("skills"); !isRelative(path.Str) && disk.IsDir(root.Path) {
			o := by.Obstacle(evidence.TurnedOff, evidence.Disabled, "the list of skill folders replaces the user's, and lacks "+path.Str, "Add that folder to this list too.")
			discover.AddToAll(d.collect(root, false), &o)
		}
	}
}

// judgedIn is the folder whose sessions decide on a skill: the current one if those get the skill, and else its own.
func (d *discovery) judgedIn(skill *evidence.Skill) string {
	if here := d.search.Here().Dir; d.reaches(here, skill) {
		return here
	}
	return skill.Dir
}

func (d *discovery) reaches(dir string, skill *evidence.Skill) bool {
	return skill.Dir == "" || slices.Contains(upward(d.search.Projects.Locate(dir)), skill.Dir)
}

// shadow settles equal names. Files load side by side and the last to finish wins, which is mostly that of the later
// root. It makes no difference where both paths lead to one file, so those are one skill.
func (d *discovery) shadow() {
	skills, rivals := d.inventory.Skills, map[string][]*evidence.Skill{}
	kept, winners := skills[:0], discover.Winners{Here: d.search.Here().Dir}
	for _, skill := range skills {
		i := slices.IndexFunc(rivals[skill.Name], func(rival *evidence.Skill) bool { return d.reaches(d.judgedIn(&skill), rival) })
		if skill.Loads() && i >= 0 {
			winner := rivals[skill.Name][i]
			if skill.Version == winner.Version && d.oneFile(&skill, winner) {
				if winner.Links = append(slices.Clip(winner.Links), skill.Path); skill.Dir == "" && winner.Dir != "" {
					winner.Source, winner.Project, winner.Dir, winner.RealPath = skill.Source, "", "", skill.RealPath
					winner.Path, winner.Links[len(winner.Links)-1] = skill.Path, winner.Path
				}
				continue
			}
			o := winners.Shadowed(&skill, winner, "usually wins; OpenCode keeps whichever it finishes reading last")
			if o.Untested, o.ByChance = skill.Path != "", skill.Path != ""; !o.ByChance {
				o.Evidence = fmt.Sprintf("The skill at %s has the same name and replaces it.", winner.Path)
			}
			skill.AddObstacle(o)
		}
		if kept = append(kept, skill); skill.Loads() {
			rivals[skill.Name] = append(rivals[skill.Name], &kept[len(kept)-1])
		}
	}
	d.inventory.Skills = kept
}

// joinLinked makes one skill of a user's link into a project and that project's copies, which shadow
// leaves apart where they do not reach the current folder. No session lists more than one of them.
func (d *discovery) joinLinked() {
	skills, users := d.inventory.Skills, map[string]*evidence.Skill{}
	for i := range skills {
		if skills[i].Dir == "" && skills[i].Loads() {
			users[skills[i].Name] = &skills[i]
		}
	}
	joined := map[string]bool{}
	for i := range skills {
		if skill, user := &skills[i], users[skills[i].Name]; user != nil && skill.Dir != "" && skill.Loads() && d.oneFile(skill, user) {
			user.Links, joined[skill.Path] = slices.Concat(user.Links, skill.Links, []string{skill.Path}), true
		}
	}
	d.inventory.Skills = slices.DeleteFunc(skills, func(skill evidence.Skill) bool { return joined[skill.Path] })
}

// oneFile reports whether two skills lead to the same file, or to its copies in two worktrees of a project.
func (d *discovery) oneFile(a, b *evidence.Skill) bool {
	x, y := d.search.Projects.Locate(filepath.Dir(a.RealPath)), d.search.Projects.Locate(filepath.Dir(b.RealPath))
	return x.Project == y.Project && strings.TrimPrefix(a.RealPath, x.Worktree) == strings.TrimPrefix(b.RealPath, y.Worktree)
}

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	names := a.Traits().InstructionFiles
	in := func(dir, own string) agents.InstructionSource {
		return agents.InstructionSource{
			Dir: dir, Files: append(agents.Paths(dir, names...), agents.Paths(own, "command", "commands")...), Subagents: agents.Paths(own, "agent", "agents"),
		}
	}
	user := in(a.config, a.config)
	user.Files = append(user.Files, filepath.Join(a.env.Home, ".claude", "CLAUDE.md"))
	return append(agents.ProjectSources(search, a.env.Home, names, func(dir string) agents.InstructionSource { return in(dir, filepath.Join(dir, ownFolder)) }), user)
}
