// Package engine does what st does: it joins the agents, the store, the probe and the judgements of
// evidence. The commands, the TUI and the MCP server all call it. It prints nothing and asks nothing.
package engine

import (
	"fmt"

	"example.com/st/agents"
)

// Engine is all the parts of st, for one machine.
type Engine struct {
	*Machine
	Scanner  *Scanner
	History  *History
	Runs     *Runs
	Patterns *Patterns
}

// New makes the engine for a user's environment and current folder. It reads nothing yet.
func New(env agents.Env, dir string) *Engine {
	m := newMachine(env, dir)
	e := &Engine{Machine: m, Scanner: &Scanner{Machine: m}}
	e.Runs = &Runs{m, e.Scanner}
	e.Patterns = &Patterns{m, e.Scanner}
	e.History = &History{m, e.Scanner, e.Runs, e.Patterns}
	return e
}

// UsageError is a mistake in what was asked, and not a failure to do it.
type UsageError struct{ error }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
