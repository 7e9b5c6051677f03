package openclaw

import (
	"strings"

	"example.com/st/agents/argv"
)

const (
	// sessionful are the subcommands that work in a session.
	sessionful = "agent tui chat terminal"
	// sessionless flags print something, or update OpenClaw.
	sessionless = "--help -h --version -V -v --update"
	// bareFlags take no value. Any other flag takes the word after it, unless it has its value joined on.
	bareFlags = sessionless + " --local --deliver --json --dev --no-color --isolated --local-model-lean --auth-env-only --no-auth-env-only"
)

func parseCommandLine(args []string) (line argv.Line) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !strings.HasPrefix(flag, "-") {
			line.Words = append(line.Words, args[i])
			continue
		}
		alone := !joined && (len(flag) == 2 || strings.HasPrefix(flag, "--"))
		if alone && !argv.Among(flag, bareFlags) && i+1 < len(args) {
			i++
			value = args[i]
		}
		line.Add(flag, value)
	}
	return line
}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := parseCommandLine(args)
	return line.Has(sessionless) || !line.Is(0, sessionful)
}
