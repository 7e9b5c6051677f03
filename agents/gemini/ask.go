package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/evidence"
)

// Headless implements agents.Asker. The CLI has no flag against keeping a session, so it
// gets a stand-in home: links to all of the user's except the history.
func (a *Agent) Headless(errand *agents.Errand) (agents.Invocation, error) {
	policy := filepath.Join(errand.Scratch, "policy.toml")
	rules, err := a.errandPolicy(errand.Trial)
	if err == nil {
		err = errors.Join(a.standInHome(errand), os.WriteFile(policy, rules, 0o600))
	}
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
	if errand.Model != "" {
		args = append(args, "--model="+errand.Model)
	}
	return agents.Invocation{Args: args, Env: env}, err
}

func (a *Agent) standInHome(errand *agents.Errand) error {
	home := filepath.Join(errand.Scratch, ".gemini")
	errs := []error{os.Mkdir(home, 0o700), os.Symlink(filepath.Join(a.base, ".agents"), filepath.Join(errand.Scratch, ".agents"))}
	// Without a .env here, the CLI would look for one in the shared temporary folder above.
	if dotenv := filepath.Join(a.base, ".env"); agents.Exists(dotenv) {
		errs = append(errs, os.Symlink(dotenv, filepath.Join(errand.Scratch, ".env")))
	} else {
		errs = append(errs, os.WriteFile(filepath.Join(errand.Scratch, ".env"), nil, 0o600))
	}
	entries, _ := os.ReadDir(a.home)
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains([]string{"tmp", "history", "projects.json", "settings.json", "policies"}, name) {
			errs = append(errs, os.Symlink(filepath.Join(a.home, name), filepath.Join(home, name)))
		}
	}
	text, err := a.errandSettings(errand)
	return errors.Join(append(errs, err, os.WriteFile(filepath.Join(home, "settings.json"), text, 0o600))...)
}

// errandSettings is the user's settings without hooks, and for a question without skills.
func (a *Agent) errandSettings(errand *agents.Errand) ([]byte, error) {
	var inventory evidence.Inventory
	config := a.configuration(&inventory)
	own := cmp.Or(config.read(a.settingsPath()), "{}")
	// A workspace can switch hooks on again, but it cannot shorten this list.
	hooks := []string{}
	for _, layer := range config.settings(errand.Dir) {
		for _, hook := range gjson.Get(layer.Text, "hooks.@values.@flatten.#.hooks|@flatten").Array() {
			hooks = append(hooks, cmp.Or(hook.Get("name").Str, hook.Get("command").Str))
		}
	}
	if len(inventory.Problems) > 0 {
		return nil, errors.New(inventory.Problems[0].Path + ": " + inventory.Problems[0].Message)
	}
	var all map[string]json.RawMessage
	if err := json.Unmarshal([]byte(own), &all); err != nil || all == nil {
		return nil, errors.New("its settings.json does not hold an object")
	}
	all["hooksConfig"] = json.RawMessage(`{"enabled":false,"disabled":` + agents.JSON(hooks) + "}")
	if !errand.Trial {
		all["skills"] = json.RawMessage(`{"enabled":false}`)
	}
	return json.Marshal(all)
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
		text, _ := agents.ReadFile(path)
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
