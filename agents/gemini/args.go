package gemini

import (
	"example.com/st/agents/argv"
)

const (
	subcommands = "mcp extensions extension skills skill hooks hook gemma models"
	// sessionless flags print or delete something.
	sessionless = "-h --help -v --version -l --list-extensions --list-models --list-sessions --delete-session"
)

var syntax = argv.Syntax{Bare: "-d --debug -s --sandbox -y --yolo --skip-trust", Optional: argv.Others}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := syntax.Parse(args)
	return line.Has(sessionless) || line.Is(0, subcommands)
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool { return syntax.Parse(args).Has("-p --prompt") }
