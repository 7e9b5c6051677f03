package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/evidence"
)

// configuration reads the CLI's settings, and notes in an inventory the files that it cannot use.
type configuration struct {
	*Agent
	inventory *evidence.Inventory
	// files may have comments, and plainFiles may not.
	files, plainFiles discover.JSONFiles
	// targets remembers where the folders in the rules of trust lead.
	targets map[string]string
	// usesTrustFile is set once trust was looked up there, and not decided by a variable or a setting.
	usesTrustFile bool
}

func (a *Agent) configuration() *configuration {
	c := &configuration{Agent: a, inventory: &evidence.Inventory{}, targets: map[string]string{}}
	c.files = discover.JSONFiles{
		Inventory: c.inventory, Format: edit.JSONC, Exact: true, Invalid: func(err error) error { return fmt.Errorf("it is not valid JSON: %w", err) },
		Keys: []string{
			"skills", "admin", "tools", "extensions", "experimental", "policyPaths", "security.folderTrust",
			"security.allowedExtensions", "security.blockGitExtensions", "general.defaultApprovalMode",
		},
	}
	c.plainFiles = c.files
	c.plainFiles.Format = edit.JSON
	return c
}

func (c *configuration) systemSettingsPath() string {
	if path := c.env.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"); path != "" {
		return path
	}
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/GeminiCli/settings.json"
	}
	return "/etc/gemini-cli/settings.json"
}

// settings returns the layers for a trusted folder, or with dir empty those that hold everywhere.
func (c *configuration) settings(dir string) layers.Stack {
	system := c.systemSettingsPath()
	defaults := cmp.Or(c.env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	read := func(name, path string) *layers.Layer {
		l := layers.Layer{Name: name, Path: path, Managed: path == system || path == defaults}
		if l.Managed && c.skipsSystemFile(path) {
			return &l
		}
		return c.files.Read(l)
	}
	all := layers.Stack{read("system", system)}
	if dir != "" && !disk.SameDir(dir, c.base) {
		all = append(all, read(workspaceLayer, filepath.Join(dir, ".gemini", "settings.json")))
	}
	return append(all, read("user", c.settingsPath()), read("system default", defaults))
}

const workspaceLayer = "workspace"

// isFalse reports whether a setting is false, for which the CLI also takes that word in quotes.
func isFalse(s layers.Setting) bool { return strings.EqualFold(s.String(), "false") }

// union returns the items of a list to which every layer adds. The CLI takes a single text for a list of one.
func union(s layers.Stack, key string) (items []layers.Setting) {
	for _, l := range slices.Backward(s) {
		for _, item := range gjson.Get(l.Text, key).ForEach {
			items = append(items, layers.Setting{Result: item, Layer: l})
		}
	}
	return items
}

// switches are the settings that keep skills from loading in one project.
type switches struct {
	project  string
	all      layers.Setting
	disabled map[string]layers.Setting
	excluded layers.Setting
}

func switchesIn(s layers.Stack, project string) *switches {
	sw := &switches{project: project, all: s.Get("skills.enabled"), disabled: map[string]layers.Setting{}}
	for _, name := range slices.Backward(union(s, "skills.disabled")) {
		sw.disabled[strings.ToLower(name.Str)] = name
	}
	for _, tool := range s.Union("tools.exclude") {
		if tool.Str == activateTool {
			sw.excluded = tool
		}
	}
	return sw
}

func (sw *switches) apply(skill *evidence.Skill) {
	if isFalse(sw.all) {
		skill.AddObstacle(sw.obstacle(skill, sw.all, evidence.Disabled, "skills.enabled is false, which turns every skill off", "Remove that entry, or set it to true."))
	}
	if name, listed := sw.disabled[strings.ToLower(skill.Name)]; listed {
		o := sw.obstacle(skill, name, evidence.Disabled, fmt.Sprintf("skills.disabled lists %q", name.Str), name.SwitchOnFix(skill.Name))
		skill.AddObstacle(discover.Switchable(o, skill.Name))
	}
	if sw.excluded.Layer != nil && skill.Loads() {
		skill.AddObstacle(sw.obstacle(skill, sw.excluded, evidence.Refused,
			"tools.exclude takes "+activateTool+" from the model, though the skill is still listed and paid for", "Remove that entry."))
	}
}

// obstacle points at a setting as the cause. It holds in one project only if a workspace has the setting for a skill of all.
func (sw *switches) obstacle(skill *evidence.Skill, by layers.Setting, effect evidence.Effect, what, fix string) evidence.Obstacle {
	o := by.Obstacle(evidence.TurnedOff, effect, what, fix)
	if by.Layer.Name == workspaceLayer && skill.Project == "" {
		o.Project = sw.project
	}
	return o
}

// retentionDays is how long the CLI keeps a session, in whole days; 0 means for ever.
func retentionDays(s layers.Stack) int {
	const key, defaultDays = "general.sessionRetention.", 30
	age := s.Get(key + "maxAge")
	switch {
	case isFalse(s.Get(key + "enabled")):
		return 0
	case age.Layer == nil:
		return defaultDays
	}
	// A period that the CLI cannot parse turns its cleaning off.
	for unit, hours := range map[string]int{"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24} {
		if number, ok := strings.CutSuffix(age.Str, unit); ok {
			n, _ := strconv.ParseUint(number, 10, 20)
			return int(n) * hours / 24
		}
	}
	return 0
}
