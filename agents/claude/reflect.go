package claude

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/shell"
)

// These flags shape the tools or the system prompt, and so decide whether a request finds the session's prompt cache.
const shapingFlags = `--add-dir --agent --agents --append-system-prompt --append-system-prompt-file --betas --disallowedTools --disallowed-tools
	--effort --mcp-config --model --plugin-dir --plugin-url --setting-sources --system-prompt --system-prompt-file
	--bare --chrome --disable-slash-commands --no-chrome --safe-mode --strict-mcp-config`

// Reflect implements agents.Reflector. The copy is offered the session's tools, and every
// call is refused. That includes a call to st's own tool, which ReadOutput takes from the output.
// The client restores the session's model by itself.
func (a *Agent) Reflect(launch *agents.Launch, session, _ string) (agents.Invocation, error) {
	if launch.Wrapped {
		return agents.Invocation{}, errors.New("st cannot resume a session through a wrapper script")
	}
	line, p := syntax.Parse(launch.Args), a.policyAt(launch.Dir)
	settings := filepath.Join(launch.Scratch, "reflect-settings.json")
	if err := a.writeCopySettings(settings, line.Last("--settings"), launch.Dir); err != nil {
		return agents.Invocation{}, err
	}
	args := append(unattended(), "--resume="+session, "--fork-session", "--settings="+settings)
	if launch.Mode.Instructs() {
		args = append(args, serverFlags(a.permit(p, launch), launch)...)
	}
	tools := line.Repeat("--tools")
	if p.noOwnRules() != "" {
		// Nothing can refuse a call that the administrator allows, so the tools have to go.
		tools = []string{"--tools=ToolSearch"}
	}
	args = slices.Concat(args, tools, line.Repeat(shapingFlags))
	return agents.Invocation{Args: args, Notice: p.stillStarts()}, nil
}

// writeCopySettings writes the user's own --settings, a file or JSON, with hooks off and every
// tool set to ask, which nobody answers. A deny rule would take the tool off the list.
func (a *Agent) writeCopySettings(file, own, dir string) error {
	var err error
	if own = strings.TrimSpace(own); own != "" && !strings.HasPrefix(own, "{") {
		if own, err = disk.ReadFile(shell.Abs(own, dir, a.env.Home)); err != nil {
			return fmt.Errorf("reading your --settings: %w", err)
		}
	}
	settings := edit.Parse("your --settings", own, edit.JSON)
	settings.Set(true, "disableAllHooks")
	settings.Set([]string{"*"}, "permissions", "ask")
	settings.Set(false, "sandbox", "autoAllowBashIfSandboxed")
	return cmp.Or(settings.Err(), os.WriteFile(file, []byte(settings.Text()), 0o600))
}
