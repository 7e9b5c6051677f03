package team

import (
	"cmp"
	"slices"

	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Usage is what reports on one machine need of the team: when each colleague last used each skill.
type Usage struct {
	// Read is when the team's files were read.
	Read Day
	// LastUsed has a day for each colleague, by scope and name.
	LastUsed map[string][]Day
}

func (k key) String() string { return k.scope.String() + "\n" + k.name }

// UsageOf leaves out the person of an installation.
func UsageOf(people []Person, origin string, read Day) *Usage {
	u := &Usage{Read: read, LastUsed: map[string][]Day{}}
	lastUsed := map[key][]Day{}
	for _, person := range people {
		if person.Is(origin) {
			continue
		}
		for id, held := range person.holdings(0) {
			lastUsed[id] = append(lastUsed[id], held.lastUsed)
		}
	}
	for id, days := range lastUsed {
		u.LastUsed[id.String()] = days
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
		v.Team = &health.TeamUse{Reporting: len(days), Since: from.String(), Read: u.Read.String()}
		v.Team.Colleagues = len(slices.DeleteFunc(slices.Clone(days), func(day Day) bool { return day < from }))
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
