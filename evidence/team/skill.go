package team

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Status is the verdict on a skill for a whole team.
type Status string

// The statuses. docs/team.md defines them.
const (
	Healthy   Status = "healthy"
	Misfiring Status = "misfiring"
	Indirect  Status = "indirect"
	Failing   Status = "failing"
	New       Status = "new"
	Unknown   Status = "unknown"
	Blocked   Status = "blocked"
	Dead      Status = "dead"
)

// Statuses lists them from most to least in use.
var Statuses = []Status{Healthy, Misfiring, Indirect, Failing, New, Unknown, Blocked, Dead}

// Skill is one shared skill's record. Fires are all on record; the other figures are of the window.
type Skill struct {
	Name string `json:"name"`
	Scope
	Status Status `json:"status"`
	// People had it listed or fired it.
	People           int `json:"people"`
	PeopleFired      int `json:"people_fired"`
	PeopleListed     int `json:"people_listed"`
	PeopleNameOnly   int `json:"people_name_only"`
	PeopleOldVersion int `json:"people_old_version"`
	Fires            int `json:"fires"`
	FiresInWindow    int `json:"fires_in_window"`
	// FiresBefore are those of as many days before the window.
	FiresBefore      int             `json:"fires_before_window"`
	FiresByWeek      [TrendWeeks]int `json:"fires_by_week"`
	FiresByModel     int             `json:"fires_by_model"`
	FiresByUser      int             `json:"fires_by_user"`
	FailedCalls      int             `json:"failed_calls"`
	Engaged          int             `json:"engaged"`
	SessionsListed   int             `json:"sessions_listed"`
	SessionsNameOnly int             `json:"sessions_name_only"`
	LastFired        Day             `json:"last_fired,omitzero"`
	// Notes say what only a team can see, and what a status rests on.
	Notes []string `json:"notes"`

	engagedByModel, indirect, unsure int
	firstListed                      Day
	agents                           map[string]*agentCounts
	// versions has the earliest day given for each, and held the versions of each person.
	versions map[string]Day
	held     [][]*state
}

// agentCounts counts the people who report a skill for one agent, and those for whom it does not load there.
type agentCounts struct {
	people, blocked int
	causes          map[evidence.Cause]bool
}

// add takes in one person.
func (s *Skill) add(h *holding, from Day) {
	fires, listed, nameOnly := 0, 0, 0
	for _, t := range h.tallies {
		fires, listed, nameOnly = fires+t.recent, listed+t.listed, nameOnly+t.nameOnly
		s.Fires, s.FiresBefore, s.FiresByUser, s.FailedCalls = s.Fires+t.fires, s.FiresBefore+t.before, s.FiresByUser+t.byUser, s.FailedCalls+t.failed
		s.Engaged, s.engagedByModel = s.Engaged+t.engaged, s.engagedByModel+t.engagedByModel
		s.LastFired, s.firstListed = max(s.LastFired, t.lastFired), earlier(s.firstListed, t.firstListed)
		for week, n := range t.weeks {
			s.FiresByWeek[week] += int(n)
		}
	}
	s.FiresInWindow, s.SessionsListed, s.SessionsNameOnly = s.FiresInWindow+fires, s.SessionsListed+listed, s.SessionsNameOnly+nameOnly
	s.People, s.PeopleFired, s.PeopleListed = s.People+count(fires+listed > 0), s.PeopleFired+count(fires > 0), s.PeopleListed+count(listed > 0)
	s.PeopleNameOnly += count(listed > 0 && nameOnly == listed)
	s.indirect += count(h.lastUsed >= from || slices.ContainsFunc(h.states, func(st *state) bool { return st.needed }))
	s.unsure += count(slices.ContainsFunc(h.states, func(st *state) bool { return st.unsure }))
	s.addStates(h.states)
}

func (s *Skill) addStates(states []*state) {
	loads := map[string]bool{}
	for _, st := range states {
		if s.agents[st.agent] == nil {
			s.agents[st.agent] = &agentCounts{causes: map[evidence.Cause]bool{}}
		}
		if loads[st.agent] = loads[st.agent] || st.loads; !st.loads {
			s.agents[st.agent].causes[st.cause] = true
		}
		if st.version != "" {
			s.versions[st.version] = earlier(s.versions[st.version], st.changed)
		}
	}
	for agent, ok := range loads {
		s.agents[agent].people++
		s.agents[agent].blocked += count(!ok)
	}
	s.held = append(s.held, states)
}

// judge gives the status and the notes. FirstSession is the oldest on record in the skill's scope.
func (s *Skill) judge(from, firstSession Day, titles map[string]string) {
	s.FiresByModel = s.FiresInWindow - s.FiresByUser
	loads := slices.ContainsFunc(slices.Collect(maps.Values(s.agents)), func(a *agentCounts) bool { return a.blocked < a.people })
	is := func(status Status, format string, args ...any) {
		s.Status, s.Notes = status, append(s.Notes, fmt.Sprintf(format, args...))
	}
	switch {
	case health.Misfires(s.FiresByModel, s.engagedByModel):
		is(Misfiring, "the model does little work after loading it")
	case s.FiresInWindow > 0:
		s.Status = Healthy
	case s.indirect > 0:
		is(Indirect, "used or needed with no fire on record by %s", CountPeople(s.indirect))
	case s.FailedCalls > 0:
		is(Failing, "%s and no fire", wording.Count(s.FailedCalls, "failed call"))
	case len(s.agents) == 0:
		is(Unknown, "nobody who still reports has it")
	case !loads:
		s.Status = Blocked
	case s.unsure > 0:
		is(Unknown, "the logs of %s may hide fires", CountPeople(s.unsure))
	case s.PeopleListed == 0:
		is(Unknown, "no session in the window listed it")
	case s.firstListed > from && s.firstListed > firstSession:
		is(New, "first listed on %s", s.firstListed)
	default:
		is(Dead, "no fire in %s that listed it", wording.Count(s.SessionsListed, "session"))
	}
	if s.PeopleNameOnly > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("listed by name only for %d of %d", s.PeopleNameOnly, s.PeopleListed))
	}
	s.noteAgents(titles)
	s.noteVersions()
}

func (s *Skill) noteAgents(titles map[string]string) {
	for _, agent := range slices.Sorted(maps.Keys(s.agents)) {
		a, whom := s.agents[agent], "anyone"
		if a.blocked == 0 {
			continue
		} else if a.blocked < a.people {
			whom = fmt.Sprintf("%d of %d", a.blocked, a.people)
		}
		var causes []string
		for _, cause := range slices.Sorted(maps.Keys(a.causes)) {
			causes = append(causes, cause.Reason())
		}
		s.Notes = append(s.Notes, fmt.Sprintf("does not load in %s for %s: %s", cmp.Or(titles[agent], agent), whom, wording.List(slices.Compact(causes))))
	}
}

// noteVersions calls a version old only if it has a date, and another has a later one.
func (s *Skill) noteVersions() {
	if len(s.versions) < 2 {
		return
	}
	newest := slices.Max(slices.Collect(maps.Values(s.versions)))
	for _, states := range s.held {
		s.PeopleOldVersion += count(slices.ContainsFunc(states, func(st *state) bool { return s.versions[st.version] != 0 && s.versions[st.version] < newest }))
	}
	if s.PeopleOldVersion > 0 {
		s.Notes = append(s.Notes, plural(s.PeopleOldVersion, "person has", "people have")+" an old version")
	} else {
		s.Notes = append(s.Notes, fmt.Sprintf("%d versions are in use", len(s.versions)))
	}
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
