package registry

import (
	"slices"
	"testing"

	"example.com/st/agents"
)

func TestCaller(t *testing.T) {
	for want, variables := range map[string]map[string]string{
		"":         {},
		"gemini":   {"GEMINI_CLI": "1"},
		"openclaw": {"OPENCLAW_SHELL": "exec"},
		"session":  {"CLAUDE_CODE_SESSION_ID": "session", "GEMINI_CLI": "1"},
		"thread":   {"CLAUDE_CODE_SESSION_ID": "session", "CODEX_THREAD_ID": "thread"},
	} {
		env := agents.Env{Getenv: func(name string) string { return variables[name] }}
		if got := agents.Caller(All(env), env); got != want {
			t.Errorf("with %v the caller is %q, want %q", variables, got, want)
		}
	}
}

func TestInstructionFilesOfAllAgents(t *testing.T) {
	files := agents.InstructionFiles(All(agents.Env{Getenv: func(string) string { return "" }}))
	for _, want := range []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".claude/CLAUDE.md"} {
		if !slices.Contains(files, want) {
			t.Errorf("%v lacks %s", files, want)
		}
	}
}
