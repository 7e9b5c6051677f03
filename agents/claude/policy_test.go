package claude

import (
	"slices"
	"testing"

	"example.com/st/agents"
	"example.com/st/agents/layers"
)

func TestWhatAPolicyPermits(t *testing.T) {
	const sideload, hooksOnly = "disableSideloadFlags in M", "allowManagedHooksOnly in M"
	for _, test := range []struct {
		managed, user string
		wrapped       bool
		hooks, server string
	}{
		{managed: `{}`},
		{managed: `{"disableSideloadFlags":true}`, hooks: sideload, server: sideload},
		{managed: `{"disableSideloadFlags":"true"}`, hooks: sideload, server: sideload},
		{user: `{"disableSideloadFlags":true,"allowManagedHooksOnly":true}`},
		{managed: `{"allowManagedHooksOnly":true}`, hooks: hooksOnly},
		{managed: `{"allowManagedHooksOnly":true}`, wrapped: true, hooks: hooksOnly, server: hooksOnly},
		{managed: `{"enabledPlugins":{"st@inline":false}}`, hooks: "enabledPlugins in M"},
		{managed: `{"strictPluginOnlyCustomization":true,"strictKnownMarketplaces":[]}`},
		{managed: `{"allowedMcpServers":[{"serverName":"st"}]}`},
		{managed: `{"allowedMcpServers":[{"serverName":"st"}]}`, wrapped: true, server: "allowedMcpServers in M"},
		{managed: `{"allowedMcpServers":[{"serverName":"st"},{"serverCommand":["x"]}]}`, server: "allowedMcpServers in M"},
		{managed: `{"allowedMcpServers":[]}`, user: `{"allowedMcpServers":[{"serverName":"st"}]}`},
		{managed: `{"allowedMcpServers":[],"allowManagedMcpServersOnly":true}`, user: `{"allowedMcpServers":[{"serverName":"st"}]}`, server: "allowedMcpServers in M"},
		{managed: `{"deniedMcpServers":[{"serverCommand":["/opt/st","mcp"]}]}`, server: "deniedMcpServers in M"},
		{managed: `{"deniedMcpServers":[{"serverName":"st"}]}`, wrapped: true, server: "deniedMcpServers in M"},
		{managed: `{"deniedMcpServers":[{"serverName":"stock"},{"serverUrl":"https://*"}]}`},
		{managed: `{"permissions":{"deny":["mcp__*"]}}`, server: "permissions.deny in M"},
		{managed: `{"permissions":{"deny":["mcp__stock","Bash(*)"]}}`},
		{managed: `{"allowManagedPermissionRulesOnly":true}`, user: `{"permissions":{"allow":["mcp__st"]}}`, server: "allowManagedPermissionRulesOnly in M"},
		{managed: `{"allowManagedPermissionRulesOnly":true,"permissions":{"allow":["mcp__st__*"]}}`},
	} {
		p := policy{all: layers.Stack{{Name: managedLayer, Managed: true, Path: "M", Text: test.managed}, {Name: "user", Path: "U", Text: test.user}}}
		a := New(agents.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }})
		got := a.permit(p, &agents.Launch{Wrapped: test.wrapped, Server: []string{"/bin/st", "mcp", "--run", "x"}})
		if !slices.Equal([]string{got.Hooks, got.Server}, []string{test.hooks, test.server}) {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
