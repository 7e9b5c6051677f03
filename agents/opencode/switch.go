package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// blocker is the command that takes a skill's name, so that the user cannot type the skill either.
type blocker struct {
	Description string `json:"description"`
	Template    string `json:"template"`
}

const blockerDescription = "Switched off with st"

// SwitchOff implements agents.Switcher.
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	s, file := a.switchesOf(editor, skill, here)
	if _, taken := s.command(s.place, s.stack, skill.Name); !taken {
		file.Set(blocker{blockerDescription, "Reply only that this skill is switched off, and that st on with its name brings it back."}, "command", skill.Name)
	}
	return a.SwitchManual(editor, skill, here)
}

// CanBeManual implements agents.ManualSwitcher.
func (*Agent) CanBeManual(*evidence.Skill) bool { return true }

// SwitchManual implements agents.ManualSwitcher.
func (a *Agent) SwitchManual(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	s, file := a.switchesOf(editor, skill, here)
	if strings.ContainsAny(skill.Name, "*?") {
		return fmt.Errorf("OpenCode would take the name %q for a pattern, and deny other skills too; rename the skill first", skill.Name)
	} else if s.rules.denial(skill.Name) == nil {
		if err := a.decide(editor, s, skill.Name, deny, file); err != nil {
			return err
		}
	}
	// The rules of the current project come after the user's.
	return a.overruled(cmp.Or(s.place, here), skill.Name, deny, file)
}

// decide gives a name an action in the last of the edited files, and checks that no later rule overrules it.
func (a *Agent) decide(editor *edit.Editor, s *scope, name, action string, edited ...*edit.Document) error {
	file := edited[len(edited)-1]
	// One action for all has to become an object, and must go on holding for the others.
	for _, key := range [][]string{{"permission"}, {"permission", skillTool}} {
		if whole := file.Get(key...).Str; whole != "" {
			editor.Notes[wholeNote(file, key)] = whole
			file.Set(map[string]string{"*": whole}, key...)
		} else if i := slices.IndexFunc(s.rules, func(r rule) bool { return r.whole && r.permission == skillTool && r.key[0] != "agent" }); i >= 0 && len(key) == 2 {
			editor.Notes[wholeNote(file, key)] = inherited
			file.Set(s.rules[i].Str, "permission", skillTool, "*")
		}
	}
	file.Set(action, "permission", skillTool, name)
	return a.overruled(s.place, name, action, edited...)
}

// overruled fails if, with the edits to some files, a name does not have the action in a place.
func (a *Agent) overruled(place workdir.Place, name, action string, edited ...*edit.Document) error {
	file := edited[len(edited)-1]
	if r := a.planned(place, edited...).rules.last(name); file.Err() == nil && r != nil && r.Str != action {
		return fmt.Errorf("%s in %s would overrule a rule for %q in %s, as the last one that matches wins; change that entry by hand",
			strings.Join(r.key, "."), cmp.Or(r.Layer.Path, r.Layer.Name), name, file.Path())
	}
	return nil
}

// wholeNote names the note that says why st gave an object its entry "*": the action that stood in its place, or inherited.
func wholeNote(file *edit.Document, key []string) string {
	return "whole\n" + file.Path() + "\n" + strings.Join(key, ".")
}

const inherited = "inherited"

// planned returns the settings of a place as they are with the edits to some files.
func (a *Agent) planned(place workdir.Place, files ...*edit.Document) *scope {
	c := a.configuration()
	c.inventory.Planned = map[string]string{}
	for _, file := range files {
		c.inventory.Planned[file.Path()] = file.Text()
	}
	return c.scope(place)
}

// switchesOf returns the settings that decide on a skill, and the file for its switch. A project's skill goes
// into that project's settings, since the user's would take every skill of the name.
func (a *Agent) switchesOf(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) (*scope, *edit.Document) {
	place, paths := workdir.Place{}, a.userFiles()
	if skill.Dir != "" {
		place = workdir.Place{Dir: skill.Dir, Worktree: skill.Project}
		if slices.Contains(upward(here), skill.Dir) {
			place = here
		}
		names := []string{"opencode.jsonc", "opencode.json"}
		paths = append(agents.Paths(filepath.Join(skill.Dir, ownFolder), names...), agents.Paths(skill.Dir, names...)...)
	}
	file := openFirst(editor, paths)
	return a.planned(place, file), file
}

// openFirst opens the first of some settings files that exists, or else the second.
func openFirst(editor *edit.Editor, paths []string) *edit.Document {
	if i := slices.IndexFunc(paths, disk.Exists); i >= 0 {
		return editor.Open(paths[i], edit.JSONCCommas)
	}
	return editor.Open(paths[1], edit.JSONCCommas)
}

// UndoSwitchOff implements agents.Switcher.
func (*Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, path string) {
	file := editor.Open(path, edit.JSONCCommas)
	if file.Get("permission", skillTool, skill.Name).Str == deny {
		file.Unset("permission", skillTool, skill.Name)
	}
	for _, key := range [][]string{{"permission", skillTool}, {"permission"}} {
		whole, now := editor.Notes[wholeNote(file, key)], file.Get(key...).Map()
		if whole == "" || len(now) > 1 {
			continue
		}
		if delete(editor.Notes, wholeNote(file, key)); whole == inherited {
			file.Unset(append(key, "*")...)
		} else if now["*"].Str == whole {
			file.Set(whole, key...)
		}
	}
	if file.Get("command", skill.Name, "description").Str == blockerDescription {
		file.Remove("command", skill.Name)
	}
	dropIfOnlySchema(file)
}

// dropIfOnlySchema removes a file that st created, to which OpenCode has since added the address of its schema.
func dropIfOnlySchema(file *edit.Document) {
	if file.Created() && len(file.Get().Map()) == 1 {
		file.Remove("$schema")
	}
}

// SwitchOn implements agents.Switcher. It removes the rules that name the skill, and makes an exception from a pattern.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	s, own := a.switchesOf(editor, skill, here)
	var edited []*edit.Document
	for place := cmp.Or(s.place, here); ; {
		s = a.planned(place, edited...)
		r := s.rules.denial(skill.Name)
		switch {
		case r == nil:
			a.UndoSwitchOff(editor, skill, own.Path())
			return nil
		case r.Layer.Managed:
			return fmt.Errorf("an administrator denies %q in %s, which st cannot overrule", skill.Name, r.Layer.Path)
		case r.Layer.Path == "":
			return fmt.Errorf("the variable %s denies %q; take that entry out of it", r.Layer.Name, skill.Name)
		}
		file := editor.Open(r.Layer.Path, edit.JSONCCommas)
		if r.pattern != skill.Name {
			return a.decide(editor, s, skill.Name, allow, append(edited, file)...)
		}
		before := file.Text()
		if file.Remove(r.key...); file.Err() != nil || file.Text() == before {
			return file.Err()
		}
		edited = append(edited, file)
	}
}

// Affects implements agents.Switcher.
func (*Agent) Affects(skill, other *evidence.Skill) bool {
	return skill.Name == other.Name && (skill.Dir == "" || evidence.Within(other.Dir, skill.Dir))
}
