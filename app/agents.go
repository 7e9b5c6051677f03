package app

import (
	"os/exec"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/evidence/wording"
)

// agentChoice is the flag of the commands that set agents up.
type agentChoice struct {
	Agent []string `placeholder:"NAME" help:"Only this agent: claude, codex, gemini or openclaw."`
}

// agent returns the agent of that name, present or not.
func (c *console) agent(name string) (agents.Agent, error) {
	for _, agent := range c.agents {
		if agent.Name() == name {
			return agent, nil
		}
	}
	return nil, unknownAgent(name, c.agentNames())
}

func unknownAgent(name string, names []string) error {
	if nearest := wording.Nearest(strings.TrimSuffix(name, "-code"), names); nearest != "" {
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

// presentAgents returns the named agents, or for no name those that are on this machine.
func (c *console) presentAgents(names []string) ([]agents.Agent, error) {
	picked, err := c.pickAgents(names)
	var present []agents.Agent
	for _, agent := range picked {
		if len(names) > 0 || detected(agent) {
			present = append(present, agent)
		}
	}
	return present, err
}

// detected reports whether an agent has a home here, or is on the PATH.
func detected(agent agents.Agent) bool {
	_, missing := exec.LookPath(agent.Name())
	return missing == nil || disk.IsDir(agent.Home())
}

func (c *console) agentNames() (names []string) {
	for _, agent := range c.agents {
		names = append(names, agent.Name())
	}
	return names
}

func (c *console) agentHomes() (homes []string) {
	for _, agent := range c.agents {
		homes = append(homes, agent.Home())
	}
	return homes
}

// frontmatterKeys lists the keys that any agent acts on. One that is not installed here may be a colleague's.
func (c *console) frontmatterKeys() []string {
	var keys []string
	for _, agent := range c.agents {
		keys = append(keys, agents.TraitsOf(agent).Keys...)
	}
	return keys
}
