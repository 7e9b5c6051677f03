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
)

// Headless implements agents.HeadlessAgent. The CLI has no flag against keeping a session or starting
// the programs that its settings name, so it gets a stand-in home.
func (a *Agent) Headless(task *agents.HeadlessTask) (agents.Invocation, error) {
	config := a.configuration()
	projectPath := filepath.Join(task.Dir, ".gemini", "settings.json")
	project := config.files.Text(projectPath)
	if !undoesOverride(project) {
		project = "" // the CLI can read them itself
	} else if config.sandboxed(config.settings(task.Dir), argv.Line{}) {
		return agents.Invocation{}, fmt.Errorf("%s turns on hooks, agents or a tool command, which st cannot keep out of the CLI's sandbox; set GEMINI_SANDBOX=false for this command", projectPath)
	}
	settings, err := config.temporarySettings(task, project)
	if err != nil {
		return agents.Invocation{}, err
	}
	policy := filepath.Join(task.Scratch, "policy.toml")
	rules, err := a.headlessPolicy(task.TriggerTest)
	err = errors.Join(err, a.temporaryHome(task.Scratch, settings), os.WriteFile(policy, rules, 0o600))
	// The admin tier outranks a workspace's rules. It is ignored where a real administrator
	// has some, and then the user tier holds.
	args := []string{
		"--output-format=stream-json", "--approval-mode=default", "--policy=" + policy, "--admin-policy=" + policy,
		"--allowed-mcp-server-names=st-allows-none",
	}
	// The report of a failed request, which holds the prompt, goes to the temporary folder.
	env := []string{"GEMINI_CLI_HOME=" + task.Scratch, "TMPDIR=" + task.Scratch}
	if !task.TriggerTest {
		args = append(args, "--extensions=none")
	}
	if !task.TriggerTest || task.Trusted {
		env = append(env, "GEMINI_CLI_TRUST_WORKSPACE=true")
	}
	if project != "" {
		// No flag outranks a project's settings. But the CLI reads them only in a trusted folder, and
		// does so before it sees --skip-trust, which is still in time for the project's skills.
		// A relaunch would read them again.
		env = append(env, "GEMINI_CLI_TRUST_WORKSPACE=false", "GEMINI_CLI_NO_RELAUNCH=true")
		if config.untrusted(task.Dir) == nil {
			args = append(args, "--skip-trust")
		}
	}
	if task.Model != "" {
		args = append(args, "--model="+task.Model)
	}
	return agents.Invocation{Args: args, Env: env}, err
}

// headlessPolicy denies every tool but those of a trigger test. It replaces the user's policies,
// so it repeats what they deny.
func (a *Agent) headlessPolicy(triggerTest bool) ([]byte, error) {
	type ownRule struct {
		// ToolName is a name or a list of names.
		ToolName any    `toml:"toolName"`
		Decision string `toml:"decision"`
		Priority int    `toml:"priority"`
	}
	const top = 999
	rules := []any{ownRule{"*", "deny", top - 2}}
	if triggerTest {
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

// ReadOutput implements agents.HeadlessAgent.
func (*Agent) ReadOutput(line string, output *agents.HeadlessOutput) {
	switch event := gjson.Parse(line); event.Get("type").Str {
	case "message":
		if event.Get("role").Str == "assistant" {
			output.Answer += event.Get("content").Str
		}
	case "tool_use":
		output.Answer = ""
		if event.Get("tool_name").Str == activateTool {
			output.Pending[event.Get("tool_id").Str] = event.Get("parameters.name").Str
		}
	case "tool_result":
		output.Calls++
		output.FinishCall(event.Get("tool_id").Str, event.Get("status").Str == "success")
	case "result":
		output.Ended = true
		if event.Get("status").Str != "success" {
			output.Failure = cmp.Or(event.Get("error.message").Str, "the turn failed")
		}
	}
}
