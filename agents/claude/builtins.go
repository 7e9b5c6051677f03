package claude

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/agents/layers"
	"example.com/st/evidence"
)

// builtIns has the names that the pinned client answers to, with the second names of some: review is code-review.
func builtIns() evidence.BuiltIns {
	return evidence.BuiltIns{
		Commands: strings.Fields(`add-dir agents allowed-tools auto-mode-setup autocompact background bashes bg branch btw bug cd checkpoint
			clear color compact config context continue copy cost diff effort exit export fast feedback focus fork goal heapdump help hooks ide
			keybindings list-agents login logout mcp memory mobile model new output-style permissions plan plugin plugins powerup quit radio recap
			release-notes reload-plugins reload-skills rename reset resume rewind sandbox scroll-speed settings skills stats status stickers
			subtask tasks terminal-setup theme tui undo usage workflows`),
		Skills: strings.Fields(`batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init insights loop
			plugin-authoring review run run-skill-generator security-review simplify statusline team-onboarding update-config verify
			workflow-authoring`),
		Aliases:  commandAliases(),
		Minor:    []string{"release-notes", "stickers", "radio"},
		Reserved: []string{"claude-api", "workflow-authoring"},
	}
}

// commandAliases are the second names of built-in commands.
func commandAliases() []string {
	return strings.Fields("allowed-tools bashes bg checkpoint continue cost new plugins quit reset settings stats undo")
}

// promptCommands work as bundled skills do, but the client counts them among its commands.
func promptCommands() []string {
	return []string{"init", "insights", "security-review", "statusline", "team-onboarding"}
}

// guardedNames are those that only a folder which the user trusts may take over.
func guardedNames() []string {
	return []string{"auto-mode-setup", "clear", "mcp", "plugin", "plugins", "reload-plugins"}
}

// builtInNames returns the first names of the client's own commands and skills, as far as the settings leave it those.
func (d *discovery) builtInNames(s layers.Stack) []string {
	own := builtIns()
	skills, absent := slices.Concat(own.Skills, []string{"keybindings-help"}), append(commandAliases(), "review")
	if d.noneBundled(s) {
		skills = slices.Concat(own.Reserved, []string{"doctor", "plugin-authoring"})
	}
	if d.workflowsOff(s) != nil {
		absent = append(absent, "deep-research", "workflow-authoring", "workflows")
	}
	return slices.DeleteFunc(slices.Concat(own.Commands, promptCommands(), skills), func(name string) bool { return slices.Contains(absent, name) })
}

// keepReservedNames drops what a project brings under a name or second name, in any case, that the client keeps from projects.
// The user's own skills may have any name.
func (d *discovery) keepReservedNames(s layers.Stack) {
	present := d.builtInNames(s)
	reserved := slices.DeleteFunc(builtIns().Reserved, func(name string) bool { return !slices.Contains(present, name) })
	commands := slices.Concat(builtIns().Commands, promptCommands())
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if !skill.Loads() || skill.Project == "" || skill.Source == evidence.SourcePlugin {
			continue
		}
		for _, name := range foldedNames(skill) {
			o := evidence.Obstacle{Cause: evidence.NameClash, Effect: evidence.Shadowed, File: skill.Path}
			switch {
			case slices.Contains(reserved, name):
				o.Evidence = fmt.Sprintf("Claude Code keeps the name %s for its bundled skill, and does not load this one.", name)
				o.Fix = "Give it another name, or remove it if the bundled skill will do."
			case isWorkflow(skill) && slices.Contains(commands, name):
				o.Evidence = fmt.Sprintf("A project's workflow cannot take the name of the built-in command /%s, so Claude Code skips it.", name)
				o.Fix = "Give it another name."
			default:
				continue
			}
			skill.AddObstacle(o)
		}
	}
}

// foldedNames returns a skill's name and second names in lower case, which is how the client compares them with those that it guards.
func foldedNames(skill *evidence.Skill) []string {
	names := []string{strings.ToLower(skill.Name)}
	for _, alias := range skill.Aliases {
		names = append(names, strings.ToLower(alias))
	}
	return slices.Compact(names)
}

// bodySyntax has what the client replaces as it loads a skill. None of it is in the environment of a command.
func bodySyntax() evidence.BodySyntax {
	return evidence.BodySyntax{
		Placeholders: []evidence.Placeholder{
			{Text: "${CLAUDE_SKILL_DIR}", Folder: true}, {Text: "${CLAUDE_PLUGIN_ROOT}", Folder: true, PluginOnly: true},
			{Text: "${CLAUDE_PLUGIN_DATA}", PluginOnly: true}, {Text: "${CLAUDE_PROJECT_DIR}"}, {Text: "${CLAUDE_SESSION_ID}"}, {Text: "$ARGUMENTS"},
		},
		Inline: &evidence.InlineCommands{Rule: "Bash(%s *)", Key: "allowed-tools", Setting: "permissions.allow"},
	}
}
