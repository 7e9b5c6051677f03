package agents

import (
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// Switcher is an agent whose own settings can switch a skill off. Here is the place
// that the user asks from. No method touches the skill's files.
type Switcher interface {
	Agent
	// SwitchOff plans to keep a skill from model and user alike. It does nothing if a switch does so already.
	SwitchOff(desk *edit.Desk, skill *evidence.Skill, here workdir.Place) error
	// SwitchBack plans to take back what SwitchOff did to one file.
	SwitchBack(desk *edit.Desk, skill *evidence.Skill, file string)
	// SwitchOn plans to lift the switches that someone else set for the skill.
	SwitchOn(desk *edit.Desk, skill *evidence.Skill, here workdir.Place) error
	// Takes reports whether the switch of one skill also works on another.
	Takes(skill, other *evidence.Skill) bool
}

// Bundler is a Switcher that can switch a plugin's skills only with all else that the plugin brings.
type Bundler interface {
	// Besides names what goes with a skill's switch other than skills, such as "hooks".
	Besides(skill *evidence.Skill) []string
}
