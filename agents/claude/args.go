package claude

import (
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

var syntax = argv.Syntax{Value: valueFlags, Optional: optionalFlags, List: listFlags}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := syntax.Parse(args)
	return line.Has(sessionless) || line.Is(0, subcommands) && !line.Has("-p --print")
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool { return syntax.Parse(args).Has("-p --print") }
