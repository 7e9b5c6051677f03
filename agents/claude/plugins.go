package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/wording"
)

// folderMarket is the marketplace of a plugin that lies in a skills folder.
const folderMarket = "@skills-dir"

// plugin is one that the client would load if it is enabled.
type plugin struct {
	// key is name@marketplace.
	key, dir string
	// declared is what its marketplace entry says of it.
	declared gjson.Result
	// installed is when this version arrived.
	installed time.Time
	// root is the skills folder that it lies in, if it does.
	root evidence.Root
}

func (d *discovery) manifest(dir string) gjson.Result {
	return gjson.Parse(d.settings.Text(manifestPath(dir)))
}

func (d *discovery) findFolderPlugins(root evidence.Root) {
	entries, _ := reach.ReadDir(root.Path) // the walk for skills has reported any error
	// Nearly all are plain skills, and a stat rules them out faster than an attempt to read.
	plain := make([]bool, len(entries))
	parallel.For(len(entries), func(i int) {
		_, err := reach.Stat(root.Path + "/" + entries[i].Name() + "/.claude-plugin")
		plain[i] = skillfile.Absent(err)
	})
	for i, entry := range entries {
		if plain[i] {
			continue
		}
		dir := filepath.Join(root.Path, entry.Name())
		if manifest := d.manifest(dir); manifest.Exists() {
			d.folderPlugins = append(d.folderPlugins, plugin{key: cmp.Or(manifest.Get("name").Str, entry.Name()) + folderMarket, dir: dir, root: root})
		}
	}
}

func (d *discovery) addPlugins() {
	enabled := d.settingsAt(d.search.Here()).Entries("enabledPlugins")
	for _, p := range append(d.installedPlugins(), d.folderPlugins...) {
		first := len(d.inventory.Skills)
		manifest := d.manifest(p.dir)
		direct := d.loadPlugin(p, manifest)
		key, _, _ := strings.Cut(p.key, "@")
		prefix := cmp.Or(manifest.Get("name").Str, key) + ":"
		off, isOff := d.switchedOff(p, enabled[p.key])
		if !isOff {
			d.noteHooks(p, manifest)
		}
		for i := first; i < len(d.inventory.Skills); i++ {
			skill := &d.inventory.Skills[i]
			addPluginPrefix(skill, p, prefix, slices.Contains(direct, skill.Path))
			requireDescription(skill)
			if isOff {
				skill.AddObstacle(off)
			}
		}
	}
	// Switched-off plugins and old versions leave files that logs name; they are all of this kind.
	d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: d.pluginsDir(), Source: evidence.SourcePlugin})
}

// loadPlugin adds a plugin's commands and then its skills, which is their precedence.
// It returns the skill files that were named one by one, and not found in a folder of skills.
func (d *discovery) loadPlugin(p plugin, manifest gjson.Result) (direct []string) {
	listed := func(key string) (paths []string) {
		for _, value := range append(manifest.Get(key).Array(), p.declared.Get(key).Array()...) {
			if value.Str != "" {
				paths = append(paths, filepath.Join(p.dir, value.Str))
			}
		}
		return paths
	}
	commands := listed("commands")
	if len(commands) == 0 {
		commands = []string{filepath.Join(p.dir, "commands")}
	}
	for _, path := range commands {
		d.loadCommands(evidence.Root{Path: path, Source: evidence.SourcePlugin})
	}

	usual, dirs := filepath.Join(p.dir, "skills"), listed("skills")
	chosen := len(dirs) > 0
	switch {
	case chosen && p.sharesFolder():
	case disk.IsDir(usual):
		dirs = append(dirs, usual)
	case !chosen && disk.Exists(filepath.Join(p.dir, evidence.SkillFile)):
		dirs = []string{p.dir}
	}
	var found []skillfile.Found
	for _, dir := range dirs {
		if file := filepath.Join(dir, evidence.SkillFile); !disk.Exists(file) {
			found = append(found, skillfile.Walk(dir, layout, d.addProblem)...)
		} else if dir != p.dir || p.root.Path == "" {
			found = append(found, skillfile.Found{Path: file})
			if !slices.Contains(dirs, filepath.Dir(dir)) {
				direct = append(direct, file)
			}
		}
	}
	// A manifest may list a skill that the default folder has too, or has too deep.
	slices.SortStableFunc(found, func(a, b skillfile.Found) int { return cmp.Or(strings.Compare(a.Path, b.Path), int(a.Fault-b.Fault)) })
	found = slices.CompactFunc(found, func(a, b skillfile.Found) bool { return a.Path == b.Path })
	if chosen {
		// An author who lists skills has left the deeper ones out on purpose.
		found = slices.DeleteFunc(found, func(f skillfile.Found) bool { return f.Fault == skillfile.TooDeep })
	}
	d.search.Add(&d.inventory, d, evidence.Root{Path: usual, Source: evidence.SourcePlugin}, found)
	if !evidence.Within(p.dir, d.pluginsDir()) {
		d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: p.dir, Source: evidence.SourcePlugin, Project: p.root.Project})
	}
	return direct
}

// sharesFolder reports whether the plugin is its marketplace's whole folder, of which it has only the skills that its entry lists.
func (p plugin) sharesFolder() bool {
	source := cmp.Or(p.declared.Get("source").Str, p.declared.Get("relativeSource").Str)
	return p.declared.Get("skills").Exists() && source != "" && filepath.Clean(source) == "."
}

// addPluginPrefix gives a skill its plugin's prefix. The bare name still calls it. A skill that
// the plugin names directly goes by its frontmatter, and any other by its folder.
func addPluginPrefix(skill *evidence.Skill, p plugin, prefix string, direct bool) {
	var given string
	if len(skill.Aliases) > 0 {
		given = strings.TrimPrefix(skill.Aliases[0], prefix)
	}
	if skill.Folder() == p.dir {
		skill.Name = strings.TrimSuffix(prefix, ":") // its folder is named after a version
	}
	if direct {
		skill.Name, given = cmp.Or(given, skill.Name), ""
	}
	if skill.Folder() != "" {
		skill.Name = strings.Map(safeInName, skill.Name)
	}
	skill.Aliases = []string{skill.Name}
	if given != "" {
		group := skill.Name[:strings.LastIndexByte(skill.Name, ':')+1]
		skill.Aliases = []string{prefix + group + given, given, skill.Name}
	}
	skill.Name, skill.Plugin, skill.Installed = prefix+skill.Name, p.key, p.installed
	skill.Project, skill.Dir = p.root.Project, p.root.Dir
	skill.Description = strings.ReplaceAll(strings.ReplaceAll(skill.Description, "«", "“"), "»", "”")
}

func safeInName(r rune) rune {
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '_' || r == ':' {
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

// switchedOff says why a plugin is not enabled in the current project, if it is not.
func (d *discovery) switchedOff(p plugin, state layers.Setting) (evidence.Obstacle, bool) {
	if state.Bool() || state.Layer == nil && strings.HasSuffix(p.key, folderMarket) {
		return evidence.Obstacle{}, false
	}
	fix := fmt.Sprintf("Run `claude plugin enable %s`.", wording.ShellQuote(p.key))
	o := evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: d.settingsPath(),
		Evidence: fmt.Sprintf("The plugin %s is installed, but no settings file has it under enabledPlugins.", p.key), Fix: fix,
	}
	if state.Layer != nil {
		o = state.Obstacle(evidence.TurnedOff, evidence.Disabled, fmt.Sprintf("enabledPlugins sets %q to false", p.key), "Set it to true there.")
	}
	for _, other := range d.starts[1:] {
		if o.Project == "" && d.settingsAt(other).Entries("enabledPlugins")[p.key].Bool() {
			o.Cause, o.Effect, o.Project = evidence.OtherProject, evidence.Conditional, d.search.Here().Project
			o.Evidence = fmt.Sprintf("The plugin %s is enabled in %s, and not in this project.", p.key, other.Project)
		}
	}
	return o, true
}

func manifestPath(dir string) string { return filepath.Join(dir, ".claude-plugin", "plugin.json") }
