package codex

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/st/agents"
	"example.com/st/evidence"
)

func TestPasses(t *testing.T) {
	for line, want := range map[string]bool{
		"": false, "fix it": false, "exec login": false, "-m login": false, "-- login": false, "resume --last": false,
		"login": true, "-c a=1 mcp list": true, "exec --help": true, "exec help": true, "--remote=ws://host": true,
	} {
		if got := agentIn("/h").StartsNoSession(strings.Fields(line)); got != want {
			t.Errorf("%q passes: %t", line, got)
		}
	}
}

func TestFlagsFitTheReleaseAndTheUsersOwn(t *testing.T) {
	helps := map[string]string{"0.177.4": "--no-daemon --dangerously-bypass-hook-trust", "0.142.0": "--dangerously-bypass-hook-trust", "0.77.0": ""}
	// In what is wanted, HOOK and SERVER stand for the settings that st adds.
	for _, c := range []struct{ version, config, args, want string }{
		{"0.177.4", "", "", "--no-daemon HOOK SERVER"},
		{"0.177.4", "", "resume --last", "HOOK SERVER resume --no-daemon --last"},
		{"0.177.4", "", "--no-daemon -i a.png b.png", "HOOK SERVER --no-daemon -i a.png b.png"},
		{"0.177.4", "", "exec -- -c", "HOOK SERVER exec -- -c"},
		{"0.142.0", "", "", "HOOK SERVER"},
		{"0.142.0", "", "-c a=1 exec -cb=2 go", "-c a=1 exec -cb=2 HOOK SERVER go"},
		{"0.77.0", "", "exec go", "exec go"},
		{"0.177.4", "[features]\nhooks = false", "exec go", "exec go"},
		{"0.177.4", "[features]\nhooks = false", "exec --enable hooks go", "HOOK SERVER exec --enable hooks go"},
		{"0.177.4", "", "exec -c hooks={} go", "exec -c hooks={} go"},
		{"0.177.4", "[mcp_servers.st]\nargs = [\"mcp\"]", "exec go", "HOOK SERVER exec go"},
		{"0.177.4", "[mcp_servers.st]\nargs = [\"serve\"]", "exec go", "HOOK exec go"},
	} {
		agent := agentIn(t.TempDir())
		if err := os.Mkdir(agent.home, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(agent.configPath(), []byte(c.config), 0o600); err != nil {
			t.Fatal(err)
		}
		in, err := agent.Instrument(&agents.Launch{
			Mode: evidence.ModeFull, Args: strings.Fields(c.args), Dir: agent.env.Home, Hook: []string{"st", "hook"}, Server: []string{"st", "mcp"},
			Output: func(args ...string) string {
				return map[string]string{"--help": helps[c.version], "--version": "codex-cli " + c.version + "\n"}[args[0]]
			},
		})
		var words []string
		for _, arg := range in.Args {
			switch {
			case strings.HasPrefix(arg, "hooks."):
				words[len(words)-1] = "HOOK"
			case strings.HasPrefix(arg, "mcp_servers.st="):
				if words[len(words)-1] = "SERVER"; strings.Contains(arg, "omit_tools_from") != (c.version == "0.177.4") {
					t.Errorf("%s gets %s", c.version, arg)
				}
			default:
				words = append(words, arg)
			}
		}
		got := strings.Join(slices.Compact(words), " ")
		if passive := !strings.Contains(c.want, "SERVER"); err != nil || got != c.want || passive != (in.Mode == evidence.ModePassive) || passive != (len(in.Notices) == 1) {
			t.Errorf("%+v: got %q in the mode %s with %q: %v", c, got, in.Mode, in.Notices, err)
		}
	}
}
