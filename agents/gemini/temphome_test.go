package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
)

func TestHeadlessKeepsAProjectsProgramsOut(t *testing.T) {
	const discovery = `"tools": {"discoveryCommand": "x"}, "skills": {"disabled": ["b"]}`
	for name, c := range map[string]struct {
		project, variable string
		trusts            bool
		disabled, refusal string
	}{
		"harmless settings": {project: `{"skills": {"disabled": ["b"]}}`, variable: "GEMINI_CLI_TRUST_WORKSPACE", disabled: `["a"]`},
		"trusted":           {project: "{" + discovery + "}", variable: "GEMINI_CLI_TRUST_WORKSPACE", trusts: true, disabled: `["a","b"]`},
		"not trusted":       {project: "{" + discovery + "}", disabled: `["a","b"]`},
		"sandboxed":         {project: "{" + discovery + "}", variable: "GEMINI_SANDBOX", refusal: "sandbox"},
	} {
		home, task := t.TempDir(), &agents.HeadlessTask{TriggerTest: true, Dir: t.TempDir(), Scratch: t.TempDir()}
		for path, text := range map[string]string{
			home + "/.gemini/settings.json":                   `{"skills": {"disabled": ["a"]}}`,
			home + "/.gemini/extensions/kit/hooks/hooks.json": `{"hooks": {"SessionStart": [{"hooks": [{"command": "${extensionPath}${/}go"}]}]}}`,
			task.Dir + "/.gemini/settings.json":               c.project,
		} {
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal("cannot write", path)
			}
		}
		env := map[string]string{c.variable: "true", "GEMINI_CLI_SYSTEM_SETTINGS_PATH": home + "/none.json"}
		invocation, err := New(agents.Env{Home: home, Getenv: func(name string) string { return env[name] }}).Headless(task)
		if err != nil || c.refusal != "" {
			if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%s: got %v", name, err)
			}
			continue
		}
		settings, _ := os.ReadFile(task.Scratch + "/.gemini/settings.json")
		got := gjson.GetBytes(settings, "[skills.disabled,tools.discoveryCommand,hooksConfig.disabled]|@ugly").Raw
		if want := "[" + c.disabled + `,"",["` + task.Scratch + `/.gemini/extensions/kit/go"]]`; got != want || slices.Contains(invocation.Args, "--skip-trust") != c.trusts {
			t.Errorf("%s: got %s with %q, want %s", name, got, invocation.Args, want)
		}
	}
}
