package engine

import (
	"cmp"
	"os/exec"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
)

func (m *Machine) knownAgents() (known []lint.Agent) {
	for _, agent := range m.Agents {
		known = append(known, lint.Agent{Agent: agent.Name(), Title: agent.Title(), Traits: agents.TraitsOf(agent)})
	}
	return known
}

// mostReread bounds the bytes of logs that are read again for a report on all skills.
const mostReread = 32 << 20

// addRunFaults finds out what became of the commands of the named skills, or else of those that fired
// last. The store keeps no output, so it reads the session of each one's last fire again.
func (k *Skills) addRunFaults(found *diagnosis.Case, named []*health.SkillHealth) {
	found.RunFaults, found.Absent = map[*health.SkillHealth][]diagnosis.RunFault{}, map[string]bool{}
	rows := slices.DeleteFunc(slices.Clone(found.Health.Skills), func(v *health.SkillHealth) bool {
		d := found.Documents[v.Path]
		return d == nil || len(d.Commands)+len(d.Files) == 0
	})
	slices.SortStableFunc(rows, func(a, b *health.SkillHealth) int { return cmp.Compare(b.Fired.Last, a.Fired.Last) })
	left := int64(mostReread)
	for _, v := range rows {
		d := found.Documents[v.Path]
		for _, file := range d.Files {
			if program := file.Interpreter(); program != "" {
				_, err := exec.LookPath(program)
				found.Absent[program] = err != nil
			}
		}
		agent, err := k.Agent(v.Agent)
		if err != nil || v.FiresInWindow == 0 || left <= 0 {
			continue
		}
		logs, _ := k.Store.SessionLogs(v.Agent, v.Fired.Log) // the scan has reported a store that cannot be read
		for _, log := range logs {
			if log.Key != v.Fired.Log && evidence.UnixMillisOf(log.Started) < v.Fired.Last || len(named) == 0 && log.Cursor.Size > left {
				continue
			}
			if len(named) == 0 {
				left -= log.Cursor.Size
			}
			finder := &diagnosis.FaultFinder{Document: d, Fired: v.Fired.Last}
			_, _ = logfile.Steps(agent, logfile.SourceOf(log), &logfile.Listings{}, finder.Add) // a log that is gone shows nothing
			for _, fault := range finder.Faults {
				if !slices.Contains(found.RunFaults[v], fault) {
					found.RunFaults[v] = append(found.RunFaults[v], fault)
				}
			}
		}
	}
}
