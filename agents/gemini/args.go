package gemini

import (
	"strings"

	"example.com/st/agents/argv"
)

const (
	subcommands = "mcp extensions extension skills skill hooks hook gemma models"
	// sessionless flags print or delete something.
	sessionless = "-h --help -v --version -l --list-extensions --list-models --list-sessions --delete-session"
	// bareFlags take no value. Any other flag takes the word after it.
	bareFlags = "-d --debug -s --sandbox -y --yolo --skip-trust"
)

func parseCommandLine(args []string) (line argv.Line) {
	open := "" // the flag that awaits a value
	for _, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		switch isFlag := strings.HasPrefix(arg, "-"); {
		case arg == "--":
			return line
		case isFlag && joined:
			line.Add(flag, value)
		case isFlag && argv.Among(flag, bareFlags):
			line.Add(flag)
		case isFlag:
			line.Add(flag)
			open = flag
			continue
		case open != "":
			line.Add(open, arg)
		default:
			line.Words = append(line.Words, arg)
		}
		open = ""
	}
	return line
}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := parseCommandLine(args)
	return line.Has(sessionless) || line.Is(0, subcommands)
}
