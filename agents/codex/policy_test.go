package codex

import (
	"testing"

	"example.com/st/agents/layers"
	"example.com/st/agents/managed"
)

func TestWhatAPolicyRestricts(t *testing.T) {
	const identity = "[mcp_servers.st.identity]\ncommand = "
	hooks := func(rule string) managed.Restriction { return managed.Restriction{Hooks: rule, Server: rule} }
	unlisted := managed.Restriction{Server: "mcp_servers in R"}
	for requirements, want := range map[string]managed.Restriction{
		"":                                      {},
		"allow_managed_hooks_only = false":      {},
		"allow_managed_hooks_only = true":       hooks("allow_managed_hooks_only in R"),
		"[features]\nhooks = false":             hooks("features.hooks in R"),
		"[feature_requirements]\nhooks = false": hooks("features.hooks in R"),
		"[features]\ncodex_hooks = false":       hooks("features.hooks in R"),
		"[mcp_servers]":                         unlisted,
		identity + "'/bin/st'":                  {},
		identity + "'st'":                       unlisted,
		identity + "{executable = '/bin/st', args = [{match = 'exact', value = 'mcp'}]}":                                         unlisted,
		identity + "{executable = '/bin/st', args = [{match = 'prefix', value = 'm'}, {match = 'regex', expression = '--r.*'}]}": {},
	} {
		p := policy{requirements: layers.Stack{policyLayer("R", requirements)}}
		if got := p.restriction([]string{"/bin/st", "mcp", "--run"}); got != want {
			t.Errorf("%q: got %+v, want %+v", requirements, got, want)
		}
	}
}
