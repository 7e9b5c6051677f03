package team

import (
	"cmp"

	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Usage is what reports on one machine need of the team: when each colleague last used each skill.
type Usage struct {
	// Read is when the team's files were read.
	Read Day
	// LastUsed counts the colleagues by the day of their last use, for each scope and name.
	LastUsed map[string]map[Day]int
}

func (k key) String() string { return k.scope.String() + "\n" + k.name }

// UsageOf leaves out the person of an installation.
func UsageOf(people []Person, origin string, read Day) *Usage {
	u := &Usage{Read: read, LastUsed: map[string]map[Day]int{}}
	for _, person := range people {
		if person.Is(origin) {
			continue
		}
		for id, held := range person.holdings(0) {
			name := id.String()
			if u.LastUsed[name] == nil {
				u.LastUsed[name] = map[Day]int{}
			}
			u.LastUsed[name][held.lastUsed]++
		}
	}
	return u
}

// Mark gives each shared skill of a report its use by colleagues, and keeps those that they use from being pruned.
// The window ends when the files were read, so that no skill comes to look unused because the copy has aged.
func (u *Usage) Mark(report *health.Health) {
	from := min(DayOf(report.Now), u.Read) - Day(report.Days)
	for _, v := range report.Skills {
		scope := ScopeOf(&v.Skill)
		if scope == (Scope{}) {
			continue
		}
		days, shared := u.LastUsed[key{scope, NameOf(&v.Skill)}.String()]
		if !shared {
			continue
		}
		v.Team = &health.TeamUse{Since: from.String()}
		if u.Read < DayOf(report.Now) {
			v.Team.Read = u.Read.String()
		}
		for day, people := range days {
			v.Team.Reporting, v.Team.Colleagues = v.Team.Reporting+people, v.Team.Colleagues+people*count(day >= from)
		}
		if v.Team.Colleagues > 0 && v.Status.Idle() {
			v.KeepBecause = "used by " + wording.Count(v.Team.Colleagues, "colleague")
		}
	}
}

// MarkUnread keeps the idle skills of projects from being pruned while the team's use is not known.
func MarkUnread(report *health.Health) {
	for _, v := range report.Skills {
		if ScopeOf(&v.Skill).Project != "" && v.Status.Idle() {
			v.KeepBecause = cmp.Or(v.KeepBecause, "the team's use is unknown; run st team")
		}
	}
}
