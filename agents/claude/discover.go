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
	// state is the text of the client's own bookkeeping.
	state func() string
	// layers has the settings files read so far, by path.
	layers map[string]*layers.Layer
	// starts has the place from which each project is judged: the current folder
	// for its own project, and the top of the checkout for the others.
	starts []workdir.Place
	// synced are the files in the folder that the client fills from the user's account.
	synced []skillfile.Found
	// folderPlugins are the plugins that lie in a skills folder, with no install record.
	folderPlugins []*plugin
	// pluginHooks are the hook files of the enabled plugins, which are laid out as settings are.
	pluginHooks layers.Stack
}

func (a *Agent) discovery(search *discover.Search) *discovery {
	d := &discovery{Agent: a, search: search, layers: map[string]*layers.Layer{}}
	invalid := func(error) error { return errors.New("it is not valid JSON, so Claude Code ignores it") }
	d.settings = discover.JSONFiles{Inventory: &d.inventory, Format: edit.JSON, Invalid: invalid}
	d.managed = sync.OnceValue(d.managedSettings)
	d.state = sync.OnceValue(func() string {
		text, err := disk.ReadFile(a.statePath())
		if err != nil {
			d.addProblem(a.statePath(), err)
		}
		return text
	})
	return d
}

// Discover implements agents.Agent. Roots are added in order of precedence.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := a.discovery(search)
	d.inventory.Planned = search.Planned
	d.inventory.Bundled = append(bundledNames(), unlistedNames()...)
	d.findStarts()

	d.addSkills(evidence.Root{Path: filepath.Join(managedDir(), ".claude", "skills"), Source: evidence.SourceAdmin})
	d.addSkills(evidence.Root{Path: filepath.Join(a.home, "skills"), Source: evidence.SourceUser})
	d.eachProjectRoot("skills", evidence.SourceProject, d.addSkills)
	firstCommand := len(d.inventory.Skills)
	d.addCommands(evidence.Root{Path: managedDir() + commandsFolder, Source: evidence.SourceAdmin})
	d.addCommands(evidence.Root{Path: filepath.Join(a.home, "commands"), Source: evidence.SourceCommand})
	d.eachProjectRoot("commands", evidence.SourceCommand, d.addCommands)
	d.addExtraDirCommands()
	sortByName(d.inventory.Skills[firstCommand:], func(s *evidence.Skill) string { return s.Name })
	here := d.settingsAt(search.Here())
	d.addWorkflows()
	d.addPlugins()
	d.keepReservedNames(here)
	d.addSynced(here)
	d.ignorePaths()
	d.holdBackUntrusted()
	d.shadow(d.inventory.Skills, d.builtInNames(here))
	d.addNested()
	d.addStrays()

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
	for i, start := range d.starts {
		dirs := start.Ancestors()
		for dir := start.Dir; start.Worktree == "" && !disk.SameDir(dir, d.env.Home) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			dirs = append(dirs, dir)
		}
		for _, root := range d.search.ProjectRoots(dirs, d.env.Home, ".claude/"+name) {
			root.Source = source
			add(root)
		}
		if i == 0 && start.Worktree != "" && start.Worktree != start.Project {
			d.addMainCheckoutRoot(filepath.Join(".claude", name), source, add)
		}
	}
}

// addMainCheckoutRoot is for a session in a linked worktree. That gets the main checkout's
// skills or commands if it has no such folder of its own, and never its workflows.
func (d *discovery) addMainCheckoutRoot(folder string, source evidence.Source, add func(evidence.Root)) {
	here, first := d.search.Here(), len(d.inventory.Skills)
	root := evidence.Root{Path: filepath.Join(here.Project, folder), Source: source, Project: here.Project, Dir: here.Project}
	if !disk.IsDir(root.Path) || disk.SameDir(here.Project, d.env.Home) {
		return
	}
	add(root)
	own := filepath.Join(here.Worktree, folder)
	why := fmt.Sprintf("It lies in the main checkout, and a worktree with a %s of its own loads only that.", folder)
	if source == evidence.SourceWorkflow {
		why = "It lies in the main checkout, whose workflows a worktree does not load."
	} else if !disk.Exists(own) {
		return
	}
	for i := first; i < len(d.inventory.Skills); i++ {
		d.inventory.Skills[i].AddObstacle(evidence.Obstacle{
			Cause: evidence.OtherProject, Effect: evidence.Conditional, File: d.inventory.Skills[i].Path,
			Evidence: why, Fix: fmt.Sprintf("Commit it to this worktree's branch, or link it into %s.", own),
		})
	}
}

func (d *discovery) addProblem(path string, err error) { discover.AddProblem(&d.inventory, path, err) }

func (d *discovery) addSkills(root evidence.Root) {
	if d.inventory.HasRoot(root.Path) {
		return
	}
	d.inventory.Roots = append(d.inventory.Roots, root)
	found := d.search.Walk(root.Path, layout, d.addProblem)
	if root.Source == evidence.SourceUser {
		found = d.setAsideSynced(root.Path, found)
	}
	if root.Source == evidence.SourceUser || root.Source == evidence.SourceProject {
		first := len(d.folderPlugins)
		d.findFolderPlugins(root)
		for _, p := range d.folderPlugins[first:] {
			p.obstacles = append(p.obstacles, d.projectPluginConditions(p)...)
		}
		// A SKILL.md at the top of such a plugin stays an ordinary skill.
		found = slices.DeleteFunc(found, func(f skillfile.Found) bool {
			return f.Depth > 1 && slices.ContainsFunc(d.folderPlugins, func(p *plugin) bool { return evidence.Within(f.Path, p.dir) })
		})
	}
	// The order decides who keeps a description when the listing is over budget, and which of two links loads.
	sortByName(found, func(f *skillfile.Found) string { return filepath.Base(filepath.Dir(f.Path)) })
	refuseReserved(d.search.Add(&d.inventory, d, root, found))
}

func (d *discovery) addCommands(root evidence.Root) {
	if !d.inventory.HasRoot(root.Path) {
		d.inventory.Roots = append(d.inventory.Roots, root)
		skills := d.loadCommands(root)
		for i := range skills {
			skills[i].Aliases = nil // only a plugin's command takes a name from its frontmatter
		}
		refuseReserved(skills)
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
	found, base, problems := commandFiles(root.Path)
	d.inventory.Problems = append(d.inventory.Problems, problems...)
	skills := d.search.Add(&d.inventory, d, root, found)
	for i := range skills {
		skills[i].Name = cmp.Or(commandName(&skills[i], base), skills[i].Name)
	}
	return skills
}

// commandName is empty for a SKILL.md in the base itself.
func commandName(command *evidence.Skill, base string) string {
	name := strings.TrimSuffix(cmp.Or(command.Folder(), command.Path), ".md")
	return strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name, base), "/"), "/", ":")
}

// commandFiles lists the commands at or below a path, and returns the folder at which their names start.
func commandFiles(path string) (found []skillfile.Found, base string, problems []evidence.Problem) {
	isCommand := func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }
	if isCommand(path) && disk.Exists(path) {
		return []skillfile.Found{{Path: path}}, filepath.Dir(path), nil
	}
	files, problems := logfile.FindFiles(path, isCommand, func(name string) bool { return name == "node_modules" })
	// A folder with a SKILL.md, in any case, is one skill, and its other files are references.
	mains := map[string]string{}
	for _, file := range files {
		if strings.EqualFold(filepath.Base(file.Key), evidence.SkillFile) {
			mains[filepath.Dir(file.Key)] = file.Key
		}
	}
	for _, file := range files {
		if main := mains[filepath.Dir(file.Key)]; main == file.Key || main == "" || !strings.HasSuffix(file.Key, ".md") {
			found = append(found, skillfile.Found{Path: file.Key})
		}
	}
	slices.SortFunc(found, func(a, b skillfile.Found) int { return strings.Compare(a.Path, b.Path) })
	return found, path, problems
}

// ignorePaths lifts the condition of the frontmatter's paths from commands and from what plugins bring, where it does nothing.
func (d *discovery) ignorePaths() {
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; isOwnCommand(skill) || skill.Source == evidence.SourcePlugin {
			skill.Obstacles = slices.DeleteFunc(skill.Obstacles, func(o evidence.Obstacle) bool { return o.Fix == fixPaths })
		}
	}
}

// shadow marks each skill that loses its name, or its file, to one found before it. Taken are the names that none may have as its second.
func (d *discovery) shadow(skills []evidence.Skill, taken []string) {
	here := d.search.Here()
	// The user gets the first skill of a name, and the model the first that it may call.
	names, callable, files := discover.Winners{Here: cmp.Or(here.Worktree, here.Project)}, discover.Winners{}, discover.Winners{}
	callable.Here, files.Here = names.Here, names.Here
	// Another worktree's copy is the same skill, not a rival.
	scope := func(skill *evidence.Skill) string {
		if d.inScopeHere(skill) && skill.Project != "" {
			return names.Here
		}
		return cmp.Or(d.search.Projects.Locate(skill.Dir).Worktree, skill.Project)
	}
	// The client hands out second names before it drops the losers of a name, so those ask for one too.
	var loaded []*evidence.Skill
	for i := range skills {
		skill := &skills[i]
		if !skill.Loads() {
			continue
		}
		top, rivals := scope(skill), &callable
		if skill.Has(evidence.Unlisted) {
			rivals = &names
		}
		switch named, linked := rivals.Of(top, skill.Name), files.Of(top, skill.RealPath); {
		case linked != nil && linked.Source != evidence.SourcePlugin && skill.Source != evidence.SourcePlugin:
			o := names.Shadowed(skill, linked, "")
			o.Evidence = fmt.Sprintf("It is the same file as the %s skill %s, and Claude Code loads a file once.", linked.Source, linked.Name)
			o.Fix = "Remove one of the two links."
			skill.AddObstacle(o)
			continue
		case named != nil:
			skill.AddObstacle(names.Shadowed(skill, named, "wins; Claude Code drops this copy silently"))
		default:
			if !skill.Has(evidence.Conditional) {
				names.Claim(top, skill.Name, skill)
			}
			if !skill.Has(evidence.Conditional, evidence.Unlisted) {
				callable.Claim(top, skill.Name, skill)
			}
		}
		files.Claim(top, skill.RealPath, skill)
		loaded = append(loaded, skill)
	}
	// A second name gives way to whatever has it as its own, and to an earlier skill's second name.
	for _, skill := range loaded {
		ask := func(scope, alias string) *evidence.Skill { return names.Claim(scope, alias, skill) }
		if skill.Has(evidence.Conditional) {
			ask = names.Of
		}
		lost := func(alias string) bool { return slices.Contains(taken, alias) || ask(scope(skill), alias) != nil }
		if skill.Source != evidence.SourcePlugin {
			skill.Aliases = slices.DeleteFunc(skill.Aliases, lost)
		} else if alias := secondName(skill); alias != "" && lost(alias) {
			skill.Aliases = skill.Aliases[len(skill.Aliases)-1:]
		}
	}
}

// inScopeHere reports whether a session in the current folder reads the folder that a skill lies in.
func (d *discovery) inScopeHere(skill *evidence.Skill) bool {
	here := d.search.Here()
	if skill.Project == "" || skill.Dir == "" {
		return skill.Project == "" || skill.Project == here.Project
	}
	if skill.Dir == here.Project && here.Worktree != here.Project {
		return !skill.Has(evidence.Conditional)
	}
	return evidence.Within(here.Dir, skill.Dir) && (here.Worktree == "" || evidence.Within(skill.Dir, here.Worktree))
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

// applySettings judges the skills of a session here by the current settings, and all others by their project's.
func (d *discovery) applySettings(here layers.Stack) {
	byProject := map[string]*switches{"": switchesIn(here)}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if d.inScopeHere(skill) {
			byProject[""].apply(skill)
			continue
		}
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
	d.inventory.Ledger = map[string]evidence.LedgerEntry{}
	for name, entry := range gjson.Get(d.state(), "skillUsage").ForEach {
		d.inventory.Ledger[jsonl.Keep(name)] = evidence.LedgerEntry{Count: int(entry.Get("usageCount").Int()), Last: jsonl.Time(entry.Get("lastUsedAt"))}
	}
}
