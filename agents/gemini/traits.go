package gemini

import "example.com/st/evidence"

// Traits implements agents.TraitsProvider.
func (*Agent) Traits() evidence.Traits {
	return evidence.Traits{Folders: []string{".gemini/skills", ".agents/skills"}, Depth: layout.Depth}
}
