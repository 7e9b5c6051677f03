package evidence

import (
	"maps"
	"slices"
	"time"
)

// Survey is everything known about a machine's skills: the input of every judgement.
type Survey struct {
	Window Window
	// Dir is the folder that the question is asked from, and Project its root.
	Dir, Project string
	// Only is set when the survey covers that project alone.
	Only   bool
	Agents []*Account
	// Searched has the home folder of every agent looked for, found or not.
	Searched []string
	// Editions are the versions seen of each skill, oldest first, by Skill.Key.
	Editions map[string][]Edition
	// Moves say where the folders that the logs name lie now. They have been applied to the accounts.
	Moves    Moves
	Problems []Problem
}

// Account is what one agent has on disk and on record.
type Account struct {
	Inventory
	// Places has the totals of all its sessions in scope. Logs has only those that the report asked for.
	Places   []*PlaceTotals
	Logs     []*Log
	Listings map[ListingID]*Listing
	// Understanding is of all its logs, also where the survey covers one project.
	Understanding Understanding
	// Unreachable has the skill files and sessions' folders, as the logs name them, that did not answer.
	Unreachable map[string]bool
}

// Narrow leaves out the sessions of other projects. A log that was not understood may be any project's.
func (a *Account) Narrow(project, id string) {
	elsewhere := func(session *Log) bool {
		return session.Project != project && (id == "" || session.ProjectID != id) && (session.InGit || !Within(session.Dir, project))
	}
	a.Places = slices.DeleteFunc(a.Places, func(p *PlaceTotals) bool { return elsewhere(p.Session()) && (p.Dir != "" || len(p.NotUnderstood) == 0) })
	a.Logs = slices.DeleteFunc(a.Logs, elsewhere)
}

// Account returns the named agent's account, or nil.
func (s *Survey) Account(agent string) *Account {
	for _, account := range s.Agents {
		if account.Agent == agent {
			return account
		}
	}
	return nil
}

// Window is the stretch of time that counts as recent.
type Window struct {
	Now  time.Time `json:"now"`
	Days int       `json:"days"`
	// Past is set when Now was asked for: what happened after it is left out.
	Past bool `json:"-"`
}

// Start is the first moment of the window.
func (w Window) Start() time.Time { return w.Now.Add(-time.Duration(w.Days) * 24 * time.Hour) }

// Holds reports whether t is recent.
func (w Window) Holds(t time.Time) bool { return !t.Before(w.Start()) && w.Knows(t) }

// Knows reports whether t has happened.
func (w Window) Knows(t time.Time) bool { return !w.Past || !t.After(w.Now) }

// DaysSince counts the whole days from t to Now.
func (w Window) DaysSince(t time.Time) int { return max(0, int(w.Now.Sub(t)/(24*time.Hour))) }

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earlier returns the earlier of two times. It takes the zero time as unknown.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Projects lists the projects that the logs name, the most recently used first.
func (s *Survey) Projects() []string {
	last := map[string]time.Time{}
	for _, account := range s.Agents {
		for _, place := range account.Places {
			last[place.Project] = Later(last[place.Project], place.Latest.Time.Time())
		}
	}
	delete(last, "")
	return slices.SortedFunc(maps.Keys(last), func(a, b string) int { return last[b].Compare(last[a]) })
}

// Midnight is the start of the given number of calendar days that end with today.
func (w Window) Midnight(days int) time.Time {
	year, month, day := w.Now.Date()
	return StartOfDay(year, month, day-days+1, w.Now.Location())
}

// StartOfDay is the first moment of a date, also where the clocks change at midnight.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	at := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if at.Hour() == 23 {
		_, at = at.ZoneBounds() // there was no midnight
	}
	return at
}

// LogsSince returns the logs that were written from the given time on.
func (s *Survey) LogsSince(from time.Time) []*Log {
	var logs []*Log
	for _, account := range s.Agents {
		for _, log := range account.Logs {
			if !Later(log.Started, log.Written()).Before(from) {
				logs = append(logs, log)
			}
		}
	}
	return logs
}
