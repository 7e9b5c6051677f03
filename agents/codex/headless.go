package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// actingFeatures act outside the sandbox or leave files, and so are switched off in a headless launch.
func actingFeatures() []string {
	return []string{
		"apps", "memories", "shell_snapshot", "skill_mcp_dependency_install", "multi_agent", "multi_agent_v2",
		"browser_use", "computer_use", "image_generation",
	}
}

// Headless implements agents.HeadlessAgent.
func (a *Agent) Headless(task *agents.HeadlessTask) (agents.Invocation, error) {
	// Rules are ignored because a command that one allows runs outside the sandbox.
	args := []string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only"}
	settings := []string{`approval_policy="never"`, "notify=[]"}
	off, p := actingFeatures(), readPolicy()
	if !task.TriggerTest {
		off = append(off, "shell_tool", "view_image", "goals", "sleep_tool", "plugins", "tool_suggest")
		settings = append(settings, `web_search="disabled"`, "skills.include_instructions=false")
	}
	// An unknown key is fatal, so only the features of this release are named.
	features, err := task.Output("features", "list")
	if err != nil {
		return agents.Invocation{}, err
	}
	for line := range strings.Lines(features) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "hooks" {
			settings = append(settings, p.userHooksOff(a.readConfig(&evidence.Inventory{})))
		} else if len(words) > 1 && slices.Contains(off, words[0]) {
			if words[0] == "multi_agent" && words[1] == "deprecated" {
				settings = append(settings, "agents.enabled=false")
			} else {
				settings = append(settings, "features."+words[0]+"=false")
			}
		}
	}
	servers, err := task.Output("mcp", "list", "--json")
	if err != nil {
		return agents.Invocation{}, err
	}
	args = append(args, asFlags(append(settings, serversOff(servers)))...)
	if task.Model != "" {
		args = append(args, "--model="+task.Model)
	}
	return agents.Invocation{Args: append(args, "-"), Notice: p.stillStarts()}, nil
}

// serversOff is the setting that switches off the listed MCP servers, which run outside
// the sandbox. Each gets a transport, or the entry for a plugin's server would be invalid.
func serversOff(list string) string {
	var entries []string
	for _, server := range gjson.Parse(list).Array() {
		transport := `url="http://disabled.invalid"`
		if server.Get("transport.type").Str == "stdio" {
			transport = `command="false"`
		}
		// A JSON string is a TOML string too.
		entries = append(entries, fmt.Sprintf("%s={enabled=false,%s}", server.Get("name").Raw, transport))
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}"
}

// ReadOutput implements agents.HeadlessAgent.
func (a *Agent) ReadOutput(line string, output *agents.HeadlessOutput) {
	event := gjson.Parse(line)
	switch item := event.Get("item"); event.Get("type").Str {
	case "turn.completed":
		output.Ended = true
	case "turn.failed":
		message := event.Get("error.message").Str
		output.Ended, output.Failure = true, cmp.Or(gjson.Get(message, "error.message").Str, message, "the turn failed")
	case "item.completed":
		switch item.Get("type").Str {
		case "agent_message":
			output.Answer = item.Get("text").Str
		case "command_execution":
			output.Calls++
			a.readCommandOutput(item, output)
		case "mcp_tool_call":
			output.Calls++
			if item.Get("server").Str == agents.ServerName {
				output.NoteOwnCall(item.Get("tool").Str, item.Get("arguments").Raw)
			}
		case "file_change", "web_search":
			output.Calls++
		}
	}
}

func (a *Agent) readCommandOutput(item gjson.Result, out *agents.HeadlessOutput) {
	output := item.Get("aggregated_output").Str
	for _, read := range shell.Parse(item.Get("command").Str, out.Dir, a.env.Home).Reads {
		if filepath.Base(read.Path) != evidence.SkillFile {
			continue
		}
		if !disk.Exists(read.Path) {
			// The event does not say where the command ran, so only the output can name the skill.
			if name := skillfile.New(read.Path, output).Frontmatter().Text("name"); name != "" {
				out.Loaded = append(out.Loaded, agents.LoadedSkill{Name: name})
			}
		} else if item.Get("status").Str == "completed" || strings.Contains(output, "description:") {
			out.Loaded = append(out.Loaded, agents.LoadedSkill{Path: read.Path})
		}
	}
}
