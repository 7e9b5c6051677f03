package opencode

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/layers"
	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// inMemory is the value of OPENCODE_DB that keeps no session.
const inMemory = ":memory:"

// Headless implements agents.HeadlessAgent. A project's settings can overrule the built-in plan agent and the
// variable of permissions, so the launch has an agent of its own, under a name that no settings can know.
func (a *Agent) Headless(task *agents.HeadlessTask) (agents.Invocation, error) {
	stack, content, name := a.settingsIn(task.Dir), a.overlay(), "st-"+rand.Text()
	content.Set("primary", "agent", name, "mode")
	content.Set(deny, "agent", name, "permission", "*")
	if task.TriggerTest {
		permitReading(content, stack, "agent", name, "permission")
	}
	for _, key := range []string{"model", "prompt"} {
		// A placeholder for a file would now start from another folder.
		if value := stack.Get("agent." + gjson.Escape(defaultAgent(stack)) + "." + key).Str; value != "" && !placeholder().MatchString(value) {
			content.Set(value, "agent", name, key)
		}
	}
	for server := range stack.Entries("mcp") {
		if server != "servers" && server != "timeout" {
			content.Set(false, "mcp", server, "enabled")
		}
	}
	for server := range stack.Entries("mcp.servers") {
		content.Set(false, "mcp", server, "enabled")
	}
	for _, key := range []string{"snapshot", "lsp", "formatter", "autoupdate"} {
		content.Set(false, key)
	}
	content.Set("disabled", "share")
	// With a title given, no model is asked for one.
	args := []string{"run", "--format=json", "--pure", "--title=st", "--agent=" + name}
	if task.Model != "" {
		args = append(args, "--model="+task.Model)
	}
	env := []string{contentVariable + "=" + content.Text(), "OPENCODE_DB=" + inMemory}
	return agents.Invocation{Args: args, Env: env, Notice: a.stillLoads(task.Dir)}, content.Err()
}

// stillLoads names a file of code that OpenCode imports even with --pure, if there is one.
func (a *Agent) stillLoads(dir string) string {
	for _, own := range a.ownDirs(new(workdir.ProjectResolver).Locate(dir)) {
		for _, folder := range agents.Paths(own.path, "plugin", "plugins", "tool", "tools") {
			files, _ := logfile.FindFiles(folder, func(name string) bool { return strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".ts") }, nil)
			if i := slices.IndexFunc(files, func(file logfile.Source) bool { return file.Key != a.pluginPath() }); i >= 0 {
				return "OpenCode still imports your plugins and custom tools, such as " + files[i].Key + ", so code at their top level runs"
			}
		}
	}
	return ""
}

// permitReading lets an agent load skills and read the project. Its own rules come last, so they repeat the user's.
// Nobody is there to ask: a skill that needs approval loads, and a file that needs it stays shut.
func permitReading(content *edit.Document, stack layers.Stack, key ...string) {
	theirs := rulesOf(stack)
	for _, tool := range []string{skillTool, "read", "glob", "grep", "list"} {
		set := func(pattern, action string) {
			at := slices.Concat(key, []string{tool, pattern})
			content.Remove(at...) // the rule has to come last
			content.Set(action, at...)
		}
		set("*", allow)
		if tool == "read" {
			set("*.env", deny)
			set("*.env.*", deny)
		}
		for _, r := range theirs.of(tool) {
			if r.Str == allow || r.Str == ask && tool == skillTool {
				set(r.pattern, allow)
			} else {
				set(r.pattern, deny)
			}
		}
	}
}

// ReadOutput implements agents.HeadlessAgent.
func (*Agent) ReadOutput(line string, output *agents.HeadlessOutput) {
	event, _ := new(jsonl.Parser).Parse(line)
	switch part := event.Get("part"); event.Str("type") {
	case "step_start":
		output.Answer = ""
	case "text":
		output.Answer += part.Str("text")
	case "tool_use":
		output.Calls++
		if c := callOf(part); c.tool == skillTool && c.outcome() == evidence.Success {
			use := c.use()
			output.Loaded = append(output.Loaded, agents.LoadedSkill{Name: use.Name, Path: use.Path})
		}
	case "step_finish":
		output.Ended = endsTurn(part.Str("reason"))
	case "error":
		output.Ended, output.Failure = true, cmp.Or(event.Keep("error", "data", "message"), event.Keep("error", "name"), "the turn failed")
	}
}
