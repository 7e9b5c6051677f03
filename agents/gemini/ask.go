package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/disk"
	"example.com/st/evidence"
)

// Headless implements agents.Asker. The CLI has no flag against keeping a session or starting
// the programs that its settings name, so it gets a stand-in home.
func (a *Agent) Headless(errand *agents.Errand) (agents.Invocation, error) {
	config := a.configuration(&evidence.Inventory{})
	projectPath := filepath.Join(errand.Dir, ".gemini", "settings.json")
	project := config.read(projectPath)
	if !undoesOverride(project) {
		project = "" // the CLI can read them itself
	} else if config.sandboxed(config.settings(errand.Dir), argv.Line{}) {
		return agents.Invocation{}, fmt.Errorf("%s turns on hooks, agents or a tool command, which st cannot keep out of the CLI's sandbox; set GEMINI_SANDBOX=false for this command", projectPath)
	}
	settings, err := config.standInSettings(errand, project)
	if err != nil {
		return agents.Invocation{}, err
	}
	policy := filepath.Join(errand.Scratch, "policy.toml")
	rules, err := a.errandPolicy(errand.Trial)
	err = errors.Join(err, a.standInHome(errand.Scratch, settings), os.WriteFile(policy, rules, 0o600))
	// The admin tier outranks a workspace's rules. It is ignored where a real administrator
	// has some, and then the user tier holds.
	args := []string{
		"--output-format=stream-json", "--approval-mode=default", "--policy=" + policy, "--admin-policy=" + policy,
		"--allowed-mcp-server-names=st-allows-none",
	}
	// The report of a failed request, which holds the prompt, goes to the temporary folder.
	env := []string{"GEMINI_CLI_HOME=" + errand.Scratch, "TMPDIR=" + errand.Scratch}
	if !errand.Trial {
		args, env = append(args, "--extensions=none"), append(env, "GEMINI_CLI_TRUST_WORKSPACE=true")
	}
	if project != "" {
		// No flag outranks a project's settings. But the CLI reads them only in a trusted folder, and
		// does so before it sees --skip-trust, which is still in time for the project's skills.
		// A relaunch would read them again.
		env = append(env, "GEMINI_CLI_TRUST_WORKSPACE=false", "GEMINI_CLI_NO_RELAUNCH=true")
		if config.distrust(errand.Dir) == nil {
			args = append(args, "--skip-trust")
		}
	}
	if errand.Model != "" {
		args = append(args, "--model="+errand.Model)
	}
	return agents.Invocation{Args: args, Env: env}, err
}

// errandPolicy denies every tool but those of a trial. It replaces the user's policies,
// so it repeats what they deny.
func (a *Agent) errandPolicy(trial bool) ([]byte, error) {
	type ownRule struct {
		// ToolName is a name or a list of names.
		ToolName any    `toml:"toolName"`
		Decision string `toml:"decision"`
		Priority int    `toml:"priority"`
	}
	const top = 999
	rules := []any{ownRule{"*", "deny", top - 2}}
	if trial {
		rules = append(rules, ownRule{[]string{activateTool, "read_file", "list_directory", "glob", "grep_search"}, "allow", top - 1})
	}
	for _, path := range a.policyFiles() {
		// The user's rules go back as they came, with whatever keys they have.
		var file struct {
			Rules []map[string]any `toml:"rule"`
		}
		text, _ := disk.ReadFile(path)
		if toml.Unmarshal([]byte(text), &file) != nil {
			continue
		}
		for _, rule := range file.Rules {
			// A blanket denial is there to be overruled by the user's own allowances.
			if rule["decision"] == "deny" && (rule["toolName"] != "*" || rule["argsPattern"] != nil) {
				rule["priority"] = top
				rules = append(rules, rule)
			}
		}
	}
	return toml.Marshal(map[string][]any{"rule": rules})
}

// Hear implements agents.Asker.
func (*Agent) Hear(line string, heard *agents.Hearing) {
	switch event := gjson.Parse(line); event.Get("type").Str {
	case "message":
		if event.Get("role").Str == "assistant" {
			heard.Answer += event.Get("content").Str
		}
	case "tool_use":
		heard.Answer = ""
		if event.Get("tool_name").Str == activateTool {
			heard.Pending[event.Get("tool_id").Str] = event.Get("parameters.name").Str
		}
	case "tool_result":
		heard.Calls++
		heard.Settle(event.Get("tool_id").Str, event.Get("status").Str == "success")
	case "result":
		heard.Ended = true
		if event.Get("status").Str != "success" {
			heard.Failure = cmp.Or(event.Get("error.message").Str, "the turn failed")
		}
	}
}
