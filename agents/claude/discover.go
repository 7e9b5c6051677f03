package claude

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/layers"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

var layout = skillfile.Layout{Depth: 1, Hidden: true}

const defaultRetentionDays = 30

// discovery is one search for skills.
type discovery struct {
	*Agent
	search    *discover.Search
	inventory evidence.Inventory
	settings  discover.JSONFiles
	managed   func() layers.Stack
	// starts has the place from which each project is judged: the current folder
	// for its own project, and the top of the checkout for the others.
	starts []workdir.Place
	// folderPlugins are the plugins that lie in a skills folder, with no install record.
	folderPlugins []*plugin
	// pluginHooks are the hook files of the enabled plugins, which are laid out as settings are.
	pluginHooks layers.Stack
}

func (a *Agent) discovery(search *discover.Search) *discovery {
	d := &discovery{Agent: a, search: search}
	invalid := func(error) error { return errors.New("it is not valid JSON, so Claude Code ignores it") }
	d.settings = discover.JSONFiles{Inventory: &d.inventory, Format: edit.JSON, Invalid: invalid, Keys: settingsKeys()}
	d.managed = sync.OnceValue(d.managedSettings)
	return d
}

// Discover implements agents.Agent. Roots are added in order of precedence.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := a.discovery(search)
	d.inventory.Bundled = append(bundledNames(), unlistedNames()...)
	d.findStarts()

	d.addSkills(evidence.Root{Path: filepath.Join(managedDir(), ".claude", "skills"), Source: evidence.SourceAdmin})
	d.addSkills(evidence.Root{Path: filepath.Join(a.home, "skills"), Source: evidence.SourceUser})
	d.eachProjectRoot("skills", evidence.SourceProject, d.addSkills)
	d.addCommands(evidence.Root{Path: filepath.Join(a.home, "commands"), Source: evidence.SourceCommand})
	d.eachProjectRoot("commands", evidence.SourceCommand, d.addCommands)
	d.addExtraDirCommands()
	d.addPlugins()
	d.keepReservedNames()
	d.shadow()
	d.addNested()
	d.addStrays()

	here := d.settingsAt(search.Here())
	d.applySettings(here)
	d.inventory.PromptHook = d.promptHook(here)
	d.readLedger()
	d.applyBudget(here)
	d.inventory.RetentionDays = cmp.Or(int(here.Get("cleanupPeriodDays").Int()), defaultRetentionDays)
	return d.inventory
}

func (d *discovery) findStarts() {
	for i, place := range d.search.Places {
		top := cmp.Or(place.Worktree, place.Dir)
		if i > 0 {
			place.Dir = top
		}
		if !slices.ContainsFunc(d.starts, func(p workdir.Place) bool { return cmp.Or(p.Worktree, p.Dir) == top }) {
			d.starts = append(d.starts, place)
		}
	}
}

// eachProjectRoot visits .claude/<name> in each start folder and those above it:
// to the top of the checkout, or outside git to just below the home.
func (d *discovery) eachProjectRoot(name string, source evidence.Source, add func(evidence.Root)) {
	for _, start := range d.starts {
		dirs := start.Ancestors()
		for dir := start.Dir; start.Worktree == "" && !disk.SameDir(dir, d.env.Home) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			dirs = append(dirs, dir)
		}
		for _, root := range d.search.ProjectRoots(dirs, d.env.Home, ".claude/"+name) {
			root.Source = source
			add(root)
		}
	}
}

func (d *discovery) addProblem(path string, err error) { discover.AddProblem(&d.inventory, path, err) }

func (d *discovery) addSkills(root evidence.Root) {
	if d.inventory.HasRoot(root.Path) {
		return
	}
	d.inventory.Roots = append(d.inventory.Roots, root)
	found := skillfile.Walk(root.Path, layout, d.addProblem)
	if root.Source == evidence.SourceUser || root.Source == evidence.SourceProject {
		d.findFolderPlugins(root)
		// A SKILL.md at the top of such a plugin stays an ordinary skill.
		found = slices.DeleteFunc(found, func(f skillfile.Found) bool {
			return f.Depth > 1 && slices.ContainsFunc(d.folderPlugins, func(p *plugin) bool { return evidence.Within(f.Path, p.dir) })
		})
	}
	// The order decides who keeps a description when the listing is over budget.
	slices.SortStableFunc(found, func(a, b skillfile.Found) int {
		return strings.Compare(strings.ToLower(filepath.Dir(a.Path)), strings.ToLower(filepath.Dir(b.Path)))
	})
	for i := range found {
		// A transcript that shows the client loading this very file outranks the rule.
		if _, fired := slices.BinarySearch(d.search.Fired, found[i].Path); fired && found[i].Fault == skillfile.TooDeep {
			found[i].Fault = skillfile.NoFault
		}
	}
	d.search.Add(&d.inventory, d, root, found)
}

func (d *discovery) addCommands(root evidence.Root) {
	if !d.inventory.HasRoot(root.Path) {
		d.inventory.Roots = append(d.inventory.Roots, root)
		skills := d.loadCommands(root)
		for i := range skills {
			skills[i].Aliases = nil // only a plugin's command takes a name from its frontmatter
		}
	}
}

// addExtraDirCommands adds the commands of the folders that --add-dir gave some session.
// A command's fire names no file, so it cannot be found as a stray.
func (d *discovery) addExtraDirCommands() {
	for _, path := range d.search.Roots {
		if dir, ok := strings.CutSuffix(path, commandsFolder); ok && !disk.SameDir(dir, d.env.Home) && disk.IsDir(path) {
			d.addCommands(evidence.Root{Path: path, Source: evidence.SourceCommand, Project: d.search.Projects.Locate(dir).Project, Dir: dir})
		}
	}
}

// loadCommands adds the Markdown files at or below the root, named by their paths: ops/ship.md is ops:ship.
func (d *discovery) loadCommands(root evidence.Root) []evidence.Skill {
	isCommand := func(name string) bool { return strings.HasSuffix(name, ".md") }
	var found []skillfile.Found
	base := root.Path
	if isCommand(root.Path) && disk.Exists(root.Path) {
		found, base = []skillfile.Found{{Path: root.Path}}, filepath.Dir(root.Path)
	} else {
		files, problems := logfile.FindFiles(root.Path, isCommand, nil)
		d.inventory.Problems = append(d.inventory.Problems, problems...)
		for _, file := range files {
			// A folder with a SKILL.md is one skill, and its other files are references.
			if main := filepath.Join(filepath.Dir(file.Key), evidence.SkillFile); main == file.Key || !disk.Exists(main) {
				found = append(found, skillfile.Found{Path: file.Key})
			}
		}
		slices.SortFunc(found, func(a, b skillfile.Found) int { return strings.Compare(a.Path, b.Path) })
	}
	skills := d.search.Add(&d.inventory, d, root, found)
	for i := range skills {
		name := strings.TrimSuffix(cmp.Or(skills[i].Folder(), skills[i].Path), ".md")
		if name != base {
			skills[i].Name = strings.ReplaceAll(strings.TrimPrefix(name, base+"/"), "/", ":")
		}
	}
	return skills
}

// shadow marks each skill that loses its name, or its file, to one found before it.
func (d *discovery) shadow() {
	names, files := discover.Winners{Here: cmp.Or(d.search.Here().Worktree, d.search.Here().Project)}, discover.Winners{}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if !skill.Loads() {
			continue
		}
		// Another worktree's copy is the same skill, not a rival.
		top := cmp.Or(d.search.Projects.Locate(skill.Dir).Worktree, skill.Project)
		switch named, linked := names.Of(top, skill.Name), files.Of(top, skill.RealPath); {
		case linked != nil && linked.Source != evidence.SourcePlugin && skill.Source != evidence.SourcePlugin:
			skill.AddObstacle(evidence.Obstacle{
				Cause: evidence.ShadowedBy, Effect: evidence.Shadowed, File: linked.Path,
				Evidence: fmt.Sprintf("It is the same file as the %s skill %s, and Claude Code loads a file once.", linked.Source, linked.Name),
				Fix:      "Remove one of the two links.",
			})
		case named != nil:
			skill.AddObstacle(names.Shadowed(skill, named, "wins; Claude Code drops this copy silently"))
		default:
			names.Claim(top, skill.Name, skill)
			files.Claim(top, skill.RealPath, skill)
		}
	}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		// A name in the frontmatter gives way to a skill that has it as its own.
		skill.Aliases = slices.DeleteFunc(skill.Aliases, func(alias string) bool {
			return skill.Source != evidence.SourcePlugin && names.Of("", alias) != nil
		})
	}
}

// addStrays adds the skills that --add-dir, --plugin-dir or the like gave some session.
func (d *discovery) addStrays() {
	for _, path := range d.search.Strays(&d.inventory) {
		if d.inventory.InRoot(path) || evidence.Within(path, d.pluginsDir()) {
			continue // a superseded version of a plugin
		}
		dir := discover.DirAbove(path, ".claude/skills")
		skill := d.search.AddStray(&d.inventory, d, path, dir)
		if plugin := discover.DirAbove(path, "skills"); dir == "" && plugin != "" {
			if p := folderPlugin(plugin, inlineMarket, evidence.Root{}); p.manifest.exists() {
				skill.Source, skill.Name = evidence.SourcePlugin, p.name+":"+skill.Name
			}
		}
		const why = "It lies outside Claude Code's skill folders, and loads only in sessions that add its folder, as --add-dir does."
		skill.AddObstacle(discover.Outside(path, why, filepath.Join(d.home, "skills")))
	}
}

// applySettings judges a project's skills by that project's settings, and all others by the current ones.
func (d *discovery) applySettings(here layers.Stack) {
	byProject := map[string]*switches{"": switchesIn(here)}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if byProject[skill.Project] == nil {
			place := d.search.Projects.Locate(skill.Project)
			if j := slices.IndexFunc(d.starts, func(p workdir.Place) bool { return p.Project == skill.Project }); j >= 0 {
				place = d.starts[j]
			}
			byProject[skill.Project] = switchesIn(d.settingsAt(place))
		}
		byProject[skill.Project].apply(skill)
	}
}

func (d *discovery) readLedger() {
	text, err := disk.ReadFile(d.statePath())
	if err != nil {
		d.addProblem(d.statePath(), err)
	}
	d.inventory.Ledger = map[string]evidence.LedgerEntry{}
	for name, entry := range gjson.Get(text, "skillUsage").ForEach {
		d.inventory.Ledger[jsonl.Keep(name)] = evidence.LedgerEntry{Count: int(entry.Get("usageCount").Int()), Last: jsonl.Time(entry.Get("lastUsedAt"))}
	}
}
