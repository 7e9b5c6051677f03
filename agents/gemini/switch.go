package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// namesSkill matches a skill in skills.disabled, which ignores case.
func namesSkill(skill *evidence.Skill) func(gjson.Result) bool {
	return func(name gjson.Result) bool { return strings.EqualFold(name.Str, skill.Name) }
}

// SwitchOff implements agents.Switcher. A workspace's skill goes into that workspace's
// list, since the user's would take every skill of the name.
func (a *Agent) SwitchOff(desk *edit.Desk, skill *evidence.Skill, _ workdir.Place) error {
	file := a.userSettings(desk)
	listed := func() bool { return slices.ContainsFunc(file.Get("skills", "disabled").Array(), namesSkill(skill)) }
	if skill.Dir != "" && !listed() {
		file = desk.Open(filepath.Join(skill.Dir, ".gemini", "settings.json"), edit.JSONC)
	}
	if !listed() {
		file.Append(skill.Name, "skills", "disabled")
	}
	return nil
}

// SwitchBack implements agents.Switcher.
func (*Agent) SwitchBack(desk *edit.Desk, skill *evidence.Skill, file string) {
	desk.Open(file, edit.JSONC).Drop(namesSkill(skill), "skills", "disabled")
}

// SwitchOn implements agents.Switcher. The lists add up, so the name has to leave each.
func (a *Agent) SwitchOn(desk *edit.Desk, skill *evidence.Skill, here workdir.Place) error {
	for _, name := range a.configuration(&evidence.Inventory{}).settings(cmp.Or(skill.Dir, here.Dir)).Union("skills.disabled") {
		switch {
		case !namesSkill(skill)(name.Result):
		case strings.HasPrefix(name.Layer.Name, "system"):
			return fmt.Errorf("an administrator switches %q off in %s, which st cannot overrule", skill.Name, name.Layer.Path)
		default:
			a.SwitchBack(desk, skill, name.Layer.Path)
		}
	}
	return nil
}

// Takes implements agents.Switcher.
func (*Agent) Takes(skill, other *evidence.Skill) bool {
	return strings.EqualFold(skill.Name, other.Name) && (skill.Dir == "" || skill.Dir == other.Dir)
}
