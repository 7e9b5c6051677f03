package claude

import (
	"fmt"
	"slices"
	"strings"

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
		Aliases:  strings.Fields("allowed-tools bashes bg checkpoint continue cost new plugins quit release-notes reset settings stats undo"),
		Reserved: []string{"claude-api", "workflow-authoring"},
	}
}

// keepReservedNames drops the skills and commands that have a name which the client never gives up.
func (d *discovery) keepReservedNames() {
	reserved := builtIns().Reserved
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; skill.Loads() && skill.Editable() && slices.Contains(reserved, skill.Name) {
			skill.AddObstacle(evidence.Obstacle{
				Cause: evidence.NameClash, Effect: evidence.Shadowed, File: skill.Path,
				Evidence: fmt.Sprintf("Claude Code keeps the name %s for its bundled skill, and does not load this one.", skill.Name),
				Fix:      "Give it another name, or remove it if the bundled skill will do.",
			})
		}
	}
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
