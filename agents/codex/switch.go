package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/edit"
	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// offRule is a [[skills.config]] entry as st writes it.
type offRule struct {
	Name    string `json:"name,omitempty"`
	Path    string `json:"path,omitempty"`
	Enabled bool   `json:"enabled"`
}

// ruleFor goes by path, as skills may share a name. A plugin's path changes with every version.
func ruleFor(skill *evidence.Skill) offRule {
	if skill.Plugin != "" {
		return offRule{Name: skill.Name}
	}
	return offRule{Path: skill.Path}
}

// SwitchOff implements agents.Switcher. Of several entries for a skill, the last counts.
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	config := editor.Open(a.configPath(), edit.TOML)
	if !slices.ContainsFunc(skill.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.TurnedOff && o.File == config.Path() }) {
		config.Append(ruleFor(skill), "skills", "config")
	}
	return nil
}

// UndoSwitchOff implements agents.Switcher.
func (*Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, file string) {
	dropped := false
	editor.Open(file, edit.TOML).Drop(func(rule gjson.Result) bool {
		ours := !dropped && offRule{rule.Get("name").Str, rule.Get("path").Str, rule.Get("enabled").Type != gjson.False} == ruleFor(skill)
		dropped = dropped || ours
		return ours
	}, "skills", "config")
}

// SwitchOn implements agents.Switcher.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	config := editor.Open(a.configPath(), edit.TOML)
	config.Drop(func(rule gjson.Result) bool {
		fits := strings.TrimSpace(rule.Get("name").Str) == skill.Name
		if path := rule.Get("path").Str; path != "" {
			file, err := reach.EvalSymlinks(shell.Abs(path, a.home, a.env.Home))
			fits = err == nil && file == skill.RealPath
		}
		return fits && rule.Get("enabled").Type == gjson.False
	}, "skills", "config")
	if key := []string{"plugins", skill.Plugin, "enabled"}; config.Get(key...).Type == gjson.False {
		config.Set(true, key...)
	}
	return nil
}

// Affects implements agents.Switcher.
func (*Agent) Affects(skill, other *evidence.Skill) bool {
	return skill.RealPath == other.RealPath || skill.Plugin != "" && skill.Name == other.Name
}
