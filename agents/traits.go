package agents

import "example.com/st/evidence"

// TraitsProvider is an agent that tells how it treats skills, beyond what LoadedSkill and Discover show.
type TraitsProvider interface {
	Traits() evidence.Traits
}

// TraitsOf returns an agent's traits, which are all zero if it tells none.
func TraitsOf(agent Agent) evidence.Traits {
	if profiler, ok := agent.(TraitsProvider); ok {
		return profiler.Traits()
	}
	return evidence.Traits{}
}
