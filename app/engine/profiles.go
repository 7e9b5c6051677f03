package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// inProfile returns the agent as it is in one of its profiles. It is the same value each time, as agents keep what they have listed.
func (m *Machine) inProfile(agent agents.Agent, home string) agents.Agent {
	if home == "" || home == agent.Home() {
		return agent
	}
	key := [2]string{agent.Name(), home}
	kept, ok := m.profiles.Load(key)
	if !ok {
		kept, _ = m.profiles.LoadOrStore(key, agent.InProfile(home))
	}
	other, _ := kept.(agents.Agent)
	return other
}

// readerOf returns the named agent as it is in the profile that a log lies in.
func (m *Machine) readerOf(name, key string) (agents.Agent, error) {
	agent, err := m.Agent(name)
	if err != nil {
		return nil, err
	}
	return m.inProfile(agent, agent.ProfileOf(key)), nil
}

// likelyProfiles lists the folders that the configuration names for an agent, and those beside its own.
func (m *Machine) likelyProfiles(agent agents.Agent) (homes []string) {
	settings, _ := m.Config() // the report names a fault in it
	for _, home := range settings.Profiles[agent.Name()] {
		if rest, ok := strings.CutPrefix(home, "~/"); ok {
			home = filepath.Join(m.Env.Home, rest)
		}
		if home = filepath.Clean(home); filepath.IsAbs(home) {
			homes = append(homes, home)
		}
	}
	return append(homes, agents.ProfilesBeside(agent, m.Env)...)
}

// profileLogs lists the logs of those of the profiles that the scan has not looked at yet.
func (s *logScan) profileLogs(homes []string) (sources []logfile.Source) {
	for _, home := range homes {
		other := s.inProfile(s.agent, home)
		seen := func(path string) bool {
			return slices.ContainsFunc(s.homes, func(known string) bool { return evidence.Within(skillfile.RealPath(path), known) })
		}
		if slices.Contains(s.homes, skillfile.RealPath(other.Home())) || !disk.IsDir(other.Home()) {
			continue
		}
		// Profiles may share one folder of logs through a link.
		if logs, problems := other.Logs(); len(logs) > 0 && !seen(logs[0].Key) {
			sources, s.unread = append(sources, logs...), append(s.unread, problems...)
		}
		s.homes = append(s.homes, skillfile.RealPath(other.Home()))
	}
	return sources
}

// recordedProfiles lists the profiles of this machine in which the places' logs lay.
func recordedProfiles(places []*totals.PlaceTotals) (homes []string) {
	for _, place := range places {
		if !place.Imported() {
			homes = append(homes, place.ProfileList()...)
		}
	}
	slices.Sort(homes)
	return slices.Compact(homes)
}

// otherProfiles returns the agent in each other profile that has sessions on record. A
// folder that is gone may be the current one under its old name, and is taken for that.
func (m *Machine) otherProfiles(agent agents.Agent, data *scan.AgentData) map[string]agents.Agent {
	others := map[string]agents.Agent{}
	for _, home := range recordedProfiles(data.Places) {
		if other := m.inProfile(agent, home); disk.IsDir(home) && !disk.SameDir(other.Home(), agent.Home()) {
			others[home] = other
		}
	}
	return others
}
