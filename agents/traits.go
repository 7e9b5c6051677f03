package agents

import "example.com/st/evidence"

// Profiler is an agent that tells how it treats skills, beyond what Load and Discover show.
type Profiler interface {
	Traits() evidence.Traits
}

// TraitsOf returns an agent's traits, which are all zero if it tells none.
func TraitsOf(agent Agent) evidence.Traits {
	if profiler, ok := agent.(Profiler); ok {
		return profiler.Traits()
	}
	return evidence.Traits{}
}
