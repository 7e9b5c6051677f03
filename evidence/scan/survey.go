// Package scan holds what a scan found for each agent, on disk and on record. It is the input of the
// judgements.
package scan

import (
	"maps"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// Survey is everything known about a machine's skills: the input of every judgement.
type Survey struct {
	Scope  Scope
	Window evidence.Window
	// Dir is the folder that the question is asked from, and Project its root.
	Dir, Project string
	// ProjectOnly is set when the survey covers that project alone.
	ProjectOnly bool
	Agents      []*AgentData
	// Unsurveyed has the title and traits of each agent that is present, and that the scope leaves out.
	Unsurveyed []evidence.Inventory
	// Searched has the home folder of every agent looked for, found or not.
	Searched []string
	// Versions are the versions seen of each skill, oldest first, by Skill.Key.
	Versions map[string][]SkillVersion
	// Moves say where the folders that the logs name lie now. They have been applied to the accounts.
	Moves    evidence.Moves
	Problems []evidence.Problem
}

// AgentData is what one agent has on disk and on record.
type AgentData struct {
	evidence.Inventory
	// Places has the totals of this machine's sessions in scope: its record. History has those whose use counts,
	// which are imported ones too, and lead to no file. Logs has only those of History that the report asked for.
	Places, History []*totals.PlaceTotals
	Logs            []*evidence.Log
	Listings        map[evidence.ListingID]*evidence.Listing
	// Understanding is of all its logs, also where the survey covers one project.
	Understanding totals.UnderstoodCounts
	// Unreachable has the skill files and sessions' folders, as the logs name them, that did not answer.
	Unreachable map[string]bool
}

// Narrow leaves out the sessions of other projects. A log that was not understood may be any project's.
func (a *AgentData) Narrow(project, id string) {
	elsewhere := func(session *evidence.Log) bool {
		return session.Project != project && (id == "" || session.ProjectID != id) && (session.InGit || !evidence.Within(session.Dir, project))
	}
	placeElsewhere := func(p *totals.PlaceTotals) bool {
		return elsewhere(p.Session()) && (p.Dir != "" || len(p.NotUnderstood) == 0)
	}
	a.Places, a.History = slices.DeleteFunc(a.Places, placeElsewhere), slices.DeleteFunc(a.History, placeElsewhere)
	a.Logs = slices.DeleteFunc(a.Logs, elsewhere)
}

// Agent returns the named agent's data, or nil.
func (s *Survey) Agent(agent string) *AgentData {
	for _, data := range s.Agents {
		if data.Agent == agent {
			return data
		}
	}
	return nil
}

// Projects lists the projects that the logs name, the most recently used first.
func (s *Survey) Projects() []string {
	last := map[string]time.Time{}
	for _, data := range s.Agents {
		for _, place := range data.Places {
			last[place.Project] = evidence.Later(last[place.Project], place.Latest.Time.Time())
		}
	}
	delete(last, "")
	return slices.SortedFunc(maps.Keys(last), func(a, b string) int { return last[b].Compare(last[a]) })
}

// LogsSince returns the logs that were written from the given time on.
func (s *Survey) LogsSince(from time.Time) []*evidence.Log {
	var logs []*evidence.Log
	for _, data := range s.Agents {
		for _, log := range data.Logs {
			if !evidence.Later(log.Started, log.Written()).Before(from) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}

// SkillVersion is one version of a skill that st has seen on disk.
type SkillVersion struct {
	Version string `cbor:"1,keyasint"`
	// Since is the file's modification time when st first saw this content.
	Since       time.Time `cbor:"2,keyasint"`
	Description string    `cbor:"3,keyasint,omitempty"`
	// From has the keys that the skill had before it was moved with this content.
	From []string `cbor:"4,keyasint,omitempty"`
}
