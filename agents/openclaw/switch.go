package openclaw

import (
	"github.com/tidwall/gjson"

	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// openConfig opens the main file. What is set there wins over any file that it includes.
func (a *Agent) openConfig(editor *edit.Editor) *edit.Document {
	return editor.Open(a.configPath, edit.Format{Name: "JSON5", Standard: standardJSON5})
}

func enabledKey(skill *evidence.Skill) []string {
	return []string{"skills", "entries", settingsKey(skill), "enabled"}
}

func (a *Agent) isOff(key []string) bool {
	return a.readConfig(&evidence.Inventory{}).Get("skills.entries."+gjson.Escape(key[2])+".enabled").Type == gjson.False
}

// SwitchOff implements agents.Switcher.
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	if key := enabledKey(skill); !a.isOff(key) {
		a.openConfig(editor).Set(false, key...)
	}
	return nil
}

// UndoSwitchOff implements agents.Switcher.
func (a *Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, file string) {
	if config, key := a.openConfig(editor), enabledKey(skill); file == a.configPath && config.Get(key...).Type == gjson.False {
		config.Unset(key...)
	}
}

// SwitchOn implements agents.Switcher.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	if key := enabledKey(skill); a.isOff(key) {
		a.openConfig(editor).Set(true, key...)
	}
	return nil
}

// Affects implements agents.Switcher. The switch holds in every workspace.
func (*Agent) Affects(skill, other *evidence.Skill) bool { return skill.Name == other.Name }
