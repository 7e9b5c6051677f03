package team

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// StoppedAfter is how many days without a push count as having stopped.
const StoppedAfter = 7

// Report is the health of a team's skills. It has no figure for any one person.
type Report struct {
	Dest string `json:"dest"`
	evidence.Window
	// Fetched is set if the files are a copy of that day.
	Fetched Day `json:"-"`
	// From is the first day of the window.
	From Day `json:"from"`
	// People have a file, and PeopleActive a session in the window.
	People       int `json:"people"`
	PeopleActive int `json:"people_active"`
	// Since is the day of the oldest session, and DaysCovered counts from there to the last push.
	Since       Day       `json:"evidence_since,omitzero"`
	DaysCovered int       `json:"days_covered"`
	Stopped     []Stopped `json:"stopped"`
	Skills      []*Skill  `json:"skills"`
	// Problems are the files that were left out.
	Problems []evidence.Problem `json:"problems"`
}

// Stopped is a person who no longer reports.
type Stopped struct {
	Person   string `json:"person"`
	LastPush Day    `json:"last_push"`
}

// Judge makes the report. Titles has the agents' titles by their names.
func Judge(people []Person, window evidence.Window, titles map[string]string) *Report {
	r := &Report{Window: window, From: DayOf(window.Start()), People: len(people)}
	today, lastPush := DayOf(window.Now), Day(0)
	skills, firstSession := map[key]*Skill{}, map[Scope]Day{}
	for _, person := range people {
		if lastPush = max(lastPush, person[0].Pushed); today-person[0].Pushed > StoppedAfter {
			r.Stopped = append(r.Stopped, Stopped{person.label(), person[0].Pushed})
		}
		active := false
		for _, s := range person.series() {
			r.Since, firstSession[s.scope], active = earlier(r.Since, s.first), earlier(firstSession[s.scope], s.first), active || s.sessions > 0
		}
		r.PeopleActive += count(active)
		for id, held := range person.holdings(r.From) {
			if skills[id] == nil {
				skills[id] = &Skill{Name: id.name, Scope: id.scope, agents: map[string]*agentCounts{}, versions: map[string]Day{}}
				r.Skills = append(r.Skills, skills[id])
			}
			skills[id].add(held, r.From)
		}
	}
	if r.Since != 0 {
		r.DaysCovered = int(min(today, lastPush)-r.Since) + 1
	}
	for _, skill := range r.Skills {
		skill.judge(r.From, firstSession[skill.Scope], titles)
	}
	slices.SortFunc(r.Stopped, func(a, b Stopped) int { return strings.Compare(a.Person, b.Person) })
	slices.SortFunc(r.Skills, func(a, b *Skill) int {
		return cmp.Or(slices.Index(Statuses, a.Status)-slices.Index(Statuses, b.Status), b.PeopleFired-a.PeopleFired, b.FiresInWindow-a.FiresInWindow,
			strings.Compare(a.Name, b.Name), strings.Compare(a.String(), b.String()))
	})
	return r
}

// Count counts the skills with a status.
func (r *Report) Count(status Status) (n int) {
	for _, skill := range r.Skills {
		n += count(skill.Status == status)
	}
	return n
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// CountPeople is wording.Count for people.
func CountPeople(n int) string { return plural(n, "person", "people") }
