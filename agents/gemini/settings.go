package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// configuration reads the CLI's JSON files, each once, and notes in an inventory those that it cannot use.
type configuration struct {
	*Agent
	inventory *evidence.Inventory
	files     map[string]string
	targets   map[string]string
}

func (a *Agent) configuration(inventory *evidence.Inventory) *configuration {
	return &configuration{Agent: a, inventory: inventory, files: map[string]string{}, targets: map[string]string{}}
}

// read returns a file as plain JSON. Comments become spaces, so that offsets still lead to lines.
func (c *configuration) read(path string) string {
	text, known := c.files[path]
	if known {
		return text
	}
	text = discover.ReadSettings(c.inventory, path)
	if strings.TrimSpace(text) != "" {
		var err error
		if text, err = edit.JSONC.Standard(text); err != nil {
			discover.AddProblem(c.inventory, path, fmt.Errorf("it is not valid JSON: %w", err))
		}
	}
	if filepath.Base(path) == "settings.json" {
		discover.DigestSettings(c.inventory, path, text, "skills", "admin", "tools", "extensions", "experimental", "policyPaths", "security.folderTrust",
			"security.allowedExtensions", "security.blockGitExtensions", "general.defaultApprovalMode")
	}
	c.files[path] = text
	return text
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
	all := layers.Stack{{Name: "system", Path: system}}
	if dir != "" && !disk.SameDir(dir, c.base) {
		all = append(all, &layers.Layer{Name: workspaceLayer, Path: filepath.Join(dir, ".gemini", "settings.json")})
	}
	all = append(all, &layers.Layer{Name: "user", Path: c.settingsPath()}, &layers.Layer{Name: "system default", Path: defaults})
	for _, l := range all {
		l.Text = c.read(l.Path)
	}
	return all
}

const workspaceLayer = "workspace"

// switches are the settings that keep skills from loading in one project.
type switches struct {
	project  string
	all      layers.Setting
	disabled map[string]layers.Setting
	excluded layers.Setting
}

func switchesIn(s layers.Stack, project string) *switches {
	sw := &switches{project: project, all: s.Get("skills.enabled"), disabled: map[string]layers.Setting{}}
	for _, name := range slices.Backward(s.Union("skills.disabled")) {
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
	if sw.all.Off() {
		skill.AddObstacle(sw.obstacle(skill, sw.all, evidence.Disabled, "skills.enabled is false, which turns every skill off", "Remove that entry, or set it to true."))
	}
	if name, listed := sw.disabled[strings.ToLower(skill.Name)]; listed {
		skill.AddObstacle(sw.obstacle(skill, name, evidence.Disabled, fmt.Sprintf("skills.disabled lists %q", name.Str),
			fmt.Sprintf("Remove that entry, or run `st on %s`.", wording.ShellQuote(skill.Name))))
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
	case s.Get(key + "enabled").Off():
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
