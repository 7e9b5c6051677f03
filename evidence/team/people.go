package team

import (
	"cmp"
	"slices"
	"strings"
)

// Person is the files that are linked by an id, a name or a series.
type Person []*Summary

// People groups the files by whose they are.
func People(files []*Summary) (people []Person) {
	links := func(file *Summary) []string {
		all := []string{"person " + file.Person}
		if file.Name != "" {
			all = append(all, "name "+file.Name)
		}
		for _, s := range file.series {
			all = append(all, "series "+s.token)
		}
		return all
	}
	linked := map[string][]*Summary{}
	for _, file := range files {
		for _, link := range links(file) {
			linked[link] = append(linked[link], file)
		}
	}
	placed := map[*Summary]bool{}
	for _, file := range files {
		var person Person
		for queue := []*Summary{file}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !placed[next] {
				placed[next], person = true, append(person, next)
				for _, link := range links(next) {
					queue = append(queue, linked[link]...)
					delete(linked, link)
				}
			}
		}
		if person != nil {
			slices.SortFunc(person, func(a, b *Summary) int { return cmp.Or(int(b.Pushed-a.Pushed), strings.Compare(a.File, b.File)) })
			people = append(people, person)
		}
	}
	return people
}

// Is reports whether an installation wrote one of the person's files, or has its rows in one.
func (p Person) Is(origin string) bool {
	return slices.ContainsFunc(p, func(file *Summary) bool {
		return Owns(origin, file.File) || slices.ContainsFunc(file.series, func(s *series) bool { return s.token == token(origin, s.scope.String()) })
	})
}

// Named lists the skills that the people's files name, for each project.
func Named(people []Person) map[string][]string {
	seen, names := map[key]bool{}, map[string][]string{}
	for _, person := range people {
		for _, s := range person.series() {
			for _, st := range s.states {
				if id := (key{s.scope, st.skill}); s.scope.Project != "" && !seen[id] {
					seen[id], names[s.scope.Project] = true, append(names[s.scope.Project], st.skill)
				}
			}
		}
	}
	return names
}

// label is the person's latest name, or else their id.
func (p Person) label() string {
	if i := slices.IndexFunc(p, func(file *Summary) bool { return file.Name != "" }); i >= 0 {
		return p[i].Name
	}
	return p[0].Person
}

// series puts the better copy of a series first: the one that reaches furthest, then the fullest, then that of the latest file.
func (p Person) series() (all []*series) {
	for _, file := range p {
		all = append(all, file.series...)
	}
	slices.SortStableFunc(all, func(a, b *series) int { return cmp.Or(int(b.through-a.through), b.allSessions-a.allSessions) })
	return all
}

// key is a shared skill's identity.
type key struct {
	scope Scope
	name  string
}

// holding is all that one person has on record for a skill.
type holding struct {
	tallies []*tally
	// states are those of the files that were pushed in the window.
	states   []*state
	lastUsed Day
}

// holdings joins the person's machines.
func (p Person) holdings(from Day) map[key]*holding {
	all := map[key]*holding{}
	of := func(s *series, skill string) *holding {
		h := all[key{s.scope, skill}]
		if h == nil {
			h = &holding{}
			all[key{s.scope, skill}] = h
		}
		return h
	}
	// A machine sends imported history only for the skills that it has, so the choice of a copy is made for each.
	counted := map[[2]string]bool{}
	for _, s := range p.series() {
		for skill, t := range s.tallies {
			if id := [2]string{s.token, skill}; !counted[id] {
				h := of(s, skill)
				counted[id], h.tallies, h.lastUsed = true, append(h.tallies, t), max(h.lastUsed, t.lastFired)
			}
		}
	}
	// Only a machine's own file knows its disk, even where another has more of its history.
	for _, file := range p {
		for _, s := range file.series {
			for i := range s.states {
				h := of(s, s.states[i].skill)
				if h.lastUsed = max(h.lastUsed, s.states[i].lastUsed); file.Pushed >= from {
					h.states = append(h.states, &s.states[i])
				}
			}
		}
	}
	return all
}
