package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents"
	"example.com/st/agents/registry"
	"example.com/st/evidence"
	"example.com/st/store"
)

// console is what every command works with: one user's home, folder, agents and store.
type console struct {
	env agents.Env
	// dir is the current folder, with symbolic links resolved as agents resolve them.
	dir     string
	agents  []agents.Agent
	store   *store.Store
	atlas   *agents.Atlas
	configs configs
	// behindTUI is set while the TUI has the terminal.
	behindTUI bool
	// inventories has the TUI's last of each agent and folder.
	inventories sync.Map
}

func openConsole() (*console, error) {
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
	return &console{env: env, dir: dir, agents: registry.All(env), store: store.Locate(env.Home, env.Getenv), atlas: &agents.Atlas{}}
}

func realDir(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// agent returns the agent of that name, present or not.
func (c *console) agent(name string) (agents.Agent, error) {
	var names []string
	for _, agent := range c.agents {
		if agent.Name() == name {
			return agent, nil
		}
		names = append(names, agent.Name())
	}
	return nil, unknownAgent(name, names)
}

func unknownAgent(name string, names []string) error {
	if nearest := evidence.Nearest(strings.TrimSuffix(name, "-code"), names); nearest != "" {
		return usagef("unknown agent %q; did you mean %q?", name, nearest)
	}
	return usagef("unknown agent %q; st knows %s", name, strings.Join(names, ", "))
}

// pickAgents returns the named agents, or all for no name, in the registry's order.
func (c *console) pickAgents(names []string) ([]agents.Agent, error) {
	for _, name := range names {
		if _, err := c.agent(name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(c.agents), func(agent agents.Agent) bool {
		return len(names) > 0 && !slices.Contains(names, agent.Name())
	}), nil
}
