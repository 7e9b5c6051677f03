package agents

import (
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/switching"
)

// Switcher is an agent whose own settings can switch a skill off. Here is the place
// that the user asks from. No method touches the skill's files.
type Switcher interface {
	Agent
	// SwitchOff plans to keep a skill from model and user alike. It does nothing if a switch does so already.
	SwitchOff(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error
	// UndoSwitchOff plans to take back what SwitchOff did to one file.
	UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, file string)
	// SwitchOn plans to lift the switches that someone else set for the skill.
	SwitchOn(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error
	// Affects reports whether the switch of one skill also works on another.
	Affects(skill, other *evidence.Skill) bool
}

// ManualSwitcher is a Switcher with a setting that takes a skill off the listing, and still lets the user call it.
type ManualSwitcher interface {
	// CanBeManual reports whether that setting works on the skill.
	CanBeManual(skill *evidence.Skill) bool
	// SwitchManual plans to set it. UndoSwitchOff takes it back.
	SwitchManual(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error
}

// PluginSwitcher is a Switcher that can switch a plugin's skills only with all else that the plugin brings.
type PluginSwitcher interface {
	// AlsoSwitched names what goes with a skill's switch other than skills, such as "hooks".
	AlsoSwitched(skill *evidence.Skill) []string
	// Ties says what holds one of the inventory's skills to its plugin.
	Ties(skill *evidence.Skill, inventory *evidence.Inventory, here workdir.Place) []switching.Tie
	// CopyOut plans to make one of the kept skills of a plugin the user's own, under its bare name. Its ties must be to those alone.
	CopyOut(editor *edit.Editor, skill *evidence.Skill, kept []*evidence.Skill, inventory *evidence.Inventory, here workdir.Place) error
}
