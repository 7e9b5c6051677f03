package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/st/agents"
	"example.com/st/evidence"
)

func TestOnlySessionsAreTraced(t *testing.T) {
	for args, passes := range map[string]bool{
		"": false, "-p skills": false, "--resume latest": false, "-- --help": false, "-m pro explain": false,
		"skills list": true, "-d mcp list": true, "--version": true, "-p hi --help": true, "--delete-session=3": true,
	} {
		if got := inHome("/h").StartsNoSession(strings.Fields(args)); got != passes {
			t.Errorf("%q passes: %v", args, got)
		}
	}
}

func TestRunIsPassiveWhereTheServerWouldNotStart(t *testing.T) {
	const registered = `"mcpServers": {"st": {"command": "/bin/sh", "args": ["mcp"]}}`
	for _, c := range []struct{ settings, args, why string }{
		{registered, "--skip-trust", ""},
		{registered + `, "hooksConfig": {"enabled": false}`, "--skip-trust", ""},
		{registered + `, "mcp": {"allowed": ["db"]}`, "--skip-trust --allowed-mcp-server-names db,st", ""},
		{registered + `, "tools": {"sandbox": "docker"}`, "--skip-trust --sandbox=false", ""},
		{registered, "", "trustedFolders.json"},
		{registered, "--skip-trust -s", "sandbox"},
		{registered, "--skip-trust --allowed-mcp-server-names db", "does not list st"},
		{registered + `, "mcp": {"excluded": ["st"]}`, "--skip-trust", "mcp.excluded"},
		{strings.Replace(registered, "/bin/sh", "/moved/st", 1), "--skip-trust", "st install"},
		{`"open`, "--skip-trust", "settings.json"},
	} {
		a := inHome(t.TempDir())
		if err := os.Mkdir(a.home, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(a.home, "settings.json"), []byte("{"+c.settings+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		args := strings.Fields(c.args)
		in, err := a.Instrument(&agents.Launch{Mode: evidence.ModeFull, Args: args, Dir: filepath.Join(a.base, "p")})
		if err != nil || !slices.Equal(in.Args, args) || (in.Mode == evidence.ModeFull) != (c.why == "") ||
			!strings.Contains(strings.Join(in.Notices, ""), c.why) || in.Unregistered != (c.why == "st install") {
			t.Errorf("%+v: %+v, %v", c, in, err)
		}
	}
}
