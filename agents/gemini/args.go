package gemini

import (
	"slices"
	"strings"
)

// commandLine is the CLI's arguments, as far as st needs them.
type commandLine struct {
	// flags has each flag that was given, with the words that follow it.
	flags map[string][]string
	// first is the first word that belongs to no flag: a subcommand or the prompt.
	first string
}

func parseCommandLine(args []string) commandLine {
	line, open := commandLine{flags: map[string][]string{}}, ""
	for _, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return line
		case strings.HasPrefix(arg, "-"):
			values := line.flags[flag]
			if joined {
				values = append(values, value)
			}
			line.flags[flag], open = values, flag
			if joined || slices.Contains([]string{"-d", "--debug", "-s", "--sandbox", "-y", "--yolo", "--skip-trust"}, flag) {
				open = ""
			}
		case open != "":
			line.flags[open], open = append(line.flags[open], arg), ""
		case line.first == "":
			line.first = arg
		}
	}
	return line
}

func (l commandLine) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		_, given := l.flags[flag]
		return given
	})
}

// Passes implements agents.Tracer.
func (*Agent) Passes(args []string) bool {
	line := parseCommandLine(args)
	return line.has("-h", "--help", "-v", "--version", "-l", "--list-extensions", "--list-models", "--list-sessions", "--delete-session") ||
		slices.Contains([]string{"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models"}, line.first)
}
