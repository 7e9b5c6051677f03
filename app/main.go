// Package app owns st's commands and the wiring between agents, store, evidence and
// views. It holds no rules and parses no agent's files.
package app

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"example.com/st/tui/style"
)

// The exit statuses of st's own.
const (
	statusFailed = 1
	statusUsage  = 2
)

// exitStatus ends st with a status and no further message: a failed check, or a child's own.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs st and returns its exit status.
func Main(args []string) int {
	// st is short-lived and its heap is small, so it trades some memory for less collecting.
	debug.SetGCPercent(200)
	err := execute(args)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "st: "+style.Clean(err.Error()))
	if errors.As(err, new(usageError)) {
		return statusUsage
	}
	return statusFailed
}

func execute(args []string) error {
	parser, err := kong.New(&cli{}, cliOptions()...)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return usagef("%w\nRun `st --help` for usage", err)
	}
	c, err := openConsole()
	if err != nil {
		return err
	}
	c.configs.forgiving = command.Selected() != nil && command.Selected().Tag.Has("forgiving")
	return command.Run(c)
}
