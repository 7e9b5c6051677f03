package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/app/engine"
	"example.com/st/probe"
)

// console is the engine, with the terminal that commands print to.
type console struct{ *engine.Engine }

func openConsole() (*console, error) {
	probe.Reachable = engine.Reachable
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, errors.New("HOME is not set; st needs it to find your agents")
	}
	dir, err := engine.AbsRealPath(".")
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used; change to another: %w", err)
	}
	return newConsole(agents.Env{Home: filepath.Clean(home), Getenv: os.Getenv}, dir), nil
}

func newConsole(env agents.Env, dir string) *console {
	c := &console{engine.New(env, dir)}
	c.Scanner.ShowProgress, c.Notify = showProgress, note
	return c
}
