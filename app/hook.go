package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/st/agents"
	"example.com/st/app/engine"
	"example.com/st/probe"
)

// hook is `st hook`. An agent waits for it at every event and obeys its output and its
// status, so it goes round the command-line parser, and no failure shows.
func hook(args []string) {
	defer func() { _ = recover() }()
	var called engine.RunRef
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&called.Run, "run", "", "")
	flags.StringVar(&called.Store, "store", "", "")
	_ = flags.Parse(args)
	if isTerminal(os.Stdin) {
		notef("agents run `st hook`, with an event on its input; `st install` registers it")
		return
	}
	var input strings.Builder
	_, _ = io.Copy(&input, io.LimitReader(os.Stdin, probe.MaxMessage+1))
	// The agent would take a closed pipe for a failure.
	_, _ = io.Copy(io.Discard, os.Stdin)
	if c, err := openConsole(); err == nil {
		fmt.Print(c.Hooks.Handle(called, input.String()))
	}
}

type mcpCmd struct {
	ID    string `name:"run" hidden:""`
	Store string `hidden:""`
}

// Run takes no console, because an agent shows a server that fails to start as an error.
func (cmd *mcpCmd) Run() error {
	server := &probe.Server{Name: agents.ServerName, Version: engine.Version()}
	var known []agents.Agent
	server.RejectsEmpty = func(client string) bool { return agents.RejectsEmptyServer(known, client) }
	if c, err := openConsole(); err == nil {
		known = c.Agents
		c.Hooks.Join(engine.RunRef{Run: cmd.ID, Store: cmd.Store}, server)
	}
	if err := server.Serve(context.Background()); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
