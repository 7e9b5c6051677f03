package evidence

// BuiltIns are the names that an agent has of its own, and what becomes of a skill that has one of them.
type BuiltIns struct {
	// Commands are typed after a slash. Skills ship inside the agent, and have no file.
	Commands, Skills []string
	// Aliases are those of the Commands that are only the second name of another.
	Aliases []string
	// Minor are those of the Commands that nobody needs for their work.
	Minor []string
	// Reserved are those of the Skills whose names no project's skill can take.
	Reserved []string
	// Suffix is what the agent adds to the command of a skill that has the name of one of its Commands.
	// If it is empty, the skill takes the command over.
	Suffix string
	// Untested is set if none of this was checked against the real agent.
	Untested bool
}

// BodySyntax is what has a meaning to one agent in a skill's body.
type BodySyntax struct {
	Placeholders []Placeholder
	// Inline is nil unless the agent runs each !`command` as it loads the skill.
	Inline *InlineCommands
	// ExpandsTyped is set if it fills in $ARGUMENTS and runs each !`command` only when the user types the skill.
	ExpandsTyped bool
}

// Placeholder is text in a skill's body that stands for something else.
type Placeholder struct {
	// Text is the whole of it, with any braces.
	Text string
	// Folder is set if it stands for the folder of the skill, or with PluginOnly for that of its plugin.
	Folder bool
	// PluginOnly is set if it means nothing in any other skill than a plugin's.
	PluginOnly bool
}

// InlineCommands says how a command in a skill's body is allowed to run.
type InlineCommands struct {
	// Rule is the format of a permission for the commands that start with some words.
	Rule string
	// Key takes such rules in the frontmatter, and Setting in the user's settings.
	Key, Setting string
}
