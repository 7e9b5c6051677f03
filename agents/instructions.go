package agents

// InstructionFiles are the files that some agent reads as standing instructions, by their paths within a folder.
func InstructionFiles() []string {
	return []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".claude/CLAUDE.md"}
}
