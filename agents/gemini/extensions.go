package gemini

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// extension is an entry of the CLI's folder of extensions.
type extension struct {
	// folder is the entry's name, and dir is where the files are: elsewhere, if it is linked.
	folder, dir string
	// kind and source say how and from where it was installed. They are empty if it was copied in by hand.
	kind, source string
}

func (e extension) linked() bool { return e.kind == "link" }

func (c *configuration) extensions() (all []extension) {
	home := filepath.Join(c.home, "extensions")
	entries, err := os.ReadDir(home)
	if err != nil {
		discover.AddProblem(c.inventory, home, err)
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".lock") {
			continue
		}
		e := extension{folder: entry.Name(), dir: filepath.Join(home, entry.Name())}
		install := gjson.Parse(c.plainFiles.Text(filepath.Join(e.dir, ".gemini-extension-install.json")))
		if e.kind, e.source = install.Get("type").Str, install.Get("source").Str; e.linked() {
			e.dir = cmp.Or(e.source, e.dir)
		}
		all = append(all, e)
	}
	return all
}

// FindPlugin implements agents.PluginFinder.
func (*Agent) FindPlugin(dir, entry string) (bool, error) {
	return entry == "" && disk.Exists(filepath.Join(dir, manifestFile)), nil
}

const manifestFile = "gemini-extension.json"

// withAdded adds the extension that the search is to take as installed, in the place of any of its name.
func (d *discovery) withAdded(all []extension) []extension {
	adding := d.search.Adding
	if adding == nil || adding.Plugin == "" {
		return all
	}
	added := extension{dir: adding.Plugin, kind: "local", source: adding.Plugin}
	added.folder, _ = d.readManifest(added)
	d.inventory.AddedPlugin = added.folder
	return append(slices.DeleteFunc(all, func(e extension) bool { return e.folder == added.folder }), added)
}

// addExtensions adds the skills of each extension. The CLI takes them in the order of their folders, and
// a later one wins a skill's name. It returns the obstacle of two extensions with one name, or nil.
func (d *discovery) addExtensions() (clash *evidence.Obstacle) {
	folders := map[string]string{}
	for _, extension := range slices.Backward(d.withAdded(d.extensions())) {
		if !disk.IsDir(extension.dir) {
			continue
		}
		name, obstacle := d.readManifest(extension)
		if obstacle = cmp.Or(obstacle, d.forbidden(extension, name)); obstacle == nil {
			folder := filepath.Join(d.home, "extensions", extension.folder)
			if other, taken := folders[name]; taken {
				clash = &evidence.Obstacle{
					Cause: evidence.BadSettings, Effect: evidence.Disabled, File: folder,
					Evidence: fmt.Sprintf("Gemini CLI does not start, because the extensions in %s and %s are both named %s.", folder, other, name),
					Fix:      "Take away the one that was copied or linked there by hand. Until then `gemini extensions uninstall` fails too.",
				}
			}
			folders[name], obstacle = folder, d.switchedOff(name)
		}
		root := evidence.Root{Path: filepath.Join(extension.dir, "skills"), Source: evidence.SourcePlugin}
		if !disk.IsDir(root.Path) {
			continue
		}
		skills := d.collect(root)
		variables := extensionVariables(extension.dir, d.search.Here().Dir)
		for i := range skills {
			skill := &skills[i]
			if skill.Plugin = name; strings.Contains(skill.Entry, "${") {
				skill.Description = variables.Replace(skill.Description)
				setEntry(skill, variables.Replace(skill.Entry))
			}
		}
		discover.AddToAll(skills, obstacle)
	}
	return clash
}

// extensionVariables fills in the variables that the CLI replaces in an extension's skills and hooks.
func extensionVariables(dir, workspace string) *strings.Replacer {
	return strings.NewReplacer("${extensionPath}", dir, "${workspacePath}", workspace, "${/}", "/", "${pathSeparator}", "/")
}

// readManifest returns an extension's name, and the obstacle of its skills if the CLI refuses the manifest.
func (d *discovery) readManifest(e extension) (string, *evidence.Obstacle) {
	path := filepath.Join(e.dir, manifestFile)
	manifest := gjson.Parse(d.plainFiles.Text(path))
	name := manifest.Get("name").String()
	var fault string
	switch {
	case d.plainFiles.Faults[path] != nil:
		fault = d.plainFiles.Faults[path].Error()
	case !manifest.Exists():
		fault = "the file is missing"
	case name == "":
		fault = "it has no name"
	case manifest.Get("version").String() == "":
		fault = "it has no version"
	case strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}):
		fault = fmt.Sprintf("the name %q has characters other than ASCII letters, digits and dashes", name)
	default:
		return name, nil
	}
	fix := "Install a sound version of the extension, or ask its author to correct the manifest."
	if e.kind == "" || e.linked() {
		fix = `Give it a valid manifest, such as {"name": "my-extension", "version": "1.0.0"}.`
	}
	return cmp.Or(name, e.folder), &evidence.Obstacle{
		Cause: evidence.BadPlugin, Effect: evidence.Rejected, File: path, Fix: fix,
		Evidence: fmt.Sprintf("Gemini CLI skips the extension in %s over its manifest, gemini-extension.json: %s.", e.dir, fault),
	}
}

// forbidden returns the security setting that keeps an extension from loading in the current folder, or nil.
func (d *discovery) forbidden(e extension, name string) *evidence.Obstacle {
	here := d.search.Here()
	settings := d.settingsIn(here.Dir)
	obstacle := func(by layers.Setting, what, fix string) *evidence.Obstacle {
		o := by.Obstacle(evidence.TurnedOff, evidence.Disabled, what+" its extension, "+name, fix)
		if by.Layer.Name == workspaceLayer {
			o.Project = here.Project
		}
		return &o
	}
	covers := func(pattern gjson.Result) bool { return e.mayMatch(pattern.Str, here.Dir) }
	allowed, blocksGit := settings.Get("security.allowedExtensions"), settings.Get("security.blockGitExtensions")
	switch patterns := allowed.Array(); {
	case len(patterns) > 0 && (e.source == "" || !slices.ContainsFunc(patterns, covers)):
		return obstacle(allowed, "security.allowedExtensions does not cover the source of",
			"Add a pattern for its source. For a URL leave out the https:// part, which the CLI never matches.")
	case len(patterns) == 0 && blocksGit.Bool() && (e.kind == "git" || e.kind == "github-release"):
		return obstacle(blocksGit, "security.blockGitExtensions keeps out", "Remove that entry, or install the extension from a local folder.")
	}
	return nil
}

// mayMatch reports whether a pattern covers the extension's source. One that only JavaScript can
// compile might. The CLI takes every source for a path, so it matches a URL as dir/https:/host/path.
func (e extension) mayMatch(pattern, dir string) bool {
	source := e.source
	if !filepath.IsAbs(source) {
		source = filepath.Join(dir, source)
	}
	matched, err := regexp.MatchString(pattern, skillfile.RealPath(source))
	return matched || err != nil
}

// switchedOff returns the rule that turns an extension off in the current folder, or nil.
func (d *discovery) switchedOff(name string) (obstacle *evidence.Obstacle) {
	path := filepath.Join(d.home, "extensions", "extension-enablement.json")
	text, here := d.plainFiles.Text(path), d.search.Here()
	for _, entry := range gjson.Parse(text).ForEach {
		if rules := entry.Get("overrides"); !rules.IsArray() || slices.ContainsFunc(rules.Array(), func(rule gjson.Result) bool { return rule.Type != gjson.String }) {
			return nil // one malformed entry makes the CLI ignore the file
		}
	}
	for _, rule := range gjson.Get(text, gjson.Escape(name)+".overrides").ForEach {
		pattern, off := strings.CutPrefix(rule.Str, "!")
		dir := filepath.Clean(strings.TrimSuffix(pattern, "*"))
		// A star stands for any text, and the folder is matched with a slash at its end.
		expression := strings.NewReplacer(`/\*`, "(/.*)?", `\*`, ".*").Replace(regexp.QuoteMeta(pattern))
		if covers, _ := regexp.MatchString("^"+expression+"$", strings.TrimSuffix(here.Dir, "/")+"/"); !covers {
			continue
		}
		obstacle = nil // the last rule that covers the folder wins
		if off {
			obstacle = &evidence.Obstacle{
				Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: path, Line: chars.LineAt(text, rule.Index),
				Evidence: fmt.Sprintf("Its extension, %s, is turned off in %s.", name, dir),
				Fix:      "Enable that extension.", Command: wording.ShellCommand("gemini", "extensions", "enable", name),
			}
			if !evidence.Within(d.base, dir) {
				obstacle.Project = here.Project
				obstacle.Fix = "Enable that extension there."
				obstacle.Command = wording.ShellCommand("gemini", "extensions", "enable", "--scope", "workspace", name)
			}
		}
	}
	return obstacle
}

// builtinNames are the skills that ship with the CLI.
func builtinNames() []string { return []string{"antigravity-support", "skill-creator"} }

// addBuiltins adds the skills in the installed package, if the program is on the PATH.
func (d *discovery) addBuiltins() {
	d.inventory.Bundled = builtinNames()
	for _, dir := range filepath.SplitList(d.env.Getenv("PATH")) {
		if program, err := filepath.EvalSymlinks(filepath.Join(dir, d.Name())); err == nil && filepath.IsAbs(dir) {
			if root := filepath.Join(filepath.Dir(program), "builtin"); disk.IsDir(root) {
				d.collect(evidence.Root{Path: root, Source: evidence.SourceBundled})
			}
			break
		}
	}
	d.search.AddFormerBundles(d.inventory, isBuiltin)
}

func isBuiltin(file string) bool {
	root := filepath.Dir(filepath.Dir(file))
	return strings.HasSuffix(root, "/bundle/builtin") || strings.HasSuffix(root, "/src/skills/builtin")
}
