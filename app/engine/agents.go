package engine

import (
	"os/exec"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/evidence/wording"
)

// Agent returns the agent of that name, present or not.
func (m *Machine) Agent(name string) (agents.Agent, error) {
	for _, agent := range m.Agents {
		if agent.Name() == name {
			return agent, nil
		}
	}
	return nil, unknownAgent(name, m.AgentNames())
}

func unknownAgent(name string, names []string) error {
	if nearest := wording.Nearest(strings.TrimSuffix(name, "-code"), names); nearest != "" {
		return Usagef("unknown agent %q; did you mean %q?", name, nearest)
	}
	return Usagef("unknown agent %q; st knows %s", name, strings.Join(names, ", "))
}

// PickAgents returns the named agents, or all for no name, in the registry's order.
func (m *Machine) PickAgents(names []string) ([]agents.Agent, error) {
	for _, name := range names {
		if _, err := m.Agent(name); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Agents), func(agent agents.Agent) bool {
		return len(names) > 0 && !slices.Contains(names, agent.Name())
	}), nil
}

// PresentAgents returns the named agents, or for no name those that are on this machine.
func (m *Machine) PresentAgents(names []string) ([]agents.Agent, error) {
	picked, err := m.PickAgents(names)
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

// AgentNames lists all the agents that st knows.
func (m *Machine) AgentNames() (names []string) {
	for _, agent := range m.Agents {
		names = append(names, agent.Name())
	}
	return names
}

func (m *Machine) agentHomes() (homes []string) {
	for _, agent := range m.Agents {
		homes = append(homes, agent.Home())
	}
	return homes
}

// frontmatterKeys lists the keys that any agent acts on. One that is not installed here may be a colleague's.
func (m *Machine) frontmatterKeys() []string { return agents.FrontmatterKeys(m.Agents) }

func (m *Machine) neverRun(name string) bool {
	return slices.ContainsFunc(m.Agents, func(agent agents.Agent) bool { return agent.Name() == name && agents.TraitsOf(agent).NeverRun })
}
