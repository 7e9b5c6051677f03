package hooks

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// tableOf has a group of Stop hooks for each list of commands.
func tableOf(t *testing.T, groups ...string) Table {
	for i, group := range groups {
		groups[i] = `{"hooks":[{"command":"` + strings.ReplaceAll(group, ",", `"},{"command":"`) + `"}]}`
	}
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(`{"hooks":{"Stop":[`+strings.Join(groups, ",")+`]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return Table{File: edit.Open(path, edit.JSON, nil), Programs: []string{"/bin/renamed"}}
}

func TestWhichHookIsOurs(t *testing.T) {
	for command, want := range map[string]string{
		"/bin/st hook": "/bin/st", "'/my bin/st' hook": "/my bin/st", "/bin/renamed hook": "/bin/renamed",
		"/bin/test hook": "", "/bin/st scan": "", "log && /bin/st hook": "",
	} {
		if got := tableOf(t, command).Program("Stop"); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestRegisteringLeavesTheUsersHooks(t *testing.T) {
	for _, c := range []struct {
		groups []string
		wanted bool
		want   string
	}{
		{[]string{"mine"}, true, `[["mine"],["/new/st hook"]]`},
		{[]string{"/old/st hook", "mine"}, true, `[["/new/st hook"],["mine"]]`},
		{[]string{"/old/st hook", "mine"}, false, `[["mine"]]`},
		{[]string{"/old/st hook,mine"}, false, `[["mine"]]`},
	} {
		table := tableOf(t, c.groups...)
		table.Register("Stop", c.wanted, NewHandler(Command("/new/st"), 5))
		if got := table.File.Get("hooks", "Stop").Get("#.hooks.#.command").Raw; got != c.want {
			t.Errorf("%v: got %s, want %s", c.groups, got, c.want)
		}
	}
}

func TestEventsOfAHook(t *testing.T) {
	step := evidence.Step{Kind: evidence.StepTool, Private: evidence.Private{Text: "hunter2", Output: "hunter2"}}
	for _, c := range []struct {
		hook agents.Hook
		want runs.EventKind
	}{
		{agents.Hook{Kind: agents.HookPrompt}, runs.EventPrompt},
		{agents.Hook{Kind: agents.HookStop}, runs.EventStop},
		{agents.Hook{Kind: agents.HookTool, Step: &step}, runs.EventTool},
		{agents.Hook{Kind: agents.HookOther, Use: &evidence.Use{Kind: evidence.FailedCall}}, runs.EventFailedCall},
	} {
		c.hook.Thread = "t"
		events := Events(&c.hook, time.Unix(7, 0))
		if e := events[0]; len(events) != 1 || e.Kind != c.want || e.Source != runs.FromHook || e.Thread != "t" || e.Time.Unix() != 7 || strings.Contains(fmt.Sprint(e), "hunter2") {
			t.Errorf("got %+v, want one %s", events, c.want)
		}
	}
}
