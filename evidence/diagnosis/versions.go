package diagnosis

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// Versions splits one skill's record by the versions of its file.
type Versions struct {
	Skill string `json:"skill"`
	Agent string `json:"agent"`
	Path  string `json:"path"`
	// Periods are oldest first.
	Periods []Period `json:"versions"`
	// Trend compares the last two, and Verdict says it in a sentence.
	Trend   Trend  `json:"change"`
	Verdict string `json:"verdict"`
}

// Period is the time in which one version was on disk.
type Period struct {
	// Version is empty for the time before st first saw the file, which may hold several.
	Version     string    `json:"version"`
	Since       time.Time `json:"since"`
	Description string    `json:"description"`
	// Sessions counts those in which the skill was listed, and SessionsFired those of them in which the model chose it.
	Sessions      int `json:"sessions_listed"`
	SessionsFired int `json:"sessions_fired"`
	// Fires are the model's. A typed one says nothing of the description.
	Fires      int     `json:"fires_by_model"`
	Typed      int     `json:"fires_by_user"`
	PerSession float64 `json:"fires_per_session"`
}

// Trend is what an edit did to how often the model chooses a skill.
type Trend string

// The trends.
const (
	Unedited Trend = "unedited"
	TooFew   Trend = "too-few-sessions"
	Unclear  Trend = "unclear"
	Rose     Trend = "rose"
	Fell     Trend = "fell"
)

// enoughSessions is how many sessions each of two versions needs before they are compared.
const enoughSessions = 10

// History is a history with each skill's record split by version.
type History struct {
	*health.History
	Versions []*Versions `json:"by_version"`
}

// ByVersion splits the records of those of the skills that have a file and load.
func ByVersion(health *health.Health, skills []*health.SkillHealth) []*Versions {
	var all []*Versions
	for _, v := range skills {
		if split := splitByVersion(health, v); split != nil && !v.Has(evidence.Shadowed) {
			all = append(all, split)
		}
	}
	return all
}

// splitByVersion counts fires and listings for each version of a skill. It returns nil for one without a file.
func splitByVersion(health *health.Health, v *health.SkillHealth) *Versions {
	if v.Origin == nil || len(v.Versions) == 0 {
		return nil
	}
	periods := []Period{{}}
	for _, version := range v.Versions {
		if health.HasHappened(version.Since) {
			periods = append(periods, Period{Version: version.Version, Since: version.Since, Description: version.Description})
		}
	}
	type visit struct {
		period  int
		session string
	}
	fired := map[visit]bool{}
	periodAt := func(t time.Time) int {
		return sort.Search(len(periods)-1, func(i int) bool { return periods[i+1].Since.After(t) })
	}
	note := func(t time.Time, session string, chosen bool) *Period {
		at := visit{periodAt(t), session}
		period := &periods[at.period]
		before, seen := fired[at]
		if !seen {
			period.Sessions++
		}
		if chosen && !before {
			period.SessionsFired++
		}
		fired[at] = before || chosen
		return period
	}
	index := health.Coverage(v.Agent).Index
	// Which version another machine had at the time is not on record.
	for _, log := range slices.DeleteFunc(index.Loaded(), (*evidence.Log).Imported) {
		if len(log.ListingsSent) == 0 && v.Entry != "" && v.InScopeOf(log) && !log.Started.Before(v.Since) {
			note(log.Started, log.Session, false)
		}
		for _, shown := range index.ListingsOf(log) {
			if entry := shown.Entry(v.Origin); entry != nil && health.HasHappened(shown.Time) {
				if period := note(shown.Time, log.Session, false); period.Version == "" && entry.Description != "" {
					period.Description = entry.Description
				}
			}
		}
	}
	for _, a := range v.Activations {
		if a.Log.Imported() {
			continue
		}
		if a.Kind == evidence.Fire && a.By == evidence.ByUser {
			periods[periodAt(a.Time)].Typed++
		} else if a.Kind == evidence.Fire {
			note(a.Time, a.Log.Session, true).Fires++
		}
	}
	periods = joinEarlier(periods)
	for i := range periods {
		periods[i].PerSession = float64(periods[i].Fires) / float64(max(periods[i].Sessions, 1))
	}
	split := &Versions{Skill: v.Name, Agent: v.Agent, Path: v.Path, Periods: periods}
	split.Trend, split.Verdict = compare(periods)
	return split
}

// joinEarlier drops the time before the first version seen if nothing happened in it, and joins the
// two if the listings show the same description: a checkout or a copy also changes a file's date.
func joinEarlier(periods []Period) []Period {
	earlier := periods[0]
	if earlier.Sessions+earlier.Typed == 0 {
		return periods[1:]
	}
	if len(periods) == 1 || earlier.Description != periods[1].Description {
		return periods
	}
	first := &periods[1]
	first.Sessions, first.SessionsFired = first.Sessions+earlier.Sessions, first.SessionsFired+earlier.SessionsFired
	first.Since, first.Fires, first.Typed = time.Time{}, first.Fires+earlier.Fires, first.Typed+earlier.Typed
	return periods[1:]
}

// compare sets the newest version against the last one before it that had any session.
func compare(periods []Period) (Trend, string) {
	if len(periods) < 2 {
		return Unedited, "Only one version is on record."
	}
	before, after := periods[len(periods)-2], periods[len(periods)-1]
	for _, period := range slices.Backward(periods[:len(periods)-1]) {
		if before.Sessions == 0 {
			before = period
		}
	}
	if min(before.Sessions, after.Sessions) < enoughSessions {
		return TooFew, fmt.Sprintf("Too few sessions to say whether the edit helped: %d before it and %d after, where each side needs %d.",
			before.Sessions, after.Sessions, enoughSessions)
	}
	figures := fmt.Sprintf("in %d of %d sessions before the edit, and in %d of %d since", before.SessionsFired, before.Sessions, after.SessionsFired, after.Sessions)
	// The standard score of the difference between two proportions; past 2, chance explains it about one time in twenty.
	n, m := float64(before.Sessions), float64(after.Sessions)
	pooled := float64(before.SessionsFired+after.SessionsFired) / (n + m)
	switch z := (float64(after.SessionsFired)/m - float64(before.SessionsFired)/n) / math.Sqrt(pooled*(1-pooled)*(1/n+1/m)); {
	case z > 2:
		return Rose, fmt.Sprintf("The model chooses it more often now: %s. Your work may have changed too.", figures)
	case z < -2:
		return Fell, fmt.Sprintf("The model chooses it less often now: %s. Your work may have changed too.", figures)
	}
	return Unclear, fmt.Sprintf("The model chose it %s. Chance could explain that difference.", figures)
}
