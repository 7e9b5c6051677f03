package claude

import "example.com/st/evidence"

// Traits implements agents.Profiler.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{
		Keys: []string{
			"when_to_use", "argument-hint", "arguments", "disable-model-invocation", "user-invocable", "disallowed-tools",
			"model", "effort", "context", "agent", "background", "hooks", "paths", "shell",
		},
		Folders: []string{".claude/skills"}, Depth: layout.Depth,
		Relists: "2.1.358", LosesListing: "2.1.233",
		KeepsEach: 5_000, KeepsAll: 25_000,
	}
}
