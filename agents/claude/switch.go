package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// lever is the setting that switches a skill: its own, or that of its whole plugin,
// on whose skills skillOverrides has no effect.
type lever struct {
	table, name string
	off, on     any
}

func leverOf(skill *evidence.Skill) lever {
	if skill.Plugin != "" {
		return lever{"enabledPlugins", skill.Plugin, false, true}
	}
	return lever{"skillOverrides", skill.Name, "off", "on"}
}

// in returns the lever's value in a file, or nil.
func (l lever) in(file *layers.Layer) any {
	return gjson.Get(file.Text, l.table+"."+gjson.Escape(l.name)).Value()
}

// board is the layers that have a lever, strongest first, and the two files that are
// the user's alone: st writes neither a team's shared settings nor an administrator's.
type board struct {
	lever
	desk        *edit.Desk
	stack       layers.Stack
	user, local string
}

func (a *Agent) board(desk *edit.Desk, skill *evidence.Skill, place workdir.Place) board {
	if skill.Project != "" && skill.Project != place.Project {
		place = new(workdir.Atlas).Locate(skill.Project)
	}
	b := board{
		lever: leverOf(skill), desk: desk, user: a.settingsPath(),
		local: filepath.Join(cmp.Or(place.Worktree, place.Dir), ".claude", "settings.local.json"),
	}
	b.stack = slices.DeleteFunc(a.layersAt(place), func(l *layers.Layer) bool { return b.in(l) == nil })
	return b
}

func (b board) set(path string, value any) { b.desk.Open(path, edit.JSON).Set(value, b.table, b.name) }

// overrule gives the lever a value in a layer, or above one that is not the user's alone.
func (b board) overrule(l *layers.Layer, value any) error {
	switch l.Name {
	case "managed":
		return fmt.Errorf("an administrator sets %s for %q in %s, which st cannot overrule", b.table, b.name, l.Path)
	case "project":
		b.set(b.local, value)
	default:
		b.set(l.Path, value)
	}
	return nil
}

// SwitchOff implements agents.Switcher.
func (a *Agent) SwitchOff(desk *edit.Desk, skill *evidence.Skill, here workdir.Place) error {
	b := a.board(desk, skill, here)
	inUser := len(b.stack) > 0 && b.stack[len(b.stack)-1].Path == b.user
	// A plugin that no layer names is off.
	if skill.Project == "" && (inUser || skill.Plugin == "") {
		b.set(b.user, b.off)
	}
	switch {
	case len(b.stack) > 0 && b.in(b.stack[0]) == b.off:
	case len(b.stack) > 0 && b.stack[0].Path != b.user:
		return b.overrule(b.stack[0], b.off)
	case skill.Project != "" && (inUser || skill.Plugin == ""):
		b.set(b.local, b.off)
	}
	return nil
}

// SwitchBack implements agents.Switcher.
func (*Agent) SwitchBack(desk *edit.Desk, skill *evidence.Skill, path string) {
	if l, file := leverOf(skill), desk.Open(path, edit.JSON); file.Get(l.table, l.name).Value() == l.off {
		file.Unset(l.table, l.name)
	}
}

// SwitchOn implements agents.Switcher. It also lifts the overrides that only restrict a skill.
func (a *Agent) SwitchOn(desk *edit.Desk, skill *evidence.Skill, here workdir.Place) error {
	b := a.board(desk, skill, here)
	for _, l := range b.stack {
		switch {
		case b.in(l) == b.on:
			return nil
		case skill.Plugin != "" || l.Name == "managed" || l.Name == "project":
			return b.overrule(l, b.on)
		}
		desk.Open(l.Path, edit.JSON).Remove(b.table, b.name)
	}
	if skill.Plugin != "" && skill.Project != "" {
		b.set(b.local, b.on)
	} else if skill.Plugin != "" {
		b.set(b.user, b.on)
	}
	return nil
}

// Takes implements agents.Switcher.
func (*Agent) Takes(skill, other *evidence.Skill) bool {
	return skill.Plugin == other.Plugin && (skill.Plugin != "" || skill.Name == other.Name) && (skill.Project == "" || skill.Project == other.Project)
}

// Besides implements agents.Bundler.
func (*Agent) Besides(skill *evidence.Skill) (parts []string) {
	if skill.Plugin == "" {
		return nil
	}
	root := pluginFolder(skill.Path)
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
