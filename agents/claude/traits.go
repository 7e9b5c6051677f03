package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/layers"
	"example.com/st/evidence"
)

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Tested: "2.1.358", ListSkills: "claude -p /context", ListPlugins: "claude plugin list",
		Keys: []string{
			"when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "disallowed-tools",
			"model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
		},
		Folders: []string{".claude/skills"}, Depth: layout.Depth, WholePlugins: true,
		InstructionFiles: []string{memoryFile, localMemoryFile, ".claude/" + memoryFile},
		Manifests:        []string{".claude-plugin/plugin.json"}, SessionVariable: "CLAUDE_CODE_SESSION_ID",
		Relists: "2.1.358", LosesListing: "2.1.233", RelistCommand: "/reload-skills",
		KeepsEach: 20_000, KeepsAll: 100_000,
		BuiltIns: builtIns(), Syntax: bodySyntax(),
	}
}

// promptHook looks for a UserPromptSubmit hook in the settings and the enabled plugins. st's own says nothing to the model.
func (d *discovery) promptHook(here layers.Stack) *evidence.PromptHook {
	hook := &evidence.PromptHook{Event: "UserPromptSubmit", File: d.settingsPath()}
	for _, l := range slices.Concat(here, d.pluginHooks) {
		for _, handler := range gjson.Get(l.Text, "hooks."+hook.Event+".#.hooks|@flatten").ForEach {
			if !strings.Contains(" "+strings.NewReplacer("/", " ", "'", "", `"`, "").Replace(handler.Get("command").Str), " st hook") {
				hook.Exists, hook.File = true, l.Path
				return hook
			}
		}
	}
	return hook
}
