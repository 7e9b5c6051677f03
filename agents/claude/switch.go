package claude

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/toggle"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// switchSetting is the setting that switches a skill: its own, or that of its whole plugin,
// on whose skills skillOverrides has no effect.
type switchSetting struct {
	table, name string
	off, on     any
}

func switchSettingOf(skill *evidence.Skill) switchSetting {
	if skill.Plugin != "" {
		return switchSetting{"enabledPlugins", skill.Plugin, false, true}
	}
	return switchSetting{"skillOverrides", skill.Name, "off", "on"}
}

// in returns the switch setting's value in a file, or nil.
func (l switchSetting) in(file *layers.Layer) any {
	return gjson.Get(file.Text, l.table+"."+gjson.Escape(l.name)).Value()
}

// manual is the override that takes a skill off the listing, and leaves its command.
const manual = "user-invocable-only"

// restricts reports whether a file has one of the values that st sets to take a skill off the listing.
func (l switchSetting) restricts(file *edit.Document) bool {
	value := file.Get(l.table, l.name).Value()
	return value == l.off || value == manual
}

// switchLayers is the layers that have a switch setting, strongest first, and the two files that are
// the user's alone: st writes neither a team's shared settings nor an administrator's.
type switchLayers struct {
	switchSetting
	editor      *edit.Editor
	all, stack  layers.Stack
	user, local string
	// byST is set if st has switched the skill before.
	byST bool
}

func (a *Agent) switchLayers(editor *edit.Editor, skill *evidence.Skill, place workdir.Place) switchLayers {
	b := a.readSwitch(skill, place)
	b.editor, b.byST = editor, toggle.SwitchedOff(editor.Notes, skill)
	return b
}

// readSwitch returns layers that can only be read.
func (a *Agent) readSwitch(skill *evidence.Skill, place workdir.Place) switchLayers {
	if skill.Project != "" && skill.Project != place.Project {
		place = new(workdir.ProjectResolver).Locate(skill.Project)
	}
	b := switchLayers{switchSetting: switchSettingOf(skill), user: a.settingsPath(), local: a.localSettingsPath(place), all: a.layersAt(place)}
	b.stack = slices.DeleteFunc(slices.Clone(b.all), func(l *layers.Layer) bool { return b.in(l) == nil })
	return b
}

// set refuses a file that the client drops, where the value would do nothing.
func (b switchLayers) set(path string, value any) error {
	for _, l := range b.all {
		if l.Path == path && l.Dropped != nil {
			return fmt.Errorf("%s is ignored by Claude Code, because %s; fix it first", path, l.Dropped.Why)
		}
	}
	if file := b.editor.Open(path, edit.JSON); b.byST && b.restricts(file) {
		file.Amend(value, b.table, b.name)
	} else {
		file.Set(value, b.table, b.name)
	}
	return nil
}

// overrule gives the switch setting a value in a layer, or above one that is not the user's alone.
func (b switchLayers) overrule(l *layers.Layer, value any) error {
	switch l.Name {
	case "managed":
		return fmt.Errorf("an administrator sets %s for %q in %s, which st cannot overrule", b.table, b.name, l.Path)
	case "project":
		return b.set(b.local, value)
	}
	return b.set(l.Path, value)
}

// SwitchOff implements agents.Switcher.
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	b := a.switchLayers(editor, skill, here)
	return b.restrict(skill, b.off)
}

// CanBeManual implements agents.ManualSwitcher. A skill that the user may not type would be lost to all.
func (*Agent) CanBeManual(skill *evidence.Skill) bool {
	if skill.Plugin != "" || fromDesktop(skill) {
		return false
	}
	file, err := skillfile.Read(skill.Path)
	if err != nil {
		return skill.Source == evidence.SourceBundled
	}
	front, _, _ := readFrontmatter(file)
	return canBeTyped(front)
}

// SwitchManual implements agents.ManualSwitcher.
func (a *Agent) SwitchManual(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	return a.switchLayers(editor, skill, here).restrict(skill, manual)
}

// restrict gives the switch setting a value in the skill's own scope, and above any layer that would undo that here.
func (b switchLayers) restrict(skill *evidence.Skill, value any) error {
	inUser := len(b.stack) > 0 && b.stack[len(b.stack)-1].Path == b.user
	// A plugin that no layer names is off.
	if skill.Project == "" && (inUser || skill.Plugin == "") {
		if err := b.set(b.user, value); err != nil {
			return err
		}
	}
	switch {
	case len(b.stack) > 0 && b.in(b.stack[0]) == value:
	case len(b.stack) > 0 && b.stack[0].Path != b.user:
		return b.overrule(b.stack[0], value)
	case skill.Project != "" && (inUser || skill.Plugin == ""):
		return b.set(b.local, value)
	}
	return nil
}

// UndoSwitchOff implements agents.Switcher.
func (*Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, path string) {
	// In a file that the client drops there is nothing to undo, and SwitchOn then says so if it matters.
	if l, file := switchSettingOf(skill), editor.Open(path, edit.JSON); l.restricts(file) && checkSettings(file.Text()) == nil {
		file.Unset(l.table, l.name)
	}
}

// SwitchOn implements agents.Switcher. It also lifts the overrides that only restrict a skill.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	b := a.switchLayers(editor, skill, here)
	for _, l := range b.stack {
		switch {
		case b.in(l) == b.on:
			return nil
		case skill.Plugin != "" || l.Name == "managed" || l.Name == "project":
			return b.overrule(l, b.on)
		}
		editor.Open(l.Path, edit.JSON).Remove(b.table, b.name)
	}
	if skill.Plugin != "" && skill.Project != "" {
		return b.set(b.local, b.on)
	} else if skill.Plugin != "" || skill.Source == evidence.SourceSynced && b.all.Entries(b.table)[evidence.BareName(b.name)].Layer != nil {
		return b.set(b.user, b.on)
	}
	return nil
}

// Affects implements agents.Switcher.
func (*Agent) Affects(skill, other *evidence.Skill) bool {
	return skill.Plugin == other.Plugin && (skill.Plugin != "" || skill.Name == other.Name) && (skill.Project == "" || skill.Project == other.Project)
}

// AlsoSwitched implements agents.PluginSwitcher.
func (*Agent) AlsoSwitched(skill *evidence.Skill) (parts []string) {
	if skill.Plugin == "" {
		return nil
	}
	root := skill.Path // a plugin without skills stands for itself
	if !disk.IsDir(root) {
		root = pluginFolder(skill.Path)
	}
	manifest, _ := disk.ReadFile(manifestPath(root)) // it is optional
	for _, part := range []struct{ name, file, key string }{
		{"hooks", "hooks/hooks.json", "hooks"}, {"agents", "agents", "agents"},
		{"MCP servers", ".mcp.json", "mcpServers"}, {"language servers", ".lsp.json", "lspServers"},
	} {
		if disk.Exists(filepath.Join(root, part.file)) || gjson.Get(manifest, part.key).Exists() {
			parts = append(parts, part.name)
		}
	}
	return parts
}

// pluginFolder returns the nearest folder above a file that has a manifest, or that holds its skills or commands folder.
func pluginFolder(file string) string {
	dir := filepath.Dir(file)
	for dir != filepath.Dir(dir) && !disk.Exists(manifestPath(dir)) {
		if name := filepath.Base(dir); name == "skills" || name == "commands" {
			return filepath.Dir(dir)
		}
		dir = filepath.Dir(dir)
	}
	return dir
}
