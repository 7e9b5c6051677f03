package copilot

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// projectFolders are a project's roots, the strongest first.
var projectFolders = []string{".github/skills", ".agents/skills", ".claude/skills"}

const commandsFolder = ".claude/commands"

// The CLI has no limit on depth.
var layout = skillfile.Layout{Depth: 32, AtRoot: true, ExactName: true}

// The origins of skills that are treated apart.
const inProject, inPlugin, builtIn = "project", "plugin", "builtin"

// root is a folder of skills or commands. Its skills are those of the inventory from start to end.
type root struct {
	evidence.Root
	// origin tells apart the kinds of root that the CLI sorts together, and location is their word in the listing.
	origin, location string
	commands         bool
	plugin           *plugin
	// off is set if the CLI does not read the folder.
	off        *evidence.Obstacle
	start, end int
}

// originIn tells the start folder's own roots from those above it.
func (r *root) originIn(place workdir.Place) string {
	if r.origin == inProject && r.Dir != place.Dir {
		return "inherited"
	}
	return r.origin
}

// discovery is one search for skills.
type discovery struct {
	*configuration
	search *discover.Search
	roots  map[string]*root
	// linked has the paths that only lead to the file of a stronger skill.
	linked map[string]bool
	// shared are the roots of every project that follow its own skills, and sharedCommands those that follow its commands.
	shared, sharedCommands []*root
}

// Discover implements agents.Agent.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := &discovery{configuration: a.configuration(), search: search, roots: map[string]*root{}, linked: map[string]bool{}}
	d.inventory.Planned = search.Planned
	for _, place := range search.Places {
		d.projectRoots(place, projectFolders...)
	}
	d.addShared()
	for _, place := range search.Places {
		d.projectRoots(place, commandsFolder)
	}
	d.addStrays()
	judged := map[*root]bool{}
	for _, place := range search.Places {
		d.judge(place, judged)
	}
	d.applyBudget()
	d.inventory.Skills = slices.DeleteFunc(d.inventory.Skills, func(skill evidence.Skill) bool { return d.linked[skill.Path] })
	return *d.inventory
}

// order lists the roots of a session that starts in a place, the strongest first.
func (d *discovery) order(place workdir.Place) []*root {
	return slices.Concat(d.projectRoots(place, projectFolders...), d.shared, d.projectRoots(place, commandsFolder), d.sharedCommands)
}

// projectRoots collects each folder in a place and above it: up to the top of the checkout, or outside one up to the home.
func (d *discovery) projectRoots(place workdir.Place, folders ...string) (roots []*root) {
	dirs := place.Ancestors()
	for dir := place.Dir; place.Worktree == "" && dir != filepath.Dir(dir) && !disk.SameDir(dir, d.env.Home); dirs = append(dirs, dir) {
		dir = filepath.Dir(dir)
	}
	for _, folder := range folders {
		for _, dir := range dirs {
			found := d.search.ProjectRoots([]string{dir}, "", folder)
			if len(found) == 0 {
				continue
			}
			if disk.SameDir(dir, d.env.Home) {
				// The user's own folder keeps its scope, though it ranks with the project's.
				if folder == projectFolders[1] && d.env.Getenv(homeVariable) == "" {
					found[0] = evidence.Root{Path: filepath.Join(d.env.Home, folder), Source: evidence.SourceUser}
					if place != d.search.Here() {
						continue
					}
				} else if strings.HasPrefix(folder, ".claude") || !disk.IsDir(found[0].Path) {
					continue
				}
			}
			roots = append(roots, d.collect(&root{Root: found[0], origin: inProject, location: inProject, commands: folder == commandsFolder}))
		}
	}
	return roots
}

// personalFolders are the user's own roots. Each is an origin of its own.
func (a *Agent) personalFolders() []string {
	if a.env.Getenv(homeVariable) != "" {
		return agents.Paths(a.home, "skills")
	}
	return append(agents.Paths(a.home, "skills"), filepath.Join(a.env.Home, ".agents", "skills"))
}

func (d *discovery) addShared() {
	add := func(path, origin, location string) {
		d.shared = append(d.shared, d.collect(&root{Root: evidence.Root{Path: path, Source: evidence.SourceUser}, origin: origin, location: location}))
	}
	for _, path := range d.personalFolders() {
		add(path, path, "user")
	}
	plugins := d.plugins(d.search.Here())
	if adding := d.search.Adding; adding != nil && adding.Plugin != "" {
		added, _ := pluginAt(adding.Plugin, adding.Entry)
		plugins, d.inventory.AddedPlugin = append(slices.DeleteFunc(plugins, func(p plugin) bool { return p.name == added.name }), added), added.key
	}
	addPlugins := func(kind string) (roots []*root) {
		for i := range plugins {
			for _, dir := range plugins[i].folders(kind) {
				r := &root{Root: evidence.Root{Path: dir, Source: evidence.SourcePlugin}, origin: inPlugin, location: inPlugin, commands: kind == "commands", plugin: &plugins[i]}
				roots = append(roots, d.collect(r))
			}
		}
		return roots
	}
	d.shared = append(d.shared, addPlugins("skills")...)
	custom := strings.FieldsFunc(d.env.Getenv("COPILOT_SKILLS_DIRS"), func(r rune) bool { return r == ',' })
	for _, dir := range union(d.userSettings(), directoryKeys) {
		custom = append(custom, dir.Str)
	}
	for _, dir := range custom {
		// The CLI does not expand a ~ here.
		if dir = strings.TrimSpace(dir); !filepath.IsAbs(dir) {
			dir = filepath.Join(d.search.Here().Dir, dir)
		}
		add(filepath.Clean(dir), "custom", "custom")
	}
	d.shared, d.sharedCommands = append(d.shared, &root{origin: builtIn}), addPlugins("commands")
	d.inventory.Bundled = builtInNames()
}

// collect adds a root and its skills to the inventory, or returns the root that has its path.
func (d *discovery) collect(r *root) *root {
	if known := d.roots[r.Path]; known != nil {
		return known
	}
	d.roots[r.Path], r.start = r, len(d.inventory.Skills)
	if r.commands && r.plugin == nil {
		r.Source = evidence.SourceCommand
	}
	d.inventory.Roots = append(d.inventory.Roots, r.Root)
	skills := d.search.Add(d.inventory, d, r.Root, d.find(r))
	r.end = len(d.inventory.Skills)
	if r.off = d.ignored(r.Path, d.search.Here().Dir); r.plugin != nil {
		r.off = cmp.Or(r.plugin.off, r.off)
	}
	discover.AddToAll(skills, r.off)
	for i := range skills {
		skill := &skills[i]
		if r.plugin != nil {
			skill.Plugin = r.plugin.key
		}
		if top := filepath.Join(r.Path, evidence.SkillFile); skill.Path != top && skills[0].Path == top {
			skill.AddObstacle(evidence.Obstacle{
				Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: top,
				Evidence: fmt.Sprintf("%s has a SKILL.md of its own, so Copilot CLI looks no further down.", r.Path), Fix: "Move that file into a folder.",
			})
		}
		if skill.Entry != "" {
			setEntry(skill, r.location)
		}
	}
	return r
}

// find lists a root's files as the CLI orders them, but with a SKILL.md in the root itself first.
func (d *discovery) find(r *root) (found []skillfile.Found) {
	if !r.commands {
		found = d.search.Walk(r.Path, layout, func(path string, err error) { discover.AddProblem(d.inventory, path, err) })
		slices.SortFunc(found, func(a, b skillfile.Found) int {
			return cmp.Or(min(a.Depth, 1)-min(b.Depth, 1), cmp.Compare(min(a.Fault, 1), min(b.Fault, 1)), strings.Compare(a.Path, b.Path))
		})
		// Beside a SKILL.md, other Markdown is that skill's.
		return slices.DeleteFunc(found, func(f skillfile.Found) bool {
			return f.Fault == skillfile.Loose && disk.Exists(filepath.Join(r.Path, evidence.SkillFile))
		})
	}
	entries, err := reach.ReadDir(r.Path)
	if err != nil {
		discover.AddProblem(d.inventory, r.Path, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".md") && name[0] != '.' && !entry.IsDir() {
			found = append(found, skillfile.Found{Path: filepath.Join(r.Path, name)})
		}
	}
	return found
}

func (c *configuration) ignored(path, start string) *evidence.Obstacle {
	for _, by := range c.userSettings().Union(ignoredKey) {
		if shell.Abs(by.Str, start, c.env.Home) == path {
			return new(by.Obstacle(evidence.TurnedOff, evidence.Disabled, "ignoredSkillsLocations lists "+by.Str, "Remove that entry."))
		}
	}
	return nil
}

func (d *discovery) skillsOf(r *root) iter.Seq[*evidence.Skill] {
	return func(yield func(*evidence.Skill) bool) {
		for i := r.start; i < r.end; i++ {
			if !yield(&d.inventory.Skills[i]) {
				return
			}
		}
	}
}

// judge applies the precedence and the settings of a place to the roots that no earlier place had.
func (d *discovery) judge(place workdir.Place, judged map[*root]bool) {
	roots := d.order(place)
	if !slices.ContainsFunc(roots, func(r *root) bool { return !judged[r] }) {
		return
	}
	winners, disabled := discover.Winners{Here: place.Dir}, union(d.settings(place), disabledKeys)
	plugins := map[*evidence.Skill]*plugin{}
	for _, r := range roots {
		for skill := range d.skillsOf(r) {
			if skill.Has(evidence.Rejected) || r.off != nil {
				continue
			}
			winner := winners.Claim("", skill.Name, skill)
			if r.plugin != nil && !r.commands {
				plugins[skill] = r.plugin
			}
			switch {
			case judged[r], winner == nil, winner == skill:
			case winner.RealPath == skill.RealPath && winner.Project == skill.Project:
				// A second way to one file is no rival.
				winner.Links, d.linked[skill.Path], skill.Entry = append(winner.Links, skill.Path), true, ""
			case plugins[skill] != nil && plugins[winner] != nil && skill.Plugin != winner.Plugin:
				// Both keep their place, each with its plugin's name in front.
				qualify(skill, plugins[skill].name)
				qualify(winner, plugins[winner].name)
			default:
				skill.AddObstacle(winners.Shadowed(skill, winner, "wins"))
			}
		}
	}
	for _, r := range roots {
		for skill := range d.skillsOf(r) {
			if !judged[r] {
				applyDisabled(skill, disabled)
			}
		}
		judged[r] = true
	}
}

// qualify puts a plugin's name before that of its skill, once.
func qualify(skill *evidence.Skill, plugin string) {
	if len(skill.Aliases) > 0 {
		return
	}
	skill.Name, skill.Aliases = plugin+":"+skill.Name, []string{skill.Name}
	if skill.Entry != "" {
		setEntry(skill, inPlugin)
	}
}

// addStrays adds the skills that fired from a folder that only a flag or a variable named.
func (d *discovery) addStrays() {
	for _, path := range d.search.Strays(d.inventory) {
		if !d.inventory.InRoot(path) {
			why := "It once fired, but lies outside the folders that Copilot CLI reads in every session."
			d.search.AddStray(d.inventory, d, path, "").AddObstacle(discover.Outside(path, why, filepath.Join(d.home, "skills")))
		}
	}
}

const ownInstructions = "copilot-instructions.md"

// sharedInstructions are the files that the CLI reads as other agents do.
var sharedInstructions = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"}

// InstructionSources implements agents.Instructed.
func (a *Agent) InstructionSources(search *discover.Search) []agents.InstructionSource {
	in := func(dir, own string, files ...string) agents.InstructionSource {
		hooks, _ := filepath.Glob(filepath.Join(own, "hooks", "*.json")) // a folder whose name is no pattern has none
		return agents.InstructionSource{
			Dir: dir, Files: append(agents.Paths(dir, files...), agents.Paths(own, ownInstructions, "instructions")...),
			Subagents: agents.Paths(own, "agents"), Hooks: agents.HookFiles(edit.JSONC, hooks...),
		}
	}
	sources := append(agents.ProjectSources(search, a.env.Home, sharedInstructions, func(dir string) agents.InstructionSource {
		return in(dir, filepath.Join(dir, ".github"), sharedInstructions...)
	}), in(a.home, a.home))
	for _, p := range a.configuration().plugins(search.Here()) {
		source := in(p.dir, p.dir)
		source.Plugin = p.key
		sources = append(sources, source)
	}
	return sources
}
