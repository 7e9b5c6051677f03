package copilot

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// The CLI still takes the old spelling of a key.
var disabledKeys, directoryKeys = []string{"disabledSkills", "disabled_skills"}, []string{"skillDirectories", "skill_directories"}

const ignoredKey = "ignoredSkillsLocations"

// configuration reads the CLI's settings, and notes in an inventory the files that it cannot use.
type configuration struct {
	*Agent
	inventory *evidence.Inventory
	files     discover.JSONFiles
}

func (a *Agent) configuration() *configuration {
	c := &configuration{Agent: a, inventory: &evidence.Inventory{}}
	c.files = discover.JSONFiles{
		Inventory: c.inventory, Format: edit.JSONC,
		// The parser's message can quote the file, and config.json can hold the sign-in token.
		Invalid: func(error) error { return errors.New("it is not valid JSON") },
		Keys:    slices.Concat(disabledKeys, directoryKeys, []string{ignoredKey, "enabledPlugins", "extraKnownMarketplaces", "installedPlugins"}),
	}
	return c
}

func (a *Agent) settingsPath() string { return filepath.Join(a.home, "settings.json") }

func (c *configuration) userSettings() layers.Stack {
	return layers.Stack{c.files.Read(layers.Layer{Name: "user", Path: c.settingsPath()})}
}

func (c *configuration) projectSettings(place workdir.Place, folder string) (stack layers.Stack) {
	dir := filepath.Join(cmp.Or(place.Worktree, place.Dir), folder)
	for _, l := range []layers.Layer{{Name: "local", Path: "settings.local.json"}, {Name: "project", Path: "settings.json"}} {
		l.Path, l.Project = filepath.Join(dir, l.Path), place.Project
		stack = append(stack, c.files.Read(l))
	}
	return stack
}

func (c *configuration) settings(place workdir.Place) layers.Stack {
	return append(c.projectSettings(place, ".github/copilot"), c.userSettings()...)
}

func union(settings layers.Stack, keys []string) (items []layers.Setting) {
	for _, key := range keys {
		items = append(items, settings.Union(key)...)
	}
	return items
}

// disabledBy returns the first of some entries that has one of the names.
func disabledBy(disabled []layers.Setting, names ...string) layers.Setting {
	if i := slices.IndexFunc(disabled, func(item layers.Setting) bool { return slices.Contains(names, item.Str) }); i >= 0 {
		return disabled[i]
	}
	return layers.Setting{}
}

// namesOf lists the names by which a switch reaches a skill. A plugin's skill answers to its bare name even where it has a prefix.
func namesOf(skill *evidence.Skill) []string { return append([]string{skill.Name}, skill.Aliases...) }

func applyDisabled(skill *evidence.Skill, disabled []layers.Setting) {
	by := disabledBy(disabled, namesOf(skill)...)
	if by.Layer == nil {
		return
	}
	what := fmt.Sprintf("disabledSkills lists %q", by.Str)
	if by.Layer.Project != "" {
		what += ", which holds for every session but those of `copilot -p`"
	}
	skill.AddObstacle(discover.Switchable(by.Obstacle(evidence.TurnedOff, evidence.Disabled, what, by.SwitchOnFix(skill.Name)), skill.Name))
}

// SwitchOff implements agents.Switcher. It always takes the user's list, as `copilot -p` ignores a project's.
func (a *Agent) SwitchOff(editor *edit.Editor, skill *evidence.Skill, _ workdir.Place) error {
	file, key := editor.Open(a.settingsPath(), edit.JSONC), disabledKeys[0]
	if !file.Get(key).Exists() && file.Get(disabledKeys[1]).Exists() {
		key = disabledKeys[1]
	}
	if !slices.ContainsFunc(file.Get(key).Array(), func(item gjson.Result) bool { return slices.Contains(namesOf(skill), item.Str) }) {
		file.Append(skill.Name, key)
	}
	return nil
}

// UndoSwitchOff implements agents.Switcher.
func (*Agent) UndoSwitchOff(editor *edit.Editor, skill *evidence.Skill, file string) {
	dropName(editor, file, skill.Name)
}

func dropName(editor *edit.Editor, file, name string) {
	for _, key := range disabledKeys {
		editor.Open(file, edit.JSONC).Drop(func(item gjson.Result) bool { return item.Str == name }, key)
	}
}

// SwitchOn implements agents.Switcher. The lists add up, so the name has to leave each.
func (a *Agent) SwitchOn(editor *edit.Editor, skill *evidence.Skill, here workdir.Place) error {
	if skill.Project != "" && skill.Project != here.Project {
		here = workdir.Place{Dir: skill.Project, Project: skill.Project}
	}
	for _, item := range union(a.configuration().settings(here), disabledKeys) {
		if slices.Contains(namesOf(skill), item.Str) {
			dropName(editor, item.Layer.Path, item.Str)
		}
	}
	return nil
}

// Affects implements agents.Switcher.
func (*Agent) Affects(skill, other *evidence.Skill) bool {
	return slices.Contains(namesOf(other), skill.Name)
}
