package app

import (
	"context"
	"errors"
	"io"

	"example.com/st/agents"
	"example.com/st/evidence/runs"
	"example.com/st/probe"
)

type mcpCmd struct {
	runFlags
}

// Run takes no console, because an agent shows a server that fails to start as an error.
func (cmd *mcpCmd) Run() error {
	server := &probe.Server{Name: agents.ServerName, Version: currentVersion()}
	var known []agents.Agent
	server.RejectsEmpty = func(client string) bool { return agents.RejectsEmptyServer(known, client) }
	if c, err := openConsole(); err == nil {
		known = c.Agents
		cmd.join(c, server)
	}
	if err := server.Serve(context.Background()); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (cmd *mcpCmd) join(c *console, server *probe.Server) {
	live, plan := cmd.live(c)
	if live == nil {
		return
	}
	// A launch's own server takes the installed one's place by name, except under a wrapper. Beside
	// it, the installed one would double the tools, or serve an agent that the agent started.
	if cmd.runFlags.Run != "" {
		live.Mark(markOwnServer)
	} else if plan.OwnHooks && (plan.Wrapped || live.Marked(markOwnServer)) {
		return
	}
	server.Mode, server.Quiet = plan.Run.Mode, plan.QuietServer
	server.Record = func(event runs.Event) error {
		live.Mark(markConnected)
		return live.Append(event)
	}
}
