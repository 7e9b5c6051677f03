package agents

import (
	"strings"

	"example.com/st/agents/edit"
	"example.com/st/evidence"
)

// Switcher is an agent whose own settings can switch a skill off. Here is the place
// that the user asks from. No method touches the skill's files.
type Switcher interface {
	Agent
	// SwitchOff plans to keep a skill from model and user alike. It does nothing if a switch does so already.
	SwitchOff(desk *edit.Desk, skill *evidence.Skill, here Place) error
	// SwitchBack plans to take back what SwitchOff did to one file.
	SwitchBack(desk *edit.Desk, skill *evidence.Skill, file string)
	// SwitchOn plans to lift the switches that someone else set for the skill.
	SwitchOn(desk *edit.Desk, skill *evidence.Skill, here Place) error
	// Takes reports whether the switch of one skill also works on another.
	Takes(skill, other *evidence.Skill) bool
}

// Bundler is a Switcher that can switch a plugin's skills only with all else that the plugin brings.
type Bundler interface {
	// Besides names what goes with a skill's switch other than skills, such as "hooks".
	Besides(skill *evidence.Skill) []string
}

// offNote names the note that lists the files in which st switched a skill off.
func offNote(skill *evidence.Skill) string { return "off\n" + skill.Key() }

// SwitchedOff reports whether it was st that switched a skill off.
func SwitchedOff(notes edit.Notes, skill *evidence.Skill) bool { return notes[offNote(skill)] != "" }

// Flip plans to turn a switch, and reports whether that changes anything.
// What st switched off comes back exactly as it was.
func Flip(agent Switcher, desk *edit.Desk, skills evidence.Switch, here Place, on bool) (changed bool, err error) {
	skill := &skills[0].Skill
	noted := desk.Notes[offNote(skill)]
	if !on {
		files := desk.Track(func() { err = agent.SwitchOff(desk, skill, here) })
		for _, each := range skills {
			if len(files) > 0 {
				desk.Notes[offNote(&each.Skill)] = noted + strings.Join(files, "\x00") + "\x00"
			}
		}
		return len(files) > 0, err
	}
	files := desk.Track(func() {
		done := map[string]bool{"": true}
		for file := range strings.SplitSeq(noted, "\x00") {
			if !done[file] {
				done[file] = true
				agent.SwitchBack(desk, skill, file)
			}
		}
	})
	for _, each := range skills {
		delete(desk.Notes, offNote(&each.Skill))
	}
	if len(files) == 0 {
		files = desk.Track(func() { err = agent.SwitchOn(desk, skill, here) })
	}
	return len(files) > 0, err
}
