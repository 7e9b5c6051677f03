// Package engine does what st does: it joins the agents, the store, the probe and the judgements of
// evidence. The commands, the TUI and the MCP server all call it. It prints nothing and asks nothing.
package engine

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"runtime/debug"
	"syscall"

	"example.com/st/agents"
)

// Engine is all the parts of st, for one machine.
type Engine struct {
	*Machine
	Scanner  *Scanner
	History  *History
	Skills   *Skills
	Tests    *Tests
	Runs     *Runs
	Hooks    *Hooks
	Activity *Activity
	Patterns *Patterns
	Settings *Settings
	Injector *Injector
	Sharing  *Sharing
	Team     *Team
	Doctor   *Doctor
}

// New makes the engine for a user's environment and current folder. It reads nothing yet.
func New(env agents.Env, dir string) *Engine {
	m := newMachine(env, dir)
	e := &Engine{Machine: m, Scanner: &Scanner{Machine: m}}
	e.Skills = &Skills{m, e.Scanner}
	e.Tests = &Tests{m, e.Scanner}
	e.Runs = &Runs{m, e.Scanner}
	e.Activity = &Activity{m, e.Scanner}
	e.Patterns = &Patterns{m, e.Scanner}
	e.History = &History{m, e.Scanner, e.Runs, e.Patterns}
	e.Hooks = &Hooks{m, e.History}
	e.Settings = &Settings{m, e.Scanner}
	e.Injector = &Injector{m, e.Scanner, e.Activity}
	e.Sharing = &Sharing{m, e.Scanner}
	e.Team = &Team{Machine: m, scanner: e.Scanner}
	e.Doctor = &Doctor{m, e.Scanner}
	return e
}

// UsageError is a mistake in what was asked, and not a failure to do it.
type UsageError struct{ error }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// ErrInterrupted is the error of work that a signal ended.
var ErrInterrupted = errors.New("interrupted")

// Interruptible ends when st is told to stop, so that it can stop the agents that it started.
func Interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

// version is set by a release build.
var version string

// Version is that of this build of st.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "dev"
}
