package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"example.com/st/agents"
	"example.com/st/agents/registry"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/probe"
	"example.com/st/store"
)

// console is what every command works with: one user's home, folder, agents and store.
type console struct {
	env agents.Env
	// dir is the current folder, with symbolic links resolved as agents resolve them.
	dir      string
	agents   []agents.Agent
	store    *store.Store
	projects *workdir.ProjectResolver
	configs  configs
	// behindTUI is set while the TUI has the terminal.
	behindTUI bool
	// inventories has the TUI's last of each agent and folder.
	inventories sync.Map
}

func openConsole() (*console, error) {
	probe.Reachable = reachable
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, errors.New("HOME is not set; st needs it to find your agents")
	}
	dir, err := realDir(".")
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used; change to another: %w", err)
	}
	return newConsole(agents.Env{Home: filepath.Clean(home), Getenv: os.Getenv}, dir), nil
}

func newConsole(env agents.Env, dir string) *console {
	c := &console{env: env, dir: dir, agents: registry.All(env), store: store.Locate(env.Home, env.Getenv)}
	c.projects, c.store.Identify = &workdir.ProjectResolver{Memo: c.store.Memo}, c.identify
	return c
}

// identify completes a log from a store that did not record whose it is.
func (c *console) identify(log *evidence.Log) {
	if agent, err := c.agent(log.Agent); err == nil {
		log.Profile = agents.ProfileOf(agent, log.Key)
	}
	if log.Home = c.env.Home; log.InGit && c.projects.Covers(log.Project) {
		log.ProjectID = c.projects.ID(log.Project)
	}
}
