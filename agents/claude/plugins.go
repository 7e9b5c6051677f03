package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/wording"
)

// plugins returns the plugins of every source in the client's order, each with what keeps it out.
func (d *discovery) plugins() []*plugin {
	here := d.settingsAt(d.search.Here())
	all, enabled := slices.Concat(d.inlinePlugins(), withAdded(d.marketPlugins(here), d.search.Adding), d.folderPlugins, d.syncedPlugins(here)), here.Entries("enabledPlugins")
	// idle has the plugins that are off, and still keep their name from those in a skills folder.
	idle := map[*plugin]bool{}
	for _, p := range all {
		if p.manifest.exists() {
			discover.NoteSettings(&d.inventory, p.manifest.path, p.manifest.modified)
		}
		off := d.switchedOff(p, enabled[p.key])
		if fault := p.refusal(); fault != nil {
			p.obstacles = append(p.obstacles, p.forUser(*fault))
		}
		if off != nil {
			idle[p] = p.loads() && (p.inSkillsFolder() || p.installedHere && enabled[p.key].Layer != nil)
			// Its faults harm nobody while it is off everywhere.
			for i := 0; i < len(p.obstacles) && off.Effect == evidence.Disabled; i++ {
				p.obstacles[i].Effect = evidence.Disabled
			}
			p.obstacles = slices.Insert(p.obstacles, 0, *off)
		}
	}
	settleNames(all, idle)
	for unmet := true; unmet; {
		unmet = slices.ContainsFunc(all, func(p *plugin) bool { return p.loads() && p.lacksDependency(all) })
	}
	return all
}

// loads reports whether a session that starts here gets the plugin.
func (p *plugin) loads() bool {
	return !slices.ContainsFunc(p.obstacles, func(o evidence.Obstacle) bool { return o.Effect != evidence.Degraded })
}

// switchedOff says why a plugin is not enabled in the current project, or is nil.
func (d *discovery) switchedOff(p *plugin, state layers.Setting) *evidence.Obstacle {
	byDefault := p.market == nil && p.manifest.fields["defaultEnabled"].Type != gjson.False
	if p.added || state.Type == gjson.True || state.Layer == nil && byDefault {
		return nil
	}
	o := evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: d.settingsPath(),
		Evidence: fmt.Sprintf("The plugin %s is installed, but no settings file has it under enabledPlugins.", p.key),
		Fix:      fmt.Sprintf("Run `%s`.", pluginCommand("enable", p.key)),
	}
	switch project := p.record.Get("projectPath").Str; {
	case state.Layer != nil:
		o = state.Obstacle(evidence.TurnedOff, evidence.Disabled, fmt.Sprintf("enabledPlugins sets %q to %s", p.key, wording.OneLine(state.Raw)), "Set it to true there.")
	case p.market == nil:
		o.File, o.Evidence = p.manifest.path, fmt.Sprintf("The plugin %s has defaultEnabled set to false, and no settings file enables it.", p.key)
	case !d.applies(p.record):
		o.Cause, o.File, o.Command = evidence.OtherProject, d.recordsPath(), pluginCommand("install", p.key)
		o.Evidence, o.Fix = fmt.Sprintf("The plugin %s is installed for another project, %s.", p.key, project), "Install it for every project, or with --scope project for this one."
	}
	for _, other := range d.starts[1:] {
		if o.Project == "" && p.root.Project == "" && d.settingsAt(other).Entries("enabledPlugins")[p.key].Bool() {
			o.Cause, o.Effect, o.Project = evidence.OtherProject, evidence.Conditional, d.search.Here().Project
			o.Evidence = fmt.Sprintf("The plugin %s is enabled in %s, and not in this project.", p.key, other.Project)
		}
	}
	if o.Cause == evidence.TurnedOff {
		o = discover.Switchable(o, p.key)
	}
	return &o
}

func pluginCommand(args ...string) string {
	return wording.ShellCommand(append([]string{"claude", "plugin"}, args...)...)
}

// settleNames keeps out each plugin whose name an earlier one has. Those of marketplaces may share a name, and so may those of the variable.
func settleNames(all []*plugin, idle map[*plugin]bool) {
	for i, p := range all {
		at := slices.IndexFunc(all[:i], func(winner *plugin) bool {
			share := winner.market != nil && p.market != nil || strings.HasSuffix(p.key, inlineMarket)
			return winner.name == p.name && !share && (winner.loads() || idle[winner] && p.inSkillsFolder()) &&
				(winner.root.Project == "" || winner.root.Project == p.root.Project)
		})
		if at < 0 || !p.loads() {
			continue
		}
		winner := all[at]
		outcome, fix := "loads only that one", "Switch off the one that you do not want, with `claude plugin disable`."
		if idle[winner] {
			outcome = "keeps the name for that one even while it is off"
		}
		if p.inSkillsFolder() {
			fix = "Remove the one that you do not want, or change the name in this one's plugin.json."
		}
		p.obstacles = append(p.obstacles, evidence.Obstacle{
			Cause: evidence.ShadowedBy, Effect: evidence.Shadowed, File: winner.dir, Fix: fix,
			Untested: p.synced() || slices.ContainsFunc(winner.obstacles, func(o evidence.Obstacle) bool { return o.Untested }),
			Evidence: fmt.Sprintf("The plugin %s at %s has the same name as %s, and Claude Code %s.", winner.key, winner.dir, p.key, outcome),
		})
	}
}

func (p *plugin) inSkillsFolder() bool { return p.root.Path != "" }

// declaration is the file that says what the plugin depends on.
func (p *plugin) declaration() *object {
	if p.manifest.exists() {
		return &p.manifest
	}
	return &p.entry
}

// dependency returns the key that an item of the plugin's dependencies names, and the plugins that could serve as that.
func (p *plugin) dependency(value gjson.Result, all []*plugin) (key string, named []*plugin) {
	key, _, _ = strings.Cut(cmp.Or(value.Str, value.Get("name").Str), "@^")
	if market := value.Get("marketplace").Str; market != "" {
		key += "@" + market
	} else if p.market != nil && !strings.Contains(key, "@") {
		key += "@" + p.market.name
	}
	name, _, _ := strings.Cut(key, "@")
	return key, slices.DeleteFunc(slices.Clone(all), func(other *plugin) bool {
		return other.key != key && other.key != name+inlineMarket && !strings.HasPrefix(other.key, key+"@")
	})
}

// dependsOn lists the keys of the installed plugins that it depends on.
func (p *plugin) dependsOn(all []*plugin) (keys []string) {
	for _, value := range p.declaration().fields["dependencies"].Array() {
		_, named := p.dependency(value, all)
		for _, other := range named {
			keys = append(keys, other.key)
		}
	}
	return keys
}

// lacksDependency keeps the plugin out if one that it depends on does not load, and reports whether it did.
func (p *plugin) lacksDependency(all []*plugin) bool {
	declaring := p.declaration()
	for _, value := range declaring.fields["dependencies"].Array() {
		key, named := p.dependency(value, all)
		if slices.ContainsFunc(named, (*plugin).loads) || strings.HasSuffix(key, "@builtin") {
			continue
		}
		o := declaring.fault(value, "", "Install that plugin.")
		o.Cause, o.Effect, o.Command, o.Untested = evidence.Gated, evidence.Disabled, pluginCommand("install", key), p.synced()
		o.Evidence = fmt.Sprintf("The plugin %s depends on %s, which is not installed.", p.key, key)
		if len(named) > 0 {
			cause := named[0].obstacles[0]
			o.Evidence = fmt.Sprintf("The plugin %s depends on %s, which does not load. %s", p.key, key, cause.Evidence)
			o.Fix, o.Command = cause.Fix, cause.Command
			if cause.Cause == evidence.TurnedOff {
				o.Fix, o.Command = "Enable that plugin.", pluginCommand("enable", named[0].key)
			}
		}
		p.obstacles = append(p.obstacles, o)
		return true
	}
	return false
}

// forUser rewords a fault's fix for one who has installed the plugin, and may not edit it.
func (p *plugin) forUser(fault evidence.Obstacle) evidence.Obstacle {
	if !p.managed {
		return fault
	}
	fault.Fix, fault.Untested = "Pass this on to the plugin's author, and update the plugin once it is done: "+fault.Fix, fault.Untested || p.synced()
	fault.NamesAuthor = true
	if fault.Effect == evidence.Rejected && p.refusal() != nil {
		if offered := p.offered(); offered != nil && offered.refusal() == nil {
			fault.Fix, fault.Command = p.update(offered)
			fault.Evidence += " The marketplace's copy does not have this fault."
		}
	}
	return fault
}

// addPlugins adds the commands of all plugins and then their skills, which is their precedence.
func (d *discovery) addPlugins() {
	first := len(d.inventory.Skills)
	var commands, skills []evidence.Skill
	plugins := d.plugins()
	d.addExtras(plugins)
	files := d.skillFilesOf(plugins)
	for n, p := range plugins {
		if p.loads() {
			d.pluginHooks = append(d.pluginHooks, p.hooks...)
		}
		own := d.pluginCommands(p)
		commands, skills = append(append(commands, d.pluginWorkflows(p)...), own...), append(skills, d.pluginSkills(p, files[n], own)...)
		d.inventory.Skills = d.inventory.Skills[:first]
		if p.dir == "" && p.obstacles[0].Cause != evidence.TurnedOff && p.obstacles[0].Cause != evidence.OtherProject {
			d.inventory.Problems = append(d.inventory.Problems, evidence.Problem{Path: p.obstacles[0].File, Message: p.obstacles[0].Evidence})
		} else if p.dir != "" && !evidence.Within(p.dir, d.pluginsDir()) {
			d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: p.dir, Source: evidence.SourcePlugin, Project: p.root.Project})
		}
		// The switch of a plugin in a skills folder also covers the ordinary skill at its top.
		for i := 0; i < first && p.inSkillsFolder() && !p.loads(); i++ {
			if skill, off := &d.inventory.Skills[i], p.obstacles[0]; skill.Folder() == p.dir && off.Cause == evidence.TurnedOff && off.File != p.manifest.path {
				skill.Plugin = p.key
				skill.AddObstacle(off)
			}
		}
	}
	d.inventory.Skills = append(append(d.inventory.Skills, commands...), skills...)
	// Switched-off plugins and old versions leave files that logs name; they are all of this kind.
	d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: d.pluginsDir(), Source: evidence.SourcePlugin})
}

func (d *discovery) pluginCommands(p *plugin) (commands []evidence.Skill) {
	for _, at := range p.commands {
		var found []evidence.Skill
		switch content := at.fields.Get("content").Str; {
		case at.fault != nil || at.name != "" && disk.IsDir(at.path):
		case content != "":
			skill := d.Load(skillfile.New(at.path, content))
			skill.Source, skill.Version = evidence.SourcePlugin, "" // its file is no skill file
			found = []evidence.Skill{skill}
		default:
			found = slices.DeleteFunc(d.loadCommands(evidence.Root{Path: at.path, Source: evidence.SourcePlugin}), func(skill evidence.Skill) bool {
				return slices.ContainsFunc(commands, func(known evidence.Skill) bool { return known.Path == skill.Path })
			})
			sortCommands(found)
		}
		for _, skill := range found {
			skill.Name = cmp.Or(at.name, skill.Name)
			if given := at.fields.Get("description").Str; given != "" {
				skill.Description, skill.Undescribed = given, false
			}
			if fault := p.misplaced(skillFile{Found: skillfile.Found{Path: skill.Path, RealPath: skill.RealPath}}); fault != nil && skill.Version != "" {
				skill.AddObstacle(p.forUser(*fault))
			}
			p.adopt(&skill)
			commands = append(commands, skill)
		}
	}
	return commands
}

// sortCommands sorts by path, and then moves the commands of each folder up to the first of them.
func sortCommands(commands []evidence.Skill) {
	sortByName(commands, func(s *evidence.Skill) string { return s.Path })
	first := map[string]int{}
	for i := range slices.Backward(commands) {
		first[filepath.Dir(commands[i].Path)] = i
	}
	slices.SortStableFunc(commands, func(a, b evidence.Skill) int { return first[filepath.Dir(a.Path)] - first[filepath.Dir(b.Path)] })
}

// skillFilesOf finds the skill files of each plugin, on all processors.
func (d *discovery) skillFilesOf(plugins []*plugin) [][]skillFile {
	files, failed := make([][]skillFile, len(plugins)), make([]evidence.Inventory, len(plugins))
	parallel.For(len(plugins), func(i int) {
		files[i] = plugins[i].skillFiles(func(path string, err error) { discover.AddProblem(&failed[i], path, err) })
	})
	for i := range failed {
		d.inventory.Problems = append(d.inventory.Problems, failed[i].Problems...)
	}
	return files
}

// pluginSkills leaves out the files that the plugin has as commands already.
func (d *discovery) pluginSkills(p *plugin, all []skillFile, commands []evidence.Skill) (skills []evidence.Skill) {
	files, found := map[string]skillFile{}, []skillfile.Found{}
	for _, f := range all {
		files[f.Path], found = f, append(found, f.Found)
	}
	for _, skill := range d.search.Add(&d.inventory, d, evidence.Root{Source: evidence.SourcePlugin}, found) {
		fault := p.misplaced(files[skill.Path])
		if fault != nil {
			// The usual advice is to move the file.
			skill.Obstacles = slices.DeleteFunc(slices.Clone(skill.Obstacles), func(o evidence.Obstacle) bool { return o.Cause == evidence.WrongLayout })
			skill.AddObstacle(p.forUser(*fault))
		}
		p.rename(&skill, files[skill.Path].direct)
		p.adopt(&skill)
		if !slices.ContainsFunc(commands, func(c evidence.Skill) bool { return c.Path == skill.Path && (fault != nil || c.Name == skill.Name) }) {
			skills = append(skills, skill)
		}
	}
	return skills
}

// rename gives a skill the name that it has within the plugin: its frontmatter's if the plugin names it directly,
// and otherwise its folder's. Unlike a command's, it has only plain characters.
func (p *plugin) rename(skill *evidence.Skill, direct bool) {
	name := skill.Name
	if direct && len(skill.Aliases) > 0 {
		name = strings.TrimPrefix(skill.Aliases[0], p.name+":")
	}
	skill.Name = strings.Map(safeInName, name)
	if skill.Name != name && len(skill.Aliases) == 0 {
		// Load has left out a name that only repeats the folder's, and now that is a second one.
		text, _ := disk.ReadFile(skill.Path) // a file that cannot be read has its obstacle already
		if front, _, _ := readFrontmatter(skillfile.New(skill.Path, text)); front.Text("name") == name {
			skill.Aliases = []string{name}
		}
	}
}

// secondName returns the name with a prefix that a plugin's skill has from its frontmatter, if any. The other aliases are bare.
func secondName(skill *evidence.Skill) string {
	if len(skill.Aliases) > 1 {
		return skill.Aliases[0]
	}
	return ""
}

// adopt gives a skill the plugin's prefix and obstacles. The bare name still calls it.
func (p *plugin) adopt(skill *evidence.Skill) {
	prefix, group, given := p.name+":", skill.Name[:strings.LastIndexByte(skill.Name, ':')+1], ""
	if len(skill.Aliases) > 0 {
		given = strings.TrimPrefix(skill.Aliases[0], prefix+group)
	}
	skill.Aliases = []string{skill.Name}
	if given != "" && group+given != skill.Name {
		skill.Aliases = []string{prefix + group + given, given, skill.Name}
	}
	skill.Name, skill.Plugin, skill.Installed = prefix+skill.Name, p.key, p.installed
	skill.Project, skill.Dir = p.root.Project, p.root.Dir
	skill.Description = strings.ReplaceAll(strings.ReplaceAll(skill.Description, "«", "“"), "»", "”")
	requireDescription(skill)
	for _, o := range p.obstacles {
		skill.AddObstacle(o)
	}
}

func safeInName(r rune) rune {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '_' {
		return r
	}
	return '-'
}

// requireDescription takes a plugin's skill or command off the listing if its frontmatter does not describe it.
func requireDescription(skill *evidence.Skill) {
	if skill.Has(evidence.Rejected) || !skill.Undescribed {
		return
	}
	o := evidence.Obstacle{Cause: evidence.BadDescription, File: skill.Path, Line: 1, Fix: "Add a description to the frontmatter."}
	if lacking := skill.Obstacle(evidence.Degraded); lacking != nil {
		o, skill.Obstacles = *lacking, nil
	}
	o.Effect, o.Evidence = evidence.Unlisted, strings.TrimSpace(o.Evidence+" A plugin's skill without a description is not listed at all.")
	skill.AddObstacle(o)
}
