package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// plugin is a folder that the client takes for a plugin.
type plugin struct {
	// key is name@marketplace. Dir is empty for a plugin with no files on this machine.
	key, dir string
	// entry is what its marketplace says of it, or said when it was installed.
	entry object
	// bound is the folder that its links may not leave, if there is one.
	bound string
	// managed is set if its files are the client's copy, which an update replaces.
	managed bool
	// added is set for one that is only taken as installed.
	added bool
	// installedHere is set for a marketplace's plugin whose files need only be enabled to load in this project.
	installedHere bool
	// root is the skills folder that it lies in, if it does.
	root evidence.Root
	// market and record are set for a marketplace's plugin, and installed is when that version arrived.
	market    *market
	record    gjson.Result
	installed time.Time
	// obstacles hold for all its skills, and lie outside its own files.
	obstacles []evidence.Obstacle

	// The rest is set by inspect. Name is the prefix of its skills.
	name     string
	manifest object
	// faults are those of its own files, worded for their author.
	faults []evidence.Obstacle
	hooks  layers.Stack
	// skills and commands are the paths that it is read from.
	skills, commands []pluginPath
}

// pluginPath is a folder or a file that a plugin's skills or commands are read from.
type pluginPath struct {
	path string
	// name and fields are set for a command that a manifest defines by name.
	name   string
	fields gjson.Result
	// fault is why the client does not read it after all.
	fault *evidence.Obstacle
}

const refusesPlugin = "So Claude Code refuses the whole plugin."

// inspect reads the plugin's manifest and hooks as the client does.
func (p *plugin) inspect() {
	p.name, _, _ = strings.Cut(p.key, "@")
	if p.dir == "" {
		return
	}
	if p.bound != "" {
		p.bound = skillfile.RealPath(p.bound)
	}
	if p.manifest, p.faults = readObject(manifestPath(p.dir)); p.manifest.fields != nil {
		p.faults = append(p.manifest.check(manifestRules()), p.conflict()...)
	}
	p.faults = fatal(p.faults, refusesPlugin)
	if name := p.manifest.fields["name"]; isName(name) {
		p.name = name.Str
	}
	p.readHooks()
	p.findCommands()
	p.findSkills()
}

// refusal returns the fault for which the client refuses the plugin, or nil.
func (p *plugin) refusal() *evidence.Obstacle {
	return (&evidence.Skill{Obstacles: p.faults}).Obstacle(evidence.Rejected)
}

func (p *plugin) conflict() []evidence.Obstacle {
	for _, key := range []string{"skills", "commands", "agents", "hooks", "outputStyles"} {
		if p.entry.fields["strict"].Type == gjson.False && p.entry.has(key) {
			return []evidence.Obstacle{p.entry.fault(p.entry.fields["strict"],
				fmt.Sprintf(`the plugin's entry has "strict": false and names %s, while the plugin has a plugin.json too: the two manifests conflict`, key),
				`Remove "strict": false from the entry in marketplace.json.`)}
		}
	}
	return nil
}

// readHooks reads the hooks of the usual file, and those that the manifest has or names.
func (p *plugin) readHooks() {
	files := []string{filepath.Join(p.dir, "hooks", "hooks.json")}
	for _, value := range p.manifest.fields["hooks"].Array() {
		if value.IsObject() {
			p.addHooks(&p.manifest, value)
		} else if file := p.resolve(&p.manifest, "hooks", value); file.fault == nil && !slices.Contains(files, file.path) {
			files = append(files, file.path)
		}
	}
	for _, path := range files {
		file, faults := readObject(path)
		p.faults = append(p.faults, tolerated(faults, "So Claude Code loads the plugin without these hooks.")...)
		p.faults = append(p.faults, fatal(file.check([]rule{{key: "hooks", want: "an object with hooks by event", one: gjson.Result.IsObject}}), refusesPlugin)...)
		if file.fields != nil {
			p.addHooks(&file, file.fields["hooks"])
		}
	}
}

// addHooks checks an object that has hooks by event. A hooks file has that under "hooks", and a manifest
// has not, so authors often put the events at the wrong level.
func (p *plugin) addHooks(file *object, events gjson.Result) {
	hooks := file.child(events)
	faults := hooks.check(guardRules())
	for _, event := range guardEvents() {
		at, fix := file.fields[event], `Put the events inside an object named "hooks".`
		if file == &p.manifest {
			at, fix = events.Get("hooks."+event), `Put the events directly under "hooks", without a second "hooks".`
		}
		if len(at.Array()) > 0 {
			faults = append(faults, file.fault(at, fmt.Sprintf("the hooks for %s are at the wrong level", event), fix))
		}
	}
	p.faults = append(p.faults, fatal(faults, refusesPlugin)...)
	p.hooks = append(p.hooks, &layers.Layer{Path: file.path, Text: `{"hooks":` + cmp.Or(events.Raw, "{}") + "}"})
}

// resolve finds what a path in a manifest leads to. The client passes over a bad one, and loads the rest.
func (p *plugin) resolve(in *object, key string, value gjson.Result) pluginPath {
	found := pluginPath{path: filepath.Join(p.dir, value.Str)}
	var what, fix string
	switch {
	case !evidence.Within(found.path, p.dir) || disk.Exists(found.path) && p.leaves(skillfile.RealPath(found.path)):
		found.path, what, fix = "", "leaves the plugin's folder", "Move what it names into the plugin's folder, and correct the path."
	case !disk.Exists(found.path):
		found.path, what, fix = "", "leads nowhere", "Correct the path. It starts at the plugin's folder, and may have no wildcard or backslash."
	case key == "skills" && !disk.IsDir(found.path):
		what, fix = "names a file, and not a folder", fmt.Sprintf("Write the path as %q.", strings.TrimSuffix(value.Str, filepath.Base(value.Str)))
	default:
		return found
	}
	found.fault = new(in.fault(value, fmt.Sprintf("the path %s under %q %s", wording.Excerpt(value.Str, 80), key, what), fix))
	// A path that breaks a rule has its fault already.
	if isPath("")(value) {
		p.faults = append(p.faults, tolerated([]evidence.Obstacle{*found.fault}, "So Claude Code loads the plugin without it.")...)
	}
	return found
}

// leaves reports whether a path without links lies where the plugin's links may not lead.
func (p *plugin) leaves(realPath string) bool {
	return p.bound != "" && !evidence.Within(realPath, p.bound)
}

// listed returns the paths under a key of the manifest or of the entry.
func (p *plugin) listed(in *object, key string) (paths []pluginPath) {
	for name, value := range in.fields[key].ForEach {
		switch source := value.Get("source"); {
		case value.Str != "":
			paths = append(paths, p.resolve(in, key, value))
		case key == "commands" && isCommand(value):
			found := pluginPath{path: in.path}
			if source.Str != "" {
				found = p.resolve(in, key, source)
			} else if in == &p.entry {
				continue // an entry can add only files
			}
			found.name, found.fields = name.Str, value
			paths = append(paths, found)
		}
	}
	return paths
}

// findCommands takes the usual folder only if the manifest names no commands. Those of the entry add to either.
func (p *plugin) findCommands() {
	p.commands = slices.Concat(p.listed(&p.manifest, "commands"), p.listed(&p.entry, "commands"))
	if !p.manifest.has("commands") {
		p.commands = slices.Insert(p.commands, 0, pluginPath{path: filepath.Join(p.dir, "commands")})
	}
}

func (p *plugin) findSkills() {
	declared, usual := p.listed(&p.entry, "skills"), pluginPath{path: filepath.Join(p.dir, "skills")}
	p.skills = slices.Concat(p.listed(&p.manifest, "skills"), declared)
	source := cmp.Or(p.entry.fields["source"].Str, p.entry.fields["relativeSource"].Str)
	switch {
	case source != "" && filepath.Clean(source) == "." && slices.ContainsFunc(declared, func(at pluginPath) bool { return at.fault == nil }) &&
		!slices.ContainsFunc(declared, func(at pluginPath) bool { return at.path == p.dir }):
		// The plugin is its marketplace's whole folder, and has only the skills that its entry lists.
		p.skills = declared
	case disk.IsDir(usual.path):
		p.skills = slices.Insert(p.skills, 0, usual)
	case !p.manifest.has("skills") && !p.entry.has("skills") && disk.Exists(filepath.Join(p.dir, evidence.SkillFile)):
		p.skills = []pluginPath{{path: p.dir}}
	}
}

// skillFile is a file that is, or was meant to be, one of a plugin's skills.
type skillFile struct {
	skillfile.Found
	// direct is set if its own folder was named, and not a folder of skills.
	direct bool
	fault  *evidence.Obstacle
}

// skillFiles lists the plugin's skills in the client's order, and then the files that miss the layout.
func (p *plugin) skillFiles(onError func(string, error)) []skillFile {
	var files, missed []skillFile
	for _, at := range p.skills {
		own := filepath.Join(at.path, evidence.SkillFile)
		switch {
		case at.path == "" || at.fault != nil && !strings.HasSuffix(at.path, ".md"):
		case at.path == p.dir && p.inSkillsFolder(): // in a skills folder, a SKILL.md at the top stays an ordinary skill
		case at.fault != nil:
			missed = append(missed, skillFile{Found: skillfile.Found{Path: at.path}, direct: true, fault: at.fault})
		case !disk.Exists(own):
			found := skillfile.Walk(at.path, layout, onError)
			sortByName(found, func(f *skillfile.Found) string { return filepath.Dir(f.Path) })
			for _, f := range found {
				// An author who lists skills has left the deeper ones out on purpose.
				if f.Fault == skillfile.NoFault {
					files = append(files, skillFile{Found: f})
				} else if at.path != p.dir && (f.Fault != skillfile.TooDeep || !p.manifest.has("skills") && !p.entry.has("skills")) {
					missed = append(missed, skillFile{Found: f})
				}
			}
		default:
			files = append(files, skillFile{Found: skillfile.Found{Path: own}, direct: true})
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(append(files, missed...), func(f skillFile) bool {
		again := seen[f.Path]
		seen[f.Path] = true
		return again
	})
}

// misplaced is why the client misses a file in one of the plugin's folders of skills, or nil.
func (p *plugin) misplaced(f skillFile) *evidence.Obstacle {
	inPlugin := strings.TrimPrefix(f.Path, p.dir+"/")
	o := &evidence.Obstacle{Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: f.Path}
	switch {
	case f.fault != nil:
		return f.fault
	case f.Fault == skillfile.TooDeep:
		o.Evidence = fmt.Sprintf("It lies at %s in its plugin, deeper than Claude Code looks.", inPlugin)
		o.Fix = fmt.Sprintf(`Add %q to "skills" in plugin.json.`, "./"+filepath.Dir(inPlugin))
	case f.Fault == skillfile.Dangling:
		o.Evidence, o.Fix = "It is a link that leads nowhere.", "Put the skill itself in the plugin, in place of the link."
	case f.Fault != skillfile.NoFault:
		o.Evidence = fmt.Sprintf("It is the file %s of its plugin, and Claude Code looks for folders with a SKILL.md.", inPlugin)
		o.Fix = "Give the skill a folder of its own, and name its file SKILL.md."
	case f.RealPath != "" && p.leaves(f.RealPath):
		o.Evidence, o.Fix = "It is a link that leaves its plugin, which Claude Code does not follow.", "Put the skill itself in the plugin, in place of the link."
	default:
		return nil
	}
	return o
}

// unread is why the client does not load a skill that lies elsewhere in the plugin's folder.
func (p *plugin) unread(file string) evidence.Obstacle {
	folder := "./" + strings.TrimPrefix(strings.TrimPrefix(filepath.Dir(file), p.dir), "/")
	list := "plugin.json"
	if p.entry.has("skills") {
		list = "the plugin's entry in marketplace.json"
	}
	o := evidence.Obstacle{
		Cause: evidence.WrongFolder, Effect: evidence.Rejected, File: cmp.Or(p.manifest.path, file),
		Evidence: fmt.Sprintf("It lies at %s in the plugin %s, outside the folders that Claude Code reads that plugin's skills from.", folder, p.key),
		Fix:      fmt.Sprintf(`If it is meant to load, add %q to "skills" in %s.`, folder, list),
	}
	if i := slices.IndexFunc(p.skills, func(at pluginPath) bool { return at.fault != nil }); i >= 0 {
		o.File, o.Line, o.Evidence = p.skills[i].fault.File, p.skills[i].fault.Line, o.Evidence+" "+p.skills[i].fault.Evidence
	}
	return o
}
