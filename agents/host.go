package agents

import "example.com/st/evidence/sharing"

// Host is an agent with which a skill can be shared.
type Host interface {
	Agent
	// Hosting says how it takes a skill of the project in dir, or of every project for "".
	Hosting(dir string) sharing.Hosting
}
