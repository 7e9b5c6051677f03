package openclaw

import (
	"example.com/st/agents/argv"
)

const (
	// sessionful are the subcommands that work in a session.
	sessionful = "agent tui chat terminal"
	// sessionless flags print something, or update OpenClaw.
	sessionless = "--help -h --version -V -v --update"
	bareFlags   = sessionless + " --local --deliver --json --dev --no-color --isolated --local-model-lean --auth-env-only --no-auth-env-only"
)

var syntax = argv.Syntax{Bare: bareFlags, Value: argv.Others}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := syntax.Parse(args)
	return line.Has(sessionless) || !line.Is(0, sessionful)
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool { return syntax.Parse(args).Is(0, "agent") }
