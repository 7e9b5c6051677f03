package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// Traits implements agents.Profiler.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Keys: []string{
			"when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "disallowed-tools",
			"model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
		},
		Folders: []string{".claude/skills"}, Depth: layout.Depth, WholePlugins: true,
		Relists: "2.1.358", LosesListing: "2.1.233",
		KeepsEach: 5_000, KeepsAll: 25_000,
	}
}

// promptHook looks for a UserPromptSubmit hook in the settings. st's own says nothing to the model.
func (d *discovery) promptHook(here layers.Stack) *evidence.PromptHook {
	hook := &evidence.PromptHook{Event: "UserPromptSubmit", File: d.settingsPath()}
	for _, l := range here {
		for _, handler := range gjson.Get(l.Text, "hooks."+hook.Event+".#.hooks|@flatten").ForEach {
			if !strings.Contains(" "+strings.NewReplacer("/", " ", "'", "", `"`, "").Replace(handler.Get("command").Str), " st hook") {
				hook.Exists, hook.File = true, l.Path
				return hook
			}
		}
	}
	return hook
}

// Overlooked implements agents.Overlooker. The client copies a plugin into its cache
// once for each version, so a skill that was added without a new version never arrives.
func (a *Agent) Overlooked(search *agents.Search) []evidence.Skill {
	d := a.discovery(search)
	markets := gjson.Parse(d.readJSON(filepath.Join(d.home, "plugins", "known_marketplaces.json"))).Map()
	enabled := d.settingsAt(search.Here()).Entries("enabledPlugins")
	var skills []evidence.Skill
	for _, p := range d.installedPlugins() {
		name, market, _ := strings.Cut(p.key, "@")
		clone := markets[market].Get("installLocation").Str
		if clone == "" || !enabled[p.key].Bool() || p.declared.Get("skills").Exists() {
			continue
		}
		source := marketEntry(clone, name).Get("source").Str
		if source == "" || filepath.Join(clone, source) == p.dir {
			continue
		}
		for _, found := range skillfile.Walk(filepath.Join(clone, source, "skills"), layout, d.complain) {
			folder := filepath.Base(filepath.Dir(found.Path))
			if found.Fault != skillfile.Sound || agents.Exists(filepath.Join(p.dir, "skills", folder)) {
				continue
			}
			skills = append(skills, evidence.Skill{
				Agent: a.Name(), Name: cmp.Or(d.manifest(p.dir).Get("name").Str, name) + ":" + folder, Source: evidence.SourcePlugin, Plugin: p.key, Path: found.Path,
				Obstacles: []evidence.Obstacle{{
					Cause: evidence.StaleCopy, Effect: evidence.Disabled, File: found.Path,
					Evidence: fmt.Sprintf("The marketplace has it, but the installed copy of %s at %s does not.", p.key, p.dir),
					Fix:      "Update the plugin. If its version has not changed, uninstall it and install it again.",
					Command:  evidence.ShellLine("claude", "plugin", "update", p.key),
				}},
			})
		}
	}
	return skills
}
