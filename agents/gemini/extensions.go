package gemini

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
		e := extension{folder: entry.Name(), dir: filepath.Join(home, entry.Name())}
		install := gjson.Parse(c.files.Text(filepath.Join(e.dir, ".gemini-extension-install.json")))
		if e.kind, e.source = install.Get("type").Str, install.Get("source").Str; e.linked() {
			e.dir = cmp.Or(e.source, e.dir)
		}
		all = append(all, e)
	}
	return all
}

// addExtensions adds the skills of each extension. The CLI takes them in the order of
// their folders, and a later one wins a name.
func (d *discovery) addExtensions() {
	for _, extension := range slices.Backward(d.extensions()) {
		dir := extension.dir
		root := evidence.Root{Path: filepath.Join(dir, "skills"), Source: evidence.SourcePlugin}
		if !disk.IsDir(root.Path) {
			continue
		}
		manifestPath := filepath.Join(dir, "gemini-extension.json")
		manifest := gjson.Parse(d.files.Text(manifestPath))
		name := cmp.Or(manifest.Get("name").Str, extension.folder)
		obstacle := cmp.Or(d.forbidden(extension, name), d.switchedOff(name))
		if manifest.Get("name").Str == "" || manifest.Get("version").String() == "" {
			obstacle = &evidence.Obstacle{
				Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: manifestPath,
				Evidence: fmt.Sprintf("Gemini CLI skips the extension in %s, which lacks a gemini-extension.json with a name and a version.", dir),
				Fix:      "Install the extension again, or write that file.",
			}
		}
		skills := d.collect(root)
		for i := range skills {
			skills[i].Plugin = name
		}
		discover.AddToAll(skills, obstacle)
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
	case len(patterns) == 0 && blocksGit.Type == gjson.True && (e.kind == "git" || e.kind == "github-release"):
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
	text, here := d.files.Text(path), d.search.Here()
	for _, rule := range gjson.Get(text, gjson.Escape(name)+".overrides").ForEach {
		pattern, off := strings.CutPrefix(rule.Str, "!")
		dir, below := strings.CutSuffix(pattern, "*")
		dir = filepath.Clean(dir)
		if covers := here.Dir == dir || below && evidence.Within(here.Dir, dir); !covers {
			continue
		}
		obstacle = nil // the last rule that covers the folder wins
		if off {
			obstacle = &evidence.Obstacle{
				Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: path, Line: chars.LineAt(text, rule.Index),
				Evidence: fmt.Sprintf("Its extension, %s, is turned off in %s.", name, dir),
				Fix:      fmt.Sprintf("Run `gemini extensions enable %s`.", wording.ShellQuote(name)),
			}
			if !evidence.Within(d.base, dir) {
				obstacle.Project = here.Project
				obstacle.Fix = fmt.Sprintf("Run `gemini extensions enable --scope workspace %s` there.", wording.ShellQuote(name))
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
