package openclaw

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

func TestInstrumentPicksTheModeAndTheSession(t *testing.T) {
	agent := tempHome(t).agent()
	instrument := func(args string) agents.Instrumentation {
		in, err := agent.Instrument(&agents.Launch{Mode: evidence.ModeFull, Args: strings.Fields(args), Scratch: t.TempDir(), Server: []string{"st", "mcp"}})
		must(t, err)
		return in
	}
	for args, want := range map[string]string{
		"agent --local --agent Ops -m hi":               "full agent:ops:main",
		"agent --local --session-key=desk -m --help":    "full agent:main:desk",
		"agent --session-id 42 -m --local":              "passive_only 42",
		"--log-level debug agent --local --to +1 -m hi": "full any",
		"agent exec hi": "full none",
		"--profile work agent --local --agent a -m hi": "passive_only none",
		"tui --session agent:a:b":                      "passive_only agent:a:b",
	} {
		in := instrument(args)
		if got := fmt.Sprint(in.Mode, " ", in.Sessions[0]); got != want || agent.StartsNoSession(strings.Fields(args)) || (len(in.Env) > 0) != in.Mode.Instructs() {
			t.Errorf("%s: got %s with %v, want %s", args, got, in.Env, want)
		}
	}
	for _, args := range []string{"", "skills list", "agent --help", "--profile agent status"} {
		if !agent.StartsNoSession(strings.Fields(args)) {
			t.Errorf("%q is traced", args)
		}
	}

	lock := filepath.Join(agent.state, "tmp", fmt.Sprint("openclaw-", os.Getuid()), "gateway.state.lock")
	must(t, os.MkdirAll(filepath.Dir(lock), 0o700))
	must(t, os.WriteFile(lock, fmt.Appendf(nil, `{"pid": %d}`, os.Getpid()), 0o600))
	if in := instrument("agent --local --agent a -m hi"); in.Mode != evidence.ModePassive || !strings.Contains(in.Notices[0], "gateway") {
		t.Errorf("beside a gateway: %+v", in)
	}
}

func TestOnlySessionsAreTraced(t *testing.T) {
	agent := New(logtest.Env("/h"))
	for args, passes := range map[string]bool{
		"agent --local -m hi": false, "--profile work tui": false, "--dev chat": false, "agent -m --help": false, "agent -- --help": false,
		"": true, "gateway run": true, "--profile agent status": true, "agent --help": true, "-V": true,
	} {
		if got := agent.StartsNoSession(strings.Fields(args)); got != passes {
			t.Errorf("%q passes: %t", args, got)
		}
	}
}

func TestOverlayAddsToTheUsersConfiguration(t *testing.T) {
	agent, scratch := tempHome(t).agent(), t.TempDir()
	must(t, os.MkdirAll(filepath.Dir(agent.configPath), 0o700))
	must(t, os.WriteFile(agent.configPath, []byte("{plugins: {allow: ['own']}}"), 0o600))
	_, err := agent.Instrument(&agents.Launch{Mode: evidence.ModeFull, Args: []string{"agent", "--local"}, Scratch: scratch, Server: []string{"/${x}/st", "mcp"}})
	must(t, err)
	text, err := os.ReadFile(filepath.Join(scratch, "openclaw.json"))
	must(t, err)
	want := fmt.Sprintf(`{"$include":%q,"mcp":{"servers":{"st":{"command":"/$${x}/st","args":["mcp"]}}},"plugins":{"load":{"paths":[%q]},`+
		`"entries":{"st-trace":{"enabled":true,"hooks":{"allowConversationAccess":true}}},"allow":["st-trace"]}}`, agent.configPath, filepath.Join(scratch, pluginID))
	if got := gjson.GetBytes(text, "@ugly").Raw; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
