// Package app is st's command line. A command takes its flags, calls the engine, and prints a view of the result.
package app

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"reflect"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/st/agents/reach"
	"example.com/st/agents/scratch"
	"example.com/st/app/engine"
	"example.com/st/probe"
)

// The exit statuses of st's own.
const (
	statusFailed = 1
	statusUsage  = 2
	// statusInterrupted is what a shell reports for a command ended by Ctrl-C, and statusHungUp for one that lost its terminal.
	statusInterrupted = 130
	statusHungUp      = 129
)

// exitStatus ends st with a status and no further message: a failed check, or a child's own.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// failedIf is the status of a command that checks something.
func failedIf(failed bool) exitStatus {
	if failed {
		return statusFailed
	}
	return 0
}

// Main runs st and returns its exit status.
func Main(args []string) int {
	delayFirstGC()
	// Work that the TUI left running in the background may still have a folder.
	defer scratch.RemoveAll()
	err := execute(args)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	if errors.Is(err, engine.ErrInterrupted) {
		return statusInterrupted
	}
	note(err.Error())
	if errors.As(err, new(engine.UsageError)) {
		return statusUsage
	}
	return statusFailed
}

// untilHangUp ends when the terminal closes. Until stop is called, that no longer ends st by itself.
func untilHangUp() (hungUp context.Context, stop context.CancelFunc) {
	return signal.NotifyContext(context.Background(), syscall.SIGHUP)
}

func execute(args []string) error {
	// These are started by agents and by st itself, and take no part in the grammar.
	switch append(args, "")[0] {
	case "hook":
		hook(args[1:])
		return nil
	case engine.SaveCommand:
		if c, err := openConsole(); err == nil {
			c.History.Save(args)
			c.Team.Daily()
		}
		return nil
	case probe.LeadCommand:
		return exitStatus(probe.Lead(args[1:]))
	}
	args = withDefaultCommand(args)
	parser, err := kong.New(grammar(args), cliOptions(args[0])...)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if errors.As(err, new(engine.UsageError)) || errors.Is(err, reach.ErrNoAnswer) {
		return err
	} else if err != nil {
		return engine.Usagef("%w\n%s", err, usageHint(err))
	}
	// The console is opened only for a command whose Run asks for it.
	err = command.BindSingletonProvider(func() (*console, error) {
		c, err := openConsole()
		if err == nil {
			c.IgnoreConfigErrors = command.Selected() != nil && command.Selected().Tag.Has("forgiving")
		}
		return c, err
	})
	if err != nil {
		return err
	}
	return command.Run()
}

// withDefaultCommand takes a bare st, with or without flags, for `st tui`. kong's own
// default command would swallow a mistyped one, and with it the suggestion.
func withDefaultCommand(args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "--") && args[0] != "--help" && args[0] != "--version" {
		return append([]string{"tui"}, args...)
	}
	return args
}

// grammar is the command line to parse args with. Building all of it takes longer than a
// command that agents call may take in all, so a command gets its own alone, unless it is tagged whole.
func grammar(args []string) any {
	for field := range reflect.TypeFor[cli]().Fields() {
		_, command := field.Tag.Lookup("cmd")
		_, whole := field.Tag.Lookup("whole")
		if command && !whole && args[0] == strings.ToLower(field.Name) {
			return reflect.New(reflect.StructOf([]reflect.StructField{{Name: field.Name, Type: field.Type, Tag: field.Tag}})).Interface()
		}
	}
	return &cli{}
}
