package gemini

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/evidence"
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
	if text = agents.ReadSettings(c.inventory, path); strings.TrimSpace(text) != "" {
		plain, err := hujson.Standardize([]byte(text + "\n"))
		if text = string(plain); err != nil {
			text = ""
			agents.Complain(c.inventory, path, errors.New("it is not valid JSON: "+strings.TrimPrefix(err.Error(), "hujson: ")))
		}
	}
	c.files[path] = text
	return text
}

// layer is one settings file.
type layer struct{ name, path, text string }

// settings are the layers that hold in one folder, strongest first.
type settings []*layer

// setting is a value and the layer that decides it. The layer is nil if none does.
type setting struct {
	gjson.Result
	layer *layer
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
func (c *configuration) settings(dir string) settings {
	system := c.systemSettingsPath()
	defaults := c.env.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
	if defaults == "" {
		defaults = filepath.Join(filepath.Dir(system), "system-defaults.json")
	}
	all := settings{{name: "system", path: system}}
	if dir != "" && dir != c.base {
		all = append(all, &layer{name: workspaceLayer, path: filepath.Join(dir, ".gemini", "settings.json")})
	}
	all = append(all, &layer{name: "user", path: filepath.Join(c.home, "settings.json")}, &layer{name: "system default", path: defaults})
	for _, l := range all {
		l.text = c.read(l.path)
	}
	return all
}

const workspaceLayer = "workspace"

func (s settings) get(key string) setting {
	for _, l := range s {
		if value := gjson.Get(l.text, key); value.Exists() {
			return setting{value, l}
		}
	}
	return setting{}
}

// union returns the items of a list to which every layer adds, the weakest layer's first.
func (s settings) union(key string) []setting {
	var items []setting
	for _, l := range slices.Backward(s) {
		if list := gjson.Get(l.text, key); list.IsArray() {
			for _, item := range list.ForEach {
				items = append(items, setting{item, l})
			}
		}
	}
	return items
}

// off reports whether a switch that is on by default was set to false.
func (s setting) off() bool { return s.Type == gjson.False }

// obstacle points at the setting as the cause. Project is that of the folder being judged.
func (s setting) obstacle(effect evidence.Effect, project, what, fix string) evidence.Obstacle {
	o := evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: effect, File: s.layer.path, Line: agents.LineAt(s.layer.text, s.Index),
		Evidence: fmt.Sprintf("In the %s settings, %s.", s.layer.name, what), Fix: fix,
	}
	if s.layer.name == workspaceLayer {
		o.Project = project
	}
	return o
}

// switches are the settings that keep skills from loading in one project.
type switches struct {
	project  string
	all      setting
	disabled map[string]setting
	excluded setting
}

func (s settings) switches(project string) *switches {
	sw := &switches{project: project, all: s.get("skills.enabled"), disabled: map[string]setting{}}
	for _, name := range slices.Backward(s.union("skills.disabled")) {
		sw.disabled[strings.ToLower(name.Str)] = name
	}
	for _, tool := range s.union("tools.exclude") {
		if tool.Str == activateTool {
			sw.excluded = tool
		}
	}
	return sw
}

func (sw *switches) apply(skill *evidence.Skill) {
	project := sw.project
	if skill.Project != "" {
		project = "" // the skill is of this project alone
	}
	if sw.all.off() {
		skill.Obstruct(sw.all.obstacle(evidence.Disabled, project, "skills.enabled is false, which turns every skill off", "Remove that entry, or set it to true."))
	}
	if name, listed := sw.disabled[strings.ToLower(skill.Name)]; listed {
		skill.Obstruct(name.obstacle(evidence.Disabled, project, fmt.Sprintf("skills.disabled lists %q", name.Str),
			fmt.Sprintf("Remove that entry, or run `st on %s`.", evidence.ShellWord(skill.Name))))
	}
	if sw.excluded.layer != nil && skill.Loads() {
		skill.Obstruct(sw.excluded.obstacle(evidence.Refused, project,
			"tools.exclude takes "+activateTool+" from the model, though the skill is still listed and paid for", "Remove that entry."))
	}
}

// retentionDays is how long the CLI keeps a session, in whole days; 0 means for ever.
func (s settings) retentionDays() int {
	const key, defaultDays = "general.sessionRetention.", 30
	age := s.get(key + "maxAge")
	switch {
	case s.get(key + "enabled").off():
		return 0
	case age.layer == nil:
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
