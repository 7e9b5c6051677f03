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
	"example.com/st/evidence/parallel"
)

func (m *Machine) knownAgents() (known []lint.Agent) {
	for _, agent := range m.Agents {
		known = append(known, lint.Agent{Agent: agent.Name(), Title: agent.Title(), Traits: agents.TraitsOf(agent)})
	}
	return known
}

// mostReread bounds the bytes of logs that are read again for a report on all skills.
const mostReread = 32 << 20

// addRunFaults finds out what became of the commands of the named skills, or else of all in use.
// The store keeps no output, so it reads the session of each one's last fire again.
func (k *Skills) addRunFaults(found *diagnosis.Case, named []*health.SkillHealth) {
	found.RunFaults, found.Absent = map[*health.SkillHealth][]diagnosis.RunFault{}, map[string]bool{}
	var rows []*health.SkillHealth
	for _, v := range found.Health.Skills {
		d := found.Documents[v.Path]
		if d == nil {
			continue
		}
		for _, file := range d.Files {
			if program := file.Interpreter(); program != "" {
				_, err := exec.LookPath(program)
				found.Absent[program] = err != nil
			}
		}
		if v.FiredHere.Recent > 0 && (len(named) > 0 || d.RunsCommands()) {
			rows = append(rows, v)
		}
	}
	slices.SortStableFunc(rows, func(a, b *health.SkillHealth) int { return cmp.Compare(b.FiredHere.Last, a.FiredHere.Last) })
	readings := k.faultReadings(found, rows, len(named) == 0)
	parallel.For(len(readings), func(i int) { readings[i].read(k.Machine) })
	for _, reading := range readings {
		for i, v := range reading.skills {
			for _, fault := range reading.finders[i].Faults {
				if !slices.Contains(found.RunFaults[v], fault) {
					found.RunFaults[v] = append(found.RunFaults[v], fault)
				}
			}
		}
	}
}

// faultReading is one log, with a finder for each of the skills that it is read for.
type faultReading struct {
	log     *evidence.Log
	skills  []*health.SkillHealth
	finders []*diagnosis.FaultFinder
}

// faultReadings lists the log of each row's last fire, and those of the subagents that its session started afterwards.
func (k *Skills) faultReadings(found *diagnosis.Case, rows []*health.SkillHealth, bounded bool) (readings []*faultReading) {
	left := int64(mostReread)
	for _, v := range rows {
		logs, _ := k.Store.SessionLogs(v.Agent, v.FiredHere.Log) // the scan has reported a store that cannot be read
		for _, log := range logs {
			if log.Key != v.FiredHere.Log && evidence.UnixMillisOf(log.Started) < v.FiredHere.Last {
				continue
			}
			i := slices.IndexFunc(readings, func(r *faultReading) bool { return r.log.Key == log.Key })
			if i < 0 {
				if bounded && log.Cursor.Size > left {
					continue
				}
				i, readings, left = len(readings), append(readings, &faultReading{log: log}), left-log.Cursor.Size
			}
			r := readings[i]
			r.skills, r.finders = append(r.skills, v), append(r.finders, &diagnosis.FaultFinder{Document: found.Documents[v.Path], Fired: v.FiredHere.Last})
		}
	}
	return readings
}

func (r *faultReading) read(m *Machine) {
	agent, err := m.Agent(r.skills[0].Agent)
	if err != nil {
		return
	}
	// A log that is gone shows nothing.
	_, _ = logfile.Steps(agent, logfile.SourceOf(r.log), &logfile.Listings{}, func(step evidence.Step) {
		for _, finder := range r.finders {
			finder.Add(step)
		}
	})
}
