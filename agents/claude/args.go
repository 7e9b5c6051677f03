package claude

import (
	"slices"
	"strings"
)

// commandLine is the client's arguments, read as its own parser does.
type commandLine struct {
	// flags has each flag that was given, with its values.
	flags map[string][]string
	// first is the first word that belongs to no flag: a subcommand or the prompt.
	first string
}

func oneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

const (
	subcommands = `accept-program agents attach auth auto-mode config doctor gateway import install kill logs mcp migrate-installer
		plugin plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade`
	// sessionless flags print something, or start a session that lives elsewhere and outlasts the command.
	sessionless = `-h --help -v -V --version --bg --background --cloud --desktop --environment`
	resuming    = `-c --continue -r --resume --from-pr --teleport`
	listFlags   = `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`
	valueFlags  = `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort --fallback-model
		--input-format --json-schema --max-budget-usd --max-turns --model -n --name --output-format --permission-mode --permission-prompts
		--permission-prompt-tool --plugin-dir --plugin-url --remote-control-session-name-prefix --session-id --setting-sources --settings
		--system-prompt --system-prompt-file --system-prompt-snapshot`
	optionalFlags = `-d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`
)

func parseCommandLine(args []string) commandLine {
	line := commandLine{flags: map[string][]string{}}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !strings.HasPrefix(flag, "-") {
			if line.first == "" {
				line.first = args[i]
			}
			continue
		}
		// Short flags may be run together, as in -pc.
		for len(flag) > 2 && (flag[1] == 'p' || flag[1] == 'c') {
			line.flags[flag[:2]], flag = nil, "-"+flag[2:]
		}
		values := line.flags[flag]
		plainNext := func() bool { return i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") }
		switch {
		case joined:
			values = append(values, value)
		case oneOf(flag, valueFlags) && i+1 < len(args), oneOf(flag, optionalFlags) && plainNext():
			i++
			values = append(values, args[i])
		case oneOf(flag, listFlags):
			for ; plainNext(); i++ {
				values = append(values, args[i+1])
			}
		}
		line.flags[flag] = values
	}
	return line
}

func (l commandLine) has(flags string) bool {
	for flag := range l.flags {
		if oneOf(flag, flags) {
			return true
		}
	}
	return false
}

// Passes implements agents.Tracer.
func (*Agent) Passes(args []string) bool {
	line := parseCommandLine(args)
	return line.has(sessionless) || oneOf(line.first, subcommands) && !line.has("-p --print")
}
