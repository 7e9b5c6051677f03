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
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	file := editor.Open(a.settingsPath(), edit.JSONC)
	listed := func() bool { return slices.ContainsFunc(file.Get("skills", "disabled").Array(), namesSkill(skill)) }
	if skill.Dir != "" && !listed() {
		file = editor.Open(filepath.Join(skill.Dir, ".gemini", "settings.json"), edit.JSONC)
	}
	if !listed() {
		file.Append(skill.Name, "skills", "disabled")
	}
	return nil
}

// UndoSwitchOff implements agents.Switcher.
func (*Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, file string) {
	editor.Open(file, edit.JSONC).Drop(namesSkill(skill), "skills", "disabled")
}

// SwitchOn implements agents.Switcher. The lists add up, so the name has to leave each.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	for _, name := range union(a.configuration().settings(cmp.Or(skill.Dir, here.Dir)), "skills.disabled") {
		switch {
		case !namesSkill(skill)(name.Result):
		case strings.HasPrefix(name.Layer.Name, "system"):
			return fmt.Errorf("an administrator switches %q off in %s, which st cannot overrule", skill.Name, name.Layer.Path)
		default:
			a.UndoSwitchOff(editor, skill, name.Layer.Path)
		}
	}
	return nil
}

// Affects implements agents.Switcher.
func (*Agent) Affects(skill, other *evidence.Skill) bool {
	return strings.EqualFold(skill.Name, other.Name) && (skill.Dir == "" || skill.Dir == other.Dir)
}
