package registry

import (
	"slices"

	"example.com/st/agents"
)

// Names lists the agents of All, and as hosts those of ShareOnly too. They are for help texts, which need no home.
func Names() (names, hosts []string) {
	env := agents.Env{Getenv: func(string) string { return "" }}
	for _, agent := range All(env) {
		names = append(names, agent.Name())
	}
	hosts = slices.Clone(names)
	for _, host := range ShareOnly(env) {
		hosts = append(hosts, host.Name())
	}
	return names, hosts
}
