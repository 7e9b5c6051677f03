package claude

import (
	"strings"

	"example.com/st/agents/argv"
)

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

// parseCommandLine reads the client's arguments as its own parser does.
func parseCommandLine(args []string) (line argv.Line) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !strings.HasPrefix(flag, "-") {
			line.Words = append(line.Words, args[i])
			continue
		}
		// Short flags may be run together, as in -pc.
		for len(flag) > 2 && (flag[1] == 'p' || flag[1] == 'c') {
			line.Add(flag[:2])
			flag = "-" + flag[2:]
		}
		line.Add(flag)
		plainNext := func() bool { return i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") }
		switch {
		case joined:
			line.Add(flag, value)
		case argv.Among(flag, valueFlags) && i+1 < len(args), argv.Among(flag, optionalFlags) && plainNext():
			i++
			line.Add(flag, args[i])
		case argv.Among(flag, listFlags):
			for ; plainNext(); i++ {
				line.Add(flag, args[i+1])
			}
		}
	}
	return line
}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := parseCommandLine(args)
	return line.Has(sessionless) || line.Is(0, subcommands) && !line.Has("-p --print")
}
