package agents

import (
	"slices"

	"example.com/st/evidence"
)

// TraitsProvider is an agent that tells how it treats skills, beyond what Load and Discover show.
type TraitsProvider interface {
	Traits() evidence.Traits
}

// TraitsOf returns an agent's traits, which are all zero if it tells none.
func TraitsOf(agent Agent) evidence.Traits {
	if provider, ok := agent.(TraitsProvider); ok {
		return provider.Traits()
	}
	return evidence.Traits{}
}

// InstructionFiles are the files that any of the agents reads as standing instructions, by their paths within a folder.
func InstructionFiles(all []Agent) []string {
	return ofAll(all, func(traits evidence.Traits) []string { return traits.InstructionFiles })
}

// Manifests are the files that make a folder a plugin of any of the agents.
func Manifests(all []Agent) []string {
	return ofAll(all, func(traits evidence.Traits) []string { return traits.Manifests })
}

// FrontmatterKeys are the keys that any of the agents acts on, besides the specification's.
func FrontmatterKeys(all []Agent) []string {
	return ofAll(all, func(traits evidence.Traits) []string { return traits.Keys })
}

func ofAll(all []Agent, list func(evidence.Traits) []string) (joined []string) {
	for _, agent := range all {
		for _, item := range list(TraitsOf(agent)) {
			if !slices.Contains(joined, item) {
				joined = append(joined, item)
			}
		}
	}
	return joined
}

// Caller tells from a command's environment who runs it: a session or thread, else the name of an agent
// that does not say which, or nobody. Where one agent has started another, the later of the list is taken.
func Caller(all []Agent, env Env) (caller string) {
	for _, agent := range slices.Backward(all) {
		traits := TraitsOf(agent)
		if session := env.Getenv(traits.SessionVariable); session != "" {
			return session
		}
		if caller == "" && env.Getenv(traits.ShellVariable) != "" {
			caller = agent.Name()
		}
	}
	return caller
}
