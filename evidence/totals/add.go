package totals

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Add adds other totals. Unless recent is set, nothing in them counts as within the window.
func (t *Totals) Add(other *Totals, recent bool) {
	for _, from := range other.Places {
		t.at(from.Place).add(from, recent)
	}
}

func (p *PlaceTotals) add(other *PlaceTotals, recent bool) {
	p.Logs, p.Sessions, p.BadLines = p.Logs+other.Logs, p.Sessions+other.Sessions, p.BadLines+other.BadLines
	for name, started := range other.Subagents {
		p.addSubagent(name, started)
	}
	p.NotUnderstood, p.Unlisted = append(p.NotUnderstood, other.NotUnderstood...), append(p.Unlisted, other.Unlisted...)
	p.Unplaced = append(p.Unplaced, other.Unplaced...)
	p.Since, p.Written = earliest(p.Since, other.Since), max(p.Written, other.Written)
	p.LatestUnderstood = max(p.LatestUnderstood, other.LatestUnderstood)
	if recent {
		p.RecentUnderstood += other.RecentUnderstood
	}
	p.addStart(other.Latest)
	p.addStart(other.LatestAnswered)
	for _, use := range other.Uses {
		if !recent {
			use.Recent, use.RecentByModel, use.RecentMessages = 0, 0, 0
		}
		p.addUse(use)
	}
	for _, listing := range other.LastListings {
		p.addListing(listing)
	}
	for _, listed := range other.Listed {
		p.addListed(listed)
	}
	p.addEntries(other.Entries)
}

// After reports whether the session began after another. Ties are broken so that the order of adding does not matter.
func (s SessionStart) After(other SessionStart) bool {
	return cmp.Or(cmp.Compare(s.Time, other.Time), strings.Compare(s.Model, other.Model), strings.Compare(s.Version, other.Version)) > 0
}

func (p *PlaceTotals) addStart(start SessionStart) {
	if start.After(p.Latest) {
		p.Latest = start
	}
	if start.Model != "" && start.After(p.LatestAnswered) {
		p.LatestAnswered = start
	}
}

// Compare orders listings by when they were shown.
func (l LastListing) Compare(other LastListing) int {
	return cmp.Or(cmp.Compare(l.Time, other.Time), strings.Compare(l.Log, other.Log))
}

func (p *PlaceTotals) addListing(listing LastListing) {
	if i := slices.IndexFunc(p.LastListings, func(l LastListing) bool { return l.Model == listing.Model }); i < 0 {
		p.LastListings = append(p.LastListings, listing)
	} else if listing.Compare(p.LastListings[i]) >= 0 {
		p.LastListings[i] = listing
	}
}

func (p *PlaceTotals) addUse(use UseTotals) {
	if p.uses == nil {
		p.uses = make(map[useKey]int, len(p.Uses))
		for i := range p.Uses {
			p.uses[useKey{p.Uses[i].Kind, p.Uses[i].Name, p.Uses[i].Path}] = i
		}
	}
	key := useKey{use.Kind, use.Name, use.Path}
	if i, known := p.uses[key]; known {
		p.Uses[i].Add(&use)
	} else {
		p.uses[key], p.Uses = len(p.Uses), append(p.Uses, use)
	}
}

// Add adds other uses. The name, file, refusal and log are then those of the last of all.
func (u *UseTotals) Add(other *UseTotals) {
	if u.Count == 0 || cmp.Or(cmp.Compare(other.Last, u.Last), strings.Compare(other.Log, u.Log)) > 0 {
		u.Kind, u.Name, u.Path, u.Last, u.Refusal, u.Log = other.Kind, other.Name, other.Path, other.Last, other.Refusal, other.Log
		u.Version = cmp.Or(other.Version, u.Version)
	} else {
		u.Version = cmp.Or(u.Version, other.Version)
	}
	if cmp.Or(cmp.Compare(other.BodyTime, u.BodyTime), cmp.Compare(other.BodyTokens, u.BodyTokens)) > 0 {
		u.BodyTokens, u.BodyTime = other.BodyTokens, other.BodyTime
	}
	u.First, u.LastByModel = earliest(u.First, other.First), max(u.LastByModel, other.LastByModel)
	u.UndatedUntil = max(u.UndatedUntil, other.UndatedUntil)
	u.Count += other.Count
	u.ByUser += other.ByUser
	u.InSubagent += other.InSubagent
	u.InLedger += other.InLedger
	u.Recent += other.Recent
	u.RecentByModel += other.RecentByModel
	u.RecentMessages += other.RecentMessages
	u.Engaged += other.Engaged
	u.Spent.Add(other.Spent)
}

// earliest returns the earlier of two instants. It takes zero as unknown.
func earliest(a, b evidence.UnixMillis) evidence.UnixMillis {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

func (p *PlaceTotals) addSubagent(name string, started evidence.UnixMillis) {
	if p.Subagents == nil {
		p.Subagents = map[string]evidence.UnixMillis{}
	}
	p.Subagents[name] = max(p.Subagents[name], started)
}
