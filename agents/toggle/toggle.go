// Package toggle plans to switch a skill off or on in an agent's settings, and notes what it takes
// to undo that.
package toggle

import (
	"fmt"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/switching"
)

// offNote names the note that lists the files in which st switched a skill off.
func offNote(skill *evidence.Skill) string { return "off\n" + skill.Key() }

// SwitchedOff reports whether it was st that switched a skill off.
func SwitchedOff(notes edit.UndoNotes, skill *evidence.Skill) bool {
	return notes[offNote(skill)] != ""
}

// WayFor says how a skill can go the wanted way in its agent. It fails if it cannot.
func WayFor(agent agents.Switcher, skill *evidence.Skill, wanted switching.Way) (switching.Way, error) {
	manual, able := agent.(agents.ManualSwitcher)
	switch {
	case wanted != switching.Manual && wanted != switching.Prune:
		return wanted, nil
	case able && manual.CanBeManual(skill):
		return switching.Manual, nil
	case wanted == switching.Prune:
		return switching.Off, nil
	}
	return "", fmt.Errorf("no setting makes %s manual, so nothing was changed there; without --manual it is switched off", skill.Name)
}

// Switch plans to turn a switch the way that WayFor gave, and reports whether that changes anything.
// What st switched off or made manual comes back exactly as it was.
func Switch(agent agents.Switcher, editor *edit.Editor, skills switching.Switch, here workdir.Place, way switching.Way) (changed bool, err error) {
	skill := &skills[0].Skill
	noted := editor.Notes[offNote(skill)]
	if way != switching.On {
		turn := agent.SwitchOff
		if manual, ok := agent.(agents.ManualSwitcher); ok && way == switching.Manual {
			turn = manual.SwitchManual
		}
		files := editor.Track(func() { err = turn(editor, skill, here) })
		for _, each := range skills {
			if len(files) > 0 {
				editor.Notes[offNote(&each.Skill)] = noted + strings.Join(files, "\x00") + "\x00"
			}
		}
		return len(files) > 0, err
	}
	files := editor.Track(func() {
		done := map[string]bool{"": true}
		for file := range strings.SplitSeq(noted, "\x00") {
			if !done[file] {
				done[file] = true
				agent.UndoSwitchOff(editor, skill, file)
			}
		}
	})
	for _, each := range skills {
		delete(editor.Notes, offNote(&each.Skill))
	}
	if len(files) == 0 {
		files = editor.Track(func() { err = agent.SwitchOn(editor, skill, here) })
	}
	return len(files) > 0, err
}
