package codex

import "example.com/st/evidence"

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{Folders: []string{".agents/skills", ".codex/skills"}, Depth: layout.Depth, Omits: true, DropsBodies: true}
}
