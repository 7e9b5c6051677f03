package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/shell"
)

// These flags shape the tools or the system prompt, and so decide whether a request finds the session's prompt cache.
const (
	shapingValues = `--add-dir --agent --agents --append-system-prompt --append-system-prompt-file --betas --disallowedTools --disallowed-tools
		--effort --mcp-config --model --plugin-dir --plugin-url --setting-sources --system-prompt --system-prompt-file --tools`
	shapingSwitches = `--bare --chrome --disable-slash-commands --no-chrome --safe-mode --strict-mcp-config`
)

// Reflect implements agents.Reflector. The copy is offered the session's tools, and every
// call is refused. That includes a call to st's own tool, which Hear takes from the output.
// The client restores the session's model by itself.
func (a *Agent) Reflect(launch *agents.Launch, session, _ string) (agents.Invocation, error) {
	if launch.Wrapped {
		return agents.Invocation{}, errors.New("st cannot resume a session through a wrapper script")
	}
	line, p := parseCommandLine(launch.Args), a.policyAt(launch.Dir)
	settings := filepath.Join(launch.Scratch, "reflect-settings.json")
	if err := a.writeCopySettings(settings, line.Last("--settings"), launch.Dir); err != nil {
		return agents.Invocation{}, err
	}
	args := append(unattended(), "--resume="+session, "--fork-session", "--settings="+settings)
	if launch.Mode.Instructs() {
		args = append(args, serverFlags(a.permit(p, launch), launch)...)
	}
	rulesIgnored := p.noOwnRules() != ""
	if rulesIgnored {
		// Nothing can refuse a call that the administrator allows, so the tools have to go.
		args = append(args, "--tools=ToolSearch")
	}
	for flag := range strings.FieldsSeq(shapingValues) {
		for _, value := range line.Values(flag) {
			if flag != "--tools" || !rulesIgnored {
				args = append(args, flag+"="+value)
			}
		}
	}
	for flag := range strings.FieldsSeq(shapingSwitches) {
		if line.Has(flag) {
			args = append(args, flag)
		}
	}
	return agents.Invocation{Args: args, Notice: p.stillStarts()}, nil
}

// jsonObject is a settings object whose values pass through unread.
type jsonObject map[string]json.RawMessage

// writeCopySettings writes the user's own --settings, a file or JSON, with hooks off and every
// tool set to ask, which nobody answers. A deny rule would take the tool off the list.
func (a *Agent) writeCopySettings(file, own, dir string) error {
	var err error
	if own = strings.TrimSpace(own); own == "" {
		own = "{}"
	} else if !strings.HasPrefix(own, "{") {
		own, err = disk.ReadFile(shell.Abs(own, dir, a.env.Home))
	}
	settings := jsonObject{}
	if err == nil {
		err = json.Unmarshal([]byte(own), &settings)
	}
	if err == nil {
		settings["disableAllHooks"] = json.RawMessage("true")
		err = errors.Join(settings.setBelow("permissions", "ask", `["*"]`), settings.setBelow("sandbox", "autoAllowBashIfSandboxed", "false"))
	}
	if err != nil {
		return fmt.Errorf("reading your --settings: %w", err)
	}
	return os.WriteFile(file, []byte(jsonl.Encode(settings)), 0o600)
}

func (o jsonObject) setBelow(parent, key, value string) error {
	var old jsonObject
	if text, given := o[parent]; given {
		if err := json.Unmarshal(text, &old); err != nil {
			return err
		}
	}
	merged := jsonObject{}
	maps.Copy(merged, old)
	merged[key] = json.RawMessage(value)
	o[parent] = json.RawMessage(jsonl.Encode(merged))
	return nil
}
